//! Sweeps, which run every combination of some values on the same seeds.

use std::collections::BTreeSet;

use boardbench_config::{ScenarioError, stored::VERSION};
use boardbench_core::{MetricName, MetricQuery, Seeds, Shard};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    FORMAT, limits,
    measurement::{Measurement, fault_check},
    runner::{Progress, Runner},
    space::Space,
    study::Study,
    variable::Variable,
};

/// The most steps in a range that does not give its step.
const STEPS: u32 = 10;
/// The seeds to use if the scenario has only one, which would give no confidence interval.
const SEEDS: &str = "20";

/// The options of a sweep.
#[derive(Debug, Clone, Default)]
pub struct SweepOptions {
    /// The variables, each in the form that `--vary` takes: `firmware.set.x_power=40..100:10`.
    pub vary: Vec<String>,
    /// The metrics to report. If this is empty, the rig's main metrics are reported.
    pub metrics: Vec<String>,
    /// The seeds to run. By default they are the scenario's, or 1 to 20 if it has only one.
    pub seeds: Option<Seeds>,
    /// The part of the grid to run. Every shard also runs the original.
    pub shard: Option<Shard>,
}

/// The results of a sweep. This serialises to the command's JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SweepReport {
    /// The version of this layout. Fields may be added within a version.
    pub format: u32,
    /// The release that wrote it.
    pub version: String,
    /// A hash of everything that determines the sweep. All of its shards have the same id.
    pub id: String,
    /// The scenario's path.
    pub scenario: String,
    /// The `--set` changes that every point has.
    pub changes: Vec<String>,
    /// The seeds on which every point was run.
    pub seeds: Seeds,
    /// The variables that were swept.
    pub variables: Vec<Variable>,
    /// The metrics that were measured.
    pub metrics: Vec<MetricName>,
    /// Warnings, for example that a setting has no effect.
    pub warnings: Vec<String>,
    /// The results of the unchanged scenario.
    pub original: Measurement,
    /// The results on the grid, or on a shard's part of it. The last variable changes fastest.
    pub points: Vec<Measurement>,
}

impl Study {
    /// Runs the grid on rayon's current pool. The report is the same for any number of threads.
    pub fn sweep(
        &self,
        options: &SweepOptions,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<SweepReport, ScenarioError> {
        let space = Space::read(self.scenario(), &options.vary, STEPS)?;
        let queries = self.queries(&options.metrics)?;
        let own_seeds = Some(self.scenario().seeds()).filter(|seeds| seeds.count() > 1);
        let seeds = options.seeds.or(own_seeds).map_or_else(|| SEEDS.parse(), Ok)?;
        check_size(&space, seeds)?;

        let original = self.original()?;
        let grid = space.grid().into_par_iter().map(|point| self.variant(&space, &point));
        // Collect in two steps, so that the error is always that of the first bad point.
        let grid = grid.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
        let is_ours = |index| options.shard.is_none_or(|shard| shard.contains(index));
        let ours = (0..).zip(&grid).filter(|&(index, _)| is_ours(index)).map(|(_, point)| point);
        let variants: Vec<_> = [&original].into_iter().chain(ours).collect();

        let runner = Runner::new(self, &original, &queries, &progress)?;
        runner.begin("sweeping", variants.len() as u64 * seeds.count());
        let runs = runner.run(&variants, seeds.range())?;
        let measure = |n: usize| Measurement::of(variants[n], &runs[n], &runs[0], &queries);

        let metrics: Vec<_> = queries.iter().map(MetricQuery::metric_name).collect();
        let all = || [&original].into_iter().chain(&grid);
        let keys: Vec<_> = all().map(|variant| &variant.key).collect();
        let deciding = serde_json::json!([VERSION, seeds, metrics, space.variables, keys]);
        let mut warnings: BTreeSet<_> =
            all().flat_map(|variant| variant.scenario.rig().warnings()).collect();
        warnings.extend(fault_check(&original.scenario, &runs[0]).warnings());
        Ok(SweepReport {
            format: FORMAT,
            version: VERSION.to_owned(),
            id: blake3::hash(deciding.to_string().as_bytes()).to_hex()[..32].to_owned(),
            scenario: self.scenario().name().to_owned(),
            changes: self.changes(),
            seeds,
            metrics,
            warnings: warnings.into_iter().collect(),
            original: Measurement::of(&original, &runs[0], &[], &queries),
            points: (1..variants.len()).into_par_iter().map(measure).collect(),
            variables: space.variables,
        })
    }

    /// Finds the named metrics, or the rig's main metrics if there are no names.
    pub(super) fn queries(&self, names: &[String]) -> Result<Vec<MetricQuery>, ScenarioError> {
        let defaults = self.scenario().rig().tuning().reported;
        let mut wanted: indexmap::IndexSet<_> = names.iter().map(String::as_str).collect();
        wanted.extend(defaults.iter().copied().filter(|_| names.is_empty()));
        wanted
            .into_iter()
            .map(|name| MetricQuery::find(self.scenario().vocabulary(), name))
            .collect()
    }
}

fn check_size(space: &Space, seeds: Seeds) -> Result<(), ScenarioError> {
    let (points, runs) = (space.size(), space.size() * seeds.count() as f64);
    Err(ScenarioError::new(if space.variables.is_empty() {
        "nothing to vary; give a --vary such as firmware.set.x_power=40..100:10".to_owned()
    } else if points > limits::POINTS as f64 {
        let most = limits::POINTS;
        format!("the grid has {points} points, and the limit is {most}; take larger steps, or tune")
    } else if runs > limits::RUNS as f64 {
        format!("that is {runs} runs, and the limit is {}; take fewer seeds", limits::RUNS)
    } else {
        return Ok(());
    }))
}

impl SweepReport {
    /// How many points the whole grid has.
    pub fn grid_size(&self) -> usize {
        self.variables.iter().fold(1, |size, variable| size.saturating_mul(variable.values.len()))
    }
}
