//! Numbers with units as text, and ranges of them.

use std::fmt;

use boardbench_units::{
    Angle, Current, Dimension, Force, Inertia, Intensity, Length, Mass, Quantity, Resistance, Time,
    Torque, Voltage,
};

use crate::limits;

const DIMENSIONS: [Dimension; 12] = [
    Time::DIMENSION,
    Length::DIMENSION,
    Voltage::DIMENSION,
    Current::DIMENSION,
    Intensity::DIMENSION,
    Resistance::DIMENSION,
    Mass::DIMENSION,
    Force::DIMENSION,
    Torque::DIMENSION,
    Inertia::DIMENSION,
    Angle::DIMENSION,
    Dimension::FREQUENCY,
];

/// Why a range cannot be expanded into values.
#[derive(Debug, thiserror::Error)]
pub(super) enum RangeError {
    #[error("expected a range such as 40..100:10 or 100ms..600ms:50ms")]
    Syntax,
    #[error("{0} and {1} are not units of the same thing")]
    MixedUnits(String, String),
    #[error("this range is empty; write its lower end first")]
    Empty,
    #[error("the step must be more than 0")]
    StepNotPositive,
    #[error("a step of {} is more than the whole range", Amount { number: *step, unit })]
    StepTooLarge { step: f64, unit: String },
    #[error("that is more than {} values; take a larger step", limits::VALUES)]
    TooManyValues,
}

/// A number, in the unit that it was written in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Amount<'a> {
    pub number: f64,
    pub unit: &'a str,
}

impl<'a> Amount<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim();
        let end = text.find(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c));
        let (digits, unit) = text.split_at(end.unwrap_or(text.len()));
        let number = digits.parse().ok().filter(|number: &f64| number.is_finite())?;
        Some(Self { number, unit: unit.trim_start() })
    }

    /// Converts the number to `unit`. Returns `None` if that unit has another dimension.
    pub(super) fn in_unit(self, unit: &str) -> Option<f64> {
        if self.unit.eq_ignore_ascii_case(unit) || (self.unit.is_empty() && self.number == 0.0) {
            return Some(self.number);
        }
        let size = |dimension: Dimension, unit| dimension.parse(&format!("1 {unit}")).ok();
        let ratio = |&dimension| Some(size(dimension, self.unit)? / size(dimension, unit)?);
        DIMENSIONS.iter().find_map(ratio).map(|ratio| round_digits(self.number * ratio))
    }

    pub(super) fn times(self, factor: f64) -> Self {
        Self { number: round_digits(self.number * factor), ..self }
    }
}

impl fmt::Display for Amount<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.number, if self.unit.is_empty() { "" } else { " " }, self.unit)
    }
}

/// Rounds to twelve digits, so that three steps of 0.1 make 0.3.
fn round_digits(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number) + 0.0
}

/// Returns the smallest of the amounts' units, in which they need the fewest decimals.
pub(super) fn finest_unit<'a>(amounts: &[Amount<'a>]) -> &'a str {
    let units = amounts.iter().map(|amount| amount.unit).filter(|unit| !unit.is_empty());
    let finer = |unit, other| match (Amount { number: 1.0, unit: other }).in_unit(unit) {
        Some(size) if size < 1.0 => other,
        _ => unit,
    };
    units.reduce(finer).unwrap_or_default()
}

/// Whether the text is meant as a range, and not as a path such as `../robot.c`.
pub(super) fn is_range(text: &str) -> bool {
    text.split_once("..").is_some_and(|(low, _)| Amount::parse(low).is_some())
}

