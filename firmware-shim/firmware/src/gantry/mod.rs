//! The gomoku robot's program, built from parts that [`Settings`] choose.

mod axis;
mod build;
mod carriage;
mod dropper;
mod game;
mod parking;
mod scan;
mod settings;
mod stock;

pub use build::{AxisBuild, Build, HopperBuild, Marks, ReloaderBuild};
pub use dropper::Dropper;
pub use game::play;
pub use parking::Parking;
pub use scan::{Scan, ScanOrder, ScanPlan, ScanView};
pub use settings::{Positioning, Settings};
