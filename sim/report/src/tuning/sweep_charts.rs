//! A sweep as curves and heat maps. One variable runs across, and each combination of the others
//! is a curve, or a row of the map.

use boardbench_core::Better;
use boardbench_draw::{
    Anchor, Drawing, Rgba,
    chart::{CHAR_WIDTH, Captions, Chart, FONT_SIZE, Marker, Scale, Symbol},
    palette::{self, TEXT, rgb},
};
use boardbench_study::{Estimate, Measurement, SweepReport, Variable};

use super::format::{CUT_SHORT, SHARE, amount, estimate, exact, metric_label, number, short};

/// A mark for each curve. A sweep with more rows than this gets only the heat map.
const CURVES: [Marker; 8] = [
    Marker(Symbol::Disc, rgb(0x56b4e9)),
    Marker(Symbol::Square, rgb(0xffb020)),
    Marker(Symbol::Triangle, rgb(0xe6e9ef)),
    Marker(Symbol::Diamond, rgb(0x4cc977)),
    Marker(Symbol::Ring, rgb(0xb48cff)),
    Marker(Symbol::Wedge, rgb(0xf0e442)),
    Marker(Symbol::Plus, rgb(0xf06fb0)),
    Marker(Symbol::Dash, rgb(0x2fd6c8)),
];
/// The heat map's colours, from the worst value to the best. They get lighter all the way.
const HEAT: [Rgba; 4] = [rgb(0x33306e), rgb(0x27748e), rgb(0x4fb87a), rgb(0xf4e56a)];

const BEST: Marker = Marker(Symbol::Ring, TEXT);

struct Grid<'a> {
    across: &'a Variable,
    /// The other variables' names.
    down: String,
    /// Each row's name, and its points with their column numbers.
    rows: Vec<(String, Vec<(usize, &'a Measurement)>)>,
    original: &'a Measurement,
    best: Option<&'a Measurement>,
    width: f32,
}

/// The quantity that a chart shows.
struct Subject<'a> {
    name: &'a str,
    unit: &'a str,
    better: Better,
    estimate: &'a dyn Fn(&Measurement) -> Estimate,
    /// Whether the error bars show the interval of the difference, and not that of the value.
    is_paired: bool,
}

pub(super) fn charts(report: &SweepReport, best: Option<&Measurement>, width: f32) -> Vec<Drawing> {
    let Some(grid) = Grid::new(report, best, width) else { return Vec::new() };
    let (has_curves, has_map) = (grid.rows.len() <= CURVES.len(), report.variables.len() > 1);
    let mut charts = Vec::new();
    let mut draw = |subject: Subject<'_>| {
        charts.extend(has_curves.then(|| grid.curves(&subject)));
        charts.extend(has_map.then(|| grid.map(&subject)));
    };
    for metric in &report.metrics {
        let estimate = &|point: &Measurement| estimate(point, metric);
        let (name, unit) = (&metric_label(metric), &metric.unit);
        draw(Subject { name, unit, better: metric.better, estimate, is_paired: true });
    }
    let estimate = &|point: &Measurement| point.pass_rate;
    draw(Subject {
        name: "seeds passed",
        unit: SHARE,
        better: Better::Higher,
        estimate,
        is_paired: false,
    });
    charts
}

impl<'a> Grid<'a> {
    fn new(report: &'a SweepReport, best: Option<&'a Measurement>, width: f32) -> Option<Self> {
        let variables = report.variables.iter().rev();
        let across =
            variables.max_by_key(|variable| (variable.values.len(), variable.numbers.is_some()))?;
        let others = || report.variables.iter().filter(|variable| variable.key != across.key);
        let mut rows = Vec::<(String, Vec<_>)>::new();
        for point in &report.points {
            let values =
                others().filter_map(|variable| Some(point.values.get(&variable.key)?.as_str()));
            let name = values.collect::<Vec<_>>().join(", ");
            let place =
                across.values.iter().position(|v| Some(v) == point.values.get(&across.key))?;
            match rows.iter_mut().find(|(known, _)| *known == name) {
                Some((_, points)) => points.push((place, point)),
                None => rows.push((name, vec![(place, point)])),
            }
        }
        let down = others().map(|variable| short(&variable.key)).collect::<Vec<_>>().join(", ");
        Some(Self { across, down, rows, original: &report.original, best, width })
    }

