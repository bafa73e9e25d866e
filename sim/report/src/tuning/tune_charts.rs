//! The charts of `tune`: the search, the trade-off, and before and after for each sensitivity case.

use boardbench_study::{
    Estimate, Measurement, MetricName, SensitivityCase, TrialStatus, TuneReport,
};

use super::format::{SHARE, amount, estimate, exact, metric_label};
use boardbench_draw::{
    Drawing,
    chart::{Captions, Chart, Marker, Scale, Symbol},
    palette::{self, FAINT, rgb},
};

const WINNER: Marker = Marker(Symbol::Diamond, rgb(0xffc857));
const OTHER: Marker = Marker(Symbol::Disc, rgb(0x56b4e9));
const ORIGINAL: Marker = Marker(Symbol::Square, FAINT);

pub(super) fn charts(report: &TuneReport, width: f32) -> Vec<Drawing> {
    let mut charts = vec![search(report, width), finalists(report, width)];
    let (fresh, metric) = (&report.confirmation, &report.metrics[0]);
    if let Some(winner) = &fresh.winner {
        let cases = report.robustness.iter().flat_map(|sensitivity| &sensitivity.cases);
        let cases = cases.map(|case| (case_name(case), [&case.original, &case.winner]));
        let rows = [("as assumed".to_owned(), [&fresh.original, winner])].into_iter().chain(cases);
        let rows: Vec<_> = rows.collect();
        let name = if report.winner().is_some() { "winner" } else { "best" };
        charts.extend(
            [Some(metric), None].map(|metric| before_and_after(&rows, name, metric, width)),
        );
    }
    charts
}

fn search(report: &TuneReport, width: f32) -> Drawing {
    let (metric, trials) = (&report.metrics[0], &report.search.trials);
    let marks = (1..)
        .zip(trials)
        .filter_map(|(n, trial)| Some(([f64::from(n), trial.difference?], trial.status)));
    let marks: Vec<_> = marks.collect();
    let behind = Marker(Symbol::Disc, palette::faded(OTHER.1, 0.6));
    let captions = Captions {
        title: &format!("The search: {} minus the original's", metric.name),
        note: "each on the seeds that it was given; dashed: the original",
        x: "trial",
        legend: &[("led", WINNER), ("behind", behind), ("rejected", Marker::FAILED)]
            .map(|(name, marker)| (name.to_owned(), marker)),
    };
    let x = Scale::numeric([0.0, trials.len().max(8) as f64], |at| exact(at, ""));
    let heights = marks.iter().map(|([_, y], _)| *y).chain([0.0]);
    let mut chart =
        Chart::new(&captions, x, Scale::numeric(heights, |at| exact(at, &metric.unit)), width);
    chart.reference_line(0.0);
    for &(at, status) in marks.iter().filter(|(_, status)| *status != TrialStatus::Led) {
        chart.mark(at, 3.0, if status == TrialStatus::Behind { behind } else { Marker::FAILED });
    }
    for &(at, _) in marks.iter().filter(|(_, status)| *status == TrialStatus::Led) {
        chart.mark(at, 4.0, WINNER);
    }
    chart.finish()
}

/// Gives each finalist a row, since their values are often too close for labels beside the points.
fn finalists(report: &TuneReport, width: f32) -> Drawing {
    let (metric, table) = (&report.metrics[0], &report.trade_off);
    let finalists = table.finalists.iter().enumerate().map(|(index, finalist)| {
        let is_winner = report.winner().is_some() && is_best(report, index);
        (finalist_name(report, index), finalist, if is_winner { WINNER } else { OTHER })
    });
    let rows: Vec<_> =
        [("original".to_owned(), &table.original, ORIGINAL)].into_iter().chain(finalists).collect();
    let captions = Captions {
        title: &format!("The finalists: {}", metric_label(metric)),
        note: "bars: 95\u{a0}% interval",
        x: &metric.name,
        legend: &failure_key(rows.iter().map(|&(_, measured, _)| measured)),
    };
    let names = rows.iter().map(|(name, measured, _)| {
        format!("{name} ({} pass)", amount(measured.pass_rate.value.unwrap_or(0.0), SHARE))
    });
    let estimates = rows.iter().map(|(_, measured, _)| estimate(measured, metric));
    let x = Scale::numeric(estimates.flat_map(reach), |at| exact(at, &metric.unit));
    let mut chart = Chart::new(&captions, x, Scale::categorical(names).reversed(), width);
    for (row, &(_, measured, marker)) in rows.iter().enumerate() {
        add_estimate(&mut chart, row as f64, estimate(measured, metric), marker, measured.passed);
    }
    chart.finish()
}

