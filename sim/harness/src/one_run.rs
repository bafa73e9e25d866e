//! One seed of a suite, with whatever the suite wants kept of it.

use std::fmt::Display;

use boardbench_core::{Recorder, Recording, Scenario, Simulation};
use boardbench_nxt::{Tracing, VmInspector};

use crate::{Coverage, RunResult, ScenarioError};

/// What to keep of a run, besides its result.
#[derive(Debug, Clone, Default)]
pub(crate) struct RunOptions {
    pub keeps_events: bool,
    pub records: bool,
    pub traced: Vec<String>,
    pub inspected: Vec<String>,
    pub measures_coverage: bool,
}

pub(crate) struct FinishedRun {
    pub result: RunResult,
    pub recording: Option<Recording>,
    pub coverage: Option<Coverage>,
}

impl RunOptions {
    pub(crate) fn run(&self, scenario: &Scenario, seed: u64) -> Result<FinishedRun, ScenarioError> {
        let mut simulation = Simulation::new(scenario, seed);
        let tracing = self.start_tracing(scenario, &mut simulation)?;
        if self.keeps_events {
            simulation = simulation.keeping_events();
        }
        let (mut result, recording) = if self.records {
            let (result, recording) = Recorder::new(simulation).finish();
            (result, Some(recording))
        } else {
            (simulation.finish(), None)
        };
        let mut coverage = None;
        if let Some(tracing) = tracing {
            tracing.report(&mut result);
            coverage = self.measures_coverage.then(|| tracing.coverage());
        }
        Ok(FinishedRun { result, recording, coverage })
    }

    fn start_tracing(
        &self,
        scenario: &Scenario,
        simulation: &mut Simulation,
    ) -> Result<Option<Tracing>, ScenarioError> {
        let names_globals = !self.traced.is_empty() || !self.inspected.is_empty();
        let error = |why: &dyn Display| ScenarioError::new(format!("{}: {why}", scenario.name()));
        match simulation.bench().inspect().downcast_ref().and_then(VmInspector::running) {
            Some(run) if names_globals || self.measures_coverage => {
                Tracing::start(run, &self.traced, &self.inspected)
                    .map(Some)
                    .map_err(|why| error(&why))
            }
            None if names_globals => Err(error(&"only a ROBOTC program has globals to look at")),
            _ => Ok(None),
        }
    }
}
