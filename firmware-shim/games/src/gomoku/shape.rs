//! The shape that a stone would make along one line, looked up in tables built at compile time.

use super::{Stone, rule::Overline};

/// The best thing that a stone is part of along one line, from worst to best.
///
/// One more stone turns an open shape into the next open one, and a closed shape only into the
/// next closed one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    /// No room for a five.
    Dead,
    ClosedOne,
    One,
    ClosedTwo,
    Two,
    /// A two with at least four ways to become a three.
    WideTwo,
    ClosedThree,
    /// One point makes a straight four.
    Three,
    /// Two points make a straight four.
    WideThree,
    /// One point makes five.
    Four,
    /// Two points make five.
    OpenFour,
    Five,
    /// Two fours on one line, for a side to which that is a foul. Otherwise it is an `OpenFour`.
    TwoFours,
    /// Six or more in a row, for a side to which that is a foul.
    Overline,
}

impl Shape {
    pub(super) const COUNT: usize = Self::Overline as usize + 1;

    pub(super) fn is_three(self) -> bool {
        matches!(self, Self::Three | Self::WideThree)
    }
}

/// Cells on each side that decide a shape: four for the five, and one to see an overline.
pub(super) const REACH: usize = 5;

/// Two bits for each cell of a line. A cell's window starts [`REACH`] cells before it.
pub(super) type Window = u64;
pub(super) const WALL: Window = 0b11;

pub(super) const fn mark(stone: Stone) -> Window {
    stone as Window + 1
}

/// Reads one side's shapes under one rule.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reader {
    arms: &'static [[Arm; ARM_WINDOWS]; 2],
    shapes: &'static [[Shape; ARMS]; ARMS],
}

impl Reader {
    pub(super) fn new(stone: Stone, overline: Overline) -> Self {
        Self { arms: &ARM_TABLES[stone as usize], shapes: &SHAPE_TABLES[overline as usize] }
    }

    /// The shape that a stone in the middle of `window` would make.
    #[inline]
    pub(super) fn shape(self, window: Window) -> Shape {
        let before = self.arms[0][window as usize % ARM_WINDOWS];
        let after = self.arms[1][(window >> (2 * REACH + 2)) as usize % ARM_WINDOWS];
        self.shapes[usize::from(before) % ARMS][usize::from(after) % ARMS]
    }
}

/// The cells on one side, nearest first: a bit for each own stone, and then a closing bit at the
/// first cell that is blocked or out of reach.
type Arm = u8;
const ARMS: usize = 2 << REACH;
const ARM_WINDOWS: usize = 1 << (2 * REACH);

static ARM_TABLES: [[[Arm; ARM_WINDOWS]; 2]; 2] =
    [arm_tables(Stone::Black), arm_tables(Stone::White)];
static SHAPE_TABLES: [[[Shape; ARMS]; ARMS]; 3] =
    [shape_table(Overline::Wins), shape_table(Overline::DoesNothing), shape_table(Overline::Loses)];

const fn arm_tables(stone: Stone) -> [[Arm; ARM_WINDOWS]; 2] {
    let mut tables = [[0; ARM_WINDOWS]; 2];
    let mut window = 0;
    while window < ARM_WINDOWS {
        tables[0][window] = arm(window as Window, stone, true);
        tables[1][window] = arm(window as Window, stone, false);
        window += 1;
    }
    tables
}

const fn arm(window: Window, stone: Stone, backwards: bool) -> Arm {
    let (mut own, mut distance) = (0, 0);
    while distance < REACH {
        let place = if backwards { REACH - 1 - distance } else { distance };
        let found = (window >> (2 * place)) & WALL;
        if found == mark(stone) {
            own |= 1 << distance;
        } else if found != 0 {
            break;
        }
        distance += 1;
    }
    own | 1 << distance
}

/// Adding a stone gives a larger arm value, so in descending order every shape that can be grown
/// into is already known.
const fn shape_table(overline: Overline) -> [[Shape; ARMS]; ARMS] {
    let mut table = [[Shape::Dead; ARMS]; ARMS];
    let mut pair = ARMS * ARMS;
    while pair > 0 {
        pair -= 1;
        let arms = [pair / ARMS, pair % ARMS];
        if arms[0] > 0 && arms[1] > 0 {
            table[arms[0]][arms[1]] = classify(&table, arms, overline);
        }
    }
    table
}

