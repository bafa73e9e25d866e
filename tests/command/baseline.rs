//! `run --baseline`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    common::{Output, boardbench, command, folder_with},
    utf_16,
};

const GAME: &str = "rig = 'gantry'
hardware.hopper.model = 'statistical'
human.moves = ['e6', 'g7', 'c8']
seeds = 4
";
const CONSOLE: &str = "rig = 'console'\nhuman.moves = ['f5']";
const SLOWER: &str = "game.toml --baseline old.json --set firmware.set.move_poll=1s";

/// With the results of both scenarios in `old.json`.
fn folder() -> TempDir {
    let folder = folder_with(&[("game.toml", GAME), ("console.toml", CONSOLE)]);
    assert_eq!(run(&folder, ". --json old.json").status, 0);
    folder
}

fn run(folder: &TempDir, args: &str) -> Output {
    command(folder, &format!("run {args}"))
}

fn scenario(folder: &TempDir, args: &str) -> Value {
    run(folder, &format!("{args} --json -")).json()["scenarios"][0].take()
}

fn moved<'a>(scenario: &'a Value, name: &str) -> &'a Value {
    let metrics = scenario["baseline"]["metrics"].as_array().unwrap();
    metrics.iter().find(|metric| metric["name"] == name).expect(name)
}

#[test]
fn the_same_runs_pass_even_with_no_room() {
    let output = run(&folder(), ". --baseline old.json --threshold 0");
    assert_eq!(
        (output.status, output.out.matches("no run differs").count()),
        (0, 2),
        "{}",
        output.out
    );
}

#[test]
fn a_slower_robot_fails_with_what_moved_and_where_it_parted() {
    let folder = folder();
    let output =
        run(&folder, &format!("{SLOWER} --threshold 7% --junit junit.xml --html page.html"));
    assert_eq!(output.status, 1);
    insta::assert_snapshot!(output.out);
    let junit = fs::read_to_string(folder.path().join("junit.xml")).unwrap();
    assert!(junit.contains("<failure message=\"baseline.scan.time.mean: expected"), "{junit}");
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("seed 1 diverges in turn 1: the scan time is"));

    let (_, command) = output.out.split_once("repeat with: boardbench ").unwrap();
    let words = shlex::split(command.lines().next().unwrap()).unwrap();
    let repeated = boardbench(&folder, &words.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!((repeated.status, repeated.out), (1, output.out));
}

#[test]
fn the_thresholds_decide() {
    let folder = folder();
    for (flags, status) in [
        ("--threshold 90%", 0),
        ("--threshold 90% --threshold scan.time.max=0.1s", 1),
        ("--threshold 90% --threshold scan.time.p95=1%", 1),
        (
            "--threshold scan.time.mean=off --threshold TURN.TIME.MEAN=1min --threshold cycle.time.mean=99%",
            0,
        ),
        ("--threshold scan.time.mean=off", 1),
        ("--set firmware.set.move_poll=100ms --threshold 0%", 0),
        ("--threshold 90% --threshold game.time.mean=1s --seeds 2", 1),
        ("--threshold 90% --threshold calibrations.p95=1 --seeds 2", 0),
        ("--threshold 90% --threshold scan.time.p95=90% --seeds 2", 2),
    ] {
        assert_eq!(run(&folder, &format!("{SLOWER} {flags}")).status, status, "{flags}");
    }
    let dim =
        run(&folder, "console.toml --baseline old.json --set hardware.column_resistor=330ohm");
    assert!(dim.status == 1 && dim.out.contains("baseline.display.brightness: expected >="));
    assert!(dim.out.contains("1 run differs"), "{}", dim.out);
}

#[test]
fn ghosting_may_grow_only_while_nobody_would_see_it() {
    let folder = folder();
    let unblanked = "console.toml --baseline old.json --set firmware.set.blanking=false";
    for (eye, is_regression) in [("0.1%", true), ("50%", false)] {
        let compared =
            scenario(&folder, &format!("{unblanked} --set hardware.eye.ghost_threshold={eye}"));
        let ghosting = moved(&compared, "display.ghosting");
        assert!(ghosting["new"].as_f64().unwrap() < 0.05, "{ghosting}");
        assert_eq!(ghosting["is_regression"], is_regression, "{ghosting}");
    }
}

#[test]
fn a_shard_judges_a_scenario_on_all_its_seeds() {
    let folder = folder();
    assert_eq!(scenario(&folder, &format!("{SLOWER} --shard 1/2"))["baseline"]["seeds"], 4);
    assert!(run(&folder, &format!("{SLOWER} --shard 2/2")).out.contains("0 runs in shard 2/2"));
}

#[test]
fn figures_are_those_of_the_seeds_that_both_have() {
    let folder = folder();
    let compared = scenario(&folder, &format!("{SLOWER} --seeds 3..9"));
    let old = scenario(&folder, "game.toml --seeds 3..4");
    let new = scenario(&folder, "game.toml --seeds 3..4 --set firmware.set.move_poll=1s");
    assert_eq!(compared["baseline"]["seeds"], 2);
    for name in ["scan.time.mean", "drop.error.mean", "game.time"] {
        for (side, alone) in [("old", &old), ("new", &new)] {
            let [pooled, direct] = [&moved(&compared, name)[side], &alone["metrics"][name]];
            assert!((pooled.as_f64().unwrap() - direct.as_f64().unwrap()).abs() < 1e-5, "{name}");
        }
    }
}

