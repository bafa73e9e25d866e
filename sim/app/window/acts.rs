//! What a player has done, kept so that it can be done again on a machine with other timing.

use std::time::Duration;

use boardbench_core::{EventKind, Input, Recorder, Recording};
use boardbench_hal::Instant;

const MILLISECOND: Duration = Duration::from_millis(1);

#[derive(Clone)]
struct Act {
    /// It comes so long after the human's turn has come so many times.
    turns: usize,
    after: Duration,
    input: Input,
}

#[derive(Clone, Default)]
pub(super) struct Acts {
    all: Vec<Act>,
    /// How many of them the present run has had.
    done: usize,
}

/// Power-up, and each time that the human's turn came.
fn cues(recording: &Recording) -> impl Iterator<Item = Instant> {
    let turns = recording.events().iter().filter(|event| event.kind == EventKind::HumanTurn);
    [Instant::START].into_iter().chain(turns.map(|event| event.time))
}

impl Act {
    fn due(&self, recording: &Recording) -> Option<Instant> {
        Some(cues(recording).nth(self.turns)? + self.after)
    }
}

impl Acts {
    /// Takes back whatever was to come later.
    pub(super) fn add(&mut self, recording: &Recording, time: Instant, input: Input) {
        self.all.retain(|act| act.due(recording).is_some_and(|due| due <= time));
        let (turns, cue) =
            cues(recording).take_while(|&cue| cue <= time).enumerate().last().unwrap_or_default();
        self.all.push(Act { turns, after: time - cue, input });
    }

    /// For a new run.
    pub(super) fn rewind(&mut self) {
        self.done = 0;
    }

    /// Runs until then, doing what is due. An act that the machine refuses is dropped.
    pub(super) fn run(&mut self, recorder: &mut Recorder, until: Instant) -> Result<(), Refusal> {
        while let Some(act) =
            self.all.get(self.done).filter(|_| !recorder.recording().summary().is_over)
        {
            let now = recorder.recording().summary().end;
            let free =
                if matches!(act.input, Input::Press(..)) { recorder.hands_free() } else { now };
            match act.due(recorder.recording()).map(|due| due.max(free)) {
                Some(due) if due <= until.max(now) => {
                    recorder.advance_to(due);
                    let applied = recorder.apply(&act.input);
                    applied.inspect_err(|_| drop(self.all.remove(self.done)))?;
                    self.done += 1;
                }
                // Short steps, so that its moment is not missed once its turn has come.
                None if now < until => {
                    recorder.advance_to(until.min(now + act.after.max(MILLISECOND)))
                }
                _ => break,
            }
        }
        recorder.advance_to(until);
        Ok(())
    }
}
