//! Watching the matrix and the buttons: before a game, during it and after it.

use std::time::Duration;

use boardbench_core::{Dots, EventKind, ViolationKind};
use boardbench_games::othello::{Board, Game};
use boardbench_hal::{Instant, console::Button};

use super::{
    Phase, Referee,
    play::Play,
    reading::Position,
    result::ResultWatch,
    settings::Announcement,
    sight::{LOOK_PERIOD, Sight, differing},
};
use crate::machine::Matrix;

/// The time for firmware to debounce a contact and for the eye to see its response.
const RESPONSE: Duration = Duration::from_millis(160);
/// A button that has been down for this long has had any effect that it will have.
const HELD: Duration = Duration::from_secs(1);
/// How long after RESET a game may still vanish, or a program restart, because of it.
const RESET_EFFECT: Duration = Duration::from_secs(2);
/// The starting position counts once it has shown at this many looks in a row.
const OPENING_LOOKS: u32 = 3;
const STARTS: [Game; 2] = [Game::START, Game::MIRRORED];

impl Referee {
    /// Notes a press, however much its contact bounces.
    pub(crate) fn on_press(&mut self, now: Instant, button: Button) {
        let is_playing = self.is_playing() && now >= self.menus_end;
        match &mut self.play {
            Some(play) if is_playing => play.on_press(now, button, &mut self.notes),
            Some(play) if play.game().to_move().is_none() => self.notes.latency.on_steer(now, None),
            _ => self.notes.latency.on_press(now),
        }
    }

    /// Notes a change of the contacts, which has a bit for each closed one.
    pub(crate) fn on_contacts(&mut self, now: Instant, closed: u8) {
        if (std::mem::replace(&mut self.contacts, closed) | closed) >> Button::Reset as u8 & 1 == 1
        {
            self.reset_at = Some(now);
        }
        self.last_edge = now;
        if let Some(play) = &mut self.play {
            play.on_edge(now, now + RESPONSE + LOOK_PERIOD * self.lag);
        }
    }

    pub(crate) fn follows_reset(&self, now: Instant) -> bool {
        self.contacts >> Button::Reset as u8 & 1 == 1
            || self.reset_at.is_some_and(|time| now < time + RESET_EFFECT)
    }

    pub(crate) fn look(&mut self, now: Instant, dots: Dots, matrix: &mut Matrix) {
        // A stalled scan shows one row at most, which says nothing about the game.
        if matrix.is_stalled() {
            return;
        }
        self.lag = matrix.drawing_time().div_duration_f64(LOOK_PERIOD).ceil() as u32;
        let is_familiar = self.menus.has_seen(dots);
        let sight =
            Sight { time: now, dots, dim: 0, age: self.pictures.see(now, dots), lag: self.lag };
        if self.is_playing() && !self.is_aborted {
            self.watch_game(sight, matrix);
        } else {
            matrix.take_glitches();
            self.notes.latency.look(sight, 0, matrix);
            self.watch_result(sight, is_familiar);
            self.watch_for_game(sight.with_dim(matrix, Board::START, &mut false));
        }
        let is_game =
            self.play.as_ref().is_some_and(|play| play.record.position.misfit(dots).is_some());
        if sight.has_just_settled()
            && std::mem::replace(&mut self.settled, dots) != dots
            && !is_game
        {
            self.notes.log.add(now, EventKind::PictureChanged { lines: dots.lines().join("/") });
        }
    }

