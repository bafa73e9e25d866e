//! Each fault as a script injects it, and what the built-in firmware makes of it.

use boardbench_harness::{Outcome, RunResult, ViolationKind::*};

use super::{metric, run, violations};

/// Two turns with one fault.
fn with(fault: &str) -> RunResult {
    run(&format!("human.moves = ['e6', 'f6']\nfault = [{{ {fault} }}]"))
}

#[test]
fn lasting_faults_end_as_they_must() {
    for (fault, expected) in [
        ("kind = 'hopper-jam'", &[NoBall][..]),
        ("kind = 'hopper-jam', stall = true", &[Timeout]),
        ("kind = 'empty-hopper'", &[NoBall]),
        ("kind = 'blocked-axis', axis = 'y'", &[Timeout]),
        ("kind = 'dead-touch', sensor = 'button'", &[Timeout]),
        ("kind = 'dead-touch', sensor = 'y_pin'", &[EndStop, Timeout]),
        ("kind = 'stuck-touch'", &[EndStop, Timeout]),
        ("kind = 'loose-ball'", &[MissedStone]),
        ("kind = 'carriage-knocked'", &[Misdrop]),
    ] {
        let run = with(&format!("{fault}, turn = 1"));
        assert_eq!(violations(&run), expected, "{fault}");
        assert_eq!(run.violations[0].turn, 1, "{fault}");
    }
}

#[test]
fn faults_of_sight_lose_the_stone() {
    for fault in
        ["kind = 'colour-misread'", "kind = 'colour-misread', cell = 'e6'", "kind = 'flat-battery'"]
    {
        let run = with(&format!("{fault}, turn = 1"));
        assert_eq!((run.outcome, metric(&run, "scan.found")), (Outcome::GaveUp, 0.0), "{fault}");
    }
    assert!(metric(&with("kind = 'ambient-light'"), "misreads") > 5.0);
}

#[test]
fn a_false_green_is_answered_as_if_it_were_the_humans_stone() {
    assert_eq!(
        violations(&with("kind = 'colour-misread', colour = 'green', cell = 'e3'")),
        [MissedStone]
    );
}

#[test]
fn a_passing_fault_that_is_over_in_time_does_no_harm() {
    let clean = run("human.moves = ['e6', 'f6']");
    for kind in [
        "hopper-jam",
        "empty-hopper",
        "colour-misread",
        "ambient-light",
        "flat-battery",
        "blocked-axis",
    ] {
        let run = with(&format!("kind = '{kind}', turn = 1, lasts = '2 s'"));
        assert!(run.passed && run.moves == clean.moves, "{kind}: {:?}", run.violations);
    }
}

#[test]
fn overlapping_faults_end_one_by_one() {
    let jam = |lasts| format!("{{ kind = 'hopper-jam', turn = 1, lasts = '{lasts}' }}");
    let run = run(&format!("human.moves = ['e6']\nfault = [{}, {}]", jam("1 s"), jam("60 s")));
    assert_eq!(violations(&run), [NoBall]);
}

#[test]
fn a_skipped_tooth_misleads_the_encoder_and_not_the_pins() {
    let error = |positioning| {
        let settings = format!(
            "firmware.set.positioning = '{positioning}'\nfault = [{{ kind = 'gear-skip' }}]"
        );
        metric(&run(&format!("human.moves = []\n{settings}")), "drop.error.max")
    };
    assert!((error("encoder") - 3.5).abs() < 0.2, "{}", error("encoder"));
    assert!(error("pins") < 2.5);
}

#[test]
fn a_fault_can_be_due_at_a_time() {
    let run = with("kind = 'blocked-axis', at = '9 s'");
    // The reading before the block was the last progress, and the timeout counts from it.
    let last_reading = run.turns[0].scan.last().unwrap().time;
    assert!((8.4..9.0).contains(&last_reading), "{last_reading}");
    assert!((run.violations[0].time - last_reading - 60.0).abs() < 0.01, "{:?}", run.violations);
}

#[test]
fn a_fault_that_never_came_is_a_warning() {
    assert_eq!(
        with("kind = 'hopper-jam', turn = 9").warnings,
        ["the run ended before the fault hopper-jam, due in turn 9"]
    );
}

#[test]
fn injected_faults_work_on_the_physical_hopper_too() {
    let physical = |kind| {
        run(&format!(
            "human.moves = ['e6']\nhardware.preset = 'nominal'\nfault = [{{ kind = '{kind}', turn = 1 }}]"
        ))
    };
    assert_eq!(violations(&physical("hopper-jam")), [NoBall]);
    assert_eq!(metric(&physical("double-drop"), "double_drops"), 1.0);
}

#[test]
fn a_stroke_that_stalls_and_then_gives_its_ball_counts_once() {
    let run = with("kind = 'hopper-jam', stall = true, turn = 1, lasts = '15 s'");
    assert_eq!((metric(&run, "drops"), metric(&run, "jams")), (3.0, 0.0));
    assert_eq!(metric(&with("kind = 'hopper-jam', stall = true, turn = 1"), "jams"), 1.0);
}

#[test]
fn a_stuck_button_sends_the_robot_looking_until_it_gives_up() {
    let run = with("kind = 'stuck-touch', sensor = 'button', turn = 1");
    assert_eq!((run.outcome, violations(&run), run.passed), (Outcome::GaveUp, vec![], false));
}
