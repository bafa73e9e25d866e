//! Choosing who plays, and how well the computer does.

use core::fmt;

use boardbench_games::othello::{EngineKind, Side};
use boardbench_hal::console::Button;
use serde::{Deserialize, Serialize};

use super::{frame::Frame, screens};

const MODES: [Mode; 4] =
    [Mode::HumanComputer, Mode::ComputerHuman, Mode::HumanHuman, Mode::ComputerComputer];
const LEVELS: [EngineKind; 3] = [EngineKind::Random, EngineKind::Edges, EngineKind::Weights];

/// Who plays red and who plays green. `mode as usize` is its position on the mode screen, from the
/// top.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Mode {
    #[default]
    HumanComputer,
    ComputerHuman,
    HumanHuman,
    ComputerComputer,
}

impl Mode {
    /// Whether a human plays this side. Red is Black.
    pub fn is_human(self, side: Side) -> bool {
        matches!(
            (self, side),
            (Self::HumanHuman, _)
                | (Self::HumanComputer, Side::Black)
                | (Self::ComputerHuman, Side::White)
        )
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The menu's state. It shows the mode screen until `level` is set, and then the level screen.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Menu {
    mode: usize,
    level: Option<usize>,
}

impl Menu {
    pub(super) fn frame(self) -> Frame {
        self.level.map_or_else(|| screens::mode(MODES[self.mode]), screens::level)
    }

    /// Handles a press, and returns the choice once it is complete.
    pub(super) fn press(&mut self, button: Button) -> Option<(Mode, EngineKind)> {
        let mode = MODES[self.mode];
        match (button, &mut self.level) {
            (Button::Reset, _) => *self = Self::default(),
            (Button::Up, None) => self.mode = self.mode.saturating_sub(1),
            (Button::Down, None) => self.mode = (self.mode + 1).min(MODES.len() - 1),
            (Button::Left, Some(level)) => *level = level.saturating_sub(1),
            (Button::Right, Some(level)) => *level = (*level + 1).min(LEVELS.len() - 1),
            (Button::Set, None) if mode != Mode::HumanHuman => self.level = Some(0),
            (Button::Set, level) => return Some((mode, LEVELS[level.unwrap_or(0)])),
            _ => {}
        }
        None
    }
}
