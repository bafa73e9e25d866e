//! The `tune` command.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{command, folder_with};

/// A program whose running time is known. It is least at `a = 37`, `b = 12` and `way = NEAR`, and
/// falls as `haste` rises; but past 14 it slips on a third of the seeds. `spare` does nothing.
const PROBLEM: &str = "#define FAR 300
#define NEAR 0
#define DETOUR 700
int a = 5, b = 40;
int way = FAR;
int haste = 0;
int spare = 1;
bool slipped = false;

task main() {
  int luck = random(299);
  slipped = haste > 14 && luck < 100;
  wait1Msec(100 + luck + way + 20 * abs(a - 37) + 20 * abs(b - 12) + 20 * (30 - haste));
  wait1Msec(250);
}
";
const SCENARIO: &str = "rig = 'gantry'\nhardware.preset = 'ideal'\nexpect.globals.slipped = false\n\
    firmware.program = 'a.c'\ngame.rule = 'none'\n";
const SPACE: &str = "--vary firmware.set.a=0..60 --vary firmware.set.b=0..60 \
    --vary firmware.set.way=FAR,NEAR,DETOUR --vary firmware.set.haste=0..30 \
    --vary firmware.set.spare=0..60";

fn problem() -> TempDir {
    folder_with(&[("a.c", PROBLEM), ("s.toml", SCENARIO)])
}

#[track_caller]
fn report(folder: &TempDir, args: &str) -> Value {
    command(folder, &format!("{args} --json -")).json()
}

fn quickest(args: &str) -> String {
    format!("tune s.toml --minimise game.time.mean {args}")
}

#[test]
fn it_finds_the_known_optimum_among_21_million_combinations() {
    let folder = problem();
    for seed in [1, 1001, 2001] {
        let report = report(&folder, &quickest(&format!("{SPACE} --runs 4000 --seed {seed}")));
        let optimum = json!({
            "firmware.set.a": "37",
            "firmware.set.b": "12",
            "firmware.set.way": "NEAR",
            "firmware.set.haste": "14",
        });
        assert_eq!(report["confirmation"]["winner"]["values"], optimum, "seed {seed}");
        assert_eq!(report["verdict"], "improved");
        assert!(report["runs"].as_u64() <= Some(4000));
        let finalists = report["trade_off"]["finalists"].as_array().unwrap();
        assert_eq!(finalists[0]["passed"], false, "a quicker one that slips shows the trade");
    }
}

#[test]
fn a_lower_pass_rate_buys_speed() {
    let args = quickest("--vary firmware.set.haste=0..30:5 --runs 900");
    let haste = |rate| {
        let report = report(&problem(), &format!("{args} --pass-rate {rate}"));
        report["confirmation"]["winner"]["values"]["firmware.set.haste"].clone()
    };
    assert_eq!(["95%", "10%"].map(haste), ["10", "30"]);
}

#[test]
fn the_result_is_the_same_for_any_number_of_jobs_and_after_a_stop() {
    let (folder, args) = (problem(), quickest(&format!("{SPACE} --runs 400 --json -")));
    let first = command(&folder, &format!("{args} --jobs 1")).out;
    assert_eq!(command(&folder, &format!("{args} --jobs 5 --no-journal")).out, first);
    let mut files = fs::read_dir(folder.path().join(".boardbench")).unwrap().flatten();
    let journal = files.find(|file| file.path().extension().is_some()).unwrap().path();
    let bytes = fs::read(&journal).unwrap();
    fs::write(&journal, &bytes[..bytes.len() / 3]).unwrap();
    let resumed = command(&folder, &args);
    assert!(resumed.err.contains("already in the journal") && resumed.out == first);
}

#[test]
fn the_settings_file_and_the_printed_lines_both_give_the_winner() {
    let folder = problem();
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let patch = "firmware.patch = [{ find = 'spare = 1', replace = 'spare = 2' }]";
    write("s.toml", &format!("{SCENARIO}{patch}"));
    let args = quickest(
        "--vary wait1Msec({250})=50,400 --vary firmware.set.a=5,37 --vary firmware.set.b=12,60 \
         --vary firmware.set.haste=0,20 --runs 400",
    );
    insta::assert_snapshot!("report", command(&folder, &args).out);
    let settings = fs::read_to_string(folder.path().join("_s-tuned.toml")).unwrap();
    insta::assert_snapshot!("settings", settings);

    let tuning = report(&folder, &args);
    let fresh = &tuning["confirmation"];
    let seeds = format!("--seeds {}..{}", fresh["seeds"]["first"], fresh["seeds"]["last"]);
    let time = |name| {
        let results = report(&folder, &format!("run {name} {seeds}"));
        results["scenarios"][0]["metrics"]["game.time.mean"].as_f64()
    };
    let promised = fresh["winner"]["metrics"]["game.time.mean"]["value"].as_f64();
    write("tuned.toml", "extends = ['s.toml', '_s-tuned.toml']");
    assert_eq!(time("tuned.toml"), promised);
    let mut lines: Vec<_> = PROBLEM.lines().collect();
    for change in tuning["lines"].as_array().unwrap() {
        lines[change["line"].as_u64().unwrap() as usize - 1] = change["after"].as_str().unwrap();
    }
    write("a.c", &lines.join("\n"));
    assert_eq!(time("s.toml"), promised);
}

