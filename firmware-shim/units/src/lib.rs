//! Quantities with units, as boardbench's settings spell them: `"600 ms"`, `"8.5 V"`.
//!
//! ```
//! use boardbench_units::Length;
//!
//! assert_eq!("1.5 cm".parse(), Ok(Length(15.0)));
//! assert!("1.5 V".parse::<Length>().is_err());
//! ```
#![cfg_attr(not(test), no_std)]

mod dimension;
mod quantity;
mod range;

pub use dimension::{Dimension, UnitError};
pub use quantity::{
    Angle, Current, Force, Frequency, Inertia, Intensity, Length, Mass, Quantity, Resistance,
    Share, Time, Torque, Voltage,
};
pub use range::{OutOfRange, within};
