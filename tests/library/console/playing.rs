//! The built-in firmware, as a player meets it.

use std::{collections::BTreeSet, time::Duration};

use boardbench_core::{Input, Simulation};
use boardbench_games::othello::{Engine, EngineKind, Game};
use boardbench_hal::Instant;
use boardbench_harness::{Key, Outcome};

use super::{failures, metric, moves, picture, run, run_in_steps, run_keeping_events, scenario};

/// The middle four rows, so long after the script's other steps.
fn middle_after(steps: &str, millis: u32) -> String {
    let text = format!("game.mode = 'human-human'\nstep = [{steps} {{ wait = '{millis} ms' }}]");
    picture(&run(&text))[18..53].to_owned()
}

#[test]
fn each_mode_gives_each_colour_to_its_player() {
    for (mode, humans) in [
        ("human-computer", vec!["red"]),
        ("computer-human", vec!["green"]),
        ("human-human", vec!["green", "red"]),
        ("computer-computer", vec![]),
    ] {
        let run = run_keeping_events(&scenario(&format!("game.mode = '{mode}'")), 3);
        assert_eq!((failures(&run), run.warnings.len()), (vec![], 1), "{mode}");
        assert_ne!(run.outcome, Outcome::Unfinished);
        let by_hand: Vec<_> = run.turns.iter().filter(|turn| turn.human.is_some()).collect();
        let colours: BTreeSet<_> =
            by_hand.iter().map(|turn| turn.disc.unwrap().to_string()).collect();
        assert_eq!(colours.into_iter().collect::<Vec<_>>(), humans);
        let cursors = run.events.iter().filter(|event| event.kind.name() == "human-turn").count();
        assert_eq!(cursors, by_hand.len(), "the cursor shows on a human's turns only");
    }
}

#[test]
fn levels_two_and_three_play_their_tables_and_level_one_follows_the_seed() {
    let game = |level: u8, seed| {
        scenario(&format!("game = {{ mode = 'computer-computer', level = {level} }}"))
            .run(seed)
            .moves
    };
    for (level, kind) in [(2, EngineKind::Edges), (3, EngineKind::Weights)] {
        let (mut engine, mut position) = (Engine::new(kind, 0), Game::START);
        let wanted = std::iter::from_fn(|| {
            engine.choose(position).inspect(|&cell| position = position.play(cell).unwrap())
        });
        assert_eq!(game(level, 1), wanted.collect::<Vec<_>>());
    }
    assert_ne!(game(1, 1), game(1, 2));
}

#[test]
fn the_cursor_alternates_but_stays_orange_on_an_opponents_disc() {
    let on = |key| {
        [250, 650, 1050].map(|millis| middle_after(&format!("{{ press = '{key}' }},"), millis))
    };
    let free = ["O", "R", "O"].map(|cursor| format!("...{cursor}..../...GR.../...RG.../........"));
    let own = ["O", "R", "O"].map(|cursor| format!("......../...G{cursor}.../...RG.../........"));
    assert_eq!((on("up"), on("right")), (free, own));
    for millis in [250, 650] {
        assert_eq!(middle_after("", millis), "......../...OR.../...RG.../........");
    }
}

#[test]
fn the_legal_moves_flash_at_intervals() {
    let (plain, hints) =
        ("......../...OR.../...RG.../........", "...R..../..ROR.../...RGR../....R...");
    assert_eq!(
        [1500, 1850, 2200, 3850].map(|millis| middle_after("", millis)),
        [plain, hints, plain, hints]
    );
}

#[test]
fn set_is_refused_where_no_move_is_and_the_cursor_stops_at_the_edge() {
    let ups = "{ press = 'up' }, ".repeat(6);
    let run = run(&format!(
        "game.level = 3\nstep = [{{ press = 'set' }}, {ups} {{ press = 'set' }}, {{ wait = '1 s' }}, {{ place = 'd3' }}]"
    ));
    assert_eq!((failures(&run), moves(&run)), (vec![], "d3".to_owned()));
}

#[test]
fn a_press_during_the_computers_move_is_not_kept_for_later() {
    let steps =
        "{ place = 'f5' }, { press = 'down' }, { press = 'set' }, { wait_for = 'human-turn' }";
    let run = run(&format!("game.level = 3\nstep = [{steps}]"));
    assert_eq!(&picture(&run)[27..53], "...GR.../...RGO../.....G..");
}

#[test]
fn reset_leaves_a_finished_game_and_another_can_be_played() {
    let presses = ["reset", "set", "set"].map(|key| format!("{{ press = '{key}' }},")).concat();
    let steps = format!(
        "{{ wait_for = 'game-over' }}, {presses} {{ wait_for = 'game-began' }}, {{ place = 'c4' }}"
    );
    let run = run(&format!("game.mode = 'computer-computer'\nstep = [{steps}]"));
    assert_eq!(
        (failures(&run), moves(&run), run.outcome),
        (vec![], "c4".to_owned(), Outcome::Unfinished)
    );
}

#[test]
fn listed_moves_end_after_the_reply_and_an_illegal_one_fails_with_the_legal_ones() {
    let played = run("game.level = 3\nhuman.moves = ['f5']\nexpect.turn.2.robot = 'f6'");
    assert_eq!((failures(&played), moves(&played)), (vec![], "f5 f6".to_owned()));
    assert_eq!(metric(&played, "discs.green"), 3.0);
    assert_eq!(
        failures(&run("human.moves = ['a1']")),
        ["human: a1 is not legal; the moves are d3 c4 f5 e6"]
    );
    assert_eq!(
        moves(&run("step = [{ press = 'set' }, { press = 'set' }, { place = 'd3' }]")),
        "d3"
    );
    assert!(failures(&run("step = [{ place = 'd3' }]"))[0].contains("no game is on the matrix"));
}

#[test]
fn how_a_run_is_stepped_changes_nothing_in_it() {
    let scenario = scenario("firmware.set.refresh = 'main-loop'\nhuman.moves = ['f5']");
    let (whole, stepped) =
        (scenario.run(4), run_in_steps(&scenario, 4, Duration::from_micros(337)));
    assert_eq!(
        (&whole.digest, &whole.metrics, &whole.picture),
        (&stepped.digest, &stepped.metrics, &stepped.picture)
    );
    insta::assert_snapshot!(whole.digest, @"4a8fb9cf1244e4fa9a8e339d5803aadc");
}

#[test]
fn another_rigs_input_is_refused() {
    let mut simulation = Simulation::new(scenario("").as_ref(), 1);
    simulation.advance_to(Instant::from_nanos(1000), |_| {});
    assert_eq!(
        simulation.apply(&Input::Press(Key::Enter, None)).unwrap_err().to_string(),
        "this machine has no key enter"
    );
    assert!(simulation.apply(&boardbench_gantry::refill()).is_err());
}
