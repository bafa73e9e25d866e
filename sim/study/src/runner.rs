//! Running variants on seeds in parallel, reusing the runs that the journal already has.

use std::{collections::BTreeSet, ops::RangeInclusive, panic::AssertUnwindSafe, sync::Mutex};

use boardbench_config::ScenarioError;
use boardbench_core::{MetricQuery, RunSummary};
use rayon::prelude::*;

use crate::{
    journal::Journal,
    study::{Study, Variant},
};

/// The progress of a study.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    /// The current stage, in a word or two.
    pub stage: &'static str,
    /// The number of runs finished so far.
    pub done: u64,
    /// How many of the finished runs came from the journal.
    pub reused: u64,
    /// An upper bound on the number of runs.
    pub total: u64,
}

pub(super) struct Runner<'a> {
    journal: Option<Journal>,
    /// The indices of the metrics for which every sample is kept.
    sampled_metrics: BTreeSet<usize>,
    progress: Mutex<Progress>,
    on_progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Runner<'a> {
    /// Creates a runner that keeps enough of each run to answer `queries` and `[expect.overall]`.
    pub(super) fn new(
        study: &Study,
        original: &Variant,
        queries: &[MetricQuery],
        on_progress: &'a (dyn Fn(Progress) + Sync),
    ) -> Result<Self, ScenarioError> {
        let metrics = original.scenario.vocabulary().metrics.len();
        let open = |folder: &_| Journal::open(folder, &original.key, metrics);
        Ok(Self {
            journal: study.journal.as_deref().map(open).transpose()?,
            sampled_metrics: queries.iter().filter_map(MetricQuery::needs_samples).collect(),
            progress: Mutex::default(),
            on_progress,
        })
    }

    pub(super) fn begin(&self, stage: &'static str, total: u64) {
        self.update(|progress| (progress.stage, progress.total) = (stage, total));
    }

    pub(super) fn done(&self) -> u64 {
        self.progress.lock().expect("the progress callback does not panic").done
    }

    /// Runs each variant on rayon's current pool. The results do not depend on the thread count.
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
            let mut sampled_metrics = self.sampled_metrics.clone();
            sampled_metrics.extend(asked.filter_map(|query| query.ok()?.needs_samples()));
            let seeds = seeds.clone().collect::<Vec<_>>().into_par_iter().with_max_len(1);
            seeds.map(|seed| self.run_one(variant, seed, &sampled_metrics)).collect()
        };
        variants.par_iter().with_max_len(1).map(all_seeds).collect()
    }

    fn run_one(
        &self,
        variant: &Variant,
        seed: u64,
        sampled_metrics: &BTreeSet<usize>,
    ) -> Result<RunSummary, ScenarioError> {
        let key = variant.key.clone()
            + &sampled_metrics.iter().map(|n| format!("+{n}")).collect::<String>();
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
                let summary = RunSummary::of(&run, sampled_metrics);
                if let Some(journal) = journal {
                    journal.add(&key, &summary)?;
                }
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
        let mut progress = self.progress.lock().expect("the progress callback does not panic");
        change(&mut progress);
        (self.on_progress)(*progress);
    }
}
