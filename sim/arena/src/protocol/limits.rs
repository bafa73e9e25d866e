//! What a manager's `INFO` lines ask of an engine.

use std::{collections::BTreeMap, time::Duration};

use boardbench_games::gomoku::Rule;

/// The moves that the rest of a game's time is shared among.
const MOVES_AHEAD: u32 = 20;
/// What is kept back from each move, on top of a quarter, for the pipe and the scheduler.
const MARGIN: Duration = Duration::from_millis(20);
/// The protocol's word for no limit.
const UNLIMITED: Duration = Duration::from_millis(i32::MAX as u64);

#[derive(Debug, Default)]
pub(super) struct Limits {
    pub rule: Rule,
    pub nodes: Option<u32>,
    pub memory_bytes: Option<usize>,
    turn: Option<Duration>,
    game: Option<Duration>,
    left: Option<Duration>,
    /// Since `left` was told, or else since the game began.
    spent: Option<Duration>,
    /// By key. The protocol has no answer to `INFO`, so they wait for a request for a move.
    problems: BTreeMap<String, String>,
}

impl Limits {
    pub(super) fn set(&mut self, key: &str, value: &str) {
        let key = key.to_ascii_lowercase();
        match self.try_set(&key, value) {
            Ok(()) => self.problems.remove(&key),
            Err(problem) => self.problems.insert(key.clone(), format!("{key} {value}: {problem}")),
        };
    }

    fn try_set(&mut self, key: &str, value: &str) -> Result<(), &'static str> {
        let count = value.parse::<u64>().map_err(|_| "expected a whole number, 0 or more");
        let limit = count.map(|count| Some(count).filter(|&count| count > 0));
        match key {
            "rule" => self.rule = rule(count?)?,
            "timeout_turn" => self.turn = Some(Duration::from_millis(count?)),
            "timeout_match" => self.game = limit?.map(Duration::from_millis),
            "time_left" => {
                let left = value.parse::<i64>().map_err(|_| "expected a whole number")?;
                self.left = Some(Duration::from_millis(left.try_into().unwrap_or(0)));
                self.spent = None;
            }
            "max_node" => self.nodes = limit?.map(|nodes| nodes.try_into().unwrap_or(u32::MAX)),
            "max_memory" => self.memory_bytes = limit?.and_then(|bytes| bytes.try_into().ok()),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn check(&self) -> Result<(), String> {
        self.problems.values().next().cloned().map_or(Ok(()), Err)
    }

    /// How long to think about the next move, if time is limited at all.
    pub(super) fn thinking_time(&self) -> Option<Duration> {
        let left = self.left.or(self.game).filter(|&left| left < UNLIMITED);
        let share =
            left.map(|left| left.saturating_sub(self.spent.unwrap_or_default()) / MOVES_AHEAD);
        let times = [self.turn.filter(|&turn| turn < UNLIMITED), share];
        let time = times.into_iter().flatten().min()?;
        Some((time * 3 / 4).saturating_sub(MARGIN).max(time / 4))
    }

    /// Keeps the game's clock for a manager that does not send `time_left` before each move.
    pub(super) fn spend(&mut self, time: Duration) {
        *self.spent.get_or_insert_default() += time;
    }

    /// A `time_left` that no move has drawn on was meant for the new game.
    pub(super) fn restart_clock(&mut self) {
        if self.spent.take().is_some() {
            self.left = None;
        }
    }
}

fn rule(bits: u64) -> Result<Rule, &'static str> {
    match bits {
        0 => Ok(Rule::Freestyle),
        1 => Ok(Rule::Standard),
        4 | 5 => Ok(Rule::Renju),
        16.. => Err("unknown rule; 0 is freestyle, 1 standard and 4 Renju"),
        8.. => Err("Caro is not supported"),
        _ => Err("continuous games are not supported"),
    }
}
