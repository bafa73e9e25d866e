//! Playing a saved game again: the human has one side's moves, and the firmware the other's.

use std::{cell::OnceCell, path::PathBuf, rc::Rc};

use boardbench_arena::{Position, SavedGame};
use boardbench_config::{Files, Node, ScenarioError};
use boardbench_core::Expectation;
use boardbench_games::gomoku::{Board, Choice, Engine, Rule, Stone};
use boardbench_hal::{BoardSize, Cell};
use serde::Serialize;

/// Keys that also decide the moves, and so conflict with a replay.
const CONFLICTING_KEYS: [&str; 5] =
    ["human.moves", "human.engine", "firmware.set.engine", "firmware.set.opening", "step"];

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Replay {
    #[serde(rename = "replay", serialize_with = "as_text")]
    pub path: PathBuf,
    /// Which game of the file, from 1.
    #[serde(rename = "replay_game")]
    number: usize,
    #[serde(skip)]
    end: Position,
}

fn as_text<S: serde::Serializer>(path: &std::path::Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}

impl Replay {
    pub(super) const DEFAULT_GAME: usize = 1;

    /// `rule`, `size` and `row` are those that the scenario states.
    pub(crate) fn read(
        root: &Node,
        rule: Option<Rule>,
        size: Option<BoardSize>,
        row: Option<u8>,
        files: Files,
    ) -> Result<Option<Self>, ScenarioError> {
        let table = root.section("game");
        let Some(node) = table.get("replay") else {
            let stray = table.get("replay_game");
            return stray.map_or(Ok(None), |node| Err(node.error("this goes with `game.replay`")));
        };
        if let Some(conflict) = CONFLICTING_KEYS.iter().find_map(|key| root.find(key)) {
            return Err(conflict
                .error("`game.replay` gives both sides their moves; leave out one of the two"));
        }
        if root.section("firmware").names_a_file("program")? {
            return Err(node.error(
                "your own program cannot be given moves; only a built-in one can replay a game",
            ));
        }
        let is_gomoku = size.is_none_or(|size| size.is_square() && size.columns >= Board::FIVE)
            && row.is_none_or(|row| row == Board::FIVE);
        if !is_gomoku {
            return Err(node.error("a saved game is for five in a row on a square board"));
        }
        let size = size.map(BoardSize::longer_side);
        let (path, number) =
            (node.path()?, table.read_key("replay_game")?.unwrap_or(Self::DEFAULT_GAME));
        let refuse = |why: &dyn std::fmt::Display| {
            node.error(format!("cannot replay {:?}: {why}", path.display().to_string()))
        };
        let file = files.open(&path).map_err(|error| refuse(&error))?;
        let game = SavedGame::read(file, &path, number, size).map_err(|error| refuse(&error))?;
        let moves = game.plain_moves().map_err(|flaw| {
            refuse(&format_args!("{flaw}, and on a gantry the sides take turns to play a ball"))
        })?;
        if moves.is_empty() {
            return Err(refuse(&"the game has no moves"));
        }
        let rule = rule.or(game.rule).unwrap_or_default();
        let end = Position::of(&game, rule, None).map_err(|error| refuse(&error))?;
        Ok(Some(Self { path, number, end }))
    }

    pub(crate) fn rule(&self) -> Rule {
        self.end.board.rule()
    }

    pub(crate) fn size(&self) -> BoardSize {
        self.end.board.dimensions()
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.end.warnings.iter().map(|warning| format!("game.replay: {warning}"))
    }

    fn moves(&self) -> impl Iterator<Item = (Cell, Stone)> {
        let sides = [Stone::Black, Stone::White].into_iter().cycle();
        self.end.moves.iter().flatten().copied().zip(sides)
    }

    pub(crate) fn moves_of(&self, side: Stone) -> Vec<Cell> {
        self.moves().filter(|&(_, mover)| mover == side).map(|(cell, _)| cell).collect()
    }

    pub(crate) fn engine(&self, stop: Stop) -> impl Engine + use<> {
        ReplayEngine { moves: self.moves().collect(), stop }
    }

    pub(crate) fn failure(wanted: impl Into<String>, why: impl Into<String>) -> Expectation {
        Expectation::unmet("game.replay".to_owned(), wanted.into(), why.into())
    }
}

/// Set when the firmware's engine has no more moves. It holds a failed expectation if the game has
/// diverged from the file.
pub(crate) type Stop = Rc<OnceCell<Option<Expectation>>>;

struct ReplayEngine {
    moves: Vec<(Cell, Stone)>,
    stop: Stop,
}

impl Engine for ReplayEngine {
    /// The moves do not depend on the board, so a stone on the wrong cell has to be looked for.
    fn choose(&mut self, board: &Board, _: Stone) -> Option<Choice> {
        let (played, rest) = self.moves.split_at(board.stones().count().min(self.moves.len()));
        let failure = board.stones().find(|stone| !played.contains(stone)).map(|(found, _)| {
            let missing = played.iter().find(|&&(cell, side)| board.get(cell) != Some(side));
            Replay::failure(
                missing
                    .map_or("no more moves".to_owned(), |(cell, _)| format!("a stone on {cell}")),
                format!("the firmware took it to be on {found}"),
            )
        });
        let next = rest.first().filter(|_| failure.is_none());
        if next.is_none() {
            self.stop.get_or_init(|| failure);
        }
        next.map(|&(cell, _)| Choice { cell, work: 0 })
    }
}
