//! The data that panels show, and the actions that they can request.

use std::path::PathBuf;

use bevy_egui::egui::{self, Ui};
use boardbench_core::{Input, Recording};
use boardbench_hal::Instant;
use boardbench_robotc::debug::Direction;

use super::{debugger::Request, saving::SaveKind, session::Session};
use boardbench_draw::{
    cause::{self, Cause},
    replay_state::ReplayState,
};

pub(super) enum Action {
    Open {
        path: PathBuf,
        is_interactive: bool,
    },
    Browse(bool),
    Seek(Instant),
    /// Goes to a cause, pauses there, and keeps it marked while the code is shown.
    Investigate(Box<Cause>),
    /// Shows the code, and moves the debugger.
    Debug(Request),
    /// Adds the global of this name to the plots.
    Plot(String),
    TakeOver,
    RunRecordedScenario,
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
    /// Whether the code is shown.
    pub is_debugging: bool,
    pub state: &'a ReplayState,
    /// The run that is shown for comparison, and the time to show it at.
    pub ghost: Option<(&'a Recording, Instant)>,
    /// The cause that the user is tracing back through the code.
    pub investigated: Option<&'a Cause>,
}

impl Scene<'_> {
    /// Consumes a press of this key, unless it was typed into a text field.
    pub(super) fn consume_key(&self, ui: &Ui, key: egui::Key) -> bool {
        !self.is_typing && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key))
    }

    /// The same for a key that goes forward, and back with Shift.
    pub(super) fn consume_directed(&self, ui: &Ui, key: egui::Key) -> Option<Direction> {
        if !self.is_typing && ui.input_mut(|input| input.consume_key(egui::Modifiers::SHIFT, key)) {
            return Some(Direction::Back);
        }
        self.consume_key(ui, key).then_some(Direction::Forward)
    }

    /// The causes to mark on the board.
    pub(super) fn marked_causes(&self) -> Vec<&Cause> {
        let mut marked = cause::marked(&self.session.causes, self.state.turn_began, self.time);
        marked.extend(self.investigated.filter(|cause| cause.time > self.time));
        marked
    }

    pub(super) fn has_ended(&self) -> bool {
        self.recording.summary().is_over && self.time >= self.recording.summary().end
    }
}
