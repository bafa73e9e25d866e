//! `shrink`: from a failing seed to a small scenario that fails in the same way.

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Output, ROOT, boardbench, command, folder_with};

const FIVE_FAULTS: &str = r#"
extends = "built-in/gantry/robotc/_program.toml"
fault = [
  { kind = "blocked-axis", chance = "20 %", axis = ["x", "y"], lasts = "0.5 s" },
  { kind = "empty-hopper", chance = "20 %", lasts = "5 s" },
  { kind = "hopper-jam", chance = "10 %" },
  { kind = "gear-skip", chance = "20 %", axis = ["x", "y"], teeth = 1 },
  { kind = "colour-misread", chance = "20 %", colour = "black", lasts = "0.1 s" },
]
"#;

const TIRED: &str = r#"
extends = "built-in/gantry/_base.toml"
hardware.battery.voltage = "7.4 V"
human.think_time = "0.8 s"
"#;

fn scenario_folder(text: &str) -> TempDir {
    folder_with(&[("big.toml", text)])
}

/// Shrinks `big.toml` to `out/small.toml`, and returns what it printed and that file.
fn shrink(folder: &TempDir, flags: &[&str]) -> (String, toml::Table) {
    let args = [&["shrink", "big.toml", "--out", "out/small.toml"], flags].concat();
    let Output { status, out, err } = boardbench(folder, &args);
    assert!(status == 0 && out.ends_with("it fails in the same way\n"), "{out}{err}");
    (out, fs::read_to_string(folder.path().join("out/small.toml")).unwrap().parse().unwrap())
}

/// The JSON of a run that must fail.
fn failed_run(folder: &TempDir, args: &[&str]) -> Value {
    let output = boardbench(folder, &[&["run", "--json", "-"], args].concat());
    assert_eq!(output.status, 1, "{}", output.err);
    output.first_run()
}

fn moves(run: &Value) -> usize {
    run["moves"].as_array().unwrap().len()
}

fn failures(run: &Value) -> Vec<&Value> {
    let expectations = run["expectations"].as_array().unwrap().iter();
    expectations.filter(|expectation| expectation["passed"] == false).collect()
}

/// The loop over the four directions in which our ROBOTC program looks for a five.
const EVERY_DIRECTION: &str = "line = 0; line < 4; line++";

/// Copies that program, with another loop in its place.
fn copy_program(folder: &Path, directions: &str) {
    let source = Path::new(ROOT).join("scenarios/gantry/robotc");
    fs::create_dir_all(folder.join("parts")).unwrap();
    fs::copy(source.join("gomoku.c"), folder.join("gomoku.c")).unwrap();
    for part in fs::read_dir(source.join("parts")).unwrap().map(Result::unwrap) {
        let text = fs::read_to_string(part.path()).unwrap().replace(EVERY_DIRECTION, directions);
        fs::write(folder.join("parts").join(part.file_name()), text).unwrap();
    }
}

fn check_missed_five(planted: &str, seed: &str) {
    let folder = scenario_folder(
        "extends = 'built-in/gantry/robotc/games.toml'\nfirmware.program = 'gomoku.c'",
    );
    copy_program(folder.path(), planted);
    let big = failed_run(&folder, &["big.toml", "--seed", seed]);
    assert!(big["violations"][0]["kind"] == "missed-five" && moves(&big) >= 25);

    let (said, _) = shrink(&folder, &["--seed", seed]);
    assert!(said.starts_with("missed-five") && said.contains("needs no fault"), "{said}");
    let small = failed_run(&folder, &["out/small.toml"]);
    assert_eq!(small["violations"][0]["kind"], "missed-five");
    assert!(2 * moves(&small) <= moves(&big), "{said}");

    copy_program(folder.path(), EVERY_DIRECTION);
    let fixed = boardbench(&folder, &["run", "out/small.toml"]);
    assert_eq!(fixed.status, 0, "{}", fixed.out);
}

#[test]
fn a_missed_five_in_a_row_shrinks_to_half_as_many_moves_and_passes_once_it_is_fixed() {
    check_missed_five("line = 1; line < 4; line++", "20");
}

#[test]
fn a_missed_five_on_a_diagonal_shrinks_in_the_same_way() {
    check_missed_five("line = 0; line < 3; line++", "100");
}

#[test]
fn five_random_faults_shrink_to_the_one_that_matters() {
    let folder = scenario_folder(FIVE_FAULTS);
    let big = failed_run(&folder, &["big.toml", "--seed", "12"]);
    let metrics = big["metrics"].as_object().unwrap().iter();
    let occurred =
        metrics.filter(|(name, count)| name.starts_with("faults.") && count.as_f64() > Some(0.0));
    assert_eq!(occurred.count(), 5);

    let (said, file) = shrink(&folder, &["--seed", "12"]);
    assert!(said.contains("needs the fault hopper-jam"), "{said}");
    assert_eq!(file["fault"].as_array().unwrap().len(), 1);
    let small = failed_run(&folder, &["out/small.toml"]);
    assert_eq!(failures(&small), failures(&big));
    assert!(moves(&small) < moves(&big), "{said}");
}

#[test]
fn a_result_repeats_and_does_not_depend_on_the_threads() {
    // With few runs, the search also has to stop at the same point.
    for runs in ["3000", "7"] {
        let results = ["1", "5"].map(|jobs| {
            let folder = scenario_folder(FIVE_FAULTS);
            let (said, file) = shrink(&folder, &["--seed", "12", "--jobs", jobs, "--runs", runs]);
            assert_eq!(said.contains("stopped at its limit"), runs == "7", "{said}");
            (said, file, failed_run(&folder, &["out/small.toml"])["digest"].take())
        });
        assert_eq!(results[0], results[1]);
    }
}

