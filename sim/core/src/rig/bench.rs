//! A rig that is running, and what an expectation can see of it.

use std::any::Any;

use boardbench_hal::Instant;

use super::Layout;
use crate::{
    Event, Expectation, Input, Metrics, Occurrence, Record, Refusal, Tape, Transcript,
    metrics::Scope,
};

/// Who plays the human's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    /// The rig's simulated human plays.
    Human,
    /// A script plays, through [`Bench::apply`].
    Script,
    /// A person plays in the same way, but gets no help through any menus.
    Hand,
}

/// A rig that is running.
pub trait Bench {
    /// The machine's clock.
    fn now(&self) -> Instant;

    /// Runs until `until`, but returns sooner when there are events or the run is over.
    fn advance(&mut self, until: Instant);

    /// Moves the events since the last call into `events`, which is empty.
    fn take_events(&mut self, events: &mut Vec<Event>);

    /// Applies an input to the machine now.
    fn apply(&mut self, input: &Input) -> Result<(), Refusal>;

    /// Sends bytes down the machine's serial line, and returns those that have come back.
    fn talk(&mut self, _bytes: &[u8]) -> Vec<u8> {
        Vec::new()
    }

    /// Whether the machine is waiting for the human's move.
    fn is_humans_turn(&self) -> bool {
        false
    }

    /// Whether the human is still doing something that a script must wait for. It may become false
    /// only at a moment that has an event.
    fn is_busy(&self) -> bool {
        false
    }

    /// Whether the run has ended.
    fn is_over(&self) -> bool;

    /// Ends the run as it stands, if it is not over.
    fn stop(&mut self);

    /// Called when the script has no more steps. The run should end once the current turn is over.
    fn finish_turn(&mut self) {
        self.stop();
    }

    /// The referee's account so far.
    fn record(&self) -> Record;

    /// Whatever the rig's [own expectations](RigCheck) need beyond the record.
    fn inspect(&self) -> &dyn Any;

    /// The failure for a move that could not be played, from the human's list or engine or from a
    /// replayed game.
    fn unplayable_move(&self) -> Option<Expectation> {
        None
    }

    /// The faults that were caused by the parts that
    /// [`Rig::make_portable`](super::Rig::make_portable) removes, so that they can be injected
    /// instead.
    fn observed_faults(&self) -> Vec<Occurrence> {
        Vec::new()
    }

    /// The board as lines of text, for the report of a failure.
    fn board_text(&self) -> String {
        String::new()
    }

    /// Gets ready to be sampled, and returns what a recording needs to draw the machine.
    fn start_recording(&mut self) -> Box<dyn Layout>;

    /// Writes the machine's state to the tape. This is called at each whole millisecond, and at the
    /// end.
    fn sample(&mut self, tape: &mut Tape);
}

/// An expectation that only one rig has.
pub trait RigCheck: Send + Sync {
    /// Checks the expectation against the run so far.
    fn judge(&self, key: &str, evidence: &Evidence<'_>) -> Expectation;

    /// The texts that it looks for, which the transcript must not forget.
    fn texts(&self) -> &[String] {
        &[]
    }
}

/// Everything that an expectation can see of the run so far.
pub struct Evidence<'a> {
    /// The referee's account.
    pub record: Record,
    /// The metrics computed from the record.
    pub metrics: Metrics,
    /// The firmware's output.
    pub transcript: &'a Transcript,
    /// What [`Bench::inspect`] returns.
    pub inspected: &'a dyn Any,
}

impl<'a> Evidence<'a> {
    /// Takes the record of `bench`, and pools its metrics.
    pub fn gather(bench: &'a dyn Bench, transcript: &'a Transcript) -> Self {
        let mut record = bench.record();
        for (kind, &count) in &transcript.faults {
            record.measures.add_faults(kind, count);
        }
        let metrics = record.measures.pool(Scope::Run);
        Self { record, metrics, transcript, inspected: bench.inspect() }
    }
}
