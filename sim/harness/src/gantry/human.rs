//! The simulated opponent: which move, and how long it takes.

use std::time::Duration;

use boardbench_games::gomoku::{AnyEngine, Board, Engine, EngineKind, Stone};
use boardbench_hal::Cell;
use boardbench_rig::{SettingError, Stream, gantry::BoardSettings};
use boardbench_units::{Time, within};
use serde::{Deserialize, Serialize};

use crate::{ScenarioError, document::Node, pace::Pace};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HumanSettings {
    /// Played first, in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<Cell>>,
    /// Plays after `moves` (default `casual` if there are none, else nobody).
    #[serde(skip_serializing_if = "Option::is_none")]
    engine: Option<EngineKind>,
    /// Degrees a second below which a motor counts as still (default 30).
    pub still_speed: f64,
    /// How long the robot must watch the button, standing still, to be waiting (default 200 ms).
    pub notice: Time,
    /// From then until the stone is placed and the button pressed, on average (default 500 ms).
    pub think_time: Time,
    /// How long the button is held (default 400 ms).
    pub hold: Time,
    /// Whether an empty hopper is filled before the human moves (default true).
    pub refill: bool,
}

impl HumanSettings {
    pub(super) fn read(table: &Node, board: &BoardSettings) -> Result<Self, ScenarioError> {
        let defaults = Self {
            moves: None,
            engine: None,
            still_speed: 30.0,
            notice: Time(0.2),
            think_time: Time(0.5),
            hold: Time(0.4),
            refill: true,
        };
        let mut settings = table.read_over(&defaults)?;
        settings.check(board).map_err(|error| table.blame(error))?;
        if settings.moves.is_none() {
            settings.engine.get_or_insert(EngineKind::Casual);
        }
        Ok(settings)
    }

    fn check(&self, board: &BoardSettings) -> Result<(), SettingError> {
        within("still_speed", self.still_speed, 0.1..=2000.0)?;
        within("notice", self.notice, 0.0..=60.0)?;
        within("think_time", self.think_time, 0.0..=600.0)?;
        within("hold", self.hold, 0.001..=60.0)?;
        (1..)
            .zip(self.moves.iter().flatten())
            .try_for_each(|(n, &cell)| board.check_cell(&format!("moves.{n}"), cell))
    }
}

pub(super) struct Human {
    moves: std::vec::IntoIter<Cell>,
    engine: Option<Box<dyn Engine>>,
    think_time: Time,
    pace: Pace,
}

impl Human {
    pub(super) fn new(settings: &HumanSettings, seed: u64) -> Self {
        let engine = |kind| {
            Box::new(AnyEngine::human(kind, Stream::new(seed, "human").seed())) as Box<dyn Engine>
        };
        Self {
            moves: settings.moves.clone().unwrap_or_default().into_iter(),
            engine: settings.engine.map(engine),
            think_time: settings.think_time,
            pace: Pace::new(),
        }
    }

    /// The time until the next press.
    pub(super) fn think(&mut self) -> Duration {
        self.pace.pause(self.think_time)
    }

    /// None once the listed moves have run out, if there is no engine.
    pub(super) fn choose(&mut self, board: &Board, side: Stone) -> Option<Cell> {
        self.moves.next().or_else(|| Some(self.engine.as_mut()?.choose(board, side)?.cell))
    }
}
