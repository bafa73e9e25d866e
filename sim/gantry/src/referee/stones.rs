//! The true board, and who put each stone there.

use std::fmt;

use boardbench_core::{Outcome, Placement, Refusal};
use boardbench_games::gomoku::{Board, Foul, Rule, Stone, Verdict};
use boardbench_hal::{Cell, Instant};

use crate::game::Player;

#[derive(Debug)]
pub(crate) struct Stones {
    board: Board,
    human_side: Stone,
    history: Vec<Placed>,
    /// How the game ended, and the stone that ended it.
    end: Option<(Verdict, Cell)>,
    nearest_row: Option<i32>,
}

#[derive(Debug)]
struct Placed {
    cell: Cell,
    by: Player,
    turn: u32,
    time: Instant,
    /// False if the human played it after the end of the game.
    is_move: bool,
}

/// Why a stone cannot be put down or taken away.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StoneError {
    #[error("{cell} was taken by the {by} in turn {turn}, at {time}")]
    Taken { cell: Cell, by: Player, turn: u32, time: Instant },
    #[error("{0} is off the board")]
    OffBoard(Cell),
    #[error("there is no stone on {0}")]
    Empty(Cell),
}

impl From<StoneError> for Refusal {
    fn from(error: StoneError) -> Self {
        Self::Rig(Box::new(error))
    }
}

