//! What passes and what fails.

use std::{panic, time::Duration};

use boardbench_hal::nxt::{Drive, MotorPort};
use boardbench_harness::{Scenario, Suite};

use super::{failures, report, run, scenario};

fn one_turn(expect: &str) -> Vec<String> {
    failures(&run(&format!("human.moves = ['e6']\n[expect]\n{expect}")))
}

#[test]
fn a_failed_test_shows_each_violation_and_its_line() {
    let crash = scenario("").with_gantry_firmware(async |nxt, _| {
        nxt.drive(MotorPort::A, Drive::power(50)).await?;
        nxt.sleep(Duration::from_secs(100)).await
    });
    let report = Suite::new().add(crash).run(|_| {});
    let failure = panic::catch_unwind(panic::AssertUnwindSafe(|| report.assert_passed()));
    let message = failure.unwrap_err().downcast::<String>().unwrap();
    let (cause, _) = message.split_once("timeout in turn 0").expect(&message);
    assert!(cause.contains("into its end stop") && cause.contains(file!()), "{message}");
}

#[test]
fn an_unwrapped_error_reads_like_a_printed_one() {
    let error = Scenario::parse("rig = 'tank'").unwrap_err();
    assert_eq!(format!("{error:?}"), error.to_string());
}

#[test]
fn a_key_is_the_same_quoted_or_not() {
    let spellings = [
        "scan.cells.max = 1",
        "'scan.cells.max' = 1",
        "scan = { 'cells.max' = 1 }",
        "[expect.scan.cells]\nmax = 1",
    ];
    for spelling in spellings {
        assert_eq!(one_turn(spelling), ["scan.cells.max: 12"], "{spelling}");
    }
    assert_eq!(
        one_turn("calibrations = 0\n'calibrations.per_turn' = '> 0'"),
        ["calibrations.per_turn: 0"]
    );
}

#[test]
fn a_metric_with_no_samples_fails() {
    assert_eq!(
        failures(&run("human.moves = []\nexpect.scan.time.mean = '< 1 h'")),
        ["scan.time.mean: no samples"]
    );
}

#[test]
fn turns_are_compared_cell_by_cell() {
    assert_eq!(one_turn("turn.1 = { human = 'E6', robot = 'd5' }"), ["turn.1.robot: d4"]);
    assert_eq!(one_turn("turn.2.robot = 'd5'"), ["turn.2.robot: the game had no such turn"]);
    assert_eq!(
        one_turn("turn.1.scan = ['c3']"),
        ["turn.1.scan: c3 e3 g3 f4 e4 d4 c5 d5 f5 g5 f6 e6"]
    );
}

#[test]
fn violations_must_be_exactly_those_named_unless_allowed() {
    let passes = |fault: &str, expect: &str| {
        run(&format!("human.moves = []\nfault = [{fault}]\n[expect]\n{expect}")).passed
    };
    let verdicts = |expect| [passes("", expect), passes("{ kind = 'hopper-jam' }", expect)];
    assert_eq!(verdicts(""), [true, false]);
    assert_eq!(verdicts("violations = ['no-ball']"), [false, true]);
    assert_eq!(verdicts("allow = ['no-ball']"), [true, true]);
    assert_eq!(verdicts("violations = ['no-ball', 'timeout']"), [false, false]);
}

#[test]
fn a_pass_rate_lets_the_other_seeds_fail() {
    let passes = |overall: &str| {
        let report = report(&format!(
            "seeds = 20\nhuman.moves = []\nhardware.hopper.jam_rate = '30 %'\n[expect.overall]\n{overall}"
        ));
        assert!(report.runs.iter().any(|run| !run.passed));
        report.passed
    };
    assert!(passes("rate.passed = '>= 40 %'\nrate.no-ball = '5..60 %'"));
    assert!(!passes("rate.passed = '100 %'"));
    assert!(!passes("rate.no-ball = '5..60 %'"), "the other rates excuse no seed");
}
