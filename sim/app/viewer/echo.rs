//! `view --events`: each event on standard output, as it is simulated.

use super::session::Session;
use crate::{error::Result, print};

#[derive(Default)]
pub(super) struct Echo {
    /// Identifies the run whose events are being printed.
    generation: u64,
    printed: usize,
}

impl Echo {
    pub(super) fn print(&mut self, session: &Session) -> Result<()> {
        let (events, summary) = (session.recording().events(), session.recording().summary());
        let first = if self.generation == session.generation { self.printed } else { 0 };
        let new_events = events.get(first..).unwrap_or_default();
        (self.generation, self.printed) = (session.generation, events.len());
        print::to_stdout(|out| {
            for event in new_events {
                writeln!(out, "{event}")?;
            }
            if summary.is_over && !new_events.is_empty() {
                writeln!(out, "digest {}", summary.digest)?;
            }
            Ok(())
        })
    }
}