impl Stones {
    pub(super) fn new(board: Board, human_side: Stone) -> Self {
        Self { board, human_side, history: Vec::new(), end: None, nearest_row: None }
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn human_side(&self) -> Stone {
        self.human_side
    }

    fn owner(&self, stone: Stone) -> Player {
        if stone == self.human_side { Player::Human } else { Player::Robot }
    }

    pub(super) fn check_free(&self, cell: Cell) -> Result<(), StoneError> {
        if self.board.is_free(cell) {
            return Ok(());
        }
        Err(match self.history.iter().rfind(|placed| placed.cell == cell) {
            Some(&Placed { by, turn, time, .. }) => StoneError::Taken { cell, by, turn, time },
            None => StoneError::OffBoard(cell),
        })
    }

    pub(super) fn place(&mut self, cell: Cell, by: Player, turn: u32, time: Instant) {
        let stone = if by == Player::Human { self.human_side } else { self.human_side.other() };
        self.history.push(Placed { cell, by, turn, time, is_move: true });
        self.play(cell, stone);
    }

    /// Places a stone of the human's that is not part of the game.
    pub(super) fn place_after_the_end(&mut self, cell: Cell, turn: u32, time: Instant) {
        self.history.push(Placed { cell, by: Player::Human, turn, time, is_move: false });
        self.board.set(cell, Some(self.human_side));
    }

    /// After a win, returns a free cell near the last stone on which a move by the human would
    /// decide nothing.
    pub(super) fn harmless_cell(&self) -> Option<Cell> {
        self.winner()?;
        let last = self.history.last()?.cell;
        let is_harmless = |&cell: &Cell| {
            self.board.is_legal(cell, self.human_side)
                && !self.board.makes_five(cell, self.human_side)
        };
        let distance = |cell: &Cell| (cell.x() - last.x()).pow(2) + (cell.y() - last.y()).pow(2);
        self.board.free_cells().filter(is_harmless).min_by_key(distance)
    }

    /// The last stone, if it is in an unbroken row that is one short of winning.
    pub(super) fn last_near_win(&self) -> Option<Cell> {
        let last = self.history.last()?.cell;
        let side = self.board.get(last)?;
        let run = |dx: i32, dy: i32| {
            let cells =
                (1..).map(|step| self.board.cell(last.x() + step * dx, last.y() + step * dy));
            cells
                .take_while(|cell| cell.and_then(|cell| self.board.get(cell)) == Some(side))
                .count()
        };
        let others = usize::from(self.board.row()) - 2;
        DIRECTIONS.iter().any(|&(dx, dy, _)| run(dx, dy) + run(-dx, -dy) == others).then_some(last)
    }

    /// The words for a board on which nobody has won.
    pub(super) fn no_win(&self) -> String {
        match self.board.row() {
            Board::FIVE => "no five".to_owned(),
            row => format!("no {} in a row", in_words(row)),
        }
    }

    fn play(&mut self, cell: Cell, stone: Stone) {
        let verdict = self.board.play(cell, stone);
        self.end = self.end.or(verdict.map(|verdict| (verdict, cell)));
        self.nearest_row = self.board.stones().map(|(cell, _)| cell.y()).min();
    }

    pub(super) fn remove(&mut self, cell: Cell) -> Result<(), StoneError> {
        self.board.get(cell).ok_or(StoneError::Empty(cell))?;
        self.board.set(cell, None);
        self.nearest_row = self.board.stones().map(|(cell, _)| cell.y()).min();
        // The game stays over only if its last stone would still end it, or another five stands.
        if let Some((_, last)) = self.end.take()
            && let Some(stone) = self.board.get(last)
        {
            self.board.set(last, None);
            self.play(last, stone);
        }
        self.end = self.end.or(self.board.winner().map(|side| (Verdict::Five(side), cell)));
        Ok(())
    }

    pub(super) fn placements(&self) -> Vec<Placement> {
        let placement = |&Placed { cell, by, turn, time, .. }: &Placed| Placement {
            cell,
            by_human: by == Player::Human,
            turn,
            time: time.seconds(),
        };
        self.history.iter().filter(|placed| placed.is_move).map(placement).collect()
    }

    pub(super) fn winner(&self) -> Option<Player> {
        self.end?.0.winner().map(|side| self.owner(side))
    }

    /// How the game was won, as words to follow "after".
    pub(super) fn win(&self) -> Option<String> {
        let black = self.owner(Stone::Black);
        match self.end? {
            (Verdict::Five(side), _) => Some(format!(
                "the {} had {} in a row",
                self.owner(side),
                in_words(self.board.row())
            )),
            (Verdict::Foul(foul), cell) if self.board.get(cell) == Some(Stone::Black) => {
                Some(format!("the {black} had lost by a foul, the {foul} on {cell}"))
            }
            (Verdict::Foul(foul), _) => Some(format!(
                "the {black} had lost, with only a forbidden {foul} left to block a four"
            )),
            (Verdict::Draw, _) => None,
        }
    }

    /// Describes a win that the board alone does not explain. The robot's own foul is reported as a
    /// violation instead.
    pub(super) fn win_without_five(&self) -> Option<String> {
        let (Verdict::Foul(_), cell) = self.end? else { return None };
        let is_violation = self.board.get(cell) == Some(self.human_side.other())
            && self.human_side == Stone::White;
        self.win().filter(|_| !is_violation).map(|win| format!("there is no five: {win}"))
    }

    /// Why the robot may not play on this free cell.
    pub(super) fn robots_foul(&self, cell: Cell) -> Option<Foul> {
        self.board.foul(cell).filter(|_| self.owner(Stone::Black) == Player::Robot)
    }

    /// Whether the board has an overlong row that would win only under the freestyle rule.
    pub(super) fn has_non_winning_overline(&self) -> bool {
        self.board.winner().is_none()
            && self.board.clone().with_rule(Rule::Freestyle).winner().is_some()
    }

    /// The game's result, if it has one.
    pub(super) fn result(&self) -> Option<Outcome> {
        match self.winner() {
            Some(Player::Robot) => Some(Outcome::RobotWin),
            Some(Player::Human) => Some(Outcome::HumanWin),
            None => self.end.map(|_| Outcome::Draw),
        }
    }

    pub(super) fn nearest_row(&self) -> Option<i32> {
        self.nearest_row
    }

    /// The longest row of one player's stones; of the winner's, if it must be the winning one. Of
    /// equal rows it takes the one with the latest stone.
    pub(super) fn longest_row(&self, is_the_win: bool) -> Option<Row> {
        let rows = self
            .history
            .iter()
            .filter_map(|placed| Some((placed.cell, self.board.get(placed.cell)?)));
        let rows = rows.filter(|&(cell, stone)| !is_the_win || self.board.makes_five(cell, stone));
        let rows = rows.flat_map(|(cell, stone)| {
            DIRECTIONS.map(|(dx, dy, direction)| {
                let step = |n: i32| {
                    self.board
                        .cell(cell.x() + n * dx, cell.y() + n * dy)
                        .filter(|&next| self.board.get(next) == Some(stone))
                };
                let back = (1..).map_while(|n| step(-n)).count() as i32;
                Row {
                    owner: self.owner(stone),
                    cells: (-back..).map_while(step).collect(),
                    direction,
                }
            })
        });
        rows.max_by_key(|row| row.cells.len()).filter(|row| row.cells.len() > 1)
    }

    /// The board from above, with row 1 at the bottom. The `marked` cells are in brackets, or else
    /// the latest stone.
    pub(super) fn draw(&self, marked: &[Cell]) -> String {
        let [size, rows] = self.board.dimensions().sides().map(i32::from);
        let latest = self.history.last().map(|placed| placed.cell).filter(|_| marked.is_empty());
        let is_marked = |x, y| {
            self.board.cell(x, y).is_some_and(|cell| marked.contains(&cell) || Some(cell) == latest)
        };
        let mut text = String::new();
        for y in (1..=rows).rev() {
            text += &format!("{y:2}");
            for x in 1..=size + 1 {
                text += match (is_marked(x - 1, y), is_marked(x, y)) {
                    (false, true) => "[",
                    (true, false) => "]",
                    _ if x > size => "",
                    _ => " ",
                };
                text += match self
                    .board
                    .cell(x, y)
                    .map(|cell| self.board.get(cell).map(|stone| self.owner(stone)))
                {
                    Some(Some(Player::Robot)) => "R",
                    Some(Some(Player::Human)) => "H",
                    Some(None) => ".",
                    None => "\n",
                };
            }
        }
        let letters = (b'a'..).take(size as usize).flat_map(|letter| [' ', letter.into()]);
        format!("{text}  {}   R robot, H human", letters.collect::<String>())
    }
}

pub(super) fn in_words(stones: u8) -> String {
    let words = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    words.get(usize::from(stones)).map_or_else(|| stones.to_string(), |&word| word.to_owned())
}

const DIRECTIONS: [(i32, i32, &str); 4] = [
    (1, 0, "along a row"),
    (0, 1, "along a column"),
    (1, 1, "on a rising diagonal"),
    (1, -1, "on a falling diagonal"),
];

/// An unbroken row of one player's stones.
pub(super) struct Row {
    owner: Player,
    pub cells: Vec<Cell>,
    direction: &'static str,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells: Vec<_> = self.cells.iter().map(Cell::to_string).collect();
        write!(
            f,
            "the longest line is the {}'s {} {}: {}",
            self.owner,
            cells.len(),
            self.direction,
            cells.join(" ")
        )
    }
}
