//! What a tuning found, as its JSON spells it.

use boardbench_core::{MetricName, Scenario, Seeds};
use indexmap::IndexMap;
use serde::Serialize;

use crate::{measurement::Measurement, program_text::LineChange, variable::Variable};

/// Which way a metric is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// Less is.
    Minimise,
    /// More is.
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
    /// What was varied.
    pub variables: Vec<Variable>,
    /// What was measured. The first was tuned for.
    pub metrics: Vec<MetricName>,
    /// Which way the first is better.
    pub direction: Direction,
    /// The share of seeds that must pass, and not be cut short.
    pub pass_rate: f64,
    /// Where that share comes from.
    pub pass_rate_basis: RateBasis,
    /// Such as a setting that has no effect.
    pub warnings: Vec<String>,
    /// What came of it.
    pub verdict: Verdict,
    /// How many runs it took.
    pub runs: u64,
    /// All that was tried.
    pub search: SearchLog,
    /// The finalists, on seeds that the search did not use.
    pub trade_off: TradeOff,
    /// Before and after, on seeds that had no part in the choice.
    pub confirmation: Confirmation,
    /// For a confirmed winner, what happens if the assumed hardware figures are off.
    pub robustness: Option<Robustness>,
    /// For a confirmed winner, what to change in a ROBOTC program.
    pub lines: Vec<LineChange>,
    /// The winner's keys that no line of that program holds.
    pub keys_without_line: Vec<String>,
    #[serde(skip)]
    pub(super) tuned: Option<Scenario>,
}

/// Where the share of seeds that must pass comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RateBasis {
    /// It was asked for.
    Given,
    /// The scenario's `rate.passed`.
    Scenario,
    /// The default.
    Default,
    /// Below the default, which the original does not reach.
    Original,
}

/// What came of a tuning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// On fresh seeds the winner holds, and is better by more than chance explains.
    Improved,
    /// It is no better, but holds where the original does not.
    Mended,
    /// It looked better in the search, and fresh seeds did not bear that out.
    Unconfirmed,
    /// Nothing that was tried beats the original.
    NothingBetter,
    /// Nothing that was tried holds, the original included.
    NothingHolds,
}

/// The search.
#[derive(Debug, Clone, Serialize)]
pub struct SearchLog {
    /// Each trial has the first few of these, or all.
    pub seeds: Seeds,
    /// How many combinations of the values there are.
    pub combinations: f64,
    /// Whether each of them was tried.
    pub exhaustive: bool,
    /// In order, without the original.
    pub trials: Vec<Trial>,
}

/// Settings that the search tried.
#[derive(Debug, Clone, Serialize)]
pub struct Trial {
    /// The value of each variable that is not left as written.
    pub values: IndexMap<String, String>,
    /// How many seeds it was given.
    pub seeds: usize,
    /// The metric less the original's, on those.
    pub difference: Option<f64>,
    /// What became of it.
    pub fate: TrialStatus,
    /// Why it was turned down, or could not be used.
    pub objection: Option<String>,
}

/// What became of a trial.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrialStatus {
    /// It held on every seed of the search, and was the best until then.
    Led,
    /// It was no better than the leader, or the runs ran out before that was settled.
    Behind,
    /// It failed too often, cut games short, or missed an overall expectation.
    TurnedDown,
    /// The scenario refuses this combination.
    Unusable,
}

/// The metric against failures.
#[derive(Debug, Clone, Serialize)]
pub struct TradeOff {
    /// The seeds.
    pub seeds: Seeds,
    /// The scenario as written.
    pub original: Measurement,
    /// The search's last leaders, and bolder settings that it turned down; the best metric first.
    pub finalists: Vec<Measurement>,
}

/// Before and after.
#[derive(Debug, Clone, Serialize)]
pub struct Confirmation {
    /// The seeds.
    pub seeds: Seeds,
    /// The scenario as written.
    pub original: Measurement,
    /// The best finalist that holds, if that is not the original.
    pub winner: Option<Measurement>,
}

/// The winner on other hardware.
#[derive(Debug, Clone, Serialize)]
pub struct Robustness {
    /// The seeds of each case.
    pub seeds: Seeds,
    /// The fewest seeds on which a case could be shown to hold. None for a pass rate of 100 %.
    pub seeds_needed: Option<u64>,
    /// One for each assumed figure and direction.
    pub cases: Vec<SensitivityCase>,
}

/// The winner and the original, with one assumed figure off.
#[derive(Debug, Clone, Serialize)]
pub struct SensitivityCase {
    /// Such as `friction`.
    pub name: String,
    /// What that figure was multiplied by.
    pub factor: f64,
    /// How the winner did.
    pub standing: Standing,
    /// Its `changes` have the figures.
    pub original: Measurement,
    /// Against that original.
    pub winner: Measurement,
}

/// How the winner does with a figure off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// The seeds show that it passes as often as asked, and that it is still the better choice.
    Holds,
    /// Nothing speaks against it, and the seeds are too few to show that it holds.
    TooFewSeeds,
    /// It holds, but is no better than the original.
    NoGain,
    /// It passed less often than asked, by no more than chance explains.
    Doubtful,
    /// It does not hold, and the original may.
    Fails,
    /// Neither holds.
    BothFail,
}

impl Robustness {
    /// The runs of a whole tuning that gives each case so many seeds.
    pub fn runs_for(&self, seeds: u64) -> u64 {
        (seeds * 2 * self.cases.len() as u64 * 100).div_ceil(super::stages::DOUBTS_PER_CENT)
    }
}

impl TuneReport {
    /// The winner, if fresh seeds confirmed it.
    pub fn winner(&self) -> Option<&Measurement> {
        self.confirmation.winner.as_ref().filter(|_| self.tuned.is_some())
    }
}
