//! Carrying out a script's steps.

use std::sync::Arc;

use boardbench_hal::Instant;

use crate::{
    Event, EventKind, Evidence, Expectation, Input, Transcript,
    input::PRESS_GAP,
    rig::Bench,
    scenario::{Plan, Step},
};

pub(crate) struct Script {
    plan: Arc<Plan>,
    next: usize,
    /// When the current step began.
    since: Instant,
    next_press_at: Instant,
    /// Whether the current step has yet to begin, because the human is busy.
    is_held: bool,
    /// The events of this moment that no `wait_for` has used up. Several often come at once.
    unused: Vec<&'static str>,
    has_program_ended: bool,
    results: Vec<Expectation>,
    failed: bool,
    has_run_out: bool,
    /// The number of the first `wait` step that the end of the run cut short.
    pub cut_short: Option<usize>,
}

/// What a step did when it was tried.
enum Progress {
    Done,
    Waiting,
    Failed { wanted: String, why: String },
}

impl Script {
    pub(crate) fn new(plan: Arc<Plan>) -> Self {
        let (since, next_press_at) = (Instant::START, Instant::START);
        Self {
            plan,
            next: 0,
            since,
            next_press_at,
            is_held: false,
            unused: Vec::new(),
            has_program_ended: false,
            results: Vec::new(),
            failed: false,
            has_run_out: false,
            cut_short: None,
        }
    }

    pub(crate) fn on_event(&mut self, event: &Event) {
        self.unused.push(event.kind.name());
        self.has_program_ended |= event.kind == EventKind::ProgramEnded;
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failed
    }

    /// Whether the last step is done. It returns true only once.
    pub(crate) fn has_just_run_out(&mut self) -> bool {
        self.next == self.plan.steps.len() && !std::mem::replace(&mut self.has_run_out, true)
    }

    /// Called if the run ended right at the last step. If that step injected a fault, the fault has
    /// tested nothing, so the step fails.
    pub(crate) fn ended_at_once(&mut self) {
        if let Some(Step::Apply { input: Input::Inject(_), wanted }) = self.plan.steps.last() {
            let why = "the run ended at that moment; add the steps that should meet this fault";
            let key = format!("step.{}", self.next);
            self.results.push(Expectation::unmet(key, wanted.clone(), why.to_owned()));
        }
    }

    pub(crate) fn next_due(&self) -> Instant {
        match self.plan.steps.get(self.next) {
            Some(Step::Wait(time) | Step::WaitFor { within: time, .. }) => self.since + *time,
            Some(Step::Press { .. }) => self.next_press_at,
            _ => Instant::NEVER,
        }
    }

    /// Tries the next step, and says whether it was carried out.
    pub(crate) fn step(&mut self, bench: &mut dyn Bench, transcript: &Transcript) -> bool {
        let plan = self.plan.clone();
        let Some(step) = plan.steps.get(self.next).filter(|_| !self.failed) else {
            self.unused.clear();
            return false;
        };
        if bench.is_busy() {
            self.is_held = true;
            self.unused.clear();
            return false;
        }
        if std::mem::take(&mut self.is_held) {
            self.since = bench.now();
        }
        match self.attempt(step, bench, transcript) {
            Progress::Done => {
                (self.next, self.since) = (self.next + 1, bench.now());
                return true;
            }
            Progress::Waiting => self.unused.clear(),
            Progress::Failed { wanted, why } => {
                self.results.push(Expectation::unmet(
                    format!("step.{}", self.next + 1),
                    wanted,
                    why,
                ));
                self.failed = true;
            }
        }
        false
    }

    fn attempt(&mut self, step: &Step, bench: &mut dyn Bench, transcript: &Transcript) -> Progress {
        let (now, over) = (bench.now(), bench.is_over());
        let is_due = now >= self.next_due();
        let ended =
            |bench: &dyn Bench| format!("the run had ended at {now}: {}", bench.record().outcome);
        let apply = |bench: &mut dyn Bench, input: &Input, wanted: String| {
            if over {
                return Progress::Failed { wanted, why: ended(bench) };
            }
            match bench.apply(input) {
                Ok(()) => Progress::Done,
                Err(refusal) => Progress::Failed { wanted, why: refusal.to_string() },
            }
        };
        match step {
            Step::Wait(_) if is_due || over => {
                self.cut_short = self.cut_short.or((!is_due).then_some(self.next + 1));
                Progress::Done
            }
            Step::Press { key, hold } if is_due || over => {
                self.next_press_at = now + *hold + PRESS_GAP;
                apply(bench, &Input::Press(*key, Some(*hold)), format!("press {key}"))
            }
            Step::Wait(_) | Step::Press { .. } => Progress::Waiting,
            Step::Apply { input, wanted } => apply(bench, input, wanted.clone()),
            Step::WaitFor { event, .. } if self.has_happened(event, bench) => Progress::Done,
            Step::WaitFor { event, within } if is_due || over => Progress::Failed {
                wanted: format!("{event} within {} s", within.as_secs_f64()),
                why: if over { ended(bench) } else { format!("none from {} to {now}", self.since) },
            },
            Step::WaitFor { .. } => Progress::Waiting,
            Step::Expect(expectations) => {
                let key = |key: &str| format!("step.{}.{key}", self.next + 1);
                let judged = expectations.judge(&Evidence::gather(bench, transcript));
                self.results.extend(
                    judged
                        .into_iter()
                        .map(|result| Expectation { key: key(&result.key), ..result }),
                );
                Progress::Done
            }
        }
    }

    fn has_happened(&mut self, event: &str, bench: &dyn Bench) -> bool {
        // The robot may have been waiting since before this step began.
        if event == EventKind::HumanTurn.name() {
            return bench.is_humans_turn() && !bench.is_over();
        }
        // A run can outlast its program, while motors still turn.
        if event == EventKind::ProgramEnded.name() {
            return self.has_program_ended;
        }
        let found = self.unused.iter().position(|name| *name == event);
        if let Some(index) = found {
            self.unused.drain(..=index);
        }
        found.is_some()
    }

    pub(crate) fn results(&self) -> &[Expectation] {
        &self.results
    }
}
