//! Formats measurements as text.

use boardbench_study::{Estimate, Measurement, MetricName};

use super::document::{Cell, Tone};

/// The unit of a fraction, which is shown as a percentage.
pub(super) const SHARE: &str = "share";
/// Marks a value that may look better than it is, because games were cut short.
pub(super) const CUT_SHORT: &str = "*";

/// Converts a value to the unit that people read it in, and returns it with that unit's suffix.
pub(super) fn readable(value: f64, unit: &str) -> (f64, String) {
    match unit {
        "" => (value, String::new()),
        SHARE => (value * 100.0, " %".to_owned()),
        _ => (value, format!(" {unit}")),
    }
}

/// Returns the number of decimals that gives three significant digits.
fn decimals(number: f64) -> usize {
    if number == 0.0 {
        0
    } else {
        (2.0 - libm::log10(number.abs()).floor()).clamp(0.0, 6.0) as usize
    }
}

pub(super) fn number(value: f64, unit: &str) -> String {
    let (value, _) = readable(value, unit);
    let is_whole = (value - value.round()).abs() < 1e-9;
    let places = if is_whole { 0 } else { decimals(value) };
    // One failure in ten thousand must not look like none.
    let is_nearly_all = unit == SHARE && !is_whole && (99.9..100.0).contains(&value);
    let places = if is_nearly_all { decimals(100.0 - value) - 2 } else { places };
    format!("{:.places$}", value + 0.0)
}

pub(super) fn amount(value: f64, unit: &str) -> String {
    number(value, unit) + &readable(value, unit).1
}

/// Formats a round number, such as a tick of an axis, with all its digits and no more.
pub(super) fn exact(value: f64, unit: &str) -> String {
    let (value, unit) = readable(value, unit);
    format!("{}{unit}", (value * 1e9).round() / 1e9 + 0.0)
}

/// Formats a value as `12.4 s ±0.3`, or as `96 % (86 to 99)` if its interval is asymmetric.
fn with_margin(value: f64, interval: Option<[f64; 2]>, unit: &str) -> String {
    let Some([low, high]) = interval else { return amount(value, unit) };
    let margin = readable((high - low) / 2.0, unit).0;
    // The margin gets two significant digits, but no more decimals than the value has.
    let places = decimals(margin).saturating_sub(1);
    let places = if value == 0.0 { places } else { places.min(decimals(readable(value, unit).0)) };
    let [value_text, low_text, high_text] =
        [value, low, high].map(|number| format!("{:.places$}", readable(number, unit).0));
    if ((high - value) - (value - low)).abs() > 3e-6 {
        format!("{value_text}{} ({low_text} to {high_text})", readable(value, unit).1)
    } else {
        format!("{} ±{margin:.places$}", amount(value, unit))
    }
}

/// A metric's name, which says so if it is a sum over the seeds.
pub(super) fn metric_label(metric: &MetricName) -> String {
    format!("{}{}", metric.name, if metric.is_total { " in total" } else { "" })
}

/// Returns the estimate of one of the report's metrics.
pub(super) fn estimate(measured: &Measurement, metric: &MetricName) -> Estimate {
    measured.metrics.get(&metric.name).copied().unwrap_or_default()
}

pub(super) fn value(measured: &Measurement, metric: &MetricName) -> Cell {
    let text = estimate(measured, metric).value.map(|value| amount(value, &metric.unit));
    let mark = if measured.cut_short.is_empty() { "" } else { CUT_SHORT };
    (Tone::Plain, text.map_or("no samples".to_owned(), |text| format!("{mark}{text}")))
}

pub(super) fn with_interval(estimate: Estimate, unit: &str) -> String {
    estimate
        .value
        .map_or("no samples".to_owned(), |value| with_margin(value, estimate.interval, unit))
}

/// Formats the difference from the original. It is faint if its interval includes zero.
pub(super) fn difference(estimate: Estimate, unit: &str) -> Cell {
    let Some(difference) = estimate.difference else { return (Tone::About, String::new()) };
    let is_clear = estimate.difference_interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0);
    let sign = if difference > 0.0 { "+" } else { "" };
    let text = format!("{sign}{}", with_margin(difference, estimate.difference_interval, unit));
    (if is_clear { Tone::Plain } else { Tone::About }, text)
}

pub(super) fn passes(measured: &Measurement, seeds: u64) -> Cell {
    let tone = if measured.passed { Tone::Plain } else { Tone::Failed };
    (tone, format!("{}/{seeds}", seeds.saturating_sub(measured.failures.len() as u64)))
}

/// Lists the overall expectations that failed.
pub(super) fn unmet(measured: &Measurement) -> Vec<&str> {
    let unmet = measured.expectations.iter().filter(|expectation| !expectation.passed);
    unmet.map(|expectation| expectation.key.as_str()).collect()
}

pub(super) fn short(key: &str) -> &str {
    key.strip_prefix("firmware.set.").or(key.strip_prefix("hardware.")).unwrap_or(key)
}

pub(super) fn label(measured: &Measurement) -> String {
    let values = measured.values.iter().map(|(key, value)| format!("{} = {value}", short(key)));
    Some(values.collect::<Vec<_>>().join(", "))
        .filter(|text| !text.is_empty())
        .unwrap_or("as written".into())
}

pub(super) fn headings<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Cell> {
    names.into_iter().map(|name| (Tone::About, name.to_owned())).collect()
}

/// Names the scenario, with its `--set` changes.
pub(super) fn subject(scenario: &str, changes: &[String]) -> String {
    let changes = changes.iter().map(|change| format!(", with {change}"));
    format!("{scenario}{}", changes.collect::<String>())
}
