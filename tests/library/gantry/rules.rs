//! The three rules and the sizes, for the firmware and the referee; and the robot's thinking.

use boardbench_games::gomoku::{Board, EngineKind, Rule, Stone};
use boardbench_harness::{Outcome, RunResult, ViolationKind::*};

use super::{
    error, metric,
    replay::{moves_of, moves_on},
    run, violations,
};

/// Black's last move, h8, makes two threes.
const DOUBLE_THREE: &str = "f8 a1 g8 c1 h6 e1 h7 g1 h8";
/// Black's last move makes six in a row.
const OVERLINE: &str = "d8 a1 e8 c1 f8 e1 h8 g1 i8 i1 g8";

fn message(run: &RunResult) -> &str {
    &run.violations.last().unwrap().message
}

#[test]
fn whole_games_end_as_the_rule_says_on_any_size_whoever_starts() {
    for &rule in Rule::ALL {
        for (size, first) in [5, 15, 20].into_iter().flat_map(|n| [(n, "robot"), (n, "human")]) {
            let text = format!("game = {{ rule = '{rule}', size = {size}, first = '{first}' }}");
            let run = run(&text);
            let mut board = Board::new(size).unwrap().with_rule(rule);
            let sides = [Stone::Black, Stone::White].into_iter().cycle();
            let mut verdicts =
                run.moves.iter().zip(sides).map(|(&cell, side)| board.play(cell, side));
            let outcome = match verdicts.find_map(|verdict| verdict).expect(&text).winner() {
                None => Outcome::Draw,
                Some(side) if (side == Stone::Black) == (first == "robot") => Outcome::RobotWin,
                Some(_) => Outcome::HumanWin,
            };
            assert_eq!(
                (run.outcome, verdicts.count(), violations(&run)),
                (outcome, 0, vec![]),
                "{text}"
            );
        }
    }
}

#[test]
fn the_robots_foul_is_a_violation_that_names_its_kind() {
    for (moves, kind) in [(DOUBLE_THREE, "h8, a forbidden double three"), (OVERLINE, "overline")] {
        let run = moves_of(moves, "game.rule = 'renju'");
        assert_eq!((violations(&run), run.outcome), (vec![Foul], Outcome::Aborted));
        assert!(message(&run).contains(kind), "{}", message(&run));
        assert!(run.warnings.is_empty(), "{:?}", run.warnings);
    }
    let as_white =
        moves_of(&format!("o15 {DOUBLE_THREE}"), "game = { rule = 'renju', first = 'human' }");
    assert_eq!((violations(&as_white), as_white.moves.len()), (vec![], 10));
}

#[test]
fn the_humans_foul_is_a_win_that_the_firmware_has_to_notice() {
    let game = "game = { rule = 'renju', size = 15, first = 'human' }";
    let noticed = moves_of(DOUBLE_THREE, &format!("{game}\nexpect.lcd.0 = 'I win'"));
    assert_eq!((noticed.outcome, noticed.passed), (Outcome::RobotWin, true));
    assert_eq!(
        noticed.warnings,
        ["there is no five: the human had lost by a foul, the double three on h8"]
    );

    // The listed stones lie too far apart to be blocked in time.
    let missed = run(&format!(
        "{game}\nfirmware.set = {{ build.rule = 'freestyle', engine = 'random' }}
        human.moves = ['f8', 'g8', 'h6', 'h7', 'h8']"
    ));
    assert_eq!(violations(&missed), [MissedFive]);
    assert!(
        message(&missed).ends_with("after the human had lost by a foul, the double three on h8")
    );
}

#[test]
fn an_overline_is_no_win_under_the_standard_rule() {
    let game = format!("{OVERLINE} o15");
    let knowing = moves_of(&game, "game.rule = 'standard'");
    assert_eq!((knowing.outcome, knowing.moves.len()), (Outcome::Unfinished, 12));
    let mistaken = moves_of(&game, "game.rule = 'standard'\nfirmware.set.build.rule = 'freestyle'");
    assert_eq!(violations(&mistaken), [FalseFive]);
    assert!(message(&mistaken).contains("six or more in a row do not win"));
}

