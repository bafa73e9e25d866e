//! A recorded run, which can be replayed without the firmware or the simulator.

mod file;
mod recorder;
mod vcd;

use std::{any::Any, sync::Arc};

use boardbench_hal::Instant;
use serde::{Deserialize, Serialize};

pub use self::{file::RecordingError, recorder::Recorder};
use crate::{Event, Expectation, Finding, Layout, Outcome, RunResult, Tape, Violation};

/// A recording of one run. It is kept compressed, and unpacked a few seconds at a time.
#[derive(Clone)]
pub struct Recording {
    contents: Contents,
    layout: Arc<dyn Layout>,
    tape: Tape,
}

/// Everything except the signals. A new field needs a default, so that older files still open.
#[derive(Clone, Serialize, Deserialize)]
struct Contents {
    about: String,
    settings: serde_json::Value,
    /// An object whose only key is the rig's name, and whose value is the layout.
    #[serde(rename = "stage")]
    layout: serde_json::Value,
    summary: Summary,
    events: Vec<Event>,
    /// The referee's account of each violation. Format 1 has only their events.
    #[serde(default)]
    violations: Vec<Violation>,
    /// Each of a script's expectations, with the time at which it was checked.
    #[serde(default)]
    steps: Vec<(Instant, Expectation)>,
    /// A snapshot of the other expectations at each time that their results changed.
    checks: Vec<(Instant, Vec<Expectation>)>,
}

/// How a run ended, or stands so far. The fields are those of [`RunResult`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The scenario's path.
    pub scenario: String,
    /// The run's seed.
    pub seed: u64,
    /// The time at which the recording ends.
    pub end: Instant,
    /// Whether the run itself ended at that time.
    pub is_over: bool,
    /// Whether every expectation passed.
    pub passed: bool,
    /// How the run ended.
    pub outcome: Outcome,
    /// The hash of the run's events.
    pub digest: String,
    /// Each metric's name, and its value as text.
    pub metrics: Vec<(String, String)>,
    /// The run's warnings.
    pub warnings: Vec<String>,
    /// The defects of the display, if the rig has one.
    pub findings: Vec<Finding>,
}

impl Summary {
    fn of(run: &RunResult, end: Instant, is_over: bool) -> Self {
        let text = |(name, _): (&str, f64)| Some((name.to_owned(), run.metrics.text(name)?));
        Self {
            scenario: run.scenario.clone(),
            seed: run.seed,
            end,
            is_over,
            passed: run.passed,
            outcome: run.outcome,
            digest: run.digest.clone(),
            metrics: run.metrics.iter().filter_map(text).collect(),
            warnings: run.warnings.clone(),
            findings: run.findings.clone(),
        }
    }
}

impl Recording {
    /// The description of its scenario.
    pub fn about(&self) -> &str {
        &self.contents.about
    }

    /// Every setting that it ran with, as [`Scenario::settings`](crate::Scenario::settings).
    pub fn settings(&self) -> &serde_json::Value {
        &self.contents.settings
    }

    /// The name of its rig.
    pub fn rig(&self) -> &str {
        self.contents
            .layout
            .as_object()
            .and_then(|by_rig| by_rig.keys().next())
            .map_or("", String::as_str)
    }

    /// Its result.
    pub fn summary(&self) -> &Summary {
        &self.contents.summary
    }

    /// Every event, in order.
    pub fn events(&self) -> &[Event] {
        &self.contents.events
    }

    /// The events up to and including this moment.
    pub fn events_until(&self, time: Instant) -> &[Event] {
        &self.events()[..self.events().partition_point(|event| event.time <= time)]
    }

    /// What the firmware did wrong, in order.
    pub fn violations(&self) -> &[Violation] {
        &self.contents.violations
    }

    /// Each of a script's expectations, with the time at which it was checked.
    pub fn steps(&self) -> &[(Instant, Expectation)] {
        &self.contents.steps
    }

    /// The expectations at this moment. These are the steps checked so far, followed by the other
    /// expectations as they stood at the last turn, move or violation.
    pub fn expectations(&self, time: Instant) -> Vec<&Expectation> {
        let Contents { steps, checks, .. } = &self.contents;
        let steps = steps.iter().take_while(|(judged, _)| *judged <= time).map(|(_, step)| step);
        let others = checks.iter().rfind(|(judged, _)| *judged <= time);
        steps.chain(others.into_iter().flat_map(|(_, others)| others)).collect()
    }

    /// The layout of its machine, if that is of this type.
    pub fn layout<L: Layout>(&self) -> Option<&L> {
        (self.layout.as_ref() as &dyn Any).downcast_ref()
    }

    /// The channels that its machine was sampled into.
    pub fn tape(&self) -> &Tape {
        &self.tape
    }
}
