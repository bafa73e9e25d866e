//! An emulated NXT brick: the board around its ARM7, as one more [`boardbench_nxt::Controller`].
//!
//! An [`Image`] is [`Booted`] once, and each run starts an [`EmulatedBrick`] from that state.
//!
//! This crate is internal to boardbench, and its API may change in any release.

mod board;
mod boot;
mod brick;
mod debugger;
mod font;
mod image;
mod lego;
mod machine;
mod program;

pub use boot::{BootError, Booted};
pub use brick::EmulatedBrick;
pub use image::{Image, ImageError};
pub use program::{Emulation, INSTALLED_IMAGE};
