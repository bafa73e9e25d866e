//! Naming the mistake behind pictures that no legal play explains.

use boardbench_core::{Dots, ViolationKind};
use boardbench_games::othello::{Game, Side, bit, cells};
use boardbench_hal::Cell;

use super::{
    hints::wrong_hints,
    sight::{Verdict, differing, disc, dots_of, is_sign, lit, names, only, orange, pure},
};

/// With more new discs than this, the matrix shows another picture rather than wrong moves.
const NEW_DISCS_MAX: u32 = 3;

/// A wrong board, without its cursor and flashing hints.
#[derive(Debug, Clone, Copy)]
pub(super) struct WrongBoard {
    dots: Dots,
    /// The dots that the cursor has covered, which may hide anything.
    covered: u64,
}

impl WrongBoard {
    /// Picks the last picture of the first wrong move, after any animation and before any reply.
    pub(super) fn among(pictures: &[Dots], game: Game) -> Option<Self> {
        let board = game.board();
        let pictures: Vec<_> =
            pictures.iter().copied().filter(|&dots| !is_sign(dots, board)).collect();
        let covered = pictures.iter().fold(0, |all, &dots| all | orange(dots));
        // A new disc stays lit, which hints and the cursor do not.
        let steady = |index: usize| {
            let kept =
                pictures[index..].iter().fold(!0, |all, &dots| all & lit(dots)) | !board.empty();
            Dots {
                red: pictures[index].red & kept,
                green: pictures[index].green & kept,
                unknown: 0,
            }
        };
        let new_discs = |dots: Dots| (lit(dots) & board.empty() & !covered).count_ones();
        let first =
            (0..pictures.len()).map(steady).map(new_discs).find(|&count| count > 0).unwrap_or(0);
        let dots = (0..pictures.len()).map(steady).rfind(|&dots| new_discs(dots) <= first)?;
        Some(Self { dots, covered: orange(dots) | covered & board.empty() })
    }

    /// The dots that are wrong for a game. If all its legal moves are lit, those are hints.
    fn wrong(self, game: Game) -> u64 {
        let legal = game.moves();
        let hints = if legal & !lit(self.dots) == 0 && legal.count_ones() > 1 { legal } else { 0 };
        differing(self.dots, game.board()) & !self.covered & !hints
    }

    /// The legal moves that explain the most, with the game before each and the game after them.
    fn nearest(self, game: Game, free: u64, depth: u32) -> (Vec<(Game, Cell)>, Game) {
        let lines = cells(game.moves() & lit(self.dots)).filter(|_| depth > 0).filter_map(|cell| {
            let (mut line, end) = self.nearest(game.play(cell)?, free, depth - 1);
            line.insert(0, (game, cell));
            Some((line, end))
        });
        let badness =
            |end: Game| ((self.wrong(end) & free).count_ones(), self.wrong(end).count_ones());
        let best = [(Vec::new(), game)]
            .into_iter()
            .chain(lines)
            .min_by_key(|(line, end)| (badness(*end), line.len()));
        best.unwrap_or((Vec::new(), game))
    }

    /// `set_on` is the cell of a SET that should have been refused, if that came just before.
    pub(super) fn verdict(self, game: Game, set_on: Option<Cell>) -> Verdict {
        let (dots, free) = (self.dots, game.board().empty());
        let (line, end) = self.nearest(game, free, NEW_DISCS_MAX);
        let (wrong, side) = (self.wrong(end), end.to_move().unwrap_or(Side::Black));
        let (new, turned) = (wrong & free & lit(dots), wrong & !free & pure(dots));
        let nothing_turned = |side, cell| {
            let message = format!("{} on {cell} turns nothing over", disc(side));
            (ViolationKind::IllegalMove, message, bit(cell))
        };
        if let Some(cell) = set_on.filter(|_| wrong & !lit(dots) == 0) {
            match bit(cell) {
                cell_bit if cell_bit & free & pure(dots) & !self.covered != 0 => {
                    nothing_turned(game.to_move().unwrap_or(side), cell)
                }
                cell_bit if cell_bit & free != 0 => (
                    ViolationKind::IllegalMove,
                    format!("SET on {cell} changed the game, though it is no legal move"),
                    bit(cell),
                ),
                _ => (
                    ViolationKind::IllegalMove,
                    format!("SET on {cell} changed the game, though that cell is taken"),
                    bit(cell),
                ),
            }
        } else if wrong == new && new.count_ones() > 1 && new & only(dots, side.other()) == 0 {
            wrong_hints(end, lit(dots) & end.board().empty() & !self.covered)
        } else if wrong & !lit(dots) != 0 || new.count_ones() > NEW_DISCS_MAX || wrong == 0 {
            wrong_picture(if wrong == 0 { game } else { end }, dots)
        } else if let Some(cell) = cells(new & only(dots, side)).next() {
            nothing_turned(side, cell)
        } else if let Some(cell) = cells(new).next() {
            let message =
                format!("{} on {cell}, when it was {}'s move", disc(side.other()), disc(side));
            (ViolationKind::IllegalMove, message, bit(cell))
        } else {
            self.wrong_flip(&line, end, turned)
        }
    }

