//! Pictures of the machines, as plain shapes that look the same in the window, a GIF and a PNG.

#![expect(missing_docs, reason = "only the command uses it, and a shape or a colour names itself")]

pub mod animation;
pub mod brick;
pub mod cause;
pub mod chart;
mod drawing;
mod error;
pub mod gantry;
pub mod hopper;
mod marks;
pub mod matrix;
pub mod palette;
pub mod raster;
pub mod replay_state;
mod still;

pub use self::{
    drawing::{Anchor, Drawing, Placement, Point, Rgba, Shape},
    error::DrawError,
};
