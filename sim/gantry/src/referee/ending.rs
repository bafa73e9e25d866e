//! The end of a game: whether the robot stopped when it should, and only then.

use boardbench_core::{Outcome, ViolationKind};
use boardbench_hal::Instant;

use super::{HumanAction, Referee, stones::in_words};
use crate::machine::Gantry;

/// How the firmware said that it has finished.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    GameOver,
    GaveUp,
    /// The program ended, without noting either of these.
    Silent,
}

impl Referee {
    /// Whether the board has a result, and the human has pressed the button for any move of theirs.
    pub(super) fn is_game_over(&self) -> bool {
        self.has_game && self.stones.result().is_some() && self.next_stone.is_none()
    }

    /// Whether the game is over, and the robot has all that it needs to know so. It need not look
    /// for a stone in the last free cell.
    pub(crate) fn has_seen_the_end(&self) -> bool {
        self.is_game_over()
            && (self.current.is_after_the_game
                || self.lost_stone().is_none()
                || self.has_stopped_at_the_stone()
                || self.stones.board().is_full())
    }

    /// Returns the violation, if the robot has announced the end of a game that is not over.
    pub(super) fn false_claim(&self) -> Option<(ViolationKind, String)> {
        // A title at power-up is no such claim.
        let is_false = self.current.turn.turn > 0 && self.stones.result().is_none();
        let (kind, line) = self.announcements.claim.as_ref().filter(|_| is_false)?;
        Some((
            *kind,
            format!("showed {line:?} with {} and room on the board", self.stones.no_win()),
        ))
    }

    pub(super) fn judge_ending(&mut self, now: Instant, ending: Ending, gantry: &Gantry) {
        if self.current.is_after_the_game {
            self.conclude_playing_on(now, gantry);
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
    fn judge_early_end(&mut self, now: Instant, gantry: &Gantry) {
        let is_undecided = self.stones.result().is_none();
        let (row, no_win) = (self.stones.board().row(), self.stones.no_win());
        let lost_stone = self.lost_stone().filter(|_| self.current.cells_visited() > 0);
        let (kind, message) = if let Some(stone) = lost_stone {
            self.missed_stone(stone)
        } else if self.current.owes_ball && self.current.empty_stroke.is_some() {
            self.no_ball("ended", gantry)
        } else if is_undecided && self.stones.has_non_winning_overline() {
            let rule = self.stones.board().rule();
            let message = format!(
                "ended the game with {no_win} on the board; {} or more in a row do not win under the {rule} rule",
                in_words(row + 1)
            );
            (ViolationKind::FalseFive, message)
        } else if is_undecided && self.ending == Some(Ending::GameOver) {
            (ViolationKind::FalseFive, format!("ended the game with {no_win} on the board"))
        } else {
            let hint = if self.stones.nearest_row().is_none() {
                "; for a program that plays no game, set `game.rule = \"none\"`".to_owned()
            } else if let Some(cell) = self.stones.last_near_win() {
                let [made, needed] = [row - 1, row].map(in_words);
                format!("; {cell} made {made} in a row, which it may have taken for {needed}")
            } else {
                String::new()
            };
            (ViolationKind::EarlyEnd, format!("the program ended before the game did{hint}"))
        };
        self.violate(now, kind, message);
    }

    /// Whether the robot's last move has ended the game, and a press now would be a fair test. With
    /// no stone to find, a robot that always reads the button may just be slow to say so.
    pub(super) fn can_be_tested_at_once(&self) -> bool {
        self.current.ball_played
            && !self.current.is_after_the_game
            && (!self.waiting.always_polls || !self.human_starts && self.stones.winner().is_some())
    }

    /// The game is over and the program still runs. It may be showing the result, or waiting for
    /// a move.
    pub(super) fn find_out_if_it_knows(&mut self, now: Instant, gantry: &Gantry) {
        if self.current.is_after_the_game {
            return self.conclude_playing_on(now, gantry);
        }
        let stone = self.stones.harmless_cell();
        self.has_announced_the_end = self.announcements.is_unusual(gantry.ports.screen());
        // A robot that wants a move gets out of the way first.
        let has_parked = self.row_in_the_way(gantry).is_none() || self.parks_badly;
        let needs_no_test = match stone {
            // If the human starts, a press for a new game looks just like playing on.
            Some(_) => self.has_announced_the_end && self.human_starts,
            None => self.has_announced_the_end || !has_parked,
        };
        if needs_no_test || !self.waiting.watches_button(now) {
            self.accept_result();
        } else {
            self.call_human(now, HumanAction::PlayOn(stone));
        }
    }

    /// The human has played on, and the robot has neither taken up a stone nor opened a new game.
    fn conclude_playing_on(&mut self, now: Instant, gantry: &Gantry) {
        let has_reacted = self.current.has_moved || self.ending.is_some();
        // Where reading the button proves nothing, the screen may still ask for a move.
        let has_asked = !self.waiting.always_polls
            || self.announcements.shows_its_prompt(gantry.ports.screen());
        if self.current.turn.human.is_none() && (has_reacted || has_asked) {
            self.missed_the_end(now, "parked and waited for the button, just as in any turn,");
        }
        self.accept_result();
    }

    /// Reports that the robot played on. `action` says what it did after the game was over.
    pub(super) fn missed_the_end(&mut self, now: Instant, action: &str) {
        let (kind, end) = match self.stones.win() {
            Some(win) => (ViolationKind::MissedFive, win),
            None if self.stones.board().is_full() => {
                (ViolationKind::MissedDraw, "the board was full".to_owned())
            }
            None => (ViolationKind::MissedDraw, "Black had only forbidden points left".to_owned()),
        };
        self.violate(now, kind, format!("{action} after {end}"));
    }
}
