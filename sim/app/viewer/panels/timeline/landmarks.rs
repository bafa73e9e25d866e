//! The kinds of moment that the timeline marks, and jumps between.

use bevy_egui::egui::{Color32, Key};
use boardbench_draw::cause::Severity;
use boardbench_hal::Instant;
use boardbench_robotc::debug::Direction;

use crate::viewer::{scene::Scene, theme};

pub(super) struct Landmark {
    pub name: &'static str,
    pub colour: Color32,
    /// The key that goes to the next one, and with Shift to the last.
    pub key: Option<Key>,
    pub times: Vec<Instant>,
}

/// Lists the turns first, and the errors last.
pub(super) fn landmarks(scene: &Scene<'_>) -> [Landmark; 5] {
    let events = |name, colour, kind| {
        let events = scene.recording.events().iter().filter(|event| event.kind.name() == kind);
        Landmark { name, colour, key: None, times: events.map(|event| event.time).collect() }
    };
    let causes = |name, colour, key, severity| {
        let causes = scene.session.causes.iter().filter(|cause| cause.severity == severity);
        Landmark { name, colour, key: Some(key), times: causes.map(|cause| cause.time).collect() }
    };
    [
        events("turn", theme::FAINT, "turn-began"),
        events("calibration", theme::TEXT, "calibration"),
        events("fault", Color32::from_rgb(0xb4, 0x8c, 0xff), "fault-injected"),
        causes("warning", theme::WARNING, Key::W, Severity::Warning),
        causes("error", theme::FAILED, Key::E, Severity::Error),
    ]
}

impl Landmark {
    pub(super) fn next(&self, from: Instant, direction: Direction) -> Option<Instant> {
        let mut times = self.times.iter().copied();
        match direction {
            Direction::Forward => times.find(|&time| time > from),
            Direction::Back => times.rfind(|&time| time < from),
        }
    }
}
