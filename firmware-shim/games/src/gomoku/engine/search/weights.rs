//! How good a position looks, and a move.

use crate::gomoku::{
    Stone,
    position::{Point, Position, Threat},
    shape::Shape,
};

include!("fitted.rs");

/// For the side to move.
pub(super) fn evaluate(position: &Position, mover: Stone) -> i32 {
    let mut score = i32::from(TEMPO);
    for (stone, worth) in [mover, mover.other()].into_iter().zip(&POSITION) {
        let side = position.side(stone);
        for (&count, &each) in side.shapes.iter().zip(&worth.shape) {
            score += i32::from(count) * i32::from(each);
        }
        for ((&count, &each), &first) in
            side.threats.iter().zip(&worth.threat).zip(&worth.first_threat)
        {
            score += i32::from(count) * i32::from(each) + i32::from(count.min(1) * first);
        }
    }
    score / 4
}

/// How likely the point is to be the best move.
#[inline]
pub(super) fn promise(position: &Position, point: Point, mover: Stone) -> i16 {
    let of = |stone, worth: &MoveWorth| {
        let prospect = position.prospect(point, stone);
        let lines = prospect.shapes.iter().map(|&shape| worth.shape[shape as usize]);
        lines.sum::<i16>() + worth.threat[prospect.threat as usize]
    };
    of(mover, &MOVE[0]) + of(mover.other(), &MOVE[1])
}

struct PositionWorth {
    shape: [i16; Shape::COUNT],
    threat: [i16; Threat::COUNT],
    first_threat: [i16; Threat::COUNT],
}

struct MoveWorth {
    shape: [i16; Shape::COUNT],
    threat: [i16; Threat::COUNT],
}
