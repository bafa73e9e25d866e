//! Reads the Renju problems of github.com/lfz084/renju, and the tables of their answers.

use std::collections::BTreeMap;

use boardbench_games::{
    Cell,
    gomoku::{Board, Rule, Stone},
};
use serde_json::Value;

pub(crate) struct Puzzle {
    pub name: String,
    pub board: Board,
    /// The rest of its row in the table.
    pub answer: Vec<String>,
}

/// The puzzles that a table names by file and index.
pub(crate) fn listed_in(table: &str) -> Vec<Puzzle> {
    let read = |name: &str| {
        std::fs::read_to_string(
            std::env::var("BOARDBENCH_SHARED").expect("BOARDBENCH_SHARED names the folder")
                + "/data/renju/"
                + name,
        )
        .unwrap_or_else(|error| panic!("{name}: {error}"))
    };
    let mut files = BTreeMap::<String, Value>::new();
    let puzzle = |row: &str| {
        let mut fields = row.split('\t').map(str::to_owned);
        let (file, index) = (fields.next().unwrap(), fields.next().unwrap());
        let name = format!("{file} {index}");
        let file =
            files.entry(file).or_insert_with_key(|file| serde_json::from_str(&read(file)).unwrap());
        Puzzle {
            name,
            board: board(&file["puzzles"][index.parse::<usize>().unwrap()]),
            answer: fields.collect(),
        }
    };
    read(table).lines().skip(1).map(puzzle).collect()
}

fn board(puzzle: &Value) -> Board {
    let mut board = Board::new(15).unwrap().with_rule(Rule::Renju);
    for (key, colours) in [
        ("stones", [Stone::Black, Stone::White]),
        ("blackStones", [Stone::Black; 2]),
        ("whiteStones", [Stone::White; 2]),
    ] {
        let text = puzzle[key].as_str().unwrap_or_default();
        let rows = text.split(char::is_alphabetic).skip(1);
        for ((column, row), stone) in
            text.matches(char::is_alphabetic).zip(rows).zip(colours.iter().cycle())
        {
            board.set(format!("{column}{row}").parse::<Cell>().unwrap(), Some(*stone));
        }
    }
    board
}

/// The side to move in a row of the VCF table.
pub(crate) fn attacker(puzzle: &Puzzle) -> Stone {
    if puzzle.answer[0] == "1" { Stone::Black } else { Stone::White }
}
