//! Flags and value parsers that several commands share.

use std::str::FromStr;

use boardbench_units::{OutOfRange, Time};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::error::Result;

/// Why a flag's value cannot be read. Clap adds the flag and the value to the message.
#[derive(Debug, thiserror::Error)]
pub(super) enum ValueError {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("unknown name")]
    UnknownName,
    #[error("the keys are enter, left, right and exit")]
    UnknownKey,
    #[error("it may have only letters, digits and : / . _ ~ @ + % -")]
    NotAWord,
    #[error(transparent)]
    Time(<Time as FromStr>::Err),
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
}

/// Parses the name of one of `all`, ignoring case.
pub(crate) fn named<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).try_map(move |text| {
        all.iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&text))
            .ok_or(ValueError::UnknownName)
    })
}

#[derive(clap::Args)]
pub(crate) struct Jobs {
    /// How many to play at a time [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub(crate) fn pool(&self) -> Result<rayon::ThreadPool> {
        let threads = self.jobs.unwrap_or(0).into();
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?)
    }
}
