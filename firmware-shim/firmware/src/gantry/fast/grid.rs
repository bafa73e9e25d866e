//! A value for each cell of a board, and distances between places.

use core::ops::{Index, IndexMut};

use boardbench_games::{Cell, gomoku::Board};

const SIDE: usize = Board::MAX_SIZE as usize;

/// A column and a row, which may be off the board.
pub(super) type Place = [i32; 2];

pub(super) fn place_of(cell: Cell) -> Place {
    [cell.x(), cell.y()]
}

/// The distance in king's moves. Both axes run at once, so travel time depends on this distance.
pub(super) fn steps(from: Place, to: Place) -> i32 {
    (from[0] - to[0]).abs().max((from[1] - to[1]).abs())
}

#[derive(Debug, Clone)]
pub(super) struct Grid<T>([[T; SIDE]; SIDE]);

impl<T: Copy> Grid<T> {
    pub(super) fn filled(value: T) -> Self {
        Self([[value; SIDE]; SIDE])
    }
}

impl<T: Copy + Default> Default for Grid<T> {
    fn default() -> Self {
        Self::filled(T::default())
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.0[cell.y() as usize - 1][cell.x() as usize - 1]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[cell.y() as usize - 1][cell.x() as usize - 1]
    }
}
