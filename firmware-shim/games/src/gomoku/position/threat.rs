//! What a stone would make along all four of its lines together.

use crate::gomoku::shape::Shape;

/// The kinds of point, from least to most forcing. `Plus` means that there is also a two or a
/// closed three on another line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::gomoku) enum Threat {
    /// The point looks forbidden. Only a recursive check can tell whether two threes really are a
    /// foul.
    Foul,
    Quiet,
    Two,
    ClosedThree,
    DoubleTwo,
    ClosedThreePlus,
    Three,
    ThreePlus,
    DoubleThree,
    Four,
    FourPlus,
    FourThree,
    /// Two ways to a five, in one line or in two.
    OpenFour,
    Five,
}

impl Threat {
    pub(in crate::gomoku) const COUNT: usize = Self::Five as usize + 1;
}

/// An empty point, as one side sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::gomoku) struct Prospect {
    pub shapes: [Shape; 4],
    pub threat: Threat,
    /// The shapes counted by kind, as the digits of one number.
    tally: u16,
}

const TWO: u16 = 1;
const CLOSED_THREE: u16 = 5 * TWO;
const THREE: u16 = 5 * CLOSED_THREE;
const FOUR: u16 = 5 * THREE;
const DECISIVE: u16 = 5 * FOUR;

const DIGITS: [u16; Shape::COUNT] = {
    let mut digits = [0; Shape::COUNT];
    digits[Shape::Two as usize] = TWO;
    digits[Shape::WideTwo as usize] = TWO;
    digits[Shape::ClosedThree as usize] = CLOSED_THREE;
    digits[Shape::Three as usize] = THREE;
    digits[Shape::WideThree as usize] = THREE;
    digits[Shape::Four as usize] = FOUR;
    digits[Shape::OpenFour as usize] = DECISIVE + FOUR;
    digits[Shape::Five as usize] = DECISIVE;
    digits[Shape::TwoFours as usize] = DECISIVE;
    digits[Shape::Overline as usize] = DECISIVE;
    digits
};

/// Indexed by whether the side can foul, and then by a tally with nothing decisive in it.
static THREATS: [[Threat; DECISIVE as usize]; 2] = [threats(false), threats(true)];

const fn digit(tally: u16, kind: u16) -> u16 {
    tally / kind % 5
}

const fn threats(restricted: bool) -> [Threat; DECISIVE as usize] {
    let mut table = [Threat::Quiet; DECISIVE as usize];
    let mut tally = 0;
    while tally < DECISIVE {
        let closed_threes = digit(tally, CLOSED_THREE);
        let seeds = closed_threes + digit(tally, TWO);
        table[tally as usize] = match (digit(tally, FOUR), digit(tally, THREE), seeds) {
            (2.., ..) | (0, 2.., _) if restricted => Threat::Foul,
            (2.., ..) => Threat::OpenFour,
            (1, 1.., _) => Threat::FourThree,
            (1, 0, 1..) => Threat::FourPlus,
            (1, 0, 0) => Threat::Four,
            (0, 2.., _) => Threat::DoubleThree,
            (0, 1, 1..) => Threat::ThreePlus,
            (0, 1, 0) => Threat::Three,
            (0, 0, 2..) if closed_threes > 0 => Threat::ClosedThreePlus,
            (0, 0, 2..) => Threat::DoubleTwo,
            (0, 0, 1) if closed_threes > 0 => Threat::ClosedThree,
            (0, 0, 1) => Threat::Two,
            (0, 0, 0) => Threat::Quiet,
        };
        tally += 1;
    }
    table
}

impl Prospect {
    pub(super) const DEAD: Self =
        Self { shapes: [Shape::Dead; 4], threat: Threat::Quiet, tally: 0 };

    #[inline]
    pub(super) fn set_shape(&mut self, direction: usize, shape: Shape, restricted: bool) {
        let old = core::mem::replace(&mut self.shapes[direction], shape);
        self.tally = self.tally + DIGITS[shape as usize] - DIGITS[old as usize];
        self.threat = match THREATS[usize::from(restricted)].get(usize::from(self.tally)) {
            Some(&threat) => threat,
            None => self.decisive_threat(restricted),
        };
    }

    fn decisive_threat(&self, restricted: bool) -> Threat {
        let has = |shape| self.shapes.contains(&shape);
        if has(Shape::Five) {
            Threat::Five
        } else if has(Shape::Overline)
            || has(Shape::TwoFours)
            || (restricted && digit(self.tally, FOUR) >= 2)
        {
            Threat::Foul
        } else {
            Threat::OpenFour
        }
    }

    /// Returns false only if the point is certainly not a foul.
    pub(super) fn may_be_foul(&self) -> bool {
        self.threat == Threat::Foul || digit(self.tally, THREE) >= 2
    }
}