#[test]
fn a_setting_that_matters_is_given_with_its_threshold() {
    let folder = scenario_folder(TIRED);
    let (said, file) = shrink(&folder, &["--set", "human.hold=0.5 s"]);
    let (_, rest) = said.split_once("needs hardware.battery.voltage under ").expect(&said);
    assert!(said.contains("changed settings: 1, from 3"), "{said}");
    assert_eq!(file["hardware"]["battery"]["voltage"].as_str(), Some("7.4 V"));
    let threshold = format!("hardware.battery.voltage={}", rest.split_once(" (").unwrap().0);
    let at_threshold = boardbench(&folder, &["run", "out/small.toml", "--set", &threshold]);
    assert_eq!(at_threshold.status, 0, "{}", at_threshold.out);
}

#[test]
fn a_preset_is_replaced_by_the_values_that_matter() {
    let folder = scenario_folder(
        "extends = 'built-in/gantry/_base.toml'
        hardware.preset = 'worn'
        firmware.set.positioning = 'encoder'",
    );
    let (said, file) = shrink(&folder, &["--seed", "6"]);
    assert!(said.contains("needs hardware.x.skip_chance over"), "{said}");
    assert_eq!(file["hardware"].get("preset"), None);
}

#[test]
fn a_console_failure_comes_forward_to_the_first_moves() {
    let folder = scenario_folder(
        r#"
        rig = "console"
        game.level = 3
        referee.timeout = "10 s"
        fault = [
          { kind = "chattering-button", button = "up", turn = 3, lasts = "0.1 s" },
          { kind = "stuck-button", button = "right", turn = 21 },
        ]
        "#,
    );
    let big = failed_run(&folder, &["big.toml"]);
    let (said, file) = shrink(&folder, &[]);
    assert!(said.contains("needs the fault stuck-button"), "{said}");
    assert_eq!(file["fault"].as_array().unwrap().len(), 1);
    let small = failed_run(&folder, &["out/small.toml"]);
    assert_eq!(small["violations"][0]["kind"], big["violations"][0]["kind"]);
    assert!(moves(&big) >= 20 && moves(&small) <= 2, "{said}");
}

#[test]
fn a_flicker_needs_no_whole_game() {
    let folder = scenario_folder(
        "extends = 'built-in/console/whole-game.toml'\nfirmware.set = { scan = 'dot', step = '2 ms' }",
    );
    let (said, _) = shrink(&folder, &["--seed", "1"]);
    assert!(said.contains("firmware.set.scan = dot"), "{said}");
    let small = failed_run(&folder, &["out/small.toml"]);
    assert_eq!(small["findings"][0]["kind"], "flicker");
    assert!(moves(&small) <= 2, "{said}");
}

#[test]
fn a_script_loses_the_steps_that_do_not_matter() {
    let folder = scenario_folder(
        r#"
        extends = "built-in/gantry/_base.toml"
        step = [
          { wait_for = "human-turn" }, { place = "e6" }, { press = "button" },
          { wait_for = "ball-landed" }, { wait = "1 s" },
          { wait_for = "human-turn" }, { inject = "hopper-jam" },
          { place = "f6" }, { press = "button" },
        ]
        "#,
    );
    let big = failed_run(&folder, &["big.toml"]);
    let (said, file) = shrink(&folder, &[]);
    assert!(said.contains("needs the fault hopper-jam"), "{said}");
    assert!(file["step"].as_array().unwrap().len() <= 4, "{said}");
    let small = failed_run(&folder, &["out/small.toml"]);
    assert_eq!(failures(&small), failures(&big));
}

// A script with no moves in it would fail these too, and would show nothing.
#[test]
fn an_expectation_keeps_the_steps_that_give_it_meaning() {
    for last in ["{ wait_for = 'ball-landed', within = '1 s' }", "{ expect.scan.time.count = 1 }"] {
        let folder = scenario_folder(&format!(
            "extends = 'built-in/gantry/_base.toml'
            step = [{{ wait_for = 'human-turn' }}, {{ place = 'e6' }}, {{ press = 'button' }}, \
            {last}, {{ wait = '1 s' }}]"
        ));
        let (said, file) = shrink(&folder, &[]);
        let steps = file["step"].as_array().unwrap();
        let actions: BTreeSet<_> =
            steps.iter().flat_map(|step| step.as_table().unwrap().keys()).cloned().collect();
        assert!(actions.contains("place") && !actions.contains("wait"), "{said}");
    }
}

#[test]
fn bad_input_is_refused_and_no_file_is_lost() {
    let folder = scenario_folder(TIRED);
    fs::write(folder.path().join("mine.toml"), "rig = 'gantry'").unwrap();
    let cases = [
        (
            "built-in/gantry/first-turn.toml --seed 1 --out small.toml",
            "passes, so there is nothing",
        ),
        ("built-in/gantry/robotc/games.toml --out small.toml", "give the one that fails"),
        ("missing.toml --out small.toml", "cannot read"),
        ("big.toml --seed x --out small.toml", "--seed"),
        ("big.toml --set hardware.batery=1 --out small.toml", "batery"),
        ("big.toml --out big.toml", "the scenario is read from it"),
        ("big.toml --out mine.toml", "this command did not write it"),
        ("big.toml --out small.json", "ends in .toml"),
    ];
    for (line, reason) in cases {
        command(&folder, &format!("shrink {line}")).assert_refused(reason);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(folder.path().join("mine.toml")).unwrap(), "rig = 'gantry'");
}

#[test]
fn an_earlier_result_is_kept_as_a_backup() {
    let folder = scenario_folder(TIRED);
    shrink(&folder, &[]);
    shrink(&folder, &["--set", "hardware.battery.voltage=7.3 V"]);
    assert!(folder.path().join("out/small.toml.bak").exists());
}
