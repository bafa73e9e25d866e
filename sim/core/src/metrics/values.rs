//! The values of metrics by name.

use std::collections::{BTreeMap, BTreeSet};

use boardbench_units::Dimension;
use indexmap::IndexMap;
use serde::Serialize;

use super::format_value;

pub(crate) const NO_SAMPLES: &str = "no samples";

/// The values of metrics by name, such as `scan.time.mean`.
///
/// Values are in seconds, millimetres, hertz, mA or mcd, and percentages are fractions from 0 to 1.
/// A metric with no samples is absent.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Metrics {
    values: IndexMap<String, (f64, Dimension)>,
    pub(super) unlisted: BTreeSet<String>,
    pub(super) totals: BTreeSet<String>,
    /// The metrics that this run cannot measure, each with the reason.
    pub(super) unknown: BTreeMap<String, &'static str>,
}

impl Metrics {
    pub(crate) fn insert(&mut self, name: String, dimension: Dimension, value: f64) {
        self.values.insert(name, (rounded(value), dimension));
    }

    /// Why a metric is absent.
    pub(crate) fn why_absent(&self, name: &str) -> &'static str {
        self.unknown.get(name).copied().unwrap_or(NO_SAMPLES)
    }

    /// The value of one metric, or `None` if it is unknown or has no samples.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.values.get(name).map(|&(value, _)| value)
    }

    /// One metric as text with its unit, such as `12.4 s`.
    pub fn text(&self, name: &str) -> Option<String> {
        self.values.get(name).map(|&(value, dimension)| format_value(value, dimension))
    }

    /// Whether a metric is a sum over several seeds, and so grows with their number.
    pub fn is_total(&self, name: &str) -> bool {
        self.totals.contains(name)
    }

    /// Iterates over the names and values in a fixed order. It skips the counts of faults that
    /// never occurred.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        let listed = self.values.iter().filter(|(name, _)| !self.unlisted.contains(*name));
        listed.map(|(name, &(value, _))| (name.as_str(), value))
    }
}

impl Serialize for Metrics {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, value)| (name, json_number(value))))
    }
}

/// Rounds to a millionth, so that a stored value is the one that expectations see.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

/// Converts a value to JSON, as an integer if it is whole: a count reads better as `2` than `2.0`.
pub fn json_number(value: f64) -> serde_json::Value {
    if value == value as i64 as f64 { (value as i64).into() } else { value.into() }
}
