//! The names that a gantry scenario may use.

use boardbench_rig::gantry::Fault;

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
    actions: &["wait_for", "wait", "place", "remove", "press", "refill", "inject", "clear", "expect"],
    keys: &[Key::Button, Key::Enter, Key::Left, Key::Right, Key::Exit],
    events: &[
        "human-turn", "stone-placed", "stone-removed", "pressed", "released", "turn-began",
        "refilled", "motor", "pin-reached", "pin-missed", "calibration", "gear-skipped",
        "colour-read", "stone-seen", "aimed", "position", "stroke-began", "ball-released",
        "ball-landed", "jam", "double-drop", "lcd", "sound", "print", "fault-injected",
        "fault-cleared", "violation", "game-over", "gave-up", "program-ended", "run-ended",
        "ball-reloaded", "vane-out-of-position",
    ],
    outcomes: &[RobotWin, HumanWin, Draw, Unfinished, GaveUp, Aborted],
    violations: &[
        FirmwareFault, MissedStone, MissedFive, MissedDraw, FalseFive, EarlyEnd, OccupiedCell, Foul,
        Misdrop, NoBall, VanePosition, ExtraBall, EndStop, InTheWay, Timeout,
    ],
    turn_fields: &["robot", "human", "scan"],
    output: Output::Brick,
};
