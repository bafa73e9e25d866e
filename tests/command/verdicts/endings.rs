//! Ways to wait and to end a game that are hard to tell apart, each as a change to spiral.c.

use boardbench_harness::{
    Loader, Outcome,
    ViolationKind::{self, *},
};

use super::HERE;

type Patch = (&'static str, &'static str);

const WAIT: &str = "while (SensorValue[button] == 0) wait1Msec(20);";
const OWN_FIVE: &str = "if (five(myX, myY, ME)) break;";
const END: &str = "over = true;";
const PARK: &str = "    park();";
const WATCHER: Patch = (
    "task main() {",
    "int down; task watcher() { while (true) { down = SensorValue[button]; wait1Msec(20); } }
    task main() { StartTask(watcher);",
);
/// On a board of 5x5 the robot fills the last cell, and spiral.c does not notice.
const NOTICES_DRAW: Patch = (OWN_FIVE, "if (five(myX, myY, ME) || !choose()) break;");

/// The violation that ends each of two games, if one does.
fn verdicts(size: u8, human: &str, patches: &[Patch]) -> [Option<ViolationKind>; 2] {
    let (define, opening) =
        (format!("#define N {size}"), format!("drop({0}, {0});", size.div_ceil(2)));
    let sized = [("#define N 10", define.as_str()), ("drop(5, 5);", opening.as_str())];
    let mut text = format!(
        "extends = {:?}\ngame.size = {size}\nhuman.engine = '{human}'\n",
        format!("{HERE}/cases/spiral.toml")
    );
    for (find, replace) in sized.iter().chain(patches) {
        text += &format!("[[firmware.patch]]\nfind = {find:?}\nreplace = {replace:?}\n");
    }
    let scenario = Loader::new().parse("patched", &text).unwrap();
    [1, 2].map(|seed| {
        let run = scenario.run(seed);
        assert_ne!(run.outcome, Outcome::Unfinished);
        run.violations.last().map(|violation| violation.kind)
    })
}

#[test]
fn a_robot_that_waits_for_a_key_after_a_draw_is_told_from_one_that_asks_for_a_move() {
    let exits_on_a_press = WAIT;
    let draws_a_face = "park(); nxtDrawCircle(30, 50, 40); while (true) { lost = SensorValue[button]; wait1Msec(20); }";
    let starts_again = "park(); while (SensorValue[button] == 0) wait1Msec(20); drop(1, 1);";
    for ending in [exits_on_a_press, draws_a_face, starts_again] {
        assert_eq!(verdicts(5, "casual", &[NOTICES_DRAW, (END, ending)]), [None; 2], "{ending}");
    }
    let beeps =
        (PARK, "park(); nxtDisplayTextLine(0, \"Your move\"); PlayTone(400 + random(400), 10);");
    for asks in [&[][..], &[WATCHER], &[beeps]] {
        assert_eq!(verdicts(5, "casual", asks), [Some(MissedDraw); 2], "{asks:?}");
    }
}

#[test]
fn a_robot_that_misses_its_five_is_found_out_before_it_tires_of_waiting() {
    let tires = "ClearTimer(T1); while (SensorValue[button] == 0) { wait1Msec(20); if (time100[T1] > 100) return; }";
    assert_eq!(verdicts(10, "random", &[(OWN_FIVE, ""), (WAIT, tires)]), [Some(MissedFive); 2]);
}

#[test]
fn a_claim_on_the_screen_names_a_failure_and_never_makes_one() {
    let title = ("nMotorEncoder[motorA] = 0;", "nxtDisplayTextLine(0, \"Five to win\");");
    let taunts = (
        PARK,
        "park(); if (yourX != 5) nxtDisplayTextLine(1, \"You will lose\"); wait1Msec(10000);",
    );
    assert_eq!(verdicts(10, "random", &[title, taunts, WATCHER]), [None; 2]);

    let four = (">= 4) return true;", ">= 3) return true;");
    for (says, kind) in [
        ("nxtDisplayTextLine(0, \"I win\"); while (true) wait1Msec(100);", FalseFive),
        ("nxtDisplayTextLine(0, \"Game over\"); while (true) wait1Msec(100);", EarlyEnd),
        ("", EarlyEnd),
    ] {
        assert_eq!(verdicts(10, "random", &[four, (END, says)]), [Some(kind); 2], "{says}");
    }
}

#[test]
fn the_human_copes_with_any_way_of_waiting() {
    let fidgets = "while (SensorValue[button] == 0) {
        motor[motorA] = -30; wait1Msec(100); motor[motorA] = 30; wait1Msec(100); motor[motorA] = 0; }";
    for patch in [
        (WAIT, "while (SensorValue[button] == 0) wait1Msec(2000);"),
        (WAIT, fidgets),
        ("nMotorEncoder[motorA] = 0;", "while (SensorValue[button] == 0) wait1Msec(25);"),
    ] {
        assert_eq!(verdicts(10, "random", &[patch]), [None; 2], "{patch:?}");
    }
}
