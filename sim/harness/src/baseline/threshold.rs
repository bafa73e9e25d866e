//! How much worse than the baseline a metric may be.

use std::{collections::BTreeMap, fmt, str::FromStr};

use boardbench_core::{Better, Scenario, format_apart, json_number, rounded};
use boardbench_units::{Dimension, UnitError};

use super::metrics::{self, ComparedMetric};
use crate::{Expectation, ScenarioError};

const DEFAULT_FRACTION: f64 = 0.05;

/// How much worse than the [`Baseline`](crate::Baseline) a metric may get before its scenario
/// fails.
///
/// Parse it from text. `10%` applies to all the metrics that are watched by default, whose
/// threshold is otherwise 5 %. `NAME=10%` and `NAME=0.5 s` apply to one metric, and `NAME=off`
/// stops watching it.
#[derive(Debug, Clone)]
pub struct Threshold(Kind);

#[derive(Debug, Clone)]
enum Kind {
    Default(f64),
    /// A metric's name and its amount, which stays text until the metric's unit is known.
    Named(String, String),
}

impl FromStr for Threshold {
    type Err = ScenarioError;

    fn from_str(text: &str) -> Result<Self, ScenarioError> {
        if let Some((name, amount)) = text.split_once('=') {
            return Ok(Self(Kind::Named(name.trim().to_lowercase(), amount.trim().to_owned())));
        }
        let fraction = Dimension::SHARE.parse(text).ok().filter(|&fraction| fraction >= 0.0);
        let forms =
            "expected a percentage such as 5%, or one metric's limit such as scan.time.mean=0.5s";
        fraction
            .map(|fraction| Self(Kind::Default(fraction)))
            .ok_or_else(|| ScenarioError::new(forms))
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Default(fraction) => write!(f, "{}%", rounded(fraction * 100.0)),
            Kind::Named(name, amount) => write!(f, "{name}={amount}"),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Limit {
    FractionOfOld(f64),
    /// A fraction of the old value, or an increase up to the second value, whichever allows more.
    FractionOrUpTo(f64, f64),
    Amount(f64),
}

#[derive(Debug)]
pub(super) struct Thresholds {
    default: f64,
    named: BTreeMap<String, Option<Limit>>,
}

impl Thresholds {
    pub(super) fn new(given: &[Threshold], scenarios: &[Scenario]) -> Result<Self, ScenarioError> {
        let known: BTreeMap<_, _> = scenarios
            .iter()
            .flat_map(metrics::of)
            .map(|metric| (metric.query.name, metric.query.dimension))
            .collect();
        let mut thresholds = Self { default: DEFAULT_FRACTION, named: BTreeMap::new() };
        for Threshold(kind) in given.iter().filter(|_| !known.is_empty()) {
            match kind {
                Kind::Default(fraction) => thresholds.default = *fraction,
                Kind::Named(name, amount) => {
                    let unknown = || ScenarioError::unknown("metric", name, known.keys());
                    let limit = Limit::read(amount, *known.get(name).ok_or_else(unknown)?);
                    let named =
                        |cause| ScenarioError::new(format!("the threshold of {name}: {cause}"));
                    thresholds.named.insert(name.clone(), limit.map_err(named)?);
                }
            }
        }
        Ok(thresholds)
    }

    /// The limit on a metric, or none if the metric is not watched.
    pub(super) fn of(&self, metric: &ComparedMetric) -> Option<Limit> {
        let default = metric.query.is_watched.then(|| match metric.unnoticed {
            Some(unnoticed) => Limit::FractionOrUpTo(self.default, unnoticed),
            None => Limit::per_cent(self.default, metric.query.dimension),
        });
        self.named.get(&metric.query.name).copied().unwrap_or(default)
    }
}

/// Why a threshold's amount is invalid.
#[derive(Debug, thiserror::Error)]
enum LimitError {
    #[error(transparent)]
    Unit(#[from] UnitError),
    #[error("it cannot be negative")]
    Negative,
}

impl Limit {
    /// A limit given as a percentage. For a metric that is itself a percentage it means percentage
    /// points, since a rate of zero could otherwise never change.
    fn per_cent(fraction: f64, dimension: Dimension) -> Self {
        if dimension == Dimension::SHARE {
            Self::Amount(fraction)
        } else {
            Self::FractionOfOld(fraction)
        }
    }

    fn read(text: &str, dimension: Dimension) -> Result<Option<Self>, LimitError> {
        if text.eq_ignore_ascii_case("off") {
            return Ok(None);
        }
        let is_percentage = text.ends_with('%');
        let unit = if is_percentage { Dimension::SHARE } else { dimension };
        match unit.parse(text)? {
            ..0.0 => Err(LimitError::Negative),
            fraction if is_percentage => Ok(Some(Self::per_cent(fraction, dimension))),
            amount => Ok(Some(Self::Amount(amount))),
        }
    }

    pub(super) fn judge(self, metric: &ComparedMetric, old: f64, new: Option<f64>) -> Expectation {
        let slack = match self {
            Self::FractionOfOld(fraction) => old.abs() * fraction,
            Self::FractionOrUpTo(fraction, value) => (old.abs() * fraction).max(value - old),
            Self::Amount(amount) => amount,
        };
        let ceiling = if metric.query.is_rate() { 1.0 } else { f64::INFINITY };
        let (least, most) = (rounded(old - slack).max(0.0), rounded(old + slack).min(ceiling));
        let values = [least, most, old, new.unwrap_or(old)];
        let [least_text, most_text, old_text, new_text] =
            format_apart(values, metric.query.dimension);
        let (allowed, wanted) = match metric.query.better {
            Better::Neither => (least..=most, format!("{least_text} to {most_text}")),
            Better::Higher => (least..=f64::INFINITY, format!(">= {least_text}")),
            Better::Lower => (0.0..=most, format!("<= {most_text}")),
        };
        let found = new.map_or(metric.text(None), |_| new_text + metric.total_label());
        Expectation {
            key: format!("baseline.{}", metric.query.name),
            wanted: format!("{wanted} (it was {old_text})"),
            measured: new.map(json_number).unwrap_or_default(),
            passed: new.is_some_and(|new| allowed.contains(&new)),
            message: found + &metric.change(Some(old), new),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_metrics() -> Vec<ComparedMetric> {
        let rigs = ["rig = 'gantry'", "rig = 'console'"]
            .map(|text| crate::Scenario::parse(text).unwrap().0);
        rigs.iter().flat_map(metrics::of).collect()
    }

    #[test]
    fn a_rates_limit_ends_at_all_the_seeds() {
        let known = all_metrics();
        let metric = known.iter().find(|metric| metric.query.name == "rate.human-win").unwrap();
        let verdict = Limit::Amount(0.05).judge(metric, 1.0, Some(1.0));
        assert_eq!((verdict.passed, &*verdict.wanted), (true, "<= 100 % (it was 100 %)"));
    }

    #[test]
    fn only_a_move_for_the_worse_past_the_limit_fails() {
        let known = all_metrics();
        for (name, limit, old, new, passes) in [
            ("scan.time.mean", "10%", 10.0, Some(11.0), true),
            ("scan.time.mean", "10%", 10.0, Some(11.01), false),
            ("scan.time.mean", "10%", 10.0, Some(2.0), true),
            ("scan.time.mean", "10%", 10.0, None, false),
            ("scan.time.max", "500 ms", 10.0, Some(10.6), false),
            ("display.refresh_rate", "10%", 100.0, Some(89.0), false),
            ("display.refresh_rate", "10%", 100.0, Some(200.0), true),
            ("rate.gave-up", "5%", 0.0, Some(0.05), true),
            ("rate.passed", "5%", 0.5, Some(0.44), false),
            ("calibrations", "50%", 0.0, Some(1.0), false),
            ("calibrations", "2", 0.0, Some(2.0), true),
            ("turns", "1", 10.0, Some(8.0), false),
            ("turns", "1", 10.0, Some(12.0), false),
        ] {
            let metric = known.iter().find(|metric| metric.query.name == name).unwrap();
            let limit = Limit::read(limit, metric.query.dimension).unwrap().unwrap();
            assert_eq!(limit.judge(metric, old, new).passed, passes, "{name} {old} {new:?}");
        }
    }
}
