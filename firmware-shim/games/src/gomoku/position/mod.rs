//! A board for searching five in a row. It has tables of its lines and of each side's threat points
//! by kind, which are updated incrementally as stones are placed and removed.

mod point;
mod tactics;
mod threat;

pub(super) use point::{Point, Points};
pub(super) use tactics::Priority;
pub(super) use threat::{Prospect, Threat};

use super::{
    Board, Rule, Stone,
    budget::{Meter, NODE_WORK},
    shape::{REACH, Reader, Shape, WALL, Window, mark},
};

const STONES: [Stone; 2] = [Stone::Black, Stone::White];

#[derive(Debug, Clone)]
pub(super) struct Position {
    board: Board,
    key: u64,
    /// The cells of each line, by direction, with walls at both ends.
    lines: [[Window; 2 * point::SIDE - 1]; 4],
    /// An entry is left unchanged while its point has a stone, so it is correct again once the
    /// stone is removed.
    prospects: [[Prospect; 2]; Board::MAX_CELLS],
    sides: [Side; 2],
}

/// One side's view of all the empty points.
#[derive(Debug, Clone)]
pub(super) struct Side {
    reader: Reader,
    restricted: bool,
    points: [Points; Threat::COUNT],
    pub threats: [i16; Threat::COUNT],
    pub shapes: [i16; Shape::COUNT],
}

impl Side {
    fn new(stone: Stone, rule: Rule) -> Self {
        Self {
            reader: Reader::new(stone, rule.overline(stone)),
            restricted: rule.restricts(stone),
            points: Default::default(),
            threats: Default::default(),
            shapes: Default::default(),
        }
    }

    #[inline]
    fn count_threat(&mut self, point: Point, threat: Threat, change: i16) {
        self.points[threat as usize].toggle(point);
        self.threats[threat as usize] += change;
    }

    #[inline]
    fn count(&mut self, point: Point, prospect: &Prospect, change: i16) {
        self.count_threat(point, prospect.threat, change);
        for &shape in &prospect.shapes {
            self.shapes[shape as usize] += change;
        }
    }

    #[inline]
    fn update_shape(
        &mut self,
        point: Point,
        prospect: &mut Prospect,
        direction: usize,
        window: Window,
    ) {
        let (shape, before) = (self.reader.shape(window), *prospect);
        if shape != before.shapes[direction] {
            self.shapes[before.shapes[direction] as usize] -= 1;
            self.shapes[shape as usize] += 1;
            prospect.set_shape(direction, shape, self.restricted);
            self.count_threat(point, before.threat, -1);
            self.count_threat(point, prospect.threat, 1);
        }
    }
}

impl Position {
    /// An empty position, which has no points until [`sync_to`](Self::sync_to) is called.
    pub(super) fn new() -> Self {
        let board = Board::new(Board::MIN_SIZE).expect("the smallest size is a size");
        Self {
            key: 0,
            lines: [[Window::MAX; _]; _],
            prospects: [[Prospect::DEAD; _]; _],
            sides: STONES.map(|stone| Side::new(stone, board.rule())),
            board,
        }
    }

    /// Updates the position to match `board`. If stones have only been added, this is incremental.
    pub(super) fn sync_to(&mut self, board: &Board, meter: &mut Meter) {
        let cells = board.dimensions().area() as u32;
        let has_only_grown = self.key != 0
            && (self.board.dimensions(), self.board.rule()) == (board.dimensions(), board.rule())
            && self.board.stones().all(|(cell, stone)| board.get(cell) == Some(stone));
        if !has_only_grown {
            self.clear(board);
            meter.add(2 * cells);
        }
        meter.add(cells / 4);
        for (cell, stone) in board.stones() {
            if self.board.is_free(cell) {
                self.place(Point::of(cell), stone);
                meter.add(NODE_WORK / 2);
            }
        }
    }

    fn clear(&mut self, template: &Board) {
        let size = template.dimensions();
        self.board = Board::new(size).expect("a board has this size").with_rule(template.rule());
        let [columns, rows] = size.sides().map(u64::from);
        self.key =
            scramble((columns ^ rows) << 24 | 1 << 16 | columns << 8 | template.rule() as u64);
        self.sides = STONES.map(|stone| Side::new(stone, template.rule()));
        self.lines.as_flattened_mut().fill(Window::MAX);
        for point in template.cells().map(Point::of) {
            for (direction, (line, along)) in point.lines().into_iter().enumerate() {
                self.lines[direction][line] ^= WALL << (2 * (along + REACH));
            }
        }
        for point in template.cells().map(Point::of) {
            for (side, prospect) in self.sides.iter_mut().zip(&mut self.prospects[point.index()]) {
                *prospect = Prospect::DEAD;
                side.count(point, prospect, 1);
                for (direction, (line, along)) in point.lines().into_iter().enumerate() {
                    side.update_shape(
                        point,
                        prospect,
                        direction,
                        self.lines[direction][line] >> (2 * along),
                    );
                }
            }
        }
    }

