//! One game, and its referee.

use std::fmt;

use boardbench_games::{
    Cell,
    gomoku::{Board, Foul, Stone, Verdict},
};
use serde::{Serialize, Serializer};

use super::{
    player::{ActivePlayer, Effort},
    two_offers::{self, Offers},
};
use crate::{Misconduct, turns};

/// The first or the second player of a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    /// The first player.
    A,
    /// The second player.
    B,
}

impl Side {
    pub(super) fn other(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

/// Why a game ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    /// The winner has a row.
    Five,
    /// Black played a foul, or had no other block.
    Foul(Foul),
    /// The side to move had no legal point.
    FullBoard,
    /// The loser was stopped for misconduct.
    Misconduct(Misconduct),
}

impl Ending {
    /// The name of this ending in reports.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Five => "five",
            Self::Foul(_) => "foul",
            Self::FullBoard => "full-board",
            Self::Misconduct(_) => "misconduct",
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Five => f.write_str("five in a row"),
            Self::Foul(foul) => write!(f, "Black's foul: {foul}"),
            Self::FullBoard => f.write_str("no legal point is left"),
            Self::Misconduct(misconduct) => misconduct.fmt(f),
        }
    }
}

impl Serialize for Ending {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A finished game of a match.
#[derive(Debug, Clone, Serialize)]
pub struct Game {
    /// The game's number, from 1. Games 1 and 2 share an opening, and so on.
    pub number: u32,
    /// The player who had Black, after any swap.
    pub black: Side,
    /// The winner, or `None` in a draw.
    pub winner: Option<Side>,
    /// Why the game ended.
    pub ending: Ending,
    /// The moves, starting with Black's first. They include the opening and any losing foul.
    pub moves: Vec<Cell>,
    /// How many of the moves came from the opening.
    pub opening_stones: usize,
    /// The choices of a two-offer opening.
    #[serde(flatten)]
    pub offers: Option<Offers>,
    #[serde(skip)]
    pub(super) efforts: [Effort; 2],
}

/// Runs one game: it keeps the board and asks the players for their moves.
pub(super) struct Referee {
    pub board: Board,
    pub moves: Vec<Cell>,
    pub black: Side,
    pub offers: Option<Offers>,
    players: [ActivePlayer; 2],
}

/// Who was stopped, and why.
pub(super) type Forfeit = (Side, Misconduct);

impl Referee {
    pub(super) fn new(
        board: Board,
        players: [ActivePlayer; 2],
        black: Side,
        opening: &[Cell],
    ) -> Self {
        let mut referee = Self { board, moves: Vec::new(), black, offers: None, players };
        for &cell in opening {
            referee.play(cell);
        }
        referee
    }

    pub(super) fn player_of(&self, stone: Stone) -> Side {
        if stone == Stone::Black { self.black } else { self.black.other() }
    }

    pub(super) fn play(&mut self, cell: Cell) -> Option<Verdict> {
        let verdict = self.board.play(cell, turns::side_after(self.moves.len()));
        self.moves.push(cell);
        verdict
    }

    /// Asks a player for a move, in the game's position or any other.
    pub(super) fn ask(&mut self, who: Side, board: &Board, stone: Stone) -> Result<Cell, Forfeit> {
        self.players[who as usize].choose(board, stone).map_err(|misconduct| (who, misconduct))
    }

    pub(super) fn next_move(&mut self) -> Result<Option<Verdict>, Forfeit> {
        let stone = turns::side_after(self.moves.len());
        let cell = self.ask(self.player_of(stone), &self.board.clone(), stone)?;
        Ok(self.play(cell))
    }

    fn play_to_the_end(&mut self) -> Result<Verdict, Forfeit> {
        if self.offers.is_some() {
            two_offers::open(self)?;
        }
        loop {
            if let Some(verdict) = self.next_move()? {
                return Ok(verdict);
            }
        }
    }

    pub(super) fn finish(mut self, number: u32) -> Game {
        let opening_stones = self.moves.len();
        let (winner, ending) = match self.play_to_the_end() {
            Ok(Verdict::Five(stone)) => (Some(self.player_of(stone)), Ending::Five),
            Ok(Verdict::Foul(foul)) => (Some(self.player_of(Stone::White)), Ending::Foul(foul)),
            Ok(Verdict::Draw) => (None, Ending::FullBoard),
            Err((who, misconduct)) => (Some(who.other()), Ending::Misconduct(misconduct)),
        };
        let Self { black, moves, offers, players, .. } = self;
        let efforts = players.map(|player| player.effort);
        Game { number, black, winner, ending, moves, opening_stones, offers, efforts }
    }
}
