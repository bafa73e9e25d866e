//! The data that panels show, and the actions that they can request.

use std::path::PathBuf;

use bevy_egui::egui::{self, Ui};
use boardbench_core::{Input, Recording};
use boardbench_hal::Instant;

use super::{saving::SaveKind, session::Session};
use boardbench_draw::replay_state::ReplayState;

pub(super) enum Action {
    Open {
        path: PathBuf,
        is_interactive: bool,
    },
    Browse(bool),
    Seek(Instant),
    Input(Input),
    SetInteractive(bool),
    /// Runs again with these changes in place of the present ones, and this seed.
    Rerun {
        changes: Vec<String>,
        seed: u64,
    },
    /// Runs again with this change, which adds a fault.
    Inject(String),
    DropGhost,
    Save(SaveKind),
    Notify(String),
}

pub(super) struct Scene<'a> {
    pub session: &'a Session,
    pub recording: &'a Recording,
    pub time: Instant,
    /// Whether the simulation is still catching up.
    pub is_simulating: bool,
    /// Whether a text field had the keyboard as this frame began.
    pub is_typing: bool,
    pub state: &'a ReplayState,
    /// The run that is shown for comparison, and the time to show it at.
    pub ghost: Option<(&'a Recording, Instant)>,
}

impl Scene<'_> {
    /// Consumes a press of this key, unless it was typed into a text field.
    pub(super) fn consume_key(&self, ui: &Ui, key: egui::Key) -> bool {
        !self.is_typing && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key))
    }

    pub(super) fn has_ended(&self) -> bool {
        self.recording.summary().is_over && self.time >= self.recording.summary().end
    }
}
