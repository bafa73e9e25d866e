//! Values that several commands take.

use std::io;

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// One of `all`, by its name in either case.
pub(crate) fn named<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&one| name(one))).try_map(move |text| {
        all.iter().copied().find(|&one| name(one).eq_ignore_ascii_case(&text)).ok_or("unknown name")
    })
}

#[derive(clap::Args)]
pub(crate) struct Jobs {
    /// How many to play at a time [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub(crate) fn pool(&self) -> io::Result<rayon::ThreadPool> {
        let threads = self.jobs.unwrap_or(0).into();
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)
    }
}
