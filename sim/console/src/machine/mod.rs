//! The console at its pins: the circuit, the buttons, and an eye that watches the LEDs.

mod buttons;
mod circuit;
mod eye;
mod fault;
mod finding;
mod frames;
mod gaps;
mod leds;
mod matrix;
mod scan;
mod settings;

pub(crate) use buttons::Buttons;
pub(crate) use fault::Fault;
use fault::{LedColour, Level};
pub(crate) use matrix::{Lines, Matrix, Readings};
use settings::BounceSettings;
pub(crate) use settings::{ConsoleSettings, RowDriver};
