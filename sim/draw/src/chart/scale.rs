//! An axis of a chart, with its labelled ticks.

use std::ops::Range;

use plotters::coord::{
    ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter},
    types::RangedCoordf64,
};

use super::{shortened, text_width};

const TICKS_MAX: usize = 8;
/// The least room between two labels of a horizontal axis.
const LABEL_GAP: f32 = 8.0;

/// Numbers and categories share this type, so that a chart can have either on each axis.
pub struct Scale {
    range: Range<f64>,
    pub(super) ticks: Vec<(f64, String)>,
}

impl Scale {
    /// Covers all the values, with a margin and with ticks at round numbers.
    pub fn numeric(values: impl IntoIterator<Item = f64>, label: impl Fn(f64) -> String) -> Self {
        let spans = values.into_iter().filter(|value| value.is_finite()).map(|value| [value; 2]);
        let span = spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let [low, high] = span.filter(|&span| span != [0.0; 2]).unwrap_or([0.0, 1.0]);
        // Values that differ only by rounding errors have no round number between them.
        let magnitude = high.abs().max(1e-3);
        let margin =
            if high - low > magnitude * 1e-9 { (high - low) * 0.06 } else { magnitude * 0.1 };
        let range = low - margin..high + margin;
        let ticks = RangedCoordf64::from(range.clone()).key_points(TICKS_MAX);
        Self { range, ticks: ticks.into_iter().map(|tick| (tick, label(tick))).collect() }
    }

    /// Gives each name one unit, with the first name at 0.
    pub fn categorical(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let ticks: Vec<_> = (0..)
            .zip(names)
            .map(|(index, name)| (f64::from(index), shortened(name.as_ref())))
            .collect();
        Self { range: -0.5..ticks.len().max(1) as f64 - 0.5, ticks }
    }

    /// Turns the axis round, so that the names on a vertical one read from the top.
    pub fn reversed(self) -> Self {
        Self { range: self.range.end..self.range.start, ..self }
    }

    /// How many labels fit side by side, if the axis is horizontal and of this length.
    pub(super) fn labels_within(&self, length: f32) -> usize {
        let [(first, _), (second, _), ..] = self.ticks[..] else { return 1 };
        let pitch = length * ((second - first) / (self.range.end - self.range.start)).abs() as f32;
        let step = ((self.label_width() + LABEL_GAP) / pitch.max(1e-3)).ceil() as usize;
        // Rounding down makes `key_points` skip at least that many.
        (self.ticks.len() / step.max(1)).max(1)
    }

    /// How far a label may reach past either end of a horizontal axis.
    pub(super) fn overhang(&self) -> f32 {
        (self.label_width() / 2.0).min(48.0)
    }

    pub(super) fn label_width(&self) -> f32 {
        text_width(self.ticks.iter().map(|(_, label)| label))
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, pixels)
    }

    /// Skips ticks evenly if there is no room for all their labels.
    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let room = hint.max_num_points();
        let step = self.ticks.len().div_ceil(room.max(1)).max(1);
        self.ticks.iter().step_by(step).take(room).map(|&(tick, _)| tick).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|(tick, _)| tick == value);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}
