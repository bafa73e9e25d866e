//! The frame of a chart: title, axes, grid and legend.

use super::{
    Anchor, Drawing, Ink, Point,
    palette::{self, FAINT, PANEL, RULE, TEXT},
};

pub(crate) const WIDTH: f32 = 600.0;
const HEIGHT: f32 = 350.0;
const TOP: f32 = 62.0;
const BOTTOM: f32 = 48.0;
const MARGIN: f32 = 16.0;
pub(crate) const LETTERS: f32 = 12.0;
/// A generous width for one of them.
pub(crate) const LETTER_WIDTH: f32 = 6.8;
/// The most letters in a label.
const LABEL: usize = 26;

/// An axis: its ends, and its labelled places.
pub(crate) struct Scale {
    ends: [f64; 2],
    ticks: Vec<(f64, String)>,
}

impl Scale {
    /// Covers all the values, with round ticks.
    pub(crate) fn covering(
        values: impl IntoIterator<Item = f64>,
        label: impl Fn(f64) -> String,
    ) -> Self {
        let spans = values.into_iter().map(|value| [value; 2]);
        let [low, high] =
            spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0]);
        let pad = if high > low { (high - low) * 0.06 } else { high.abs().max(1e-3) * 0.1 };
        let ends = [low - pad, high + pad];
        let least = (ends[1] - ends[0]) / 8.0;
        let power = libm::exp10(libm::log10(least).floor());
        let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
        let step = steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * power);
        let places = (0..10).map(|n| ((ends[0] / step).ceil() + f64::from(n)) * step + 0.0);
        Self { ends, ticks: places.filter(|&at| at <= ends[1]).map(|at| (at, label(at))).collect() }
    }

    /// One unit for each name, the first at 0.
    pub(crate) fn naming(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let ticks = (0..).zip(names).map(|(n, name)| (f64::from(n), shortened(name.as_ref())));
        let ticks = Vec::from_iter(ticks);
        Self { ends: [-0.5, ticks.len().max(1) as f64 - 0.5], ticks }
    }

    /// The other way round, so that names read from the top.
    pub(crate) fn reversed(self) -> Self {
        Self { ends: [self.ends[1], self.ends[0]], ..self }
    }

    fn share(&self, value: f64) -> f32 {
        ((value - self.ends[0]) / (self.ends[1] - self.ends[0])) as f32
    }

    fn label_width(&self) -> f32 {
        text_width(self.ticks.iter().map(|(_, label)| label.as_str()))
    }
}

/// What a chart says around its marks.
#[derive(Default)]
pub(crate) struct Captions<'a> {
    pub title: &'a str,
    pub note: &'a str,
    pub x: &'a str,
    pub legend: &'a [(String, Ink)],
}

pub(crate) struct Chart {
    pub drawing: Drawing,
    scales: [Scale; 2],
    /// The corners of the plot: bottom left, and top right.
    corners: [Point; 2],
}

impl Chart {
    pub(crate) fn new(captions: &Captions<'_>, x: Scale, y: Scale) -> Self {
        let height = HEIGHT.max(TOP + BOTTOM + 17.0 * y.ticks.len().min(60) as f32);
        let legend = Vec::from_iter(captions.legend.iter().map(|(name, _)| shortened(name)));
        let legend_width = text_width(legend.iter().map(String::as_str));
        let right = WIDTH - MARGIN - if legend.is_empty() { 0.0 } else { legend_width + 26.0 };
        let corners = [[MARGIN + y.label_width() + 6.0, height - BOTTOM], [right, TOP]];
        let mut chart = Self { drawing: Drawing::new([WIDTH, height]), scales: [x, y], corners };
        let drawing = &mut chart.drawing;
        drawing.rectangle([0.0; 2], [WIDTH, height], 8.0, PANEL);
        drawing.text([MARGIN, 22.0], 16.0, Anchor::Start, TEXT, captions.title);
        drawing.text([MARGIN, 43.0], LETTERS - 1.0, Anchor::Start, FAINT, captions.note);
        let middle = (corners[0][0] + right) / 2.0;
        drawing.text([middle, height - 15.0], LETTERS, Anchor::Middle, TEXT, captions.x);
        for (n, (name, (_, ink))) in legend.iter().zip(captions.legend).enumerate() {
            let level = TOP + 8.0 + 19.0 * n as f32;
            drawing.disc([right + 16.0, level], 4.5, *ink);
            drawing.text([right + 26.0, level], LETTERS, Anchor::Start, TEXT, name);
        }
        chart.draw_ticks();
        chart
    }