#[test]
fn it_says_when_nothing_is_better_and_when_nothing_passes() {
    let folder = problem();
    let args = quickest("--vary firmware.set.way=DETOUR,FAR --vary firmware.set.spare=1..4");
    let output = command(&folder, &args);
    assert!(output.out.contains("No combination beats the original"), "{}", output.out);
    let broken = command(&folder, &format!("{args} --set firmware.set.haste=20"));
    assert!(broken.out.contains("No combination passes on 95 %"), "{}", broken.out);
    assert_eq!([output.status, broken.status], [0, 1]);
    assert!(!folder.path().join("_s-tuned.toml").exists());
}

#[test]
fn slower_settings_win_where_the_original_fails() {
    let args =
        quickest("--set firmware.set.haste=20 --vary firmware.set.haste=0..30:5 --runs 1000");
    let report = report(&problem(), &args);
    assert_eq!(report["verdict"], "mended");
    assert_eq!(report["confirmation"]["winner"]["values"]["firmware.set.haste"], "10");
}

#[test]
fn a_robot_that_only_gives_up_is_not_kept_and_the_file_has_the_rest_of_its_firmware() {
    let folder = problem();
    let scenario = "extends = 'built-in/gantry/_base.toml'\nhuman.moves = ['e6']\nhardware.battery.voltage = '7.5 V'";
    fs::write(folder.path().join("s.toml"), scenario).unwrap();
    let args =
        "tune s.toml --runs 200 --set firmware.set.scan=box --vary hardware.balls.human=green,blue";
    let output = command(&folder, args);
    assert!(
        output.out.contains("outcome: gave-up") && output.out.contains("the winner passes"),
        "{}",
        output.out
    );
    assert!(
        fs::read_to_string(folder.path().join("_s-tuned.toml")).unwrap().contains("scan = \"box\"")
    );
    let path = |name| folder.path().join(name);
    let edited = fs::read_to_string(path("_s-tuned.toml")).unwrap() + "# mine\n";
    fs::write(path("_s-tuned.toml"), &edited).unwrap();
    assert!(command(&folder, args).err.contains("is kept as _s-tuned.toml.bak"));
    assert_eq!(fs::read_to_string(path("_s-tuned.toml.bak")).unwrap(), edited);
}

#[test]
fn a_lucky_setting_is_not_confirmed() {
    // Each value of `a` draws other numbers, and none is better than another.
    let folder = problem();
    let program = "int a = 0, luck; bool slipped = false;\n\
        task main() { for (int n = 0; n <= a; n++) luck = random(900); wait1Msec(luck); }";
    fs::write(folder.path().join("a.c"), program).unwrap();
    let verdicts = [1, 101, 201, 301, 401, 501].map(|seed| {
        let args = quickest(&format!("--vary firmware.set.a=0..40 --runs 400 --seed {seed}"));
        report(&folder, &args)["verdict"].as_str().unwrap().to_owned()
    });
    assert!(verdicts.contains(&"unconfirmed".into()), "{verdicts:?}");
    assert!(!verdicts.contains(&"improved".into()), "{verdicts:?}");
}

#[test]
fn settings_that_end_the_game_early_do_not_win_by_it() {
    // With the wrong colour it gives up in turn 1, which is allowed, and makes the shortest game.
    let folder = problem();
    let scenario = "rig = 'gantry'\nhardware.preset = 'ideal'\n\
        human.moves = ['e6', 'f7', 'c8', 'h3', 'b2']\ngame.size = 8\nfirmware.set.opening = 'e5'\n\
        expect.outcome = ['unfinished', 'robot-win', 'gave-up']";
    fs::write(folder.path().join("s.toml"), scenario).unwrap();
    let vary = "--vary firmware.set.build.human_colour=green,blue";
    let swept = report(&folder, &format!("sweep s.toml {vary} --seeds 2 --metric game.time.mean"));
    let time = |n: usize| swept["points"][n]["metrics"]["game.time.mean"]["value"].as_f64();
    assert!(time(1) < time(0) && swept["points"][1]["passed"] == true, "{swept}");
    let tuned = report(&folder, &quickest(&format!("{vary} --runs 200")));
    assert_eq!(tuned["verdict"], "nothing-better");
    assert_eq!(tuned["search"]["trials"][0]["objection"], "games cut short");
}

