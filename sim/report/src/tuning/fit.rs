//! The report of `fit`.

use std::path::Path;

use boardbench_gantry::fitting::{AxisFit, Estimate, Fit, MotorFit};

use super::{
    document::{Block, Cell, Charts, Document, Tone},
    format::{exact, headings},
};
use boardbench_draw::{
    Drawing,
    chart::{Captions, Chart, Marker, Scale, Symbol},
    palette::rgb,
};

const MEASURED: Marker = Marker(Symbol::Disc, rgb(0x56b4e9));
const SIMULATED: Marker = Marker(Symbol::Dash, rgb(0xffb020));
/// More dots in one chart would only hide each other.
const DOTS_MAX: usize = 500;

/// Builds the report. `file` is where the fitted values were written.
pub fn fit(fit: &Fit, file: Option<&Path>) -> Document {
    let mut document = Document::new(format!("Fit to {}", fit.log));
    document.paragraph(
        Tone::About,
        format!("The battery had {:.2} V. Each margin is of 95 % confidence.", fit.battery),
    );
    let left_out = fit.undetermined.iter().map(|why| format!("left out: {why}"));
    document.warn(fit.warnings.iter().cloned().chain(left_out));
    let motors = fit
        .axes
        .iter()
        .filter_map(|fitted| Some((fitted.axis.to_string(), fitted.motor.as_ref()?)));
    document.add(Block::Charts(Charts::new(|width| {
        motors.clone().flat_map(|(axis, motor)| charts(&axis, motor, width)).collect()
    })));
    if !fit.axes.is_empty() {
        document.add(Block::Heading("Axes".to_owned()));
        document.add(Block::Table(1, axes(&fit.axes)));
    }
    if !fit.colours.is_empty() {
        document.add(Block::Heading("Colour levels, as at 7.4 V".to_owned()));
        let rows = fit.colours.iter().map(|fitted| {
            row(&fitted.colour.to_string(), fitted.levels.map(|level| Some(text(level, 1.0, ""))))
        });
        document.add(Block::Table(
            1,
            [headings(["", "red", "green", "blue", "blank"])].into_iter().chain(rows).collect(),
        ));
    }
    if let Some(file) = file {
        document.begin_result();
        document.wrote(file, serde_json::json!(file.to_string_lossy()));
    }
    document
}

fn axes(axes: &[AxisFit]) -> Vec<Vec<Cell>> {
    let names: Vec<_> = axes.iter().map(|fitted| fitted.axis.to_string()).collect();
    let motor = |name, cell: fn(&MotorFit) -> String| {
        row(name, axes.iter().map(|fitted| fitted.motor.as_ref().map(cell)))
    };
    let pins = || axes.iter().map(|fitted| fitted.pins.as_ref());
    vec![
        headings([""].into_iter().chain(names.iter().map(String::as_str))),
        motor("gain", |motor| text(motor.gain, 1.0, "deg/s/V")),
        motor("time constant", |motor| text(motor.time_constant, 1e3, "ms")),
        motor("friction", |motor| text(motor.friction, 1.0, "V")),
        motor("dead time", |motor| text(motor.dead_time, 1e3, "ms")),
        row("counts a cell", pins().map(|pins| Some(text(pins?.counts_per_cell, 1.0, "")))),
        row("pin width", pins().map(|pins| Some(text(pins?.width, 1.0, "mm")))),
        motor("error, as fitted", |motor| format!("{:.2} counts", motor.error)),
        motor("error, before", |motor| format!("{:.2} counts", motor.error_before)),
    ]
}

fn row(name: &str, cells: impl IntoIterator<Item = Option<String>>) -> Vec<Cell> {
    let cells = cells.into_iter().map(|cell| (Tone::Plain, cell.unwrap_or_default()));
    [(Tone::About, name.to_owned())].into_iter().chain(cells).collect()
}

fn text(estimate: Estimate, scale: f64, unit: &str) -> String {
    let [value, margin] = [estimate.value, estimate.margin].map(|number| number * scale);
    // The decimals go down to the margin's first digit, within reason.
    let places = -libm::log10(margin.max(value * 1e-4).max(1e-4)).floor().min(0.0) as usize;
    format!("{value:.places$}{}{unit} ±{margin:.places$}", if unit.is_empty() { "" } else { " " })
}

fn charts(axis: &str, motor: &MotorFit, width: f32) -> [Drawing; 2] {
    let samples = &motor.samples;
    let dots = || samples.iter().step_by(samples.len().div_ceil(DOTS_MAX).max(1));
    let times = || Scale::numeric(samples.iter().map(|&[time, ..]| time), |at| exact(at, "s"));
    let counts = |values: &mut dyn Iterator<Item = f64>| Scale::numeric(values, |at| exact(at, ""));

    let captions = Captions {
        title: &format!("The {axis} axis: measured against simulated"),
        note: "encoder counts; each move is simulated from its own start",
        x: "time",
        legend: &[("measured".to_owned(), MEASURED), ("simulated".to_owned(), SIMULATED)],
    };
    let mut both = Chart::new(
        &captions,
        times(),
        counts(&mut samples.iter().flat_map(|&[_, measured, simulated]| [measured, simulated])),
        width,
    );
    for &[time, measured, _] in dots() {
        both.mark([time, measured], 2.0, MEASURED);
    }
    // The line goes over the dots, which would hide it.
    let line: Vec<_> = dots().map(|&[time, _, simulated]| both.at([time, simulated])).collect();
    both.overlay.line(line, 1.5, SIMULATED.1);

    let captions = Captions {
        title: &format!("The {axis} axis: measured minus simulated"),
        note: &format!("encoder counts; their root mean square is {:.2}", motor.error),
        x: "time",
        ..Captions::default()
    };
    let mut errors = Chart::new(
        &captions,
        times(),
        counts(&mut dots().map(|[_, measured, simulated]| measured - simulated)),
        width,
    );
    errors.reference_line(0.0);
    for &[time, measured, simulated] in dots() {
        errors.mark([time, measured - simulated], 2.0, MEASURED);
    }
    [both.finish(), errors.finish()]
}
