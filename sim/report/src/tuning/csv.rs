//! A sweep as rows, for a spreadsheet.

use std::io::{self, Write};

use boardbench_study::{Estimate, Measurement, SweepReport, Variable};

use super::format::estimate;

const PARTS: [&str; 6] = ["", ".low", ".high", ".diff", ".diff.low", ".diff.high"];

/// Writes a row for the original, and one for each point.
pub fn csv(out: &mut dyn Write, report: &SweepReport) -> io::Result<()> {
    let mut headings = vec!["format".to_owned(), "original".to_owned()];
    headings.extend(report.variables.iter().map(|variable| match variable.unit.as_str() {
        "" => text(&variable.key),
        unit => text(&format!("{} ({unit})", variable.key)),
    }));
    headings.extend(["passed", "seeds", "cut_short", "compared"].map(str::to_owned));
    for name in ["pass_rate"].into_iter().chain(report.metrics.iter().map(|metric| &*metric.name)) {
        headings.extend(PARTS.map(|part| text(&format!("{name}{part}"))));
    }
    let mut rows = csv::Writer::from_writer(out);
    rows.write_record(headings)?;
    for point in [&report.original].into_iter().chain(&report.points) {
        let mut row = vec![report.format.to_string(), point.values.is_empty().to_string()];
        row.extend(report.variables.iter().map(|variable| value(variable, point)));
        row.extend([point.passed.to_string(), report.seeds.count().to_string()]);
        row.extend([point.cut_short.len(), point.compared].map(|count| count.to_string()));
        let metrics = report.metrics.iter().map(|metric| estimate(point, metric));
        row.extend([point.pass_rate].into_iter().chain(metrics).flat_map(parts));
        rows.write_record(row)?;
    }
    rows.flush()
}

fn value(variable: &Variable, point: &Measurement) -> String {
    let value = point.values.get(&variable.key).or(variable.original.as_ref());
    let cell = |value: &String| variable.number(value).map_or(text(value), |n| n.to_string());
    value.map(cell).unwrap_or_default()
}

fn parts(estimate: Estimate) -> [String; 6] {
    let [own, paired] = [estimate.interval, estimate.difference_interval]
        .map(|interval| interval.map_or([None; 2], |ends| ends.map(Some)));
    [estimate.value, own[0], own[1], estimate.difference, paired[0], paired[1]]
        .map(|number| number.map(|number| number.to_string()).unwrap_or_default())
}

fn text(text: &str) -> String {
    // A spreadsheet would run text that starts like a formula.
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{guard}{text}")
}
