//! The pictures that are not a board.

use boardbench_games::othello::Side;

use super::{Mode, frame::Frame};

/// Rows from the top. As written here, the highest bit is the leftmost dot.
type Glyph = [u8; 5];

const HUMAN: Glyph = [0b101, 0b101, 0b111, 0b101, 0b101];
const COMPUTER: Glyph = [0b111, 0b100, 0b100, 0b100, 0b111];
const DIGITS: [Glyph; 3] = [
    [0b010, 0b110, 0b010, 0b010, 0b111],
    [0b111, 0b001, 0b111, 0b100, 0b111],
    [0b111, 0b001, 0b111, 0b001, 0b111],
];
const WON: Glyph = [0b10001, 0b10001, 0b10101, 0b10101, 0b01010];
const DRAWN: Glyph = [0b00000, 0b11111, 0b00000, 0b11111, 0b00000];

/// Draws on rows 2 to 6, with the glyph's right edge in `column`, counted from 1.
fn draw(glyph: Glyph, column: u8) -> u64 {
    let [a, b, c, d, e] = glyph.map(|row| (row << (8 - column)).reverse_bits());
    u64::from_le_bytes([0, a, b, c, d, e, 0, 0])
}

/// Draws H or C for each player in its colour, with the position in the list down the right edge.
pub(super) fn mode(mode: Mode) -> Frame {
    let player = |side, column| {
        Frame::coloured(side, draw(if mode.is_human(side) { HUMAN } else { COMPUTER }, column))
    };
    player(Side::Black, 3) | player(Side::White, 7) | Frame::orange(0x8080 << (16 * mode as u8))
}

/// Draws the level's number, with its position in the list along the bottom. `index` counts from 0.
pub(super) fn level(index: usize) -> Frame {
    Frame::coloured(Side::White, draw(DIGITS[index], 5)) | Frame::orange(0b11 << (56 + 3 * index))
}

/// A W in the winner's colour, or an orange equals sign.
pub(super) fn result(winner: Option<Side>) -> Frame {
    winner.map_or(Frame::orange(draw(DRAWN, 6)), |side| Frame::coloured(side, draw(WON, 6)))
}
