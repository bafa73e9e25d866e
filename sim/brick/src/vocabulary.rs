//! The names that a brick scenario may use.

use std::sync::LazyLock;

use boardbench_config::{Field, Form, Keys, keys, of};
use boardbench_core::{Key, Metric, Outcome::*, ViolationKind::*, Vocabulary};
use boardbench_nxt::FirmwareCheck;

use crate::returned::Returned;

boardbench_core::metrics! {
    /// The power that motor A was last given, from -100 to 100.
    POWER_A = "motor.A.power", NUMBER, Mean, Neither;
    /// The power that motor B was last given, from -100 to 100.
    POWER_B = "motor.B.power", NUMBER, Mean, Neither;
    /// The power that motor C was last given, from -100 to 100.
    POWER_C = "motor.C.power", NUMBER, Mean, Neither;
    /// The degrees that motor A has turned since power-up.
    ANGLE_A = "motor.A.angle", NUMBER, Mean, Neither;
    /// The degrees that motor B has turned since power-up.
    ANGLE_B = "motor.B.angle", NUMBER, Mean, Neither;
    /// The degrees that motor C has turned since power-up.
    ANGLE_C = "motor.C.angle", NUMBER, Mean, Neither;
}

pub(crate) const POWERS: [Metric; 3] = [POWER_A, POWER_B, POWER_C];
pub(crate) const ANGLES: [Metric; 3] = [ANGLE_A, ANGLE_B, ANGLE_C];

const OWN_ACTIONS: Keys = keys! {
    /// Sets globals at once, by name. Quote a name with an index: `"board[5][5]" = 3`.
    set = Form::Open,
    /// Calls a function, as in `"hasFive(3)"`, and waits for it to return. With such a step, `main`
    /// is not started.
    call = of::<String>(),
    /// Sets what sensors read from now on, by input (`S1` to `S4`) or by name. A value is a number,
    /// true or false, or a colour.
    sensors = Form::Open,
};

#[rustfmt::skip]
pub(crate) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary {
    name: "brick",
    metrics: Metric::with_fault_counts(ALL, &[]),
    faults: &[],
    actions: &["wait_for", "wait", "press", "sensors", "set", "call", "expect"],
    own_actions: OWN_ACTIONS,
    keys: &[Key::Enter, Key::Left, Key::Right, Key::Exit],
    events: &["motor", "lcd", "sound", "print", "pressed", "sensor-set", "violation", "program-ended", "run-ended"],
    outcomes: &[Unfinished, Aborted],
    violations: &[FirmwareFault, EarlyEnd, Timeout],
    turn_fields: &[],
    checks,
    check_examples: [&FirmwareCheck::EXAMPLES[..], &[Returned::KEY]].concat(),
});

fn checks() -> Vec<Field> {
    [FirmwareCheck::fields(), vec![Returned::field()]].concat()
}
