//! The names that a console scenario may use.

use boardbench_rig::console::Fault;

use super::metrics;
use crate::{
    Key,
    Outcome::*,
    ViolationKind::*,
    rig::{Output, Vocabulary},
};

#[rustfmt::skip]
pub(crate) const VOCABULARY: Vocabulary = Vocabulary {
    metrics: metrics::ALL,
    faults: Fault::KINDS,
    actions: &["wait_for", "wait", "place", "press", "inject", "clear", "expect"],
    // In the order of the HAL's buttons.
    keys: &[Key::Up, Key::Down, Key::Left, Key::Right, Key::Set, Key::Reset],
    events: &[
        "human-turn", "pressed", "released", "game-began", "turn-began", "cursor-seen",
        "move-played", "passed", "game-over", "game-left", "picture-changed", "fault-injected",
        "fault-cleared", "violation", "program-ended", "run-ended",
    ],
    outcomes: &[RedWin, GreenWin, Draw, Unfinished, Aborted],
    violations: &[FirmwareFault, IllegalMove, WrongFlip, WrongPicture, Timeout],
    turn_fields: &["robot", "human"],
    output: Output::Matrix,
};
