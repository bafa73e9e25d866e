//! Games that the 2012 program itself played, recorded with faultless motion.

use boardbench_hal::Cell;
use boardbench_harness::{Outcome, RunResult};
use serde::Deserialize;

#[derive(Deserialize)]
pub(crate) struct Game {
    pub id: String,
    pub opening: Cell,
    pub turns: Vec<Turn>,
    pub end: String,
}

#[derive(Deserialize)]
pub(crate) struct Turn {
    pub parked: [i32; 2],
    pub human: Cell,
    pub scanned: Vec<Cell>,
    pub found: bool,
    pub robot: Option<Cell>,
}

pub(crate) fn games() -> Vec<Game> {
    let path = crate::shared("data/listing-games/games.jsonl");
    let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let games: Vec<Game> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(games.len(), 60);
    games
}

impl Game {
    pub(crate) fn replay(&self, settings: &str) -> RunResult {
        let moves: Vec<_> = self.turns.iter().map(|turn| turn.human.to_string()).collect();
        super::run(&format!("human.moves = {moves:?}\n{settings}"))
    }
}

#[test]
#[ignore = "needs the recorded games in the folder that BOARDBENCH_SHARED names"]
fn shared_data_classic_makes_the_2012_programs_decisions_and_none_of_its_mistakes() {
    for game in games() {
        let (run, id) = (game.replay(""), &game.id);
        assert!(run.passed && run.violations.is_empty(), "{id}: {:?}", run.violations);
        assert_eq!((run.moves[0], run.turns.len()), (game.opening, game.turns.len()), "{id}");

        for (played, recorded) in run.turns.iter().zip(&game.turns) {
            let context = format!("{id}, turn {}", played.turn);
            let scan: Vec<_> = played.scan.iter().map(|reading| reading.cell).collect();
            assert_eq!(played.parked.unwrap(), recorded.parked, "{context}");
            assert!(scan.starts_with(&recorded.scanned), "{context}: {scan:?}");
            assert_eq!(scan.len() == recorded.scanned.len(), recorded.found, "{context}");
            assert_eq!(scan.last(), Some(&recorded.human), "{context}");

            let is_defect = played.turn as usize == game.turns.len() && !game.end.ends_with("-win");
            // A five of the robot's own that goes unnoticed was still the right move.
            if !is_defect || (game.end == "missed-five" && run.outcome == Outcome::RobotWin) {
                assert_eq!(played.robot, recorded.robot, "{context}");
            }
        }
        match game.end.as_str() {
            "robot-win" | "human-win" => assert_eq!(run.outcome.to_string(), game.end, "{id}"),
            "missed-five" => {
                assert!(matches!(run.outcome, Outcome::RobotWin | Outcome::HumanWin), "{id}")
            }
            _ => {}
        }
    }
}
