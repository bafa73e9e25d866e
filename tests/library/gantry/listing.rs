//! The robot's original ROBOTC program, byte for byte, on the simulated gantry.

use boardbench_harness::{Outcome, RunResult, Scenario, SourceLine, ViolationKind};

use super::{GOMOKU_C, listing_games::games, overall, report};

fn listing() -> String {
    format!("firmware.program = '{}'\n", crate::shared("articles/gomoku-2012.c"))
}

/// Fixes its four defects, in memory.
fn fixed() -> String {
    let patches = [
        // Never on a stone: old scores of filled cells must not count, and a full board ends the
        // game.
        (
            "GetBestDropPoint(); // compute",
            "if (isFull()) { moveTo(1,0); StopAllTasks(); } GetBestDropPoint(); // compute",
        ),
        ("void test();", IS_FULL),
        ("  CalGameSatus(PlayerRobot);", "  clearScores(); CalGameSatus(PlayerRobot);"),
        ("void  GetBestDropPoint( )", CLEAR_SCORES),
        (
            "if( searchHumanChessman()){",
            "if( searchHumanChessman() || findHumanChessmanInRange(1,1,10,10)){",
        ),
        (
            "bool searchHumanChessman();",
            "bool searchHumanChessman(); bool findHumanChessmanInRange(byte a, byte b, byte c, byte d);",
        ),
        ("[x+3][y+4]", "[x+3][y+3]"),
        (
            "markTransform[5]={0,100,400,2000,10000}",
            "markTransform[9]={0,100,400,2000,10000,10000,10000,10000,10000}",
        ),
    ];
    let patches =
        patches.map(|(find, replace)| format!("{{ find = {find:?}, replace = {replace:?} }}"));
    // It never calls `alive()`, and a quarter of its whole games last over ten minutes.
    format!("{}firmware.patch = [{}]\n", listing(), patches.join(", "))
}

const IS_FULL: &str = "bool isFull() { for (int x = 1; x <= 10; x++) for (int y = 1; y <= 10; y++) \
    if (chessBoard[x][y] == noChessman) return false; return true; }";

const CLEAR_SCORES: &str = "void clearScores() { for (int x = 1; x <= 10; x++) for (int y = 1; y <= 10; y++) { \
    data1[x][y] = 0; data2[x][y] = 0; data3[x][y] = 0; data4[x][y] = 0; \
    data5[x][y] = 0; data6[x][y] = 0; data7[x][y] = 0; data8[x][y] = 0; } } \
    void GetBestDropPoint()";

/// The referee's name for how a game ended.
fn end(run: &RunResult) -> String {
    match run.violations.as_slice() {
        [] => run.outcome.to_string(),
        [fault]
            if fault.kind == ViolationKind::FirmwareFault
                && fault.message.contains("markTransform") =>
        {
            let line = fault
                .message
                .split("gomoku-2012.c:")
                .nth(1)
                .and_then(|rest| rest.split(':').next());
            assert!((999..=1039).contains(&line.unwrap().parse().unwrap()), "{}", fault.message);
            "index-out-of-bounds".to_owned()
        }
        [only] => only.kind.to_string(),
        several => format!("{several:?}"),
    }
}

#[test]
#[ignore = "needs the 2012 listing and its games in the folder that BOARDBENCH_SHARED names"]
fn shared_data_it_repeats_its_recorded_games_at_any_likely_speed() {
    for opcode_time in ["3 us", "10 us", "30 us"] {
        for game in games() {
            let run =
                game.replay(&format!("{}firmware.vm.opcode_time = '{opcode_time}'", listing()));
            let id = format!("{} at {opcode_time}", game.id);
            assert_eq!(end(&run), game.end, "{id}: {:?}", run.violations);
            assert_eq!((run.moves[0], run.turns.len()), (game.opening, game.turns.len()), "{id}");
            for (played, recorded) in run.turns.iter().zip(&game.turns) {
                // A recording stops at a missed stone or five; the referee waits for the ball that
                // proves it.
                let is_cut_short = recorded.robot.is_none() && game.end.starts_with("missed-");
                let reply = played.robot.filter(|_| !is_cut_short);
                let scan: Vec<_> = played.scan.iter().map(|reading| reading.cell).collect();
                assert_eq!(
                    (played.parked.unwrap(), &scan, played.scan_time.is_some(), reply),
                    (recorded.parked, &recorded.scanned, recorded.found, recorded.robot),
                    "{id}, turn {}",
                    played.turn
                );
            }
        }
    }
}

