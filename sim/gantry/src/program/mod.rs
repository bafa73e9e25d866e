//! The firmware that a gantry scenario runs.

mod wiring;

use std::{fmt::Display, sync::Arc};

use boardbench_config::{Files, Form, Keys, Node, ScenarioError, SettingError, keys, of};
use boardbench_core::{
    Axis,
    firmware::{Factory, Firmware, FirmwareError, boxed, factory},
};
use boardbench_firmware::{
    gantry as firmware,
    gantry::{Build, Positioning, ReloaderBuild, Scan, Settings, fast},
};
use boardbench_games::{
    Cell,
    gomoku::{AnyEngine, Engine},
};
use boardbench_hal::nxt::Nxt;
use boardbench_link::{Rig, Start};
use boardbench_nxt::{RobotC, SimulatedBrick, VmInspector, with_sensor_check};
use boardbench_parts::Stream;
use boardbench_serial::{ExternalController, relay_calls};
use boardbench_units::Time;
use serde_json::json;

use self::wiring::Wiring;
use crate::{
    game::{GameSettings, Player},
    machine::{GantrySettings, Marks},
};

#[derive(Clone)]
pub(crate) struct Program {
    code: Code,
    /// The settings of `classic`, which a user's own Rust firmware is also given. For `fast`, only
    /// the build and the engine's settings are filled in.
    settings: Settings,
    /// An external controller, which runs in place of `code` and is sent its settings.
    controller: Option<Arc<ExternalController>>,
    /// `None` if the firmware may set up sensors that the rig lacks.
    wiring: Option<Wiring>,
}

#[derive(Clone)]
enum Code {
    Classic,
    Fast(Box<fast::Settings>),
    RobotC(Arc<RobotC>),
    Own(Factory<Nxt<SimulatedBrick>, Settings>),
    /// The client at the other end of the brick's serial line.
    Client,
}

const BUILT_IN: [&str; 2] = ["classic", "fast"];
/// The polling interval for grid lines. If a line were read as often as a pin, it would be counted
/// twice when the lamp flickers.
const LINE_POLL: Time = Time(0.007);

impl Program {
    pub(crate) const KEYS: Keys = keys! {
        /// A built-in program, or a ROBOTC file (default `classic`).
        program = Form::name_or_path(&BUILT_IN),
        /// A built-in program's settings; or initial values for a ROBOTC program's globals,
        /// constants and `#define`s, by name.
        set = Form::Open,
        /// Whether it is an error to set up a sensor that the rig lacks on that port (default
        /// true). If not, a simulated one reads as unplugged.
        check_wiring = of::<bool>(),
    };

    pub(crate) fn read(
        table: &Node,
        hardware: &GantrySettings,
        game: &GameSettings,
        files: Files,
    ) -> Result<Self, ScenarioError> {
        table.only(
            &[Self::KEYS, RobotC::KEYS, ExternalController::KEYS].map(Keys::names).concat(),
        )?;
        let controller = ExternalController::read(table)?.map(Arc::new);
        let wiring = table.read_key("check_wiring")?.unwrap_or(true).then(|| Wiring::of(hardware));
        let mut defaults = Settings::default();
        defaults.build = design(hardware, game);
        if defaults.build.has_lines() {
            defaults.positioning = Positioning::Lines;
            defaults.pin_poll = LINE_POLL;
        }
        if table.names_a_file("program")? {
            let robotc = RobotC::read(table, files)?;
            if let Some(wiring) = &wiring {
                wiring.check_program(robotc.program())?;
            }
            return Ok(Self {
                code: Code::RobotC(Arc::new(robotc)),
                settings: defaults,
                controller,
                wiring,
            });
        }
        let name = table.get("program").map(|name| name.one_of("program", &BUILT_IN));
        let name = name.transpose()?;
        let why = "this is for a ROBOTC file, and the program is a built-in one";
        table.refuse(&RobotC::KEYS.names(), why)?;
        let set = table.section("set");
        if name != Some("fast") {
            return Ok(Self {
                code: Code::Classic,
                settings: read_settings(&set, &defaults, hardware)?,
                controller,
                wiring,
            });
        }
        let fast = read_fast_settings(&set, &defaults.build, hardware)?;
        let mut settings = defaults;
        (settings.engine, settings.opening) = (fast.engine, fast.opening);
        (settings.work_time, settings.think_time) = (fast.work_time, fast.think_time);
        settings.build = fast.build.clone();
        Ok(Self { code: Code::Fast(Box::new(fast)), settings, controller, wiring })
    }

