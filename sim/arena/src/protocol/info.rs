//! What a manager's `INFO` lines ask of an engine.

use std::{collections::BTreeMap, time::Duration};

use boardbench_games::gomoku::Rule;

use super::{
    error::{CommandError, InfoError},
    wire::{UNLIMITED, numbered_rule},
};

/// The number of moves among which the game's remaining time is divided.
const MOVES_AHEAD: u32 = 20;
/// The time reserved from each move for the pipe and the scheduler, in addition to a quarter of the
/// move's time.
const MARGIN: Duration = Duration::from_millis(20);
/// The memory that a search takes by default for each millisecond of a turn. It depends on the
/// turn's length because the memory must be cleared during the first move.
const BYTES_PER_MS: usize = 64 << 10;
/// The range to which a turn's length is clamped when it sets the default memory.
const MEMORY_TURN_MS: [u128; 2] = [4, 256];

#[derive(Debug, Default)]
pub(super) struct Limits {
    pub rule: Rule,
    pub nodes: Option<u32>,
    memory_bytes: Option<usize>,
    turn: Option<Duration>,
    game: Option<Duration>,
    left: Option<Duration>,
    /// The time spent since `time_left` was received, or else since the game began.
    spent: Option<Duration>,
    /// The invalid values and their errors, by key. The protocol has no answer to `INFO`, so they
    /// are reported at the next request for a move.
    problems: BTreeMap<String, (String, InfoError)>,
}

impl Limits {
    pub(super) fn set(&mut self, key: &str, value: &str) {
        let key = key.to_ascii_lowercase();
        match self.try_set(&key, value) {
            Ok(()) => self.problems.remove(&key),
            Err(cause) => self.problems.insert(key, (value.to_owned(), cause)),
        };
    }

    fn try_set(&mut self, key: &str, value: &str) -> Result<(), InfoError> {
        let count = value.parse::<u64>().map_err(|_| InfoError::NotACount);
        let limit = count.map(|count| Some(count).filter(|&count| count > 0));
        match key {
            "rule" => self.rule = numbered_rule(count?)?,
            "timeout_turn" => self.turn = Some(Duration::from_millis(count?)),
            "timeout_match" => self.game = limit?.map(Duration::from_millis),
            "time_left" => {
                let left = value.parse::<i64>().map_err(|_| InfoError::NotAnInteger)?;
                self.left = Some(Duration::from_millis(left.try_into().unwrap_or(0)));
                self.spent = None;
            }
            "max_node" => self.nodes = limit?.map(|nodes| nodes.try_into().unwrap_or(u32::MAX)),
            "max_memory" => self.memory_bytes = limit?.and_then(|bytes| bytes.try_into().ok()),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn check(&self) -> Result<(), CommandError> {
        let Some((key, (value, cause))) = self.problems.first_key_value() else { return Ok(()) };
        Err(CommandError::Info { key: key.clone(), value: value.clone(), cause: *cause })
    }

    /// How long to think about the next move, if time is limited at all.
    pub(super) fn thinking_time(&self) -> Option<Duration> {
        let left = self.left.or(self.game).filter(|&left| left < UNLIMITED);
        let per_move =
            left.map(|left| left.saturating_sub(self.spent.unwrap_or_default()) / MOVES_AHEAD);
        let times = [self.turn.filter(|&turn| turn < UNLIMITED), per_move];
        let time = times.into_iter().flatten().min()?;
        Some((time * 3 / 4).saturating_sub(MARGIN).max(time / 4))
    }

    /// The memory for a search whose setting is `own`. It takes at most a quarter of `max_memory`,
    /// leaving the rest for the program.
    pub(super) fn search_bytes(&self, own: Option<usize>) -> Option<usize> {
        let [shortest, longest] = MEMORY_TURN_MS;
        let turn_ms = self.turn.map_or(longest, |turn| turn.as_millis().clamp(shortest, longest));
        // The memory is cleared during the first move, so even a setting yields to a short turn.
        let clearable = self.turn.map_or(usize::MAX, |turn| {
            usize::try_from(turn.as_millis().max(shortest))
                .map_or(usize::MAX, |ms| ms.saturating_mul(BYTES_PER_MS))
        });
        let own = own.map(|own| own.min(clearable));
        let wanted = own.unwrap_or(turn_ms as usize * BYTES_PER_MS);
        self.memory_bytes.map(|all| wanted.min(all / 4)).or(own)
    }

    /// Keeps the game's clock for a manager that does not send `time_left` before each move.
    pub(super) fn spend(&mut self, time: Duration) {
        *self.spent.get_or_insert_default() += time;
    }

    /// Resets the clock for a new game. A `time_left` that no move has used yet is kept, since it
    /// was meant for the new game.
    pub(super) fn restart_clock(&mut self) {
        if self.spent.take().is_some() {
            self.left = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn max_memory_sizes_the_search_and_caps_its_own_setting() {
        for (own_mb, max_memory, turn, wanted_mb) in [
            (None, "0", "5000", None),
            (None, "20971520", "5000", Some(5)),
            (None, "367001600", "5000", Some(16)),
            (None, "367001600", "20", Some(1)),
            (Some(200), "367001600", "5000", Some(87)),
            (Some(200), "0", "100", Some(6)),
            (Some(200), "0", "5000", Some(200)),
        ] {
            let mut limits = Limits::default();
            limits.set("max_memory", max_memory);
            limits.set("timeout_turn", turn);
            let bytes = limits.search_bytes(own_mb.map(|mb| mb << 20));
            assert_eq!(bytes.map(|bytes| bytes >> 20), wanted_mb);
        }
    }
}
