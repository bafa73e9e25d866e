//! An axis's beam, and what drives the carriage along it.

use boardbench_gantry::Drive;

use super::{FRAME, TopView, axis::PINS};
use crate::{
    Drawing,
    palette::{BEAM, CASE},
};

const TOOTH_PITCH: f32 = 3.2;
/// Distances outwards from the edge of the carriage's travel.
const BEAM_EDGE: f32 = 17.0;
const DRIVE: f32 = 19.5;
const PULLEY_RADIUS: f32 = 2.0;

impl TopView<'_> {
    pub(super) fn drive(&self, drawing: &mut Drawing, axis: usize, carriage: f32) {
        let at = |along, out| self.beside(axis, along, out);
        let [start, end] = self.layout.travel[axis].map(|stop| stop as f32);
        drawing.rectangle(at(start, PINS - 1.5), at(end, BEAM_EDGE), 1.0, BEAM);
        let teeth = (0..2000u16).map(|n| start + 1.0 + f32::from(n) * TOOTH_PITCH);
        let teeth = teeth.take_while(|&tooth| tooth + 2.4 < end);
        match self.layout.drives[axis] {
            Drive::Rack => {
                for tooth in teeth {
                    let corners = [(0.0, -0.5), (2.4, -0.5), (1.7, 2.2), (0.7, 2.2)];
                    let corners = corners.map(|(along, out)| at(tooth + along, BEAM_EDGE + out));
                    drawing.polygon(corners, BEAM);
                }
            }
            Drive::Belt => {
                let pulleys = [start + PULLEY_RADIUS, end - PULLEY_RADIUS];
                for side in [-PULLEY_RADIUS, PULLEY_RADIUS] {
                    drawing.line(pulleys.map(|along| at(along, DRIVE + side)), 0.6, FRAME);
                }
                for pulley in pulleys {
                    drawing.disc(at(pulley, DRIVE), PULLEY_RADIUS, CASE);
                }
            }
            Drive::Wheel => {
                let [from, to] = [at(carriage - 6.0, DRIVE - 2.0), at(carriage + 6.0, DRIVE + 2.0)];
                drawing.rectangle(from, to, 1.5, FRAME);
            }
            Drive::Screw => {
                drawing.line([at(start, DRIVE), at(end, DRIVE)], 1.6, BEAM);
                for thread in teeth {
                    drawing.line(
                        [at(thread, DRIVE - 1.8), at(thread + 1.6, DRIVE + 1.8)],
                        0.8,
                        FRAME,
                    );
                }
            }
        }
    }
}
