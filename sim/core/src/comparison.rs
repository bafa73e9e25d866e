//! A condition on a number, such as `< 20 s`.

use std::{
    cmp::Ordering::{self, Equal, Greater, Less},
    ops::RangeInclusive,
};

use boardbench_config::{Form, Node, ScenarioError, Value};
use boardbench_units::Dimension;

use crate::{
    Expectation, Metrics, Shape,
    metrics::{NO_SAMPLES, format_against, json_number},
};

/// Longer signs come first, so that `<=` is not read as `<`.
const SIGNS: [(&str, &[Ordering]); 9] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("≤", &[Less, Equal]),
    ("≥", &[Greater, Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
];

/// A condition on a number.
#[derive(Debug, Clone)]
pub struct Comparison {
    wanted: String,
    dimension: Dimension,
    /// The bounds that a value must all satisfy, each with the orderings that it allows.
    bounds: Vec<(&'static [Ordering], f64)>,
}

impl Comparison {
    /// Reads a comparison on a value that is never negative, and as a percentage never over 100 %.
    pub fn read(node: &Node, dimension: Dimension) -> Result<Self, ScenarioError> {
        Self::read_within(node, dimension, Shape::Level.possible(dimension))
    }

    /// Reads a number, an operator with a quantity, a range `A..B`, or a list of these. It is an
    /// error if every `possible` value would pass.
    pub fn read_within(
        node: &Node,
        dimension: Dimension,
        possible: RangeInclusive<f64>,
    ) -> Result<Self, ScenarioError> {
        let parts =
            if matches!(node.value, Value::List(_)) { node.items() } else { vec![node.clone()] };
        let (mut wanted, mut bounds) = (Vec::new(), Vec::new());
        for part in &parts {
            let text = match &part.value {
                Value::Text(text) | Value::Untyped(text) => text.trim().to_owned(),
                Value::Integer(number) => number.to_string(),
                Value::Bool(flag) => flag.to_string(),
                Value::Float(number) => number.to_string(),
                _ => return Err(part.error("expected a comparison, such as \"<= 10\"")),
            };
            bounds.extend(parse(&text, dimension).map_err(|error| part.origin.locate(error))?);
            wanted.push(text);
        }
        if bounds.is_empty() {
            return Err(node.error("an empty list expects nothing"));
        }
        let comparison = Self { wanted: wanted.join(" and "), dimension, bounds };
        // A comparison that can fail does so at an end of the range, or at one of its own bounds.
        let bounds = comparison.bounds.iter().map(|&(_, bound)| bound);
        let trials = bounds.chain([*possible.start(), *possible.end()]);
        if trials.filter(|value| possible.contains(value)).all(|value| comparison.is_met_by(value))
        {
            return Err(node.error(format!(
                "`{}` is true of every possible value, so it can never fail",
                comparison.wanted
            )));
        }
        Ok(comparison)
    }

    /// Describes a key that takes a comparison.
    pub fn form(dimension: Dimension) -> Form {
        let example = match dimension {
            Dimension::SHARE => ">= 90 %".to_owned(),
            _ => format!("<= {}", dimension.display(1.0)),
        };
        let words = format!("a comparison, such as `\"{example}\"`");
        Form::Plain(words, serde_json::json!({ "type": ["string", "number", "boolean", "array"] }))
    }

    pub(crate) fn is_met_by(&self, value: f64) -> bool {
        self.bounds.iter().all(|(allowed, bound)| {
            value.partial_cmp(bound).is_some_and(|order| allowed.contains(&order))
        })
    }

    /// Checks the metric `name`. If the metric is absent, the expectation fails and says why.
    pub(crate) fn judge_metric(&self, key: &str, metrics: &Metrics, name: &str) -> Expectation {
        match metrics.get(name) {
            None => Expectation {
                message: metrics.why_absent(name).to_owned(),
                ..self.judge(key, None)
            },
            value if metrics.is_total(name) => self.judge(key, value).of_total(),
            value => self.judge(key, value),
        }
    }

    /// Checks a value. None means that there were no samples, which fails.
    pub fn judge(&self, key: &str, value: Option<f64>) -> Expectation {
        let bounds: Vec<_> = self.bounds.iter().map(|&(_, bound)| bound).collect();
        Expectation {
            key: key.to_owned(),
            wanted: self.wanted.clone(),
            measured: value.map(json_number).into(),
            passed: value.is_some_and(|value| self.is_met_by(value)),
            message: value.map_or(NO_SAMPLES.to_owned(), |value| {
                format_against(value, self.dimension, &bounds)
            }),
        }
    }
}

fn parse(
    text: &str,
    dimension: Dimension,
) -> Result<Vec<(&'static [Ordering], f64)>, ScenarioError> {
    let number = |text: &str| match text.trim().parse::<bool>() {
        Ok(flag) if dimension == Dimension::NUMBER => Ok(f64::from(flag)),
        _ => dimension.parse(text).map_err(ScenarioError::new),
    };
    if let Some((low, high)) = text.split_once("..") {
        // In `5..20 s` the unit stands for both ends.
        let unit =
            high.trim().trim_start_matches(|c: char| c.is_ascii_digit() || "+-.".contains(c));
        let low = if low.trim().parse::<f64>().is_ok() {
            number(&format!("{low}{unit}"))?
        } else {
            number(low)?
        };
        let high = number(high)?;
        if low > high {
            return Err(ScenarioError::new("this range is empty; write its lower end first"));
        }
        return Ok(vec![(&[Greater, Equal], low), (&[Less, Equal], high)]);
    }
    let signed =
        SIGNS.iter().find_map(|(sign, allowed)| Some((*allowed, text.strip_prefix(sign)?)));
    let (allowed, rest) = signed.unwrap_or((&[Equal], text));
    Ok(vec![(allowed, number(rest)?)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_draws_the_line_where_it_says() {
        for (text, verdicts) in [
            ("< 2 s", [true, false, false]),
            ("<=2000ms", [true, true, false]),
            ("2 s", [false, true, false]),
            ("!= 2 s", [true, false, true]),
            ("≥ 2 s", [false, true, true]),
            ("> 2 s", [false, false, true]),
            ("2..3 s", [false, true, true]),
            ("500 ms .. 2 s", [true, true, false]),
        ] {
            let comparison = Comparison {
                wanted: text.into(),
                dimension: Dimension::TIME,
                bounds: parse(text, Dimension::TIME).unwrap(),
            };
            assert_eq!(
                [1.0, 2.0, 3.0].map(|value| comparison.is_met_by(value)),
                verdicts,
                "{text}"
            );
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["< 2", "< 2 mm", "=< 2 s", "3..2 s", "about 2 s", "<", ".."] {
            assert!(parse(text, Dimension::TIME).is_err(), "{text}");
        }
    }
}
