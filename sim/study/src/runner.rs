//! Running variants on seeds: in parallel, and only where the journal has no such run.

use std::{collections::BTreeSet, ops::RangeInclusive, panic::AssertUnwindSafe, sync::Mutex};

use boardbench_config::ScenarioError;
use boardbench_core::{MetricQuery, RunSummary};
use rayon::prelude::*;

use crate::{
    journal::Journal,
    study::{Study, Variant},
};

/// How far a study has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    /// What it is doing, in a word or two.
    pub stage: &'static str,
    /// Runs so far.
    pub done: u64,
    /// Those of them that came from the journal.
    pub reused: u64,
    /// The most that there will be.
    pub total: u64,
}

pub(super) struct Runner<'a> {
    journal: Option<Journal>,
    /// The metrics whose every sample is kept.
    whole: BTreeSet<usize>,
    progress: Mutex<Progress>,
    tell: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Runner<'a> {
    /// Its runs can give these figures, and those that `[expect.overall]` asks about.
    pub(super) fn new(
        study: &Study,
        original: &Variant,
        queries: &[MetricQuery],
        tell: &'a (dyn Fn(Progress) + Sync),
    ) -> Result<Self, ScenarioError> {
        let metrics = original.scenario.vocabulary().metrics.len();
        let open = |folder: &_| Journal::open(folder, &original.key, metrics);
        Ok(Self {
            journal: study.journal.as_deref().map(open).transpose()?,
            whole: queries.iter().filter_map(MetricQuery::needs_samples).collect(),
            progress: Mutex::default(),
            tell,
        })
    }

    pub(super) fn begin(&self, stage: &'static str, total: u64) {
        self.update(|progress| (progress.stage, progress.total) = (stage, total));
    }

    pub(super) fn done(&self) -> u64 {
        self.progress.lock().expect("telling of progress does not panic").done
    }

    /// Each variant's runs, on rayon's current pool. They are the same for any number of threads.
    pub(super) fn run(
        &self,
        variants: &[&Variant],
        seeds: RangeInclusive<u64>,
    ) -> Result<Vec<Vec<RunSummary>>, ScenarioError> {
        let all_seeds = |variant: &&Variant| {
            let scenario = &variant.scenario;
            let asked = scenario
                .overall()
                .names()
                .map(|name| MetricQuery::find(scenario.vocabulary(), name));
            let mut whole = self.whole.clone();
            whole.extend(asked.filter_map(|query| query.ok()?.needs_samples()));
            let seeds = Vec::from_iter(seeds.clone()).into_par_iter().with_max_len(1);
            seeds.map(|seed| self.run_one(variant, seed, &whole)).collect()
        };
        variants.par_iter().with_max_len(1).map(all_seeds).collect()
    }

    fn run_one(
        &self,
        variant: &Variant,
        seed: u64,
        whole: &BTreeSet<usize>,
    ) -> Result<RunSummary, ScenarioError> {
        let key = variant.key.clone() + &String::from_iter(whole.iter().map(|n| format!("+{n}")));
        // An outside program may have changed in ways that no hash of its files would show.
        let journal =
            self.journal.as_ref().filter(|_| variant.scenario.outside_programs().is_empty());
        let known = journal.and_then(|journal| journal.find(&key, seed));
        let is_reused = known.is_some();
        let summary = match known {
            Some(summary) => summary,
            None => {
                let run = std::panic::catch_unwind(AssertUnwindSafe(|| variant.scenario.run(seed)));
                let run = run.map_err(|_| {
                    ScenarioError::new(format!(
                        "boardbench itself failed on seed {seed} with {:?}; this is a bug",
                        variant.changes
                    ))
                })?;
                let summary = RunSummary::of(&run, whole);
                journal.iter().try_for_each(|journal| journal.add(&key, &summary))?;
                summary
            }
        };
        self.update(|progress| {
            progress.done += 1;
            progress.reused += u64::from(is_reused);
        });
        Ok(summary)
    }

    fn update(&self, change: impl FnOnce(&mut Progress)) {
        let mut progress = self.progress.lock().expect("telling of progress does not panic");
        change(&mut progress);
        (self.tell)(*progress);
    }
}
