//! The `run` command, as a user or a CI job meets it.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{Output, ROOT, boardbench, folder_with};

const PASSING: &str = "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = ['e3']\n";
const FAILING: &str = "extends = 'good.toml'
about = 'A <jam> & \"more\"'
seeds = 3
fault = [{ kind = 'hopper-jam', turn = 1 }, { kind = 'gear-skip', turn = 5 }]
expect.scan.time.mean = '< 1 s'
expect.overall.jams = 0
";
const MISSPELT: &str = "rig = 'gantry'\n\n[hardware]\nbattery.voltag = '8 V'\n";

fn folder() -> TempDir {
    folder_with(&[
        ("good.toml", PASSING),
        ("it's bad.toml", FAILING),
        ("typo.toml", MISSPELT),
        ("_base.toml", "?"),
    ])
}

fn run(folder: impl AsRef<Path>, args: &[&str]) -> Output {
    boardbench(folder, &[&["run"], args].concat())
}

fn results(folder: impl AsRef<Path>, args: &[&str]) -> Value {
    run(folder, &[args, &["--json", "-"]].concat()).json()
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn shards_share_the_runs_out_and_each_reports_what_cannot_be_read() {
    let folder = folder();
    let shard =
        |shard| results(&folder, &["good.toml", "typo.toml", "--seeds", "3", "--shard", shard]);
    let [first, second] = ["1/2", "2/2"].map(shard);
    assert_eq!(
        [&first, &second].map(|scenario| each(&scenario["runs"], "seed")),
        [json!([1, 2]), json!([3])]
    );
    assert_eq!(second["shard"], json!({ "number": 2, "count": 2 }));
    assert_eq!((&first["errors"], &first["passed"]), (&second["errors"], &json!(false)));

    let idle = run(&folder, &["good.toml", "--shard", "2/2"]);
    assert!(idle.status == 0 && idle.out.contains("0 runs in shard 2/2"), "{}", idle.out);
    run(&folder, &["good.toml", "--shard", "0/2"]).assert_refused("they count from 1 to 2");
}

#[test]
fn the_built_in_scenarios_are_the_shipped_ones_and_pass() {
    let built_in = results(folder(), &[]);
    assert_eq!((&built_in["passed"], &built_in["errors"]), (&json!(true), &json!([])));

    let shipped = results(ROOT, &["scenarios", "--seed", "1"]);
    let names =
        each(&shipped["scenarios"], "scenario").to_string().replace("scenarios", "built-in");
    assert_eq!(each(&built_in["scenarios"], "scenario").to_string(), names);
}

#[test]
fn a_pass_is_brief() {
    let output = run(folder(), &["good.toml", "--metrics"]);
    assert_eq!((output.status, output.err.as_str()), (0, ""));
    insta::assert_snapshot!(output.out);
}

#[test]
fn a_failure_shows_the_figures_the_board_the_events_and_how_to_repeat_it() {
    let output = run(folder(), &["it's bad.toml", "--set", "hardware.battery.voltage=8.4 V"]);
    assert_eq!(output.status, 1);
    // The line's number changes with every edit of the firmware.
    let (before, after) = output.out.split_once("game.rs:").unwrap();
    let after = after.trim_start_matches(|digit: char| digit.is_ascii_digit());
    insta::assert_snapshot!(format!("{before}game.rs:LINE{after}"));
}

#[test]
fn the_printed_command_repeats_the_failure() {
    let folder = folder();
    let first =
        ["it's bad.toml", "--set", "about=$(date) `x`", "--set", "hardware.touch.bounce=3 ms"];
    let printed = run(&folder, &first).out;
    let command = printed
        .lines()
        .filter_map(|line| line.trim().strip_prefix("repeat with: "))
        .next_back()
        .unwrap();
    let words = shlex::split(command).unwrap();
    let again = results(&folder, &words[2..].iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(again["runs"][0]["digest"], results(&folder, &first)["runs"][0]["digest"]);
}

#[test]
fn an_error_points_at_the_line() {
    let output = run(folder(), &["typo.toml"]);
    assert_eq!(output.status, 2);
    insta::assert_snapshot!(output.err);
}

#[test]
fn one_bad_scenario_does_not_hide_the_others() {
    let folder = folder();
    let report = results(&folder, &["."]);
    assert_eq!(each(&report["scenarios"], "passed"), json!([true, false]));
    assert_eq!((each(&report["errors"], "line"), &report["passed"]), (json!([4]), &json!(false)));
    assert_eq!(run(&folder, &["."]).status, 2);
}

#[test]
fn input_that_cannot_be_used_is_status_2_with_its_cause() {
    let folder = folder();
    fs::create_dir(folder.path().join("empty")).unwrap();
    for (args, cause) in [
        (&["empty"][..], "no scenario found in empty"),
        (&["gone.toml"], "cannot read \"gone.toml\""),
        (&["robot.c"], "robot.c is a program, and this needs a scenario"),
        (&["built-in/console/menus.toml", "--set", "firmware.program=a.ino"], "compile it with"),
        (&["good.toml", "--set", "x_power"], "expected KEY=VALUE"),
        (&["good.toml", "--set", "firmware.set.x_power=fast"], "expected a whole number"),
        (&["good.toml", "--seeds", "99999999999"], "too many seeds"),
        (&["good.toml", "--seeds", "5..1"], "no seeds from 5 to 1"),
        (&["good.toml", "--jobs", "0"], "--jobs"),
        (&["good.toml", "--json", "empty"], "cannot write empty"),
        (&["good.toml", "--record", "typo.toml"], "in place of a folder"),
        (&["good.toml", "--json", "typo.toml/out"], "in place of a folder"),
        (&["--json", "good.toml", "typo.toml"], "the name of an input"),
        (&["good.toml", "--json", "out", "--junit", "./out"], "the same place"),
    ] {
        run(&folder, args).assert_refused(cause);
    }
}

#[test]
fn seeds_come_from_the_flags_before_the_file() {
    let seeds = |args: &[&str]| {
        each(&results(folder(), &[&["it's bad.toml"], args].concat())["runs"], "seed")
    };
    assert_eq!(seeds(&[]), json!([1, 2, 3]));
    assert_eq!(seeds(&["--seed", "7"]), json!([7]));
    assert_eq!(seeds(&["--seeds", "2"]), json!([1, 2]));
    assert_eq!(seeds(&["--seeds", "8..9"]), json!([8, 9]));
}

#[test]
fn one_job_or_many_give_the_same_digests() {
    let folder = folder();
    fs::write(folder.path().join("physical.toml"), "rig = 'gantry'\nseeds = 6").unwrap();
    let [one, many] = ["1", "4"]
        .map(|jobs| each(&results(&folder, &["physical.toml", "--jobs", jobs])["runs"], "digest"));
    assert_eq!(one, many);
    assert_ne!(one[0], one[1]);
}

#[test]
fn the_json_layout() {
    let mut report = results(folder(), &["good.toml"]);
    assert!(report["runs"][0]["wall_time"].take().is_f64());
    assert_eq!(report["version"].take(), env!("CARGO_PKG_VERSION"));
    assert_eq!(report["scenarios"][0]["metrics"].take()["rate.passed"], 1);
    insta::assert_snapshot!(serde_json::to_string_pretty(&report).unwrap());
}

// Jenkins splits the name at its last dot, and called every scenario "toml".
#[test]
fn a_junit_class_is_the_scenarios_name_and_its_package_is_the_folder() {
    let folder = folder();
    fs::create_dir_all(folder.path().join("v1.2/slow")).unwrap();
    fs::write(folder.path().join("v1.2/slow/7.4 V.toml"), PASSING).unwrap();
    let output = run(&folder, &["./v1.2", "good.toml", "--junit", "-"]);
    let xml = roxmltree::Document::parse(&output.out).unwrap();
    let mut classes: Vec<_> =
        xml.descendants().filter_map(|node| node.attribute("classname")).collect();
    classes.sort_unstable();
    assert_eq!(classes, ["good", "v1_2.slow.7_4 V"]);
}

#[test]
fn junit_has_a_case_for_each_seed_and_keeps_text_as_text() {
    let folder = folder();
    fs::write(folder.path().join("a&b.toml"), PASSING).unwrap();
    run(&folder, &[".", "--junit", "out/junit.xml"]);

    let text = fs::read_to_string(folder.path().join("out/junit.xml")).unwrap();
    let xml = roxmltree::Document::parse(&text).unwrap();
    let cases = xml.descendants().filter(|node| node.has_tag_name("testcase")).map(|case| {
        let verdict = case.first_element_child().map_or("ok", |child| child.tag_name().name());
        let file = case.attribute("classname").unwrap();
        format!("{file} {} {verdict}", case.attribute("name").unwrap())
    });
    let bad =
        ["seed 1", "seed 2", "seed 3", "overall"].map(|name| format!("it's bad {name} failure"));
    let others = ["typo load error", "a&b seed 1 ok", "good seed 1 ok"].map(str::to_owned);
    assert_eq!(cases.collect::<Vec<_>>(), [&others[..], &bad].concat());
    let failure = xml.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().contains("scan.time.mean: expected < 1 s"));
}
