//! Judging how a console announces the result.

use std::time::Duration;

use boardbench_core::ViolationKind;
use boardbench_games::othello::{Board, Side};
use boardbench_hal::Instant;

use super::sight::{LOOK_PERIOD, Sight, Verdict, differing, disc, lit, only, orange};

/// The result is watched for at least this long, and for as long as it shows new pictures.
const WATCH_MIN: Duration = Duration::from_millis(6500);
const WATCH_MAX: Duration = Duration::from_secs(30);
const QUIET: Duration = Duration::from_secs(3);
/// A side is named if its colour shows for this long, and named last if it then stays for `HELD`.
const NAMED: Duration = Duration::from_millis(500);
const HELD: Duration = Duration::from_millis(2500);

/// What a picture after the game shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Shown {
    Board,
    /// One side's colour alone.
    Colour(Side),
    /// The board, with one side's discs dark or orange.
    Changed(Side),
    /// As many dots of each colour as the other side has discs.
    SwappedScore,
    Other,
}

pub(super) struct ResultWatch {
    board: Board,
    began: Instant,
    /// Each thing that has been shown, and for how long.
    shown: Vec<(Shown, Duration)>,
}

impl ResultWatch {
    pub(super) fn new(now: Instant, board: Board) -> Self {
        Self { board, began: now, shown: Vec::new() }
    }

    /// `new_at` is when the matrix last showed something new.
    pub(super) fn is_over(&self, now: Instant, new_at: Instant) -> bool {
        now >= (self.began + WATCH_MIN).max(new_at + QUIET).min(self.began + WATCH_MAX)
    }

    pub(super) fn is_board(&self, sight: Sight) -> bool {
        differing(sight.dots, self.board).count_ones() <= 1
    }

    pub(super) fn look(&mut self, sight: Sight) {
        let (dots, board, sides) = (sight.dots, self.board, [Side::Black, Side::White]);
        let find = |test: &dyn Fn(Side) -> bool| sides.into_iter().find(|&side| test(side));
        let is_swapped = sides
            .into_iter()
            .all(|side| only(dots, side).count_ones() == board.count(side.other()));
        let shown = if lit(dots) == 0 {
            return;
        } else if self.is_board(sight) {
            Shown::Board
        } else if let Some(side) = find(&|side| {
            differing(dots, board) == board.discs(side)
                && only(dots, side.other()) & board.discs(side) == 0
        }) {
            Shown::Changed(side)
        } else if let Some(side) = find(&|side| only(dots, side) == lit(dots)) {
            Shown::Colour(side)
        } else if is_swapped && orange(dots) == 0 && board.leader().is_some() {
            Shown::SwappedScore
        } else {
            Shown::Other
        };
        match self.shown.last_mut() {
            Some((last, time)) if *last == shown => *time += LOOK_PERIOD,
            _ => self.shown.push((shown, LOOK_PERIOD)),
        }
    }

    pub(super) fn verdict(&self) -> Option<Verdict> {
        let winner = self.board.leader();
        // Discs that blink are the winner's, and so are discs that remain when the others have gone.
        let returns = self.shown.iter().filter(|(shown, _)| *shown == Shown::Board).count();
        let named = |shown| match shown {
            Shown::Colour(side) => Some(side),
            Shown::Changed(side) => Some(if returns > 2 { side } else { side.other() }),
            Shown::SwappedScore => winner.map(Side::other),
            Shown::Board | Shown::Other => None,
        };
        let signs = || self.shown.iter().filter(|(shown, _)| *shown != Shown::Board);
        let time = |side| {
            signs()
                .filter(|&&(shown, _)| named(shown) == side)
                .map(|&(_, time)| time)
                .sum::<Duration>()
        };
        let is_announced = |&side: &Side| {
            let is_last = signs()
                .next_back()
                .is_some_and(|&(shown, time)| named(shown) == Some(side) && time >= HELD);
            time(Some(side.other())) < NAMED
                && time(Some(side)) >= NAMED
                && (is_last || time(Some(side)) > 2 * time(None))
        };
        let announced = [Side::Black, Side::White]
            .into_iter()
            .find(is_announced)
            .filter(|&side| Some(side) != winner)?;
        let [red, green] = [Side::Black, Side::White].map(|side| self.board.count(side));
        let message = format!(
            "red has {red} discs and green {green}, but the matrix announces {}; if its colour does not name the winner, \
             set referee.result = \"other\"",
            disc(announced),
        );
        Some((ViolationKind::WrongResult, message, 0))
    }
}
