//! A sweep as curves and heat maps. One variable runs across, and each combination of the others
//! is a curve, or a row of the map.

use boardbench_study::{Estimate, Measurement, SweepReport, Variable};

use super::figures::{CUT_SHORT, SHARE, amount, exact, figure, number, short};
use crate::draw::{
    Anchor, Drawing, Ink,
    chart::{Captions, Chart, LETTER_WIDTH, LETTERS, Scale},
    palette::{self, FAILED, FAINT, rgb},
};

/// One for each curve. With more rows than this there is only the map.
const CURVES: [Ink; 8] = [
    rgb(0x56b4e9),
    rgb(0xffb020),
    rgb(0x4cc977),
    rgb(0xb48cff),
    rgb(0xf0e442),
    rgb(0xf06fb0),
    rgb(0x2fd6c8),
    rgb(0xe6e9ef),
];
/// From least to most; it also grows lighter, for eyes that mix up hues.
const HEAT: [Ink; 4] = [rgb(0x33306e), rgb(0x27748e), rgb(0x4fb87a), rgb(0xf4e56a)];

struct Grid<'a> {
    across: &'a Variable,
    /// The other variables' names.
    down: String,
    /// Each with its name, and its points by their place across.
    rows: Vec<(String, Vec<(usize, &'a Measurement)>)>,
    original: &'a Measurement,
}

/// What a chart shows.
struct Subject<'a> {
    name: &'a str,
    unit: &'a str,
    figure: &'a dyn Fn(&Measurement) -> Estimate,
    /// Whether its bars are those of the difference, and not of the value.
    is_paired: bool,
}

pub(super) fn charts(report: &SweepReport) -> Vec<Drawing> {
    let Some(grid) = Grid::new(report) else { return Vec::new() };
    let (has_curves, has_map) = (grid.rows.len() <= CURVES.len(), report.variables.len() > 1);
    let mut charts = Vec::new();
    let mut draw = |subject: Subject<'_>| {
        charts.extend(has_curves.then(|| grid.curves(&subject)));
        charts.extend(has_map.then(|| grid.map(&subject)));
    };
    for metric in &report.metrics {
        let figure = &|point: &Measurement| figure(point, metric);
        draw(Subject { name: &metric.name, unit: &metric.unit, figure, is_paired: true });
    }
    let figure = &|point: &Measurement| point.pass_rate;
    draw(Subject { name: "seeds passed", unit: SHARE, figure, is_paired: false });
    charts
}

impl<'a> Grid<'a> {
    fn new(report: &'a SweepReport) -> Option<Self> {
        let variables = report.variables.iter().rev();
        let across = variables.max_by_key(|one| (one.values.len(), one.numbers.is_some()))?;
        let others = || report.variables.iter().filter(|one| one.key != across.key);
        let mut rows = Vec::<(String, Vec<_>)>::new();
        for point in &report.points {
            let values = others().filter_map(|one| Some(point.values.get(&one.key)?.as_str()));
            let name = Vec::from_iter(values).join(", ");
            let place =
                across.values.iter().position(|v| Some(v) == point.values.get(&across.key))?;
            match rows.iter_mut().find(|(known, _)| *known == name) {
                Some((_, points)) => points.push((place, point)),
                None => rows.push((name, vec![(place, point)])),
            }
        }
        let down = Vec::from_iter(others().map(|one| short(&one.key))).join(", ");
        Some(Self { across, down, rows, original: &report.original })
    }

    fn title(&self, subject: &Subject<'_>) -> String {
        let by = if self.down.is_empty() { "" } else { ", by " };
        format!("{}{by}{}", subject.name, self.down)
    }

    fn figures(&self, subject: &Subject<'_>) -> impl Iterator<Item = Estimate> {
        self.rows.iter().flat_map(|(_, points)| points).map(|(_, point)| (subject.figure)(point))
    }

