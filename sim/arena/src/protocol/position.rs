//! A position as the protocol tells it: whose each stone is, and not its colour.

use boardbench_games::{
    Cell,
    gomoku::{Board, Rule, Stone},
};

use super::wire;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Engine,
    Opponent,
}

#[derive(Debug, Clone)]
pub(super) struct Position {
    empty: Board,
    stones: Vec<(Cell, Owner)>,
}

impl Position {
    pub(super) fn new(size: &str) -> Result<Self, String> {
        let empty = size.parse().ok().and_then(Board::new).ok_or_else(|| {
            format!("size {size:?} is not from {} to {}", Board::MIN_SIZE, Board::MAX_SIZE)
        })?;
        Ok(Self { empty, stones: Vec::new() })
    }

    pub(super) fn cleared(&self) -> Self {
        Self { empty: self.empty.clone(), stones: Vec::new() }
    }

    pub(super) fn cell(&self, point: &str) -> Result<Cell, String> {
        let numbers = wire::numbers(point).ok_or_else(|| format!("expected x,y, not {point:?}"))?;
        wire::cell(&self.empty, numbers).ok_or_else(|| format!("{point} is off the board"))
    }

    pub(super) fn put(&mut self, cell: Cell, owner: Owner) -> Result<(), String> {
        if self.stones.iter().any(|&(taken, _)| taken == cell) {
            return Err(format!("{} is occupied", wire::point(cell)));
        }
        self.stones.push((cell, owner));
        Ok(())
    }

    /// A line of `BOARD`.
    pub(super) fn put_line(&mut self, line: &str) -> Result<(), String> {
        let fields = line.rsplit_once(',').filter(|(point, _)| point.contains(','));
        match fields.map(|(point, field)| (point, field.trim())) {
            Some((point, "1")) => self.put(self.cell(point)?, Owner::Engine),
            Some((point, "2")) => self.put(self.cell(point)?, Owner::Opponent),
            Some((_, "3")) => Err("continuous games are not supported".to_owned()),
            _ => Err(format!("expected x,y,1 or x,y,2, not {line:?}")),
        }
    }

    pub(super) fn take_back(&mut self, point: &str) -> Result<(), String> {
        let cell = self.cell(point)?;
        let index = self.stones.iter().position(|&(taken, _)| taken == cell);
        self.stones.remove(index.ok_or_else(|| format!("{point} has no stone"))?);
        Ok(())
    }

    fn count(&self, owner: Owner) -> usize {
        self.stones.iter().filter(|stone| stone.1 == owner).count()
    }

    fn board(&self, rule: Rule, black: Owner) -> Board {
        let mut board = self.empty.clone().with_rule(rule);
        for &(cell, owner) in &self.stones {
            board.set(cell, Some(if owner == black { Stone::Black } else { Stone::White }));
        }
        board
    }

    /// The board and the engine's colour, given that it is to move.
    pub(super) fn to_move(&self, rule: Rule) -> (Board, Stone) {
        if self.count(Owner::Engine) == self.count(Owner::Opponent) {
            (self.board(rule, Owner::Engine), Stone::Black)
        } else {
            (self.board(rule, Owner::Opponent), Stone::White)
        }
    }

    /// Either side may be to move, so Black is the one with more stones, or else with the first.
    pub(super) fn fouls(&self, rule: Rule) -> Vec<Cell> {
        let owners = self.stones.iter().rev().map(|&(_, owner)| owner);
        let black = owners.max_by_key(|&owner| self.count(owner)).unwrap_or(Owner::Engine);
        self.board(rule, black).fouls().map(|(cell, _)| cell).collect()
    }
}
