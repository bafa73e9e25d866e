//! A run on a thread of its own, so that slow firmware or an engine that thinks does not hold up the
//! window.

use std::{
    path::Path,
    sync::mpsc::{self, Receiver, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};

use boardbench_core::{Input, Recorder, Recording, Refusal, Scenario, Simulation};
use boardbench_hal::Instant;
use boardbench_nxt::VmInspector;
use boardbench_robotc::{Probe, debug::History};
use boardbench_serial::wall_clock;

use super::player_inputs::PlayerInputs;

/// How much is simulated between two checks of the wall clock.
const SLICE: Duration = Duration::from_millis(100);
/// The wall time after which the window gets what there is so far.
const BUDGET: Duration = Duration::from_millis(100);

/// The run as it stands after a request.
pub(super) struct Progress {
    pub recording: Recording,
    pub history: Option<History>,
    pub inputs: PlayerInputs,
    /// Whether an input in the past has replaced what came after it.
    pub is_rewritten: bool,
    pub refusal: Option<Refusal>,
}

enum Request {
    RunTo(Instant),
    Input(Instant, Input),
    Describe(Sender<String>),
}

pub(super) struct Simulator {
    requests: Sender<Request>,
    replies: Receiver<Progress>,
    /// The number of requests that have yet to be answered.
    pending: usize,
    thread: JoinHandle<()>,
}

impl Simulator {
    /// Powers the machine up, and also returns the run at that moment.
    pub(super) fn start(scenario: Scenario, inputs: PlayerInputs) -> (Self, Progress) {
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        let thread = thread::spawn(move || Run::new(scenario, inputs).serve(&inbox, &outbox));
        let first = replies.recv().expect("the simulator has panicked");
        (Self { requests, replies, pending: 0, thread }, first)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.pending > 0
    }

    /// Asks for the run up to `time`, or for as much of it as there is time for.
    pub(super) fn run_to(&mut self, time: Instant) {
        self.pending += usize::from(self.requests.send(Request::RunTo(time)).is_ok());
    }

    pub(super) fn add_input(&mut self, time: Instant, input: Input) {
        self.pending += usize::from(self.requests.send(Request::Input(time, input)).is_ok());
    }

    /// Asks for the text of a scenario that repeats the run.
    pub(super) fn describe(&self) -> Receiver<String> {
        let (sender, text) = mpsc::channel();
        self.requests.send(Request::Describe(sender)).ok();
        text
    }

    /// Returns the next answer, if it comes in time.
    pub(super) fn poll(&mut self, timeout: Duration) -> Option<Progress> {
        let progress = self.is_busy().then(|| self.replies.recv_timeout(timeout))?;
        assert!(!self.thread.is_finished() || progress.is_ok(), "the simulator has panicked");
        self.pending -= usize::from(progress.is_ok());
        progress.ok()
    }

    /// Ends the run, and waits until the programs that it started have been stopped.
    pub(super) fn join(self) {
        drop(self.requests);
        self.thread.join().ok();
    }
}

struct Run {
    scenario: Scenario,
    recorder: Recorder,
    probe: Option<Probe>,
    inputs: PlayerInputs,
}

impl Run {
    fn new(scenario: Scenario, mut inputs: PlayerInputs) -> Self {
        let mut simulation = Simulation::new(&scenario, *scenario.seeds().range().start());
        let running = simulation.bench().inspect().downcast_ref().and_then(VmInspector::running);
        let probe = running.map(|(_, probe)| probe.clone()).inspect(Probe::keep_history);
        inputs.rewind();
        Self { scenario, recorder: Recorder::new(simulation), probe, inputs }
    }

    fn serve(mut self, requests: &Receiver<Request>, replies: &Sender<Progress>) {
        replies.send(self.progress(Ok(false))).ok();
        for request in requests {
            let result = match request {
                Request::RunTo(time) => self.run_to(time).map(|()| false),
                Request::Input(time, input) => self.add_input(time, input),
                Request::Describe(sender) => {
                    sender.send(self.recorder.to_scenario(Path::new(""))).ok();
                    continue;
                }
            };
            replies.send(self.progress(result)).ok();
        }
    }

    fn progress(&self, is_rewritten: Result<bool, Refusal>) -> Progress {
        Progress {
            recording: self.recorder.recording().clone(),
            history: self.probe.as_ref().and_then(Probe::history),
            inputs: self.inputs.clone(),
            is_rewritten: matches!(is_rewritten, Ok(true)),
            refusal: is_rewritten.err(),
        }
    }

    fn run_to(&mut self, time: Instant) -> Result<(), Refusal> {
        let started = wall_clock::now();
        loop {
            let until = time.min(self.recorder.recording().summary().end + SLICE);
            self.inputs.run(&mut self.recorder, until)?;
            let summary = self.recorder.recording().summary();
            if summary.is_over || summary.end >= time || started.elapsed() > BUDGET {
                return Ok(());
            }
        }
    }

    /// An input in the past restarts the run and discards the later inputs, unless the machine
    /// refuses it. Returns whether the run was restarted.
    fn add_input(&mut self, time: Instant, input: Input) -> Result<bool, Refusal> {
        let (recording, mut inputs) = (self.recorder.recording(), self.inputs.clone());
        let end = recording.summary().end;
        inputs.add(recording, time.min(end), input);
        if time < end {
            let mut again = Self::new(self.scenario.clone(), inputs);
            again.inputs.run(&mut again.recorder, time)?;
            *self = again;
        } else {
            self.inputs = inputs;
        }
        Ok(time < end)
    }
}
