//! Pictures that no legal play explains, and what they show to be wrong.

use std::time::Duration;

use boardbench_core::{Dots, ViolationKind};
use boardbench_games::othello::{Game, Side, bit, cells};

use super::reading::{disc, dots_of, only};

/// With more new discs than this, the matrix shows another picture rather than a wrong move.
const NEW_DISCS_MAX: u32 = 3;

pub(super) struct Mismatch {
    /// The first picture that did not match. Later ones may have further moves in them.
    first: Dots,
    /// The dots that have not been dark since then, which rules out hints, and those that have been
    /// orange.
    always_lit: u64,
    ever_orange: u64,
    /// For how long pictures have not matched.
    pub lasted: Duration,
}

impl Mismatch {
    pub(super) fn new(first: Dots) -> Self {
        Self { first, always_lit: u64::MAX, ever_orange: 0, lasted: Duration::ZERO }
    }

    pub(super) fn see(&mut self, dots: Dots) {
        self.always_lit &= dots.red | dots.green;
        self.ever_orange |= dots.red & dots.green;
    }

    pub(super) fn verdict(&self, game: Game) -> (ViolationKind, String) {
        let (board, side) = (game.board(), game.to_move().unwrap_or(Side::Black));
        let turned = only(self.first, side) & board.discs(side.other());
        let turned_back = only(self.first, side.other()) & board.discs(side);
        let missing = !board.empty() & !(self.first.red | self.first.green);
        let lit = self.always_lit & board.empty();
        // An orange dot is the cursor, which may hide the new disc.
        let new = match lit & !self.ever_orange {
            0 if turned != 0 => lit,
            plain => plain,
        };
        let own = new & !only(self.first, side.other());
        if missing != 0 || new.count_ones() > NEW_DISCS_MAX || new | turned | turned_back == 0 {
            (ViolationKind::WrongPicture, self.differences(game))
        } else if let Some(cell) = cells(own & game.moves()).next() {
            let (due, shown) = (names(board.flips(side, cell)), names(turned | turned_back));
            let message =
                format!("{} on {cell} turns over {due}; the matrix turned {shown}", disc(side));
            (ViolationKind::WrongFlip, message)
        } else if let Some(cell) = cells(own).next() {
            (ViolationKind::IllegalMove, format!("{} on {cell} turns nothing over", disc(side)))
        } else if let Some(cell) = cells(new).next() {
            let message =
                format!("{} on {cell}, when it was {}'s move", disc(side.other()), disc(side));
            (ViolationKind::IllegalMove, message)
        } else if let Some(cell) =
            cells(game.moves()).find(|&cell| board.flips(side, cell) == turned | turned_back)
        {
            let message = format!(
                "{} turned over as for {} on {cell}, but no disc shows there",
                names(turned),
                disc(side)
            );
            (ViolationKind::WrongPicture, message)
        } else {
            let message = format!("{} turned over with no move", names(turned | turned_back));
            (ViolationKind::WrongFlip, message)
        }
    }

    fn differences(&self, game: Game) -> String {
        let (due, shown) = (dots_of(game.board()), self.first);
        let wrong = due.red ^ shown.red | due.green ^ shown.green;
        let colour = |dots: Dots, cell| match dots.mark(bit(cell)) {
            'R' => "red",
            'G' => "green",
            'O' => "orange",
            _ => "dark",
        };
        // Discs come first, because the other dots may be the cursor and the hints.
        let empty = game.board().empty();
        let named = (cells(wrong & !empty).chain(cells(wrong & empty)).take(4))
            .map(|cell| format!("{cell} is {}, not {}", colour(shown, cell), colour(due, cell)));
        let more = wrong.count_ones().checked_sub(5).map(|more| format!("and {} more", more + 1));
        format!(
            "the matrix does not show the game: {}",
            named.chain(more).collect::<Vec<_>>().join("; ")
        )
    }
}

fn names(bits: u64) -> String {
    let names: Vec<_> = cells(bits).map(|cell| cell.to_string()).collect();
    if names.is_empty() { "nothing".to_owned() } else { names.join(" ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(middle: [&str; 3]) -> String {
        let rest = "........\n";
        let dots =
            format!("{rest}{rest}{}\n{}", middle.join("\n"), rest.repeat(3)).parse().unwrap();
        let mut mismatch = Mismatch::new(dots);
        mismatch.see(dots);
        let (kind, message) = mismatch.verdict(Game::START);
        format!("{kind}: {message}")
    }

    #[test]
    fn each_mistake_is_named_for_what_it_is() {
        for (picture, wanted) in [
            (
                ["...R....", "...RR...", "...RR..."],
                "wrong-flip: red on d3 turns over d4; the matrix turned d4 e5",
            ),
            (
                ["...O....", "...RR...", "...RR..."],
                "wrong-flip: red on d3 turns over d4; the matrix turned d4 e5",
            ),
            (["........", "...GG...", "...RG..."], "wrong-flip: e4 turned over with no move"),
            (
                ["........", "...RR...", "...RG..."],
                "wrong-picture: d4 turned over as for red on d3, but no disc shows there",
            ),
            (["..R.....", "...RR...", "...RG..."], "illegal-move: red on c3 turns nothing over"),
            (
                ["....G...", "...GG...", "...RG..."],
                "illegal-move: green on e3, when it was red's move",
            ),
            (
                ["........", "....R...", "...RG..."],
                "wrong-picture: the matrix does not show the game: d4 is dark, not green",
            ),
        ] {
            assert_eq!(verdict(picture), wanted);
        }
    }
}
