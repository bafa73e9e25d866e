//! What the robot has told the human, on its screen or by sound, since it last found a stone.

use std::collections::BTreeSet;

use boardbench_rig::nxt::BrickEvent;

/// Shorter runs of letters are cells and labels, which change with every move.
const WORD_MIN: usize = 3;
/// Firmware may make up words for ever.
const KNOWN_MAX: usize = 10_000;
/// These only choose the name of a failure. No run passes or fails by them.
const WINNING_WORDS: [&str; 7] = ["win", "wins", "won", "winner", "lose", "loses", "victory"];

#[derive(Debug, Default)]
pub(super) struct Announcements {
    /// Every word and sound so far.
    known: BTreeSet<String>,
    /// Whether it has shown a word or played a sound that it never did before. In any language,
    /// that is how a robot says that the game is over.
    pub has_said_more: bool,
    /// A line of the screen that newly says who has won.
    pub claim: Option<String>,
}

impl Announcements {
    pub(super) fn see(&mut self, event: &BrickEvent) {
        match event {
            BrickEvent::Text { text, .. } => {
                let words = text.split(|letter: char| !letter.is_alphabetic());
                for word in words.filter(|word| word.len() >= WORD_MIN) {
                    if self.learn(word) && WINNING_WORDS.contains(&word.to_lowercase().as_str()) {
                        self.claim = Some(text.trim().to_owned());
                    }
                }
            }
            BrickEvent::Sound(name) => _ = self.learn(name),
            BrickEvent::Motor { .. } | BrickEvent::Print(_) => {}
        }
    }

    /// Says whether it is new.
    fn learn(&mut self, word: &str) -> bool {
        let is_new = !self.known.contains(word) && self.known.len() < KNOWN_MAX;
        if is_new {
            self.known.insert(word.to_owned());
            self.has_said_more = true;
        }
        is_new
    }

    /// The robot has played on, so whatever it said was not the end.
    pub(super) fn forget(&mut self) {
        (self.has_said_more, self.claim) = (false, None);
    }
}
