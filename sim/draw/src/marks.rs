//! Marking causes on a board. A mark has a dark edge, so that it shows on any colour.

use boardbench_hal::Cell;

use crate::{
    Drawing, Point, Rgba,
    cause::{Cause, Severity},
    palette::{BLACK, CALIBRATION, FAILED},
};

/// The corners of the frames, in cells from the centre.
const SQUARE: [Point; 4] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
const DIAMOND: [Point; 4] = [[0.0, -0.58], [0.58, 0.0], [0.0, 0.58], [-0.58, 0.0]];

impl Drawing {
    /// Frames each cause's cells: an error's with a square, and a warning's with a diamond.
    pub(crate) fn mark(&mut self, causes: &[&Cause], centre: impl Fn(Cell) -> Point, pitch: f32) {
        for cause in causes {
            let (colour, corners) = match cause.severity {
                Severity::Warning => (CALIBRATION, DIAMOND),
                Severity::Error => (FAILED, SQUARE),
            };
            let centres: Vec<_> = cause.cells.iter().map(|&cell| centre(cell)).collect();
            for &[x, y] in &centres {
                let frame = [0, 1, 2, 3, 0, 1]
                    .map(|n| [x + corners[n][0] * pitch, y + corners[n][1] * pitch]);
                self.edged_line(&frame, pitch, colour);
            }
            if let ("misdrop", &[aim, landed]) = (cause.kind.as_str(), &centres[..]) {
                self.edged_line(&[aim, landed], pitch, colour);
                self.disc(landed, pitch * 0.14, colour);
            }
        }
    }

    fn edged_line(&mut self, points: &[Point], pitch: f32, colour: Rgba) {
        self.line(points.iter().copied(), pitch * 0.16, BLACK);
        self.line(points.iter().copied(), pitch * 0.09, colour);
    }
}
