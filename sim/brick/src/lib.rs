//! The bare brick: a program with three free motors, and sensors that a script sets. It is
//! for testing a part of a program by itself.
//!
//! This crate is internal to boardbench, and its API may change in any release.

mod bench;
mod program;
mod recording;
mod returned;
mod rig;
mod steps;
mod vocabulary;

pub use bench::BrickBench;
pub use recording::BrickReplay;
pub use rig::RIG;
