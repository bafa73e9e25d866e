//! The parts of a JSON report that a comparison needs. Names are kept as text and unknown fields
//! are ignored, so that any release's report of this format can be read.

use std::{collections::BTreeMap, path::Path};

use boardbench_config::{Files, ReadError, decode};
use boardbench_hal::Cell;
use serde::Deserialize;

use crate::{Report, RunResult};

/// The maximum size of a report, in bytes.
const BYTES_MAX: u64 = 1 << 30;

/// Why a file cannot be a baseline.
#[derive(Debug, thiserror::Error)]
pub(super) enum StoredError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("it is not a whole report from `run --json`: {0}")]
    Foreign(#[from] serde_json::Error),
    #[error("it has format {0}, which needs a later release")]
    Newer(u32),
}

#[derive(Debug, Deserialize)]
pub(super) struct StoredReport {
    pub scenarios: Vec<StoredScenario>,
    /// The runs as the file lists them. `read` moves each into its scenario.
    runs: Vec<StoredRun>,
}

#[derive(Debug, Deserialize)]
pub(super) struct StoredScenario {
    pub scenario: String,
    pub metrics: BTreeMap<String, f64>,
    pub settings: serde_json::Value,
    #[serde(skip)]
    pub runs: BTreeMap<u64, StoredRun>,
}

#[derive(Debug, Deserialize)]
pub(super) struct StoredRun {
    scenario: String,
    pub seed: u64,
    pub passed: bool,
    pub outcome: String,
    pub moves: Vec<Cell>,
    pub turns: Vec<StoredTurn>,
    pub violations: Vec<StoredViolation>,
    pub metrics: BTreeMap<String, f64>,
    pub digest: String,
}

#[derive(Debug, Deserialize)]
pub(super) struct StoredTurn {
    pub turn: u32,
    pub human: Option<Cell>,
    pub robot: Option<Cell>,
    pub parked: Option<[i32; 2]>,
    pub scan_time: Option<f64>,
    pub turn_time: Option<f64>,
    pub scan: Vec<StoredReading>,
}

#[derive(Debug, Deserialize)]
pub(super) struct StoredReading {
    pub cell: Cell,
    pub colour: String,
    pub time: f64,
}

#[derive(Debug, Deserialize)]
pub(super) struct StoredViolation {
    pub kind: String,
    pub turn: u32,
}

impl StoredRun {
    /// Converts a result through JSON, so that both sides of a comparison are rounded alike.
    pub(super) fn of(run: &RunResult) -> Self {
        let json = serde_json::to_vec(run).expect("a result is plain data");
        serde_json::from_slice(&json).expect("a result reads back")
    }
}

impl StoredReport {
    pub(super) fn read(path: &Path) -> Result<Self, StoredError> {
        #[derive(Deserialize)]
        struct Heading {
            format: u32,
        }
        let bytes = Files::Disk.read(path, BYTES_MAX)?;
        let text = decode(&bytes);
        let Heading { format } = serde_json::from_str(&text)?;
        if format != Report::FORMAT {
            return Err(StoredError::Newer(format));
        }
        let mut report: Self = serde_json::from_str(&text)?;
        let mut runs = BTreeMap::<_, BTreeMap<_, _>>::new();
        for run in std::mem::take(&mut report.runs) {
            runs.entry(run.scenario.clone()).or_default().insert(run.seed, run);
        }
        report.scenarios.retain_mut(|scenario| {
            runs.remove(&scenario.scenario).map(|runs| scenario.runs = runs).is_some()
        });
        Ok(report)
    }

    /// Describes what the report contains, for an error message.
    pub(super) fn contents(&self) -> String {
        let first = self.scenarios.first().and_then(|scenario| {
            Some((
                &scenario.scenario,
                scenario.runs.keys().next()?,
                scenario.runs.keys().next_back()?,
            ))
        });
        first.map_or("it has no run at all".to_owned(), |(name, first, last)| {
            format!("it begins with {name}, on seeds {first}..{last}")
        })
    }
}