    fn title(&self, subject: &Subject<'_>) -> String {
        let by = if self.down.is_empty() { "" } else { ", by " };
        format!("{}{by}{}", subject.name, self.down)
    }

    fn estimates(&self, subject: &Subject<'_>) -> impl Iterator<Item = Estimate> {
        self.rows.iter().flat_map(|(_, points)| points).map(|(_, point)| (subject.estimate)(point))
    }

    fn has(&self, test: fn(&Measurement) -> bool) -> bool {
        self.rows.iter().flat_map(|(_, points)| points).any(|(_, point)| test(point))
    }

    /// The legend's entries for the best point and for failed ones, if there are any.
    fn key(&self) -> Vec<(String, Marker)> {
        let failed =
            self.has(is_suspect).then(|| ("failed, or cut short".to_owned(), Marker::FAILED));
        self.best.map(|_| ("best point".to_owned(), BEST)).into_iter().chain(failed).collect()
    }

    fn curves(&self, subject: &Subject<'_>) -> Drawing {
        let bar = |estimate: Estimate| match subject.is_paired {
            true => {
                let shift = estimate.value? - estimate.difference?;
                Some(estimate.difference_interval?.map(|end| end + shift))
            }
            false => estimate.interval,
        };
        let original = (subject.estimate)(self.original).value;
        let reach = |estimate: Estimate| {
            estimate.value.into_iter().chain(bar(estimate).into_iter().flatten())
        };
        let heights = self.estimates(subject).flat_map(reach).chain(original);
        let (across, numbers) = (self.across, self.across.numbers.as_ref());
        let x = match numbers {
            Some(numbers) => Scale::numeric(numbers.iter().copied(), |at| exact(at, &across.unit)),
            None => Scale::categorical(&across.values),
        };
        let names = self.rows.iter().map(|(name, _)| name.clone()).filter(|name| !name.is_empty());
        let of = if subject.is_paired { "the difference" } else { "the pass rate" };
        let captions = Captions {
            title: &self.title(subject),
            note: &format!("dashed: as written; bars: 95\u{a0}% interval of {of}"),
            x: short(&across.key),
            legend: &names.zip(CURVES).chain(self.key()).collect::<Vec<_>>(),
        };
        let y = Scale::numeric(heights, |at| exact(at, subject.unit));
        let mut chart = Chart::new(&captions, x, y, self.width);
        if let Some(level) = original {
            chart.reference_line(level);
        }
        for (row, ((_, points), marker @ Marker(_, colour))) in
            self.rows.iter().zip(CURVES).enumerate()
        {
            // Choices have no order, so their points stand side by side and no line joins them.
            let offset = (row as f64 - (self.rows.len() - 1) as f64 / 2.0) * 0.09;
            let marks: Vec<_> = points
                .iter()
                .filter_map(|&(place, point)| {
                    let x = numbers.and_then(|numbers| numbers.get(place).copied());
                    Some((
                        [x.unwrap_or(place as f64 + offset), (subject.estimate)(point).value?],
                        point,
                    ))
                })
                .collect();
            chart.line(marks.iter().map(|&(at, _)| at).filter(|_| numbers.is_some()), colour);
            for (at, point) in marks {
                let interval = bar((subject.estimate)(point));
                chart.error_bar(interval.map(|ends| ends.map(|y| [at[0], y])), colour);
                chart.mark(at, 3.5, marker);
                if self.best == Some(point) {
                    chart.mark(at, 9.0, BEST);
                }
                if is_suspect(point) {
                    chart.mark_failed(at);
                }
            }
        }
        chart.finish()
    }

