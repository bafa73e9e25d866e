//! Checking a console's hints against the legal moves.

use boardbench_core::ViolationKind;
use boardbench_games::othello::{Game, Side};

use super::sight::{Run, Sight, Verdict, disc, lit, names};

/// Hints that stay lit are judged after this many looks.
const STEADY_LOOKS: u32 = 75;

/// The free cells that have lit together, or one after another with no dark look between them.
#[derive(Default)]
struct Showing {
    cells: u64,
    /// The cells that the cursor has hidden.
    hidden: u64,
    most_at_once: u32,
    looks: u32,
}

#[derive(Default)]
pub(super) struct HintCheck {
    run: Run<u64>,
    showing: Showing,
    /// Whether any showing has been right, and how many have been wrong. One may be something else,
    /// such as an animation.
    pub was_right: bool,
    pub wrong: u32,
}

impl HintCheck {
    pub(super) fn interrupt(&mut self) {
        (self.run, self.showing) = Default::default();
    }

    /// Takes a look in a human's turn. `hidden` are the cursor's cell and any dead dots.
    pub(super) fn look(&mut self, game: Game, sight: Sight, hidden: u64) -> Option<Verdict> {
        let cells = lit(sight.dots) & game.board().empty() & !hidden;
        let showing = &mut self.showing;
        // The dots of a flash do not all light and fade at the same look.
        if self.run.see(cells) > 3 + sight.lag && cells != 0 {
            showing.cells |= cells;
            showing.hidden |= hidden;
            showing.most_at_once = showing.most_at_once.max(cells.count_ones());
            showing.looks += 1;
        }
        if showing.cells == 0 || cells != 0 && showing.looks < STEADY_LOOKS {
            return None;
        }
        let Showing { cells, hidden, most_at_once, .. } = std::mem::take(showing);
        let (board, legal) = (game.board(), game.moves());
        let (extra, missing) = (cells & !legal, legal & !cells & !hidden);
        let beside_discs = board.neighbours(Side::Black) | board.neighbours(Side::White);
        // A lone dot may be advice, and a pattern that is mostly far from the discs is a sign.
        if most_at_once < 2 || (cells & !beside_discs).count_ones() > cells.count_ones() / 2 {
            return None;
        }
        self.was_right |= extra | missing == 0;
        self.wrong += u32::from(extra | missing != 0);
        (extra | missing != 0 && self.wrong >= 2).then(|| wrong_hints(game, cells))
    }
}

pub(super) fn wrong_hints(game: Game, shown: u64) -> Verdict {
    let side = disc(game.to_move().unwrap_or(Side::Black));
    let message = format!(
        "the hints are {}, but {side} can play {}; if they mean something else, set referee.hints = \"other\"",
        names(shown),
        names(game.moves()),
    );
    (ViolationKind::WrongHints, message, shown ^ game.moves())
}
