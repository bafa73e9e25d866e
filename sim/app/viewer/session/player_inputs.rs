//! The player's inputs, which are kept so that they can be replayed on a machine with other timing.

use std::time::Duration;

use boardbench_core::{EventKind, Input, Recorder, Recording, Refusal};
use boardbench_hal::Instant;

const MILLISECOND: Duration = Duration::from_millis(1);

#[derive(Clone)]
struct TimedInput {
    /// The input is due `after` the start of the human's turn with this number. Turn 0 is power-up.
    turns: usize,
    after: Duration,
    input: Input,
}

#[derive(Clone, Default)]
pub(super) struct PlayerInputs {
    all: Vec<TimedInput>,
    /// How many of the inputs the current run has been given.
    done: usize,
}

/// Returns the times of power-up and of the start of each of the human's turns.
fn turn_starts(recording: &Recording) -> impl Iterator<Item = Instant> {
    let turns = recording.events().iter().filter(|event| event.kind == EventKind::HumanTurn);
    [Instant::START].into_iter().chain(turns.map(|event| event.time))
}

impl TimedInput {
    fn new(recording: &Recording, time: Instant, input: Input) -> Self {
        let begun = turn_starts(recording).take_while(|&turn_start| turn_start <= time);
        let (turns, turn_start) = begun.enumerate().last().unwrap_or_default();
        Self { turns, after: time - turn_start, input }
    }

    fn due(&self, recording: &Recording) -> Option<Instant> {
        Some(turn_starts(recording).nth(self.turns)? + self.after)
    }
}

impl PlayerInputs {
    /// Returns what the human of a recorded run did before `until`.
    pub(super) fn of_human(recording: &Recording, until: Instant) -> Self {
        let (mut inputs, events) = (Self::default(), recording.events());
        for (index, event) in events.iter().enumerate().take_while(|(_, event)| event.time < until)
        {
            let input = match event.kind {
                EventKind::StonePlaced { cell } => Input::Place(cell),
                EventKind::StoneRemoved { cell } => Input::Remove(cell),
                EventKind::Pressed { key } => {
                    let release = events[index..]
                        .iter()
                        .find(|later| later.kind == EventKind::Released { key });
                    Input::Press(key, release.map(|release| release.time - event.time))
                }
                _ => continue,
            };
            // The new run may count the turns differently, so the time is from power-up for now.
            inputs.all.push(TimedInput { turns: 0, after: event.time - Instant::START, input });
        }
        inputs
    }

    /// Adds an input, and discards those that were due after it.
    pub(super) fn add(&mut self, recording: &Recording, time: Instant, input: Input) {
        self.all.retain(|timed| timed.due(recording).is_some_and(|due| due <= time));
        self.all.push(TimedInput::new(recording, time, input));
    }

    /// Goes back to the first input, for a new run.
    pub(super) fn rewind(&mut self) {
        self.done = 0;
    }

    /// Runs up to `until`, and applies the inputs that are due. An input that the machine refuses
    /// is dropped.
    pub(super) fn run(&mut self, recorder: &mut Recorder, until: Instant) -> Result<(), Refusal> {
        while let Some(timed) =
            self.all.get(self.done).filter(|_| !recorder.recording().summary().is_over)
        {
            let now = recorder.recording().summary().end;
            let free = if matches!(timed.input, Input::Press(..)) {
                recorder.next_press_at()
            } else {
                now
            };
            match timed.due(recorder.recording()).map(|due| due.max(free)) {
                Some(due) if due <= until.max(now) => {
                    recorder.advance_exactly_to(due);
                    let applied = recorder.apply(&timed.input);
                    if timed.turns == 0 {
                        self.all[self.done] =
                            TimedInput::new(recorder.recording(), due, timed.input.clone());
                    }
                    applied.inspect_err(|_| drop(self.all.remove(self.done)))?;
                    self.done += 1;
                }
                // The input's turn has not begun. Short steps avoid running past its time once it
                // does.
                None if now < until => {
                    recorder.advance_exactly_to(until.min(now + timed.after.max(MILLISECOND)))
                }
                _ => break,
            }
        }
        recorder.advance_to(until);
        Ok(())
    }
}
