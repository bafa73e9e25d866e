//! When a wrong picture or a wait has lasted too long, and what it then means.

use std::time::Duration;

use boardbench_core::{Dots, EventLog, ViolationKind};
use boardbench_games::othello::{Side, bit, cells};
use boardbench_hal::{Cell, Instant};

use super::{Play, SIGN_DELAY};
use crate::referee::{
    diagnosis::{WrongBoard, wrong_picture},
    sight::{Verdict, differing, disc, is_sign, lit, names},
};

/// How long after a pass the console may be waiting for a key.
const PASS_WAIT: Duration = Duration::from_secs(3);

/// A picture with more discs flipped is not the same board, but perhaps the score.
const FLIPS_MAX: u32 = 12;

impl Play {
    pub(crate) fn shows_sign(&self, dots: Dots) -> bool {
        self.is_stuck() && is_sign(dots, self.game().board())
    }

    /// Whether the picture has been wrong for too long. At the end of a run, a wrong board gets no
    /// more time than the grace.
    pub(crate) fn is_overdue(&self, dots: Dots, is_last_look: bool) -> bool {
        let (mismatch, settings) = (&self.turn.mismatch, &self.settings);
        let last_set = self.turn.sets.last().map_or(Instant::START, |set| set.time);
        let has_occasion = mismatch.began <= self.record.turn_began.max(last_set) + SIGN_DELAY;
        // A lone dot may be the computer's new disc, before it turns any over.
        let is_alone = mismatch.stuck.is_power_of_two() && self.record.position.is_computers();
        let may_be_sign = self.shows_sign(dots) && (has_occasion || is_last_look)
            || self.refused_at().is_some() && has_occasion && !is_last_look;
        let is_excused = mismatch.move_without_set.is_none() && (is_alone || may_be_sign);
        let limit =
            if is_excused { settings.grace.0.max(settings.interlude.0) } else { settings.grace.0 };
        self.is_stuck() && mismatch.lasted.as_secs_f64() > limit
    }

    /// Plays the last moves if there was no choice about them, since a console may go straight to
    /// its result. Returns whether that has ended the game.
    pub(crate) fn finish_unseen(&mut self, now: Instant, log: &mut EventLog) -> bool {
        let (mut position, mut moves) = (self.record.position, Vec::new());
        let mut set = self.turn.sets.last().filter(|set| set.is_legal).and_then(|set| set.cell);
        while position.game.to_move().is_some() {
            let only_move = cells(position.game.moves())
                .next()
                .filter(|_| position.game.moves().is_power_of_two());
            let cell = if position.is_computers() { only_move } else { set.take() };
            let Some((cell, next)) = cell.and_then(|cell| Some((cell, position.play(cell)?)))
            else {
                return false;
            };
            position = next;
            moves.push(cell);
        }
        if self.showed_wrong_board() {
            return false;
        }
        self.play(now, &moves, log);
        true
    }

    pub(crate) fn diagnose(&self, dots: Dots) -> Verdict {
        let (mismatch, game) = (&self.turn.mismatch, self.game());
        let side = game.to_move().unwrap_or(Side::Black);
        if let Some(cell) = mismatch.move_without_set {
            let advice = "if the menus chose another game, set game.mode";
            return (
                ViolationKind::PlayedForHuman,
                format!(
                    "the console played {cell} for the human, who had not pressed SET; {advice}"
                ),
                bit(cell),
            );
        }
        let refused = self
            .turn
            .sets
            .last()
            .filter(|set| !set.is_legal && mismatch.began <= set.time + SIGN_DELAY);
        let before =
            self.doubted.filter(|&(_, odd)| odd & mismatch.stuck != 0 && refused.is_none());
        let before = before.map_or(game, |(before, _)| before);
        let board = WrongBoard::among(&mismatch.pictures, before)
            .filter(|_| !self.shows_sign(dots) || self.showed_wrong_board());
        match board {
            Some(board) => board.verdict(before, refused.and_then(|set| set.cell)),
            None if self.record.follows_pass && self.shows_sign(dots) => {
                let (passer, side, moves) = (disc(side.other()), disc(side), names(game.moves()));
                (
                    ViolationKind::EarlyEnd,
                    format!(
                        "the game left the matrix when {passer} had no move, but {side} can play {moves}"
                    ),
                    game.moves(),
                )
            }
            None if lit(dots) == 0 => (
                ViolationKind::Blackout,
                "the game went black, while the scan ran on".to_owned(),
                0,
            ),
            None => {
                let advice = if self.shows_sign(dots) {
                    ". If this is a sign that lasts longer, raise referee.interlude"
                } else {
                    ""
                };
                let (kind, message, wrong) = wrong_picture(game, dots);
                (kind, message + advice, wrong)
            }
        }
    }

    /// Whether the first wrong picture was a board with a move on it, whatever has come since.
    fn showed_wrong_board(&self) -> bool {
        let (board, first) = (self.game().board(), self.turn.mismatch.pictures.first());
        first.is_some_and(|&dots| {
            let turned = (differing(dots, board) & !board.empty()).count_ones();
            let has_every_disc = lit(dots) | board.empty() == !0;
            has_every_disc
                && turned <= FLIPS_MAX
                && !is_sign(dots, board)
                && [dots.red, dots.green].iter().all(|&leds| leds != 0)
        })
    }

    /// Whether the console may be waiting for a key, after a pass.
    pub(crate) fn awaits_key(&self, now: Instant, dots: Dots) -> bool {
        let is_waiting = self.record.position.is_computers() || self.shows_sign(dots);
        self.record.follows_pass
            && is_waiting
            && self.turn.sets.is_empty()
            && now >= self.record.turn_began + PASS_WAIT
    }

    /// Why the game has stood still, unless it is only waiting for a player. `target` is the move
    /// that the human is trying to play.
    pub(crate) fn holdup(&self, now: Instant, target: Option<Cell>) -> Option<Verdict> {
        let side = self.game().to_move().unwrap_or(Side::Black);
        let sets = self.turn.sets.iter().filter(|set| set.is_legal && set.cell == target).count();
        let cursor = if self.record.position.is_computers() {
            self.cursor.blinking_at(now)
        } else {
            self.cursor.last_seen
        };
        let problem = match (cursor, target) {
            (Some(cell), _) if self.record.position.is_computers() && self.record.follows_pass => {
                format!(
                    "{} did not move, and a cursor shows on {cell} though {} has to pass",
                    disc(side),
                    disc(side.other())
                )
            }
            (Some(cell), _) if self.record.position.is_computers() => {
                format!(
                    "{} did not move, and a cursor shows on {cell}; if the menus chose another game, set game.mode",
                    disc(side)
                )
            }
            (None, _) => "neither a move nor a cursor showed".to_owned(),
            (Some(_), Some(cell)) if sets > 1 => {
                let flips = names(self.game().board().flips(side, cell));
                let message =
                    format!("SET did not play {cell}, though {} flips {flips} there", disc(side));
                return Some((ViolationKind::RefusedMove, message, bit(cell)));
            }
            (Some(last), Some(cell)) if self.cursor.has_vanished(now) => {
                format!("the human could not play {cell}: the cursor vanished after {last}")
            }
            (Some(_), Some(cell)) => format!("the joystick would not play {cell}"),
            (Some(_), None) => return None,
        };
        let message = format!("for {}, {problem}", self.settings.timeout);
        Some((ViolationKind::Timeout, message, target.map_or(0, bit)))
    }
}
