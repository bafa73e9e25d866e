//! From a failure to its cause: the report, `--trace`, `--inspect` and `--coverage`.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{ROOT, boardbench, command, folder_with};

const COUNTER: &str = "int count;
int cells[2];
void unused() { count = -1; }
void put(int &cell) {
  cell = 7;
}
task main() {
  for (int n = 0; n < 3; n++) {
    if (n > 5)
      unused();
    count = n / 2;
    wait1Msec(100);
  }
  put(cells[1]);
}
";

fn counter() -> TempDir {
    folder_with(&[("robot.c", COUNTER), ("a.toml", "rig = 'brick'\nfirmware.program = 'robot.c'")])
}

fn first_run(folder: impl AsRef<Path>, args: &[&str]) -> Value {
    let results = boardbench(folder, &[&["run", "--json", "-"], args].concat()).json();
    assert_eq!(results["errors"], json!([]));
    results["runs"][0].clone()
}

fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

// They all used to get the line of the last one.
#[test]
fn commands_in_one_instant_have_their_own_lines() {
    let program = "task main() {\nmotor[motorA] = -40;\nmotor[motorA] = 40;\n\
        nxtDisplayTextLine(0, \"a\");\nnxtDisplayTextLine(1, \"b\");\n\
        writeDebugStream(\"c\");\nPlaySound(soundBlip);\nwait1Msec(5);\n}";
    for rig in ["rig = 'brick'", "rig = 'gantry'\ngame.rule = 'none'"] {
        let scenario = format!("{rig}\nfirmware.program = 'robot.c'");
        let folder = folder_with(&[("robot.c", program), ("a.toml", &scenario)]);
        let wanted = [
            "power -40  (robot.c:2)",
            "power 40  (robot.c:3)",
            "\"a\"  (robot.c:4)",
            "\"b\"  (robot.c:5)",
            "\"c\"  (robot.c:6)",
            "blip  (robot.c:7)",
        ];
        assert_has(&boardbench(folder, &["run", "a.toml", "--events"]).out, &wanted);
    }
}

#[test]
fn a_pass_says_when_nothing_was_expected() {
    let has_note = |set: &str| {
        let output = boardbench(counter(), &["run", "a.toml", "--set", set]);
        assert_eq!(output.status, 0, "{}{}", output.out, output.err);
        output.out.contains("note: it expects nothing")
    };
    assert!(has_note("step=[{ wait = '50 ms' }]"));
    assert!(!has_note("expect.globals.count=1"));
    assert!(!has_note("step=[{ wait_for = 'program-ended' }]"));
}

#[test]
fn a_scripts_sensors_are_among_the_events() {
    let steps = "step=[{ sensors = { S2 = true } }, { wait = '5 ms' }]";
    boardbench(counter(), &["run", "a.toml", "--events", "--set", steps])
        .assert_printed(0, "sensor-set S2 to 1");
}

#[test]
fn a_home_built_gantry_is_told_which_setting_may_be_wrong() {
    for (set, text) in [
        ("hardware.x.reversed=false", "change `hardware.x.reversed`"),
        ("hardware.hopper.counts_per_stroke=1000", "lower `hardware.hopper.counts_per_stroke`"),
        ("hardware.x.gear_ratio=1.3", "a ball came to rest outside any cell"),
        ("hardware.x.counts_per_cell=120", "this follows from `gear_ratio`"),
        ("hardware.ports.y_limit_low=S2", "that is its default, so move it"),
    ] {
        let output =
            boardbench(ROOT, &["run", "scenarios/gantry/builds/homing.toml", "--set", set]);
        assert_has(&(output.out + &output.err), &[text]);
    }
}

#[test]
fn a_trace_has_every_write_whether_or_not_it_changes_the_value() {
    let output =
        boardbench(counter(), &["run", "a.toml", "--trace", "count", "--inspect", "cells"]);
    let wanted = [
        "0.000 s  count = 0  robot.c:11 in main",
        "0.100 s  count = 0  robot.c:11 in main",
        "0.200 s  count = 1  robot.c:11 in main",
        "cells[0] = 0, its initial value",
        "cells[1] = 7, written at 0.300 s by robot.c:5 in put",
    ];
    assert_has(&output.out, &wanted);
    command(counter(), "run a.toml --trace cuont").assert_refused("no global `cuont`");
}

