//! Following the game from one look at the matrix to the next.
//!
//! A change takes the eye some 80 ms, during which old and new dots show together. So the longer a
//! picture has stayed the same, the more is concluded from it.

use std::time::Duration;

use boardbench_core::{Dots, EventKind, ViolationKind};
use boardbench_games::othello::{Game, Side, bit};
use boardbench_hal::{Cell, Instant, console::Button};

use super::{
    Phase, Referee,
    game_record::GameRecord,
    latency::Press,
    mismatch::Mismatch,
    reading::{self, Reading, disc},
};
use crate::machine::Matrix;

/// The time from one look to the next. A picture that is seen twice may show a move.
pub(crate) const LOOK_PERIOD: Duration = Duration::from_millis(20);
/// A picture that has lasted this long is not a mixture of two, so it shows where the cursor is.
const SETTLED: Duration = Duration::from_millis(100);
/// A picture that has lasted this long and is not the game counts against the console.
const MISMATCHED: Duration = Duration::from_millis(200);
/// The time for firmware to debounce a contact and for the eye to see its response.
const RESPONSE: Duration = Duration::from_millis(160);
/// A contact that closes after this much quiet is a press, not a bounce.
const QUIET: Duration = Duration::from_millis(20);
/// How long after RESET a game may still vanish because of it.
const RESET_EFFECT: Duration = Duration::from_secs(1);

/// The picture that is being seen, and what has been concluded from it.
#[derive(Default)]
pub(super) struct Observation {
    dots: Dots,
    since: Instant,
    /// `None` until the picture has been read, and then its position, if it shows one.
    reading: Option<Option<Reading>>,
    is_settled: bool,
    /// The last settled picture.
    settled: Dots,
}

impl Referee {
    /// Notes a change of the contacts. `before` and `after` have a bit for each closed one.
    pub(crate) fn on_contacts_changed(&mut self, now: Instant, before: u8, after: u8) {
        for button in (0..6).filter(|button| (before ^ after) >> button & 1 == 1) {
            let was_quiet = self.edges[button].replace(now).is_none_or(|edge| now >= edge + QUIET);
            if was_quiet && after >> button & 1 == 1 {
                self.press = self.lit_without_press().map(|ignored| Press { time: now, ignored });
            }
        }
        self.cursor = self.cursor.map(|(cell, _)| (cell, true));
    }

    /// The LEDs that are lit or may light without a press, or `None` while the console ignores
    /// presses.
    fn lit_without_press(&self) -> Option<Dots> {
        let mut dots = self.observation.dots;
        match &self.game_record {
            Some(record) if self.is_playing() => {
                let cursor = bit(self.cursor?.0);
                let hints = |side| {
                    if record.game.to_move() == Some(side) { record.game.moves() } else { 0 }
                };
                dots.red |= cursor | hints(Side::Black);
                dots.green |= cursor | hints(Side::White);
                Some(dots)
            }
            Some(record) if record.game.to_move().is_none() => None,
            _ => Some(dots),
        }
    }

    pub(crate) fn look(&mut self, now: Instant, dots: Dots, matrix: &Matrix) {
        if dots != self.observation.dots || matrix.is_stalled() {
            self.observation = Observation {
                dots,
                since: now,
                settled: self.observation.settled,
                ..Observation::default()
            };
            return;
        }
        let (age, drawing) = (now - self.observation.since, matrix.drawing_time());
        if self.observation.reading.is_none() {
            let reading = self.read(dots);
            if age < SETTLED + drawing && reading.as_ref().is_some_and(|reading| !reading.is_plain)
            {
                return;
            }
            if let Some(reading) = &reading {
                self.follow(now, &reading.moves);
            }
            self.observation.reading = Some(reading);
        }
        if age < SETTLED + drawing {
            return;
        }
        if !std::mem::replace(&mut self.observation.is_settled, true) {
            self.settle(now, dots, matrix);
        }
        match self.observation.reading {
            Some(Some(Reading { cursor: Some(cell), .. })) => self.see_cursor(now, cell, drawing),
            Some(None) if age >= MISMATCHED + drawing => self.note_mismatch(now, dots),
            _ => {}
        }
        if let Some(mismatch) = &mut self.mismatch {
            mismatch.see(dots);
        }
    }

