//! Judging what is too brief to be a picture: blackouts, dropouts, and flashes of other moves.

use std::{ops::Range, time::Duration};

use boardbench_core::ViolationKind;
use boardbench_games::othello::{Game, Side, bit, cells};
use boardbench_hal::Instant;

use super::sight::{Verdict, names};
use crate::machine::Glitches;

/// A shorter blackout is seen as flicker.
const BLACKOUT_MIN: Duration = Duration::from_millis(50);
/// Discs that drop out at this many looks in one turn are not a passing hiccup.
const DROPOUTS_MAX: u32 = 10;
/// Flashes of other moves in this many turns are not an accident of an animation.
const TRIAL_TURNS_MAX: u32 = 3;

#[derive(Default)]
pub(super) struct GlitchCheck {
    /// A blackout that is judged once the game has come back.
    blackout: Option<Range<Instant>>,
    /// The number of looks with a dropout in this turn, and the discs concerned.
    dropouts: (u32, u64),
    /// The dots that have flashed in the computer's colour since it began to think, and the ones
    /// that did so at the last look.
    flashed: Option<(u64, u64)>,
    trial_turns: u32,
}

impl GlitchCheck {
    /// `is_thinking` is whether the computer is to move and the picture is its position.
    pub(super) fn add(&mut self, game: Game, glitches: Glitches, is_thinking: bool) {
        self.blackout = glitches
            .blackout
            .filter(|span| span.end - span.start >= BLACKOUT_MIN)
            .or(self.blackout.take());
        let discs = glitches.dropouts & !game.board().empty();
        self.dropouts = (self.dropouts.0 + u32::from(discs != 0), self.dropouts.1 | discs);
        let flashed = glitches.flashed[game.to_move().unwrap_or(Side::Black) as usize];
        self.flashed =
            self.flashed.map(|(all, _)| (all | flashed, flashed)).or(is_thinking.then_some((0, 0)));
    }

    /// Judges the darkness so far, now that the game is showing. A console may blank its matrix as a
    /// sign until `excused_until`.
    pub(super) fn judge_darkness(&mut self, game: Game, excused_until: Instant) -> Option<Verdict> {
        let (count, dropped) = self.dropouts;
        let message = if let Some(span) =
            self.blackout.take().filter(|span| span.start > excused_until)
        {
            format!(
                "the game went black for {} ms at {}, while the scan ran on",
                (span.end - span.start).as_millis(),
                span.start
            )
        } else if count >= DROPOUTS_MAX
            && dropped.count_ones() * 4 >= (!game.board().empty()).count_ones() * 3
        {
            "the discs keep going black for a moment, while the scan runs on; is the picture cleared before it is drawn again?".to_owned()
        } else {
            return None;
        };
        Some((ViolationKind::Blackout, message, 0))
    }

    /// Ends a turn that began with `game`. `changed` are the dots that its moves changed or that a
    /// mark may have lit.
    pub(super) fn end_turn(&mut self, game: Game, changed: u64) -> Option<Verdict> {
        self.dropouts = (0, 0);
        let ((flashed, latest), side, board) =
            (self.flashed.take()?, game.to_move()?, game.board());
        let strays = flashed & !latest & !changed & !board.discs(side);
        let trials =
            cells(game.moves()).fold(0, |all, cell| all | bit(cell) | board.flips(side, cell));
        let shows_trials =
            strays & board.empty() != 0 && strays & !board.empty() != 0 && strays & !trials == 0;
        self.trial_turns += u32::from(shows_trials);
        (shows_trials && self.trial_turns >= TRIAL_TURNS_MAX).then(|| {
            let message = format!(
                "while the computer thinks, moves that it does not play flash up, as on {}",
                names(strays)
            );
            (ViolationKind::WrongPicture, message, strays)
        })
    }
}
