//! Making a recording.

use std::path::Path;

use boardbench_hal::Instant;

use super::{Contents, Recording, Summary};
use crate::{
    EventKind, Input, Refusal, RunResult, Scenario, Simulation, Tape, input::PRESS_GAP, limits,
    scenario::TimedInput,
};

const MILLISECOND: u64 = 1_000_000;

/// Records a simulation as it runs. Recording does not affect the run.
pub struct Recorder {
    simulation: Simulation,
    recording: Recording,
    inputs: Vec<TimedInput>,
    /// When the signals outgrew their limit, if they have.
    signals_end: Option<Instant>,
    next_press_at: Instant,
}

impl Scenario {
    /// Records one seed to its end.
    pub fn record(&self, seed: u64) -> Recording {
        Recorder::new(Simulation::new(self, seed)).finish().1
    }
}

impl Recorder {
    /// Starts recording a simulation that has not yet been advanced.
    pub fn new(mut simulation: Simulation) -> Self {
        let layout = simulation.bench().start_recording();
        let contents = Contents {
            about: simulation.scenario().about().to_owned(),
            settings: simulation.scenario().settings(),
            layout: serde_json::json!({ simulation.scenario().vocabulary().name: layout.to_json() }),
            summary: Summary::of(&simulation.result(), Instant::START, false),
            events: Vec::new(),
            violations: Vec::new(),
            steps: Vec::new(),
            checks: Vec::new(),
        };
        let recording = Recording { contents, layout: layout.into(), tape: Tape::default() };
        let mut recorder = Self {
            simulation,
            recording,
            inputs: Vec::new(),
            signals_end: None,
            next_press_at: Instant::START,
        };
        recorder.step(Instant::START);
        recorder.update_summary();
        recorder
    }

    /// The run so far.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// Stops recording, and leaves the run where it is.
    pub fn into_recording(self) -> Recording {
        self.recording
    }

    /// Runs until the first whole millisecond from `time` on, or to the end.
    pub fn advance_to(&mut self, time: Instant) {
        let whole = time.nanos().checked_next_multiple_of(MILLISECOND);
        self.advance_exactly_to(whole.map_or(Instant::NEVER, Instant::from_nanos));
    }

    /// Runs until `time`, as nearly as the machine's clock allows, or to the end.
    pub fn advance_exactly_to(&mut self, time: Instant) {
        if !self.recording.summary().is_over && self.simulation.now() < time {
            while !self.simulation.is_over() && self.simulation.now() < time {
                let next = (self.simulation.now().nanos() + 1).next_multiple_of(MILLISECOND);
                self.step(Instant::from_nanos(next).min(time));
            }
            self.update_summary();
        }
    }

    /// Applies an input to the machine. As in a script, a press first lets the run continue until
    /// shortly after the previous key's release.
    pub fn apply(&mut self, input: &Input) -> Result<(), Refusal> {
        if let Input::Press(..) = input {
            self.advance_exactly_to(self.next_press_at);
        }
        self.simulation.apply(input)?;
        let now = self.simulation.now();
        if let Input::Press(_, hold) = input {
            self.next_press_at = now
                + hold.unwrap_or_else(|| self.simulation.scenario().rig().default_hold())
                + PRESS_GAP;
        }
        let events = self.recording.events().len();
        self.inputs.push(TimedInput { time: now, events, input: input.clone() });
        self.step(now);
        self.update_summary();
        Ok(())
    }

    /// The run that is being recorded.
    pub fn simulation(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// Ends the run as it stands.
    pub fn stop(&mut self) {
        if !self.simulation.is_over() {
            self.simulation.bench().stop();
            self.step(self.simulation.now());
            self.update_summary();
        }
    }

    /// The first moment at which a press would not have to wait.
    pub fn next_press_at(&self) -> Instant {
        self.next_press_at
    }

    /// The text of a scenario file, to be saved in `folder`, that repeats the run so far.
    pub fn to_scenario(&self, folder: &Path) -> String {
        let (run, events) = (self.simulation.result(), self.recording.events());
        self.simulation.scenario().to_toml(&run, &self.inputs, events, folder)
    }

    /// Finishes the run as [`Simulation::finish`] does, and also returns the recording.
    pub fn finish(mut self) -> (RunResult, Recording) {
        if self.simulation.scenario().plan.is_by_hand {
            self.stop();
        }
        self.advance_to(Instant::NEVER);
        (self.simulation.finish(), self.recording)
    }

    fn step(&mut self, until: Instant) {
        if self.simulation.scenario().plan.is_by_hand && until >= Instant::START + limits::TIME {
            self.simulation.bench().stop();
        }
        let Recording { contents, tape, .. } = &mut self.recording;
        let mut is_milestone = contents.checks.is_empty();
        self.simulation.advance_to(until, |event| {
            use EventKind::{BallLanded, HumanTurn, RunEnded, StoneSeen, TurnBegan, Violation};
            is_milestone |= matches!(
                event.kind,
                TurnBegan { .. }
                    | StoneSeen { .. }
                    | BallLanded { .. }
                    | HumanTurn
                    | Violation { .. }
                    | RunEnded { .. }
            );
            contents.events.push(event.clone());
        });
        let now = self.simulation.now();
        if tape.bytes < limits::SIGNAL_BYTES {
            self.simulation.bench().sample(tape);
            tape.reach(now.nanos());
        } else {
            self.signals_end.get_or_insert(now);
            // The bench must still be drained of the samples that it has gathered.
            self.simulation.bench().sample(&mut Tape::default());
        }
        let judged = &self.simulation.steps_judged()[contents.steps.len()..];
        contents.steps.extend(judged.iter().map(|step| (now, step.clone())));
        if is_milestone {
            let expectations =
                self.simulation.result().expectations.split_off(contents.steps.len());
            if contents.checks.last().is_none_or(|(_, last)| *last != expectations) {
                contents.checks.push((now, expectations));
            }
        }
    }

    fn update_summary(&mut self) {
        let (now, is_over) = (self.simulation.now(), self.simulation.is_over());
        let run = self.simulation.result();
        self.recording.contents.summary = Summary::of(&run, now, is_over);
        self.recording.contents.violations = run.violations;
        if let Some(end) = self.signals_end {
            let limit = limits::SIGNAL_BYTES >> 20;
            let warning = format!(
                "the recording reached its limit of {limit} MiB of signals at {end}, and has only events after that"
            );
            self.recording.contents.summary.warnings.push(warning);
        }
        if is_over {
            self.recording.tape = self.recording.tape.closed();
        }
    }
}