#[test]
fn tracing_and_coverage_change_nothing_in_a_run() {
    let (folder, game) = (counter(), ["built-in/gantry/robotc/first-turn.toml", "--seed", "1"]);
    let traced =
        first_run(&folder, &[&game[..], &["--trace", "board", "--coverage", "a.lcov"]].concat());
    assert_eq!(traced["digest"], first_run(&folder, &game)["digest"]);
    assert_eq!(traced["writes"][0]["source"]["function"], "makeStroke");
}

#[test]
fn coverage_adds_up_the_runs_and_names_what_none_reached() {
    let folder = counter();
    let output = boardbench(&folder, &["run", "a.toml", "--seeds", "2", "--coverage", "a.lcov"]);
    assert_has(
        &output.out,
        &["6 of 8 lines, 3 of 4 branches, 2 of 3 functions", "never reached: unused"],
    );
    let lcov = fs::read_to_string(folder.path().join("a.lcov")).unwrap();
    assert_has(
        &lcov,
        &[
            "SF:robot.c\n",
            "\nDA:10,0\n",
            "\nDA:11,6\n",
            "\nBRDA:9,0,0,0\nBRDA:9,0,1,6\n",
            "\nFNDA:2,put\n",
        ],
    );
}

#[test]
#[ignore = "needs genhtml"]
fn genhtml_reads_the_coverage_of_our_program() {
    let (folder, scenario) = (counter(), format!("{ROOT}/scenarios/gantry/robotc/first-turn.toml"));
    assert_eq!(boardbench(&folder, &["run", &scenario, "--coverage", "a.lcov"]).status, 0);
    let args = ["--branch-coverage", "-o", "html", "a.lcov"];
    let output = Command::new("genhtml").args(args).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(folder.path().join("html/index.html").exists());
}

#[test]
fn a_missed_five_has_its_cells_its_direction_and_the_call_that_played_on() {
    let folder = counter();
    let scenario = "extends = 'built-in/gantry/robotc/games.toml'
        firmware.patch = [{ find = 'line, player) == 4', replace = 'line, player) == 4 && line < 3' }]";
    fs::write(folder.path().join("five.toml"), scenario).unwrap();
    let violation = &first_run(&folder, &["five.toml", "--seed", "8"])["violations"][0];
    assert_eq!(violation["cells"], json!(["e7", "f6", "g5", "h4", "i3"]));
    assert!(violation["source"]["text"].as_str().unwrap().contains("motor["), "{violation}");
    assert_eq!(violation["stacks"][0]["task"], "main");
    let report = boardbench(&folder, &["run", "five.toml", "--seed", "8"]).out;
    assert_has(
        &report,
        &["5 on a falling diagonal: e7 f6 g5 h4 i3", "in robotTurn", " 7 . . . .[H]"],
    );
}

#[test]
fn a_misread_is_among_the_events_that_led_to_giving_up() {
    let folder = counter();
    let scenario = "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = ['f4']
        fault = [{ kind = 'colour-misread', cell = 'f4', colour = 'white' }]";
    fs::write(folder.path().join("misread.toml"), scenario).unwrap();
    let report = boardbench(&folder, &["run", "misread.toml"]).out;
    assert_has(&report, &["misread f4 as white; it is green"]);
}

#[test]
fn rust_firmware_gets_the_line_of_its_call() {
    let run = first_run(ROOT, &["built-in/gantry/missing-pin.toml", "--seed", "1"]);
    let source = &run["violations"][0]["source"];
    let text = fs::read_to_string(Path::new(ROOT).join(source["file"].as_str().expect("a source")))
        .unwrap();
    let line = text.lines().nth(source["line"].as_u64().unwrap() as usize - 1).unwrap();
    assert!(line.contains("nxt."), "{line}");
}

#[test]
fn a_misdrop_says_where_the_count_of_pins_went_wrong() {
    let run = first_run(ROOT, &["built-in/gantry/missing-pin.toml", "--seed", "1"]);
    assert_eq!(run["violations"][0]["cells"], json!(["e5", "f5"]));
    assert_has(
        &run["violations"][0]["explanation"].to_string(),
        &["count of x pins first went wrong", "passed pin 3"],
    );
}
