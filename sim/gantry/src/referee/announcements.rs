//! What the robot has told the human, on its screen or by sound, since it last found a stone.

use std::collections::BTreeSet;

use boardbench_core::ViolationKind;
use boardbench_hal::nxt::SCREEN_HEIGHT;
use boardbench_nxt::{BrickEvent, Screen};

/// Shorter runs of letters are cells and labels, which change with every move.
const WORD_LENGTH_MIN: usize = 3;
/// The most words to remember, since firmware may keep producing new ones.
const KNOWN_WORDS_MAX: usize = 10_000;
/// Words that claim a result. They only decide which violation is reported, never whether a run
/// passes.
const WINNING_WORDS: [&str; 7] = ["win", "wins", "won", "winner", "lose", "loses", "victory"];
const ENDING_WORDS: [&str; 2] = ["over", "draw"];
/// The rows of pixels in a line of text.
const LINE_HEIGHT: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Announcements {
    /// Every word and sound so far.
    known: BTreeSet<String>,
    has_new_word: bool,
    has_new_sound: bool,
    /// The number of earlier turns with a new sound, minus the number without. Some firmware plays
    /// a different pitch for each move, and then a new sound means nothing.
    new_sound_balance: i32,
    /// The screen when the robot first waited for a move, and which lines were the same each time.
    waiting_screen: Option<([u128; SCREEN_HEIGHT], [bool; SCREEN_HEIGHT / LINE_HEIGHT])>,
    /// The lines that have differed from `waiting_screen` since the robot last waited for a move.
    changed_lines: [bool; SCREEN_HEIGHT / LINE_HEIGHT],
    /// A line of the screen that newly says that the game has ended, and the violation that this
    /// is if it has not.
    pub claim: Option<(ViolationKind, String)>,
}

impl Announcements {
    pub(super) fn see(&mut self, event: &BrickEvent, screen: &Screen) {
        match event {
            BrickEvent::Text { text, .. } => {
                if let Some((first, _)) = &self.waiting_screen {
                    for (has_changed, is_same) in
                        self.changed_lines.iter_mut().zip(same_lines(first, screen))
                    {
                        *has_changed |= !is_same;
                    }
                }
                let words = text.split(|letter: char| !letter.is_alphabetic());
                for word in words.filter(|word| word.len() >= WORD_LENGTH_MIN) {
                    if self.learn(word) {
                        self.has_new_word = true;
                        self.look_for_claim(&word.to_lowercase(), text.trim());
                    }
                }
            }
            BrickEvent::Sound(name) => self.has_new_sound |= self.learn(name),
            BrickEvent::Motor { .. } | BrickEvent::Print(_) => {}
        }
    }

    /// Remembers a word, and returns whether it is new.
    fn learn(&mut self, word: &str) -> bool {
        !self.known.contains(word)
            && self.known.len() < KNOWN_WORDS_MAX
            && self.known.insert(word.to_owned())
    }

    fn look_for_claim(&mut self, word: &str, line: &str) {
        if WINNING_WORDS.contains(&word) {
            self.claim = Some((ViolationKind::FalseFive, line.to_owned()));
        } else if ENDING_WORDS.contains(&word) {
            self.claim.get_or_insert((ViolationKind::EarlyEnd, line.to_owned()));
        }
    }

    /// Records what the screen looks like while the robot waits for a move.
    pub(super) fn asked_for_a_move(&mut self, screen: &Screen) {
        let (first, is_steady) = self.waiting_screen.get_or_insert((*screen.rows(), [true; _]));
        for (is_steady, is_same) in is_steady.iter_mut().zip(same_lines(first, screen)) {
            *is_steady &= is_same;
        }
        self.changed_lines = [false; _];
    }

    /// Whether the robot has once more put up a line that it shows whenever it waits for a move.
    pub(super) fn shows_its_prompt(&self, screen: &Screen) -> bool {
        let Some((first, is_steady)) = &self.waiting_screen else { return false };
        let is_written = first.chunks(LINE_HEIGHT).map(|rows| rows.iter().any(|&row| row != 0));
        same_lines(first, screen).zip(is_written).enumerate().any(
            |(line, (is_same, is_written))| {
                is_same && is_written && is_steady[line] && self.changed_lines[line]
            },
        )
    }

    /// Whether the robot says anything that it does not say in every turn. In any language, or in
    /// pictures, that is how a robot says that the game is over.
    pub(super) fn is_unusual(&self, screen: &Screen) -> bool {
        let looks_unusual = self.waiting_screen.as_ref().is_some_and(|(first, is_steady)| {
            is_steady
                .iter()
                .zip(same_lines(first, screen))
                .any(|(&is_steady, is_same)| is_steady && !is_same)
        });
        looks_unusual || self.has_new_word || self.has_new_sound && self.new_sound_balance <= 0
    }

    /// The robot has played on, so whatever it said was not the end.
    pub(super) fn forget(&mut self) {
        self.new_sound_balance += if std::mem::take(&mut self.has_new_sound) { 1 } else { -1 };
        (self.has_new_word, self.claim) = (false, None);
    }
}

fn same_lines(rows: &[u128], screen: &Screen) -> impl Iterator<Item = bool> {
    rows.chunks(LINE_HEIGHT).zip(screen.rows().chunks(LINE_HEIGHT)).map(|(old, new)| old == new)
}