#[test]
fn black_with_only_a_foul_left_draws_or_loses_as_the_rules_say() {
    // Only c1 stays free, where Black would have an overline. In the second game White has c2 to
    // c5.
    let drawn = "e1b5a6c3g7e3f3d7e2c6c5c4f1g5c7d5d1b6e6g6f6f5e5d2a2g4g3b7c2e4b4f7b1d4d3g2a1b2f2d6f4e7a4a5b3a3a7g1";
    let lost = "f2g5d4f6d3e3a1c2c6c5d7d5e5g3b7g7b1b5e4g6a4e6b4e7a6b6g2f4e2f3c7c4a2f5d1b3g1c3b2a7e1d2f1a3f7d6g4a5";
    for (moves, first, outcome) in [
        (drawn, "robot", Outcome::Draw),
        (drawn, "human", Outcome::Draw),
        (lost, "robot", Outcome::HumanWin),
        (lost, "human", Outcome::RobotWin),
    ] {
        let run = moves_on(7, moves, &format!("game = {{ rule = 'renju', first = '{first}' }}"));
        assert_eq!((run.outcome, run.passed, run.moves.len()), (outcome, true, 48), "{first}");
    }
}

#[test]
fn taking_a_foul_back_reopens_the_game() {
    let places =
        ["f8", "g8", "h6", "h7", "h8"].map(|cell| format!("{{ place = '{cell}' }}")).join(",");
    let after = |last: &str| {
        let steps = format!("{{ wait_for = 'human-turn' }}, {places}, {last}");
        run(&format!("game = {{ rule = 'renju', size = 15, first = 'human' }}\nstep = [{steps}]"))
            .outcome
    };
    assert_eq!(after("{ place = 'a1' }, { remove = 'a1' }"), Outcome::RobotWin);
    assert_eq!(
        ["h8", "h7"].map(|cell| after(&format!("{{ remove = '{cell}' }}"))),
        [Outcome::Unfinished; 2]
    );
}

#[test]
fn the_size_has_two_names_which_must_agree_in_one_file() {
    let digest = |text: &str| run(&format!("{text}\nhuman.moves = ['a1']")).digest;
    let by_hardware = digest("hardware.board.size = 7");
    assert_eq!(digest("game.size = 7"), by_hardware);
    assert_eq!(digest("game.size = 7\nhardware.board.size = 7"), by_hardware);
    assert!(error("game.size = 7\nhardware.board.size = 8").contains("they are one setting"));
    assert!(error("game.size = 21").starts_with("scenario:2: game.size: "));
}

#[test]
fn a_later_layer_sets_the_size_by_either_name() {
    for (earlier, later) in
        [("game.size", "hardware.board.size"), ("hardware.board.size", "game.size")]
    {
        let loader = boardbench_harness::Loader::new().set(&format!("{later}=7")).unwrap();
        let scenario = loader.parse("", &format!("rig = 'gantry'\n{earlier} = 9")).unwrap();
        assert_eq!(scenario.settings()["hardware"]["board"]["size"], 7, "{later}");
    }
}

#[test]
fn the_two_offer_opening_is_refused_with_the_reason() {
    for key in ["game.opening", "game.rule", "firmware.set.opening"] {
        assert!(error(&format!("{key} = 'two-offers'")).contains("cannot lift a ball"), "{key}");
    }
}

#[test]
fn thinking_is_charged_and_a_search_keeps_to_its_time() {
    let think = |engine: EngineKind, set: &str| {
        let run = run(&format!("firmware.set = {{ engine = '{}', {set} }}", engine.name()));
        assert!(run.passed, "{engine:?}");
        (metric(&run, "think.time.max"), run.moves)
    };
    // Two sides of 98 free cells, at 3 ms each.
    assert_eq!(think(EngineKind::Classic, "think_time = '0 s'").0, 0.588);
    let [short, long] =
        [2, 20].map(|n| think(EngineKind::Search, &format!("think_time = '{n} s'")));
    assert!(short.0 < 2.5 && (10.0..21.0).contains(&long.0), "{} s, {} s", short.0, long.0);
    let halved = think(EngineKind::Search, "think_time = '10 s', work_time = '1.5 ms'");
    assert_eq!((halved.0 * 2.0, halved.1), long);
    assert_eq!(think(EngineKind::Search, "work_time = '0 s'").0, 0.0);
}

#[test]
fn thinking_past_the_referees_patience_gets_a_warning() {
    let warnings = |engine| {
        let set = format!("firmware.set = {{ engine = '{engine}', think_time = '70 s' }}");
        run(&format!("{set}\nhuman.moves = ['a1']")).warnings.join("")
    };
    assert!(warnings("search").contains("referee.timeout, 60 s"));
    assert_eq!(warnings("greedy"), "");
}

#[test]
fn a_matchs_engine_settings_are_refused_with_the_reason() {
    assert!(error("human.engine = 'search:nodes=500'").contains("only in `match` and `engine`"));
}
