//! Every combination of some values, on the same seeds.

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

/// The most steps in a range that states none.
const STEPS: u32 = 10;
/// For a scenario of one seed, which would give no interval.
const SEEDS: &str = "20";

/// What to sweep.
#[derive(Debug, Clone, Default)]
pub struct SweepOptions {
    /// Each as `--vary` takes it, such as `firmware.set.x_power=40..100:10`.
    pub vary: Vec<String>,
    /// The figures to report. With none, the rig's main ones.
    pub metrics: Vec<String>,
    /// With none, the scenario's own; or 1 to 20, if it has only one.
    pub seeds: Option<Seeds>,
    /// Runs the original, and only this part of the points.
    pub shard: Option<Shard>,
}

/// What a sweep found, as its JSON spells it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SweepReport {
    /// The version of this layout. Fields may be added within a version.
    pub format: u32,
    /// The release that wrote it.
    pub version: String,
    /// A hash of all that decides the sweep. Its shards have the same.
    pub id: String,
    /// The scenario's path.
    pub scenario: String,
    /// The `--set` changes that every point has.
    pub changes: Vec<String>,
    /// The seeds of every point.
    pub seeds: Seeds,
    /// What was varied.
    pub variables: Vec<Variable>,
    /// What was measured.
    pub metrics: Vec<MetricName>,
    /// Such as a setting that has no effect.
    pub warnings: Vec<String>,
    /// The scenario as written.
    pub original: Measurement,
    /// The grid, with the last variable changing fastest; or a shard's part of it.
    pub points: Vec<Measurement>,
}

impl Study {
    /// Runs the grid on rayon's current pool. The report is the same for any number of threads.
    pub fn sweep(
        &self,
        options: &SweepOptions,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<SweepReport, ScenarioError> {
        let space = Space::read(self, &options.vary, STEPS)?;
        let queries = self.queries(&options.metrics)?;
        let own_seeds = Some(self.scenario().seeds()).filter(|seeds| seeds.count() > 1);
        let seeds = options.seeds.or(own_seeds).map_or_else(|| SEEDS.parse(), Ok)?;
        check_size(&space, seeds)?;

        let original = self.original()?;
        let grid = space.grid().into_par_iter().map(|point| self.variant(&space, &point));
        // In two steps, so that the error is always the first point's.
        let grid = Result::<Vec<_>, _>::from_iter(grid.collect::<Vec<_>>())?;
        let is_ours = |index| options.shard.is_none_or(|shard| shard.contains(index));
        let ours = (0..).zip(&grid).filter(|&(index, _)| is_ours(index)).map(|(_, point)| point);
        let variants = Vec::from_iter([&original].into_iter().chain(ours));

        let runner = Runner::new(self, &original, &queries, &progress)?;
        runner.begin("sweeping", variants.len() as u64 * seeds.count());
        let runs = runner.run(&variants, seeds.range())?;
        let measure = |n: usize| Measurement::of(variants[n], &runs[n], &runs[0], &queries);

        let metrics = Vec::from_iter(queries.iter().map(MetricQuery::metric_name));
        let all = || [&original].into_iter().chain(&grid);
        let keys = Vec::from_iter(all().map(|variant| &variant.key));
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

    /// With no names, the rig's main figures.
    pub(super) fn queries(&self, names: &[String]) -> Result<Vec<MetricQuery>, ScenarioError> {
        let usual = self.scenario().rig().tuning().reported;
        let mut wanted = indexmap::IndexSet::<&str>::from_iter(names.iter().map(String::as_str));
        wanted.extend(usual.iter().copied().filter(|_| names.is_empty()));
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
