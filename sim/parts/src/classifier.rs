//! How the brick's firmware classifies a colour, including its integer rounding.

use boardbench_hal::nxt::{Channels, Colour};

/// The colour that the firmware reports for these calibrated levels.
pub(crate) fn classify(calibrated: Channels) -> Colour {
    let Channels { red, green, blue, blank } = calibrated;
    let [r, g, b, k] = [red, green, blue, blank].map(u32::from);
    let tests: &[(bool, Colour)] = if r > g && r > b {
        &[
            (r < 65 || (k < 40 && r < 110), Colour::Black),
            (g > b + b / 4 + b / 8 && 2 * g > r, Colour::Yellow),
            (r > 2 * g - g / 4, Colour::Red),
            (b < 70 || g < 70 || (k < 140 && r < 140), Colour::Black),
        ]
    } else if g > b {
        &[
            (g < 40 || (k < 30 && g < 70), Colour::Black),
            (r > 2 * b, Colour::Yellow),
            (g > r + r / 4 || g > b + b / 4, Colour::Green),
            (r < 70 || b < 70 || (k < 140 && g < 140), Colour::Black),
        ]
    } else {
        let above = |thirty_seconds: u32| [r, g].map(|other| b > other * thirty_seconds / 32);
        &[
            (b < 48 || (k < 25 && b < 85), Colour::Black),
            (above(48) == [true; 2] || above(58).contains(&true), Colour::Blue),
            (r < 60 || g < 60 || (k < 110 && b < 120), Colour::Black),
            (b > r + r / 8 || b > g + g / 8, Colour::Blue),
        ]
    };
    tests.iter().find(|(applies, _)| *applies).map_or(Colour::White, |&(_, colour)| colour)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name([red, green, blue, blank]: [u16; 4]) -> Colour {
        classify(Channels { red, green, blue, blank })
    }

    // Measured on the balls of set 8547 at 7.4 V, and reported on the leJOS forum.
    #[test]
    fn gives_the_verdicts_of_a_real_brick_on_its_four_balls() {
        assert_eq!(name([154, 14, 16, 55]), Colour::Red);
        assert_eq!(name([19, 61, 32, 22]), Colour::Black, "the green ball");
        assert_eq!(name([23, 44, 127, 32]), Colour::Blue);
        assert_eq!(name([175, 113, 43, 54]), Colour::Yellow);
    }

    #[test]
    fn green_needs_seventy_when_the_blank_is_low() {
        assert_eq!(name([22, 69, 36, 22]), Colour::Black);
        assert_eq!(name([22, 70, 36, 22]), Colour::Green);
    }

    #[test]
    fn grey_is_white_when_bright_and_black_when_dim() {
        for tint in [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]] {
            assert_eq!(name(tint.map(|extra| 150 + extra)), Colour::White);
            assert_eq!(name(tint.map(|extra| 100 + extra)), Colour::Black);
        }
    }
}
