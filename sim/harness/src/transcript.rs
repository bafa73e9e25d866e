//! What the firmware has shown, played, printed and suffered, gathered from the events.

use std::collections::{BTreeMap, BTreeSet};

use boardbench_hal::nxt::SCREEN_LINES;

use crate::EventKind;

#[derive(Debug, Default)]
pub(crate) struct Transcript {
    pub lines: [String; SCREEN_LINES],
    /// Every text that has been on a line.
    pub shown: BTreeSet<String>,
    /// By the first word of the sound's name.
    pub sounds: BTreeMap<String, u32>,
    pub printed: String,
    /// How many of each kind were injected.
    pub faults: BTreeMap<String, u32>,
}

impl Transcript {
    pub(crate) fn see(&mut self, event: &EventKind) {
        match event {
            EventKind::Lcd { line, text } => {
                self.lines[usize::from(*line)].clone_from(text);
                if !self.shown.contains(text) {
                    self.shown.insert(text.clone());
                }
            }
            EventKind::Sound { name } => {
                let kind = name.split(' ').next().unwrap_or_default();
                match self.sounds.get_mut(kind) {
                    Some(count) => *count += 1,
                    None => drop(self.sounds.insert(kind.to_owned(), 1)),
                }
            }
            EventKind::Print { text } => self.printed.push_str(text),
            EventKind::FaultInjected { kind } => *self.faults.entry(kind.clone()).or_default() += 1,
            _ => {}
        }
    }
}
