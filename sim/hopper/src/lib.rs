//! The gantry's ball hopper: a funnel over a cross vane that the dropper motor turns.
//!
//! The caller simulates the motor. It tells the hopper where the shaft is, and gets back the load
//! on the shaft and the balls that left.
//!
//! This crate is internal to boardbench, and its API may change in any release.
//!
//! ```
//! use boardbench_hopper::{Hopper, HopperSettings};
//! use rand::SeedableRng;
//! use rand_chacha::ChaCha8Rng;
//!
//! let mut hopper = Hopper::new(&HopperSettings::ideal(), ChaCha8Rng::seed_from_u64(1));
//! let stroke = (1..=875).map(|ms| hopper.step(0.4 * f64::from(ms), 400.0, 0.001));
//! assert_eq!(stroke.map(|step| step.released).sum::<u8>(), 1);
//! assert_eq!(hopper.balls(), 14);
//! ```

mod gears;
#[cfg_attr(not(feature = "physics"), expect(dead_code, reason = "only its outline is drawn"))]
mod geometry;
mod hopper;
mod model;
#[cfg(feature = "physics")]
mod physical;
mod pockets;
mod released;
mod settings;
mod side_view;
mod statistical;

pub use hopper::{Hopper, HopperFault, HopperStep};
pub use settings::{HopperModel, HopperSettings};
pub use side_view::{Bodies, SideView};