    fn map(&self, subject: &Subject<'_>) -> Drawing {
        let values = || self.estimates(subject).filter_map(|estimate| estimate.value);
        let [low, high] = [f64::min, f64::max].map(|pick| values().reduce(pick).unwrap_or(0.0));
        // The pass rate has a fixed scale, so that a map of failures is dark all over.
        let [low, high] = if subject.is_paired { [low, high] } else { [0.0, 1.0] };
        let [worst, best] = if subject.better == Better::Lower { [high, low] } else { [low, high] };
        let is_shaded = subject.better != Better::Neither && high > low;
        let shade = |value: f64| {
            if is_shaded { heat((value - worst) / (best - worst)) } else { palette::BEAM }
        };
        let steps = [worst, (worst + best) / 2.0, best].into_iter().filter(|_| is_shaded);
        let legend: Vec<_> =
            steps.map(|at| (amount(at, subject.unit), Marker(Symbol::Square, shade(at)))).collect();
        let original = (subject.estimate)(self.original).value;
        let original =
            original.map_or("no samples".to_owned(), |value| amount(value, subject.unit));
        let notes = [
            is_shaded.then(|| "darker is worse".to_owned()),
            Some(format!("as written: {original}")),
            self.best.map(|_| "framed: the best point".to_owned()),
            self.has(|point| !point.passed).then(|| "cross: failed".to_owned()),
            self.has(|point| !point.cut_short.is_empty())
                .then(|| format!("{CUT_SHORT} games cut short")),
        ];
        let captions = Captions {
            title: &self.title(subject),
            note: &notes.into_iter().flatten().collect::<Vec<_>>().join("; "),
            x: short(&self.across.key),
            legend: &legend,
        };
        let y = Scale::categorical(self.rows.iter().map(|(name, _)| name)).reversed();
        let mut chart =
            Chart::new(&captions, Scale::categorical(&self.across.values), y, self.width);
        for (row, (_, points)) in self.rows.iter().enumerate() {
            for &(place, point) in points {
                let at = |shift: f64| chart.at([place as f64 + shift, row as f64 + shift]);
                // The cells are one pixel apart.
                let ([left, top], middle, [right, bottom]) =
                    (at(-0.5).map(|edge| edge + 1.0), at(0.0), at(0.5));
                let value = (subject.estimate)(point).value;
                let (colour, drawing) = (value.map_or(palette::BEAM, shade), &mut chart.overlay);
                drawing.rectangle([left, top], [right, bottom], 0.0, colour);
                let (ink, side) = (palette::against(colour), (right - left).min(bottom - top));
                if self.best == Some(point) {
                    let inset = (side / 8.0).min(3.0);
                    let [left, top, right, bottom] =
                        [left + inset, top + inset, right - inset, bottom - inset];
                    let corners = [
                        [left, top],
                        [right, top],
                        [right, bottom],
                        [left, bottom],
                        [left, top],
                        [right, top],
                    ];
                    drawing.line(corners, 2.0, ink);
                }
                // In a small cell, the cross takes the place of the number.
                let is_small = bottom - top < 3.0 * FONT_SIZE;
                if !point.passed {
                    let centre = if is_small { middle } else { [middle[0], top + 8.0] };
                    Marker(Symbol::Cross, ink).draw(drawing, centre, (side / 4.0).min(3.5));
                }
                let mark = if point.cut_short.is_empty() { "" } else { CUT_SHORT };
                let full =
                    format!("{mark}{}", value.map_or("-".into(), |v| number(v, subject.unit)));
                let fits = |text: &&str| text.len() as f32 * CHAR_WIDTH <= right - left;
                let text = [full.as_str(), mark].into_iter().find(fits);
                if let Some(text) =
                    text.filter(|_| bottom - top >= FONT_SIZE && (point.passed || !is_small))
                {
                    drawing.text(middle, FONT_SIZE, Anchor::Middle, ink, text);
                }
            }
        }
        chart.finish()
    }
}

fn is_suspect(point: &Measurement) -> bool {
    !point.passed || !point.cut_short.is_empty()
}

fn heat(fraction: f64) -> Rgba {
    let place = fraction as f32 * (HEAT.len() - 1) as f32;
    let below = (place as usize).min(HEAT.len() - 2);
    palette::mix(HEAT[below], HEAT[below + 1], place - below as f32)
}
