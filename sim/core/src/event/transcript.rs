//! What the firmware has shown, played and printed, gathered from the events.

use std::collections::{BTreeMap, BTreeSet};

use boardbench_hal::nxt::SCREEN_LINES;

use crate::EventKind;

/// Different lines of the screen that are kept, besides those that an expectation looks for.
const SHOWN_MAX: usize = 10_000;

/// What the firmware has put out so far, and the faults that were injected.
#[derive(Debug, Default)]
pub struct Transcript {
    /// The text that is now on each line of the screen.
    pub lines: [String; SCREEN_LINES],
    /// The texts that have been on a line.
    pub shown: BTreeSet<String>,
    /// By the first word of the sound's name.
    pub sounds: BTreeMap<String, u32>,
    /// The end of the debug stream.
    pub printed: String,
    /// How many of each kind were injected.
    pub faults: BTreeMap<String, u32>,
    /// The reason that the firmware gave, if it gave up.
    pub gave_up: Option<String>,
    /// What the expectations look for, and whether each is known to have been shown or printed.
    /// With these, dropping old text changes no verdict.
    sought: Vec<Sought>,
}

#[derive(Debug)]
struct Sought {
    text: String,
    was_shown: bool,
    was_printed: bool,
}

impl Transcript {
    pub(crate) fn new(sought: impl Iterator<Item = String>) -> Self {
        let sought = sought.map(|text| Sought { text, was_shown: false, was_printed: false });
        Self { sought: sought.collect(), ..Self::default() }
    }

    /// Whether this text has been on the debug stream.
    pub fn has_printed(&self, text: &str) -> bool {
        self.printed.contains(text)
            || self.sought.iter().any(|sought| sought.was_printed && sought.text == text)
    }

    pub(crate) fn see(&mut self, event: &EventKind) {
        match event {
            EventKind::Lcd { line, text } => {
                self.lines[usize::from(*line)].clone_from(text);
                if !self.shown.contains(text) {
                    self.show(text);
                }
            }
            EventKind::Sound { name } => {
                let kind = name.split(' ').next().unwrap_or_default();
                match self.sounds.get_mut(kind) {
                    Some(count) => *count += 1,
                    None => drop(self.sounds.insert(kind.to_owned(), 1)),
                }
            }
            EventKind::Print { text } => self.print(text),
            EventKind::FaultInjected { kind } => *self.faults.entry(kind.clone()).or_default() += 1,
            EventKind::GaveUp { reason } => self.gave_up = Some(reason.clone()),
            _ => {}
        }
    }

    fn show(&mut self, line: &str) {
        let mut is_kept = self.shown.len() < SHOWN_MAX;
        for sought in self.sought.iter_mut().filter(|sought| !sought.was_shown) {
            sought.was_shown = line.contains(&sought.text);
            is_kept |= sought.was_shown;
        }
        if is_kept {
            self.shown.insert(line.to_owned());
        }
    }

    fn print(&mut self, text: &str) {
        self.printed.push_str(text);
        // No text that is sought is longer than a scenario file, so none is cut in two.
        let kept = boardbench_config::limits::FILE_BYTES as usize;
        if self.printed.len() > 2 * kept {
            for sought in &mut self.sought {
                sought.was_printed |= self.printed.contains(&sought.text);
            }
            self.printed.drain(..self.printed.floor_char_boundary(self.printed.len() - kept));
        }
    }
}
