//! A run as it can be watched again, with no firmware or simulator at hand.
//!
//! ```
//! use boardbench_hal::Instant;
//! use boardbench_harness::{Scenario, Simulation, recording::{Recorder, Recording}};
//!
//! let scenario = Scenario::parse("rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = []")?;
//! let (result, recording) = Recorder::new(Simulation::new(&scenario, 1)).finish();
//! let recording = Recording::from_bytes(&recording.to_bytes()).unwrap();
//! assert_eq!(recording.summary().digest, result.digest);
//! assert_eq!(recording.gantry().unwrap().frame(Instant::START).position, [16.0, 0.0]);
//! # Ok::<(), boardbench_harness::ScenarioError>(())
//! ```

mod console;
mod file;
mod gantry;
mod program;
mod recorder;
mod tape;
mod vcd;

use boardbench_hal::Instant;
pub use boardbench_rig::{
    console::srgb,
    gantry::{Axis, Layout, ReloaderLayout, SideView},
};
use serde::{Deserialize, Serialize};

pub use console::{ConsoleFrame, ConsoleReplay};
pub(crate) use console::{ConsoleStage, sample as sample_console};
pub use file::RecordingError;
pub use gantry::{GantryFrame, GantryReplay, Gauge};
pub(crate) use gantry::{GantryView, sample as sample_gantry};
pub(crate) use program::ProgramCamera;
pub use program::{ProgramFrame, TaskLine};
pub use recorder::Recorder;
pub(crate) use tape::Tape;

use crate::{Event, Expectation, Finding, Outcome, RunResult};

/// One run. It is kept packed, and unpacks a few seconds at a time.
pub struct Recording {
    contents: Contents,
    tape: Tape,
}

/// All but the signals. A field that is added needs a default, so that older files still open.
#[derive(Serialize, Deserialize)]
struct Contents {
    about: String,
    settings: serde_json::Value,
    stage: Stage,
    summary: Summary,
    events: Vec<Event>,
    /// Each of a script's expectations, and when it was judged, which is once.
    #[serde(default)]
    steps: Vec<(Instant, Expectation)>,
    /// The other expectations as they stood, each time that they changed.
    checks: Vec<(Instant, Vec<Expectation>)>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Stage {
    Gantry {
        layout: Layout,
        /// For a ROBOTC program.
        globals: Option<Globals>,
    },
    Console(ConsoleStage),
}

pub(crate) type Globals = Vec<(String, program::Kind)>;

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

    /// The machine, if it is a gantry.
    pub fn gantry(&self) -> Option<GantryReplay<'_>> {
        let Stage::Gantry { layout, globals } = &self.contents.stage else { return None };
        Some(GantryReplay { layout, globals: globals.as_deref(), tape: &self.tape })
    }

    /// The machine, if it is a console.
    pub fn console(&self) -> Option<ConsoleReplay<'_>> {
        let Stage::Console(stage) = &self.contents.stage else { return None };
        Some(ConsoleReplay { stage, tape: &self.tape })
    }
}
