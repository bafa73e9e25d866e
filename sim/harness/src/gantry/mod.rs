//! The gomoku gantry as a rig: its settings, its human and its referee.

mod bench;
mod game;
mod human;
mod insides;
mod metrics;
mod opponent;
mod program;
mod real;
mod referee;
mod reference;
mod replay;
mod scene;
mod settings;
mod vocabulary;
mod wiring;

pub(crate) use real::RealBench;
pub(crate) use reference::sections;
pub(crate) use settings::GantryRig;
pub(crate) use vocabulary::VOCABULARY;