    fn watch_game(&mut self, sight: Sight, matrix: &mut Matrix) {
        let (now, dots) = (sight.time, sight.dots);
        let (in_menus, follows_reset) = (now < self.menus_end, self.follows_reset(now));
        let Some(play) = &mut self.play else { return };
        play.look(
            sight,
            self.contacts != 0 && now < self.last_edge + HELD,
            matrix,
            &mut self.notes,
        );

        let shows_start =
            || STARTS.into_iter().any(|game| Position::start(game, None).misfit(dots).is_some());
        let is_gone = play.is_stuck()
            && (play.shows_sign(dots) || !play.record.moves.is_empty() && shows_start());
        let is_overdue = play.is_overdue(dots, false);
        let mut is_left = is_gone && follows_reset || play.is_stuck() && in_menus;
        if is_overdue
            && !is_left
            && !(play.shows_sign(dots) && play.finish_unseen(now, &mut self.notes.log))
        {
            // Without its RESET, a trace cannot show why a game has gone.
            is_left = is_gone && !self.view.reset;
        }
        let verdicts = std::mem::take(&mut self.notes.verdicts);
        let fatal = (is_overdue && !is_left && play.is_stuck()).then(|| play.diagnose(dots));
        if is_left {
            self.notes.log.add(now, EventKind::GameLeft);
            (self.phase, self.progress) = (Phase::Between, self.progress.max(now));
        } else if play.game().to_move().is_none() {
            self.phase = Phase::Result(ResultWatch::new(now, play.game().board()));
        }
        if !in_menus && !self.is_playing() {
            self.mode = None;
        }
        for verdict in verdicts.into_iter().filter(|_| !in_menus && !follows_reset) {
            self.violate(now, verdict);
        }
        if let Some(verdict) = fatal {
            self.abort(now, verdict);
        }
    }

    /// `is_familiar` is whether the picture was there before the game, as a menu is.
    fn watch_result(&mut self, sight: Sight, is_familiar: bool) {
        let follows_reset = self.follows_reset(sight.time);
        let Phase::Result(watch) = &mut self.phase else { return };
        let is_menu = is_familiar
            && sight.has_just_settled()
            && sight.dots != Dots::default()
            && !watch.is_board(sight);
        if !is_familiar {
            watch.look(sight);
        }
        if is_menu || follows_reset || watch.is_over(sight.time, self.pictures.new_at) {
            let verdict = watch
                .verdict()
                .filter(|_| self.settings.result == Announcement::WinnersColour && !follows_reset);
            self.phase = Phase::Between;
            if let Some(verdict) = verdict {
                self.violate(sight.time, verdict);
            }
        }
    }

    fn watch_for_game(&mut self, sight: Sight) {
        let now = sight.time;
        if !self.view.whole_matrix || self.is_aborted {
            return;
        }
        let opening = STARTS.into_iter().find_map(|game| {
            let position = Position::start(game, self.mode);
            // The computer may have moved before the starting position could be seen.
            let moved =
                position.is_computers().then(|| position.read(sight.dots, 0, None)).flatten();
            // Once a game is due, its four discs are enough, so that wrong hints are named as that.
            let wrong = differing(sight.dots, game.board());
            let is_due = matches!(self.phase, Phase::Starting)
                && wrong & !game.board().empty() == 0
                && wrong.count_ones() <= 5;
            let fits = is_due && !position.is_computers() || position.misfit(sight.dots).is_some();
            Some((position, moved.map(|reading| reading.moves).or(fits.then(Vec::new))?))
        });
        if self.opening.see(opening) >= OPENING_LOOKS + sight.lag
            && let Some((position, moves)) = self.opening.value.take()
        {
            let mut play =
                Play::begin(now, position, self.settings, self.view.set, &mut self.notes.log);
            play.play(now, &moves, &mut self.notes.log);
            (self.play, self.phase) = (Some(play), Phase::Playing);
        } else if matches!(self.phase, Phase::Starting)
            && now >= self.menus_end.max(self.pictures.new_at) + self.settings.interlude.duration()
        {
            let message = "the starting position did not show after the presses for the menus; \
                           are human.menu and human.start right for this console?";
            self.abort(now, (ViolationKind::WrongPicture, message.to_owned(), 0));
        } else if self.play.is_none() && self.opening.value.is_none() && sight.has_just_settled() {
            self.menus.see(now, sight.dots);
        }
    }

    /// Judges a picture that is still wrong when the run ends.
    pub(crate) fn finish(&mut self, now: Instant) {
        let dots = self.pictures.latest();
        let play =
            self.play.as_ref().filter(|play| self.is_playing() && play.is_overdue(dots, true));
        if let Some(verdict) = play.map(|play| play.diagnose(dots)) {
            self.abort(now, verdict);
        }
    }
}