    fn game(&self) -> Game {
        self.game_record
            .as_ref()
            .filter(|_| self.is_playing())
            .map_or(Game::START, |record| record.game)
    }

    fn is_following(&self) -> bool {
        self.view.whole_matrix && self.violations.is_empty()
    }

    fn read(&self, dots: Dots) -> Option<Reading> {
        let is_humans_turn = self.game_record.as_ref().is_some_and(GameRecord::is_humans_turn);
        let reading = reading::read(self.game(), dots, is_humans_turn)?;
        (self.is_following() && (self.is_playing() || reading.moves.is_empty())).then_some(reading)
    }

    fn follow(&mut self, now: Instant, moves: &[Cell]) {
        if !self.is_playing() {
            self.game_record = Some(GameRecord::begin(now, self.mode.take(), &mut self.log));
            self.enter(now, Phase::Playing);
        }
        if let Some(record) = self.game_record.as_mut().filter(|_| !moves.is_empty()) {
            for &cell in moves {
                record.play(now, cell, &mut self.log);
            }
            let is_on = record.game.to_move().is_some();
            self.enter(now, if is_on { Phase::Playing } else { Phase::Between });
        }
    }

    fn enter(&mut self, now: Instant, phase: Phase) {
        (self.phase, self.mismatch, self.cursor) = (phase, None, None);
        self.allow_until(now);
    }

    fn settle(&mut self, now: Instant, dots: Dots, matrix: &Matrix) {
        if let Some(latency) = self.press.as_ref().and_then(|press| press.latency(dots, matrix)) {
            self.latencies.push(latency);
            self.press = None;
        }
        let is_new = std::mem::replace(&mut self.observation.settled, dots) != dots;
        if self.observation.reading != Some(None) {
            return;
        }
        if self.is_playing() && self.is_following() && self.was_reset(now, dots) {
            self.log.add(now, EventKind::GameLeft);
            self.enter(now, Phase::Between);
        }
        if is_new {
            self.log.add(now, EventKind::PictureChanged { lines: dots.lines().join("/") });
        }
    }

    fn was_reset(&self, now: Instant, dots: Dots) -> bool {
        let vanished = !self.game().board().empty() & !(dots.red | dots.green);
        let is_another_picture = vanished != 0 || (dots.red | dots.green).count_ones() > 20;
        match self.edges[Button::Reset as usize] {
            Some(edge) => now < edge + RESET_EFFECT,
            None => !self.view.reset_button && is_another_picture,
        }
    }

    fn see_cursor(&mut self, now: Instant, cell: Cell, drawing: Duration) {
        let has_responded =
            self.edges.iter().flatten().all(|&edge| now >= edge + RESPONSE + drawing);
        let Some(record) = &mut self.game_record else { return };
        let Some(side) = record.game.to_move() else { return };
        if !has_responded || self.cursor.replace((cell, false)) == Some((cell, false)) {
            return;
        }
        self.log.add(now, EventKind::CursorSeen { cell });
        if let Some(mode) = record.mode.take_if(|mode| !mode.is_human(side)) {
            let side = disc(side);
            self.wrong_mode =
                Some(format!("the game is not {mode}: a cursor shows on {side}'s move"));
        }
        if !std::mem::replace(&mut record.cursor_was_seen, true) {
            self.log.add(now, EventKind::HumanTurn);
            self.allow_until(now);
        }
    }

    fn note_mismatch(&mut self, now: Instant, dots: Dots) {
        let game_is_due = match self.phase {
            Phase::Between => false,
            Phase::Starting(due) => now >= due,
            Phase::Playing => true,
        };
        if !game_is_due || !self.is_following() {
            return;
        }
        let game = self.game();
        let mismatch = self.mismatch.get_or_insert_with(|| Mismatch::new(dots));
        mismatch.see(dots);
        mismatch.lasted += LOOK_PERIOD;
        if mismatch.lasted > self.settings.grace.duration() {
            let (kind, message) = match self.phase {
                Phase::Playing => mismatch.verdict(game),
                _ => (
                    ViolationKind::WrongPicture,
                    "the starting position did not show after the presses for the menus".to_owned(),
                ),
            };
            self.violate(now, kind, message);
        }
    }
}
