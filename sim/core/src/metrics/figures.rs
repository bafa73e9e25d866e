//! Figures by name, and how they are written.

use std::collections::{BTreeMap, BTreeSet};

use boardbench_units::Dimension;
use indexmap::IndexMap;
use serde::Serialize;

pub(crate) const NO_SAMPLES: &str = "no samples";

/// Figures by name, such as `scan.time.mean`, in seconds, millimetres, hertz, mA, mcd or shares of
/// one. A figure with no samples is absent.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Metrics {
    figures: IndexMap<String, (f64, Dimension)>,
    pub(super) unlisted: BTreeSet<String>,
    /// The figures that cannot be known in this run, each with the reason.
    pub(super) unknown: BTreeMap<String, &'static str>,
}

impl Metrics {
    pub(crate) fn insert(&mut self, name: String, dimension: Dimension, value: f64) {
        self.figures.insert(name, (rounded(value), dimension));
    }

    /// Why a figure is absent.
    pub(crate) fn why_absent(&self, name: &str) -> &'static str {
        self.unknown.get(name).copied().unwrap_or(NO_SAMPLES)
    }

    /// The value of one figure.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.figures.get(name).map(|&(value, _)| value)
    }

    /// One figure as text with its unit, such as `12.4 s`.
    pub fn text(&self, name: &str) -> Option<String> {
        self.figures.get(name).map(|&(value, dimension)| figure_text(value, dimension))
    }

    /// Every figure, in a fixed order; but none for a kind of fault that never occurred.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        let listed = self.figures.iter().filter(|(name, _)| !self.unlisted.contains(*name));
        listed.map(|(name, &(value, _))| (name.as_str(), value))
    }
}

impl Serialize for Metrics {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, value)| (name, json_number(value))))
    }
}

/// Rounds to a millionth, so that a printed figure is the one that expectations see.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

/// Writes a figure with its unit and three decimals, but a small figure keeps three digits.
pub fn figure_text(value: f64, dimension: Dimension) -> String {
    let scale = [1e3, 1e4, 1e5].into_iter().find(|scale| value.abs() * scale >= 100.0);
    let scale = scale.unwrap_or(1e6);
    dimension.display((value * scale).round() / scale).to_string()
}

/// A count reads better as `2` than as `2.0`.
pub fn json_number(value: f64) -> serde_json::Value {
    if value == value as i64 as f64 { (value as i64).into() } else { value.into() }
}
