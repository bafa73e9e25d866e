//! What can be plotted of a run.

use std::ops::Range;

use boardbench_brick::BrickReplay;
use boardbench_core::Recording;
use boardbench_draw::replay_state::sampled_program;
use boardbench_gantry::{Channel, GantryReplay};
use boardbench_hal::Instant;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Signal {
    Gantry(Channel),
    /// The power and the angle of a bare brick's motor.
    Power(usize),
    Angle(usize),
    Global(String),
}

pub(super) struct Chart {
    pub title: String,
    pub curves: Vec<(&'static str, Signal)>,
    /// With none, a value has as many decimals as it needs.
    pub decimals: Option<usize>,
    /// The two values that are labelled on the y axis. With none, the chart fits what it shows.
    pub scale: Option<[f64; 2]>,
    /// Whether it has switches, each in a lane of its own.
    pub has_lanes: bool,
    pub is_shown_at_first: bool,
}

impl Signal {
    /// The vertices of its graph over a span, as seconds and values.
    pub(super) fn vertices(&self, recording: &Recording, span: Range<Instant>) -> Vec<[f64; 2]> {
        let (brick, end) = (BrickReplay::of(recording), span.end.seconds());
        let changes = match self {
            Self::Gantry(channel) => {
                return GantryReplay::of(recording)
                    .map_or(Vec::new(), |gantry| gantry.curve(*channel, span));
            }
            Self::Power(motor) => brick.map(|brick| brick.power(*motor, span)),
            Self::Angle(motor) => brick.map(|brick| brick.angle(*motor, span)),
            Self::Global(name) => {
                sampled_program(recording).map(|program| program.changes(name, span))
            }
        };
        let changes = changes.unwrap_or_default();
        let ends = changes.iter().skip(1).map(|[time, _]| *time).chain([end]);
        changes
            .iter()
            .zip(ends)
            .flat_map(|(&[time, value], end)| [[time, value], [end, value]])
            .collect()
    }

    pub(super) fn value(&self, recording: &Recording, time: Instant) -> Option<f64> {
        match self {
            Self::Gantry(channel) => Some(GantryReplay::of(recording)?.read(*channel, time)),
            _ => Some(self.vertices(recording, time..time).first()?[1]),
        }
    }
}

impl Chart {
    fn new(
        title: &str,
        curves: impl IntoIterator<Item = (&'static str, Signal)>,
        scale: Option<[f64; 2]>,
    ) -> Self {
        let (title, curves) = (title.to_owned(), curves.into_iter().collect());
        Self { title, curves, decimals: Some(0), scale, has_lanes: false, is_shown_at_first: true }
    }

    pub(super) fn of_global(name: &str) -> Self {
        let curve = ("", Signal::Global(name.to_owned()));
        Self { decimals: None, ..Self::new(&format!("Global {name}"), [curve], None) }
    }

    pub(super) fn text(&self, value: f64) -> String {
        match self.decimals {
            // Rounding first keeps the sign off a small negative number.
            Some(decimals) => {
                let unit = 10f64.powi(decimals as i32);
                format!("{:.decimals$}", (value * unit).round() / unit + 0.0)
            }
            None if value.fract() == 0.0 => value.to_string(),
            None => (value as f32).to_string(),
        }
    }
}

/// The charts of the machine itself.
pub(super) fn charts(recording: &Recording) -> Vec<Chart> {
    let Some(gantry) = GantryReplay::of(recording) else {
        let motors =
            |signal: fn(usize) -> Signal| ["A", "B", "C"].into_iter().zip((0..).map(signal));
        return vec![
            Chart::new("Power, %", motors(Signal::Power), Some([-100.0, 100.0])),
            Chart::new("Angle, deg", motors(Signal::Angle), None),
        ];
    };
    let each = |names: &[&'static str], channel: fn(usize) -> Channel| -> Vec<_> {
        names.iter().copied().zip((0..).map(channel).map(Signal::Gantry)).collect()
    };
    let (layout, motors) = (gantry.layout, ["X", "Y", "dropper"]);
    let cells = (layout.travel[0][1].max(layout.travel[1][1]) / layout.pitch).floor();
    let volts = gantry.read(Channel::Battery, Instant::START).ceil();
    let levels = each(&["red", "green", "blue", "blank", "", "X", "Y"], Channel::Level);
    // A sensor that has never given anything is not there, or is not used.
    let levels = |indices: Range<usize>| {
        let has_level = |(_, signal): &&(_, Signal)| {
            signal.value(recording, recording.summary().end) > Some(0.0)
        };
        levels[indices].iter().filter(has_level).cloned().collect::<Vec<_>>()
    };
    let mut charts = vec![
        Chart {
            decimals: Some(2),
            ..Chart::new(
                "Position, cells",
                each(&motors[..2], Channel::Position),
                Some([0.0, cells]),
            )
        },
        Chart::new("Speed, deg/s", each(&motors, Channel::Speed), Some([-900.0, 900.0])),
        Chart::new("Power, %", each(&motors, Channel::Power), Some([-100.0, 100.0])),
        Chart { has_lanes: true, ..Chart::new("Touch", switches(gantry), None) },
        Chart { is_shown_at_first: false, ..Chart::new("Colour levels", levels(0..4), None) },
        Chart::new("Light, %", levels(4..5), None),
        Chart::new("Distance, cm", levels(5..7), None),
        Chart {
            decimals: Some(2),
            ..Chart::new(
                "Battery, V",
                [("", Signal::Gantry(Channel::Battery))],
                Some([volts - 3.0, volts]),
            )
        },
    ];
    charts.retain(|chart| !chart.curves.is_empty());
    charts
}

/// The switches that this gantry has. An Enter key that ends the human's move counts as the button.
fn switches(gantry: GantryReplay<'_>) -> impl Iterator<Item = (&'static str, Signal)> {
    let layout = gantry.layout;
    let pins = (0..).zip(["X pin", "Y pin"]).filter(|&(axis, _)| !layout.pins[axis].is_empty());
    let limits = (0..).zip(["X low", "X high", "Y low", "Y high"]);
    let limits = limits.filter(|&(switch, _)| layout.limits.as_flattened()[switch].is_some());
    pins.map(|(axis, name)| (name, Channel::Touch(axis)))
        .chain(limits.map(|(switch, name)| (name, Channel::Limit(switch))))
        .chain([("button", Channel::Touch(2))])
        .map(|(name, channel)| (name, Signal::Gantry(channel)))
}
