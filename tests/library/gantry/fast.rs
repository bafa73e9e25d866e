//! The `fast` program. Each of its recoveries also has a shipped scenario.

use std::fs;

use boardbench_harness::{Loader, Outcome, RunResult, Suite, ViolationKind};

use super::{NO_JAMS, every_cell, failures, metric, overall, report, run, scenario, violations};

const FAST: &str = "firmware.program = 'fast'";
const FINISHES: &str = "expect.outcome = ['robot-win', 'human-win', 'draw']";

#[track_caller]
fn assert_passed(run: &RunResult, case: &str) {
    assert!(run.passed, "{case}, seed {}: {} {:?}", run.seed, run.outcome, failures(run));
}

#[test]
fn it_makes_classics_moves_in_a_fraction_of_the_time() {
    // Against each engine, the limits for `fast`'s mean scan and turn, as fractions of `classic`'s.
    for (human, most_scan, most_turn) in [
        ("classic", 0.2, 0.4),
        ("greedy", 0.2, 0.4),
        ("lookahead", 0.2, 0.4),
        ("renju", 0.2, 0.4),
        ("casual", 0.3, 0.4),
        ("random", 0.55, 1.0),
    ] {
        let [fast, classic] = ["fast", "classic"].map(|program| {
            report(&format!(
                "seeds = 10\nhardware.preset = 'nominal'\n{NO_JAMS}\n{FINISHES}
                firmware.program = '{program}'\nhuman.engine = '{human}'"
            ))
        });
        for (fast, classic) in fast.runs.iter().zip(&classic.runs) {
            assert_passed(fast, human);
            assert!(!classic.passed || fast.moves == classic.moves, "{human}, seed {}", fast.seed);
        }
        let [scan, turn, _] = ["scan.time.mean", "turn.time.mean", "game.time.mean"].map(|name| {
            let [fast, classic] = [&fast, &classic].map(|report| overall(report, name));
            println!("{human}: {name} {fast:.2} s of {classic:.2} s = {:.3}", fast / classic);
            fast / classic
        });
        assert!(scan <= most_scan && turn <= most_turn, "{human}: {scan}, {turn}");
    }
}

#[test]
#[ignore = "needs the tournament games in the folder that BOARDBENCH_SHARED names"]
fn shared_data_it_is_quicker_on_tournament_games_too() {
    let folder = std::path::PathBuf::from(crate::shared("data/psq"));
    let table = fs::read_to_string(folder.join("README.md")).unwrap();
    let mut scans = [Vec::new(), Vec::new()];
    for row in table.lines().filter(|line| line.starts_with("| `")) {
        let row: Vec<_> = row.split('|').map(|field| field.trim_matches([' ', '`'])).collect();
        let (path, rule) = (folder.join(row[1]), row[2].split(',').next().unwrap());
        for first in ["robot", "human"] {
            let runs = ["fast", "classic"].map(|program| {
                run(&format!(
                    "hardware.preset = 'nominal'\n{NO_JAMS}\nfirmware.program = '{program}'
                    game = {{ replay = {path:?}, rule = '{rule}', first = '{first}' }}"
                ))
            });
            for (run, scans) in runs.iter().zip(&mut scans) {
                assert_passed(run, row[1]);
                scans.extend(run.turns.iter().filter_map(|turn| turn.scan_time));
            }
        }
    }
    assert_eq!(scans[0].len(), scans[1].len());
    let turns = scans[0].len();
    let [fast, classic] = scans.map(|all| all.iter().sum::<f64>() / turns as f64);
    println!("{turns} turns: {fast:.2} s of {classic:.2} s = {:.3}", fast / classic);
    assert!(turns > 500 && fast / classic < 0.3);
}

#[test]
fn it_finds_a_stone_on_any_cell() {
    for cell in every_cell() {
        let run = run(&format!(
            "{FAST}\ngame.first = 'human'\nhuman.moves = ['{cell}']
            expect.lcd.shown = 'You: {cell}'"
        ));
        assert_passed(&run, &cell);
        assert_eq!(run.moves.len(), 2, "{cell}");
    }
}

#[test]
fn it_homes_from_anywhere() {
    // From end stop to end stop, in steps that fall on pins, beside them and between them.
    for step in 0..=43 {
        let (x, y) = (0.55 + 0.25 * f64::from(step), 10.45 - 0.25 * f64::from(step * 7 % 44));
        let run = run(&format!(
            "{FAST}\nhardware.x.start = {x}\nhardware.y.start = {y}\nhuman.moves = ['f6']
            expect = {{ allow = 'end-stop', moves = ['e5', 'f6', 'd4'] }}"
        ));
        assert_passed(&run, &format!("from {x}, {y}"));
    }
}

#[test]
fn from_home_it_touches_no_end_stop() {
    assert_eq!(violations(&run(&format!("{FAST}\nhuman.moves = ['f6']"))), []);
}

#[test]
fn it_finds_its_place_after_a_knock_of_any_size_up_to_two_cells() {
    for (axis, turn) in [("x", 1), ("y", 1), ("x", 4), ("y", 4)] {
        for by in (-32..=32).step_by(2) {
            let run = run(&format!(
                "{FAST}\n{FINISHES}
                fault = [{{ kind = 'carriage-knocked', axis = '{axis}', by = '{by} mm', turn = {turn} }}]"
            ));
            assert_passed(&run, &format!("{axis} by {by} mm in turn {turn}"));
        }
    }
}

