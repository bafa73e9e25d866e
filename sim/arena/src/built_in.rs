//! Our own engines, with their settings.

use std::{str::FromStr, time::Duration};

use boardbench_games::gomoku::EngineKind;
use boardbench_units::Time;

use crate::{brain::Limit, limits};

/// One of our engines, written `NAME` or `NAME:KEY=VALUE,...`, as in `search:nodes=5000,memory=32KB`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BuiltIn {
    pub(crate) kind: EngineKind,
    pub(crate) limit: Option<Limit>,
    pub(crate) time: Option<Duration>,
    pub(crate) memory_bytes: Option<usize>,
}

/// A text that names no player.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayerError {
    /// No built-in engine has this name.
    #[error("no engine {0:?}; the built-in ones are {names}", names = names())]
    Name(String),
    /// A setting that the engine lacks, or a value that it cannot have.
    #[error("{setting:?}: {problem}")]
    Setting {
        /// As it was written.
        setting: String,
        /// What is wrong with it.
        problem: String,
    },
    /// A command line that cannot be split into words.
    #[error("expected an engine's name, or a command line with its quotes closed")]
    CommandLine,
}

pub(crate) fn names() -> String {
    Vec::from_iter(EngineKind::ALL.iter().map(|kind| kind.name())).join(", ")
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
    fn set(&mut self, setting: &str) -> Result<(), String> {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
        let count = || {
            let count = value.parse().ok().filter(|&count| count > 0);
            count.ok_or_else(|| format!("expected a whole number from 1 to {}", u32::MAX))
        };
        let name = self.kind.name();
        let keys: &[&str] = match self.kind {
            EngineKind::Search => &["nodes", "work", "time", "memory"],
            kind if kind.searches() => &["nodes", "work", "time"],
            _ => return Err(format!("{name} has no settings")),
        };
        let was_set = match &*key {
            _ if !keys.contains(&&*key) => {
                return Err(format!("the settings of {name} are {}", keys.join(", ")));
            }
            "nodes" => self.limit.replace(Limit::Nodes(count()?)).is_some(),
            "work" => self.limit.replace(Limit::Work(count()?)).is_some(),
            "time" => self.time.replace(parse_move_time(value)?).is_some(),
            _ => self.memory_bytes.replace(parse_bytes(value)?).is_some(),
        };
        if was_set { Err("an earlier setting has set that limit".to_owned()) } else { Ok(()) }
    }
}

/// A time for a move, such as `100ms`.
pub fn parse_move_time(text: &str) -> Result<Duration, String> {
    let time = text.parse::<Time>().map_err(|error| error.to_string())?;
    let longest = limits::MOVE_TIME.as_secs_f64();
    let is_in_range = (0.0..=longest).contains(&time.0);
    is_in_range.then(|| time.duration()).ok_or_else(|| format!("expected from 0 s to {longest} s"))
}

fn parse_bytes(text: &str) -> Result<usize, String> {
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
        .ok_or_else(|| {
            let (least, most) =
                (limits::SEARCH_BYTES.start() >> 10, limits::SEARCH_BYTES.end() >> 30);
            format!("expected a whole number and a unit, from {least}KB to {most}GB")
        })
}
