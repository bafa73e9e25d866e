//! The end of a game: whether the robot stopped when it should, and only then.

use boardbench_hal::Instant;
use boardbench_rig::gantry::Gantry;

use super::{HumanAction, Referee};
use crate::{Outcome, ViolationKind};

/// How the firmware said that it has finished.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    GameOver,
    GaveUp,
    /// The program ended, and noted neither.
    Silent,
}

impl Referee {
    /// Whether the board has a result, and the human has pressed the button for any move of theirs.
    pub(super) fn is_game_over(&self) -> bool {
        self.has_game && self.stones.result().is_some() && self.next_stone.is_none()
    }

    /// Whether the game is over, and the robot has all that it needs to know so. It need not look
    /// for a stone in the last free cell.
    pub(in crate::gantry) fn has_seen_the_end(&self) -> bool {
        self.is_game_over()
            && (self.current.is_after_the_game
                || self.lost_stone().is_none()
                || self.has_stopped_at_the_stone()
                || self.stones.board().is_full())
    }

    /// The line of the screen on which it says who has won. A title at power-up is no such claim.
    pub(super) fn claim(&self) -> Option<&str> {
        self.announcements.claim.as_deref().filter(|_| self.current.turn.turn > 0)
    }

    pub(super) fn judge_ending(&mut self, now: Instant, ending: Ending, gantry: &Gantry) {
        if self.current.is_after_the_game {
            self.conclude_playing_on(now);
        } else if ending == Ending::GaveUp {
            self.verdict.get_or_insert(Outcome::GaveUp);
        } else if !self.has_game {
            self.verdict.get_or_insert(Outcome::Unfinished);
        } else if self.has_seen_the_end() {
            self.accept_result();
        } else {
            self.judge_early_end(now, gantry);
        }
    }

    pub(super) fn accept_result(&mut self) {
        self.verdict = self.verdict.or(self.stones.result());
    }

    /// The robot has finished, and the game has not.
    pub(super) fn judge_early_end(&mut self, now: Instant, gantry: &Gantry) {
        let is_undecided = self.stones.result().is_none();
        let lost_stone = self.lost_stone().filter(|_| self.current.cells_visited() > 0);
        let (kind, message) = if let Some(stone) = lost_stone {
            self.missed_stone(stone)
        } else if self.current.owes_ball && self.current.empty_stroke.is_some() {
            self.no_ball("ended", gantry)
        } else if is_undecided && self.stones.has_idle_overline() {
            let rule = self.stones.board().rule();
            let message = format!(
                "ended the game with no five on the board; six or more in a row do not win under the {rule} rule"
            );
            (ViolationKind::FalseFive, message)
        } else if let Some(claim) = self.claim().filter(|_| is_undecided) {
            (ViolationKind::FalseFive, format!("showed {claim:?} with no five on the board"))
        } else if is_undecided && self.ending == Some(Ending::GameOver) {
            (ViolationKind::FalseFive, "ended the game with no five on the board".to_owned())
        } else {
            let hint = if self.current.turn.turn == 0 {
                "; for a program that plays no game, set `game.rule = \"none\"`".to_owned()
            } else if let Some(cell) = self.stones.last_four() {
                format!("; {cell} made four in a row, which it may have taken for five")
            } else {
                String::new()
            };
            (ViolationKind::EarlyEnd, format!("the program ended before the game did{hint}"))
        };
        self.violate(now, kind, message);
    }

    /// The game is over and the program still runs. It may be showing the result, or waiting for
    /// a move.
    pub(super) fn find_out_if_it_knows(&mut self, now: Instant) {
        let (stone, has_said_more) =
            (self.stones.harmless_cell(), self.announcements.has_said_more);
        // If the human starts, a press for a new game looks just like playing on.
        let cannot_be_tested = stone.is_none() || self.human_starts;
        if self.current.is_after_the_game {
            self.conclude_playing_on(now);
        } else if !self.waiting.watches_button(now) || has_said_more && cannot_be_tested {
            self.accept_result();
        } else if stone.is_none() && !self.waiting.always_polls {
            self.missed_the_end(now, "waited for a move, with no word or sound to say otherwise,");
        } else {
            self.call_human(now, HumanAction::PlayOn(stone));
        }
    }

    /// The human has played on, and the robot has not taken up the stone.
    fn conclude_playing_on(&mut self, now: Instant) {
        let has_reacted = self.current.has_moved || self.ending.is_some();
        if self.current.turn.human.is_none() && has_reacted && !self.announcements.has_said_more {
            self.missed_the_end(now, "took a press of the button for a move");
        }
        self.accept_result();
    }

    /// `deed` is what it did once the game was over.
    pub(super) fn missed_the_end(&mut self, now: Instant, deed: &str) {
        let (kind, end) = match self.stones.win() {
            Some(win) => (ViolationKind::MissedFive, win),
            None if self.stones.board().is_full() => {
                (ViolationKind::MissedDraw, "the board was full".to_owned())
            }
            None => (ViolationKind::MissedDraw, "Black had only forbidden points left".to_owned()),
        };
        self.violate(now, kind, format!("{deed} after {end}"));
    }
}