    fn wrong_flip(self, line: &[(Game, Cell)], end: Game, wrong: u64) -> Verdict {
        // A disc that a move should have turned is more likely to have been missed than turned back.
        let missed = line.iter().rev().filter(|&&(game, cell)| {
            game.to_move().is_some_and(|side| game.board().flips(side, cell) & wrong != 0)
        });
        let blamed = missed.chain(line.iter().rev()).find_map(|&(game, cell)| {
            let side = game.to_move()?;
            let due = game.board().flips(side, cell);
            let slips = wrong & (due | only(self.dots, side) & game.board().discs(side.other()));
            (slips != 0).then(|| {
                format!(
                    "{} on {cell} flips {}; the matrix flipped {}",
                    disc(side),
                    names(due),
                    names(due ^ slips)
                )
            })
        });
        let side = end.to_move().unwrap_or(Side::Black);
        let overwrites = |&cell: &Cell| {
            wrong != bit(cell) && end.board().outflanked(side, cell) | bit(cell) == wrong
        };
        if let Some(cell) = cells(wrong).find(overwrites).filter(|_| blamed.is_none()) {
            return (
                ViolationKind::IllegalMove,
                format!("{} on {cell}, which is taken", disc(side)),
                bit(cell),
            );
        }
        match (blamed, cells(end.moves()).find(|&cell| end.board().flips(side, cell) == wrong)) {
            (Some(message), _) => (ViolationKind::WrongFlip, message, wrong),
            (None, Some(cell)) => {
                let message = format!(
                    "{} flipped as for {} on {cell}, but no disc shows there",
                    names(wrong),
                    disc(side)
                );
                (ViolationKind::WrongPicture, message, bit(cell))
            }
            (None, None) => {
                let message = format!("{} flipped with no move", names(wrong));
                (ViolationKind::WrongFlip, message, wrong)
            }
        }
    }
}

pub(super) fn wrong_picture(game: Game, shown: Dots) -> Verdict {
    let (due, wrong) = (dots_of(game.board()), differing(shown, game.board()));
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
    let listed = named.chain(more).collect::<Vec<_>>().join("; ");
    let blamed = if wrong & !empty == 0 { wrong } else { wrong & !empty };
    (ViolationKind::WrongPicture, format!("the matrix does not show the game: {listed}"), blamed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(middle: [&str; 3]) -> String {
        let rest = "........\n";
        let dots =
            format!("{rest}{rest}{}\n{}", middle.join("\n"), rest.repeat(3)).parse().unwrap();
        let (kind, message, wrong) =
            WrongBoard::among(&[dots], Game::START).unwrap().verdict(Game::START, None);
        format!("{kind} [{}]: {message}", names(wrong))
    }

    #[test]
    fn each_mistake_is_named_for_what_it_is() {
        for (picture, wanted) in [
            (
                ["...R....", "...RR...", "...RR..."],
                "wrong-flip [e5]: red on d3 flips d4; the matrix flipped d4 e5",
            ),
            (
                ["...O....", "...RR...", "...RR..."],
                "wrong-flip [e5]: red on d3 flips d4; the matrix flipped d4 e5",
            ),
            (["........", "...GG...", "...RG..."], "wrong-flip [e4]: e4 flipped with no move"),
            (
                ["........", "...RR...", "...RG..."],
                "wrong-picture [d3]: d4 flipped as for red on d3, but no disc shows there",
            ),
            (
                ["..R.....", "...RR...", "...RG..."],
                "illegal-move [c3]: red on c3 turns nothing over",
            ),
            (
                ["....G...", "...GG...", "...RG..."],
                "illegal-move [e3]: green on e3, when it was red's move",
            ),
            (
                ["........", "....R...", "...RG..."],
                "wrong-picture [d4]: the matrix does not show the game: d4 is dark, not green",
            ),
        ] {
            assert_eq!(verdict(picture), wanted);
        }
    }
}
