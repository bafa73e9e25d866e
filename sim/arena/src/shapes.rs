//! Small groups of stones near the centre, and which of them are the same up to symmetry.

use std::collections::BTreeSet;

use boardbench_games::{Cell, gomoku::Board};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

/// Lists each shape of this many stones in the central 5x5 once, placed and ordered by the seed.
pub(crate) fn random(board: &Board, stones: usize, seed: u64) -> Vec<Vec<Cell>> {
    let mut openings = placements(board, &vec![2; stones]);
    openings.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    distinct(openings, None)
}

/// Lists every sequence of moves in which move `n` is within `reaches[n]` of the centre.
pub(crate) fn placements(board: &Board, reaches: &[i32]) -> Vec<Vec<Cell>> {
    reaches.iter().fold(vec![Vec::new()], |openings, &reach| {
        let near = board.cells().filter(|&cell| distance(cell, board.centre()) <= reach);
        let near: Vec<_> = near.collect();
        let longer = openings.iter().flat_map(|moves| {
            near.iter()
                .filter(|cell| !moves.contains(cell))
                .map(|&cell| [moves, &[cell][..]].concat())
        });
        longer.collect()
    })
}

/// Keeps the first opening of each shape. With an `anchor`, a shifted opening counts as different.
pub(crate) fn distinct(mut openings: Vec<Vec<Cell>>, anchor: Option<Cell>) -> Vec<Vec<Cell>> {
    let mut seen = BTreeSet::new();
    openings.retain(|moves| seen.insert(shape(moves, anchor)));
    openings
}

/// The distance between two cells, in king's moves.
pub(crate) fn distance(from: Cell, to: Cell) -> i32 {
    (from.x() - to.x()).abs().max((from.y() - to.y()).abs())
}

/// A canonical form of some stones and a marked point. It does not change if they are rotated,
/// mirrored or shifted together.
pub(crate) fn shape(moves: &[Cell], marked: Option<Cell>) -> Vec<(i32, i32, u8)> {
    let points = moves.iter().zip([0, 1].into_iter().cycle()).chain(marked.iter().zip([2]));
    let views = (0..8).map(|view| {
        let mut points: Vec<_> = points
            .clone()
            .map(|(cell, kind)| {
                let (x, y) =
                    if view & 4 == 0 { (cell.x(), cell.y()) } else { (cell.y(), cell.x()) };
                (if view & 1 == 0 { x } else { -x }, if view & 2 == 0 { y } else { -y }, kind)
            })
            .collect();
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
