//! Cells as small numbers, and sets of them as bits.

use core::ops::{BitOr, BitOrAssign};

use crate::{Cell, gomoku::Board};

pub(super) const SIDE: usize = Board::MAX_SIZE as usize;

/// A cell's number on the largest board, row by row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::gomoku) struct Point(pub u16);

impl Point {
    /// How the number changes along each of the four directions.
    pub(super) const STEPS: [i16; 4] = [1, SIDE as i16, SIDE as i16 + 1, 1 - SIDE as i16];

    pub(in crate::gomoku) fn of(cell: Cell) -> Self {
        Self(((cell.y() - 1) * SIDE as i32 + cell.x() - 1) as u16)
    }

    pub(in crate::gomoku) fn cell(self) -> Cell {
        let (x, y) = self.coordinates();
        Cell::new(x as i32 + 1, y as i32 + 1).expect("a point is on the largest board")
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    fn coordinates(self) -> (usize, usize) {
        (self.index() % SIDE, self.index() / SIDE)
    }

    /// For each direction, which line the point is on and how far along it.
    pub(super) fn lines(self) -> [(usize, usize); 4] {
        let (x, y) = self.coordinates();
        [(y, x), (x, y), (x + SIDE - 1 - y, x), (x + y, x)]
    }

    /// The direction in which one five could hold both points.
    pub(in crate::gomoku) fn link(self, other: Self) -> Option<usize> {
        (self.lines().into_iter().zip(other.lines()))
            .position(|(here, there)| here.0 == there.0 && here.1.abs_diff(there.1) < 5)
    }
}

const WORDS: usize = Board::MAX_CELLS.div_ceil(64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::gomoku) struct Points([u64; WORDS]);

impl Points {
    pub(in crate::gomoku) fn toggle(&mut self, point: Point) {
        self.0[point.index() / 64] ^= 1 << (point.0 % 64);
    }

    pub(in crate::gomoku) fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The lowest point that is not below `from`.
    pub(in crate::gomoku) fn first_from(&self, from: Point) -> Option<Point> {
        let mut mask = u64::MAX << (from.0 % 64);
        (from.index() / 64..WORDS).find_map(|word| {
            let bits = self.0[word] & core::mem::replace(&mut mask, u64::MAX);
            (bits != 0).then(|| Point(64 * word as u16 + bits.trailing_zeros() as u16))
        })
    }

    pub(in crate::gomoku) fn iter(self) -> impl Iterator<Item = Point> {
        let (mut word, mut bits) = (0, self.0[0]);
        core::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let point = Point(64 * word as u16 + bits.trailing_zeros() as u16);
            bits &= bits - 1;
            Some(point)
        })
    }
}

impl BitOrAssign for Points {
    fn bitor_assign(&mut self, other: Self) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
    }
}

impl BitOr for Points {
    type Output = Self;

    fn bitor(mut self, other: Self) -> Self {
        self |= other;
        self
    }
}

impl FromIterator<Point> for Points {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::default();
        for point in points {
            set.0[point.index() / 64] |= 1 << (point.0 % 64);
        }
        set
    }
}
