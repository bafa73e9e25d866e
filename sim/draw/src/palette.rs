//! The colours of drawings, charts and the window.

use boardbench_hal::nxt::Colour;

use super::Rgba;

pub const BLACK: Rgba = rgb(0x000000);
pub const WHITE: Rgba = rgb(0xffffff);
pub const BACKGROUND: Rgba = rgb(0x14161b);
pub const PANEL: Rgba = rgb(0x1d2027);
pub const TEXT: Rgba = rgb(0xe6e9ef);
pub const FAINT: Rgba = rgb(0x9aa3b2);
/// Grid lines and borders.
pub const RULE: Rgba = rgb(0x343945);

/// Technic beams and racks.
pub const BEAM: Rgba = rgb(0x474d59);
pub const PLASTIC: Rgba = rgb(0xa3a9b2);
/// The cases of the brick and its sensors, and their moving parts.
pub const CASE: Rgba = rgb(0xd9dce1);
pub const ORANGE: Rgba = rgb(0xf5821f);

pub const CONTACT: Rgba = rgb(0x5cf08a);
pub const SCAN: Rgba = rgb(0x8a4de8);
pub const REPORTED: Rgba = rgb(0x00b3c7);
pub const CALIBRATION: Rgba = rgb(0xffb020);
pub const GHOST: Rgba = rgb(0xe07be0);
pub const FAILED: Rgba = rgb(0xff5d5d);

pub const fn rgb(colour: u32) -> Rgba {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue, u8::MAX]
}

pub fn mix(from: Rgba, to: Rgba, fraction: f32) -> Rgba {
    std::array::from_fn(|n| {
        (f32::from(from[n]) * (1.0 - fraction) + f32::from(to[n]) * fraction).round() as u8
    })
}

pub fn faded([red, green, blue, _]: Rgba, opacity: f32) -> Rgba {
    [red, green, blue, (255.0 * opacity) as u8]
}

pub fn lego(colour: Colour) -> Rgba {
    rgb(match colour {
        Colour::Black => 0x23262b,
        Colour::Blue => 0x1f6fe0,
        Colour::Green => 0x1fa64a,
        Colour::Yellow => 0xf7cf2a,
        Colour::Red => 0xdc2b26,
        Colour::White => 0xeeeeea,
    })
}

/// Returns black or white, whichever is easier to read on this colour.
pub fn against([red, green, blue, _]: Rgba) -> Rgba {
    let lightness = 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue);
    if lightness > 1500 { BLACK } else { WHITE }
}

pub fn hex([red, green, blue, _]: Rgba) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
