//! The settings of the built-in programs: what they are told of the machine, and `firmware.set`.

use boardbench_config::{Node, ScenarioError, SettingError};
use boardbench_core::Axis;
use boardbench_firmware::{
    gantry as firmware,
    gantry::{Build, Positioning, ReloaderBuild, Scan, Settings, fast},
};
use boardbench_games::Cell;

use crate::{
    game::{GameSettings, Player},
    machine::{GantrySettings, Marks},
};

pub(super) fn read_settings(
    set: &Node,
    defaults: &Settings,
    hardware: &GantrySettings,
) -> Result<Settings, ScenarioError> {
    let settings = set.read_over(defaults)?;
    settings.check().map_err(|error| set.blame(error))?;
    let mismatch = match (settings.positioning, settings.build.has_lines()) {
        (Positioning::Pins, true) => Some("an axis has grid lines in place of pins; use \"lines\""),
        (Positioning::Lines, false) => {
            Some("no axis has grid lines; set hardware.x.marks and hardware.y.marks to \"lines\"")
        }
        _ => None,
    };
    if let Some(mismatch) = mismatch {
        return Err(set.blame(SettingError::new("positioning", mismatch)));
    }
    let listed = match &settings.scan {
        Scan::List(cells) => cells.as_slice(),
        _ => &[],
    };
    let cells = (1..).zip(listed).map(|(number, &cell)| (format!("scan.{number}"), cell));
    check_cells(set, cells.chain(opening(settings.opening)), hardware)?;
    Ok(settings)
}

pub(super) fn read_fast_settings(
    set: &Node,
    build: &Build,
    hardware: &GantrySettings,
) -> Result<fast::Settings, ScenarioError> {
    let mut defaults = fast::Settings::default();
    defaults.build = build.clone();
    let settings = set.read_over(&defaults)?;
    settings.check().map_err(|error| set.blame(error))?;
    check_cells(set, opening(settings.opening), hardware)?;
    Ok(settings)
}

fn opening(cell: Option<Cell>) -> Option<(String, Cell)> {
    cell.map(|cell| ("opening".to_owned(), cell))
}

fn check_cells(
    set: &Node,
    cells: impl IntoIterator<Item = (String, Cell)>,
    hardware: &GantrySettings,
) -> Result<(), ScenarioError> {
    for (key, cell) in cells {
        hardware.board.check_cell(&key, cell).map_err(|error| set.blame(error))?;
    }
    Ok(())
}

/// Returns what an owner would tell the program about the machine: its design, but not its errors
/// or where the carriage happens to stand.
pub(super) fn build_of(hardware: &GantrySettings, game: &GameSettings) -> Build {
    let mut build = Build::default();
    build.size = hardware.board.size;
    build.rule = game.rule;
    build.robot_starts = game.first == Player::Robot;
    build.human_colour = hardware.balls.human;
    build.robot_colour = hardware.balls.robot;
    build.board_colour = hardware.board.colour;
    build.button = hardware.ports.button;
    build.colour = hardware.ports.colour;
    build.dropper = hardware.ports.dropper;
    build.dropper_reversed = hardware.dropper.reversed;
    build.hopper.capacity = hardware.hopper.capacity;
    build.hopper.first_load = hardware.hopper.balls_at_start();
    build.reloader = hardware.reloader_pins().map(|[x, y]| {
        let mut reloader = ReloaderBuild::default();
        (reloader.x, reloader.y) = (x, y);
        reloader.balls = hardware.reloader.balls;
        reloader.interval = hardware.reloader.interval;
        reloader
    });
    for (axis, axis_build) in Axis::BOTH.into_iter().zip([&mut build.x, &mut build.y]) {
        axis_build.motor = hardware.ports.motor(axis);
        axis_build.pin = hardware.ports.pin(axis);
        if hardware.axis(axis).marks == Marks::Lines {
            axis_build.marks = firmware::Marks::Lines;
        }
        axis_build.reversed = hardware.axis(axis).reversed;
        axis_build.counts_per_cell = hardware.counts_per_cell(axis);
        axis_build.first_pin = *hardware.pin_numbers(axis).start() as i8;
        axis_build.last_pin = *hardware.pin_numbers(axis).end() as i8;
        axis_build.end_margin = hardware.axis(axis).end_margin.0 / hardware.board.pitch.0;
        axis_build.start = axis_build.start.max(axis_build.first_pin);
        axis_build.sensor_offset = hardware.sensor_offset(axis);
    }
    build
}
