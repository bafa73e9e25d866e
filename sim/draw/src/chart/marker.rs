//! The marks of a chart's points. Each series has its own shape as well as its own colour.

use crate::{Drawing, Point, Rgba, palette};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Disc,
    Square,
    Triangle,
    Diamond,
    Ring,
    Wedge,
    Plus,
    Dash,
    /// Reserved for failures.
    Cross,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Marker(pub Symbol, pub Rgba);

impl Marker {
    pub const FAILED: Self = Self(Symbol::Cross, palette::FAILED);

    pub fn draw(self, drawing: &mut Drawing, centre @ [x, y]: Point, radius: f32) {
        let Self(symbol, colour) = self;
        let at = |[dx, dy]: Point| [x + dx * radius, y + dy * radius];
        let mut strokes = |ends: &[Point]| {
            for &[dx, dy] in ends {
                drawing.line([[dx, dy], [-dx, -dy]].map(at), 2.0, colour);
            }
        };
        match symbol {
            Symbol::Plus => strokes(&[[1.3, 0.0], [0.0, 1.3]]),
            Symbol::Cross => strokes(&[[1.0, 1.0], [1.0, -1.0]]),
            Symbol::Disc => drawing.disc(centre, radius, colour),
            Symbol::Ring => drawing.ring(centre, radius, 1.8, colour),
            Symbol::Square => drawing.rectangle(at([-0.95; 2]), at([0.95; 2]), 0.0, colour),
            Symbol::Dash => drawing.rectangle(at([-1.5, -0.5]), at([1.5, 0.5]), 0.0, colour),
            Symbol::Triangle => {
                drawing.polygon([[0.0, -1.4], [1.3, 0.9], [-1.3, 0.9]].map(at), colour)
            }
            Symbol::Wedge => {
                drawing.polygon([[0.0, 1.4], [-1.3, -0.9], [1.3, -0.9]].map(at), colour)
            }
            Symbol::Diamond => {
                drawing.polygon([[0.0, -1.4], [1.4, 0.0], [0.0, 1.4], [-1.4, 0.0]].map(at), colour);
            }
        }
    }
}
