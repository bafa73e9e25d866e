//! One run of a scenario, stepped from outside.

mod digest;
mod fault_clock;
mod overall;
mod script;

use std::collections::VecDeque;

use boardbench_hal::Instant;

pub use self::overall::Overall;
use self::{digest::Digest, fault_clock::FaultClock, script::Script};
use crate::{
    Event, Evidence, Expectation, Input, Outcome, Refusal, RunResult, Scenario, Transcript,
    event::{EventLimit, Story},
    fault::FaultHistory,
    rig::{Bench, Control},
};

/// How many events a failure quotes.
const LAST_EVENTS: usize = 12;

/// A run in progress. The size of the steps that it is advanced by does not affect the result.
///
/// It stays on the thread that made it; send the [`Scenario`] instead.
pub struct Simulation {
    scenario: Scenario,
    seed: u64,
    bench: Box<dyn Bench>,
    faults: FaultClock,
    script: Option<Script>,
    transcript: Transcript,
    fresh: Vec<Event>,
    history: VecDeque<Event>,
    story: Story,
    keeps_all: bool,
    limit: EventLimit,
    digest: Digest,
    started: std::time::Instant,
}

impl Scenario {
    /// Runs one seed to its end.
    pub fn run(&self, seed: u64) -> RunResult {
        self.watched(move |scenario| Simulation::new(scenario, seed).finish())
    }
}

