//! What passes and what fails.

use super::{failures, report, run};

fn one_turn(expect: &str) -> Vec<String> {
    failures(&run(&format!("human.moves = ['e6']\n[expect]\n{expect}")))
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
