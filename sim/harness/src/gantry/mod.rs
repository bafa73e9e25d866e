//! The gomoku gantry as a rig: its settings, its human and its referee.

mod bench;
mod human;
mod metrics;
mod program;
mod referee;
mod scene;
mod settings;

mod vocabulary;
mod wiring;

pub(crate) use settings::GantryRig;
pub(crate) use vocabulary::VOCABULARY;
