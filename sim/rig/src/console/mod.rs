//! The Othello console at its pins: the circuit, the buttons, and an eye that watches the LEDs.

mod buttons;
mod circuit;
mod dies;
mod eye;
mod fault;
mod finding;
mod frames;
mod gaps;
mod matrix;
mod picture;
mod scan;
mod settings;

pub use buttons::Buttons;
pub use circuit::Currents;
pub use fault::{AddressLine, Fault, LedColour, Level};
pub use finding::{Finding, FindingKind};
pub use frames::Light;
pub use matrix::{Lines, Matrix, Readings};
pub use picture::{Dots, DotsError, Picture, srgb};
pub use settings::{
    BounceSettings, ConsoleSettings, Decoder, EyeSettings, LedSettings, OutputSettings, RowDriver,
    SupplySettings, UlnSettings,
};