    fn curves(&self, subject: &Subject<'_>) -> Drawing {
        let bar = |figure: Estimate| match subject.is_paired {
            true => {
                let shift = figure.value? - figure.difference?;
                Some(figure.difference_interval?.map(|end| end + shift))
            }
            false => figure.interval,
        };
        let original = (subject.figure)(self.original).value;
        let reach =
            |figure: Estimate| figure.value.into_iter().chain(bar(figure).into_iter().flatten());
        let heights = self.figures(subject).flat_map(reach).chain(original);
        let (across, numbers) = (self.across, self.across.numbers.as_ref());
        let x = match numbers {
            Some(numbers) => Scale::covering(numbers.iter().copied(), |at| exact(at, &across.unit)),
            None => Scale::naming(&across.values),
        };
        let names = self.rows.iter().map(|(name, _)| name.clone()).filter(|name| !name.is_empty());
        let of = if subject.is_paired { "the difference" } else { "the share" };
        let captions = Captions {
            title: &self.title(subject),
            note: &format!(
                "dashed: as written; bars: 95 % interval of {of}; red ring: failed, or cut short"
            ),
            x: short(&across.key),
            legend: &Vec::from_iter(names.zip(CURVES)),
        };
        let y = Scale::covering(heights, |at| exact(at, subject.unit));
        let mut chart = Chart::new(&captions, x, y);
        original.into_iter().for_each(|level| chart.rule(1, level, FAINT));
        for (row, ((_, points), ink)) in self.rows.iter().zip(CURVES).enumerate() {
            // Choices have no order, so their points stand side by side and no line joins them.
            let aside = (row as f64 - (self.rows.len() - 1) as f64 / 2.0) * 0.09;
            let marks = Vec::from_iter(points.iter().filter_map(|&(place, point)| {
                let x = numbers.and_then(|numbers| numbers.get(place).copied());
                Some(([x.unwrap_or(place as f64 + aside), (subject.figure)(point).value?], point))
            }));
            chart.line(marks.iter().map(|&(at, _)| at).filter(|_| numbers.is_some()), ink);
            for (at, point) in marks {
                chart.bar(1, at, bar((subject.figure)(point)), ink);
                chart.dot(at, 3.0, ink);
                if is_suspect(point) {
                    chart.ring(at, 5.5, FAILED);
                }
            }
        }
        chart.drawing
    }

    fn map(&self, subject: &Subject<'_>) -> Drawing {
        let values = || self.figures(subject).filter_map(|figure| figure.value);
        let [low, high] = [f64::min, f64::max].map(|pick| values().reduce(pick).unwrap_or(0.0));
        let heat = |value: f64| heat(if high > low { (value - low) / (high - low) } else { 0.5 });
        let mut legend = [high, (low + high) / 2.0, low].to_vec();
        legend.dedup();
        let original = (subject.figure)(self.original).value;
        let original =
            original.map_or("no samples".to_owned(), |value| amount(value, subject.unit));
        let captions = Captions {
            title: &self.title(subject),
            note: &format!(
                "as written: {original}; red corner: failed; {CUT_SHORT} games cut short"
            ),
            x: short(&self.across.key),
            legend: &Vec::from_iter(legend.iter().map(|&at| (amount(at, subject.unit), heat(at)))),
        };
        let y = Scale::naming(self.rows.iter().map(|(name, _)| name)).reversed();
        let mut chart = Chart::new(&captions, Scale::naming(&self.across.values), y);
        for (row, (_, points)) in self.rows.iter().enumerate() {
            for &(place, point) in points {
                let at = |shift: f64| chart.at([place as f64 + shift, row as f64 + shift]);
                let ([left, top], middle, [right, bottom]) = (at(-0.49), at(0.0), at(0.49));
                let value = (subject.figure)(point).value;
                let (ink, drawing) = (value.map_or(palette::BEAM, heat), &mut chart.drawing);
                drawing.rectangle([left, top], [right, bottom], 0.0, ink);
                if !point.passed {
                    let side = (right - left).min(bottom - top).min(12.0);
                    drawing.polygon([[left, top], [left + side, top], [left, top + side]], FAILED);
                }
                let mark = if point.cut_short.is_empty() { "" } else { CUT_SHORT };
                let full =
                    format!("{mark}{}", value.map_or("-".into(), |v| number(v, subject.unit)));
                let fits = |text: &&str| text.len() as f32 * LETTER_WIDTH <= right - left;
                let text = [full.as_str(), mark].into_iter().find(fits);
                if let Some(text) = text.filter(|_| bottom - top >= LETTERS) {
                    drawing.text(middle, LETTERS, Anchor::Middle, palette::against(ink), text);
                }
            }
        }
        chart.drawing
    }
}

fn is_suspect(point: &Measurement) -> bool {
    !point.passed || !point.cut_short.is_empty()
}

fn heat(share: f64) -> Ink {
    let place = share as f32 * (HEAT.len() - 1) as f32;
    let below = (place as usize).min(HEAT.len() - 2);
    palette::mix(HEAT[below], HEAT[below + 1], place - below as f32)
}
