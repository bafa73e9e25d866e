//! What an eye makes of the matrix: a brightness for each LED, and a colour for each dot.

use std::{fmt, str::FromStr};

use serde::{Serialize, Serializer};

/// An LED dimmer than this share of the brightest is taken for dark.
const LIT_SHARE: f32 = 0.04;
/// An LED dimmer than this share of the other in its dot does not change the dot's colour.
const TINT_SHARE: f32 = 0.2;

/// The dots that look lit: a bit for each, by rows from the top left. Both colours make orange.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Dots {
    pub red: u64,
    pub green: u64,
    /// Dots of which nothing is known, or nothing is asked.
    pub unknown: u64,
}

/// Why a text is not a picture.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DotsError {
    #[error("a picture has 8 lines, and this has {0}")]
    Lines(usize),
    #[error("line {line} of the picture has {dots} dots, not 8")]
    Width { line: usize, dots: usize },
    #[error("line {line} of the picture has `{mark}`; write . R G O, or ? for any")]
    Mark { line: usize, mark: char },
}

impl Dots {
    /// `.`, `R`, `G`, `O` or `?`, for the dot with this bit.
    pub fn mark(self, bit: u64) -> char {
        match [self.unknown, self.red, self.green].map(|dots| dots & bit != 0) {
            [true, ..] => '?',
            [_, true, true] => 'O',
            [_, true, _] => 'R',
            [_, _, true] => 'G',
            _ => '.',
        }
    }

    /// Eight lines of marks.
    pub fn lines(self) -> [String; 8] {
        std::array::from_fn(|row| (0..8).map(|x| self.mark(1 << (8 * row + x))).collect())
    }
}

/// Blank lines and spaces are skipped, and either case will do.
impl FromStr for Dots {
    type Err = DotsError;

    fn from_str(text: &str) -> Result<Self, DotsError> {
        let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
        if lines.len() != 8 {
            return Err(DotsError::Lines(lines.len()));
        }
        let mut dots = Self::default();
        for (row, text) in lines.into_iter().enumerate() {
            let marks = Vec::from_iter(text.chars().filter(|mark| !mark.is_whitespace()));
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
            line.chars().try_for_each(|mark| write!(f, " {mark}"))?;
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
    /// `light` is the red and the green of each dot. `accustomed` is the brightness that the eye is used to, beside which a fading picture
    /// goes dark.
    pub fn new(light: [[f32; 2]; 64], accustomed: f32, unknown: u64) -> Self {
        let brightest =
            light.as_flattened().iter().fold(accustomed.max(1e-9), |most, &one| most.max(one));
        let mut dots = Dots { unknown, ..Dots::default() };
        for (dot, [red, green]) in light.into_iter().enumerate() {
            let least = (LIT_SHARE * brightest).max(TINT_SHARE * red.max(green));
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

/// The colour of a dot's red and green light, where `full` is the brightest that can be shown. The
/// two add before they are encoded. Real LEDs lie outside sRGB, so the primaries are chosen to tell
/// apart well.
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
