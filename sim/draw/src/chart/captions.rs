//! The title, the note and the legend of a chart, which stand above its plot.

use super::{CHAR_WIDTH, FONT_SIZE, MARGIN, Marker, shortened};
use crate::{
    Anchor, Drawing,
    palette::{FAINT, TEXT},
};

const TITLE_SIZE: f32 = 16.0;
const LINE_SPACING: f32 = 1.35;

/// The text around a plot.
#[derive(Default)]
pub struct Captions<'a> {
    pub title: &'a str,
    pub note: &'a str,
    pub x: &'a str,
    pub legend: &'a [(String, Marker)],
}

impl Captions<'_> {
    /// Draws everything but the axis's name, in as many lines as this width needs.
    pub(super) fn draw(&self, width: f32) -> Drawing {
        let (mut drawing, mut y) = (Drawing::default(), 12.0);
        for (text, size, colour) in [(self.title, TITLE_SIZE, TEXT), (self.note, FONT_SIZE, FAINT)]
        {
            let room = (width - 2.0 * MARGIN) / (CHAR_WIDTH * size / FONT_SIZE);
            for line in wrapped(text, room as usize) {
                drawing.text(
                    [MARGIN, y + size * LINE_SPACING / 2.0],
                    size,
                    Anchor::Start,
                    colour,
                    line,
                );
                y += size * LINE_SPACING;
            }
        }
        let mut x = f32::INFINITY;
        for (name, marker) in self.legend {
            let name = shortened(name);
            let length = 16.0 + name.chars().count() as f32 * CHAR_WIDTH;
            if x + length > width - MARGIN {
                (x, y) = (MARGIN, y + 20.0);
            }
            marker.draw(&mut drawing, [x + 5.0, y - 8.0], 4.5);
            drawing.text([x + 16.0, y - 8.0], FONT_SIZE, Anchor::Start, TEXT, name);
            x += length + 12.0;
        }
        Drawing { size: [width, (y + 14.0).round()], ..drawing }
    }
}

/// Breaks a text between words, into lines of at most `room` characters. A longer word is cut
/// short.
fn wrapped(text: &str, room: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split_ascii_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < room => {
                *line += &format!(" {word}");
            }
            _ => lines.push(super::cut(word, room)),
        }
    }
    lines
}
