//! Drawing on the brick's screen.

use serde::{Deserialize, Serialize};

/// Pixels across the screen.
pub const SCREEN_WIDTH: usize = 100;
/// Pixels up the screen.
pub const SCREEN_HEIGHT: usize = 64;
/// Lines of text, each 8 pixels high.
pub const SCREEN_LINES: usize = 8;
/// Characters in a line, each 6 pixels wide.
pub const SCREEN_COLUMNS: usize = 16;

/// A pixel, counted from the bottom left. What falls off the screen is not drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Point {
    pub x: i16,
    pub y: i16,
}

/// What drawing does to a pixel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Ink {
    Set,
    Clear,
    Invert,
}

/// One change to the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Draw<'a> {
    /// Blanks the whole screen.
    Clear,
    /// Replaces a whole line of text; line 0 is the top one.
    TextLine { line: u8, text: &'a str },
    /// Writes over what is there; `at` is the top left pixel. Big text is twice the size.
    Text { at: Point, text: &'a str, big: bool },
    /// Moves everything up by one line of text, and blanks the bottom line.
    Scroll,
    /// A straight line, including both ends. If they are the same, it is one pixel.
    Line { from: Point, to: Point, ink: Ink },
    /// The rectangle between two opposite corners.
    Rectangle { from: Point, to: Point, ink: Ink, filled: bool },
    /// The ellipse within that rectangle.
    Ellipse { from: Point, to: Point, ink: Ink, filled: bool },
}
