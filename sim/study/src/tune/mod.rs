//! Tuning: finding the best settings that still pass on some seeds, and confirming them on others.

mod defaults;
mod finalists;
mod goal;
mod report;
mod sampler;
mod search;
mod sensitivity;
mod settings_file;
mod stages;

pub use report::{
    Confirmation, Direction, RateBasis, Robustness, SearchLog, SensitivityCase, Standing, TradeOff,
    Trial, TrialStatus, TuneReport, Verdict,
};

use boardbench_config::{ScenarioError, stored::VERSION};
use boardbench_core::{MetricQuery, RunSummary};

use self::{
    goal::Goal,
    search::{Candidate, Search},
    stages::Stages,
};
use crate::{
    FORMAT,
    measurement::{Measurement, fault_check},
    program_text::ProgramText,
    runner::{Progress, Runner},
    space::Space,
    study::{Study, Variant},
};

/// The most steps in a range that does not give its step.
const STEPS: u32 = 100;

/// The options of a tuning.
#[derive(Debug, Clone, Default)]
pub struct TuneOptions {
    /// The variables, each in the form that `--vary` takes. If this is empty, a built-in program's
    /// default variables are used.
    pub vary: Vec<String>,
    /// The metric to improve, and in which direction. By default it is the rig's main delay.
    pub metric: Option<(Direction, String)>,
    /// The fraction of seeds that must pass. By default it is the scenario's `rate.passed`, or else
    /// 95 %.
    pub pass_rate: Option<f64>,
    /// The most runs to make in total. The default takes about a minute on two cores.
    pub runs: Option<u64>,
    /// The first seed of the search, which also seeds its choices. By default it is 1.
    pub seed: Option<u64>,
}

