//! A whole sweep's report, from those of its shards.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use boardbench_config::{Files, ScenarioError, decode, stored};

use crate::{FORMAT, limits, measurement::Measurement, sweep::SweepReport, variable::Variable};

impl SweepReport {
    /// Reads the JSON of every shard.
    pub fn join(shards: &[PathBuf]) -> Result<Self, ScenarioError> {
        let (mut whole, mut points) = (None::<Self>, BTreeMap::new());
        for path in shards {
            let fail = |cause: String| ScenarioError::new(format!("{}: {cause}", path.display()));
            let mut shard = Self::read(path).map_err(fail)?;
            if whole.as_ref().is_some_and(|known| known.id != shard.id) {
                return Err(fail(format!(
                    "it is of another sweep than {}; the scenario, its program, the flags and the \
                     release must be the same in each shard",
                    shards[0].display()
                )));
            }
            for point in std::mem::take(&mut shard.points) {
                let off_grid = || fail("a point is not on its grid".to_owned());
                points.insert(shard.place(&point).ok_or_else(off_grid)?, point);
            }
            whole.get_or_insert(shard);
        }
        let whole = whole.ok_or_else(|| ScenarioError::new("there is nothing to join"))?;
        if points.len() != whole.grid_size() {
            return Err(ScenarioError::new(format!(
                "a shard is missing: these files have {} of the {} points",
                points.len(),
                whole.grid_size()
            )));
        }
        Ok(Self { points: points.into_values().collect(), ..whole })
    }

    fn read(path: &Path) -> Result<Self, String> {
        let bytes = Files::Disk.read(path, limits::SHARD_BYTES).map_err(|why| why.to_string())?;
        let json = decode(&bytes);
        stored::check_json_format(json.as_bytes(), FORMAT).map_err(|error| error.to_string())?;
        let report: Self = serde_json::from_str(&json)
            .map_err(|error| format!("it is not the JSON of a sweep: {error}"))?;
        let is_grid = !report.variables.is_empty() && report.grid_size() > 0;
        is_grid.then_some(report).ok_or_else(|| "it varies nothing".to_owned())
    }

    /// For each variable, which of its values the point has.
    fn place(&self, point: &Measurement) -> Option<Vec<usize>> {
        let index = |variable: &Variable| {
            let value = point.values.get(&variable.key)?;
            variable.values.iter().position(|known| known == value)
        };
        self.variables.iter().map(index).collect()
    }
}
