//! The results of a tuning. They serialise to the command's JSON.

use boardbench_core::{MetricName, Scenario, Seeds};
use indexmap::IndexMap;
use serde::Serialize;

use crate::{measurement::Measurement, program_text::LineChange, variable::Variable};

/// Which way a metric is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// Lower values are better.
    Minimise,
    /// Higher values are better.
    Maximise,
}

/// Everything that one tuning found.
#[derive(Debug, Clone, Serialize)]
pub struct TuneReport {
    /// The version of this layout. Fields may be added within a version.
    pub format: u32,
    /// The release that wrote it.
    pub version: String,
    /// The scenario's path.
    pub scenario: String,
    /// The `--set` changes that are part of the original.
    pub changes: Vec<String>,
    /// The variables that were searched.
    pub variables: Vec<Variable>,
    /// The metrics that were measured. The first is the one that was tuned.
    pub metrics: Vec<MetricName>,
    /// The direction in which the first metric is better.
    pub direction: Direction,
    /// The fraction of seeds that must pass without being cut short.
    pub pass_rate: f64,
    /// The source of `pass_rate`.
    pub pass_rate_basis: RateBasis,
    /// Warnings, for example that a setting has no effect.
    pub warnings: Vec<String>,
    /// The outcome of the tuning.
    pub verdict: Verdict,
    /// The number of runs that it took.
    pub runs: u64,
    /// Everything that the search tried.
    pub search: SearchLog,
    /// The finalists, on seeds that the search did not use.
    pub trade_off: TradeOff,
    /// The original and the winner, on seeds that were not used to choose the winner.
    pub confirmation: Confirmation,
    /// The sensitivity check, if the winner was confirmed.
    pub robustness: Option<Robustness>,
    /// The lines to change in the program's source, if the winner was confirmed.
    pub lines: Vec<LineChange>,
    /// The winner's keys that have no line to change in that program.
    pub keys_without_line: Vec<String>,
    #[serde(skip)]
    pub(super) tuned: Option<Scenario>,
}

/// The source of the required pass rate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RateBasis {
    /// The user gave the rate.
    Given,
    /// The rate is the scenario's `rate.passed`.
    Scenario,
    /// The rate is the default.
    Default,
    /// The default was lowered, because the original does not reach it.
    Original,
}

/// The outcome of a tuning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// On fresh seeds the winner passes, and is better by more than chance explains.
    Improved,
    /// The winner's metric is no better, but it passes where the original fails.
    #[serde(rename = "mended")]
    Fixed,
    /// The winner looked better in the search, but fresh seeds did not confirm that.
    Unconfirmed,
    /// Nothing that was tried beats the original.
    NothingBetter,
    /// Nothing that was tried passes, the original included.
    NothingHolds,
}

/// The record of a search.
#[derive(Debug, Clone, Serialize)]
pub struct SearchLog {
    /// The seeds of the search. Each trial runs on the first few, or on all of them.
    pub seeds: Seeds,
    /// How many combinations of the values there are.
    pub combinations: f64,
    /// Whether each of them was tried.
    pub exhaustive: bool,
    /// The trials in order, not including the original.
    pub trials: Vec<Trial>,
}

/// Settings that the search tried.
#[derive(Debug, Clone, Serialize)]
pub struct Trial {
    /// The value of each variable that was changed.
    pub values: IndexMap<String, String>,
    /// The number of seeds on which it ran.
    pub seeds: usize,
    /// Its metric minus the original's, on those seeds.
    pub difference: Option<f64>,
    /// The outcome of the trial.
    #[serde(rename = "fate")]
    pub status: TrialStatus,
    /// Why it was rejected, or could not be used.
    pub objection: Option<String>,
}

/// The outcome of a trial.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrialStatus {
    /// It passed on the search's full set of seeds, and was the best until then.
    Led,
    /// It was no better than the leader, or the runs ran out before that was settled.
    Behind,
    /// It failed too often, cut games short, or missed an overall expectation.
    TurnedDown,
    /// The scenario refuses this combination.
    Unusable,
}

/// The finalists' results, which show the trade-off between the metric and failures.
#[derive(Debug, Clone, Serialize)]
pub struct TradeOff {
    /// The seeds of this stage.
    pub seeds: Seeds,
    /// The results of the unchanged scenario.
    pub original: Measurement,
    /// The search's most recent leaders, and more aggressive settings that it rejected. The best
    /// metric comes first.
    pub finalists: Vec<Measurement>,
}

/// The original and the winner, compared on fresh seeds.
#[derive(Debug, Clone, Serialize)]
pub struct Confirmation {
    /// The seeds of this stage.
    pub seeds: Seeds,
    /// The results of the unchanged scenario.
    pub original: Measurement,
    /// The best finalist that passes, if that is not the original.
    pub winner: Option<Measurement>,
}

/// The sensitivity check, which runs the winner on hardware that differs from the assumptions.
#[derive(Debug, Clone, Serialize)]
pub struct Robustness {
    /// The seeds of each case.
    pub seeds: Seeds,
    /// The fewest seeds on which a case could be shown to pass. `None` for a pass rate of 100 %.
    pub seeds_needed: Option<u64>,
    /// One case for each hardware assumption and factor.
    pub cases: Vec<SensitivityCase>,
}

/// The winner and the original, with one hardware assumption changed.
#[derive(Debug, Clone, Serialize)]
pub struct SensitivityCase {
    /// The assumption's name, such as `friction`.
    pub name: String,
    /// The factor by which the assumed value was multiplied.
    pub factor: f64,
    /// How the winner did.
    pub standing: Standing,
    /// The original's results. Its `changes` list the scaled values.
    pub original: Measurement,
    /// The winner's results, compared with that original.
    pub winner: Measurement,
}

/// How the winner does when a hardware assumption is changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// The seeds show that it passes as often as asked, and that it is still the better choice.
    Holds,
    /// There is no evidence against it, but too few seeds to show that it passes and is better.
    TooFewSeeds,
    /// It passes, but is no better than the original.
    NoGain,
    /// It passed less often than asked, by no more than chance explains.
    Doubtful,
    /// It fails, and the original may pass.
    Fails,
    /// Both the winner and the original fail.
    BothFail,
}

impl Robustness {
    /// The total runs that a tuning needs in order to give each case this many seeds.
    pub fn runs_for(&self, seeds: u64) -> u64 {
        (seeds * 2 * self.cases.len() as u64 * 100).div_ceil(super::stages::SENSITIVITY_PER_CENT)
    }
}

impl TuneReport {
    /// The winner, if fresh seeds confirmed it.
    pub fn winner(&self) -> Option<&Measurement> {
        self.confirmation.winner.as_ref().filter(|_| self.tuned.is_some())
    }
}