impl Study {
    /// Searches on rayon's current pool. The report is the same for any number of threads.
    pub fn tune(
        &self,
        options: &TuneOptions,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<TuneReport, ScenarioError> {
        let scenario = self.scenario();
        let (direction, metric) = options
            .metric
            .as_ref()
            .map_or(defaults::metric(scenario), |(direction, name)| (*direction, name));
        let query = MetricQuery::find(scenario.vocabulary(), metric)?;
        let others = self.queries(&[])?.into_iter().filter(|other| other.name != query.name);
        let queries: Vec<_> = [query.clone()].into_iter().chain(others).collect();
        let total = options.runs.unwrap_or(scenario.rig().tuning().runs);
        let stages = Stages::new(total, options.seed.unwrap_or(1))?;
        if options.pass_rate.is_some_and(|rate| !(0.0..=1.0).contains(&rate)) {
            return Err(ScenarioError::new("--pass-rate must be from 0 % to 100 %"));
        }
        let (space, mut warnings) = self.search_space(&options.vary)?;

        let original = self.original()?;
        let runner = Runner::new(self, &original, &queries, &progress)?;
        runner.begin("searching", stages.total);
        let runs = runner.run(&[&original], stages.search.range())?.concat();
        check_faults(&runner, &original, &runs)?;
        let (pass_rate, pass_rate_basis) = Goal::pass_rate(options.pass_rate, scenario, &runs);
        let goal = Goal { query, direction, pass_rate };
        let (point, variant) = (vec![None; space.variables.len()], Some(original.clone()));
        let mut search = Search {
            study: self,
            space: &space,
            runner: &runner,
            goal: &goal,
            seeds: stages.search,
            budget: stages.search_runs,
            candidates: vec![Candidate { point, variant, runs, objection: None }],
            leaders: Vec::new(),
        };
        let exhaustive = search.run()?;
        let has_samples = |candidate: &Candidate| {
            goal.query.value(&candidate.runs.iter().collect::<Vec<_>>()).is_some()
        };
        let originals = &search.candidates[0].runs;
        if !search.candidates.iter().any(has_samples) && originals.iter().all(|run| run.passed()) {
            let ending = originals[0].ending();
            return Err(ScenarioError::new(format!(
                "no run gave a sample of {metric}; the first ended {ending}"
            )));
        }

        runner.begin("comparing finalists", stages.total);
        let (trade_off, winner) = search.compare_finalists(stages.finalists, &queries)?;
        let winner = winner.and_then(|winner| Some((winner.point, winner.variant?)));

        runner.begin("confirming", stages.total);
        let challenger = winner.as_ref().map(|(_, variant)| variant);
        let confirmation = confirm(&runner, &goal, &queries, &original, challenger, &stages)?;
        let verdict = verdict(&goal, &confirmation);
        let winner = winner.filter(|_| matches!(verdict, Verdict::Improved | Verdict::Fixed));

        runner.begin("checking sensitivity", stages.total);
        let check_sensitivity = |(_, winner): &(_, Variant)| {
            let both = [&original, winner];
            sensitivity::check(
                self,
                &runner,
                &goal,
                &queries,
                both,
                stages.sensitivity,
                &mut warnings,
            )
        };
        let robustness = winner.as_ref().map(check_sensitivity).transpose()?;
        let lines = |(point, _): &(_, _)| ProgramText::read(scenario).changes(space.chosen(point));
        let (lines, keys_without_line) = winner.as_ref().map(lines).unwrap_or_default();

        if self.original()?.key != original.key {
            return Err(ScenarioError::new(
                "the scenario or its program was changed during the tuning; start it again",
            ));
        }
        Ok(TuneReport {
            format: FORMAT,
            version: VERSION.to_owned(),
            scenario: scenario.name().to_owned(),
            changes: self.changes(),
            metrics: queries.iter().map(MetricQuery::metric_name).collect(),
            direction,
            pass_rate,
            pass_rate_basis,
            warnings,
            verdict,
            runs: runner.done(),
            search: SearchLog {
                seeds: stages.search,
                combinations: space.size(),
                exhaustive,
                trials: search.trials(),
            },
            trade_off,
            confirmation,
            robustness,
            lines,
            keys_without_line,
            tuned: winner.map(|(_, variant)| variant.scenario),
            variables: space.variables.clone(),
        })
    }

    /// Reads the variables, and returns them with the warnings that their values cause. Each choice
    /// and each end of a range must load with the other variables unchanged, all at their lowest,
    /// or all at their highest.
    fn search_space(&self, vary: &[String]) -> Result<(Space, Vec<String>), ScenarioError> {
        let texts = if vary.is_empty() { defaults::space(self.scenario())? } else { vary.to_vec() };
        let space = Space::read(self.scenario(), &texts, STEPS)?;
        let all = &space.variables;
        let lasts: Vec<_> = all.iter().map(|variable| Some(variable.values.len() - 1)).collect();
        let others = [vec![None; all.len()], vec![Some(0); all.len()], lasts];
        let mut warnings = indexmap::IndexSet::<String>::new();
        for (axis, variable) in all.iter().enumerate() {
            let (key, last) = (&variable.key, variable.values.len() - 1);
            if matches!(key.split('.').next(), Some("expect" | "extends")) {
                let message = format!("--vary {key}: only `sweep` can vary this key");
                return Err(ScenarioError::new(message));
            }
            for index in (0..=last).filter(|&n| variable.numbers.is_none() || n == 0 || n == last) {
                let load = |others: &Vec<_>| {
                    let mut point = others.clone();
                    point[axis] = Some(index);
                    self.variant(&space, &point)
                };
                let elsewhere = || others[1..].iter().find_map(|others| load(others).ok());
                let variant = load(&others[0]).or_else(|error| elsewhere().ok_or(error))?;
                warnings.extend(variant.scenario.rig().warnings());
            }
        }
        Ok((space, warnings.into_iter().collect()))
    }
}

/// Fails if a fault is never triggered, since the tuned settings would not be tested against it.
fn check_faults(
    runner: &Runner<'_>,
    original: &Variant,
    runs: &[RunSummary],
) -> Result<(), ScenarioError> {
    let mut check = fault_check(&original.scenario, runs);
    if !check.failures().is_empty() {
        for run in runner.run(&[original], original.scenario.seeds().range())?.concat() {
            check.add(&run.faults);
        }
    }
    check.failures().first().map_or(Ok(()), |failure| Err(ScenarioError::new(failure.to_string())))
}

fn confirm(
    runner: &Runner<'_>,
    goal: &Goal,
    queries: &[MetricQuery],
    original: &Variant,
    winner: Option<&Variant>,
    stages: &Stages,
) -> Result<Confirmation, ScenarioError> {
    let seeds = stages.confirmation;
    let runs =
        runner.run(&[original].into_iter().chain(winner).collect::<Vec<_>>(), seeds.range())?;
    let measure = |winner: &Variant| {
        let mut measured = goal.measure(winner, &runs[1], &runs[0], queries);
        // A winner that ends before a fault is triggered has avoided it, and `run` would fail it.
        let untriggered = fault_check(&winner.scenario, &runs[1]).failures();
        if untriggered.len() > fault_check(&original.scenario, &runs[0]).failures().len() {
            measured.passed = false;
            measured.expectations.extend(untriggered);
        }
        measured
    };
    let original = goal.measure(original, &runs[0], &[], queries);
    Ok(Confirmation { seeds, original, winner: winner.map(measure) })
}

fn verdict(goal: &Goal, Confirmation { original, winner, .. }: &Confirmation) -> Verdict {
    let Some(winner) = winner else {
        return if original.passed { Verdict::NothingBetter } else { Verdict::NothingHolds };
    };
    let passes_more = winner.pass_rate.difference_interval.is_some_and(|[low, _]| low > 0.0);
    let is_fixed = !original.passed
        && (passes_more || original.expectations.iter().any(|expectation| !expectation.passed));
    let has_samples = |measured: &Measurement| measured.metrics[0].value.is_some();
    let is_fixed = is_fixed || has_samples(winner) && !has_samples(original);
    match winner.passed {
        true if goal.is_clearly_better(winner) => Verdict::Improved,
        true if is_fixed => Verdict::Fixed,
        _ => Verdict::Unconfirmed,
    }
}
