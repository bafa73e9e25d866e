//! What each panel is shown, and what it may ask for.

use std::path::PathBuf;

use bevy_egui::egui::{self, Ui};
use boardbench_core::{Input, Recording};
use boardbench_hal::Instant;

use super::{saving::What, session::Session};
use crate::draw::story::Story;

pub(super) enum Action {
    Open {
        path: PathBuf,
        by_hand: bool,
    },
    Browse(bool),
    Seek(Instant),
    Act(Input),
    PlayByHand(bool),
    /// Runs again with these changes in place of the present ones, and this seed.
    Rerun {
        changes: Vec<String>,
        seed: u64,
    },
    /// A change that adds a fault.
    Inject(String),
    DropGhost,
    Save(What),
    Tell(String),
}

pub(super) struct Scene<'a> {
    pub session: &'a Session,
    pub recording: &'a Recording,
    pub time: Instant,
    /// Whether the run has yet to be simulated as far as it should.
    pub is_simulating: bool,
    /// Whether a text field had the keyboard as this frame began.
    pub is_typing: bool,
    pub story: &'a Story,
    /// The other run, and its moment.
    pub ghost: Option<(&'a Recording, Instant)>,
}

impl Scene<'_> {
    /// Whether this key was pressed, and not in a text field.
    pub(super) fn takes(&self, ui: &Ui, key: egui::Key) -> bool {
        !self.is_typing && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key))
    }

    pub(super) fn has_ended(&self) -> bool {
        self.recording.summary().is_over && self.time >= self.recording.summary().end
    }
}
