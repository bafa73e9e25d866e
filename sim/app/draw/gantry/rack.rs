//! An axis's rack, with its pins or lines and the sensor that finds them.
//!
//! The real frame's shape is not known, so each rack is drawn beside the board, with a line from
//! its sensor to the carriage.

use std::time::Duration;

use boardbench_hal::nxt::Colour;

use super::{FRAME, Overlays, Snapshot, TopView};
use crate::draw::{
    Anchor, Drawing, Point,
    palette::{BEAM, BLACK, CALIBRATION, CASE, CONTACT, FAILED, ORANGE, PLASTIC, faded, lego},
};

const TOOTH_PITCH: f32 = 3.2;
/// Distances outwards from the edge of the carriage's travel.
const SWITCH: f32 = 5.0;
const PINS: f32 = 11.5;
const RACK: f32 = 15.0;
const MARKS: f32 = 19.0;
/// How long a calibration's ring spreads.
const FLASH: Duration = Duration::from_millis(1500);

impl TopView<'_> {
    pub(super) fn rack(
        &self,
        drawing: &mut Drawing,
        axis: usize,
        now: &Snapshot<'_>,
        overlays: Overlays,
    ) {
        self.beam(drawing, axis);
        for &(number, low, high) in &self.layout.pins[axis] {
            let edges = [low as f32, high as f32];
            self.pin(drawing, axis, number, edges, now);
            if overlays.calibrations {
                self.calibrations(drawing, axis, number, edges[0].midpoint(edges[1]), now);
            }
        }
        self.sensor(drawing, axis, now);
    }

    /// Returns the point at `along` on an axis's rack, and `out` millimetres outside the carriage's
    /// travel.
    fn beside(&self, axis: usize, along: f32, out: f32) -> Point {
        self.at(if axis == 0 { [along, self.low[1] - out] } else { [self.low[0] - out, along] })
    }

    fn beam(&self, drawing: &mut Drawing, axis: usize) {
        let at = |along, out| self.beside(axis, along, out);
        let [start, end] = self.layout.travel[axis].map(|stop| stop as f32);
        drawing.rectangle(at(start, PINS - 1.5), at(end, RACK + 2.0), 1.0, BEAM);
        let teeth = (0..2000u16).map(|n| start + 1.0 + f32::from(n) * TOOTH_PITCH);
        for tooth in teeth.take_while(|&tooth| tooth + 2.4 < end) {
            let corners = [(0.0, 1.5), (2.4, 1.5), (1.7, 4.2), (0.7, 4.2)];
            drawing.polygon(corners.map(|(along, out)| at(tooth + along, RACK + out)), BEAM);
        }
        if self.layout.lines[axis].is_some() {
            let strip = lego(self.layout.board);
            drawing.rectangle(at(start, PINS - 5.0), at(end, PINS + 4.0), 0.5, strip);
        }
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
        let colour = if is_near && now.frame.touch[axis] {
            CONTACT
        } else if missed.any(|&(other, pin)| (other as usize, pin) == (axis, number)) {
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
        } else {
            let (length, colour) = if is_touching { (3.2, CONTACT) } else { (4.6, ORANGE) };
            let tip = [(-1.8, 0.8), (1.8, 0.8), (0.0, length)];
            drawing.polygon(tip.map(|(along, out)| at(along, SWITCH + out)), colour);
        }
    }
}