const fn classify(known: &[[Shape; ARMS]; ARMS], arms: [usize; 2], overline: Overline) -> Shape {
    let run = 1 + touching(arms[0]) + touching(arms[1]);
    match (run, overline) {
        (5, _) | (6.., Overline::Wins) => return Shape::Five,
        (6.., Overline::DoesNothing) => return Shape::Dead,
        (6.., Overline::Loses) => return Shape::Overline,
        _ => {}
    }
    let ways = ways_to_grow(known, arms);
    let threes = ways[Shape::Three as usize] + ways[Shape::WideThree as usize];
    match (ways[Shape::Five as usize], ways[Shape::OpenFour as usize]) {
        (2.., _) if run < 4 && matches!(overline, Overline::Loses) => Shape::TwoFours,
        (2.., _) => Shape::OpenFour,
        (1, _) => Shape::Four,
        (_, 2..) => Shape::WideThree,
        (_, 1) => Shape::Three,
        _ if ways[Shape::Four as usize] > 0 => Shape::ClosedThree,
        _ if threes >= 4 => Shape::WideTwo,
        _ if threes > 0 => Shape::Two,
        _ if ways[Shape::ClosedThree as usize] > 0 => Shape::ClosedTwo,
        _ if ways[Shape::Two as usize] + ways[Shape::WideTwo as usize] > 0 => Shape::One,
        _ if ways[Shape::ClosedTwo as usize] > 0 => Shape::ClosedOne,
        _ => Shape::Dead,
    }
}

const fn touching(arm: usize) -> u32 {
    (arm ^ 1 << arm.ilog2()).trailing_ones()
}

/// For each shape, how many empty cells would lead to it.
const fn ways_to_grow(known: &[[Shape; ARMS]; ARMS], arms: [usize; 2]) -> [u8; Shape::COUNT] {
    let mut ways = [0; Shape::COUNT];
    let mut cell = 0;
    while cell < 2 * REACH {
        let (side, bit) = (cell / REACH, 1 << (cell % REACH));
        if 2 * bit <= arms[side] && arms[side] & bit == 0 {
            let mut grown = arms;
            grown[side] |= bit;
            ways[known[grown[0]][grown[1]] as usize] += 1;
        }
        cell += 1;
    }
    ways
}

#[cfg(test)]
mod tests {
    use super::{Overline::*, Shape::*, *};

    /// `*` is the cell in question, `X` its side, `O` the other; beyond the text is the edge.
    fn shape(line: &str, overline: super::Overline) -> Shape {
        let line = format!("#####{line}#####");
        let middle = line.find('*').unwrap();
        let window = line[middle - REACH..=middle + REACH]
            .chars()
            .rev()
            .fold(0, |window, c| window << 2 | "*XO#".find(c).unwrap_or(0) as Window);
        Reader::new(Stone::Black, overline).shape(window)
    }

    #[test]
    fn shapes_have_their_textbook_names() {
        for (line, expected) in [
            ("O.X*.O", Dead),
            ("O*....", ClosedOne),
            ("...*...", One),
            ("OX*...", ClosedTwo),
            (".X..*.", Two),
            ("...X*...", WideTwo),
            ("OXX*..", ClosedThree),
            ("O.XX*.O", ClosedThree),
            ("..X.*.X..", ClosedThree),
            (".X.X*.", Three),
            ("O.XX*..", Three),
            ("..XX*..", WideThree),
            ("OXXX*.", Four),
            (".XX.X*.", Four),
            (".XXX*.", OpenFour),
            ("XX*XX", Five),
        ] {
            assert_eq!(
                [Wins, DoesNothing, Loses].map(|rule| shape(line, rule)),
                [expected; 3],
                "{line}"
            );
        }
    }

    #[test]
    fn the_rule_decides_what_leads_to_six() {
        for (line, expected) in [
            ("XXX*XX", [Five, Dead, Shape::Overline]),
            ("*XXXXX", [Five, Dead, Shape::Overline]),
            ("X.XXX*.", [OpenFour, Four, Four]),
            ("OXX*.XXO", [Four, Dead, Dead]),
            ("X.X*X.X", [OpenFour, OpenFour, TwoFours]),
            ("XX.*X.XX", [OpenFour, OpenFour, TwoFours]),
            ("XXX.*.XXX", [OpenFour, OpenFour, TwoFours]),
        ] {
            assert_eq!(
                [Wins, DoesNothing, Loses].map(|rule| shape(line, rule)),
                expected,
                "{line}"
            );
        }
    }
}
