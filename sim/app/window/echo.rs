//! `view --events`: each event on standard output, as it is simulated.

use std::io;

use super::session::Session;
use crate::print;

#[derive(Default)]
pub(super) struct Echo {
    /// The run, and how many of its events have been printed.
    generation: u64,
    printed: usize,
}

impl Echo {
    pub(super) fn print(&mut self, session: &Session) -> io::Result<()> {
        let (events, summary) = (session.recording().events(), session.recording().summary());
        let first = if self.generation == session.generation { self.printed } else { 0 };
        let news = events.get(first..).unwrap_or_default();
        (self.generation, self.printed) = (session.generation, events.len());
        print::to_stdout(|out| {
            news.iter().try_for_each(|event| writeln!(out, "{event}"))?;
            if summary.is_over && !news.is_empty() {
                writeln!(out, "digest {}", summary.digest)?;
            }
            Ok(())
        })
    }
}
