//! The firmware that a gantry scenario runs.

use std::{fmt::Display, sync::Arc};

use boardbench_firmware::gantry::{self as firmware, Build, Scan, Settings};
use boardbench_games::gomoku::AnyEngine;
use boardbench_hal::nxt::Nxt;
use boardbench_rig::{
    Stream,
    gantry::{Axis, GantrySettings},
};
use serde_json::json;

use super::settings::{GameSettings, Player};
use crate::{ScenarioError, SimulatedBrick, document::Node, nxt::Firmware};

type Factory = dyn Fn(Nxt<SimulatedBrick>, Settings) -> Firmware + Send + Sync;

#[derive(Clone)]
pub(super) struct Program {
    settings: Settings,
    /// A user's own firmware, in place of the built-in one.
    own: Option<Arc<Factory>>,
}

impl Program {
    pub(super) fn read(
        table: &Node,
        hardware: &GantrySettings,
        game: &GameSettings,
    ) -> Result<Self, ScenarioError> {
        table.only(&["program", "set"])?;
        table.get("program").map(|name| name.name("program", &["classic"])).transpose()?;
        let mut defaults = Settings::default();
        defaults.build = design(hardware, game);
        let set = table.section("set");
        let settings = set.read_over(&defaults)?;
        settings.check().map_err(|error| set.blame(error))?;

        let listed = match &settings.scan {
            Scan::List(cells) => cells.as_slice(),
            _ => &[],
        };
        let cells = (1..).zip(listed).map(|(number, &cell)| (format!("scan.{number}"), cell));
        for (key, cell) in cells.chain(settings.opening.map(|cell| ("opening".to_owned(), cell))) {
            hardware.board.check_cell(&key, cell).map_err(|error| set.blame(error))?;
        }
        Ok(Self { settings, own: None })
    }

    pub(super) fn replaced<F, E>(
        &self,
        firmware: impl Fn(Nxt<SimulatedBrick>, Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: Display,
    {
        Self {
            own: Some(Arc::new(move |nxt, settings| boxed(firmware(nxt, settings)))),
            ..self.clone()
        }
    }

    pub(super) fn has_opening(&self) -> bool {
        self.settings.opening.is_some()
    }

    pub(super) fn settings(&self) -> serde_json::Value {
        json!({ "program": if self.own.is_some() { "own" } else { "classic" }, "set": self.settings })
    }

    pub(super) fn start(&self, nxt: Nxt<SimulatedBrick>, seed: u64) -> Firmware {
        let settings = self.settings.clone();
        if let Some(own) = &self.own {
            return own(nxt, settings);
        }
        let engine = AnyEngine::new(settings.engine, Stream::new(seed, "robot").seed());
        boxed(async move { firmware::play(nxt, &settings, settings.scan.clone(), engine).await })
    }
}

fn boxed<E: Display>(firmware: impl Future<Output = Result<(), E>> + 'static) -> Firmware {
    Box::pin(async move { firmware.await.map_err(|error| error.to_string()) })
}

/// What an owner would tell the program about the machine: its design, but none of its errors,
/// nor where the carriage happens to stand.
fn design(hardware: &GantrySettings, game: &GameSettings) -> Build {
    let mut build = Build::default();
    build.size = hardware.board.size;
    build.robot_starts = game.first == Player::Robot;
    build.human_colour = hardware.balls.human;
    build.button = hardware.ports.button;
    build.colour = hardware.ports.colour;
    build.dropper = hardware.ports.dropper;
    build.dropper_reversed = hardware.dropper.reversed;
    for (axis, told) in Axis::BOTH.into_iter().zip([&mut build.x, &mut build.y]) {
        told.motor = hardware.ports.motor(axis);
        told.pin = hardware.ports.pin(axis);
        told.reversed = hardware.axis(axis).reversed;
        told.counts_per_cell = hardware.counts_per_cell(axis);
        told.first_pin = *hardware.pin_numbers(axis).start() as i8;
        told.start = told.start.max(told.first_pin);
        told.sensor_offset = hardware.sensor_offset(axis);
    }
    build
}
