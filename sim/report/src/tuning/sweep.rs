//! The report of `sweep`.

use boardbench_core::Better;
use boardbench_study::{Measurement, MetricName, SweepReport};

use super::{
    document::{Block, Cell, Charts, Document, Tone},
    failed_seeds,
    format::{self, difference, estimate, headings, metric_label, passes, short, unmet},
    sweep_charts::charts,
};
use crate::{counted, repeat::set_flags};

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
    let best = best(report);
    document.add(Block::Charts(Charts::new(|width| charts(report, best, width))));

    let all = || [&report.original].into_iter().chain(&report.points);
    let keys = report.variables.iter().map(|variable| short(&variable.key));
    let labels: Vec<_> = report.metrics.iter().map(metric_label).collect();
    let metrics = labels.iter().flat_map(|label| [label.as_str(), "difference"]);
    let names = [""].into_iter().chain(keys).chain(["passed"]).chain(metrics);
    let rows = [headings(names)]
        .into_iter()
        .chain(all().map(|point| row(report, point, best == Some(point))));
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
    result(&mut document, report, best);
    document
}

/// The metric that ranks the points: the first for which one way is better.
fn ranking(report: &SweepReport) -> Option<&MetricName> {
    report.metrics.iter().find(|metric| metric.better != Better::Neither)
}

/// The best point that passes. Games that were cut short flatter a figure, so a point that has any
/// is chosen only if there is no other.
fn best(report: &SweepReport) -> Option<&Measurement> {
    let metric = ranking(report)?;
    let sign = if metric.better == Better::Lower { 1.0 } else { -1.0 };
    // The scenario as written comes last, so that it is best only if it is better than every point.
    let all = report.points.iter().chain([&report.original]);
    let ranked = all.filter(|point| point.passed).filter_map(|point| {
        Some((!point.cut_short.is_empty(), sign * estimate(point, metric).value?, point))
    });
    ranked.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., point)| point)
}

fn result(document: &mut Document, report: &SweepReport, best: Option<&Measurement>) {
    document.begin_result();
    let of = if report.points.len() < report.grid_size() { " of this shard" } else { "" };
    let Some((best, metric)) = best.zip(ranking(report)) else {
        let (tone, why) = match ranking(report) {
            _ if report.points.iter().all(|point| !point.passed) => {
                (Tone::Failed, "none passes".to_owned())
            }
            Some(metric) => {
                (Tone::Remark, format!("none that passes has a sample of {}", metric.name))
            }
            None => (Tone::Plain, "these metrics are no better high than low".to_owned()),
        };
        return document.paragraph(tone, format!("No point{of} is best, since {why}."));
    };
    let (own, name) = (estimate(best, metric), metric_label(metric));
    if best.values.is_empty() {
        let value = format::value(best, metric).1;
        let text = format!(
            "Keep the scenario as written, where {name} is {value}. No point{of} that passes does as well."
        );
        return document.paragraph(Tone::Passed, text);
    }
    document.paragraph(
        Tone::Passed,
        format!(
            "The best point{of} that passes is {}, where {name} is {}.",
            format::label(best),
            format::value(best, metric).1
        ),
    );
    let is_same = |point: &&Measurement| point.passed && estimate(point, metric).value == own.value;
    let ties = report.points.iter().filter(is_same).count() - 1;
    if ties > 0 {
        document.paragraph(Tone::Plain, format!("It ties with {}.", counted(ties, "other point")));
    }
    if own.difference.is_some() {
        let is_gain = |[low, high]: [f64; 2]| {
            if metric.better == Better::Lower { high < 0.0 } else { low > 0.0 }
        };
        let remark = match own.difference_interval.is_some_and(is_gain) {
            true => "",
            false => ", which is no clear gain",
        };
        let change = difference(own, &metric.unit).1;
        document.paragraph(
            Tone::Plain,
            format!("That is {change} from the scenario as written{remark}."),
        );
    }
    document.add(Block::Code(vec![set_flags(&best.changes)]));
}

fn row(report: &SweepReport, point: &Measurement, is_best: bool) -> Vec<Cell> {
    let verdict = match (point.values.is_empty(), point.passed) {
        (true, true) if is_best => (Tone::Passed, "as written, best"),
        (true, true) => (Tone::Plain, "as written"),
        (true, false) => (Tone::Failed, "as written, FAIL"),
        (false, true) if is_best => (Tone::Passed, "PASS, best"),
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
