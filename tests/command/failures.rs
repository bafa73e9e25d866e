//! `run --save-failures`.

use std::{fs, path::Path};

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Output, boardbench, command, folder_with};

const SAME_EVENTS: &str = "it fails in the same way, event for event";
const RANDOM_JAM: &str = "rig = 'gantry'\nhardware.preset = 'ideal'
[[fault]]\nkind = 'blocked-axis'\nchance = '50 %'\naxis = ['x', 'y']\nlasts = ['0.1 s', '1 s']
[[fault]]\nkind = 'hopper-jam'\nchance = '50 %'
[expect.overall]\nfaults = '> 0'";

fn scenario_folder(text: &str) -> TempDir {
    folder_with(&[("a.toml", text)])
}

fn save(folder: impl AsRef<Path>, args: &[&str]) -> Output {
    boardbench(folder, &[&["run", "--save-failures", "out/bad"], args].concat())
}

fn first_run(folder: impl AsRef<Path>, args: &[&str]) -> Value {
    boardbench(folder, &[&["run", "--json", "-"], args].concat()).first_run()
}

fn saved(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join("out/bad").join(name)).unwrap()
}

#[test]
fn random_faults_are_written_out_and_repeat_to_the_digest() {
    let folder = scenario_folder(RANDOM_JAM);
    let output = save(&folder, &["a.toml", "--seed", "3"]);
    assert!(output.status == 1 && output.err.contains(SAME_EVENTS), "{}", output.err);
    insta::assert_snapshot!(saved(&folder, "a-seed3.toml"));
    let again = first_run(folder.path().join("out"), &["bad"]);
    assert_eq!(again["digest"], first_run(&folder, &["a.toml", "--seed", "3"])["digest"]);
}

#[test]
fn the_consoles_random_faults_are_written_out_too() {
    let folder = scenario_folder(
        "rig = 'console'\nseed = 4\n[[fault]]\nkind = 'stuck-address'\nchance = '50 %'\nline = ['a0', 'a2']",
    );
    let output = save(&folder, &["a.toml"]);
    assert!(output.err.contains(SAME_EVENTS), "{}", output.err);
    assert!(!saved(&folder, "a-seed4.toml").contains("chance"));
}

#[test]
fn a_physical_jam_stall_or_double_drop_becomes_a_fault_of_the_statistical_hopper() {
    for (hopper, fault) in [
        ("throat = '28 mm'", "stall = false"),
        ("friction = 0.85", "stall = true"),
        ("lip_gap = '8 mm'", "kind = \"double-drop\""),
        ("lip_gap = '9 mm'", "kind = \"loose-ball\""),
    ] {
        let folder = scenario_folder(&format!(
            "rig = 'gantry'\nseeds = 4\nhardware.hopper.{hopper}\nexpect.double_drops = 0"
        ));
        let output = save(&folder, &["a.toml"]);
        let names = output.err.lines().filter(|line| line.contains("it fails in the same way"));
        let names = names.filter_map(|line| line.split(':').next()?.rsplit(['/', '\\']).next());
        let texts: Vec<_> = names.map(|name| saved(&folder, name)).collect();
        assert!(texts.iter().any(|text| text.contains(fault)), "{hopper}: {}", output.err);
        assert!(texts.iter().all(|text| text.contains("model = \"statistical\"")));
    }
}

#[test]
fn one_that_does_not_repeat_is_said_not_to() {
    // The faults that stand for the hopper are counted, where the hopper's own jams were not.
    let physical = "rig = 'gantry'\nhardware.hopper.vane_radius = '8 mm'\nhuman.moves = []";
    for (expect, verdict) in [
        (
            "allow = ['no-ball', 'timeout']\nfaults = '> 0'",
            "does NOT repeat the failure: it passes",
        ),
        ("faults = '> 0'", "NOT in the same way; failed expectations: violations, and not"),
    ] {
        let output = save(scenario_folder(&format!("{physical}\n[expect]\n{expect}")), &["a.toml"]);
        assert!(output.err.contains(verdict), "{}", output.err);
    }
}

#[test]
fn nothing_is_overwritten_and_there_is_a_limit() {
    let folder = scenario_folder(
        "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = []\nexpect.drops = 2",
    );
    save(&folder, &["a.toml"]);
    fs::write(folder.path().join("out/bad/a-seed1.toml"), "mine").unwrap();
    let count = || fs::read_dir(folder.path().join("out/bad")).unwrap().count();
    for _ in 0..2 {
        let output = save(&folder, &["a.toml", "--seeds", "23"]);
        assert!(output.err.contains("not saved: 3 more of a.toml"), "{}", output.err);
        assert_eq!((saved(&folder, "a-seed1.toml").as_str(), count()), ("mine", 21));
    }
    assert!(saved(&folder, "a-seed1-2.toml").contains("seed = 1\n"));
    assert!(save(&folder, &["a.toml", "--seed", &u64::MAX.to_string()]).err.contains(SAME_EVENTS));
    command(&folder, "run a.toml --save-failures a.toml").assert_refused("cannot write a.toml");
}

#[test]
fn paths_still_lead_to_their_files_when_the_whole_folder_moves() {
    let outer = tempfile::tempdir().unwrap();
    let (here, there) = (outer.path().join("here"), outer.path().join("there"));
    fs::create_dir(&here).unwrap();
    fs::write(here.join("robot.c"), "task main() {}").unwrap();
    fs::write(
        here.join("a.toml"),
        "rig = 'gantry'\nhardware.preset = 'ideal'\nfirmware.program = 'robot.c'",
    )
    .unwrap();
    let built_in = ["gantry/robotc/first-turn", "gantry/replay", "console/trace-with-a-stall"]
        .map(|name| format!("built-in/{name}.toml"));
    let [program, game, trace] = built_in.each_ref().map(String::as_str);
    let output = save(&here, &["a.toml", program, game, trace, "--set", "expect.turns=999"]);
    assert_eq!(output.err.matches(SAME_EVENTS).count(), 4, "{}", output.err);
    fs::rename(&here, &there).unwrap();
    let again = boardbench(outer.path(), &["run", "there/out/bad"]);
    assert!(
        again.status == 1 && again.out.contains("0 scenarios passed, 4 failed;"),
        "{}",
        again.err
    );
}

#[cfg(unix)]
#[test]
fn an_outside_engines_moves_are_listed() {
    let folder = scenario_folder(
        "rig = 'gantry'\nhardware.preset = 'ideal'\nexpect.outcome = 'draw'
        human = { moves = ['j1'], engine = 'sh', engine_args = ['engine.sh'] }",
    );
    let engine = "n=0; while read -r word rest; do case $word in
        START) echo OK ;; BEGIN | TURN | DONE) echo $n,9; n=$((n + 2)) ;; END) exit ;; esac; done";
    fs::write(folder.path().join("engine.sh"), engine).unwrap();
    assert!(save(&folder, &["a.toml"]).err.contains(SAME_EVENTS));
    let text = saved(&folder, "a-seed1.toml");
    assert!(
        text.contains(r#"moves = ["j1", "a10", "c10", "e10"]"#) && !text.contains("engine"),
        "{text}"
    );
}