    pub(super) fn place(&mut self, point: Point, stone: Stone) {
        self.board.set(point.cell(), Some(stone));
        self.toggle(point, stone, -1);
    }

    /// Takes back the last stone placed.
    pub(super) fn remove(&mut self, point: Point, stone: Stone) {
        self.board.set(point.cell(), None);
        self.toggle(point, stone, 1);
    }

    fn toggle(&mut self, point: Point, stone: Stone, change: i16) {
        /// The low bit of every cell in a window but the middle one.
        const NEIGHBOURS: Window = 0x15_5555 ^ 1 << (2 * REACH);
        self.key ^= stone_key(point, stone);
        for (side, prospect) in self.sides.iter_mut().zip(&self.prospects[point.index()]) {
            side.count(point, prospect, change);
        }
        for (direction, (line, along)) in point.lines().into_iter().enumerate() {
            self.lines[direction][line] ^= mark(stone) << (2 * (along + REACH));
            let line = self.lines[direction][line];
            let mut empty = !((line | line >> 1) >> (2 * along)) & NEIGHBOURS;
            while empty != 0 {
                let offset = (empty.trailing_zeros() / 2) as i16 - REACH as i16;
                empty &= empty - 1;
                let neighbour =
                    Point(point.0.wrapping_add_signed(offset * Point::STEPS[direction]));
                let window = line >> (2 * (along as i16 + offset));
                for (side, prospect) in
                    self.sides.iter_mut().zip(&mut self.prospects[neighbour.index()])
                {
                    side.update_shape(neighbour, prospect, direction, window);
                }
            }
        }
    }

    pub(super) fn board(&self) -> &Board {
        &self.board
    }

    /// A hash of the size, the rule, the stones and the side to move.
    pub(super) fn key(&self, to_move: Stone) -> u64 {
        if to_move == Stone::Black { self.key } else { !self.key }
    }

    /// The key once `mover` has made the first of these moves, and the opponent the second.
    pub(super) fn key_after(&self, mover: Stone, [own, reply]: [Point; 2]) -> u64 {
        self.key(mover) ^ stone_key(own, mover) ^ stone_key(reply, mover.other())
    }

    pub(super) fn side(&self, stone: Stone) -> &Side {
        &self.sides[stone as usize]
    }

    pub(super) fn prospect(&self, point: Point, stone: Stone) -> &Prospect {
        &self.prospects[point.index()][stone as usize]
    }

    pub(super) fn count(&self, stone: Stone, threat: Threat) -> i16 {
        self.side(stone).threats[threat as usize]
    }

    pub(super) fn points(&self, stone: Stone, threat: Threat) -> &Points {
        &self.side(stone).points[threat as usize]
    }

    pub(super) fn points_from(&self, stone: Stone, weakest: Threat) -> Points {
        let kinds = &self.side(stone).points[weakest as usize..];
        kinds.iter().fold(Points::default(), |all, &kind| all | kind)
    }

    /// Where either side would make a two or more.
    pub(super) fn active_points(&self) -> Points {
        self.points_from(Stone::Black, Threat::Two) | self.points_from(Stone::White, Threat::Two)
    }

    pub(super) fn can_make_four(&self, stone: Stone) -> bool {
        self.side(stone).threats[Threat::Four as usize..].iter().any(|&count| count > 0)
    }

    pub(super) fn can_foul(&self, stone: Stone) -> bool {
        self.side(stone).restricted
    }

    /// Whether `stone` may be played on `point`, which must be empty.
    #[inline]
    pub(super) fn is_legal(&self, point: Point, stone: Stone) -> bool {
        !self.can_foul(stone)
            || !self.prospect(point, stone).may_be_foul()
            || self.board.foul(point.cell()).is_none()
    }

    /// The first legal point of this kind.
    #[inline]
    pub(super) fn find(&self, stone: Stone, threat: Threat) -> Option<Point> {
        if self.count(stone, threat) == 0 {
            return None;
        }
        self.points(stone, threat).iter().find(|&point| self.is_legal(point, stone))
    }
}

fn stone_key(point: Point, stone: Stone) -> u64 {
    scramble(2 * u64::from(point.0) + stone as u64 + 1)
}

/// Spreads a small number over all 64 bits, which saves a table of random keys.
pub(super) fn scramble(number: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    (0..3).fold(number, |bits, _| {
        let spread = bits.wrapping_mul(GOLDEN_RATIO);
        spread ^ spread >> 29
    })
}

#[cfg(test)]
mod tests;