    /// Where labels would run into each other, only every so many are written.
    fn draw_ticks(&mut self) {
        let [[left, bottom], [right, top]] = self.corners;
        let [x, y] = &self.scales;
        let thinning = |scale: &Scale, each: f32, room: f32| {
            ((scale.ticks.len() as f32 * each / room).ceil() as usize).max(1)
        };
        for (value, label) in x.ticks.iter().step_by(thinning(x, x.label_width(), right - left)) {
            let [across, _] = self.at([*value, 0.0]);
            self.drawing.line([[across, top], [across, bottom]], 1.0, RULE);
            self.drawing.text([across, bottom + 13.0], LETTERS, Anchor::Middle, FAINT, label);
        }
        for (value, label) in y.ticks.iter().step_by(thinning(y, 14.0, bottom - top)) {
            let [_, level] = self.at([0.0, *value]);
            self.drawing.line([[left, level], [right, level]], 1.0, RULE);
            self.drawing.text([left - 6.0, level], LETTERS, Anchor::End, FAINT, label);
        }
    }

    /// To a tenth of a unit, which keeps a page's text short.
    pub(crate) fn at(&self, values: [f64; 2]) -> Point {
        let [from, to] = self.corners;
        let place = |n: usize| from[n] + (to[n] - from[n]) * self.scales[n].share(values[n]);
        [0, 1].map(|n| (place(n) * 10.0).round() / 10.0)
    }

    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = [f64; 2]>, ink: Ink) {
        let points = Vec::from_iter(points.into_iter().map(|point| self.at(point)));
        self.drawing.line(points, 1.6, ink);
    }

    /// A dashed line across the plot, where the axis with this number has that value.
    pub(crate) fn rule(&mut self, axis: usize, value: f64, ink: Ink) {
        let (level, along) = (self.at([value; 2])[axis], 1 - axis);
        let [from, to] = self.corners.map(|corner| corner[along]);
        let point = |step: u8| {
            let mut point = [level; 2];
            point[along] = (from + (to - from) * f32::from(step) / 59.0).round();
            point
        };
        (0..30)
            .for_each(|dash| self.drawing.line([point(2 * dash), point(2 * dash + 1)], 1.2, ink));
    }

    /// An interval, along the axis with this number, through a point.
    pub(crate) fn bar(&mut self, axis: usize, point: [f64; 2], ends: Option<[f64; 2]>, ink: Ink) {
        let moved = |end| std::array::from_fn(|n| if n == axis { end } else { point[n] });
        self.line(ends.into_iter().flatten().map(moved), palette::faded(ink, 0.55));
    }

    pub(crate) fn dot(&mut self, point: [f64; 2], radius: f32, ink: Ink) {
        self.drawing.disc(self.at(point), radius, ink);
    }

    pub(crate) fn ring(&mut self, point: [f64; 2], radius: f32, ink: Ink) {
        self.drawing.ring(self.at(point), radius, 1.6, ink);
    }
}

fn text_width<'a>(texts: impl Iterator<Item = &'a str>) -> f32 {
    texts.map(|text| text.chars().count()).max().unwrap_or(0) as f32 * LETTER_WIDTH
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LABEL) {
        Some(_) => text.chars().take(LABEL - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
