//! A fit in words and charts.

use std::path::Path;

use boardbench_gantry::fitting::{AxisFit, Estimate, Fit, MotorFit};

use super::{
    document::{Block, Cell, Document, Tone},
    figures::{exact, headings},
};
use crate::draw::{
    Drawing, Ink,
    chart::{Captions, Chart, Scale},
    palette::{FAINT, rgb},
};

const MEASURED: Ink = rgb(0x56b4e9);
const SIMULATED: Ink = rgb(0xffb020);
/// More in one chart would only hide each other.
const DOTS_MAX: usize = 500;

/// `file` is where the figures were written.
pub(crate) fn fit(fit: &Fit, file: Option<&Path>) -> Document {
    let mut document = Document::new(format!("Fit to {}", fit.log));
    document.say(
        Tone::About,
        format!("The battery had {:.2} V. Each margin is of 95 % confidence.", fit.battery),
    );
    let left_out = fit.undetermined.iter().map(|why| format!("left out: {why}"));
    document.warn(fit.warnings.iter().cloned().chain(left_out));
    let motors =
        fit.axes.iter().filter_map(|one| Some((one.axis.to_string(), one.motor.as_ref()?)));
    document.add(Block::Charts(motors.flat_map(|(axis, motor)| charts(&axis, motor)).collect()));
    if !fit.axes.is_empty() {
        document.add(Block::Heading("Axes".to_owned()));
        document.add(Block::Table(1, axes(&fit.axes)));
    }
    if !fit.colours.is_empty() {
        document.add(Block::Heading("Colour levels, as at 7.4 V".to_owned()));
        let rows = fit.colours.iter().map(|one| {
            row(&one.colour.to_string(), one.levels.map(|level| Some(text(level, 1.0, ""))))
        });
        document.add(Block::Table(
            1,
            [headings(["", "red", "green", "blue", "blank"])].into_iter().chain(rows).collect(),
        ));
    }
    if let Some(file) = file {
        document.add(Block::Heading("Result".to_owned()));
        document.wrote(file, serde_json::json!(file.to_string_lossy()));
    }
    document
}

fn axes(axes: &[AxisFit]) -> Vec<Vec<Cell>> {
    let names = Vec::from_iter(axes.iter().map(|one| one.axis.to_string()));
    let motor = |name, cell: fn(&MotorFit) -> String| {
        row(name, axes.iter().map(|one| one.motor.as_ref().map(cell)))
    };
    let pins = || axes.iter().map(|one| one.pins.as_ref());
    vec![
        headings([""].into_iter().chain(names.iter().map(String::as_str))),
        motor("gain", |one| text(one.gain, 1.0, "deg/s/V")),
        motor("time constant", |one| text(one.time_constant, 1e3, "ms")),
        motor("friction", |one| text(one.friction, 1.0, "V")),
        row("counts a cell", pins().map(|one| Some(text(one?.counts_per_cell, 1.0, "")))),
        row("pin width", pins().map(|one| Some(text(one?.width, 1.0, "mm")))),
        motor("error, as fitted", |one| format!("{:.2} counts", one.error)),
        motor("error, before", |one| format!("{:.2} counts", one.error_before)),
    ]
}

fn row(name: &str, cells: impl IntoIterator<Item = Option<String>>) -> Vec<Cell> {
    let cells = cells.into_iter().map(|cell| (Tone::Plain, cell.unwrap_or_default()));
    [(Tone::About, name.to_owned())].into_iter().chain(cells).collect()
}

fn text(figure: Estimate, scale: f64, unit: &str) -> String {
    let [value, margin] = [figure.value, figure.margin].map(|number| number * scale);
    // Down to the margin's first digit, within reason.
    let places = -libm::log10(margin.max(value * 1e-4).max(1e-4)).floor().min(0.0) as usize;
    format!("{value:.places$}{}{unit} ±{margin:.places$}", if unit.is_empty() { "" } else { " " })
}

fn charts(axis: &str, motor: &MotorFit) -> [Drawing; 2] {
    let samples = &motor.samples;
    let dots = || samples.iter().step_by(samples.len().div_ceil(DOTS_MAX).max(1));
    let times = || Scale::covering(samples.iter().map(|sample| sample[0]), |at| exact(at, "s"));
    let counts =
        |values: &mut dyn Iterator<Item = f64>| Scale::covering(values, |at| exact(at, ""));

    let captions = Captions {
        title: &format!("The {axis} axis: measured against simulated"),
        note: "encoder counts; each move is simulated from its own start",
        x: "time",
        legend: &[("measured".to_owned(), MEASURED), ("simulated".to_owned(), SIMULATED)],
    };
    let mut both = Chart::new(
        &captions,
        times(),
        counts(&mut samples.iter().flat_map(|one| [one[1], one[2]])),
    );
    dots().for_each(|&[time, measured, _]| both.dot([time, measured], 2.4, MEASURED));
    both.line(dots().map(|&[time, _, simulated]| [time, simulated]), SIMULATED);

    let captions = Captions {
        title: &format!("The {axis} axis: measured less simulated"),
        note: &format!("encoder counts; their root mean square is {:.2}", motor.error),
        x: "time",
        ..Captions::default()
    };
    let mut errors = Chart::new(&captions, times(), counts(&mut dots().map(|one| one[1] - one[2])));
    errors.rule(1, 0.0, FAINT);
    dots().for_each(|&[time, measured, simulated]| {
        errors.dot([time, measured - simulated], 1.8, MEASURED)
    });
    [both.drawing, errors.drawing]
}