fn reach(estimate: Estimate) -> impl Iterator<Item = f64> {
    estimate.value.into_iter().chain(estimate.interval.into_iter().flatten())
}

fn add_estimate(chart: &mut Chart, y: f64, estimate: Estimate, marker: Marker, passed: bool) {
    let Some(x) = estimate.value else { return };
    chart.error_bar(estimate.interval.map(|ends| ends.map(|x| [x, y])), marker.1);
    if passed {
        chart.mark([x, y], 3.5, marker);
    } else {
        chart.mark_failed([x, y]);
    }
}

/// The legend's entry for the cross, if any of these has one.
fn failure_key<'a>(mut all: impl Iterator<Item = &'a Measurement>) -> Vec<(String, Marker)> {
    let has_failure = all.any(|measured| !measured.passed);
    has_failure.then(|| ("does not pass".to_owned(), Marker::FAILED)).into_iter().collect()
}

/// Compares the original with the winner on a metric, or on the pass rate if none is given.
fn before_and_after(
    rows: &[(String, [&Measurement; 2])],
    name: &str,
    metric: Option<&MetricName>,
    width: f32,
) -> Drawing {
    let estimate = |measured: &Measurement| {
        metric.map_or(measured.pass_rate, |metric| estimate(measured, metric))
    };
    let (subject, unit) = metric
        .map_or(("seeds passed".to_owned(), SHARE), |metric| (metric_label(metric), &metric.unit));
    let all = || rows.iter().flat_map(|&(_, both)| both);
    let sides = vec![("original".to_owned(), ORIGINAL), (name.to_owned(), WINNER)];
    let captions = Captions {
        title: &format!("Before and after: {subject}"),
        note: "on fresh seeds; bars: 95\u{a0}% interval",
        x: &subject,
        legend: &[sides, failure_key(all())].concat(),
    };
    let x = Scale::numeric(all().map(estimate).flat_map(reach), |at| exact(at, unit));
    let y = Scale::categorical(rows.iter().map(|(name, _)| name)).reversed();
    let mut chart = Chart::new(&captions, x, y, width);
    for (row, (_, both)) in rows.iter().enumerate() {
        for (measured, (offset, marker)) in both.iter().zip([(-0.2, ORIGINAL), (0.2, WINNER)]) {
            add_estimate(
                &mut chart,
                row as f64 + offset,
                estimate(measured),
                marker,
                measured.passed,
            );
        }
    }
    chart.finish()
}

/// A finalist's name in the table and the chart.
pub(super) fn finalist_name(report: &TuneReport, number: usize) -> String {
    match (is_best(report, number), report.winner()) {
        (true, Some(_)) => "winner".to_owned(),
        (true, None) => "best".to_owned(),
        (false, _) => char::from(b'A' + number as u8).to_string(),
    }
}

/// Whether this finalist is the one that was run again on fresh seeds.
fn is_best(report: &TuneReport, number: usize) -> bool {
    let best = report.confirmation.winner.as_ref().map(|winner| &winner.values);
    best == Some(&report.trade_off.finalists[number].values)
}

pub(super) fn case_name(case: &SensitivityCase) -> String {
    format!("{} x {}", case.name, case.factor)
}
