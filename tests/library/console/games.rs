//! Tournament games from the WTHOR base of the Fédération Française d'Othello.

use std::fs;

use boardbench_games::{
    Cell,
    othello::{Game, Side},
};
use boardbench_harness::Outcome;

use super::{failures, metric, run};

struct Recorded {
    score: [u32; 2],
    moves: Vec<Cell>,
}

fn games() -> Vec<Recorded> {
    let files = ["WTH_1980.pgn", "WTH_2021.pgn"]
        .map(|name| fs::read(crate::shared("data/othello/") + name).unwrap());
    let text = String::from_utf8_lossy(&files.concat()).into_owned();
    let game = |text: &str| {
        let (score, rest) = text.split_once("\"]").unwrap();
        let (black, white) = score.split_once('-').unwrap();
        let words = rest.split('[').next().unwrap().split_whitespace();
        let score = [black, white].map(|discs| discs.parse().unwrap());
        Recorded { score, moves: words.filter_map(|word| word.parse().ok()).collect() }
    };
    text.split("[Result \"").skip(1).map(game).collect()
}

#[test]
#[ignore = "needs the games in the folder that BOARDBENCH_SHARED names"]
fn shared_data_every_game_replays_to_its_score() {
    let games = games();
    assert_eq!(games.len(), 480);
    for recorded in games {
        let end = recorded.moves.iter().fold(Game::START, |game, &cell| game.play(cell).unwrap());
        assert_eq!(end.to_move(), None);
        assert_eq!([Side::Black, Side::White].map(|side| end.board().score(side)), recorded.score);
    }
}

#[test]
#[ignore = "needs the games in the folder that BOARDBENCH_SHARED names"]
fn shared_data_forty_go_through_the_joystick_and_are_read_back_from_the_matrix() {
    let (mut with_passes, mut ended_early) = (0, 0);
    let (short, full): (Vec<_>, Vec<_>) =
        games().into_iter().partition(|game| game.moves.len() < 60);
    for recorded in short.into_iter().take(5).chain(full.into_iter().step_by(12).take(35)) {
        let moves = serde_json::json!(recorded.moves);
        let run = run(&format!("game.mode = 'human-human'\nhuman.moves = {moves}"));
        assert_eq!((failures(&run), &run.moves), (vec![], &recorded.moves));

        let dots = run.picture.as_ref().unwrap().dots();
        let [red, green] = [dots.red, dots.green].map(u64::count_ones);
        assert_eq!(
            ["discs.red", "discs.green"].map(|name| metric(&run, name) as u32),
            [red, green]
        );
        let score = match run.outcome {
            Outcome::RedWin => [64 - green, green],
            Outcome::GreenWin => [red, 64 - red],
            _ => [red, green].map(|discs| discs + (64 - red - green) / 2),
        };
        assert_eq!(score, recorded.score);
        with_passes += usize::from(metric(&run, "passes") > 0.0);
        ended_early += usize::from(red + green < 64);
    }
    assert!(with_passes >= 20 && ended_early > 0, "{with_passes} and {ended_early}");
}
