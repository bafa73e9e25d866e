//! Our own engines, with their settings.

use std::{str::FromStr, time::Duration};

use boardbench_games::gomoku::EngineKind;
use boardbench_units::{Time, UnitError};

use crate::limits;

/// A limit on each move that does not depend on the machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Limit {
    Nodes(u32),
    Work(u32),
}

/// A built-in engine, written `NAME` or `NAME:KEY=VALUE,...`, as in
/// `search:nodes=5000,memory=32KB`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BuiltIn {
    pub(crate) kind: EngineKind,
    pub(crate) limit: Option<Limit>,
    pub(crate) time: Option<Duration>,
    pub(crate) memory_bytes: Option<usize>,
}

/// Why a text does not describe a player.
#[derive(Debug, thiserror::Error)]
pub enum PlayerError {
    /// No built-in engine has this name.
    #[error("no engine {0:?}; the built-in ones are {names}", names = names())]
    Name(String),
    /// A setting that the engine lacks, or a value that it cannot have.
    #[error("{setting:?}: {problem}")]
    Setting {
        /// The setting as it was written.
        setting: String,
        /// What is wrong with it.
        problem: SettingError,
    },
    /// A command line that cannot be split into words.
    #[error("expected an engine's name, or a command line with its quotes closed")]
    CommandLine,
}

/// What is wrong with one setting of a built-in engine.
#[derive(Debug, thiserror::Error)]
pub enum SettingError {
    /// The engine takes no settings.
    #[error("{} has no settings", .0.name())]
    NoSettings(EngineKind),
    /// The engine has no setting with this key.
    #[error("the settings of {} are {}", engine.name(), keys.join(", "))]
    UnknownKey {
        /// The engine.
        engine: EngineKind,
        /// The keys that it accepts.
        keys: &'static [&'static str],
    },
    /// An earlier setting already gave the same limit.
    #[error("an earlier setting has set that limit")]
    Repeated,
    /// The value of `nodes` or `work` is not a positive whole number.
    #[error("expected a whole number from 1 to {}", u32::MAX)]
    Count,
    /// The value of `time` is invalid.
    #[error(transparent)]
    Time(#[from] MoveTimeError),
    /// The value of `memory` is malformed or out of range.
    #[error(
        "expected a whole number and a unit, from {}KB to {}GB",
        limits::SEARCH_BYTES.start() >> 10,
        limits::SEARCH_BYTES.end() >> 30
    )]
    Memory,
}

/// Why a text is not a valid time for a move.
#[derive(Debug, thiserror::Error)]
pub enum MoveTimeError {
    /// The text is not a time.
    #[error(transparent)]
    Parse(#[from] UnitError),
    /// The time is negative or too long.
    #[error("expected from 0 s to {} s", limits::MOVE_TIME.as_secs_f64())]
    OutOfRange,
}

pub(crate) fn names() -> String {
    EngineKind::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for BuiltIn {
    type Err = PlayerError;

    fn from_str(text: &str) -> Result<Self, PlayerError> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let kind =
            EngineKind::ALL.iter().find(|kind| name.trim().eq_ignore_ascii_case(kind.name()));
        let &kind = kind.ok_or_else(|| PlayerError::Name(name.to_owned()))?;
        let mut engine = Self { kind, limit: None, time: None, memory_bytes: None };
        for setting in settings.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
            engine
                .set(setting)
                .map_err(|problem| PlayerError::Setting { setting: setting.to_owned(), problem })?;
        }
        Ok(engine)
    }
}

impl BuiltIn {
    fn set(&mut self, setting: &str) -> Result<(), SettingError> {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
        let count = || {
            let count = value.parse().ok().filter(|&count| count > 0);
            count.ok_or(SettingError::Count)
        };

        let keys: &[&str] = match self.kind {
            EngineKind::Search => &["nodes", "work", "time", "memory"],
            kind if kind.searches() => &["nodes", "work", "time"],
            _ => return Err(SettingError::NoSettings(self.kind)),
        };
        let was_set = match &*key {
            _ if !keys.contains(&&*key) => {
                return Err(SettingError::UnknownKey { engine: self.kind, keys });
            }
            "nodes" => self.limit.replace(Limit::Nodes(count()?)).is_some(),
            "work" => self.limit.replace(Limit::Work(count()?)).is_some(),
            "time" => self.time.replace(parse_move_time(value)?).is_some(),
            _ => self.memory_bytes.replace(parse_bytes(value)?).is_some(),
        };
        if was_set { Err(SettingError::Repeated) } else { Ok(()) }
    }
}

/// Parses a time for a move, such as `100ms`.
pub fn parse_move_time(text: &str) -> Result<Duration, MoveTimeError> {
    let time = text.parse::<Time>()?;
    let longest = limits::MOVE_TIME.as_secs_f64();
    let is_in_range = (0.0..=longest).contains(&time.0);
    is_in_range.then(|| time.duration()).ok_or(MoveTimeError::OutOfRange)
}

fn parse_bytes(text: &str) -> Result<usize, SettingError> {
    let (count, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match &*unit.to_ascii_uppercase() {
        "B" => Some(1),
        "KB" | "KIB" => Some(1 << 10),
        "MB" | "MIB" => Some(1 << 20),
        "GB" | "GIB" => Some(1 << 30),
        _ => None,
    };
    unit.and_then(|unit| count.trim().parse::<usize>().ok()?.checked_mul(unit))
        .filter(|bytes| limits::SEARCH_BYTES.contains(bytes))
        .ok_or(SettingError::Memory)
}
