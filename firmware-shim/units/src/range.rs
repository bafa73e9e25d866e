//! The limits of a setting.

use core::ops::RangeInclusive;

use crate::{Dimension, Quantity};

/// A setting whose value is outside its limits.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error(
    "{} is out of range; it must be from {} to {}",
    dimension.display(*value),
    dimension.display(*range.start()),
    dimension.display(*range.end())
)]
pub struct OutOfRange {
    /// The setting's key within its table.
    pub key: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
    dimension: Dimension,
}

impl OutOfRange {
    /// The lowest and the highest value that would do, with their unit.
    pub fn limits(&self) -> [impl core::fmt::Display; 2] {
        [*self.range.start(), *self.range.end()].map(|end| self.dimension.display(end))
    }
}

/// Checks the setting `key` against a range in its stored unit.
///
/// ```
/// use boardbench_units::{Time, within};
///
/// let error = within("pause", Time(90.0), 0.0..=60.0).unwrap_err();
/// assert_eq!(error.key, "pause");
/// assert_eq!(error.to_string(), "90 s is out of range; it must be from 0 s to 60 s");
/// ```
pub fn within<Q: Quantity>(
    key: &'static str,
    value: Q,
    range: RangeInclusive<f64>,
) -> Result<(), OutOfRange> {
    let value = value.value();
    if range.contains(&value) {
        Ok(())
    } else {
        Err(OutOfRange { key, value, range, dimension: Q::DIMENSION })
    }
}
