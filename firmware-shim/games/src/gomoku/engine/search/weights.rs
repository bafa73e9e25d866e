//! The evaluation of positions and moves.
//!
//! The weights are logistic fits to about 150,000 positions from the engine's own games, at a few
//! thousand nodes a move, on boards of 10 to 15 under all three rules. A position's target was half
//! the game's result and half the search's score; a move's was whether the search chose it. Counts
//! overlap, so a weight means little alone.

use crate::gomoku::{
    Stone,
    position::{Point, Position, Threat},
    shape::Shape,
};

/// What it is worth to have the move.
const TEMPO: i16 = 90;
/// The weights for the side to move, and for the other side. A sum of 600 means odds of e to 1 on
/// winning.
const POSITION: [PositionWeights; 2] = [
    PositionWeights {
        shape: [0, 0, -1, 4, 50, 67, 34, 82, 150, 48, -21, 0, -87, 100],
        threat: [-44, 0, -51, -22, -67, -31, -31, 109, 424, 38, 179, -81, 0, 0],
        first_threat: [-125, 0, 59, 51, 64, 34, -29, -103, 559, 41, -75, -80, 0, 0],
    },
    PositionWeights {
        shape: [0, 1, 1, -5, -19, -27, -14, -23, -68, -49, 25, 0, 78, -90],
        threat: [79, 0, 18, -4, 14, -10, -14, -36, -31, -11, -121, -165, 0, 0],
        first_threat: [83, 0, -32, -58, -51, -13, 30, -4, -13, -67, 27, -147, 0, 0],
    },
];
/// The weights for what a point gives the side to move, and for what it takes from the other side.
const MOVE: [MoveWeights; 2] = [
    MoveWeights {
        shape: [0, 7, 21, 21, 54, 88, 64, 101, 134, 148, 64, 64, 64, 64],
        threat: [-2, 0, -19, -20, -24, -18, -17, 1, 5, -30, -7, 118, -1, -1],
    },
    MoveWeights {
        shape: [0, 4, 16, 17, 37, 58, 50, 58, 99, 78, 119, 49, 52, 47],
        threat: [-4, 0, -4, -3, -3, 7, 39, 47, 60, 53, 68, 100, 86, 34],
    },
];

/// Scores a position for the side to move.
pub(super) fn evaluate(position: &Position, mover: Stone) -> i32 {
    let mut score = i32::from(TEMPO);
    for (stone, weights) in [mover, mover.other()].into_iter().zip(&POSITION) {
        let side = position.side(stone);
        for (&count, &each) in side.shapes.iter().zip(&weights.shape) {
            score += i32::from(count) * i32::from(each);
        }
        for ((&count, &each), &first) in
            side.threats.iter().zip(&weights.threat).zip(&weights.first_threat)
        {
            score += i32::from(count) * i32::from(each) + i32::from(count.min(1) * first);
        }
    }
    score / 4
}

/// How likely the point is to be the best move.
#[inline]
pub(super) fn move_score(position: &Position, point: Point, mover: Stone) -> i16 {
    let of = |stone, weights: &MoveWeights| {
        let prospect = position.prospect(point, stone);
        let lines = prospect.shapes.iter().map(|&shape| weights.shape[shape as usize]);
        lines.sum::<i16>() + weights.threat[prospect.threat as usize]
    };
    of(mover, &MOVE[0]) + of(mover.other(), &MOVE[1])
}

/// The weights of each empty point's shapes and threat. The first point with each threat adds
/// `first_threat` too.
struct PositionWeights {
    shape: [i16; Shape::COUNT],
    threat: [i16; Threat::COUNT],
    first_threat: [i16; Threat::COUNT],
}

struct MoveWeights {
    shape: [i16; Shape::COUNT],
    threat: [i16; Threat::COUNT],
}