    pub(crate) fn replaced<F, E>(
        &self,
        firmware: impl Fn(Nxt<SimulatedBrick>, Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: Display,
    {
        Self { code: Code::Own(factory(firmware)), controller: None, ..self.clone() }
    }

    pub(crate) fn left_to_a_client(&self) -> Self {
        Self { code: Code::Client, controller: None, ..self.clone() }
    }

    pub(crate) fn is_remote_controlled(&self) -> bool {
        matches!(self.code, Code::Client)
    }

    pub(crate) fn controller(&self) -> Option<&ExternalController> {
        self.controller.as_deref()
    }

    pub(crate) fn robotc(&self) -> Option<&boardbench_robotc::Program> {
        match &self.code {
            Code::RobotC(robotc) => Some(robotc.program()),
            _ => None,
        }
    }

    pub(crate) fn is_built_in(&self) -> bool {
        matches!(self.code, Code::Classic | Code::Fast(_)) && self.controller.is_none()
    }

    /// How long the engine may think, if it is an engine that searches.
    pub(crate) fn think_time(&self) -> Option<Time> {
        self.settings.engine.searches().then_some(self.settings.think_time)
    }

    pub(crate) fn has_opening(&self) -> bool {
        self.settings.opening.is_some()
    }

    pub(crate) fn settings(&self) -> serde_json::Value {
        let mut table = match &self.code {
            Code::Classic => json!({ "program": "classic", "set": self.settings }),
            Code::Fast(settings) => json!({ "program": "fast", "set": settings }),
            Code::Own(_) => json!({ "program": "own", "set": self.settings }),
            Code::RobotC(robotc) => robotc.settings(),
            Code::Client => json!({ "program": "client" }),
        };
        if self.wiring.is_none() {
            table["check_wiring"] = json!(false);
        }
        self.controller.iter().fold(table, |table, controller| controller.added_to(table))
    }

    /// Starts the firmware. If given, `replayed` replaces the built-in program's engine.
    pub(crate) fn start(
        &self,
        brick: SimulatedBrick,
        seed: u64,
        replayed: Option<impl Engine + 'static>,
    ) -> (Firmware, VmInspector) {
        let seed = Stream::new(seed, "robot").seed();
        let wiring = self.wiring.clone().unwrap_or_default();
        if let Some(controller) = self.controller.clone() {
            let (settings, start) = (self.settings(), Start::new(seed, Rig::Gantry));
            let run = |brick| -> Firmware {
                Box::pin(async move {
                    let peer = controller.connect(&settings).map_err(FirmwareError::stopped)?;
                    relay_calls(brick, peer.start(start)).await.map_err(FirmwareError::stopped)
                })
            };
            return (held_to(wiring, brick, run), VmInspector::default());
        }
        let firmware = match &self.code {
            Code::Client => unreachable!("a client's program runs elsewhere"),
            Code::Classic | Code::Fast(_) => held_to(wiring, brick, |brick| match replayed {
                Some(engine) => self.built_in(Nxt::new(brick), engine),
                None => self.built_in(Nxt::new(brick), AnyEngine::new(self.settings.engine, seed)),
            }),
            Code::Own(own) => {
                held_to(wiring, brick, |brick| own(Nxt::new(brick), self.settings.clone()))
            }
            Code::RobotC(robotc) => {
                let check = move |port, kind, name: &str| {
                    wiring.check_type(port, kind, name).map_err(|error| error.to_string())
                };
                return robotc.start(brick, seed, check);
            }
        };
        (firmware, VmInspector::default())
    }

    fn built_in(&self, nxt: Nxt<SimulatedBrick>, engine: impl Engine + 'static) -> Firmware {
        if let Code::Fast(settings) = self.code.clone() {
            return boxed(async move { fast::play(nxt, &settings, engine).await });
        }
        let settings = self.settings.clone();
        boxed(async move { firmware::play(nxt, &settings, settings.scan.clone(), engine).await })
    }
}

/// Starts firmware that fails if it sets up a sensor which `wiring` lacks.
fn held_to(
    wiring: Wiring,
    brick: SimulatedBrick,
    start: impl FnOnce(SimulatedBrick) -> Firmware,
) -> Firmware {
    with_sensor_check(
        brick,
        move |port, kind| wiring.check_kind(port, kind).map_err(FirmwareError::stopped),
        start,
    )
}

fn read_settings(
    set: &Node,
    defaults: &Settings,
    hardware: &GantrySettings,
) -> Result<Settings, ScenarioError> {
    let settings = set.read_over(defaults)?;
    settings.check().map_err(|error| set.blame(error))?;
    let lack = match (settings.positioning, settings.build.has_lines()) {
        (Positioning::Pins, true) => Some("an axis has grid lines in place of pins; use \"lines\""),
        (Positioning::Lines, false) => {
            Some("no axis has grid lines; set hardware.x.marks and hardware.y.marks to \"lines\"")
        }
        _ => None,
    };
    if let Some(lack) = lack {
        return Err(set.blame(SettingError::new("positioning", lack)));
    }
    let listed = match &settings.scan {
        Scan::List(cells) => cells.as_slice(),
        _ => &[],
    };
    let cells = (1..).zip(listed).map(|(number, &cell)| (format!("scan.{number}"), cell));
    check_cells(set, cells.chain(opening(settings.opening)), hardware)?;
    Ok(settings)
}

fn read_fast_settings(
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
    cells.into_iter().try_for_each(|(key, cell)| {
        hardware.board.check_cell(&key, cell).map_err(|error| set.blame(error))
    })
}

/// Returns what an owner would tell the program about the machine: its design, but not its errors
/// or where the carriage happens to stand.
fn design(hardware: &GantrySettings, game: &GameSettings) -> Build {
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
        let mut told = ReloaderBuild::default();
        (told.x, told.y) = (x, y);
        (told.balls, told.interval) = (hardware.reloader.balls, hardware.reloader.interval);
        told
    });
    for (axis, told) in Axis::BOTH.into_iter().zip([&mut build.x, &mut build.y]) {
        told.motor = hardware.ports.motor(axis);
        told.pin = hardware.ports.pin(axis);
        if hardware.axis(axis).marks == Marks::Lines {
            told.marks = firmware::Marks::Lines;
        }
        told.reversed = hardware.axis(axis).reversed;
        told.counts_per_cell = hardware.counts_per_cell(axis);
        told.first_pin = *hardware.pin_numbers(axis).start() as i8;
        told.last_pin = *hardware.pin_numbers(axis).end() as i8;
        told.end_margin = hardware.axis(axis).end_margin.0 / hardware.board.pitch.0;
        told.start = told.start.max(told.first_pin);
        told.sensor_offset = hardware.sensor_offset(axis);
    }
    build
}
