//! The Othello console as a rig: its firmware or trace, its human and its referee.

mod avr;
mod bench;
mod chip;
mod human;
mod linked;
mod metrics;
mod pin_map;
mod pins;
mod program;
mod referee;
mod reference;
mod runner;
mod settings;
mod trace;
mod vocabulary;

pub use chip::{SimulatedConsole, SimulatedCpu, SimulatedInput, SimulatedOutput};
pub(crate) use pins::{NAMES as PIN_NAMES, Pins};
pub(crate) use reference::sections;
pub(crate) use settings::ConsoleRig;
pub(crate) use vocabulary::VOCABULARY;
