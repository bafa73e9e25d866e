//! `view --events`: each event on standard output as it is simulated, and each stop of the
//! debugger.

use boardbench_hal::Instant;

use super::{debugger::Debugger, session::Session};
use crate::{error::Result, print};

#[derive(Default)]
pub(super) struct Echo {
    /// Identifies the run whose events are being printed.
    generation: u64,
    printed: usize,
}

/// Prints where the debugger has stopped, and the variables there.
pub(super) fn print_stop(debugger: &Debugger, time: Instant) -> Result<()> {
    let (Some(call), Some(view)) = (debugger.chosen_call(), &debugger.view) else { return Ok(()) };
    let scalars = view.globals.iter().filter(|global| global.parts.len() == 1);
    let variables: Vec<_> = call.locals.iter().chain(scalars).map(ToString::to_string).collect();
    let (place, function, variables) = (&call.location, &call.function, variables.join("; "));
    print::to_stdout(|out| {
        writeln!(out, "{:12.6} s  stopped at {place} in {function}: {variables}", time.seconds())
    })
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
