//! A message that shows for a while, in the corner above the timeline.

use std::time::Duration;

use bevy_egui::egui::{Align2, Area, Context, Frame};

use super::theme;
use crate::error::ViewerError;

const LIFE: Duration = Duration::from_secs(7);

#[derive(Default)]
pub(super) struct Notice {
    text: String,
    left: Duration,
}

impl Notice {
    pub(super) fn post(&mut self, text: impl Into<String>) {
        (self.text, self.left) = (text.into(), LIFE);
    }

    /// Takes any message away, and shows this one if there is one.
    pub(super) fn replace(&mut self, text: Option<String>) {
        *self = text.map(|text| Self { text, left: LIFE }).unwrap_or_default();
    }

    pub(super) fn refuse(&mut self, why: &ViewerError) {
        self.post(format!("That cannot be done: {why}."));
    }

    pub(super) fn is_shown(&self) -> bool {
        !self.left.is_zero()
    }

    pub(super) fn show(&mut self, context: &Context, wall_time: Duration) {
        if !self.is_shown() {
            return;
        }
        // One slow frame must not use up the message's time.
        self.left = self.left.saturating_sub(wall_time.min(LIFE / 10));
        let area = Area::new("notice".into()).anchor(Align2::LEFT_BOTTOM, [10.0, -90.0]);
        area.interactable(false).show(context, |ui| {
            let frame = Frame::popup(ui.style()).stroke((1.0, theme::ACCENT)).inner_margin(10);
            frame.show(ui, |ui| {
                ui.set_max_width(340.0);
                ui.label(&self.text)
            });
        });
    }
}
