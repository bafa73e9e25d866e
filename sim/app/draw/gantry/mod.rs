//! The gantry from above, to scale. A unit is a millimetre, and the human sits at the bottom.

mod board;
mod carriage;
mod rack;
mod scan;

use boardbench_gantry::{Channel, GantryFrame, GantryReplay, Layout};
use boardbench_hal::{Cell, Instant};

use super::{
    Drawing, Ink, Point,
    palette::{GHOST, SCAN, rgb},
    story::Story,
};

/// Room for a rack, outside the carriage's reach.
const MARGIN: f32 = 23.0;
const FRAME: Ink = rgb(0x59606d);
/// In degrees a second: a motor that is slower counts as still.
const CREEP: f64 = 30.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Overlays {
    pub path: bool,
    pub cells_read: bool,
    pub calibrations: bool,
    pub belief: bool,
    pub numbers: bool,
}

impl Overlays {
    pub(crate) const ALL: Self =
        Self { path: true, cells_read: true, calibrations: true, belief: true, numbers: true };
}

/// A gantry at one moment.
pub(crate) struct Moment<'a> {
    pub time: Instant,
    pub frame: GantryFrame,
    pub story: &'a Story,
    is_moving: bool,
}

impl<'a> Moment<'a> {
    pub(crate) fn of(gantry: GantryReplay<'_>, time: Instant, story: &'a Story) -> Self {
        let is_moving = (0..2).any(|motor| gantry.read(Channel::Speed(motor), time).abs() > CREEP);
        Self { time, frame: gantry.frame(time), story, is_moving }
    }
}

pub(crate) struct TopView<'a> {
    layout: &'a Layout,
    pitch: f32,
    /// Of the board and the carriage's reach together.
    low: Point,
    high: Point,
    /// Lettering grows with the board, so that it stays the same size on the screen.
    letter: f32,
}

impl<'a> TopView<'a> {
    pub(crate) fn new(layout: &'a Layout) -> Self {
        let pitch = layout.pitch as f32;
        let reach = |axis: usize, end: usize| layout.travel[axis][end] as f32;
        // At its lowest pin, the carriage's frame stays clear of the other axis's rack.
        let clear = |axis: usize| {
            let pin = layout.pins[axis].first().map_or(0.0, |&(_, edge, _)| edge);
            (pin + layout.sensor[axis].min(0.0) - layout.ball_diameter / 2.0 - 2.0) as f32
        };
        let low = [0, 1].map(|axis| reach(axis, 0).min(pitch / 2.0).min(clear(axis)));
        let high = [0, 1].map(|axis| reach(axis, 1).max(pitch * (f32::from(layout.size) + 0.5)));
        Self { layout, pitch, low, high, letter: (high[0] - low[0]).max(high[1] - low[1]) / 34.0 }
    }

    pub(crate) fn size(&self) -> Point {
        [0, 1].map(|axis| self.high[axis] - self.low[axis] + MARGIN + 2.0 * self.letter)
    }

    fn at(&self, [x, y]: Point) -> Point {
        [x - self.low[0] + MARGIN, self.high[1] - y + 2.0 * self.letter]
    }

    pub(crate) fn centre(&self, cell: Cell) -> Point {
        self.at([cell.x(), cell.y()].map(|n| n as f32 * self.pitch))
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = i32::from(self.layout.size);
        (0..size * size).filter_map(move |n| Cell::new(n % size + 1, n / size + 1))
    }

    pub(crate) fn draw(
        &self,
        now: &Moment<'_>,
        ghost: Option<&Moment<'_>>,
        overlays: Overlays,
    ) -> Drawing {
        let mut drawing = Drawing::new(self.size());
        self.board(&mut drawing, now.story, overlays);
        (0..2).for_each(|axis| self.rack(&mut drawing, axis, now, overlays));
        if overlays.path {
            ghost.iter().for_each(|ghost| self.path(&mut drawing, ghost.story, GHOST, 0.13));
            self.path(&mut drawing, now.story, SCAN, 0.0);
        }
        self.stones(&mut drawing, now.story, overlays);
        self.reloader(&mut drawing, now.story);
        if overlays.path {
            self.order(&mut drawing, now.story);
        }
        ghost.iter().for_each(|ghost| self.ghost(&mut drawing, ghost));
        self.carriage(&mut drawing, now);
        if overlays.belief {
            self.belief(&mut drawing, now);
        }
        drawing
    }

    fn ball_radius(&self) -> f32 {
        self.layout.ball_diameter as f32 / 2.0
    }

    fn spot_radius(&self) -> f32 {
        self.layout.spot_diameter as f32 / 2.0
    }

    /// The middle of the dropper, and of the sensor's spot.
    fn head(&self, frame: &GantryFrame) -> [Point; 2] {
        let spot = [0, 1].map(|axis| frame.position[axis] + self.layout.sensor[axis]);
        [frame.position, spot].map(|place| self.at(place.map(|along| along as f32)))
    }
}