/// Expands `LOW..HIGH:STEP` into its values. With no step, it takes at most `steps` steps of a
/// round size, and ends on `HIGH`.
pub(super) fn expand(range: &str, steps: u32) -> Result<Vec<String>, RangeError> {
    let (ends, step) = range.split_once(':').map_or((range, None), |(a, b)| (a, Some(b)));
    let parts = ends.splitn(2, "..").map(|end| end.trim_start_matches('=')).chain(step);
    let amounts = parts
        .map(Amount::parse)
        .collect::<Option<Vec<_>>>()
        .filter(|amounts| !amounts.iter().any(|amount| amount.unit.contains([':', '.'])))
        .filter(|_| !range.contains("..."))
        .ok_or(RangeError::Syntax)?;
    let unit = finest_unit(&amounts);
    // In `1..3 s:500 ms`, a bare number has the unit of the first that has one.
    let implied = amounts.iter().map(|amount| amount.unit).find(|unit| !unit.is_empty());
    let number = |amount: &Amount<'_>| {
        let own = if amount.unit.is_empty() { implied.unwrap_or_default() } else { amount.unit };
        let number = Amount { unit: own, ..*amount }.in_unit(unit);
        number.ok_or_else(|| RangeError::MixedUnits(own.to_owned(), unit.to_owned()))
    };
    let (low, high) = (number(&amounts[0])?, number(&amounts[1])?);
    if low > high {
        return Err(RangeError::Empty);
    }
    let is_whole = unit.is_empty() && ends.matches('.').count() == 2 && !ends.contains(['e', 'E']);
    let stride = match amounts.get(2) {
        Some(step) => number(step)?,
        None if low == high => 1.0,
        None => round_step((high - low) / f64::from(steps)).max(if is_whole { 1.0 } else { 0.0 }),
    };
    if stride <= 0.0 {
        return Err(RangeError::StepNotPositive);
    }
    if step.is_some() && low < high && stride > high - low {
        return Err(RangeError::StepTooLarge { step: stride, unit: unit.to_owned() });
    }
    let count = ((high - low) / stride + 1e-9).floor();
    if count.is_nan() || count >= limits::VALUES as f64 {
        return Err(RangeError::TooManyValues);
    }
    let offset = |n: u32| round_digits(f64::from(n) * stride);
    let mut numbers: Vec<_> = (0..=count as u32).map(|n| round_digits(low + offset(n))).collect();
    if step.is_none() && numbers.last() < Some(&high) {
        numbers.push(high);
    }
    Ok(numbers.into_iter().map(|number| Amount { number, unit }.to_string()).collect())
}

/// Rounds `least` up to 1, 2 or 5 times a power of ten.
fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    let steps = [1.0, 2.0, 5.0].map(|digit| round_digits(digit * power));
    steps
        .into_iter()
        .find(|&step| step >= round_digits(least))
        .unwrap_or(round_digits(10.0 * power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_give_their_values_in_one_unit() {
        for (range, values) in [
            ("40..100:30", "40|70|100"),
            ("40..100:25", "40|65|90"),
            ("-90..-70:10", "-90|-80|-70"),
            ("-0.3..0.1:0.1", "-0.3|-0.2|-0.1|0|0.1"),
            ("100ms..300ms:100ms", "100 ms|200 ms|300 ms"),
            ("100..300 ms:100", "100 ms|200 ms|300 ms"),
            ("1..2 s:500 ms", "1000 ms|1500 ms|2000 ms"),
            ("0..1%:0.5", "0 %|0.5 %|1 %"),
            ("7.8V..8.1V:0.1V", "7.8 V|7.9 V|8 V|8.1 V"),
            ("1..3", "1|2|3"),
            ("1.0..2.0", "1|1.5|2"),
            ("5..100", "5|55|100"),
            ("7..7", "7"),
        ] {
            assert_eq!(expand(range, 4).unwrap().join("|"), values, "{range}");
        }
    }

    #[test]
    fn a_bad_range_is_refused_with_its_cause() {
        for (range, cause) in [
            ("9..1", "lower end first"),
            ("0.1s..600ms:250", "more than the whole range"),
            ("1..9:0", "more than 0"),
            ("1..9:-1", "more than 0"),
            ("1ms..9mm", "not units of the same thing"),
            ("1..", "expected a range"),
            ("1...9", "expected a range"),
            ("1..5..9", "expected a range"),
            ("1..9:1:2", "expected a range"),
            ("0..1e300:1", "more than 1000 values"),
            ("-1e308..1e308", "more than 1000 values"),
        ] {
            let error = expand(range, 4).unwrap_err().to_string();
            assert!(error.contains(cause), "{range}: {error}");
        }
    }
}
