//! The violations. Where several could apply at once, they are tried in their order of rank.

use boardbench_hal::{Cell, Instant};
use boardbench_rig::gantry::Gantry;

use super::{Ending, Referee};
use crate::{EventKind, Outcome, Violation, ViolationKind};

/// Violations that do not abort are listed up to this many, since firmware may repeat one for ever.
const LISTED_OF_A_KIND: usize = 500;

impl Referee {
    pub(super) fn violate(&mut self, now: Instant, kind: ViolationKind, message: String) {
        let listed = self.violations.iter().filter(|violation| violation.kind == kind).count();
        if self.verdict.is_some()
            || !self.is_judging && kind != ViolationKind::EndStop
            || listed >= LISTED_OF_A_KIND
        {
            return;
        }
        self.log.add(now, EventKind::Violation { kind, message: message.clone() });
        self.violations.push(Violation {
            kind,
            turn: self.current.turn.turn,
            time: now.seconds(),
            message,
        });
        self.verdict = kind.aborts().then_some(Outcome::Aborted);
    }

    /// Judges a ball before it is put on the board.
    pub(super) fn judge_landing(&self, cell: Option<Cell>) -> Option<(ViolationKind, String)> {
        let place = cell.map_or("outside any cell".to_owned(), |cell| format!("on {cell}"));
        let taken = cell.and_then(|cell| self.stones.check_free(cell).err());
        let elsewhere = self.aim.filter(|&aim| cell != Some(aim));
        Some(if let Some(stone) = self.current.turn.human.filter(|_| self.is_reply_overdue()) {
            (
                ViolationKind::MissedStone,
                format!("dropped a ball {place} without having seen the human's stone on {stone}"),
            )
        } else if let Some(win) = self.stones.win() {
            (ViolationKind::MissedFive, format!("dropped a ball {place} after {win}"))
        } else if let Some(taken) = taken {
            (ViolationKind::OccupiedCell, format!("dropped a ball on a stone: {taken}"))
        } else if let Some(foul) = cell.and_then(|cell| self.stones.robots_foul(cell)) {
            (ViolationKind::Foul, format!("dropped a ball {place}, a forbidden {foul} for Black"))
        } else if let Some(aim) = elsewhere {
            (ViolationKind::Misdrop, format!("aimed for {aim}, and the ball came to rest {place}"))
        } else if cell.is_none() {
            (ViolationKind::Misdrop, format!("the ball came to rest {place}"))
        } else if !self.current.owes_ball {
            (ViolationKind::ExtraBall, format!("dropped a ball {place} when it was not its move"))
        } else {
            return None;
        })
    }

    /// The firmware is waiting for the human.
    pub(super) fn judge_handover(&mut self, now: Instant, gantry: &Gantry) {
        // A press that was lost leaves the firmware no chance to know of the human's last stone.
        let press_was_lost = self.is_reply_overdue() && !self.current.button_read_pressed;
        if self.ending.is_some() {
            return;
        } else if let Some(win) =
            self.stones.win().filter(|_| !press_was_lost && self.next_stone.is_none())
        {
            self.violate(now, ViolationKind::MissedFive, format!("waited for a move after {win}"));
        } else if self.stones.result() == Some(Outcome::Draw) && self.unseen.is_empty() {
            self.verdict = Some(Outcome::Draw);
        } else if self.current.owes_ball {
            let message = format!(
                "waited for the human with no ball played; the hopper holds {}",
                gantry.balls_left()
            );
            self.violate(now, ViolationKind::NoBall, message);
        }
        if self.verdict.is_none() {
            self.humans_turn = true;
            self.log.add(now, EventKind::HumanTurn);
            if !self.is_reply_overdue() {
                self.judge_parking(now, gantry);
            }
        }
    }

    fn judge_parking(&mut self, now: Instant, gantry: &Gantry) {
        let (row, clearance) =
            (gantry.position()[1].round() as i32, i32::from(self.settings.clearance));
        if let Some(nearest) = self
            .stones
            .nearest_row()
            .filter(|nearest| row > self.front_row && nearest - row < clearance)
        {
            let message = format!(
                "waited at row {row}, less than {clearance} rows in front of the stones in row {nearest}"
            );
            self.violate(now, ViolationKind::InTheWay, message);
        }
    }

    /// Called each millisecond.
    #[inline]
    pub(in crate::gantry) fn pass(&mut self, now: Instant, gantry: &Gantry) {
        self.handover.pass(gantry.brick());
        if let Some(ending) = self.ending.filter(|_| gantry.is_at_rest()) {
            self.judge_ending(now, ending);
        }
        self.passes_without_progress += u64::from(!self.humans_turn || self.ending.is_some());
        if self.passes_without_progress > self.timeout_passes && self.is_judging {
            self.time_out(now, gantry);
        }
    }

    fn judge_ending(&mut self, now: Instant, ending: Ending) {
        match (ending, self.stones.result()) {
            (Ending::GaveUp, _) => self.verdict = self.verdict.or(Some(Outcome::GaveUp)),
            (Ending::GameOver, Some(result)) => self.verdict = self.verdict.or(Some(result)),
            (Ending::GameOver, None) => {
                let mut message = "ended the game with no five on the board".to_owned();
                if self.stones.has_idle_overline() {
                    let rule = self.stones.board().rule();
                    message += &format!("; six or more in a row do not win under the {rule} rule");
                }
                self.violate(now, ViolationKind::FalseFive, message);
            }
        }
    }

    fn time_out(&mut self, now: Instant, gantry: &Gantry) {
        let awaited = if self.ending.is_some() {
            "its motors did not come to rest after it had finished"
        } else if self.current.owes_ball && self.stones.result().is_none() {
            "it did not play its ball"
        } else if self.is_reply_overdue() && !self.current.button_read_pressed {
            "it never read the button as pressed"
        } else if self.is_reply_overdue() {
            "it did not find the human's stone"
        } else if self.stones.result().is_some() {
            "it did not end the game"
        } else {
            "it did not stand still and wait for the button"
        };
        let ([x, y], limit) = (gantry.position(), self.settings.timeout);
        let message =
            format!("no progress for {limit}: {awaited}; the dropper is at x = {x:.1}, y = {y:.1}");
        self.violate(now, ViolationKind::Timeout, message);
    }
}
