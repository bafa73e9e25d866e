//! A colour sensor that reads one axis's grid lines, where they run on past the edge of the board.
//! It sees no ball there, and no line of the other axis.

use boardbench_core::Axis;
use boardbench_hal::nxt::ColourReading;
use boardbench_parts::{Detector, MOMENTS, Pose, Stream};

use super::{GantrySettings, line_shape::LineShape, pins::PinRow};

#[derive(Debug)]
pub(super) struct LineSensor {
    axis: Axis,
    shape: LineShape,
    exposure: f64,
    /// The levels of the board, and of a line.
    levels: [[f64; 4]; 2],
    pub(super) detector: Detector,
}

impl LineSensor {
    pub(super) fn new(gantry: &GantrySettings, axis: Axis, seed: u64) -> Self {
        let colours = [gantry.board.colour, gantry.lines.colour];
        Self {
            axis,
            shape: LineShape::of(gantry),
            exposure: gantry.colour.exposure.0,
            levels: colours.map(|colour| gantry.colour.levels.of(colour)),
            detector: gantry.detector(Stream::new(seed, &format!("{axis} lines"))),
        }
    }

    pub(super) fn read(&mut self, lines: &PinRow, pose: Pose) -> ColourReading {
        self.detector.burst().unwrap_or_else(|| {
            let (coverage, [board, line]) = (self.coverage(lines, pose), self.levels);
            let mixture = std::array::from_fn(|n| board[n] + coverage * (line[n] - board[n]));
            self.detector.measure(mixture, self.detector.brightness())
        })
    }

    /// Whether the latest sample was taken on a line.
    pub(super) fn shows_line(&self, lines: &PinRow, pose: Pose) -> bool {
        self.coverage(lines, pose) >= self.shape.covered(0.0) / 2.0
    }

    /// The fraction of the spot that lines fill, averaged over the exposure.
    fn coverage(&self, lines: &PinRow, pose: Pose) -> f64 {
        let axis = self.axis as usize;
        let (place, speed) = (pose.position[axis], pose.speed[axis]);
        let at = |moment: f64| {
            let spot = place - speed * moment * self.exposure;
            lines.centres().map(|centre| self.shape.covered(centre - spot)).sum::<f64>()
        };
        (MOMENTS.map(at).iter().sum::<f64>() / MOMENTS.len() as f64).min(1.0)
    }
}