#[test]
#[ignore = "needs the 2012 listing and its games in the folder that BOARDBENCH_SHARED names"]
fn shared_data_its_mean_scan_time_is_classics() {
    let mut totals = [0.0; 2];
    let mut turns = 0.0;
    for game in games() {
        let (original, classic) = (game.replay(&listing()), game.replay(""));
        for (original, classic) in original.turns.iter().zip(&classic.turns) {
            if let Some((original, classic)) = original.scan_time.zip(classic.scan_time) {
                totals = [totals[0] + original, totals[1] + classic];
                turns += 1.0;
            }
        }
    }
    let [original, classic] = totals.map(|total| total / turns);
    println!("mean scan over {turns} turns: the listing {original:.2} s, classic {classic:.2} s");
    assert!((classic / original - 1.0).abs() <= 0.1);
}

#[test]
#[ignore = "needs the 2012 listing in the folder that BOARDBENCH_SHARED names"]
fn shared_data_with_its_four_defects_patched_it_plays_clean_games() {
    let report = report(&format!("seeds = 200\n{}", fixed()));
    let unclean = report
        .runs
        .iter()
        .filter(|run| !run.violations.is_empty() || run.outcome == Outcome::Unfinished);
    assert_eq!(unclean.map(|run| (run.seed, &run.violations)).collect::<Vec<_>>(), []);
}

#[test]
#[ignore = "needs the 2012 listing in the folder that BOARDBENCH_SHARED names"]
fn shared_data_our_program_scans_in_at_most_35_percent_of_its_time() {
    let games =
        |program: &str| report(&format!("seeds = 100\nhardware.preset = 'nominal'\n{program}"));
    let ours = games(&format!(
        "firmware.program = '{GOMOKU_C}'\nexpect.outcome = ['robot-win', 'human-win', 'draw']"
    ));
    for run in &ours.runs {
        assert!(run.passed, "seed {}: {} {:?}", run.seed, run.outcome, run.violations);
    }

    // Unpatched, it never finds a stone far from the others, and those turns give no sample.
    for (name, program) in [("the listing", listing()), ("the fixed listing", fixed())] {
        let [ours, theirs] =
            [&ours, &games(&program)].map(|report| overall(report, "scan.time.mean"));
        println!("mean scan: ours {ours:.2} s, {name} {theirs:.2} s, ratio {:.3}", ours / theirs);
        assert!(ours / theirs <= 0.35, "{name}");
    }
}

#[test]
#[ignore = "needs the 2012 listing in the folder that BOARDBENCH_SHARED names"]
fn shared_data_it_plays_with_swapped_ports_and_a_mirrored_axis_on_a_rig_to_match() {
    let program = "firmware.set = { motorX = 'motorB', motorY = 'motorA', motorYPower = -90, motorYCalibrationPower = -30 }
        firmware.patch = [{ find = 'S3,     touchPortX', replace = 'S4, touchPortX' }, { find = 'S4,     touchPortY', replace = 'S3, touchPortY' }]\n";
    let rig = "hardware.ports = { x_motor = 'B', y_motor = 'A', x_pin = 'S4', y_pin = 'S3' }\nhardware.y.reversed = true";
    let game = games().into_iter().find(|game| game.end == "robot-win").unwrap();
    assert_eq!(end(&game.replay(&format!("{}{program}{rig}", listing()))), "robot-win");
    assert_eq!(game.replay(&format!("{}{program}", listing())).outcome, Outcome::Aborted);
}