#[test]
fn a_winner_that_leans_on_an_assumed_figure_is_found_out() {
    let folder = problem();
    let program = "int haste = 0; bool slipped = false;\n\
        task main() { slipped = haste > 0 && nImmediateBatteryLevel < 8300;\n\
        wait1Msec(900 - 300 * haste); }";
    fs::write(folder.path().join("a.c"), program).unwrap();
    let few = command(&folder, &quickest("--vary firmware.set.haste=0,1 --runs 200")).out;
    assert!(few.contains("too few seeds to tell") && !few.contains("It passes with each"), "{few}");
    assert!(few.contains("at least 73 each, or --runs 7300"), "{few}");

    let report = report(&folder, &quickest("--vary firmware.set.haste=0,1 --runs 7300"));
    let cases = report["robustness"]["cases"].as_array().unwrap().iter();
    let weak = cases.filter(|case| case["standing"] != "holds");
    let weak = weak.map(|case| json!([case["name"], case["factor"], case["standing"]]));
    assert_eq!(weak.collect::<Vec<_>>(), [json!(["battery voltage", 0.95, "fails"])]);
}

#[test]
fn classic_is_beaten_on_fresh_seeds() {
    let args = "tune built-in/gantry/_base.toml --runs 400 --set human.moves=e6,f7 --html a.html";
    let folder = problem();
    let report = report(&folder, args);
    let winner = &report["confirmation"]["winner"]["metrics"]["scan.time.mean"];
    assert_eq!(report["verdict"], "improved");
    assert!(report["runs"].as_u64() > Some(360), "the search uses its budget: {}", report["runs"]);
    assert!(winner["difference_interval"][1].as_f64().unwrap() < -1.0, "{winner}");
    // Each of the four charts is also there in a phone's width.
    let page = fs::read_to_string(folder.path().join("a.html")).unwrap();
    assert_eq!(page.matches("<svg").count(), 8);
    assert!(page.find("scan.time.mean goes from").unwrap() < page.find("<svg").unwrap());
}

#[test]
fn the_console_is_tuned_for_the_most_of_a_metric() {
    let folder = problem();
    let scenario = "rig = 'console'\nfirmware.set.scan = 'dot'\nstep = [{ wait = '300 ms' }]";
    fs::write(folder.path().join("s.toml"), scenario).unwrap();
    let args = "tune s.toml --maximise display.refresh_rate --runs 200 \
        --vary firmware.set.scan=row,dot --vary firmware.set.step=0.5ms,2ms";
    let report = report(&folder, args);
    let best = json!({ "firmware.set.scan": "row", "firmware.set.step": "0.5ms" });
    assert_eq!(report["confirmation"]["winner"]["values"], best);
    assert_eq!(report["robustness"]["cases"][0]["name"], "supply voltage");
}

#[test]
#[ignore = "needs the 2012 listing in the folder that BOARDBENCH_SHARED names"]
fn shared_data_the_2012_listing_is_beaten_on_fresh_seeds() {
    let listing = &(std::env::var("BOARDBENCH_SHARED")
        .expect("BOARDBENCH_SHARED names the folder")
        + "/articles/gomoku-2012.c");
    let folder = problem();
    let scenario = format!(
        "extends = 'built-in/gantry/_base.toml'\nfirmware.program = {listing:?}\n\
         expect.allow = ['occupied-cell', 'missed-stone', 'missed-five', 'firmware-fault']"
    );
    fs::write(folder.path().join("s.toml"), scenario).unwrap();
    let report = report(&folder, "tune s.toml --vary wait1Msec({600})=10..600:10 --runs 300");
    assert_eq!(report["verdict"], "improved");
    assert_eq!(report["lines"][0]["line"], 346);
}

#[test]
fn bad_input_is_refused_and_no_file_is_lost() {
    let folder = problem();
    fs::write(folder.path().join("mine.toml"), "rig = 'console'").unwrap();
    let vary = "--vary firmware.set.a=1,2";
    let refusals = [
        String::new(),
        "--vary firmware.set.c=1,2".into(),
        "--vary firmware.set.a=0..99999".into(),
        "--vary wait1Msec({999})=1,2".into(),
        "--vary expect.allow=foul,timeout".into(),
        format!("{vary} --minimise scan.tme.mean"),
        format!("{vary} --runs 200 --minimise scan.time.mean"),
        format!("{vary} --runs 10"),
        format!("{vary} --pass-rate 150%"),
        format!("{vary} --seed {}", u64::MAX),
        format!("{vary} --out s.toml"),
        format!("{vary} --out mine.toml"),
        format!("{vary} --out a.c"),
    ];
    let errors = refusals.map(|args| {
        let output = command(&folder, &format!("tune s.toml {args}"));
        assert_eq!((output.status, output.out.as_str()), (2, ""), "{args}");
        format!("{args}\n    {}\n", output.err.lines().next().unwrap().trim())
    });
    insta::assert_snapshot!(errors.concat());
    assert_eq!(fs::read_to_string(folder.path().join("mine.toml")).unwrap(), "rig = 'console'");
}
