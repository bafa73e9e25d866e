//! How much worse than the baseline a figure may be.

use std::{collections::BTreeMap, fmt, str::FromStr};

use boardbench_core::{Better, Scenario, json_number, rounded};
use boardbench_units::Dimension;

use super::figures::{self, Figure};
use crate::{Expectation, ScenarioError};

const USUAL_SHARE: f64 = 0.05;

/// How much worse than the [`Baseline`](crate::Baseline) will do: `10%` for the usual metrics, or
/// `NAME=10%`, `NAME=0.5 s` or `NAME=off` for one.
#[derive(Debug, Clone)]
pub struct Threshold(Kind);

#[derive(Debug, Clone)]
enum Kind {
    Usual(f64),
    /// The amount stays text until the metric's unit is known.
    Named(String, String),
}

impl FromStr for Threshold {
    type Err = ScenarioError;

    fn from_str(text: &str) -> Result<Self, ScenarioError> {
        if let Some((name, amount)) = text.split_once('=') {
            return Ok(Self(Kind::Named(name.trim().to_lowercase(), amount.trim().to_owned())));
        }
        let share = Dimension::SHARE.parse(text).ok().filter(|&share| share >= 0.0);
        let forms =
            "expected a share such as 5%, or one metric's limit such as scan.time.mean=0.5s";
        share.map(|share| Self(Kind::Usual(share))).ok_or_else(|| ScenarioError::new(forms))
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Usual(share) => write!(f, "{}%", rounded(share * 100.0)),
            Kind::Named(name, amount) => write!(f, "{name}={amount}"),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Limit {
    ShareOfOld(f64),
    /// A share of the old value, or as far as this value, whichever is more.
    ShareOrUpTo(f64, f64),
    Amount(f64),
}

#[derive(Debug)]
pub(super) struct Thresholds {
    usual: f64,
    named: BTreeMap<String, Option<Limit>>,
}

impl Thresholds {
    pub(super) fn new(given: &[Threshold], scenarios: &[Scenario]) -> Result<Self, ScenarioError> {
        let known = scenarios
            .iter()
            .flat_map(figures::of)
            .map(|figure| (figure.query.name, figure.query.dimension));
        let known = BTreeMap::from_iter(known);
        let mut thresholds = Self { usual: USUAL_SHARE, named: BTreeMap::new() };
        for Threshold(kind) in given.iter().filter(|_| !known.is_empty()) {
            match kind {
                Kind::Usual(share) => thresholds.usual = *share,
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

    /// None if the figure is not watched.
    pub(super) fn of(&self, figure: &Figure) -> Option<Limit> {
        let usual = figure.query.is_watched.then(|| match figure.unnoticed {
            Some(unnoticed) => Limit::ShareOrUpTo(self.usual, unnoticed),
            None => Limit::per_cent(self.usual, figure.query.dimension),
        });
        self.named.get(&figure.query.name).copied().unwrap_or(usual)
    }
}

impl Limit {
    /// For a share these are points, or a rate that was zero could never move at all.
    fn per_cent(share: f64, dimension: Dimension) -> Self {
        if dimension == Dimension::SHARE { Self::Amount(share) } else { Self::ShareOfOld(share) }
    }

    fn read(text: &str, dimension: Dimension) -> Result<Option<Self>, String> {
        if text.eq_ignore_ascii_case("off") {
            return Ok(None);
        }
        let is_share = text.ends_with('%');
        let unit = if is_share { Dimension::SHARE } else { dimension };
        match unit.parse(text).map_err(|error| error.to_string())? {
            ..0.0 => Err("it cannot be negative".to_owned()),
            share if is_share => Ok(Some(Self::per_cent(share, dimension))),
            amount => Ok(Some(Self::Amount(amount))),
        }
    }

    pub(super) fn judge(self, figure: &Figure, old: f64, new: Option<f64>) -> Expectation {
        let slack = match self {
            Self::ShareOfOld(share) => old.abs() * share,
            Self::ShareOrUpTo(share, value) => (old.abs() * share).max(value - old),
            Self::Amount(amount) => amount,
        };
        let ceiling = if figure.query.is_rate() { 1.0 } else { f64::INFINITY };
        let (least, most) = (rounded(old - slack).max(0.0), rounded(old + slack).min(ceiling));
        let text = |value| figure.text(Some(value));
        let (allowed, wanted) = match figure.query.better {
            Better::Neither => (least..=most, format!("{} to {}", text(least), text(most))),
            Better::Higher => (least..=f64::INFINITY, format!(">= {}", text(least))),
            Better::Lower => (0.0..=most, format!("<= {}", text(most))),
        };
        Expectation {
            key: format!("baseline.{}", figure.query.name),
            wanted: format!("{wanted} (it was {})", text(old)),
            measured: new.map(json_number).unwrap_or_default(),
            passed: new.is_some_and(|new| allowed.contains(&new)),
            message: figure.text(new) + &figure.change(Some(old), new),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_figures() -> Vec<Figure> {
        let rigs = ["rig = 'gantry'", "rig = 'console'"]
            .map(|text| crate::Scenario::parse(text).unwrap().0);
        rigs.iter().flat_map(figures::of).collect()
    }

    #[test]
    fn a_rates_limit_ends_at_all_the_seeds() {
        let known = all_figures();
        let figure = known.iter().find(|figure| figure.query.name == "rate.human-win").unwrap();
        let verdict = Limit::Amount(0.05).judge(figure, 1.0, Some(1.0));
        assert_eq!((verdict.passed, &*verdict.wanted), (true, "<= 100 % (it was 100 %)"));
    }

    #[test]
    fn only_a_move_for_the_worse_past_the_limit_fails() {
        let known = all_figures();
        for (name, limit, old, new, holds) in [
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
            let figure = known.iter().find(|figure| figure.query.name == name).unwrap();
            let limit = Limit::read(limit, figure.query.dimension).unwrap().unwrap();
            assert_eq!(limit.judge(figure, old, new).passed, holds, "{name} {old} {new:?}");
        }
    }
}
