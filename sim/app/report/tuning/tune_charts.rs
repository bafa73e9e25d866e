//! A tuning as charts: the search, the trade-off, before and after, and doubts about the hardware.

use boardbench_study::{Measurement, MetricName, SensitivityCase, TrialStatus, TuneReport};

use super::figures::{SHARE, exact, figure};
use crate::draw::{
    Anchor, Drawing, Ink,
    chart::{Captions, Chart, LETTERS, Scale},
    palette::{self, FAILED, FAINT, TEXT, rgb},
};

const WINNER: Ink = rgb(0x4cc977);
const OTHER: Ink = rgb(0x56b4e9);

pub(super) fn charts(report: &TuneReport) -> Vec<Drawing> {
    let mut charts = vec![search(report), trade_off(report)];
    let (fresh, metric) = (&report.confirmation, &report.metrics[0]);
    if let Some(winner) = &fresh.winner {
        let cases = report.robustness.iter().flat_map(|doubts| &doubts.cases);
        let cases = cases.map(|case| (doubt_name(case), [&case.original, &case.winner]));
        let rows = [("as assumed".to_owned(), [&fresh.original, winner])].into_iter().chain(cases);
        let rows = Vec::from_iter(rows);
        let name = if report.winner().is_some() { "winner" } else { "best" };
        charts.extend([Some(metric), None].map(|metric| before_and_after(&rows, name, metric)));
    }
    charts
}

fn search(report: &TuneReport) -> Drawing {
    let (metric, trials) = (&report.metrics[0], &report.search.trials);
    let marks =
        (1..).zip(trials).filter_map(|(n, one)| Some(([f64::from(n), one.difference?], one.fate)));
    let marks = Vec::from_iter(marks);
    let behind = palette::faded(OTHER, 0.6);
    let captions = Captions {
        title: &format!("The search: {} less the original's", metric.name),
        note: "each on the seeds that it was given; dashed: the original",
        x: "trial",
        legend: &[("led", WINNER), ("behind", behind), ("turned down", FAILED)]
            .map(|(name, ink)| (name.to_owned(), ink)),
    };
    let x = Scale::covering([0.0, trials.len().max(8) as f64], |at| exact(at, ""));
    let heights = marks.iter().map(|([_, y], _)| *y).chain([0.0]);
    let mut chart =
        Chart::new(&captions, x, Scale::covering(heights, |at| exact(at, &metric.unit)));
    chart.rule(1, 0.0, FAINT);
    for &(at, fate) in marks.iter().filter(|(_, fate)| *fate != TrialStatus::Led) {
        chart.dot(at, 2.5, if fate == TrialStatus::Behind { behind } else { FAILED });
    }
    marks
        .iter()
        .filter(|(_, fate)| *fate == TrialStatus::Led)
        .for_each(|&(at, _)| chart.dot(at, 4.0, WINNER));
    chart.drawing
}

fn trade_off(report: &TuneReport) -> Drawing {
    let (metric, table) = (&report.metrics[0], &report.trade_off);
    let finalists =
        table.finalists.iter().enumerate().map(|(n, one)| (finalist_name(report, n), one));
    let all = [("original".to_owned(), &table.original)].into_iter().chain(finalists);
    let marks = Vec::from_iter(all.filter_map(|(name, one)| {
        let at = [figure(one, metric).value?, 1.0 - one.pass_rate.value?];
        Some((name, one, at, one.pass_rate.interval?.map(|end| 1.0 - end)))
    }));
    let allowed = 1.0 - report.pass_rate;
    let captions = Captions {
        title: &format!("Seeds failed against {}", metric.name),
        note: "bars: 95 % interval; dashed: the most that may fail; red: does not hold",
        x: &metric.name,
        ..Captions::default()
    };
    let x = Scale::covering(marks.iter().map(|(_, _, at, _)| at[0]), |at| exact(at, &metric.unit));
    let heights = marks.iter().flat_map(|&(.., ends)| ends).chain([0.0, allowed]);
    let mut chart = Chart::new(&captions, x, Scale::covering(heights, |at| exact(at, SHARE)));
    chart.rule(1, allowed, FAINT);
    let mut labelled = Vec::<[f32; 2]>::new();
    for (name, one, at, ends) in marks {
        let ink = match name.as_str() {
            _ if !one.passed => FAILED,
            "original" => FAINT,
            "winner" => WINNER,
            _ => OTHER,
        };
        chart.bar(1, at, Some(ends), ink);
        chart.dot(at, 4.5, ink);
        let [x, mut y] = chart.at(at);
        while labelled
            .iter()
            .any(|other| (other[0] - x).abs() < 44.0 && (other[1] - y).abs() < 13.0)
        {
            y -= 13.0;
        }
        labelled.push([x, y]);
        let is_left = x < chart.drawing.size[0] / 2.0;
        let (aside, anchor) = if is_left { (7.0, Anchor::Start) } else { (-7.0, Anchor::End) };
        chart.drawing.text([x + aside, y - 9.0], LETTERS, anchor, TEXT, name);
    }
    chart.drawing
}

/// Of a metric, or else of the share of seeds that passed.
fn before_and_after(
    rows: &[(String, [&Measurement; 2])],
    name: &str,
    metric: Option<&MetricName>,
) -> Drawing {
    let figure = |one: &Measurement| metric.map_or(one.pass_rate, |metric| figure(one, metric));
    let (subject, unit) = metric.map_or(("seeds passed", SHARE), |one| (&one.name, &one.unit));
    let captions = Captions {
        title: &format!("Before and after: {subject}"),
        note: "on fresh seeds; bars: 95 % interval; red ring: does not hold",
        x: subject,
        legend: &[("original".to_owned(), FAINT), (name.to_owned(), WINNER)],
    };
    let figures = rows.iter().flat_map(|(_, both)| both).map(|one| figure(one));
    let reach =
        figures.flat_map(|one| one.value.into_iter().chain(one.interval.into_iter().flatten()));
    let y = Scale::naming(rows.iter().map(|(name, _)| name)).reversed();
    let mut chart = Chart::new(&captions, Scale::covering(reach, |at| exact(at, unit)), y);
    for (row, (_, both)) in rows.iter().enumerate() {
        for (one, (aside, ink)) in both.iter().zip([(-0.17, FAINT), (0.17, WINNER)]) {
            let Some(at) = figure(one).value.map(|x| [x, row as f64 + aside]) else { continue };
            chart.bar(0, at, figure(one).interval, ink);
            chart.dot(at, 3.2, ink);
            if !one.passed {
                chart.ring(at, 5.5, FAILED);
            }
        }
    }
    chart.drawing
}

/// A finalist's name in the table and the chart.
pub(super) fn finalist_name(report: &TuneReport, number: usize) -> String {
    let best = report.confirmation.winner.as_ref().map(|winner| &winner.values);
    match (best == Some(&report.trade_off.finalists[number].values), report.winner()) {
        (true, Some(_)) => "winner".to_owned(),
        (true, None) => "best".to_owned(),
        (false, _) => char::from(b'A' + number as u8).to_string(),
    }
}

pub(super) fn doubt_name(case: &SensitivityCase) -> String {
    format!("{} x {}", case.name, case.factor)
}
