//! The `sweep` command.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    common::{BINARY, Output, boardbench, command, folder_with},
    utf_16,
};

const SCENARIO: &str = "rig = 'gantry'\nseeds = 4\nhuman.moves = ['e6', 'f7']\n\
    hardware.hopper = { model = 'statistical', jam_rate = '0 %', double_rate = '0 %' }\n";
const GRID: [&str; 4] = [
    "--vary",
    "firmware.set.move_poll=200ms..600ms:200ms",
    "--vary",
    "firmware.set.scan=lines,box",
];

fn folder(more: &str) -> TempDir {
    folder_with(&[("s.toml", format!("{SCENARIO}{more}"))])
}

fn sweep(folder: &TempDir, args: &[&[&str]]) -> Output {
    boardbench(folder, &[&["sweep", "s.toml"], args.concat().as_slice()].concat())
}

fn journals(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join(".boardbench")).into_iter().flatten();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some()).collect()
}

#[test]
fn the_table_the_csv_and_the_json() {
    let folder = folder("expect.scan.time.max = '< 14 s'");
    let output = sweep(&folder, &[&GRID, &["--csv", "out.csv"]]);
    insta::assert_snapshot!("table", output.out);
    insta::assert_snapshot!("csv", fs::read_to_string(folder.path().join("out.csv")).unwrap());
    let args = ["--vary", "firmware.set.scan=full", "--metric", "turn.time.p95", "--json", "-"];
    let mut report = sweep(&folder, &[&args, &["--seeds", "2"]]).json();
    (report["id"], report["version"]) = (json!("..."), json!("..."));
    insta::assert_snapshot!("json", serde_json::to_string_pretty(&report).unwrap());
}

#[test]
fn each_point_has_the_figures_and_the_verdict_that_run_gives() {
    let folder = folder("expect.overall.scan.time.p95 = '< 13 s'");
    let names = "scan.time.mean,scan.time.p95,turn.time.max,drop.error.min,calibrations,\
        game.time.mean,scan.cells.count,rate.unfinished";
    let report = sweep(&folder, &[&GRID, &["--metric", names, "--json", "-"]]).json();
    let points = report["points"].as_array().unwrap();
    for point in points {
        let changes = point["changes"].as_array().unwrap().iter();
        let mut args = vec!["run", "s.toml", "--json", "-"];
        args.extend(changes.flat_map(|change| ["--set", change.as_str().unwrap()]));
        let run = boardbench(&folder, &args).json()["scenarios"][0].take();
        assert_eq!(point["passed"], run["passed"]);
        for name in names.split(',') {
            let [value, difference, original] = [
                &point["metrics"][name]["value"],
                &point["metrics"][name]["difference"],
                &report["original"]["metrics"][name]["value"],
            ]
            .map(|number| number.as_f64().unwrap());
            assert!((value - run["metrics"][name].as_f64().unwrap()).abs() < 2e-6, "{name}");
            assert!((value - original - difference).abs() < 3e-6, "{name}");
        }
    }
    assert!(
        [true, false].iter().all(|&passed| points.iter().any(|point| point["passed"] == passed))
    );
}

#[test]
fn shards_join_into_the_report_that_any_number_of_jobs_gives() {
    let folder = folder("");
    let whole = sweep(&folder, &[&GRID, &["--no-journal", "--jobs", "1", "--json", "-"]]).out;
    // Seven shards of six points, so one is empty.
    let names: Vec<_> = (1..=7).rev().map(|number| format!("{number}.json")).collect();
    for name in &names {
        let shard = name.replace(".json", "/7");
        let args =
            ["--no-journal", "-j", "3", "--shard", &shard, "--json", name, "--html", "a.html"];
        assert_eq!(sweep(&folder, &[&GRID, &args]).status, 0);
    }
    let join = |names: &[String]| {
        let args = ["sweep", "--json", "-", "--join"].into_iter();
        boardbench(&folder, &args.chain(names.iter().map(String::as_str)).collect::<Vec<_>>())
    };
    assert_eq!(join(&names).out, whole);
    // As PowerShell saves what is printed.
    let shard = folder.path().join("2.json");
    fs::write(&shard, utf_16(&fs::read_to_string(&shard).unwrap())).unwrap();
    assert_eq!(join(&names).out, whole);
    assert!(join(&names[..6]).err.contains("a shard is missing: these files have 5 of the 6"));
    sweep(&folder, &[&GRID, &["--shard", "1/7", "--set", "game.size=11", "--json", "1.json"]]);
    assert!(join(&names).err.contains("1.json: it is of another sweep than 7.json"));
    assert!(join(&["s.toml".into()]).err.contains("not the JSON of a sweep"));
}

#[test]
fn shards_of_the_first_release_join_and_are_ranked() {
    let joined = command(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests"),
        "sweep --join sweep-format-1-shard-1.json sweep-format-1-shard-2.json",
    );
    joined.assert_printed(0, "The best point that passes is x_power = 100");
    joined.assert_printed(0, "calibrations in total");
}

