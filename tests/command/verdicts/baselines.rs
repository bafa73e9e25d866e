//! A baseline fails what is clearly worse, and nothing else.

use std::fs;

use super::{Cases, TURN};

/// Makes each cell of the scan, and so the scan, a fifth slower.
const SLOWER: &str = "--set firmware.set.settleMs=260";

#[test]
fn noise_is_unclear_and_a_slower_scan_a_slower_parking_and_fewer_wins_fail() {
    let cases = Cases::new();
    cases.expect("run spiral.toml --json old.json", 0, &[]);
    cases.expect(
        "run tiebreak.toml --baseline old.json",
        0,
        &["(+10.0 %), a change of -2.54 s to +5.23 s  unclear: about 320 seeds"],
    );
    cases.expect(
        &format!("run spiral.toml --baseline old.json {SLOWER}"),
        1,
        &["baseline.scan.time.mean"],
    );

    let patched = |find: &str, replace: &str| {
        cases.write("new.toml", &format!("extends = 'spiral.toml'\nfirmware.patch = [{{ find = {find:?}, replace = {replace:?} }}]"));
    };
    patched("    park();", "wait1Msec(5000); park();");
    cases.expect("run new.toml --baseline old.json", 1, &["baseline.cycle.time.mean"]);
    cases.expect("run button-task.toml --json task.json", 0, &[]);
    let pause = "--set firmware.patch.3.find=goTo(myX, --set firmware.patch.3.replace=goTo(myX,0);wait1Msec(15000);goTo(myX,";
    cases.expect(
        &format!("run button-task.toml --baseline task.json {pause}"),
        1,
        &["baseline.cycle.time.mean"],
    );
    patched("3 * WORTH[a > 4 ? 4 : a] + 2 * WORTH[b > 4 ? 4 : b]", "1");
    cases.expect("run new.toml --baseline old.json", 1, &["baseline.rate.robot-win"]);
}

#[test]
fn with_one_seed_the_threshold_decides_unless_it_is_only_repeated() {
    let cases = Cases::new();
    cases.write("turn.toml", TURN);
    cases.expect("run turn.toml --json old.json", 0, &[]);
    let slower = "run turn.toml --baseline old.json --set firmware.set.move_poll=700ms";
    cases.expect(slower, 1, &["past the threshold"]);
    cases.expect(
        &format!("{slower} --seed 1"),
        0,
        &["not judged on one seed: baseline.scan.time.mean"],
    );
}

#[test]
fn a_scenario_that_cannot_be_compared_is_no_pass() {
    let cases = Cases::new();
    cases.write("all/a.toml", TURN);
    cases.write("all/b.toml", TURN);
    cases.expect("run all --json old.json", 0, &[]);
    cases.expect("run all/a.toml --baseline old.json", 0, &["only in the baseline"]);

    cases.write("all/b.toml", &format!("{TURN}seed = 7"));
    cases.expect("run all --baseline old.json", 1, &["so it cannot be compared"]);

    fs::rename(cases.0.path().join("all/b.toml"), cases.0.path().join("all/c.toml")).unwrap();
    for shard in ["", " --shard 1/2"] {
        cases.expect(
            &format!("run all --baseline old.json --junit j.xml{shard}"),
            1,
            &["renamed or deleted"],
        );
        assert!(cases.read("j.xml").contains("failures=\"1\""));
    }
}

#[test]
#[ignore = "plays 2,500 games, which takes two minutes"]
fn equivalent_programs_seldom_fail_and_a_slower_scan_always_does() {
    let cases = Cases::new();
    cases.expect(
        "run spiral.toml --seeds 1200 --json old.json --set expect.allow=vane-position",
        0,
        &[],
    );
    let fails = |line: &str, block: &u64| {
        let seeds = format!("{}..{}", 20 * block + 1, 20 * block + 20);
        let report = cases.json(&format!("run {line} --seeds {seeds} --baseline old.json"));
        let metrics = report["scenarios"][0]["baseline"]["metrics"].as_array().unwrap();
        metrics.iter().any(|metric| metric["is_regression"] == true)
    };
    let false_alarms = (0..60).filter(|block| fails("tiebreak.toml", block)).count();
    let caught = (0..5).filter(|block| fails(&format!("spiral.toml {SLOWER}"), block)).count();
    println!(
        "on 20 seeds each: {false_alarms} of 60 equivalent pairs fail, and {caught} of 5 slower ones"
    );
    assert!(false_alarms <= 3 && caught == 5);
}
