//! How the LED matrix looks to the eye: a brightness for each LED, and a colour for each dot.

use std::{fmt, str::FromStr};

use serde::{Serialize, Serializer};

/// An LED dimmer than this fraction of the brightest one counts as dark.
const LIT_FRACTION: f32 = 0.04;
/// An LED dimmer than this fraction of the other LED in its dot does not change the dot's colour.
const TINT_FRACTION: f32 = 0.2;

/// The dots that look lit, as bit masks with one bit for each dot, row by row from the top left. A
/// dot that is both red and green looks orange.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Dots {
    /// The dots whose red LED looks lit.
    pub red: u64,
    /// The dots whose green LED looks lit.
    pub green: u64,
    /// The dots whose colour is unknown or, in an expected picture, does not matter.
    pub unknown: u64,
}

/// Why a text is not a picture.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DotsError {
    /// The text has this many lines instead of 8.
    #[error("a picture has 8 lines, and this has {0}")]
    Lines(usize),
    /// A line does not have 8 dots.
    #[error("line {line} of the picture has {dots} dots, not 8")]
    Width {
        /// The line's number, counted from 1.
        line: usize,
        /// The number of dots that it has.
        dots: usize,
    },
    /// A line has a character that stands for no colour.
    #[error("line {line} of the picture has `{mark}`; write . R G O, or ? for any")]
    Mark {
        /// The line's number, counted from 1.
        line: usize,
        /// The character.
        mark: char,
    },
}

impl Dots {
    /// The character for the dot with this bit: `.`, `R`, `G`, `O` or `?`.
    pub fn mark(self, bit: u64) -> char {
        match [self.unknown, self.red, self.green].map(|dots| dots & bit != 0) {
            [true, ..] => '?',
            [_, true, true] => 'O',
            [_, true, _] => 'R',
            [_, _, true] => 'G',
            _ => '.',
        }
    }

    /// The picture as eight lines of [marks](Self::mark).
    pub fn lines(self) -> [String; 8] {
        std::array::from_fn(|row| (0..8).map(|x| self.mark(1 << (8 * row + x))).collect())
    }
}

/// Parses eight lines of marks, ignoring case, spaces and blank lines.
impl FromStr for Dots {
    type Err = DotsError;

    fn from_str(text: &str) -> Result<Self, DotsError> {
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        if lines.len() != 8 {
            return Err(DotsError::Lines(lines.len()));
        }
        let mut dots = Self::default();
        for (row, text) in lines.into_iter().enumerate() {
            let marks: Vec<_> = text.chars().filter(|mark| !mark.is_whitespace()).collect();
            if marks.len() != 8 {
                return Err(DotsError::Width { line: row + 1, dots: marks.len() });
            }
            for (bit, mark) in (8 * row..).map(|index| 1 << index).zip(marks) {
                match mark.to_ascii_uppercase() {
                    '.' => {}
                    'R' => dots.red |= bit,
                    'G' => dots.green |= bit,
                    'O' => (dots.red, dots.green) = (dots.red | bit, dots.green | bit),
                    '?' => dots.unknown |= bit,
                    _ => return Err(DotsError::Mark { line: row + 1, mark }),
                }
            }
        }
        Ok(dots)
    }
}

/// A diagram with the columns' letters and the rows' numbers.
impl fmt::Display for Dots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  a b c d e f g h")?;
        for (number, line) in (1..).zip(self.lines()) {
            write!(f, "\n{number}")?;
            for mark in line.chars() {
                write!(f, " {mark}")?;
            }
        }
        Ok(())
    }
}

/// The matrix as it is seen at one moment. It serialises as its eight lines.
#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    /// The red and the green of each dot, in mcd.
    light: [[f32; 2]; 64],
    /// The level against which the LEDs are judged.
    brightest: f32,
    dots: Dots,
}

impl Picture {
    /// Creates a picture from the red and green light of each dot, in mcd. `adapted` is the
    /// brightness that the eye has adapted to, against which a fading picture goes dark.
    pub fn new(light: [[f32; 2]; 64], adapted: f32, unknown: u64) -> Self {
        let brightest =
            light.as_flattened().iter().fold(adapted.max(1e-9), |most, &led| most.max(led));
        let mut dots = Dots { unknown, ..Dots::default() };
        for (dot, [red, green]) in light.into_iter().enumerate() {
            let least = (LIT_FRACTION * brightest).max(TINT_FRACTION * red.max(green));
            dots.red |= u64::from(red >= least) << dot;
            dots.green |= u64::from(green >= least) << dot;
        }
        Self { light, brightest, dots }
    }

    /// Each dot's colour.
    pub fn dots(&self) -> Dots {
        self.dots
    }

    /// The red and the green of a dot, in mcd. Dots count by rows from 0 at the top left.
    pub fn light(&self, dot: usize) -> [f32; 2] {
        self.light[dot % 64]
    }

    /// A dot's colour in sRGB, relative to the brightest.
    pub fn srgb(&self, dot: usize) -> [u8; 3] {
        srgb(self.light(dot), self.brightest)
    }
}

/// The sRGB colour of a dot's red and green light, where `full` is the brightest level that can be
/// shown. The two are added before gamma encoding. Real LEDs lie outside sRGB, so the primaries are
/// chosen to be easy to tell apart.
pub fn srgb([red, green]: [f32; 2], full: f32) -> [u8; 3] {
    const PRIMARIES: [[f32; 3]; 2] = [[1.0, 0.012, 0.008], [0.12, 0.62, 0.02]];
    let mixed = [0, 1, 2].map(|c| red * PRIMARIES[0][c] + green * PRIMARIES[1][c]);
    let strongest = mixed[0].max(mixed[1]).max(f32::MIN_POSITIVE);
    let level = (red.max(green) / full).min(1.0);
    mixed.map(|channel| (255.0 * libm::powf(level * (channel / strongest), 1.0 / 2.2)) as u8)
}

impl Serialize for Picture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.dots.lines().serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_reads_the_same_however_it_is_spaced() {
        let plain = format!("R......O\n.G?.....\n{}", "........\n".repeat(6));
        let typed = format!("\r\n  r . . . . . . o\r\n\t.g?.....\r\n{}", " ........\r\n".repeat(6));
        let dots = Dots { red: 0x81, green: 0x280, unknown: 0x400 };
        assert_eq!([plain.parse(), typed.parse()], [Ok(dots), Ok(dots)]);
        assert_eq!(dots.lines().join("\n"), plain.trim());
    }

    #[test]
    fn a_wrong_picture_is_refused_with_its_line() {
        let with = |line: &str| format!("{}{line}", "........\n".repeat(7)).parse::<Dots>();
        assert_eq!(with(""), Err(DotsError::Lines(7)));
        assert_eq!(with("......."), Err(DotsError::Width { line: 8, dots: 7 }));
        assert_eq!(with("0......."), Err(DotsError::Mark { line: 8, mark: '0' }));
    }
}
