//! A sweep in words.

use boardbench_study::{Measurement, SweepReport};

use super::{
    document::{Block, Cell, Document, Tone},
    figures::{self, difference, figure, headings, passes, short, unmet},
    sweep_charts::charts,
    troubles,
};
use crate::report::counted;

/// Points whose failure is told.
const ACCOUNTS: usize = 4;

pub(crate) fn sweep(report: &SweepReport) -> Document {
    let subject = figures::subject(&report.scenario, &report.changes);
    let mut document = Document::new(format!("Sweep of {subject}"));
    let part = match report.points.len() {
        count if count == report.grid_size() => String::new(),
        count => format!("A shard: {count} of the "),
    };
    let (points, seeds) = (counted(report.grid_size(), "point"), report.seeds);
    document.say(Tone::About, format!(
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
    let held = report.points.iter().filter(|point| point.passed).count();
    let count = counted(report.points.len(), "point");
    document.add(Block::Heading(format!("The expectations held at {held} of {count}")));
    document.add(Block::Table(1, rows.collect()));
    troubles::cut_short_note(&mut document, all());

    let mut unmet = Vec::from_iter(all().flat_map(unmet));
    unmet.sort_unstable();
    for same in unmet.chunk_by(|a, b| a == b) {
        let (key, rows) = (same[0], counted(same.len(), "row"));
        document.say(Tone::Remark, format!("{key} did not hold in {rows}."));
    }
    let named = all().map(|point| (figures::label(point), point));
    troubles::accounts(&mut document, (&report.scenario, &report.changes), named, ACCOUNTS);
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
            figures::value(point, metric),
            difference(figure(point, metric), &metric.unit),
        ]);
    }
    row
}
