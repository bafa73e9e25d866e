//! The commands that motor intrinsics send.

use crate::mock::{printed, run};

fn commands(pragmas: &str, main: &str) -> Vec<String> {
    let drives = run(&format!("{pragmas}\ntask main() {{ {main} }}")).brick.drives;
    let descriptions = drives.iter().map(|(port, drive)| {
        format!("{port} {} {:?} {:?}", drive.power, drive.regulation, drive.travel)
    });
    descriptions.collect()
}

#[test]
fn power_is_regulated_clamped_and_not_repeated() {
    assert_eq!(
        commands(
            "",
            "motor[motorA] = 300; motor[motorA] = 300; motor[motorA] = 100; nMotorPIDSpeedCtrl[motorA] = mtrNoReg;"
        ),
        ["A 100 Speed Unlimited", "A 100 None Unlimited"]
    );
}

#[test]
fn pragma_flags_reverse_a_motor_and_its_encoder() {
    let pragma = "#pragma config(Motor, motorB, arm, tmotorNXT, openLoop, reversed, encoder)";
    assert_eq!(commands(pragma, "motor[arm] = 20;"), ["B -20 None Unlimited"]);
    let main = "motor[arm] = 20; sleep(30); P(nMotorEncoder[arm]); nMotorEncoder[arm] = 99; P(nMotorEncoder[arm]);";
    assert_eq!(printed(pragma, main), "30 0");
}

#[test]
fn a_target_applies_to_the_next_power_that_is_set() {
    let step = "nMotorEncoderTarget(motorC) = -90; motor[motorC] = -40; P(nMotorRunState[motorC]); \
                while (nMotorRunState[motorC] != runStateIdle) {} P(nMotorEncoder[motorC]);";
    assert_eq!(printed("", &step.repeat(2)), "32 -90 32 -180");
}

#[test]
fn rewriting_power_neither_ends_nor_restarts_a_move_with_a_target() {
    let main = "nMotorEncoderTarget[motorA] = 50; motor[motorA] = 10; sleep(5); \
                while (nPgmTime < 200) motor[motorA] = 30;";
    assert_eq!(commands("", main), ["A 10 Speed Counts(50)", "A 30 Speed Unchanged"]);
}

#[test]
fn a_target_applies_at_once_to_a_running_motor_and_to_a_reversal_just_after() {
    let start = "motor[motorA] = 10; sleep(5); nMotorEncoderTarget[motorA] = 50;";
    assert_eq!(commands("", start)[1..], ["A 10 Speed Counts(50)"]);
    assert_eq!(
        commands("", &format!("{start} motor[motorA] = -10;"))[2..],
        ["A -10 Speed Counts(50)"]
    );
    assert_eq!(
        commands("", &format!("{start} sleep(99); motor[motorA] = -10;"))[2..],
        ["A -10 Speed Unlimited"]
    );
}

#[test]
fn a_slave_follows_its_master_until_it_is_released() {
    let main = "nSyncedMotors = synchBC; nSyncedTurnRatio = -100; motor[motorB] = 50; \
                motor[motorC] = 9; nSyncedMotors = synchNone;";
    assert_eq!(
        commands("", main),
        [
            "C 100 Follow(B) Unlimited",
            "C -100 Follow(B) Unlimited",
            "B 50 Speed Unlimited",
            "C 0 Speed Unlimited"
        ]
    );
}