#[test]
fn a_newer_or_oversized_shard_and_a_newer_journal_are_named_as_that() {
    let (folder, newer) = (folder(""), "{\"points\": 7, \"format\": 2}\n");
    let (shard, cause) = (folder.path().join("a.json"), "it has format 2, and this release reads");
    let join = || command(&folder, "sweep --join a.json");
    fs::write(&shard, newer).unwrap();
    join().assert_refused(cause);
    fs::File::create(&shard).unwrap().set_len((256 << 20) + 1).unwrap();
    join().assert_refused("a.json: it is over the limit of 256 MiB");

    let again = || sweep(&folder, &[&["--vary", "firmware.set.x_power=80", "--seeds", "1"]]);
    assert_eq!(again().status, 0);
    fs::write(&journals(folder.path())[0], newer).unwrap();
    again().assert_refused(cause);
}

#[test]
fn it_goes_on_after_a_kill_that_tore_the_journals_last_line() {
    let folder = folder("");
    let args = [GRID.as_slice(), &["--seeds", "30", "--json", "-"]].concat();
    let mut command = Command::new(BINARY);
    command.current_dir(&folder).args(["sweep", "s.toml", "-j", "1"]).args(&args);
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let lines = |path: &PathBuf| fs::read_to_string(path).unwrap().lines().count();
    while journals(folder.path()).first().map_or(0, lines) < 5 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let journal = &journals(folder.path())[0];
    let text = fs::read_to_string(journal).unwrap();
    fs::write(journal, &text[..text.rfind('\n').unwrap() - 40]).unwrap();
    let whole_lines = lines(journal) - 1;

    let resumed = sweep(&folder, &[&args]);
    assert!(resumed.err.contains(&format!("{whole_lines} of 210 runs were")), "{}", resumed.err);
    assert_eq!(resumed.out, sweep(&folder, &[&args, &["--no-journal"]]).out);
    assert!(sweep(&folder, &[&args]).err.contains("210 of 210 runs were"));
}

#[test]
fn an_edited_scenario_or_include_reuses_no_run() {
    let folder = folder("firmware.program = 'a.c'\nexpect.allow = 'false-five'\n");
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("a.c", "#include \"b.h\"\ntask main() { wait1Msec(100); wait1Msec(MORE); }");
    let time = || {
        let args = ["--vary", "wait1Msec({100})=400", "--metric", "game.time.mean", "--json", "-"];
        let output = sweep(&folder, &[&args]);
        let is_reused = output.err.contains("journal");
        let time = output.json()["points"][0]["metrics"]["game.time.mean"]["value"].as_f64();
        ((time.unwrap() * 10.0).round(), is_reused)
    };
    write("b.h", "#define MORE 1000");
    assert_eq!([time(), time()], [(14.0, false), (14.0, true)]);
    write("b.h", "#define MORE 2000");
    assert_eq!(time(), (24.0, false));
    let text = fs::read_to_string(folder.path().join("s.toml")).unwrap();
    write("s.toml", &format!("{text}firmware.define.MORE = 3000"));
    assert_eq!(time(), (34.0, false));
}

#[test]
fn a_failing_seed_comes_with_the_command_that_repeats_it() {
    let folder = folder("");
    let args = ["--set", "hardware.x.friction=2 N", "--vary", "hardware.x.pin_width=1mm"];
    let output = sweep(&folder, &[&args]);
    assert_eq!((output.status, sweep(&folder, &[&args, &["--strict"]]).status), (0, 1));
    let command = output.out.split("repeat with: boardbench ").nth(1).unwrap().lines().next();
    let words = shlex::split(command.unwrap()).unwrap();
    assert_eq!(words.iter().filter(|word| *word == "--set").count(), 2);
    assert_eq!(
        boardbench(&folder, &words.iter().map(|word| &**word).collect::<Vec<_>>()).status,
        1
    );
}

#[test]
fn games_that_break_off_are_marked_and_give_no_difference() {
    let folder = folder(
        "expect.allow = 'no-ball'\nfault = [{ kind = 'hopper-jam', turn = 9 }]\nreferee.timeout = '10 s'",
    );
    let args = ["--vary", "fault.1.turn=1", "--metric", "game.time.mean"];
    let report = sweep(&folder, &[&args, &["--json", "-"]]).json();
    let [original, point] = [&report["original"], &report["points"][0]];
    let [before, after] = [original, point].map(|point| &point["metrics"]["game.time.mean"]);
    assert!(after["value"].as_f64() < before["value"].as_f64() && point["passed"] == true);
    assert_eq!((&after["difference"], &point["compared"]), (&Value::Null, &json!(0)));
    assert!(
        sweep(&folder, &[&args]).out.contains("4 seeds cut short; on seed 1, aborted (no-ball)")
    );
}

