//! Joining the reports of a sweep's shards into one.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use boardbench_config::{Files, ReadError, ScenarioError, decode, stored};
use boardbench_core::{MetricQuery, RigKind};

use crate::{FORMAT, limits, measurement::Measurement, sweep::SweepReport, variable::Variable};

/// Why a shard's file cannot be joined with the others.
#[derive(Debug, thiserror::Error)]
enum ShardError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Format(#[from] stored::FormatError),
    #[error("it is not the JSON of a sweep: {0}")]
    NotASweep(serde_json::Error),
    #[error("it varies nothing")]
    NoVariables,
    #[error(
        "it is of another sweep than {}; the scenario, its program, the flags and the release must \
         be the same in each shard",
        first.display()
    )]
    OtherSweep { first: PathBuf },
    #[error("a point is not on its grid")]
    OffGrid,
}

impl SweepReport {
    /// Reads each shard's JSON report, and joins them into the report of the whole sweep.
    pub fn join(shards: &[PathBuf], rigs: &[RigKind]) -> Result<Self, ScenarioError> {
        let (mut whole, mut points) = (None::<Self>, BTreeMap::new());
        for path in shards {
            let fail =
                |cause: ShardError| ScenarioError::new(format!("{}: {cause}", path.display()));
            let mut shard = Self::read(path).map_err(fail)?;
            if whole.as_ref().is_some_and(|known| known.id != shard.id) {
                return Err(fail(ShardError::OtherSweep { first: shards[0].clone() }));
            }
            for point in std::mem::take(&mut shard.points) {
                let off_grid = || fail(ShardError::OffGrid);
                points.insert(shard.place(&point).ok_or_else(off_grid)?, point);
            }
            whole.get_or_insert(shard);
        }
        let mut whole = whole.ok_or_else(|| ScenarioError::new("there is nothing to join"))?;
        // That release stored neither which way a metric is better, nor whether it is a total.
        if whole.version == "0.1.0" {
            for metric in &mut whole.metrics {
                let find = |rig: &RigKind| MetricQuery::find((rig.vocabulary)(), &metric.name).ok();
                if let Some(query) = rigs.iter().find_map(find) {
                    *metric = query.metric_name();
                }
            }
        }
        if points.len() != whole.grid_size() {
            return Err(ScenarioError::new(format!(
                "a shard is missing: these files have {} of the {} points",
                points.len(),
                whole.grid_size()
            )));
        }
        Ok(Self { points: points.into_values().collect(), ..whole })
    }

    fn read(path: &Path) -> Result<Self, ShardError> {
        let bytes = Files::Disk.read(path, limits::SHARD_BYTES)?;
        let json = decode(&bytes);
        stored::check_json_format(json.as_bytes(), FORMAT)?;
        let report: Self = serde_json::from_str(&json).map_err(ShardError::NotASweep)?;
        let is_grid = !report.variables.is_empty() && report.grid_size() > 0;
        is_grid.then_some(report).ok_or(ShardError::NoVariables)
    }

    /// Returns the index of the point's value for each variable.
    fn place(&self, point: &Measurement) -> Option<Vec<usize>> {
        let index = |variable: &Variable| {
            let value = point.values.get(&variable.key)?;
            variable.values.iter().position(|known| known == value)
        };
        self.variables.iter().map(index).collect()
    }
}