#[test]
fn a_setting_in_a_new_table_is_named_in_full() {
    let folder = folder();
    let robotc = "built-in/gantry/robotc/_program.toml --seed 1 --set human.moves=e6";
    assert_eq!(run(&folder, &format!("{robotc} --json robotc.json")).status, 0);
    let output =
        run(&folder, &format!("{robotc} --baseline robotc.json --set firmware.set.xPower=60"));
    assert!(output.out.contains("firmware.set.xPower: none -> 60"), "{}", output.out);
}

#[test]
fn the_first_turn_that_differs_is_named() {
    let folder = folder();
    let jam = "fault.1.kind=hopper-jam --set fault.1.turn=2";
    for (file, change, turn, moves_turn, message) in [
        ("game", "firmware.set.opening=f5", 0, json!(0), "the opening is f5, and was e5"),
        ("game", "firmware.set.dropper_power=30", 1, json!(null), "the turn time is"),
        ("game", "firmware.set.scan=full", 1, json!(null), "reading 1 is white on a1"),
        ("game", jam, 2, json!(2), "the reply is none"),
        ("game", "human.moves=e6,g7,c9", 3, json!(3), "the human's move is c9, and was c8"),
        ("game", "human.moves=e6,g7", 3, json!(3), "the number of turns is 2, and was 3"),
        ("console", "human.moves=d3", 1, json!(1), "the human's move is d3, and was f5"),
    ] {
        let args = format!("{file}.toml --seed 1 --baseline old.json --set {change}");
        let divergence = &scenario(&folder, &args)["baseline"]["partings"][0];
        assert_eq!(
            (&divergence["turn"], &divergence["moves_turn"]),
            (&json!(turn), &moves_turn),
            "{divergence}"
        );
        assert!(divergence["message"].as_str().unwrap().starts_with(message), "{divergence}");
    }
}

#[test]
fn scenarios_are_matched_from_another_folder_or_system() {
    let folder = folder();
    let path = |name| folder.path().join(name);
    let old = fs::read_to_string(path("old.json")).unwrap();
    let windows = old.replace("\"./", "\"C:\\\\robot\\\\") + "\r\n";
    fs::write(path("windows.json"), utf_16(&windows)).unwrap();
    fs::write(path("new.toml"), GAME).unwrap();
    let output = run(&folder, ". --baseline windows.json");
    let counts =
        ["no run differs", "not in the baseline"].map(|text| output.out.matches(text).count());
    assert_eq!((output.status, counts), (0, [2, 1]), "{}{}", output.out, output.err);
    assert!(output.out.ends_with("; 1 not compared with the baseline\n"), "{}", output.out);

    run(&folder, "game.toml --json one.json");
    assert!(run(&folder, "new.toml --baseline one.json").out.contains("the baseline's game.toml"));
}

#[test]
fn an_unusable_baseline_or_threshold_is_refused_and_the_file_is_kept() {
    let folder = folder();
    let path = |name| folder.path().join(name);
    let old = fs::read_to_string(path("old.json")).unwrap();
    fs::write(path("cut.json"), &old[..old.len() / 2]).unwrap();
    fs::write(path("later.json"), "{\"format\": 2}").unwrap();
    fs::write(path("sweep.json"), "{\"format\": 1, \"points\": []}").unwrap();
    fs::File::create(path("huge.json")).unwrap().set_len(2 << 30).unwrap();
    for (flags, cause) in [
        ("gone.json", "cannot use \"gone.json\""),
        ("cut.json", "not a whole report"),
        ("later.json", "format 2, which needs a later release"),
        ("sweep.json", "missing field `scenarios`"),
        ("huge.json", "over the limit of 1024 MiB"),
        ("old.json --seed 9", "has none of these runs"),
        ("old.json --json old.json", "it is an input"),
        ("old.json --threshold 5", "such as 5%"),
        ("old.json --threshold scan.time.maen=5%", "scan.time.mean"),
        ("old.json --threshold scan.time.mean=5", "the unit is missing"),
        ("old.json --threshold jams=-1", "cannot be negative"),
    ] {
        run(&folder, &format!("game.toml --baseline {flags}")).assert_refused(cause);
    }
    assert_eq!(fs::read_to_string(path("old.json")).unwrap(), old);
}

/// The file was written by the first release, and must never be written again.
#[test]
fn a_report_of_format_1_is_read() {
    let folder = folder();
    fs::write(folder.path().join("first.json"), include_bytes!("../results-format-1.json"))
        .unwrap();
    let compared = scenario(&folder, &SLOWER.replace("old.json", "first.json"));
    assert_eq!(compared["baseline"]["seeds"], 1);
    assert_eq!(moved(&compared, "scan.time.mean")["is_regression"], true);
}
