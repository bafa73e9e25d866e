//! Games that other programs, or matches, have saved.

mod error;
mod header;
mod notation;
mod piskvork;
mod sgf;
mod sgf_tree;

use std::{io::Read, path::Path};

use boardbench_games::{
    Cell,
    gomoku::{Board, Rule, Stone},
};

pub use error::GameError;
pub use notation::parse_cells;

use crate::{limits, turns};

/// Where neither a file nor its reader gives a size.
const USUAL_SIZE: u8 = 15;

/// One game as it was written down. Its points are on its board; nothing else has been judged.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SavedGame {
    /// Cells along each side.
    pub size: u8,
    /// The rule, if the file names one that is known.
    pub rule: Option<Rule>,
    /// What the file says of the rule, known or not, such as `RU[4]`.
    pub rule_text: Option<String>,
    /// Black's name and White's, where the file tells which is which.
    pub players: [Option<String>; 2],
    /// The result that an SGF file claims, such as `W+T`.
    pub result: Option<String>,
    /// How many games its file has.
    pub games_in_file: usize,
    pub(crate) steps: Vec<Step>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    /// With no cell, a pass.
    Move(Stone, Option<Cell>),
    /// A stone that is put down or taken away outside of play.
    Setup(Cell, Option<Stone>),
    ToMove(Stone),
}

impl SavedGame {
    /// Reads game `number`, from 1, of a .psq, .rec or SGF file.
    ///
    /// `name` tells the format where the text does not. `size` is for a file that states none; one
    /// that states another is an error.
    pub fn read(
        file: impl Read,
        name: &Path,
        number: usize,
        size: Option<u8>,
    ) -> Result<Self, GameError> {
        let text =
            boardbench_config::read_text(file, limits::GAME_FILE_BYTES).map_err(GameError::new)?;
        let is_named =
            |ending| name.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        let game = if text.trim().is_empty() {
            Err(GameError::new("it is empty"))
        } else if piskvork::has_header(&text) {
            piskvork::read_psq(&text, size)
        } else if sgf_tree::starts_game(text.trim_start()) || is_named("sgf") {
            sgf::read(&text, number, size)
        } else if is_named("rec") {
            piskvork::read_rec(&text, size)
        } else {
            Err(GameError::new(
                "it is no game file: a .psq file starts with `Piskvorky 20x20`, SGF starts with `(;`, and a .rec file is known by its name",
            ))
        }?;
        if (1..=game.games_in_file).contains(&number) {
            Ok(game)
        } else {
            Err(GameError::no_such_game(number, game.games_in_file))
        }
    }

    /// These moves, from Black's first. The size is 15 unless given.
    pub fn from_moves(size: Option<u8>, moves: &[Cell]) -> Result<Self, GameError> {
        let mut game = Self::empty(None, size)?;
        moves.iter().try_for_each(|&cell| game.play_next(cell))?;
        Ok(game)
    }

    /// A position with no history. The size is 15 unless given.
    pub fn from_stones(
        size: Option<u8>,
        black: &[Cell],
        white: &[Cell],
    ) -> Result<Self, GameError> {
        let mut game = Self::empty(None, size)?;
        for (cells, stone) in [(black, Stone::Black), (white, Stone::White)] {
            for &cell in cells {
                if game.steps.contains(&Step::Setup(cell, Some(stone))) {
                    return Err(GameError::new(format!("{cell} is given twice for {stone}")));
                } else if game.steps.contains(&Step::Setup(cell, Some(stone.other()))) {
                    return Err(GameError::new(format!("{cell} is given for both sides")));
                }
                game.push(Step::Setup(cell, Some(stone)))?;
            }
        }
        Ok(game)
    }

    /// Its moves, if the sides take turns from Black's first on an empty board, and never pass.
    pub fn plain_moves(&self) -> Result<Vec<Cell>, GameError> {
        let mut moves = Vec::new();
        for step in &self.steps {
            let (number, due) = (moves.len() + 1, turns::side_after(moves.len()));
            let flaw = match *step {
                Step::Move(side, Some(cell)) if side == due => {
                    moves.push(cell);
                    continue;
                }
                Step::ToMove(_) => continue,
                Step::Move(_, None) => format!("move {number} is a pass"),
                Step::Move(side, _) => format!("move {number} is {side}'s, in {due}'s turn"),
                Step::Setup(cell, _) => format!("{cell} is set up, not played"),
            };
            return Err(GameError::new(flaw));
        }
        Ok(moves)
    }

    fn empty(stated: Option<u8>, asked: Option<u8>) -> Result<Self, GameError> {
        if let Some((stated, asked)) = stated.zip(asked).filter(|(stated, asked)| stated != asked) {
            return Err(GameError::new(format!(
                "its board is {stated}x{stated}, but size {asked} was asked for"
            )));
        }
        let size = stated.or(asked).unwrap_or(USUAL_SIZE);
        Board::new(size).ok_or_else(|| GameError::bad_size(size))?;
        Ok(Self {
            size,
            rule: None,
            rule_text: None,
            players: [None, None],
            result: None,
            games_in_file: 1,
            steps: Vec::new(),
        })
    }

    /// For formats that have nothing but moves.
    fn play_next(&mut self, cell: Cell) -> Result<(), GameError> {
        self.push(Step::Move(turns::side_after(self.steps.len()), Some(cell)))
    }

    fn push(&mut self, step: Step) -> Result<(), GameError> {
        if let Step::Move(_, Some(cell)) | Step::Setup(cell, _) = step
            && !cell.fits(self.size)
        {
            return Err(GameError::off_board(cell, self.size));
        }
        if self.steps.len() == limits::GAME_STEPS {
            let most = limits::GAME_STEPS;
            return Err(GameError::new(format!(
                "a game may have at most {most} moves and setup stones"
            )));
        }
        self.steps.push(step);
        Ok(())
    }
}
