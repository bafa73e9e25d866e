//! Renju's forbidden points.

use super::{Board, Foul, Stone, board::DIRECTIONS, shape::Shape};
use crate::Cell;

impl Board {
    /// Why Black may not play on this free cell. Always `None` unless the rule is Renju.
    pub fn foul(&self, cell: Cell) -> Option<Foul> {
        if !self.rule().restricts(Stone::Black) || !self.is_free(cell) {
            return None;
        }
        judge(&TrialStone { board: self, cell, earlier: None }).foul()
    }

    /// Every cell that Black may not play, in the order of [`cells`](Self::cells).
    pub fn fouls(&self) -> impl Iterator<Item = (Cell, Foul)> {
        self.cells().filter_map(|cell| Some((cell, self.foul(cell)?)))
    }
}

/// A black stone that is being tested, linked to those placed by the enclosing tests.
struct TrialStone<'a> {
    board: &'a Board,
    cell: Cell,
    earlier: Option<&'a TrialStone<'a>>,
}

#[derive(PartialEq)]
enum Judgement {
    Five,
    Foul(Foul),
    Plain,
}

impl Judgement {
    fn foul(self) -> Option<Foul> {
        if let Self::Foul(foul) = self { Some(foul) } else { None }
    }
}

impl TrialStone<'_> {
    fn get(&self, cell: Cell) -> Option<Stone> {
        let mut stones = core::iter::successors(Some(self), |stone| stone.earlier);
        stones.any(|stone| stone.cell == cell).then_some(Stone::Black).or(self.board.get(cell))
    }

    fn shape(&self, cell: Cell, direction: (i32, i32)) -> Shape {
        self.board.shape_with(cell, direction, Stone::Black, |cell| self.get(cell))
    }
}

// Each level adds a stone, so the recursion ends.
fn judge(stone: &TrialStone) -> Judgement {
    let shapes = DIRECTIONS.map(|direction| stone.shape(stone.cell, direction));
    let fours = shapes.iter().filter(|shape| matches!(shape, Shape::Four | Shape::OpenFour));
    let threes = || DIRECTIONS.into_iter().zip(shapes).filter(|(_, shape)| shape.is_three());
    if shapes.contains(&Shape::Five) {
        Judgement::Five
    } else if shapes.contains(&Shape::Overline) {
        Judgement::Foul(Foul::Overline)
    } else if shapes.contains(&Shape::TwoFours) || fours.count() >= 2 {
        Judgement::Foul(Foul::DoubleFour)
    } else if threes().count() >= 2
        && threes().filter(|&(direction, _)| is_real_three(stone, direction)).nth(1).is_some()
    {
        Judgement::Foul(Foul::DoubleThree)
    } else {
        Judgement::Plain
    }
}

/// Whether some legal move that is not itself a five makes a straight four of this three.
fn is_real_three(stone: &TrialStone, (dx, dy): (i32, i32)) -> bool {
    let first_gap = |sign: i32| {
        stone
            .board
            .ray(stone.cell, (sign * dx, sign * dy))
            .find(|&cell| stone.get(cell) != Some(Stone::Black))
            .filter(|&cell| stone.get(cell).is_none())
    };
    [1, -1].into_iter().filter_map(first_gap).any(|cell| {
        let next = TrialStone { board: stone.board, cell, earlier: Some(stone) };
        next.shape(stone.cell, (dx, dy)) == Shape::OpenFour && judge(&next) == Judgement::Plain
    })
}

#[cfg(test)]
mod tests {
    use crate::gomoku::{Foul::*, Rule, board::tests::renju};

    #[test]
    fn each_kind_is_told_apart_and_a_five_outranks_them() {
        for (black, white, expected) in [
            ("f8 g8 h6 h7", "", Some(DoubleThree)),
            ("f8 g8 h6 h7", "d8 j8", None),
            ("f8 g8 h6 h7 c8 k8", "", None),
            ("e8 f8 g8 h6 h7", "", None),
            ("e8 f8 g8 h6 h7 i9 j10", "", Some(DoubleThree)),
            ("e8 f8 g8 h5 h6 h7", "d8 h4", Some(DoubleFour)),
            ("e8 g8 i8 k8", "", Some(DoubleFour)),
            ("e8 f8 g8 i8 j8", "", Some(Overline)),
            ("d8 e8 f8 g8 h5 h6 h7 h9 h10", "", None),
        ] {
            assert_eq!(renju(black, white).foul("h8".parse().unwrap()), expected, "{black}");
        }
    }

    #[test]
    fn a_three_is_real_only_if_its_four_is_legal_at_any_depth() {
        let two_deep = renju("g8 h11 h10 i12 i10 i9 i8 j9 j7 m4", "e10 g12 i11 k8");
        assert_eq!(two_deep.foul("h8".parse().unwrap()), None);
        let three_deep = renju("d10 e12 e10 f13 f11 f8 g11 h12 h9 i10", "g10");
        assert_eq!(three_deep.foul("f12".parse().unwrap()), Some(DoubleThree));
    }

    #[test]
    fn other_rules_forbid_nothing() {
        for rule in [Rule::Freestyle, Rule::Standard] {
            assert_eq!(renju("f8 g8 h6 h7", "").with_rule(rule).foul("h8".parse().unwrap()), None);
        }
    }
}
