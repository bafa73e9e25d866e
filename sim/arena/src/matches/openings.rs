//! The stones that a pair of games starts from.

use std::{collections::BTreeSet, fmt, path::PathBuf};

use boardbench_games::{Cell, gomoku::Board};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{MatchError, opening_file};

/// Where a match gets its openings. When they run out, they come round again.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Openings {
    /// Every shape of three stones in the central 5x5, in an order drawn from the seed; then of four.
    #[default]
    Random,
    /// The empty board.
    None,
    /// Renju's classic opening: one of 26, a choice of colours, and two offered fifth moves.
    TwoOffers,
    /// A position on each line, as offsets from the centre or as `h8i9g7`.
    File(PathBuf),
}

impl fmt::Display for Openings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::None => f.write_str("none"),
            Self::TwoOffers => f.write_str("two-offers"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

impl Openings {
    /// At least one, and at least `wanted` if there are so many. Each is a list of moves.
    pub(super) fn list(
        &self,
        board: &Board,
        seed: u64,
        wanted: usize,
    ) -> Result<Vec<Vec<Cell>>, MatchError> {
        Ok(match self {
            Self::None => vec![Vec::new()],
            Self::File(path) => opening_file::read(path, board)?,
            Self::TwoOffers => {
                let mut openings = distinct(placements(board, &[0, 1, 2]), Some(board.centre()));
                openings.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
                openings
            }
            Self::Random => {
                let mut openings = random(board, 3, seed);
                if openings.len() < wanted {
                    openings.extend(random(board, 4, seed));
                }
                openings
            }
        })
    }
}

/// Every shape of so many stones in the central 5x5, once each, placed and ordered by the seed.
pub(crate) fn random(board: &Board, stones: usize, seed: u64) -> Vec<Vec<Cell>> {
    let mut openings = placements(board, &vec![2; stones]);
    openings.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    distinct(openings, None)
}

/// Every list of moves in which each is within its reach of the centre.
fn placements(board: &Board, reaches: &[i32]) -> Vec<Vec<Cell>> {
    reaches.iter().fold(vec![Vec::new()], |openings, &reach| {
        let near = board.cells().filter(|&cell| distance(cell, board.centre()) <= reach);
        let near = Vec::from_iter(near);
        let longer = openings.iter().flat_map(|moves| {
            near.iter()
                .filter(|cell| !moves.contains(cell))
                .map(|&cell| [moves, &[cell][..]].concat())
        });
        longer.collect()
    })
}

/// With an `anchor`, a shifted opening is another one.
fn distinct(mut openings: Vec<Vec<Cell>>, anchor: Option<Cell>) -> Vec<Vec<Cell>> {
    let mut seen = BTreeSet::new();
    openings.retain(|moves| seen.insert(shape(moves, anchor)));
    openings
}

/// In king's moves.
pub(super) fn distance(from: Cell, to: Cell) -> i32 {
    (from.x() - to.x()).abs().max((from.y() - to.y()).abs())
}

/// The same for stones, and a marked point, that are turned, mirrored or shifted together.
pub(super) fn shape(moves: &[Cell], marked: Option<Cell>) -> Vec<(i32, i32, u8)> {
    let points = moves.iter().zip([0, 1].into_iter().cycle()).chain(marked.iter().zip([2]));
    let views = (0..8).map(|view| {
        let mut points = Vec::from_iter(points.clone().map(|(cell, kind)| {
            let (x, y) = if view & 4 == 0 { (cell.x(), cell.y()) } else { (cell.y(), cell.x()) };
            (if view & 1 == 0 { x } else { -x }, if view & 2 == 0 { y } else { -y }, kind)
        }));
        points.sort_unstable();
        let (left, top, _) = points.first().copied().unwrap_or_default();
        points.into_iter().map(|(x, y, kind)| (x - left, y - top, kind)).collect()
    });
    views.min().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_classic_openings_are_13_direct_and_13_indirect_on_every_board() {
        for size in Board::MIN_SIZE..=Board::MAX_SIZE {
            let openings = Openings::TwoOffers.list(&Board::new(size).unwrap(), 1, 1).unwrap();
            let is_direct =
                |moves: &&Vec<Cell>| moves[0].x() == moves[1].x() || moves[0].y() == moves[1].y();
            assert_eq!((openings.len(), openings.iter().filter(is_direct).count()), (26, 13));
        }
    }

    #[test]
    fn random_openings_go_on_to_four_stones_and_keep_their_order() {
        let list = |seed, wanted| Openings::Random.list(&Board::new(5).unwrap(), seed, wanted);
        let (few, many) = (list(1, 1).unwrap(), list(1, 1000).unwrap());
        assert_eq!((few.len(), many.len()), (239, 3972));
        assert!(many.starts_with(&few));
        assert_ne!(few, list(2, 1).unwrap());
    }

    #[test]
    fn offers_are_symmetric_about_the_stones_own_axis_too() {
        let offer = |moves: [&str; 4], offer: &str| {
            shape(&moves.map(|name| name.parse().unwrap()), offer.parse().ok())
        };
        let square = ["h8", "h9", "i8", "i9"];
        assert_eq!(offer(square, "g8"), offer(square, "j8"));
        assert_ne!(offer(square, "g8"), offer(square, "g9"));
        let lopsided = ["h8", "h9", "i8", "j10"];
        assert_ne!(offer(lopsided, "g8"), offer(lopsided, "j8"));
    }
}
