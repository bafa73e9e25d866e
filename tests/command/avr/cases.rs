//! The scenarios in `tests/verdicts/console`, each of which has one right verdict.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use super::{compile, listed, metric, runs};
use crate::common::{ROOT, folder_with};

/// Copies a scenario to a new folder, and builds the program that it names.
fn prepare(name: &str) -> TempDir {
    let text = fs::read_to_string(format!("{ROOT}/tests/verdicts/console/{name}.toml")).unwrap();
    let folder = folder_with(&[("s.toml", &text)]);
    if let Some((start, _)) = text.split_once(".elf") {
        let program = start.rsplit('"').next().unwrap();
        let (source, flags) = match program {
            "good" => ("othello", String::new()),
            "pause0" => ("othello", "-DPAUSE=0".to_owned()),
            "accept150" => ("othello", "-DF_CPU=2000000UL -DBUG_ACCEPT=1 -DBLINK=150".to_owned()),
            switch if switch.contains('=') => ("othello", format!("-DF_CPU=2000000UL -D{switch}")),
            source => (source, "-DDRAW_MS=16 -DPERIOD_MS=250 -DORDER=0".to_owned()),
        };
        compile(
            folder.path(),
            &format!("verdicts/console/{source}.c"),
            &flags,
            &format!("{program}.elf"),
        );
    }
    folder
}

fn case(name: &str) -> Value {
    runs(prepare(name).path(), &["run", "s.toml"]).remove(0)
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn correct_firmware_passes() {
    for name in [
        "game",
        "quick-reply",
        "cursor-on-off",
        "splash",
        "mirrored-start",
        "latency",
        "wdt",
        "uart",
        "inverted",
    ] {
        let run = case(name);
        assert_eq!(run["passed"], true, "{name}: {run:#}");
    }
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn each_fault_is_named() {
    for (name, key, wanted) in [
        (
            "wrong-board-blinking",
            "violations",
            "illegal-move: SET on a1 changed the game, though it is no legal move",
        ),
        (
            "missed-direction",
            "violations",
            "wrong-flip: green on f6 flips e5; the matrix flipped nothing",
        ),
        ("sevenrows", "findings", "skipped-row: the scan never selects row 8"),
        (
            "badisr",
            "violations",
            "firmware-fault: the timer 2 overflow interrupt (vector 4) has no handler, so the chip restarts; \
            the program has enabled it (in main at badisr.c:3)",
        ),
    ] {
        let run = case(name);
        assert_eq!((listed(&run, key), &run["passed"]), (vec![wanted.to_owned()], &false.into()));
    }
}

#[test]
fn the_console_may_not_move_for_the_human_and_no_wait_is_endless() {
    let run = case("plays-for-human");
    assert!(
        listed(&run, "violations")[0].starts_with("played-for-human")
            && run["moves"] == Value::Array(vec![])
    );
    assert!(listed(&case("hang"), "violations")[0].starts_with("timeout"));
    for run in runs(prepare("wrong-mode").path(), &["run", "s.toml"]) {
        assert_eq!(run["passed"], false, "seed {}", run["seed"]);
    }
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_dropout_of_16_ms_is_measured() {
    let run = case("dropout");
    // The interrupt stretches it to 17 ms, so one row misses three turns and the others two. By the
    // eye's filter, those are flickers of 44 % and 28 %.
    assert!((metric(&run, "display.dark_gap.max") - 0.031).abs() < 1e-4);
    assert!((metric(&run, "display.flicker") - 0.44).abs() < 0.01);
    assert!(
        run["passed"] == true && listed(&run, "findings")[0].contains("while the scan runs on")
    );
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_bouncing_cursor_is_no_move_and_its_doubled_presses_are_counted_from_a_trace_too() {
    let folder = prepare("phantom-moves");
    let live = runs(folder.path(), &["run", "s.toml", "--vcd", "t.vcd"]).remove(0);
    let traced = runs(folder.path(), &["capture", "t.vcd"]).remove(0);
    for run in [&live, &traced] {
        assert!(
            listed(run, "violations")
                .iter()
                .all(|violation| violation.starts_with("doubled-press"))
        );
        assert!(metric(run, "presses.doubled") > 10.0 && run["outcome"] != "unfinished");
    }
    assert_eq!(live["turns"], traced["turns"]);
}
