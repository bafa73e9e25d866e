//! The true board, and who put each stone there.

use std::fmt;

use boardbench_games::gomoku::{Board, Stone};
use boardbench_hal::{Cell, Instant};

use crate::{Outcome, Placement, gantry::settings::Player};

#[derive(Debug)]
pub(in crate::gantry) struct Stones {
    board: Board,
    human_side: Stone,
    history: Vec<Placed>,
    winner: Option<Player>,
}

#[derive(Debug)]
struct Placed {
    cell: Cell,
    by: Player,
    turn: u32,
    time: Instant,
}

impl Stones {
    pub(super) fn new(size: u8, first: Player) -> Self {
        let board = Board::new(size).expect("the size was checked with the hardware");
        let human_side = if first == Player::Human { Stone::Black } else { Stone::White };
        Self { board, human_side, history: Vec::new(), winner: None }
    }

    pub(in crate::gantry) fn board(&self) -> &Board {
        &self.board
    }

    pub(in crate::gantry) fn human_side(&self) -> Stone {
        self.human_side
    }

    fn owner(&self, stone: Stone) -> Player {
        if stone == self.human_side { Player::Human } else { Player::Robot }
    }

    /// An error says who has the cell, and since when.
    pub(super) fn check_free(&self, cell: Cell) -> Result<(), String> {
        if self.board.is_free(cell) {
            return Ok(());
        }
        Err(match self.history.iter().rfind(|placed| placed.cell == cell) {
            Some(Placed { by, turn, time, .. }) => {
                format!("{cell} was taken by the {by} in turn {turn}, at {time}")
            }
            None => format!("{cell} is off the board"),
        })
    }

    pub(super) fn place(&mut self, cell: Cell, by: Player, turn: u32, time: Instant) {
        let stone = if by == Player::Human { self.human_side } else { self.human_side.other() };
        self.board.set(cell, Some(stone));
        self.history.push(Placed { cell, by, turn, time });
        self.winner = self.winner.or(self.board.makes_five(cell, stone).then_some(by));
    }

    pub(super) fn remove(&mut self, cell: Cell) -> Result<(), String> {
        self.board.get(cell).ok_or_else(|| format!("there is no stone on {cell}"))?;
        self.board.set(cell, None);
        self.winner = self.board.winner().map(|stone| self.owner(stone));
        Ok(())
    }

    pub(super) fn placements(&self) -> Vec<Placement> {
        let placement = |&Placed { cell, by, turn, time }: &Placed| Placement {
            cell,
            by_human: by == Player::Human,
            turn,
            time: time.seconds(),
        };
        self.history.iter().map(placement).collect()
    }

    pub(super) fn winner(&self) -> Option<Player> {
        self.winner
    }

    /// The game's result, if it has one.
    pub(super) fn result(&self) -> Option<Outcome> {
        match self.winner {
            Some(Player::Robot) => Some(Outcome::RobotWin),
            Some(Player::Human) => Some(Outcome::HumanWin),
            None => self.board.is_full().then_some(Outcome::Draw),
        }
    }

    pub(super) fn nearest_row(&self) -> Option<i32> {
        self.board.stones().map(|(cell, _)| cell.y()).min()
    }
}

/// The board from above, with row 1 at the bottom and the latest stone in brackets.
impl fmt::Display for Stones {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = i32::from(self.board.size());
        let latest = self.history.last().map(|placed| (placed.cell.x(), placed.cell.y()));
        for y in (1..=size).rev() {
            write!(f, "{y:2}")?;
            for x in 1..=size + 1 {
                let gap = match latest {
                    Some(at) if at == (x, y) => "[",
                    Some(at) if at == (x - 1, y) => "]",
                    _ if x > size => "",
                    _ => " ",
                };
                let mark = match self
                    .board
                    .cell(x, y)
                    .map(|cell| self.board.get(cell).map(|stone| self.owner(stone)))
                {
                    Some(Some(Player::Robot)) => "R",
                    Some(Some(Player::Human)) => "H",
                    Some(None) => ".",
                    None => "\n",
                };
                write!(f, "{gap}{mark}")?;
            }
        }
        f.write_str("  ")?;
        (b'a'..).take(size as usize).try_for_each(|letter| write!(f, " {}", char::from(letter)))?;
        f.write_str("   R robot, H human")
    }
}