#[test]
#[ignore = "needs the 2012 listing in the folder that BOARDBENCH_SHARED names"]
fn shared_data_its_globals_can_be_set_watched_and_expected() {
    let settings = "human.moves = ['e6']\nfirmware.watch = { x = 'currentX', y = 'currentY' }
        expect = { globals = { motorXPower = -70, 'latestHumanChessPoint.Y' = 6 }, position.error.max = '< 3 mm', lcd.4 = 'Y: 1' }\n";
    let run = super::run(&format!("{}{settings}firmware.set.motorXPower = -70", listing()));
    assert_eq!(super::failures(&run), [""; 0]);
}

#[test]
#[ignore = "needs the 2012 listing and its games in the folder that BOARDBENCH_SHARED names"]
fn shared_data_on_nominal_neither_it_nor_classic_calibrates() {
    let nominal = "hardware = { preset = 'nominal', hopper.model = 'statistical' }\n";
    for game in games().iter().step_by(3) {
        for program in [listing(), String::new()] {
            let run = game.replay(&format!("{nominal}{program}"));
            assert_eq!(super::metric(&run, "calibrations"), 0.0, "{} {program}", game.id);
        }
    }
}

#[test]
#[ignore = "needs the 2012 listing and its games in the folder that BOARDBENCH_SHARED names"]
fn shared_data_each_of_its_defects_is_reported_with_cells_and_a_line() {
    for (defect, quoted) in [
        ("occupied-cell", "motor[motorChess]"),
        ("missed-stone", "SensorValue[colorPort]"),
        ("missed-five", ";"),
        ("index-out-of-bounds", "markTransform["),
    ] {
        let run = games().into_iter().find(|game| game.end == defect).unwrap().replay(&listing());
        let violation = &run.violations[0];
        let searches = |call: &SourceLine| call.function.as_deref() == Some("searchHumanChessman");
        assert!(
            defect != "missed-stone" || violation.callers.iter().any(searches),
            "{violation:?}"
        );
        let text = violation.source.as_ref().and_then(|source| source.text.as_deref());
        assert!(!violation.cells.is_empty() && text.unwrap().contains(quoted), "{violation:?}");
    }
}

#[test]
#[ignore = "needs the 2012 listing in the folder that BOARDBENCH_SHARED names"]
fn shared_data_one_call_shows_that_it_overlooks_a_rising_five() {
    let five = (1..=5)
        .map(|n| format!("'chessBoard[{n}][{n}]' = 'PlayerRobot'"))
        .collect::<Vec<_>>()
        .join(", ");
    let sees_it = |firmware: String| {
        let steps = format!(
            "{{ set = {{ {five} }} }}, {{ call = 'checkChessResult(PlayerRobot)' }}, {{ expect.returned = true }}"
        );
        let scenario =
            Scenario::parse(&format!("rig = 'brick'\n{firmware}step = [{steps}]")).unwrap();
        scenario.run(1).passed
    };
    assert_eq!([listing(), fixed()].map(sees_it), [false, true]);
}

#[test]
#[ignore = "needs the 2012 listing in the folder that BOARDBENCH_SHARED names"]
fn shared_data_a_misread_stone_is_told_with_the_truth_and_the_battery() {
    let fault = "human.moves = ['f4']\nfault = [{ kind = 'colour-misread', cell = 'f4' }]";
    let run = Scenario::parse(&format!("rig = 'gantry'\n{}{fault}", listing())).unwrap().run(1);
    let told = &run.violations[0].explanation[0];
    assert!(
        told.starts_with("read f4 as black at ")
            && told.contains("; it is green (the battery was at "),
        "{told}"
    );
}
