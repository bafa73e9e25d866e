//! One machine's part of the work, in a CI matrix.

use std::{fmt, str::FromStr};

use boardbench_config::ScenarioError;
use serde::Serialize;

use crate::limits;

/// One of several equal parts of a list of work. As text, `2/4` is the second of four.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    /// The only shard, which has everything.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// This shard's number, counted from 1.
    pub fn number(self) -> u64 {
        self.number
    }

    /// The total number of shards.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Whether the item with this index, counted from 0, belongs to this shard. Items are assigned
    /// round-robin.
    pub fn contains(self, index: u64) -> bool {
        index % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = ScenarioError;

    fn from_str(text: &str) -> Result<Self, ScenarioError> {
        let parts = text
            .split_once('/')
            .map(|(number, count)| (number.trim().parse(), count.trim().parse()));
        let Some((Ok(number), Ok(count))) = parts else {
            return Err(ScenarioError::new(
                "expected K/N, such as 2/4 for the second of four shards",
            ));
        };
        if !(1..=limits::SHARDS).contains(&count) {
            let message = format!("there must be from 1 to {} shards", limits::SHARDS);
            return Err(ScenarioError::new(message));
        }
        if !(1..=count).contains(&number) {
            let message = format!("there is no shard {number}; they count from 1 to {count}");
            return Err(ScenarioError::new(message));
        }
        Ok(Self { number, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_index_belongs_to_one_shard() {
        let shards = ["1/3", "2/3", " 3 / 3 "].map(|text| text.parse::<Shard>().unwrap());
        assert!(
            (0..20).all(|index| shards.iter().filter(|shard| shard.contains(index)).count() == 1)
        );
    }

    #[test]
    fn mistakes_are_named() {
        for (text, cause) in [
            ("2", "expected K/N"),
            ("-1/4", "expected K/N"),
            ("1/2/3", "expected K/N"),
            ("0/4", "no shard 0; they count from 1 to 4"),
            ("5/4", "no shard 5"),
            ("1/0", "from 1 to 1000 shards"),
            ("1/1001", "from 1 to 1000 shards"),
        ] {
            let error = text.parse::<Shard>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