// A knock by a whole cell used to go unnoticed from the last look at the stones until the drop.
#[test]
fn a_knock_during_a_stroke_costs_no_ball() {
    for (axis, by) in [("x", 16), ("x", -16), ("y", 16), ("y", -16)] {
        for wait in (0..=250).step_by(50) {
            let run = run(&format!(
                "{FAST}\nexpect.moves = ['e5', 'f6', 'd4']\nstep = [
                    {{ wait_for = 'human-turn' }}, {{ place = 'f6' }}, {{ press = 'button' }},
                    {{ wait_for = 'stroke-began' }}, {{ wait = '{wait} ms' }},
                    {{ inject = {{ kind = 'carriage-knocked', axis = '{axis}', by = '{by} mm' }} }},
                    {{ wait_for = 'ball-landed' }},
                ]"
            ));
            assert_passed(&run, &format!("{axis} by {by} mm, after {wait} ms"));
        }
    }
}

// It then homed, and met an end stop.
#[test]
fn a_pause_to_find_its_place_is_not_taken_for_a_blocked_axis() {
    let text = format!(
        "seeds = 40\nhardware.preset = 'nominal'\n{NO_JAMS}\n{FAST}\nhuman.moves = ['f6']
        fault = [{{ kind = 'carriage-knocked', axis = 'y', turn = 1, after = '2 s' }}]"
    );
    for run in Suite::new().add(scenario(&text)).keep_events().run(|_| {}).runs {
        assert_passed(&run, "a knock while it thinks");
        assert!(run.events.iter().all(|event| !event.kind.to_string().contains("blocked")));
    }
}

#[test]
fn the_bricks_names_for_colours_that_it_does_not_use_are_no_misreads() {
    let run = run(&format!("{FAST}\n{FINISHES}\nhardware.battery.voltage = '7.4 V'"));
    assert_eq!((run.passed, metric(&run, "misreads")), (true, 0.0));
}

#[test]
fn after_a_knock_that_the_stones_cannot_show_it_homes() {
    for (axis, seed) in [("x", 1), ("x", 3), ("y", 1), ("y", 2)] {
        let scenario = scenario(&format!(
            "{FAST}\n{FINISHES}\nexpect.allow = 'end-stop'
            fault = [{{ kind = 'carriage-knocked', axis = '{axis}', by = '64 mm', turn = 3 }}]"
        ));
        let run = scenario.run(seed);
        assert_passed(&run, &format!("{axis} on seed {seed}"));
    }
}

#[test]
fn a_lasting_fault_ends_in_a_message_and_not_in_a_wrong_move() {
    for (fault, message) in [
        ("kind = 'blocked-axis'", "X axis blocked"),
        ("kind = 'hopper-jam'", "No ball comes"),
        ("kind = 'hopper-jam', stall = true", "Dropper stuck"),
        ("kind = 'dead-touch', sensor = 'y_pin'", "No Y pins felt"),
        ("kind = 'stuck-touch', sensor = 'x_pin'", "No X pins felt"),
        ("kind = 'stuck-touch', sensor = 'button'", "Button stuck"),
        ("kind = 'colour-misread'", "Cannot read"),
    ] {
        let run = run(&format!(
            "{FAST}\nfault = [{{ {fault}, turn = 2 }}]
            expect = {{ outcome = 'gave-up', lcd.shown = '{message}' }}"
        ));
        assert_passed(&run, fault);
    }
}

#[test]
fn it_plays_on_other_builds() {
    for build in [
        "game.size = 5",
        "game.size = 15\ngame.rule = 'renju'",
        "game.first = 'human'",
        "hardware.x.pinion_teeth = 16\nhardware.y.reversed = true",
        "hardware.colour = { offset_x = 0, offset_y = 2 }",
        "hardware.colour = { offset_x = 1, offset_y = -1 }",
        "hardware.balls = { robot = 'yellow', human = 'blue' }",
        "hardware.balls = { robot = 'black', human = 'red' }",
        "hardware.y.marks = 'lines'",
        "firmware.set.scan = 'nearest'",
        "firmware.set.scan_all = true",
        "firmware.set = { homing = false, knock_reach = 0, engine = 'search' }",
    ] {
        let text = format!("seeds = 3\nhardware.preset = 'nominal'\n{NO_JAMS}\n{FAST}\n{FINISHES}");
        for run in &report(&format!("{text}\n{build}")).runs {
            assert_passed(run, build);
        }
    }
}

#[test]
fn ranking_by_likelihood_beats_taking_the_nearest_cell() {
    let [likely, nearest] = ["likely", "nearest"].map(|scan| {
        let games = report(&format!("seeds = 20\n{FAST}\nfirmware.set.scan = '{scan}'"));
        overall(&games, "scan.time.mean")
    });
    assert!(likely < 0.6 * nearest, "{likely} {nearest}");
}

#[test]
fn random_passing_faults_end_in_no_violation() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/gantry/fast");
    let loader = Loader::new().set("hardware.hopper.model=statistical").unwrap();
    let scenario = loader.set("seeds=100").unwrap().load(format!("{path}/passing-faults.toml"));
    let runs = Suite::new().add(scenario.unwrap()).run(|_| {}).runs;
    assert_eq!(runs.iter().flat_map(violations).collect::<Vec<_>>(), [ViolationKind::Foul; 0]);
    assert!(runs.iter().filter(|run| run.outcome == Outcome::GaveUp).count() <= 5);
    assert!(runs.iter().map(|run| metric(run, "faults")).sum::<f64>() > 200.0);
}
