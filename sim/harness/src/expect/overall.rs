//! Expectations on all the seeds of a scenario together.

use boardbench_units::Dimension;

use super::{OVERALL, comparison::Comparison};
use crate::{
    Expectation, Metrics, RunResult, ScenarioError,
    document::Node,
    metrics::{Measures, Scope, figure_names},
    rig::{Rig, Vocabulary},
};

pub(crate) const RATE_PASSED: &str = "rate.passed";

#[derive(Default)]
pub(crate) struct OverallExpectations(Vec<(String, Comparison)>);

type RunTest = Box<dyn Fn(&RunResult) -> bool>;

/// Each share that can be asked about, and the runs that count towards it.
fn rates(known: &Vocabulary) -> Vec<(String, RunTest)> {
    let mut rates: Vec<(String, RunTest)> =
        vec![(RATE_PASSED.to_owned(), Box::new(|run| run.passed))];
    for &outcome in known.outcomes {
        rates.push((format!("rate.{outcome}"), Box::new(move |run| run.outcome == outcome)));
    }
    for &kind in known.violations {
        rates.push((
            format!("rate.{kind}"),
            Box::new(move |run| run.violations.iter().any(|one| one.kind == kind)),
        ));
    }
    rates
}

impl OverallExpectations {
    pub(crate) fn read(expect: &Node, rig: &dyn Rig) -> Result<Self, ScenarioError> {
        let mut known = figure_names(rig.vocabulary().metrics, Scope::Overall);
        known.extend(rates(rig.vocabulary()).into_iter().map(|(name, _)| (name, Dimension::SHARE)));
        let entries = expect
            .entries()?
            .iter()
            .filter_map(|(key, node)| Some((key.strip_prefix(OVERALL)?, node)));
        let read = |(name, node): (&str, &Node)| {
            let unknown = || ScenarioError::unknown("key", name, known.keys()).at(&node.origin);
            Ok((name.to_owned(), Comparison::read(node, *known.get(name).ok_or_else(unknown)?)?))
        };
        entries.map(read).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Asking for a share of the seeds to pass lets the others fail.
    pub(crate) fn tolerate_failures(&self) -> bool {
        self.0.iter().any(|(name, _)| name == RATE_PASSED)
    }

    pub(crate) fn judge(&self, rig: &dyn Rig, runs: &[RunResult]) -> (Metrics, Vec<Expectation>) {
        let mut metrics =
            Measures::pool(runs.iter().map(|run| &run.measures)).figures(Scope::Overall);
        for (name, counts) in rates(rig.vocabulary()) {
            let share = runs.iter().filter(|run| counts(run)).count() as f64 / runs.len() as f64;
            metrics.insert(name, Dimension::SHARE, share);
        }
        let judged = self.judge_figures(|name| metrics.get(name));
        (metrics, judged)
    }

    /// In the order of [`Self::names`].
    pub(crate) fn judge_figures(&self, figure: impl Fn(&str) -> Option<f64>) -> Vec<Expectation> {
        let judge = |(name, wanted): &(String, Comparison)| {
            wanted.judge(&format!("{OVERALL}{name}"), figure(name))
        };
        self.0.iter().map(judge).collect()
    }

    /// The figures that are asked about.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// The least share of passed seeds that will do, to a tenth of a per cent, if one is stated.
    pub(crate) fn pass_rate(&self) -> Option<f64> {
        let (_, wanted) = self.0.iter().find(|(name, _)| name == RATE_PASSED)?;
        (0..=1000).map(|step| f64::from(step) / 1e3).find(|&rate| wanted.holds(rate))
    }
}
