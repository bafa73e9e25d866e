//! An axis's pins or lines, its limit switches and its sensors.
//!
//! The real frame's shape is not known, so each axis is drawn beside the board, with a line from
//! its sensor to the carriage.

use std::time::Duration;

use boardbench_hal::nxt::Colour;

use super::{FRAME, Overlays, Snapshot, TopView};
use crate::{
    Anchor, Drawing, Point,
    palette::{BLACK, CALIBRATION, CASE, CONTACT, FAILED, ORANGE, PLASTIC, WHITE, faded, lego},
};

/// Distances outwards from the edge of the carriage's travel.
const SWITCH: f32 = 5.0;
pub(super) const PINS: f32 = 11.5;
const MARKS: f32 = 19.0;
/// How long a calibration's ring spreads.
const FLASH: Duration = Duration::from_millis(1500);

impl TopView<'_> {
    pub(super) fn axis(
        &self,
        drawing: &mut Drawing,
        axis: usize,
        now: &Snapshot<'_>,
        overlays: Overlays,
    ) {
        self.drive(drawing, axis, now.frame.position[axis] as f32);
        if self.layout.lines[axis].is_some() {
            let [start, end] = self.layout.travel[axis].map(|stop| stop as f32);
            let [from, to] =
                [self.beside(axis, start, PINS - 5.0), self.beside(axis, end, PINS + 4.0)];
            drawing.rectangle(from, to, 0.5, lego(self.layout.board));
        }
        for &(number, low, high) in &self.layout.pins[axis] {
            let edges = [low as f32, high as f32];
            self.pin(drawing, axis, number, edges, now);
            if overlays.calibrations {
                self.calibrations(drawing, axis, number, edges[0].midpoint(edges[1]), now);
            }
        }
        self.limit_switches(drawing, axis, now);
        self.ultrasonic(drawing, axis, now);
        self.sensor(drawing, axis, now);
    }

    /// Draws each limit switch with its tip where it closes.
    fn limit_switches(&self, drawing: &mut Drawing, axis: usize, now: &Snapshot<'_>) {
        for (end, outwards) in [(0, -1.0), (1, 1.0)] {
            let Some(place) = self.layout.limits[axis][end] else { continue };
            let at =
                |along: f32, out| self.beside(axis, place as f32 + outwards * along, PINS + out);
            let colour = if now.frame.limits[axis][end] { CONTACT } else { ORANGE };
            drawing.polygon([at(0.0, 0.0), at(3.2, -2.0), at(3.2, 2.0)], colour);
            drawing.rectangle(at(3.0, -3.0), at(8.0, 3.0), 1.0, CASE);
        }
    }

    /// Draws the ultrasonic sensor's beam towards its target, which is usually out of the picture.
    fn ultrasonic(&self, drawing: &mut Drawing, axis: usize, now: &Snapshot<'_>) {
        let Some(target) = self.layout.ultrasonic_targets[axis] else { return };
        let here = now.frame.position[axis];
        let towards = (target - here).signum() as f32;
        let at =
            |along: f32, out| self.beside(axis, here as f32 + towards * along, SWITCH - 1.25 + out);
        for (along, half) in [(5.5, 1.2), (7.5, 2.0), (9.5, 2.8)] {
            drawing.line(
                [at(along, -half), at(along + half / 3.0, 0.0), at(along, half)],
                0.6,
                CASE,
            );
        }
    }

    /// Returns the point at `along` on an axis, and `out` millimetres outside the carriage's
    /// travel.
    pub(super) fn beside(&self, axis: usize, along: f32, out: f32) -> Point {
        self.at(if axis == 0 { [along, self.low[1] - out] } else { [self.low[0] - out, along] })
    }

    /// Draws a pin, or the line that replaces it on an axis with lines.
    fn pin(
        &self,
        drawing: &mut Drawing,
        axis: usize,
        number: i32,
        [low, high]: [f32; 2],
        now: &Snapshot<'_>,
    ) {
        let at = |along, out| self.beside(axis, along, out);
        let (lines, middle) = (self.layout.lines[axis], low.midpoint(high));
        let is_near = (now.frame.position[axis] as f32 - middle).abs() < self.pitch / 2.0;
        let mut missed = now.state.missed_pins.iter();
        let is_missed = missed.any(|&(other, pin)| (other as usize, pin) == (axis, number));
        let colour = if is_near && now.frame.touch[axis] {
            CONTACT
        } else if is_missed {
            FAILED
        } else {
            lines.map_or(PLASTIC, |(_, colour)| lego(colour))
        };
        match lines.map(|(width, _)| width as f32 / 2.0) {
            Some(half) => {
                let [from, to] = [at(middle - half, PINS - 5.0), at(middle + half, PINS + 4.0)];
                drawing.rectangle(from, to, 0.0, colour);
            }
            None => drawing.rectangle(at(low, PINS - 3.5), at(high, PINS + 2.5), 1.2, colour),
        }
        if is_missed {
            drawing.cross(at(middle, PINS - 0.5), 3.0, 0.9, WHITE);
        }
    }

    /// Draws the number of calibrations on one pin, and a ring that spreads after the latest.
    fn calibrations(
        &self,
        drawing: &mut Drawing,
        axis: usize,
        number: i32,
        along: f32,
        now: &Snapshot<'_>,
    ) {
        let at = |out| self.beside(axis, along, out);
        let all = now.state.calibrations.iter();
        let own = all.filter(|&&(other, pin, _)| (other as usize, pin) == (axis, number));
        let Some(&(.., time)) = own.clone().next_back() else { return };
        drawing.disc(at(MARKS), 3.4, CALIBRATION);
        drawing.text(at(MARKS), 5.0, Anchor::Middle, BLACK, own.count());
        let age = (now.time - time).as_secs_f32() / FLASH.as_secs_f32();
        if age < 1.0 {
            drawing.ring(at(PINS), 5.0 + 7.0 * age, 1.2, faded(CALIBRATION, 1.0 - age));
        }
    }

    fn sensor(&self, drawing: &mut Drawing, axis: usize, now: &Snapshot<'_>) {
        let (here, is_touching) = (now.frame.position[axis] as f32, now.frame.touch[axis]);
        let at = |along: f32, out| self.beside(axis, here + along, out);
        drawing.rectangle(at(-4.0, SWITCH - 3.5), at(4.0, SWITCH + 1.0), 1.0, CASE);
        let ([[x, y], _], radius) = (self.head(&now.frame), self.ball_radius() + 1.0);
        let rim = if axis == 0 { [x, y + radius] } else { [x - radius, y] };
        drawing.line([at(0.0, SWITCH - 3.5), rim], 0.9, faded(FRAME, 0.7));
        if self.layout.lines[axis].is_some() {
            drawing.ring(at(0.0, PINS - 0.5), self.spot_radius(), 1.5, FRAME);
            drawing.ring(at(0.0, PINS - 0.5), self.spot_radius(), 0.6, lego(Colour::Red));
        } else if !self.layout.pins[axis].is_empty() {
            let (length, colour) = if is_touching { (3.2, CONTACT) } else { (4.6, ORANGE) };
            let tip = [(-1.8, 0.8), (1.8, 0.8), (0.0, length)];
            drawing.polygon(tip.map(|(along, out)| at(along, SWITCH + out)), colour);
        }
    }
}