impl Simulation {
    /// Starts a run at power-up, with the scenario's own script or human.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        Self::on_bench(scenario, seed, |control| scenario.rig().start(seed, control))
    }

    /// Like [`Self::new`], but the caller starts the bench instead of the rig.
    pub fn on_bench(
        scenario: &Scenario,
        seed: u64,
        start: impl FnOnce(Control) -> Box<dyn Bench>,
    ) -> Self {
        #[expect(clippy::disallowed_methods, reason = "`wall_time` is reported, and feeds nothing")]
        let started = std::time::Instant::now();
        let script = (!scenario.plan.steps.is_empty()).then(|| Script::new(scenario.plan.clone()));
        let control = match script {
            Some(_) => Control::Script,
            None if scenario.plan.is_by_hand => Control::Hand,
            None => Control::Human,
        };
        Self {
            scenario: scenario.clone(),
            seed,
            bench: start(control),
            faults: FaultClock::new(scenario.plan.clone(), seed),
            script,
            transcript: Transcript::new(scenario.plan.expected_texts().cloned()),
            fresh: Vec::new(),
            history: VecDeque::new(),
            story: Story::default(),
            keeps_all: false,
            limit: EventLimit::default(),
            digest: Digest::default(),
            started,
        }
    }

    /// Keeps every event for the result, not only the last ones of a failure.
    pub fn keeping_events(self) -> Self {
        Self { keeps_all: true, ..self }
    }

    /// The machine's clock.
    pub fn now(&self) -> Instant {
        self.bench.now()
    }

    /// Whether the run has ended.
    pub fn is_over(&self) -> bool {
        self.bench.is_over()
    }

    /// Runs until `time` or the end, and calls `watch` with each event.
    pub fn advance_to(&mut self, time: Instant, mut watch: impl FnMut(&Event)) {
        self.react(&mut watch);
        while !self.is_over() && self.now() < time {
            let script = self.script.as_ref().filter(|_| !self.bench.is_busy());
            let script_due = script.map_or(Instant::NEVER, Script::next_due);
            self.bench.advance(time.min(script_due).min(self.faults.next_due()));
            self.react(&mut watch);
        }
    }

    /// Applies an input to the machine now. An error says why that is not possible.
    pub fn apply(&mut self, input: &Input) -> Result<(), Refusal> {
        if self.is_over() { Err(Refusal::RunEnded) } else { self.bench.apply(input) }
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The machine that is running.
    pub fn bench(&mut self) -> &mut dyn Bench {
        self.bench.as_mut()
    }

    /// The script's expectations that have been checked so far. A result's list begins with these.
    pub(crate) fn steps_judged(&self) -> &[Expectation] {
        self.script.as_ref().map(Script::results).unwrap_or_default()
    }

    /// Lets the faults and the script react to this moment's events, until nothing more is due.
    fn react(&mut self, watch: &mut impl FnMut(&Event)) {
        loop {
            self.dispatch_events(watch);
            let bench = self.bench.as_mut();
            if !bench.is_over()
                && let Some(input) = self.faults.take_due(bench.now())
            {
                // A script may have cleared the fault before its time was up.
                bench.apply(&input).ok();
                continue;
            }
            let Some(script) = &mut self.script else { return };
            if script.step(bench, &self.transcript) {
                continue;
            }
            if bench.is_over() || bench.is_busy() {
                return;
            } else if script.has_failed() {
                bench.stop();
            } else if script.has_just_run_out() {
                bench.finish_turn();
                if bench.is_over() {
                    script.ended_at_once();
                }
            } else {
                return;
            }
        }
    }

    fn dispatch_events(&mut self, watch: &mut impl FnMut(&Event)) {
        self.bench.take_events(&mut self.fresh);
        for event in self.fresh.drain(..) {
            self.digest.add(&event);
            self.story.add(&event);
            self.faults.on_event(&event);
            self.transcript.on_event(&event.kind);
            if let Some(script) = &mut self.script {
                script.on_event(&event);
            }
            if self.limit.admits(&event) {
                watch(&event);
            } else if self.keeps_all {
                continue;
            }
            if !self.keeps_all && self.history.len() == LAST_EVENTS {
                self.history.pop_front();
            }
            self.history.push_back(event);
        }
    }

    /// Runs to the end, and judges the expectations. A run [by hand](Scenario::by_hand) ends now.
    pub fn finish(mut self) -> RunResult {
        if self.scenario.plan.is_by_hand {
            self.bench.stop();
        }
        self.advance_to(Instant::NEVER, |_| {});
        self.result()
    }

    /// The result of the run so far.
    pub(crate) fn result(&self) -> RunResult {
        let evidence = Evidence::gather(self.bench.as_ref(), &self.transcript);
        let mut expectations = self.steps_judged().to_vec();
        expectations.extend(self.bench.unplayable_move());
        expectations.extend(self.scenario.plan.expectations.judge(&evidence));
        let Evidence { record, metrics, .. } = evidence;
        if record.outcome == Outcome::GaveUp && !self.scenario.plan.judges_giving_up() {
            let reason = self.transcript.gave_up.as_deref().unwrap_or_default();
            expectations.push(Expectation {
                key: "outcome".to_owned(),
                wanted: "any but gave-up".to_owned(),
                measured: serde_json::json!(record.outcome),
                passed: false,
                message: format!("gave-up: {reason:?}"),
            });
        }
        let moves = record.moves();
        let mut warnings = self.scenario.rig().warnings();
        warnings.extend(record.warnings);
        warnings.extend(self.faults.warnings());
        warnings.extend(self.limit.warnings());
        if let Some(step) =
            self.scenario.trace().and(self.script.as_ref()).and_then(|script| script.cut_short)
        {
            warnings.push(format!("the trace ended at {}, within step {step}'s wait", self.now()));
        }
        let passed = expectations.iter().all(|expectation| expectation.passed);
        let is_violated =
            expectations.iter().any(|unmet| !unmet.passed && unmet.key.ends_with("violations"));
        let story = match &self.story.told {
            _ if passed => Vec::new(),
            told if (is_violated || record.outcome == Outcome::GaveUp) && !told.is_empty() => {
                told.clone()
            }
            _ => self
                .history
                .iter()
                .skip(self.history.len().saturating_sub(LAST_EVENTS))
                .cloned()
                .collect(),
        };
        RunResult {
            story,
            writes: Vec::new(),
            variables: Vec::new(),
            scenario: self.scenario.name().to_owned(),
            seed: self.seed,
            passed,
            outcome: record.outcome,
            moves,
            placements: record.placements,
            turns: record.turns.into_iter().skip(1).collect(),
            violations: record.violations,
            expectations,
            warnings,
            findings: record.findings,
            picture: record.picture,
            printed: record.printed,
            metrics,
            functions: record.functions,
            sim_time: self.bench.now().seconds(),
            digest: self.digest.finish(),
            board: self.bench.board_text(),
            events: if passed && !self.keeps_all {
                Vec::new()
            } else {
                self.history.clone().into()
            },
            measures: record.measures,
            faults: self.faults.progress(),
            accepted: self.scenario.plan.expectations.accepted_violations(),
            fault_history: if passed {
                FaultHistory::default()
            } else {
                self.faults.fault_history(self.bench.observed_faults())
            },
            wall_time: self.started.elapsed().as_secs_f64(),
        }
    }
}
