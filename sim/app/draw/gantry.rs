//! The gantry from above, to scale. A unit is a millimetre, and the human sits at the bottom.
//!
//! The real frame's shape is not known, so each rack is drawn beside the board, with a line from
//! its touch sensor or its line sensor to the carriage.

use std::time::Duration;

use boardbench_hal::{Cell, Instant, nxt::Colour};
use boardbench_harness::recording::{GantryFrame, GantryReplay, Gauge, Layout};

use super::{
    Anchor, Drawing, Point,
    palette::{
        self, BEAM, BELIEF, BLACK, CALIBRATION, CONTACT, FAILED, FAINT, GHOST, PLASTIC, SCAN,
        WHITE, faded, lego, mix,
    },
    story::Story,
};

const STUD_PITCH: f32 = 8.0;
const TOOTH_PITCH: f32 = 3.2;
/// From the edge of the carriage's reach, outwards.
const SWITCH: f32 = 5.0;
const PINS: f32 = 11.5;
const RACK: f32 = 15.0;
const MARKS: f32 = 19.0;
const MARGIN: f32 = 23.0;
const FRAME: super::Ink = palette::rgb(0x59606d);
/// How long a calibration's ring spreads.
const FLASH: Duration = Duration::from_millis(1500);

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
        let is_moving = (0..2).any(|motor| gantry.read(Gauge::Speed(motor), time).abs() > 30.0);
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

    /// A place along an axis's rack, so far outside the carriage's reach.
    fn beside(&self, axis: usize, along: f32, out: f32) -> Point {
        self.at(if axis == 0 { [along, self.low[1] - out] } else { [self.low[0] - out, along] })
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

    fn board(&self, drawing: &mut Drawing, story: &Story, overlays: Overlays) {
        let (plain, half) = (lego(self.layout.board), self.pitch / 2.0);
        let far = self.pitch * f32::from(self.layout.size) + half;
        drawing.rectangle(
            self.at([half - 0.6; 2]),
            self.at([far + 0.6; 2]),
            1.0,
            mix(plain, BLACK, 0.22),
        );
        let studs = (self.pitch / STUD_PITCH).floor().clamp(0.0, 4.0) as u8;
        for cell in self.cells() {
            let is_read = overlays.cells_read && story.scan.iter().any(|&(read, _)| read == cell);
            let (plate, [x, y]) =
                (if is_read { mix(plain, SCAN, 0.2) } else { plain }, self.centre(cell));
            drawing.rectangle(
                [x - half + 0.25, y - half + 0.25],
                [x + half - 0.25, y + half - 0.25],
                0.5,
                plate,
            );
            for stud in 0..studs * studs {
                let [dx, dy] = [stud % studs, stud / studs]
                    .map(|n| (f32::from(2 * n + 1) - f32::from(studs)) * STUD_PITCH / 2.0);
                drawing.disc([x + dx + 0.25, y + dy + 0.35], 2.45, mix(plate, BLACK, 0.1));
                drawing.disc([x + dx, y + dy], 2.3, mix(plate, WHITE, 0.3));
            }
        }
        for n in 1..=self.layout.size {
            let along = f32::from(n) * self.pitch;
            let name = char::from(b'a'.wrapping_add(n - 1));
            drawing.text(
                self.at([along, far + self.letter]),
                self.letter,
                Anchor::Middle,
                FAINT,
                name,
            );
            drawing.text(
                self.at([far + self.letter * 1.1, along]),
                self.letter,
                Anchor::Middle,
                FAINT,
                n,
            );
        }
    }

    fn rack(&self, drawing: &mut Drawing, axis: usize, now: &Moment<'_>, overlays: Overlays) {
        let at = |along, out| self.beside(axis, along, out);
        let [start, end] = self.layout.travel[axis].map(|stop| stop as f32);
        drawing.rectangle(at(start, PINS - 1.5), at(end, RACK + 2.0), 1.0, BEAM);
        for tooth in (0..2000u16)
            .map(|n| start + 1.0 + f32::from(n) * TOOTH_PITCH)
            .take_while(|&tooth| tooth + 2.4 < end)
        {
            let corners = [(0.0, 1.5), (2.4, 1.5), (1.7, 4.2), (0.7, 4.2)];
            drawing.polygon(corners.map(|(along, out)| at(tooth + along, RACK + out)), BEAM);
        }
        let lines = self.layout.lines[axis];
        if lines.is_some() {
            let strip = lego(self.layout.board);
            drawing.rectangle(at(start, PINS - 5.0), at(end, PINS + 4.0), 0.5, strip);
        }
        let (here, is_touching) = (now.frame.position[axis] as f32, now.frame.touch[axis]);
        for &(number, low, high) in &self.layout.pins[axis] {
            let (low, high) = (low as f32, high as f32);
            let middle = (low + high) / 2.0;
            let is_this = |other: usize, pin: i32| other == axis && pin == number;
            let ink = match () {
                () if is_touching && (here - middle).abs() < self.pitch / 2.0 => CONTACT,
                () if now
                    .story
                    .missed_pins
                    .iter()
                    .any(|&(other, pin)| is_this(other as usize, pin)) =>
                {
                    FAILED
                }
                () => lines.map_or(PLASTIC, |(_, colour)| lego(colour)),
            };
            match lines.map(|(width, _)| width as f32 / 2.0) {
                Some(half) => {
                    let [from, to] = [at(middle - half, PINS - 5.0), at(middle + half, PINS + 4.0)];
                    drawing.rectangle(from, to, 0.0, ink);
                }
                None => drawing.rectangle(at(low, PINS - 3.5), at(high, PINS + 2.5), 1.2, ink),
            }
            let mut calibrations = now
                .story
                .calibrations
                .iter()
                .filter(|&&(other, pin, _)| is_this(other as usize, pin));
            let count = calibrations.clone().count();
            if let Some(&(.., time)) = calibrations.next_back().filter(|_| overlays.calibrations) {
                drawing.disc(at(middle, MARKS), 3.4, CALIBRATION);
                drawing.text(at(middle, MARKS), 5.0, Anchor::Middle, BLACK, count);
                let age = (now.time - time).as_secs_f32() / FLASH.as_secs_f32();
                if age < 1.0 {
                    drawing.ring(
                        at(middle, PINS),
                        5.0 + 7.0 * age,
                        1.2,
                        faded(CALIBRATION, 1.0 - age),
                    );
                }
            }
        }
        drawing.rectangle(
            at(here - 4.0, SWITCH - 3.5),
            at(here + 4.0, SWITCH + 1.0),
            1.0,
            palette::rgb(0xd9dce1),
        );
        let (switch, dropper) = (at(here, SWITCH - 3.5), self.head(&now.frame)[0]);
        let rim = self.layout.ball_diameter as f32 / 2.0 + 1.0;
        let rim =
            if axis == 0 { [dropper[0], dropper[1] + rim] } else { [dropper[0] - rim, dropper[1]] };
        drawing.line([switch, rim], 0.9, faded(FRAME, 0.7));
        if lines.is_some() {
            let (spot, radius) = (at(here, PINS - 0.5), self.layout.spot_diameter as f32 / 2.0);
            drawing.ring(spot, radius, 1.5, FRAME);
            drawing.ring(spot, radius, 0.6, lego(Colour::Red));
            return;
        }
        let tip = [(-1.8, 0.8), (1.8, 0.8), (0.0, if is_touching { 3.2 } else { 4.6 })];
        drawing.polygon(
            tip.map(|(along, out)| at(here + along, SWITCH + out)),
            if is_touching { CONTACT } else { palette::rgb(0xf5821f) },
        );
    }

    /// `shift` moves it aside, in cells, so that two paths both show.
    fn path(&self, drawing: &mut Drawing, story: &Story, ink: super::Ink, shift: f32) {
        let points = Vec::from_iter(
            story.scan.iter().map(|&(cell, _)| self.centre(cell).map(|at| at + shift * self.pitch)),
        );
        points.windows(2).for_each(|leg| drawing.line([leg[0], leg[1]], 0.8, faded(ink, 0.85)));
        points.iter().for_each(|&point| drawing.disc(point, 1.2, ink));
    }

    /// The first visit's number, in the corner of each cell that was read.
    fn order(&self, drawing: &mut Drawing, story: &Story) {
        let ink = mix(SCAN, palette::against(lego(self.layout.board)), 0.45);
        for (index, &(cell, _)) in story.scan.iter().enumerate() {
            let is_new = story.scan.iter().position(|&(other, _)| other == cell) == Some(index);
            if is_new && story.stones.iter().all(|stone| stone.cell != cell) {
                let [x, y] = self.centre(cell);
                drawing.text(
                    [x - self.pitch * 0.43, y - self.pitch * 0.29],
                    self.pitch * 0.3,
                    Anchor::Start,
                    ink,
                    index + 1,
                );
            }
        }
    }

    fn stones(&self, drawing: &mut Drawing, story: &Story, overlays: Overlays) {
        let radius = self.layout.ball_diameter as f32 / 2.0;
        for stone in &story.stones {
            let ink = lego(if stone.by_human { self.layout.human } else { self.layout.robot });
            let [x, y] = self.centre(stone.cell);
            drawing.disc([x + 0.5, y + 0.7], radius, faded(BLACK, 0.3));
            drawing.ball([x, y], radius, ink);
            if overlays.numbers {
                drawing.text(
                    [x, y],
                    radius * 0.85,
                    Anchor::Middle,
                    palette::against(ink),
                    stone.number,
                );
            }
        }
    }

    /// The square in which the dropper opens it, and the balls that it has left.
    fn reloader(&self, drawing: &mut Drawing, story: &Story) {
        let Some(reloader) = self.layout.reloader else { return };
        let ([x, y], reach) = (self.at(reloader.place.map(|at| at as f32)), reloader.reach as f32);
        let left = story.magazine.unwrap_or(reloader.balls);
        let ink = if left > 0 { lego(self.layout.robot) } else { BEAM };
        drawing.rectangle([x - reach, y - reach], [x + reach, y + reach], 1.0, PLASTIC);
        drawing.ball([x, y], 5.2, ink);
        drawing.text([x, y], 5.0, Anchor::Middle, palette::against(ink), left);
    }

    /// The middle of the dropper, and of the sensor's spot.
    fn head(&self, frame: &GantryFrame) -> [Point; 2] {
        let spot = [0, 1].map(|axis| frame.position[axis] + self.layout.sensor[axis]);
        [frame.position, spot].map(|place| self.at(place.map(|along| along as f32)))
    }

    fn ghost(&self, drawing: &mut Drawing, ghost: &Moment<'_>) {
        let ([dropper, spot], radius) =
            (self.head(&ghost.frame), self.layout.ball_diameter as f32 / 2.0);
        drawing.ring(dropper, radius + 1.0, 1.2, GHOST);
        drawing.ring(spot, self.layout.spot_diameter as f32 / 2.0, 0.7, GHOST);
        ghost
            .story
            .stones
            .iter()
            .for_each(|stone| drawing.ring(self.centre(stone.cell), radius + 0.4, 0.4, GHOST));
    }

    /// What the colour sensor last read, while it is still over that cell.
    pub(crate) fn reading(&self, now: &Moment<'_>) -> Option<Colour> {
        let (&(cell, colour), [_, spot]) = (now.story.scan.last()?, self.head(&now.frame));
        (0..2).all(|n| (self.centre(cell)[n] - spot[n]).abs() < self.pitch / 2.0).then_some(colour)
    }

    fn carriage(&self, drawing: &mut Drawing, now: &Moment<'_>) {
        let ([dropper, spot], radius) =
            (self.head(&now.frame), self.layout.ball_diameter as f32 / 2.0);
        let (frame, reach) = (FRAME, radius + 3.0);
        let [left, top] = [0, 1].map(|n| dropper[n].min(spot[n]) - reach);
        let [right, bottom] = [0, 1].map(|n| dropper[n].max(spot[n]) + reach);

        for (from, to) in [
            ([left, top], [right, top]),
            ([left, bottom], [right, bottom]),
            ([left, top], [left, bottom]),
            ([right, top], [right, bottom]),
        ] {
            drawing.rectangle(from.map(|at| at - 1.0), to.map(|at| at + 1.0), 1.0, frame);
        }
        drawing.ring(dropper, radius + 1.0, 1.8, frame);
        drawing.ring(dropper, radius + 1.0, 0.7, lego(self.layout.robot));

        let spot_radius = self.layout.spot_diameter as f32 / 2.0;
        self.reading(now)
            .into_iter()
            .for_each(|colour| drawing.disc(spot, spot_radius, lego(colour)));
        drawing.ring(spot, spot_radius, 1.5, frame);
        drawing.ring(spot, spot_radius, 0.6, WHITE);
    }

    fn belief(&self, drawing: &mut Drawing, now: &Moment<'_>) {
        if let Some(cell) = now.story.aim {
            drawing.ring(self.centre(cell), self.pitch * 0.3, 0.9, BELIEF);
        }
        let Some(believed) = now.story.belief else { return };
        let inside = |axis: usize| {
            (f32::from(believed[axis]) * self.pitch).clamp(self.low[axis], self.high[axis])
        };
        let ([x, y], arm) = (self.at([inside(0), inside(1)]), self.pitch * 0.22);
        // Firmware notes its place when it arrives, so on the way the cross is only out of date.
        let ink = faded(BELIEF, if now.is_moving { 0.45 } else { 1.0 });
        if !now.is_moving {
            drawing.line([[x, y], self.head(&now.frame)[0]], 0.5, ink);
        }
        drawing.line([[x - arm, y], [x + arm, y]], 1.2, ink);
        drawing.line([[x, y - arm], [x, y + arm]], 1.2, ink);
    }
}
