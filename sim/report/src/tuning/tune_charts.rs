//! The charts of `tune`: the search, the trade-off, and before and after for each sensitivity case.

use boardbench_study::{Measurement, MetricName, SensitivityCase, TrialStatus, TuneReport};

use super::format::{SHARE, estimate, exact};
use boardbench_draw::{
    Anchor, Drawing, Rgba,
    chart::{Captions, Chart, FONT_SIZE, Scale},
    palette::{self, FAILED, FAINT, TEXT, rgb},
};

const WINNER: Rgba = rgb(0x4cc977);
const OTHER: Rgba = rgb(0x56b4e9);

pub(super) fn charts(report: &TuneReport) -> Vec<Drawing> {
    let mut charts = vec![search(report), trade_off(report)];
    let (fresh, metric) = (&report.confirmation, &report.metrics[0]);
    if let Some(winner) = &fresh.winner {
        let cases = report.robustness.iter().flat_map(|sensitivity| &sensitivity.cases);
        let cases = cases.map(|case| (case_name(case), [&case.original, &case.winner]));
        let rows = [("as assumed".to_owned(), [&fresh.original, winner])].into_iter().chain(cases);
        let rows: Vec<_> = rows.collect();
        let name = if report.winner().is_some() { "winner" } else { "best" };
        charts.extend([Some(metric), None].map(|metric| before_and_after(&rows, name, metric)));
    }
    charts
}

fn search(report: &TuneReport) -> Drawing {
    let (metric, trials) = (&report.metrics[0], &report.search.trials);
    let marks = (1..)
        .zip(trials)
        .filter_map(|(n, trial)| Some(([f64::from(n), trial.difference?], trial.status)));
    let marks: Vec<_> = marks.collect();
    let behind = palette::faded(OTHER, 0.6);
    let captions = Captions {
        title: &format!("The search: {} minus the original's", metric.name),
        note: "each on the seeds that it was given; dashed: the original",
        x: "trial",
        legend: &[("led", WINNER), ("behind", behind), ("rejected", FAILED)]
            .map(|(name, colour)| (name.to_owned(), colour)),
    };
    let x = Scale::numeric([0.0, trials.len().max(8) as f64], |at| exact(at, ""));
    let heights = marks.iter().map(|([_, y], _)| *y).chain([0.0]);
    let mut chart = Chart::new(&captions, x, Scale::numeric(heights, |at| exact(at, &metric.unit)));
    chart.reference_line(0.0);
    for &(at, status) in marks.iter().filter(|(_, status)| *status != TrialStatus::Led) {
        chart.dot(at, 3, if status == TrialStatus::Behind { behind } else { FAILED });
    }
    for &(at, _) in marks.iter().filter(|(_, status)| *status == TrialStatus::Led) {
        chart.dot(at, 4, WINNER);
    }
    chart.finish()
}

fn trade_off(report: &TuneReport) -> Drawing {
    let (metric, table) = (&report.metrics[0], &report.trade_off);
    let finalists = table.finalists.iter().enumerate().map(|(index, finalist)| {
        let is_winner = report.winner().is_some() && is_best(report, index);
        (finalist_name(report, index), finalist, if is_winner { WINNER } else { OTHER })
    });
    let all = [("original".to_owned(), &table.original, FAINT)].into_iter().chain(finalists);
    let marks: Vec<_> = all
        .filter_map(|(name, measured, colour)| {
            let at = [estimate(measured, metric).value?, 1.0 - measured.pass_rate.value?];
            let colour = if measured.passed { colour } else { FAILED };
            Some((name, colour, at, measured.pass_rate.interval?.map(|end| 1.0 - end)))
        })
        .collect();
    let allowed = 1.0 - report.pass_rate;
    let captions = Captions {
        title: &format!("Seeds failed against {}", metric.name),
        note: "bars: 95 % interval; dashed: the most that may fail; red: does not pass",
        x: &metric.name,
        ..Captions::default()
    };
    let x = Scale::numeric(marks.iter().map(|(_, _, at, _)| at[0]), |at| exact(at, &metric.unit));
    let heights = marks.iter().flat_map(|&(.., ends)| ends).chain([0.0, allowed]);
    let mut chart = Chart::new(&captions, x, Scale::numeric(heights, |at| exact(at, SHARE)));
    chart.reference_line(allowed);
    let mut labelled = Vec::<[f32; 2]>::new();
    for (name, colour, at, ends) in marks {
        chart.error_bar(Some(ends.map(|y| [at[0], y])), colour);
        chart.dot(at, 4, colour);
        let [x, mut y] = chart.at(at);
        while labelled
            .iter()
            .any(|other| (other[0] - x).abs() < 44.0 && (other[1] - y).abs() < 13.0)
        {
            y -= 13.0;
        }
        labelled.push([x, y]);
        let is_left = x < chart.overlay.size[0] / 2.0;
        let (offset, anchor) = if is_left { (7.0, Anchor::Start) } else { (-7.0, Anchor::End) };
        chart.overlay.text([x + offset, y - 9.0], FONT_SIZE, anchor, TEXT, name);
    }
    chart.finish()
}

/// Compares the original with the winner on a metric, or on the pass rate if none is given.
fn before_and_after(
    rows: &[(String, [&Measurement; 2])],
    name: &str,
    metric: Option<&MetricName>,
) -> Drawing {
    let estimate = |measured: &Measurement| {
        metric.map_or(measured.pass_rate, |metric| estimate(measured, metric))
    };
    let (subject, unit) =
        metric.map_or(("seeds passed", SHARE), |metric| (&metric.name, &metric.unit));
    let captions = Captions {
        title: &format!("Before and after: {subject}"),
        note: "on fresh seeds; bars: 95 % interval; red ring: does not pass",
        x: subject,
        legend: &[("original".to_owned(), FAINT), (name.to_owned(), WINNER)],
    };
    let estimates = rows.iter().flat_map(|(_, both)| both).map(|measured| estimate(measured));
    let reach = estimates
        .flat_map(|value| value.value.into_iter().chain(value.interval.into_iter().flatten()));
    let y = Scale::categorical(rows.iter().map(|(name, _)| name)).reversed();
    let mut chart = Chart::new(&captions, Scale::numeric(reach, |at| exact(at, unit)), y);
    for (row, (_, both)) in rows.iter().enumerate() {
        for (measured, (offset, colour)) in both.iter().zip([(-0.17, FAINT), (0.17, WINNER)]) {
            let Some(at) = estimate(measured).value.map(|x| [x, row as f64 + offset]) else {
                continue;
            };
            chart.error_bar(
                estimate(measured).interval.map(|ends| ends.map(|x| [x, at[1]])),
                colour,
            );
            chart.dot(at, 3, colour);
            if !measured.passed {
                chart.mark_failed(at);
            }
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
