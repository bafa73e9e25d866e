//! The report of `sweep`.

use boardbench_study::{Measurement, SweepReport};

use super::{
    document::{Block, Cell, Document, Tone},
    failed_seeds,
    format::{self, difference, estimate, headings, passes, short, unmet},
    sweep_charts::charts,
};
use crate::counted;

/// How many failed points are described.
const DETAILS_MAX: usize = 4;

/// Builds the report.
pub fn sweep(report: &SweepReport) -> Document {
    let subject = format::subject(&report.scenario, &report.changes);
    let mut document = Document::new(format!("Sweep of {subject}"));
    let part = match report.points.len() {
        count if count == report.grid_size() => String::new(),
        count => format!("A shard: {count} of the "),
    };
    let (points, seeds) = (counted(report.grid_size(), "point"), report.seeds);
    document.paragraph(Tone::About, format!(
        "{part}{points} on seeds {seeds}. A difference is from the scenario as written, seed for \
         seed, with its 95 % interval."
    ));
    document.warn(&report.warnings);
    document.add(Block::Charts(charts(report)));

    let all = || [&report.original].into_iter().chain(&report.points);
    let keys = report.variables.iter().map(|variable| short(&variable.key));
    let metrics = report.metrics.iter().flat_map(|metric| [metric.name.as_str(), "difference"]);
    let names = [""].into_iter().chain(keys).chain(["passed"]).chain(metrics);
    let rows = [headings(names)].into_iter().chain(all().map(|point| row(report, point)));
    let passed = report.points.iter().filter(|point| point.passed).count();
    let count = counted(report.points.len(), "point");
    document.add(Block::Heading(format!("The expectations passed at {passed} of {count}")));
    document.add(Block::Table(1, rows.collect()));
    failed_seeds::cut_short_note(&mut document, all());

    let mut unmet: Vec<_> = all().flat_map(unmet).collect();
    unmet.sort_unstable();
    for same in unmet.chunk_by(|a, b| a == b) {
        let (key, rows) = (same[0], counted(same.len(), "row"));
        document.paragraph(Tone::Remark, format!("{key} failed in {rows}."));
    }
    let named = all().map(|point| (format::label(point), point));
    failed_seeds::add_details(
        &mut document,
        (&report.scenario, &report.changes),
        named,
        DETAILS_MAX,
    );
    document
}

fn row(report: &SweepReport, point: &Measurement) -> Vec<Cell> {
    let verdict = match (point.values.is_empty(), point.passed) {
        (true, true) => (Tone::Plain, "as written"),
        (true, false) => (Tone::Failed, "as written, FAIL"),
        (false, true) => (Tone::Passed, "PASS"),
        (false, false) => (Tone::Failed, "FAIL"),
    };
    let mut row = vec![(verdict.0, verdict.1.to_owned())];
    row.extend(report.variables.iter().map(|variable| {
        let value = point.values.get(&variable.key).or(variable.original.as_ref());
        (Tone::Plain, value.cloned().unwrap_or_default())
    }));
    row.push(passes(point, report.seeds.count()));
    for metric in &report.metrics {
        row.extend([
            format::value(point, metric),
            difference(estimate(point, metric), &metric.unit),
        ]);
    }
    row
}
