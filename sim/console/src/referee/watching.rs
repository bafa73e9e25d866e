//! Following the game from one look at the matrix to the next.
//!
//! A change takes the eye some 80 ms, during which old and new dots show together. So a picture
//! is trusted with more, the longer it has stood.

use std::time::Duration;

use boardbench_core::{Dots, EventKind, ViolationKind};
use boardbench_games::othello::{Game, Side, bit};
use boardbench_hal::{Cell, Instant, console::Button};

use super::{
    Phase, Referee,
    doubt::Doubt,
    latency::Press,
    reading::{self, Reading, disc},
    score::Score,
};
use crate::machine::Matrix;

/// From one look to the next. A picture seen twice may show a move.
pub(crate) const LOOK: Duration = Duration::from_millis(20);
/// After this a picture is no mixture of two, and shows where the cursor is.
const SETTLED: Duration = Duration::from_millis(100);
/// After this a picture that is not the game counts against the console.
const DOUBTED: Duration = Duration::from_millis(200);
/// Time for firmware to debounce a contact and for the eye to see its answer.
const ANSWER: Duration = Duration::from_millis(160);
/// A contact that closes after this much quiet is a press, not a bounce.
const QUIET: Duration = Duration::from_millis(20);
/// How long after RESET a game may still vanish because of it.
const RESET_EFFECT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Sight {
    dots: Dots,
    since: Instant,
    /// Once it has been read: the position, if it is one.
    reading: Option<Option<Reading>>,
    is_settled: bool,
    /// The last settled picture.
    settled: Dots,
}

impl Referee {
    /// The contacts have changed; each word has a bit for each closed one.
    pub(crate) fn touch(&mut self, now: Instant, before: u8, after: u8) {
        for button in (0..6).filter(|button| (before ^ after) >> button & 1 == 1) {
            let was_quiet = self.edges[button].replace(now).is_none_or(|edge| now >= edge + QUIET);
            if was_quiet && after >> button & 1 == 1 {
                self.press = self.self_changing().map(|not_news| Press { time: now, not_news });
            }
        }
        self.cursor = self.cursor.map(|(cell, _)| (cell, true));
    }

    /// What is lit or may light without a press; None while the console is not listening.
    fn self_changing(&self) -> Option<Dots> {
        let mut dots = self.sight.dots;
        match &self.score {
            Some(score) if self.is_playing() => {
                let cursor = bit(self.cursor?.0);
                let hints =
                    |side| if score.game.to_move() == Some(side) { score.game.moves() } else { 0 };
                dots.red |= cursor | hints(Side::Black);
                dots.green |= cursor | hints(Side::White);
                Some(dots)
            }
            Some(score) if score.game.to_move().is_none() => None,
            _ => Some(dots),
        }
    }

    pub(crate) fn look(&mut self, now: Instant, dots: Dots, matrix: &Matrix) {
        if dots != self.sight.dots || matrix.is_stalled() {
            self.sight =
                Sight { dots, since: now, settled: self.sight.settled, ..Sight::default() };
            return;
        }
        let (age, drawing) = (now - self.sight.since, matrix.drawing_time());
        if self.sight.reading.is_none() {
            let reading = self.read(dots);
            if age < SETTLED + drawing && reading.as_ref().is_some_and(|reading| !reading.is_plain)
            {
                return;
            }
            reading.iter().for_each(|reading| self.follow(now, &reading.moves));
            self.sight.reading = Some(reading);
        }
        if age < SETTLED + drawing {
            return;
        }
        if !std::mem::replace(&mut self.sight.is_settled, true) {
            self.settle(now, dots, matrix);
        }
        match self.sight.reading {
            Some(Some(Reading { cursor: Some(cell), .. })) => self.see_cursor(now, cell, drawing),
            Some(None) if age >= DOUBTED + drawing => self.doubt(now, dots),
            _ => {}
        }
        self.doubt.iter_mut().for_each(|doubt| doubt.see(dots));
    }

    fn game(&self) -> Game {
        self.score.as_ref().filter(|_| self.is_playing()).map_or(Game::START, |score| score.game)
    }

    fn is_following(&self) -> bool {
        self.view.whole_matrix && self.violations.is_empty()
    }

    fn read(&self, dots: Dots) -> Option<Reading> {
        let is_humans_turn = self.score.as_ref().is_some_and(Score::is_humans_turn);
        let reading = reading::read(self.game(), dots, is_humans_turn)?;
        (self.is_following() && (self.is_playing() || reading.moves.is_empty())).then_some(reading)
    }

    fn follow(&mut self, now: Instant, moves: &[Cell]) {
        if !self.is_playing() {
            self.score = Some(Score::begin(now, self.mode.take(), &mut self.log));
            self.enter(now, Phase::Playing);
        }
        if let Some(score) = self.score.as_mut().filter(|_| !moves.is_empty()) {
            moves.iter().for_each(|&cell| score.play(now, cell, &mut self.log));
            let is_on = score.game.to_move().is_some();
            self.enter(now, if is_on { Phase::Playing } else { Phase::Between });
        }
    }

    fn enter(&mut self, now: Instant, phase: Phase) {
        (self.phase, self.doubt, self.cursor) = (phase, None, None);
        self.allow_until(now);
    }

    fn settle(&mut self, now: Instant, dots: Dots, matrix: &Matrix) {
        if let Some(latency) = self.press.as_ref().and_then(|press| press.answered_in(dots, matrix))
        {
            self.latencies.push(latency);
            self.press = None;
        }
        let is_new = std::mem::replace(&mut self.sight.settled, dots) != dots;
        if self.sight.reading != Some(None) {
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
        let is_answered = self.edges.iter().flatten().all(|&edge| now >= edge + ANSWER + drawing);
        let Some(score) = &mut self.score else { return };
        let Some(side) = score.game.to_move() else { return };
        if !is_answered || self.cursor.replace((cell, false)) == Some((cell, false)) {
            return;
        }
        self.log.add(now, EventKind::CursorSeen { cell });
        if let Some(mode) = score.mode.take_if(|mode| !mode.is_human(side)) {
            let side = disc(side);
            self.wrong_mode =
                Some(format!("the game is not {mode}: a cursor shows on {side}'s move"));
        }
        if !std::mem::replace(&mut score.cursor_was_seen, true) {
            self.log.add(now, EventKind::HumanTurn);
            self.allow_until(now);
        }
    }

    fn doubt(&mut self, now: Instant, dots: Dots) {
        let game_is_due = match self.phase {
            Phase::Between => false,
            Phase::Starting(due) => now >= due,
            Phase::Playing => true,
        };
        if !game_is_due || !self.is_following() {
            return;
        }
        let game = self.game();
        let doubt = self.doubt.get_or_insert_with(|| Doubt::new(dots));
        doubt.see(dots);
        doubt.lasted += LOOK;
        if doubt.lasted > self.settings.grace.duration() {
            let (kind, message) = match self.phase {
                Phase::Playing => doubt.verdict(game),
                _ => (
                    ViolationKind::WrongPicture,
                    "the starting position did not show after the presses for the menus".to_owned(),
                ),
            };
            self.violate(now, kind, message);
        }
    }
}
