//! A side in a match.

use std::{path::Path, str::FromStr, time::Duration};

use boardbench_games::{
    Cell,
    gomoku::{Board, Stone},
};

use crate::{BuiltIn, EngineCommand, Misconduct, OutsideEngine, PlayerError, brain::Brain};
use boardbench_serial::wall_clock::now;

/// An outside engine's move counts as late if it overruns by this plus a tenth of its time.
const LATE_MARGIN: Duration = Duration::from_millis(50);

/// A [`BuiltIn`] engine, or else an outside engine's path or command line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Player {
    name: String,
    source: Source,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Source {
    BuiltIn(BuiltIn),
    Outside(EngineCommand),
}

impl FromStr for Player {
    type Err = PlayerError;

    fn from_str(text: &str) -> Result<Self, PlayerError> {
        let source = match text.parse() {
            Ok(engine) => Source::BuiltIn(engine),
            Err(PlayerError::Name(_)) => Source::Outside(command(text)?),
            Err(error) => return Err(error),
        };
        Ok(Self { name: text.trim().to_owned(), source })
    }
}

/// Parses a path or a command line. A file's path needs no quotes and no leading `./`.
fn command(text: &str) -> Result<EngineCommand, PlayerError> {
    if Path::new(text).is_file() {
        return Ok(EngineCommand::new(Path::new(".").join(text), Vec::new()));
    }
    let words = shlex::split(text).unwrap_or_default();
    let (program, args) = words.split_first().ok_or(PlayerError::CommandLine)?;
    Ok(EngineCommand::new(program.into(), args.to_vec()))
}

impl Player {
    /// The player's name, as it was written.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is another program.
    pub fn is_outside(&self) -> bool {
        matches!(self.source, Source::Outside(_))
    }

    /// Whether its moves depend on the seed alone.
    pub(super) fn is_repeatable(&self) -> bool {
        matches!(self.source, Source::BuiltIn(BuiltIn { time: None, .. }))
    }

    /// Starts a fresh engine, so that no game depends on which were played before it.
    pub(super) fn start(&self, seed: u64, move_time: Duration) -> ActivePlayer {
        let engine = match &self.source {
            Source::BuiltIn(engine) => Engine::BuiltIn(*engine, Brain::new(engine, seed)),
            Source::Outside(command) => {
                Engine::Outside(Box::new(OutsideEngine::new(command, move_time)))
            }
        };
        let late_after = self.is_outside().then_some(move_time + move_time / 10 + LATE_MARGIN);
        ActivePlayer { engine, late_after, effort: Effort::default() }
    }
}

/// A player in one game.
pub(super) struct ActivePlayer {
    engine: Engine,
    late_after: Option<Duration>,
    pub effort: Effort,
}

enum Engine {
    BuiltIn(BuiltIn, Brain),
    Outside(Box<OutsideEngine>),
}

/// What a player's moves in one game cost.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Effort {
    pub moves: u64,
    pub late_moves: u64,
    pub work: u64,
    pub time: Duration,
    pub time_max: Duration,
}

impl ActivePlayer {
    /// Chooses a free cell. The game must not have ended.
    pub(super) fn choose(&mut self, board: &Board, side: Stone) -> Result<Cell, Misconduct> {
        let start = now();
        let cell = match &mut self.engine {
            Engine::Outside(engine) => engine.choose(board, side)?,
            Engine::BuiltIn(settings, brain) => {
                let is_time_up = settings.time.map(|time| move || now() - start >= time);
                let is_time_up = is_time_up.as_ref().map(|test| test as &dyn Fn() -> bool);
                let choice = brain.choose(board, side, settings.limit, is_time_up);
                let choice = choice.expect("a full board ends the game");
                self.effort.work += u64::from(choice.work);
                choice.cell
            }
        };
        let time = now() - start;
        // The first move includes the program's start.
        let is_late = self.effort.moves > 0 && self.late_after.is_some_and(|limit| time > limit);
        self.effort.late_moves += u64::from(is_late);
        self.effort.moves += 1;
        self.effort.time += time;
        self.effort.time_max = self.effort.time_max.max(time);
        Ok(cell)
    }
}
