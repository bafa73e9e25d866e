//! The pictures of each rig's replay. The first is the main one.

use std::collections::BTreeMap;

use boardbench_console::ConsoleReplay;
use boardbench_core::{EventKind, Recording};
use boardbench_draw::{
    Anchor, Drawing, brick,
    cause::{Cause, Severity},
    gantry::{Overlays, Snapshot, TopView},
    hopper, matrix,
    palette::{self, BLACK, CALIBRATION, FAILED, TEXT},
    replay_state::ReplayState,
};
use boardbench_gantry::GantryReplay;
use boardbench_hal::Instant;

/// Draws a recording at one time after another.
#[derive(Default)]
pub(super) struct Panes {
    /// The text of each line of a bare brick's screen, and the power of each of its motors.
    lines: BTreeMap<u8, String>,
    powers: BTreeMap<String, i8>,
    /// How many events those are from.
    events: usize,
}

impl Panes {
    pub(super) fn draw(
        &mut self,
        recording: &Recording,
        time: Instant,
        state: &ReplayState,
        marked: &[&Cause],
    ) -> Vec<(&'static str, Drawing)> {
        if let Some(gantry) = GantryReplay::of(recording) {
            let (now, view) = (Snapshot::of(gantry, time, state), TopView::new(gantry.layout));
            let mut machine = view.draw(&now, None, Overlays::ALL);
            mark(&mut machine, &view, gantry.layout.pitch as f32, marked);
            let mut hopper = hopper::draw(gantry, &now.frame);
            let ([width, height], font) = (hopper.size, hopper.size[1] / 9.0);
            let left = format!("{} left", now.frame.balls_left);
            hopper.text([width * 0.04, height - font], font, Anchor::Start, TEXT, left);
            vec![
                (
                    "Large ring: the dropper. Small ring: the sensor. Cross: where the firmware believes that it is.",
                    machine,
                ),
                ("The screen", brick::draw(&now.frame)),
                ("The hopper", hopper),
            ]
        } else if let Some(console) = ConsoleReplay::of(recording) {
            let seen = matrix::draw_light(console, &console.frame(time).seen, matrix::ROW_DUTY);
            vec![("The matrix, as the eye sees it", seen)]
        } else {
            vec![("The screen's text, and the motors' power", self.brick(recording, time))]
        }
    }

    fn brick(&mut self, recording: &Recording, time: Instant) -> Drawing {
        let events = recording.events_until(time);
        for event in &events[self.events..] {
            match &event.kind {
                EventKind::Lcd { line, text } => {
                    self.lines.insert(*line, text.clone());
                }
                EventKind::Motor { port, power, .. } => {
                    self.powers.insert(port.to_string(), *power);
                }
                _ => {}
            }
        }
        self.events = events.len();
        let mut drawing = Drawing::new([120.0, 112.0]);
        drawing.rectangle([4.0, 4.0], [116.0, 76.0], 2.0, palette::rgb(0x9fb394));
        for (&line, text) in &self.lines {
            for (column, letter) in (0..17u8).zip(text.chars()) {
                let at = [12.0 + 6.0 * f32::from(column), 12.0 + 8.0 * f32::from(line)];
                drawing.text(at, 7.0, Anchor::Middle, BLACK, letter);
            }
        }
        for (y, port) in [(84.0, "A"), (94.0, "B"), (104.0, "C")] {
            let power = self.powers.get(port).copied().unwrap_or(0);
            drawing.text([4.0, y], 6.0, Anchor::Start, TEXT, port);
            drawing.rectangle([14.0, y - 3.0], [94.0, y + 3.0], 0.0, palette::RULE);
            drawing.rectangle(
                [54.0, y - 3.0],
                [54.0 + 0.4 * f32::from(power), y + 3.0],
                0.0,
                palette::ORANGE,
            );
            drawing.text([116.0, y], 6.0, Anchor::End, TEXT, power);
        }
        drawing
    }
}

/// Frames the cells of an error with a square, and those of a warning with a diamond.
fn mark(drawing: &mut Drawing, view: &TopView<'_>, pitch: f32, marked: &[&Cause]) {
    for cause in marked {
        let (corners, colour) = match cause.severity {
            Severity::Error => ([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]], FAILED),
            Severity::Warning => ([[0.0, -0.6], [0.6, 0.0], [0.0, 0.6], [-0.6, 0.0]], CALIBRATION),
        };
        for &cell in &cause.cells {
            let [x, y] = view.centre(cell);
            let outline =
                corners.iter().cycle().take(6).map(|[dx, dy]| [x + dx * pitch, y + dy * pitch]);
            drawing.line(outline.clone(), pitch * 0.16, BLACK);
            drawing.line(outline, pitch * 0.09, colour);
        }
    }
}
