//! Marking causes on a board. A mark has a dark edge, so that it shows on any colour.

use boardbench_hal::Cell;

use crate::{
    Anchor, Drawing, Point, Rgba, Shape,
    cause::{Cause, Severity},
    palette::{BLACK, CALIBRATION, FAILED},
};

/// The corners of the frames, in cells from the centre.
const SQUARE: [Point; 4] = [[-0.54, -0.54], [0.54, -0.54], [0.54, 0.54], [-0.54, 0.54]];
const DIAMOND: [Point; 4] = [[0.0, -0.58], [0.58, 0.0], [0.0, 0.58], [-0.58, 0.0]];

impl Drawing {
    /// Frames each cause's cells, and names the latest error and the latest warning.
    pub(crate) fn mark(
        &mut self,
        causes: &[&Cause],
        centre: impl Fn(Cell) -> Point,
        pitch: f32,
        font_size: f32,
    ) {
        let mut labels = Vec::new();
        // An error has a square and a warning a diamond, with its label on the other side.
        for (severity, colour, corners, side) in [
            (Severity::Warning, CALIBRATION, DIAMOND, 1.0),
            (Severity::Error, FAILED, SQUARE, -1.0),
        ] {
            let own = causes.iter().filter(|it| it.severity == severity && !it.cells.is_empty());
            for cause in own.clone() {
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
            labels.extend(own.clone().next_back().and_then(|cause| {
                let centres = cause.cells.iter().map(|&cell| centre(cell));
                let [x, y] = centres.max_by(|a, b| (a[1] * side).total_cmp(&(b[1] * side)))?;
                Some(([x, y + side * (0.62 * pitch + 0.7 * font_size)], colour, &cause.kind))
            }));
        }
        for (place, colour, text) in labels {
            self.label(place, font_size, colour, text);
        }
    }

    fn edged_line(&mut self, points: &[Point], pitch: f32, colour: Rgba) {
        self.line(points.iter().copied(), pitch * 0.15, BLACK);
        self.line(points.iter().copied(), pitch * 0.08, colour);
    }

    fn label(&mut self, centre: Point, size: f32, colour: Rgba, text: &str) {
        let half = [size * (0.27 * text.chars().count() as f32 + 0.5), size * 0.7];
        let [x, y] = [0, 1].map(|n| centre[n].min(self.size[n] - half[n]).max(half[n]));
        let corner = |side: f32| [x + side * half[0], y + side * half[1]];
        // The window draws all text over all shapes, so a number under the label would show through.
        self.shapes.retain(|(shape, _)| match shape {
            Shape::Text { at, size, .. } => {
                (0..2).any(|n| (at[n] - [x, y][n]).abs() > half[n] + size * 0.3)
            }
            _ => true,
        });
        self.rectangle(corner(-1.0), corner(1.0), size * 0.3, colour);
        self.text([x, y], size, Anchor::Middle, BLACK, text);
    }
}
