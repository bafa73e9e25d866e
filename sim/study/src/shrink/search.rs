//! Trying drafts in parallel, and keeping the smallest one that fails.

use std::{
    collections::BTreeSet,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use boardbench_core::{Loader, RunResult, Scenario, ShrinkHints, Simulation};
use boardbench_hal::Instant;

use super::{
    draft::{Draft, key},
    failure::Failure,
};
use crate::Progress;

/// How often, in simulated time, a run is checked for having too many moves.
const CHECK_PERIOD: Duration = Duration::from_secs(10);

/// A draft that has been read and run.
#[derive(Clone)]
pub(super) struct Case {
    pub draft: Draft,
    pub scenario: Scenario,
    pub run: RunResult,
}

impl Case {
    /// None if the draft is not a valid scenario, or its game has more than `moves_max` moves.
    pub(super) fn new(loader: &Loader, draft: Draft, moves_max: usize) -> Option<Self> {
        let scenario = read(loader, &draft)?;
        let run = run(&scenario, draft.seed, moves_max)?;
        Some(Self { draft, scenario, run })
    }

    pub(super) fn moves(&self) -> usize {
        self.run.moves.len()
    }

    pub(super) fn hints(&self) -> ShrinkHints {
        self.scenario.rig().shrink_hints(&self.run)
    }

    /// The draft without the keys that decide which moves are played.
    pub(super) fn without_moves(&self) -> Draft {
        let sources = self.hints().move_sources.iter().chain(&["human.moves"]);
        sources.fold(self.draft.clone(), |draft, source| draft.without(&key(source)))
    }
}

fn read(loader: &Loader, draft: &Draft) -> Option<Scenario> {
    loader.parse("shrink", &toml::to_string(&draft.tables).ok()?).ok()
}

/// Runs a seed, but stops early if the game gets too long to be of use. None in that case, or if
/// the simulator panics.
pub(super) fn run(scenario: &Scenario, seed: u64, moves_max: usize) -> Option<RunResult> {
    let run = || {
        let mut simulation = Simulation::new(scenario, seed);
        let mut until = Instant::START;
        while !simulation.is_over() {
            until = until + CHECK_PERIOD;
            simulation.advance_to(until, |_| {});
            if simulation.bench().record().placements.len() > moves_max {
                return None;
            }
        }
        Some(simulation.finish())
    };
    catch_unwind(AssertUnwindSafe(run)).ok().flatten()
}

/// How a draft's game must compare with the best one so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Length {
    Shorter,
    Same,
    NoLonger,
    Any,
}

pub(super) struct Search<'a> {
    loader: Loader,
    pub failure: Failure,
    /// The smallest scenario so far that has the failure.
    pub best: Case,
    /// The stage that progress reports name.
    pub stage: &'static str,
    /// The runs that one thread would have made. Those that other threads began in vain are not
    /// counted, so that the limit is reached at the same point on every computer.
    pub runs: u64,
    runs_max: u64,
    /// Whether any draft was left untried because of that limit.
    pub was_cut_short: bool,
    /// The drafts that were of no use, with the range of moves that they were allowed.
    rejected: BTreeSet<String>,
    on_progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Search<'a> {
    pub(super) fn new(
        loader: Loader,
        failure: Failure,
        best: Case,
        runs_max: u64,
        on_progress: &'a (dyn Fn(Progress) + Sync),
    ) -> Self {
        Self {
            loader,
            failure,
            best,
            stage: "",
            runs: 0,
            runs_max,
            was_cut_short: false,
            rejected: BTreeSet::new(),
            on_progress,
        }
    }

    /// Reads a draft without running it.
    pub(super) fn read(&self, draft: &Draft) -> Option<Scenario> {
        read(&self.loader, draft)
    }

    /// Makes the first draft that has the failure the best, and returns its index.
    pub(super) fn adopt_first(&mut self, drafts: Vec<Draft>, length: Length) -> Option<usize> {
        let (index, case) = self.first_failing(drafts, length)?;
        self.best = case;
        Some(index)
    }

    /// Finds the first draft that has the failure, without adopting it.
    pub(super) fn first_failing(
        &mut self,
        drafts: Vec<Draft>,
        length: Length,
    ) -> Option<(usize, Case)> {
        let now = self.best.moves();
        let moves = match length {
            Length::Shorter => 0..=now.checked_sub(1)?,
            Length::Same => now..=now,
            Length::NoLonger => 0..=now,
            Length::Any => 0..=usize::MAX,
        };
        let name = |draft: &Draft| format!("{moves:?} {draft:?}");
        let drafts = drafts.into_iter().enumerate();
        let (indices, drafts): (Vec<_>, Vec<_>) =
            drafts.filter(|(_, draft)| !self.rejected.contains(&name(draft))).unzip();
        let fails = |failure: &Failure, case: &Case| {
            moves.contains(&case.moves()) && failure.is_in(&case.run)
        };
        let cases = self.run_until(&drafts, *moves.end(), fails);
        for ((index, draft), case) in indices.into_iter().zip(&drafts).zip(cases) {
            match case.filter(|case| fails(&self.failure, case)) {
                Some(case) => return Some((index, case)),
                None => drop(self.rejected.insert(name(draft))),
            }
        }
        None
    }

    /// Runs the drafts on every thread, and returns their cases in order, up to and including the
    /// first that `is_wanted`.
    pub(super) fn run_until(
        &mut self,
        drafts: &[Draft],
        moves_max: usize,
        is_wanted: impl Fn(&Failure, &Case) -> bool + Sync,
    ) -> Vec<Option<Case>> {
        let allowed = usize::try_from(self.runs_max - self.runs).unwrap_or(usize::MAX);
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(drafts.len().min(allowed)));
        let done = AtomicU64::new(self.runs);
        let per_thread = rayon::broadcast(|_| {
            let mut cases = Vec::new();
            loop {
                let index = next.fetch_add(1, Relaxed);
                if index >= end.load(Relaxed) {
                    return cases;
                }
                let case = Case::new(&self.loader, drafts[index].clone(), moves_max);
                let is_last = case.as_ref().is_some_and(|case| is_wanted(&self.failure, case));
                if is_last {
                    end.fetch_min(index + 1, Relaxed);
                }
                cases.push((index, is_last, case));
                let done = done.fetch_add(1, Relaxed) + 1;
                let (stage, total) = (self.stage, self.runs_max);
                (self.on_progress)(Progress { stage, done, reused: 0, total });
            }
        });
        let mut cases: Vec<_> = per_thread.into_iter().flatten().collect();
        cases.sort_by_key(|(index, ..)| *index);
        cases.truncate(end.into_inner());
        self.runs += cases.len() as u64;
        let is_found = cases.last().is_some_and(|(_, is_last, _)| *is_last);
        self.was_cut_short |= !is_found && cases.len() < drafts.len();
        cases.into_iter().map(|(.., case)| case).collect()
    }
}
