//! A run as it can be watched again, with no firmware or simulator at hand.

mod file;
mod recorder;
mod vcd;

use std::any::Any;

use boardbench_hal::Instant;
use serde::{Deserialize, Serialize};

pub use self::{file::RecordingError, recorder::Recorder};
use crate::{Event, Expectation, Finding, Layout, Outcome, RunResult, Tape};

/// One run. It is kept packed, and unpacks a few seconds at a time.
pub struct Recording {
    contents: Contents,
    layout: Box<dyn Layout>,
    tape: Tape,
}

/// All but the signals. A field that is added needs a default, so that older files still open.
#[derive(Serialize, Deserialize)]
struct Contents {
    about: String,
    settings: serde_json::Value,
    /// Its one key is the name of the rig, and holds the layout.
    stage: serde_json::Value,
    summary: Summary,
    events: Vec<Event>,
    /// Each of a script's expectations, and when it was judged, which is once.
    #[serde(default)]
    steps: Vec<(Instant, Expectation)>,
    /// The other expectations as they stood, each time that they changed.
    checks: Vec<(Instant, Vec<Expectation>)>,
}

/// How a run ended, or stands so far. The fields are those of [`RunResult`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    pub scenario: String,
    pub seed: u64,
    /// How far it is recorded.
    pub end: Instant,
    /// Whether the run ended there.
    pub is_over: bool,
    pub passed: bool,
    pub outcome: Outcome,
    pub digest: String,
    /// Each figure's name, and its value as text.
    pub metrics: Vec<(String, String)>,
    pub warnings: Vec<String>,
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
    /// What its scenario says of itself.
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
            .stage
            .as_object()
            .and_then(|stage| stage.keys().next())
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

    /// The steps that were judged by this moment; and how the other expectations would have been,
    /// had the run ended at the last turn, move or violation before it.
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
