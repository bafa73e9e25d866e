//! One look at the matrix, and the words for describing it.

use std::time::Duration;

use boardbench_core::{Disc, Dots, ViolationKind};
use boardbench_games::othello::{Board, Side, bit, cells};
use boardbench_hal::{Cell, Instant};

use crate::machine::Matrix;

/// The time from one look to the next.
pub(crate) const LOOK_PERIOD: Duration = Duration::from_millis(20);
/// A dot that shines for less than this fraction of a disc's time is dimmed.
const DIM: f32 = 0.6;

/// A violation, its message, and a bit for each cell concerned.
pub(crate) type Verdict = (ViolationKind, String, u64);

#[derive(Debug, Clone, Copy)]
pub(super) struct Sight {
    pub time: Instant,
    pub dots: Dots,
    /// The free cells that are dimmed. They count as lit, however faint they are.
    pub dim: u64,
    /// For how many looks the picture has been the same.
    pub age: u32,
    /// How many more looks than usual a change takes, because the scan is slow.
    pub lag: u32,
}

impl Sight {
    /// Finds the dimmed dots among the free cells of a board, and removes any crosshair. A crosshair
    /// can be told from hints only while it is large, so `has_crosshair` remembers that.
    pub(super) fn with_dim(
        mut self,
        matrix: &Matrix,
        board: Board,
        has_crosshair: &mut bool,
    ) -> Self {
        let [red, green] = matrix.shining();
        let free = (red | green) & board.empty();
        if free != 0 {
            let centre = cells(!Board::START.empty()).filter_map(|cell| matrix.duty(cell));
            let least = centre.reduce(f32::min).unwrap_or(0.0) * DIM;
            let is_dim = |&cell: &_| matrix.duty(cell).is_some_and(|duty| duty < least);
            self.dim = cells(free).filter(is_dim).map(bit).sum();
            // A cursor may have a dim crosshair, over the free cells of its row and column.
            let crosses = cells(differing(self.dots, board) & !self.dim).map(lines_through);
            let crosshairs = crosses
                .filter(|cross| cross & board.empty() & !free == 0)
                .map(|cross| cross & self.dim);
            let largest = crosshairs.max_by_key(|cells| cells.count_ones()).unwrap_or(0);
            *has_crosshair |= largest.count_ones() >= 8;
            let crosshair = if *has_crosshair { largest } else { 0 };
            self.dim &= !crosshair;
            (self.dots.red, self.dots.green) =
                (self.dots.red & !crosshair, self.dots.green & !crosshair);
            let unseen = self.dim & !lit(self.dots);
            (self.dots.red, self.dots.green) =
                (self.dots.red | red & unseen, self.dots.green | green & unseen);
        }
        self
    }

    /// Whether the picture has only now lasted too long to be a mixture of two others.
    pub(super) fn has_just_settled(self) -> bool {
        self.age == 5 + self.lag
    }
}

/// The other cells of a cell's row and column.
fn lines_through(cell: Cell) -> u64 {
    (0xFF << (8 * (cell.y() - 1))) ^ (0x0101_0101_0101_0101 << (cell.x() - 1))
}

/// Counts for how many looks in a row something has been the same.
#[derive(Debug, Default)]
pub(super) struct Run<T> {
    pub value: T,
    pub length: u32,
}

impl<T: PartialEq> Run<T> {
    pub(super) fn see(&mut self, value: T) -> u32 {
        self.length = if value == self.value { self.length.saturating_add(1) } else { 1 };
        self.value = value;
        self.length
    }
}

pub(super) fn disc(side: Side) -> Disc {
    match side {
        Side::Black => Disc::Red,
        Side::White => Disc::Green,
    }
}

pub(super) fn dots_of(board: Board) -> Dots {
    Dots { red: board.discs(Side::Black), green: board.discs(Side::White), unknown: 0 }
}

pub(super) fn lit(dots: Dots) -> u64 {
    dots.red | dots.green
}

pub(super) fn orange(dots: Dots) -> u64 {
    dots.red & dots.green
}

/// The dots that have one colour and not the other, as a disc has.
pub(super) fn pure(dots: Dots) -> u64 {
    dots.red ^ dots.green
}

/// The dots that have this side's colour and no other.
pub(super) fn only(dots: Dots, side: Side) -> u64 {
    pure(dots) & if side == Side::Black { dots.red } else { dots.green }
}

/// The dots that differ from a board.
pub(super) fn differing(dots: Dots, board: Board) -> u64 {
    dots.red ^ board.discs(Side::Black) | dots.green ^ board.discs(Side::White)
}

/// Whether a picture is too unlike a board to be a wrong game: several discs are gone or orange, or
/// many more are lit than a move and its hints would light.
pub(super) fn is_sign(dots: Dots, board: Board) -> bool {
    let moves = board.moves(Side::Black) | board.moves(Side::White);
    (!board.empty() & !pure(dots)).count_ones() > 2
        || (lit(dots) & board.empty() & !moves).count_ones() > 8
}

pub(super) fn names(bits: u64) -> String {
    if bits == 0 { "nothing".to_owned() } else { boardbench_core::list(cells(bits), " ") }
}
