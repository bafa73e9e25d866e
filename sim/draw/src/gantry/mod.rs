//! The gantry from above, to scale. A unit is a millimetre, and the human sits at the bottom.

mod axis;
mod board;
mod carriage;
mod drive;
mod scan;

use boardbench_gantry::{Channel, GantryFrame, GantryReplay, Layout};
use boardbench_hal::{Cell, Instant};

use super::{
    Drawing, Point, Rgba,
    cause::Cause,
    palette::{GHOST, SCAN, WHITE, against, lego, mix, rgb},
    replay_state::{ReplayState, Stone},
};

/// Room for an axis's drive, outside the carriage's reach.
const MARGIN: f32 = 23.0;
const FRAME: Rgba = rgb(0x59606d);
/// A motor that is slower than this, in degrees a second, counts as standing still.
const STILL_SPEED: f64 = 30.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Overlays {
    pub path: bool,
    pub cells_read: bool,
    pub calibrations: bool,
    pub reported: bool,
    pub numbers: bool,
}

impl Overlays {
    pub const ALL: Self =
        Self { path: true, cells_read: true, calibrations: true, reported: true, numbers: true };
}

/// A gantry at one moment.
pub struct Snapshot<'a> {
    pub time: Instant,
    pub frame: GantryFrame,
    pub state: &'a ReplayState,
    is_moving: bool,
}

impl<'a> Snapshot<'a> {
    pub fn of(gantry: GantryReplay<'_>, time: Instant, state: &'a ReplayState) -> Self {
        let is_moving =
            (0..2).any(|motor| gantry.read(Channel::Speed(motor), time).abs() > STILL_SPEED);
        Self { time, frame: gantry.frame(time), state, is_moving }
    }
}

pub struct TopView<'a> {
    layout: &'a Layout,
    pitch: f32,
    /// The corners of the box that holds both the board and the carriage's travel.
    low: Point,
    high: Point,
    /// The font size. It grows with the board, so that text stays the same size on the screen.
    font_size: f32,
}

impl<'a> TopView<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let pitch = layout.pitch as f32;
        let reach = |axis: usize, end: usize| layout.travel[axis][end] as f32;
        // At its lowest pin, the carriage's frame stays clear of the other axis's rack.
        let clear = |axis: usize| {
            let pin =
                layout.pins[axis].first().map_or(layout.travel[axis][0], |&(_, edge, _)| edge);
            (pin + layout.sensor[axis].min(0.0) - layout.ball_diameter / 2.0 - 2.0) as f32
        };
        let low = [0, 1].map(|axis| reach(axis, 0).min(pitch / 2.0).min(clear(axis)));
        let far = |axis: usize| pitch * (f32::from(layout.size.sides()[axis]) + 0.5);
        let high = [0, 1].map(|axis| reach(axis, 1).max(far(axis)));
        Self {
            layout,
            pitch,
            low,
            high,
            font_size: (high[0] - low[0]).max(high[1] - low[1]) / 34.0,
        }
    }

    pub fn size(&self) -> Point {
        [0, 1].map(|axis| self.high[axis] - self.low[axis] + MARGIN + 2.0 * self.font_size)
    }

    fn at(&self, [x, y]: Point) -> Point {
        [x - self.low[0] + MARGIN, self.high[1] - y + 2.0 * self.font_size]
    }

    pub fn centre(&self, cell: Cell) -> Point {
        self.at([cell.x(), cell.y()].map(|n| n as f32 * self.pitch))
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let [columns, rows] = self.layout.size.sides().map(i32::from);
        (0..columns * rows).filter_map(move |n| Cell::new(n % columns + 1, n / columns + 1))
    }

    pub fn draw(
        &self,
        now: &Snapshot<'_>,
        ghost: Option<&Snapshot<'_>>,
        causes: &[&Cause],
        overlays: Overlays,
    ) -> Drawing {
        let mut drawing = Drawing::new(self.size());
        self.board(&mut drawing, now.state, overlays);
        for axis in 0..2 {
            self.axis(&mut drawing, axis, now, overlays);
        }
        if overlays.path {
            if let Some(ghost) = ghost {
                self.path(&mut drawing, ghost.state, GHOST, true);
            }
            self.path(&mut drawing, now.state, self.scan_colour(), false);
        }
        self.stones(&mut drawing, now.state, overlays);
        self.reloader(&mut drawing, now.state);
        if overlays.path {
            self.visit_numbers(&mut drawing, now.state);
        }
        if let Some(ghost) = ghost {
            self.ghost(&mut drawing, ghost, now.state);
        }
        self.carriage(&mut drawing, now);
        if overlays.reported {
            self.reported(&mut drawing, now);
        }
        drawing.mark(causes, |cell| self.centre(cell), self.pitch);
        drawing
    }

    /// The colour of the scan's path. It is paler on a dark board.
    fn scan_colour(&self) -> Rgba {
        let is_dark = against(lego(self.layout.board)) == WHITE;
        if is_dark { mix(SCAN, WHITE, 0.7) } else { SCAN }
    }

    fn stone_colour(&self, stone: &Stone) -> Rgba {
        lego(if stone.by_human { self.layout.human } else { self.layout.robot })
    }

    fn ball_radius(&self) -> f32 {
        self.layout.ball_diameter as f32 / 2.0
    }

    fn spot_radius(&self) -> f32 {
        self.layout.spot_diameter as f32 / 2.0
    }

    /// Returns the centres of the dropper and of the sensor's spot.
    fn head(&self, frame: &GantryFrame) -> [Point; 2] {
        let spot = [0, 1].map(|axis| frame.position[axis] + self.layout.sensor[axis]);
        [frame.position, spot].map(|place| self.at(place.map(|along| along as f32)))
    }
}