#[test]
fn the_consoles_refresh_rate_follows_its_step() {
    let args = "sweep built-in/console/row-at-a-time.toml --vary firmware.set.step=0.5ms,2ms \
        --seeds 1 --metric display.refresh_rate --json -";
    let report = command(folder(""), args).json();
    let rate = |n: usize| &report["points"][n]["metrics"]["display.refresh_rate"];
    assert_eq!([0, 1].map(|n| (rate(n)["value"].as_f64().unwrap() * 2.0).round()), [500.0, 125.0]);
    assert_eq!(rate(0)["interval"], Value::Null);
}

#[test]
fn dark_is_worse_in_every_heat_map_and_the_best_point_is_named() {
    let text = "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = ['e6']\nexpect.scan.time.max = '< 8 s'";
    let folder = folder_with(&[("s.toml", text)]);
    let args = "sweep s.toml --seeds 2 --metric scan.time.mean --html a.html \
        --vary firmware.set.move_poll=100ms,900ms --vary about=a,b";
    let output = command(&folder, args);
    let best = "The best point that passes is move_poll = 100ms";
    assert!(output.out.contains(best), "{}{}", output.out, output.err);

    // The slow polls have the longer time and the lower pass rate.
    let page = fs::read_to_string(folder.path().join("a.html")).unwrap();
    let maps: Vec<_> =
        page.split("<svg").filter(|chart| chart.contains("darker is worse")).collect();
    assert_eq!(maps.len(), 4);
    for map in maps {
        let fills =
            map.split("<rect ").map(|rest| rest.split("fill='").nth(1).map(|fill| &fill[..7]));
        let fills: Vec<_> = fills.flatten().collect();
        assert_eq!(fills[fills.len() - 2..], ["#f4e56a", "#33306e"]);
    }
}

#[test]
fn a_users_text_stays_text_in_the_page_and_the_csv() {
    let folder = folder("");
    let vary = ["--vary", "about=<img src=x>,=1+1", "--vary", "firmware.set.x_power=80,90"];
    let output = sweep(&folder, &[&vary, &["--html", "a.html", "--png", "a.png", "--csv", "-"]]);
    assert!(output.out.starts_with("format,original,about,") && output.out.contains(",'=1+1,"));
    let page = fs::read_to_string(folder.path().join("a.html")).unwrap();
    assert!(!page.contains("<img") && !page.contains("<script"));
    let charts = page.split("<svg").skip(1).map(|rest| rest.split("</svg>").next().unwrap());
    for chart in charts.clone() {
        let svg = format!("<svg{chart}</svg>");
        let svg = roxmltree::Document::parse(&svg).unwrap();
        assert!(svg.descendants().any(|node| node.text() == Some("<img src=x>")));
    }
    // Each of the six charts is also there in a phone's width.
    assert_eq!(charts.count(), 12);
    assert!(fs::read(folder.path().join("a.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn bad_input_is_refused_before_any_run() {
    let folder = folder("");
    let power = "--vary firmware.set.x_power=50";
    let refusals = [
        String::new(),
        "--vary firmware.set.x_powr=1,2".into(),
        "--vary firmware.set.x_power=90..110:10".into(),
        "--vary firmware.set.x_power".into(),
        "--vary firmware.set.x_power=1,,2".into(),
        "--vary firmware.set.move_poll=100..600:100".into(),
        "--vary seeds=1,2".into(),
        "--vary wait1Msec(600)=1,2".into(),
        "--vary wait1Msec({600})=1,2".into(),
        "--vary firmware.set.x_power=1..100:1 --vary firmware.set.y_power=1..100:1".into(),
        "--vary firmware.set.x_power=1..100:1 --seeds 10000".into(),
        format!("{power} {power}"),
        format!("{power} --metric scan.time"),
        format!("{power} --csv s.toml"),
        format!("{power} --csv - --json -"),
    ];
    let errors = refusals.map(|args| {
        let output = sweep(&folder, &[&args.split_whitespace().collect::<Vec<_>>()]);
        assert_eq!((output.status, output.out.as_str()), (2, ""), "{args}");
        format!("{args}\n    {}\n", output.err.lines().next().unwrap().trim())
    });
    insta::assert_snapshot!(errors.concat());
    assert_eq!(journals(folder.path()), [""; 0].map(PathBuf::from));
}

#[test]
fn a_sweep_whose_points_are_all_worse_says_to_keep_the_scenario() {
    let text = "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = ['e6']";
    let folder = folder_with(&[("s.toml", text)]);
    let args = "sweep s.toml --seeds 2 --vary firmware.set.move_poll=900ms,2s --html a.html";
    let output = command(&folder, args);
    let result = output.out.split("Result").nth(1).unwrap();
    assert!(
        result.contains("Keep the scenario as written") && !result.contains("--set"),
        "{result}"
    );
}
