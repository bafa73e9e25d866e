//! The console's pins over a short time, as a logic analyser shows them. A unit is a point.

use boardbench_console::ConsoleReplay;
use boardbench_draw::{
    Anchor, Drawing, Point, Rgba,
    palette::{BACKGROUND, FAINT, PANEL, WHITE, rgb},
    replay_state::instant_at,
};
use boardbench_hal::Instant;

use super::widgets::PAST;

const LABELS: f32 = 84.0;
const AXIS: f32 = 14.0;

/// Each group's name, the names of its signals and its colour, from the top.
const GROUPS: [(&str, &[&str], Rgba); 5] = [
    ("serial", &["data", "clock", "latch", "oe", "sda", "scl"], rgb(0xc792ea)),
    ("row", &["a", "row"], rgb(0x62a8ff)),
    ("red", &["red"], rgb(0xf0524a)),
    ("green", &["green"], rgb(0x62d44a)),
    ("buttons", &["up", "down", "left", "right", "set", "reset"], rgb(0xffb020)),
];

/// A lane's label. Rows and columns are named as the board's are.
fn label(signal: &str) -> String {
    let (stem, digit) = (stem(signal), signal.bytes().last().unwrap_or(b'0'));
    match stem {
        "red" | "green" => char::from(digit - b'0' + b'a').to_string(),
        "row" => char::from(digit + 1).to_string(),
        _ => signal.to_owned(),
    }
}

fn stem(signal: &str) -> &str {
    signal.trim_end_matches(|c: char| c.is_ascii_digit())
}

pub(super) struct Window {
    start: f64,
    span: f64,
    size: Point,
}

impl Window {
    pub(super) fn around(time: Instant, span: f64, size: Point) -> Self {
        Self { start: time.seconds() - span * PAST, span, size }
    }

    pub(super) fn time_at(&self, x: f32) -> Instant {
        instant_at(self.start + self.span * f64::from((x - LABELS) / (self.size[0] - LABELS)))
    }

    /// The cursor's time once the lanes have been dragged this far to the right.
    pub(super) fn dragged(&self, distance: f32) -> Instant {
        self.time_at(self.x(self.start + self.span * PAST) - distance)
    }

    fn x(&self, seconds: f64) -> f32 {
        LABELS + (self.size[0] - LABELS) * ((seconds - self.start) / self.span) as f32
    }
}

pub(super) fn draw(console: ConsoleReplay<'_>, window: &Window, end: Instant) -> Drawing {
    let ([width, height], mut drawing) = (window.size, Drawing::new(window.size));
    let last = instant_at(window.start + window.span).min(end);
    let levels = console.changes(instant_at(window.start)..last);
    let pitch = (height - AXIS) / console.signals().count().max(1) as f32;
    let mut top = 0.0;
    for (name, stems, colour) in GROUPS {
        let lanes: Vec<_> =
            console.signals().filter(|(_, signal)| stems.contains(&stem(signal))).collect();
        if lanes.is_empty() {
            continue;
        }
        drawing.text(
            [0.0, top + pitch * lanes.len() as f32 / 2.0],
            12.0,
            Anchor::Start,
            colour,
            name,
        );
        for (pin, signal) in lanes {
            drawing.text(
                [LABELS - 6.0, top + pitch / 2.0 - 1.0],
                pitch.min(11.0),
                Anchor::End,
                FAINT,
                label(signal),
            );
            let mut bar = |from: f32, to: f32, colour| {
                drawing.rectangle([from, top + 1.0], [to, top + pitch - 1.0], 0.0, colour)
            };
            bar(LABELS, width, PANEL);
            let is_active = |levels: u64| levels >> pin & 1 == 1;
            let changes =
                levels.iter().map(|&(time, levels)| (window.x(time.seconds()), is_active(levels)));
            for [from, to] in spans(changes, window.x(last.seconds())) {
                bar(from, to, colour);
            }
            top += pitch;
        }
    }
    for tenth in (1..=10).map(f64::from) {
        let (x, millis) = (
            window.x(window.start + window.span * (PAST + (tenth - 8.0) / 10.0)),
            window.span * (tenth - 8.0) * 100.0,
        );
        let text = if millis == 0.0 {
            "now".to_owned()
        } else {
            format!("{:+} ms", (millis * 1e3).round() / 1e3)
        };
        drawing.text([x, height - AXIS / 2.0 + 1.0], 11.0, Anchor::Middle, FAINT, text);
    }
    let cursor = window.x(window.start + window.span * PAST);
    for (thickness, colour) in [(3.0, BACKGROUND), (1.0, WHITE)] {
        drawing.line([[cursor, 0.0], [cursor, top]], thickness, colour);
    }
    drawing
}

/// Returns the spans in which a pin is active. A pulse is at least a point wide, so that a glitch
/// shows, and pulses that touch are joined.
fn spans(changes: impl Iterator<Item = (f32, bool)>, end: f32) -> Vec<[f32; 2]> {
    let (mut spans, mut since) = (Vec::<[f32; 2]>::new(), None);
    for (x, is_active) in changes.chain([(end, false)]) {
        if is_active {
            since = since.or(Some(x));
        } else if let Some(from) = since.take() {
            let to = x.max(from + 1.0);
            match spans.last_mut() {
                Some(last) if last[1] >= from => last[1] = to,
                _ => spans.push([from, to]),
            }
        }
    }
    spans
}
