//! What the firmware has shown, played and printed, gathered from the events.

use std::collections::{BTreeMap, BTreeSet};

use boardbench_hal::nxt::SCREEN_LINES;

use crate::EventKind;

/// The most distinct screen lines that are kept, besides those that an expectation looks for.
const SHOWN_MAX: usize = 10_000;

/// The firmware's output so far, and the faults that were injected.
#[derive(Debug, Default)]
pub struct Transcript {
    /// The text that is now on each line of the screen.
    pub lines: [String; SCREEN_LINES],
    /// The distinct texts that have appeared on a line of the screen.
    pub shown: BTreeSet<String>,
    /// How often each sound was played, keyed by the first word of its name.
    pub sounds: BTreeMap<String, u32>,
    /// The most recent part of the debug stream.
    pub printed: String,
    /// The number of faults injected, by kind.
    pub faults: BTreeMap<String, u32>,
    /// The reason that the firmware gave, if it gave up.
    pub gave_up: Option<String>,
    /// The texts that expectations look for, and whether each has been shown or printed. Tracking
    /// them means that dropping old text changes no verdict.
    expected: Vec<ExpectedText>,
}

#[derive(Debug)]
struct ExpectedText {
    text: String,
    was_shown: bool,
    was_printed: bool,
}

impl Transcript {
    pub(crate) fn new(expected: impl Iterator<Item = String>) -> Self {
        let expected =
            expected.map(|text| ExpectedText { text, was_shown: false, was_printed: false });
        Self { expected: expected.collect(), ..Self::default() }
    }

    /// Whether this text has been on the debug stream.
    pub fn has_printed(&self, text: &str) -> bool {
        self.printed.contains(text)
            || self.expected.iter().any(|expected| expected.was_printed && expected.text == text)
    }

    pub(crate) fn on_event(&mut self, event: &EventKind) {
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
        for expected in self.expected.iter_mut().filter(|expected| !expected.was_shown) {
            expected.was_shown = line.contains(&expected.text);
            is_kept |= expected.was_shown;
        }
        if is_kept {
            self.shown.insert(line.to_owned());
        }
    }

    fn print(&mut self, text: &str) {
        self.printed.push_str(text);
        // No expected text is longer than a scenario file, so keeping that much never splits one.
        let kept = boardbench_config::limits::FILE_BYTES as usize;
        if self.printed.len() > 2 * kept {
            for expected in &mut self.expected {
                expected.was_printed |= self.printed.contains(&expected.text);
            }
            self.printed.drain(..self.printed.floor_char_boundary(self.printed.len() - kept));
        }
    }
}
