//! Measurements in words.

use boardbench_study::{Estimate, Measurement, MetricName};

use super::document::{Cell, Tone};

pub(super) const SHARE: &str = "share";
/// Marks a figure that games cut short may flatter.
pub(super) const CUT_SHORT: &str = "*";

/// A value in the unit that people read it in, with that unit.
pub(super) fn readable(value: f64, unit: &str) -> (f64, String) {
    match unit {
        "" => (value, String::new()),
        SHARE => (value * 100.0, " %".to_owned()),
        _ => (value, format!(" {unit}")),
    }
}

/// Enough decimals for three digits.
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
    format!("{:.*}", if is_whole { 0 } else { decimals(value) }, value + 0.0)
}

pub(super) fn amount(value: f64, unit: &str) -> String {
    number(value, unit) + &readable(value, unit).1
}

/// A round number, such as a tick of an axis, with all its digits and no more.
pub(super) fn exact(value: f64, unit: &str) -> String {
    let (value, unit) = readable(value, unit);
    format!("{}{unit}", (value * 1e9).round() / 1e9 + 0.0)
}

/// `12.4 s ±0.3`, or `96 % (86 to 99)` where the interval is lopsided.
fn estimate(value: f64, interval: Option<[f64; 2]>, unit: &str) -> String {
    let Some([low, high]) = interval else { return amount(value, unit) };
    let reach = readable((high - low) / 2.0, unit).0;
    // Two digits of the reach, but no more than the value has.
    let places = decimals(reach).saturating_sub(1);
    let places = if value == 0.0 { places } else { places.min(decimals(readable(value, unit).0)) };
    let [value_text, low_text, high_text] =
        [value, low, high].map(|number| format!("{:.places$}", readable(number, unit).0));
    if ((high - value) - (value - low)).abs() > 3e-6 {
        format!("{value_text}{} ({low_text} to {high_text})", readable(value, unit).1)
    } else {
        format!("{} ±{reach:.places$}", amount(value, unit))
    }
}

/// Of a metric that a report lists.
pub(super) fn figure(measured: &Measurement, metric: &MetricName) -> Estimate {
    measured.metrics.get(&metric.name).copied().unwrap_or_default()
}

pub(super) fn value(measured: &Measurement, metric: &MetricName) -> Cell {
    let text = figure(measured, metric).value.map(|value| amount(value, &metric.unit));
    let mark = if measured.cut_short.is_empty() { "" } else { CUT_SHORT };
    (Tone::Plain, text.map_or("no samples".to_owned(), |text| format!("{mark}{text}")))
}

pub(super) fn with_interval(figure: Estimate, unit: &str) -> String {
    figure.value.map_or("no samples".to_owned(), |value| estimate(value, figure.interval, unit))
}

/// Faint where the interval includes no difference at all.
pub(super) fn difference(figure: Estimate, unit: &str) -> Cell {
    let Some(difference) = figure.difference else { return (Tone::About, String::new()) };
    let is_clear = figure.difference_interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0);
    let sign = if difference > 0.0 { "+" } else { "" };
    let text = format!("{sign}{}", estimate(difference, figure.difference_interval, unit));
    (if is_clear { Tone::Plain } else { Tone::About }, text)
}

pub(super) fn passes(measured: &Measurement, seeds: u64) -> Cell {
    let tone = if measured.passed { Tone::Plain } else { Tone::Failed };
    (tone, format!("{}/{seeds}", seeds.saturating_sub(measured.failures.len() as u64)))
}

/// The overall expectations that did not hold.
pub(super) fn unmet(measured: &Measurement) -> Vec<&str> {
    let unmet = measured.expectations.iter().filter(|one| !one.passed);
    unmet.map(|one| one.key.as_str()).collect()
}

pub(super) fn short(key: &str) -> &str {
    key.strip_prefix("firmware.set.").or(key.strip_prefix("hardware.")).unwrap_or(key)
}

pub(super) fn label(measured: &Measurement) -> String {
    let values = measured.values.iter().map(|(key, value)| format!("{} = {value}", short(key)));
    Some(Vec::from_iter(values).join(", "))
        .filter(|text| !text.is_empty())
        .unwrap_or("as written".into())
}

pub(super) fn headings<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Cell> {
    names.into_iter().map(|name| (Tone::About, name.to_owned())).collect()
}

/// The scenario, with the changes that are part of it.
pub(super) fn subject(scenario: &str, changes: &[String]) -> String {
    let changes = changes.iter().map(|change| format!(", with {change}"));
    format!("{scenario}{}", String::from_iter(changes))
}
