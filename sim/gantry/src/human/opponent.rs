//! What picks the human's moves: a built-in engine, or an outside program.

use std::path::{self, Path, PathBuf};

use boardbench_arena::{BuiltIn, EngineCommand, OutsideEngine};
use boardbench_config::{Form, Keys, Node, ScenarioError, SettingError, keys, of};
use boardbench_core::Expectation;
use boardbench_games::gomoku::{AnyEngine, Board, Engine, EngineKind, Stone};
use boardbench_hal::Cell;
use boardbench_serial::{command_line, on_path};
use boardbench_units::{Time, within};
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub(crate) enum OpponentSettings {
    BuiltIn {
        engine: EngineKind,
    },
    Outside {
        /// The engine as the scenario names it.
        engine: String,
        #[serde(skip)]
        program: PathBuf,
        /// Where it runs, so that paths among its arguments start from the file that gives them.
        #[serde(skip)]
        folder: PathBuf,
        engine_args: Vec<String>,
        engine_time: Time,
    },
}

impl OpponentSettings {
    const DEFAULT_ENGINE_TIME: Time = Time(1.0);

    pub(crate) const KEYS: Keys = keys! {
        /// The engine that plays after `moves`. If there are `moves`, there is none by default. A
        /// built-in engine has its default budget and the brick's memory. Anything else is an
        /// outside program: a path, or a name on the PATH.
        engine = Form::Either(vec![of::<EngineKind>(), of::<String>()]),
        /// An outside engine's arguments. They go through no shell, and a path among them starts from
        /// the file that gives them.
        engine_args = of::<Vec<String>>(),
        /// The real time that an outside engine has for a move. It never enters simulated time.
        engine_time = of::<Time>() => Self::DEFAULT_ENGINE_TIME,
    };

    pub(crate) fn read(table: &Node) -> Result<Option<Self>, ScenarioError> {
        let engine_time = table.read_key("engine_time")?.unwrap_or(Self::DEFAULT_ENGINE_TIME);
        within("engine_time", engine_time, 0.001..=600.0).map_err(|error| table.blame(error))?;
        let read = |node: &Node| match node.read() {
            Ok(engine) => Ok(Self::BuiltIn { engine }),
            Err(unknown) => Self::outside(table, node, engine_time, unknown),
        };
        table.get("engine").map(read).transpose()
    }

    /// `unknown` is the error for a name that turns out to be no program either.
    fn outside(
        table: &Node,
        node: &Node,
        engine_time: Time,
        unknown: ScenarioError,
    ) -> Result<Self, ScenarioError> {
        let (engine, beside) = (node.read::<String>()?, node.path()?);
        let is_path = table.names_a_file("engine")?;
        let program = match on_path(&engine) {
            _ if is_path && beside.is_file() => {
                path::absolute(&beside).map_err(|error| node.error(error))?
            }
            Some(program) => program,
            None if is_path || engine.starts_with("pbrain") => {
                let place =
                    if is_path { format!("{beside:?}") } else { format!("`{engine}` on the PATH") };
                let hint =
                    if engine.contains(' ') { "; arguments go in `engine_args`" } else { "" };
                return Err(node.error(format!("there is no program {place}{hint}")));
            }
            None if engine.parse::<BuiltIn>().is_ok() && engine.contains(':') => {
                return Err(node.error(
                    "give the name alone; an engine takes settings only in `match` and `engine`",
                ));
            }
            None => return Err(unknown),
        };
        let engine_args = table.read_key("engine_args")?.unwrap_or_default();
        let source = &table.get("engine_args").unwrap_or(node).origin.source;
        let beside = source.as_ref().map(|source| source.folder.clone()).unwrap_or_default();
        let folder =
            path::absolute(Path::new(".").join(beside)).map_err(|error| node.error(error))?;
        let program = path::absolute(program).map_err(|error| node.error(error))?;
        Ok(Self::Outside { engine, program, folder, engine_args, engine_time })
    }

    /// Refuses an engine that cannot play the game on this board.
    pub(crate) fn check(&self, board: &Board) -> Result<(), SettingError> {
        let refusal = match self {
            Self::BuiltIn { engine } => engine.check(board).map_err(|why| why.to_string()),
            Self::Outside { .. } => OutsideEngine::check(board).map_err(|why| why.to_string()),
        };
        refusal.map_err(|why| SettingError::new("engine", why))
    }

    pub(crate) fn command_line(&self) -> Option<String> {
        let Self::Outside { program, engine_args, .. } = self else { return None };
        Some(command_line(program, engine_args))
    }

    pub(crate) fn program(&self) -> Option<&Path> {
        let Self::Outside { program, .. } = self else { return None };
        Some(program)
    }
}

pub(crate) enum Opponent {
    BuiltIn(Box<dyn Engine>),
    Outside { name: String, engine: Box<OutsideEngine> },
}

impl Opponent {
    /// An outside program is not started until its first move is needed.
    pub(crate) fn new(settings: &OpponentSettings, seed: u64) -> Self {
        match settings {
            OpponentSettings::BuiltIn { engine } => {
                Self::BuiltIn(Box::new(AnyEngine::human(*engine, seed)))
            }
            OpponentSettings::Outside { engine, program, folder, engine_args, engine_time } => {
                let command = EngineCommand::new(program.clone(), engine_args.clone())
                    .in_folder(folder.clone());
                let outside = OutsideEngine::new(&command, engine_time.duration());
                Self::Outside { name: engine.clone(), engine: Box::new(outside) }
            }
        }
    }

    pub(crate) fn choose(
        &mut self,
        board: &Board,
        side: Stone,
    ) -> Result<Option<Cell>, Box<Expectation>> {
        match self {
            Self::BuiltIn(engine) => Ok(engine.choose(board, side).map(|choice| choice.cell)),
            Self::Outside { .. } if board.legal_cells(side).next().is_none() => Ok(None),
            Self::Outside { name, engine } => engine.choose(board, side).map(Some).map_err(|why| {
                let why = format!("none: the outside engine {name} {why}");
                Expectation::unmet("human.engine".to_owned(), "a move".to_owned(), why).into()
            }),
        }
    }
}
