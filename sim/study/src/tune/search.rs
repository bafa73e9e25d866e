//! The search: a race in which settings get more seeds only while they look better than the leader.

use std::collections::BTreeSet;

use boardbench_config::ScenarioError;
use boardbench_core::{RunSummary, Seeds, rounded};
use rayon::prelude::*;

use super::{
    Trial, TrialStatus,
    goal::{BadSeeds, Goal, overall},
    sampler::{Sampler, neighbours},
};
use crate::{
    measurement::Pairs,
    runner::Runner,
    space::{Point, Space},
    study::{Study, Variant},
};

/// The number of trials that start together. It must not depend on the number of cores.
const BATCH: usize = 8;
/// The gain that each changed setting must bring, as a fraction of the metric. This leaves settings
/// that do not matter unchanged.
const GAIN_PER_CHANGE_MIN: f64 = 0.003;
/// How many draws may repeat earlier trials before the sampler counts as exhausted.
const REPEATS: usize = 100;
/// The most trials, however cheap they are, since choosing one gets slower as they accumulate.
const TRIALS_MAX: usize = 3_000;

pub(super) struct Candidate {
    pub point: Point,
    /// `None` if the scenario does not load with these values.
    pub variant: Option<Variant>,
    /// Its runs, on the first few seeds of the search or on all of them.
    pub runs: Vec<RunSummary>,
    pub objection: Option<String>,
}

pub(super) struct Search<'a> {
    pub study: &'a Study,
    pub space: &'a Space,
    pub runner: &'a Runner<'a>,
    pub goal: &'a Goal,
    pub seeds: Seeds,
    /// The search stops before the runner has made more runs than this.
    pub budget: u64,
    /// Every candidate so far. The first is the original, which has run on every seed.
    pub candidates: Vec<Candidate>,
    /// Each candidate that has led, in order.
    pub leaders: Vec<usize>,
}

impl Search<'_> {
    /// Runs the search, and returns whether every combination was tried.
    pub(super) fn run(&mut self) -> Result<bool, ScenarioError> {
        self.judge(0);
        self.leaders.extend(self.candidates[0].objection.is_none().then_some(0));
        let is_small = self.space.size() <= (self.room() / 2) as f64;
        if is_small {
            self.enter(self.space.grid(), usize::MAX)?;
            self.settle()?;
        }
        let mut sampler = Sampler::new(self.space, *self.seeds.range().start());
        let mut fineness = 4;
        while self.room() > 0 {
            let is_late = is_small || 2 * self.runner.done() >= self.budget;
            if !(is_late && self.refine(&mut fineness)?) {
                let ranked: Vec<_> = self.ranked().into_iter().map(|n| self.point(n)).collect();
                let drawn = self.untried(sampler.draw(&ranked).take(REPEATS), BATCH);
                if is_small {
                    break;
                }
                // The estimator can close in on one point long before the budget is spent.
                if self.enter(drawn, BATCH)?.is_empty() && !self.refine(&mut fineness)? {
                    let at_random = self.untried(sampler.draw(&[]).take(REPEATS), BATCH);
                    if self.enter(at_random, BATCH)?.is_empty() {
                        break;
                    }
                }
            }
            self.settle()?;
        }
        Ok(is_small)
    }

    /// Tries the leader's neighbours, in finer steps as the coarse ones are used up, and then all
    /// their gains together. Returns false if there is no neighbour left to try.
    fn refine(&mut self, fineness: &mut usize) -> Result<bool, ScenarioError> {
        let leader = self.reference();
        let centre = self.point(leader).clone();
        let longest =
            self.space.variables.iter().map(|variable| variable.values.len()).max().unwrap_or(0);
        let entered = loop {
            let entered = self.enter(neighbours(self.space, &centre, *fineness), usize::MAX)?;
            match entered.is_empty() {
                true if *fineness < longest => *fineness *= 2,
                true => return Ok(false),
                false => break entered,
            }
        };
        let mut gains: Vec<_> = entered.filter(|&n| self.contends(n)).collect();
        gains.sort_by(|&a, &b| self.lag(b).total_cmp(&self.lag(a)));
        let mut together = centre.clone();
        for point in gains.into_iter().map(|n| self.point(n)) {
            for axis in (0..centre.len()).filter(|&axis| point[axis] != centre[axis]) {
                together[axis] = point[axis];
            }
        }
        self.enter(vec![together], 1)?;
        Ok(true)
    }

    /// Runs new points on their first seeds, as far as the budget allows, and returns their
    /// indices.
    fn enter(
        &mut self,
        points: Vec<Point>,
        most: usize,
    ) -> Result<std::ops::Range<usize>, ScenarioError> {
        let (study, space, start) = (self.study, self.space, self.candidates.len());
        let load = |point: Point| {
            let variant = study.variant(space, &point);
            let objection = variant.as_ref().err().map(ToString::to_string);
            Candidate { point, variant: variant.ok(), runs: Vec::new(), objection }
        };
        let points = self.untried(points.into_iter(), most.min(self.room()));
        self.candidates.par_extend(points.into_par_iter().map(load));
        let entered = start..self.candidates.len();
        self.extend(entered.clone().collect(), self.first_seeds())?;
        Ok(entered)
    }

    /// Gives the most promising candidate more seeds, until none looks better than the leader.
    fn settle(&mut self) -> Result<(), ScenarioError> {
        let all = self.seeds.count() as usize;
        loop {
            let contenders = (1..self.candidates.len()).filter(|&n| self.contends(n));
            let lags = contenders.filter(|n| !self.leaders.contains(n)).map(|n| (self.lag(n), n));
            let Some((_, best)) = lags.min_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(()) };
            let played = self.candidates[best].runs.len();
            if played == all {
                self.leaders.push(best);
            } else if self.runner.done() + (all - played) as u64 <= self.budget {
                self.extend(vec![best], all.min(3 * played))?;
            } else {
                return Ok(());
            }
        }
    }

    /// Runs these candidates until each has `seeds` runs. They must have equally many so far.
    fn extend(&mut self, mut numbers: Vec<usize>, seeds: usize) -> Result<(), ScenarioError> {
        numbers.retain(|&n| self.candidates[n].variant.is_some());
        let Some(played) = numbers.first().map(|&n| self.candidates[n].runs.len()) else {
            return Ok(());
        };
        let variants = numbers.iter().filter_map(|&n| self.candidates[n].variant.as_ref());
        let first = self.seeds.range().start() + played as u64;
        let more = Seeds::starting(first, (seeds - played) as u64);
        let runs = self.runner.run(&variants.collect::<Vec<_>>(), more.range())?;
        for (number, runs) in numbers.into_iter().zip(runs) {
            self.candidates[number].runs.extend(runs);
            self.judge(number);
        }
        Ok(())
    }

    /// Rejects a candidate as soon as its runs so far justify that.
    fn judge(&mut self, number: usize) {
        let Candidate { variant: Some(variant), runs, .. } = &self.candidates[number] else {
            return;
        };
        let (goal, all) = (self.goal, self.originals());
        let (originals, bad_seeds) = (&all[..runs.len()], BadSeeds::of(runs, all));
        // The best of many candidates has probably been lucky, so the search is stricter than the
        // confirmation. It allows half as many failures, unless the original itself needs more.
        let allowance = goal.allowance(all.len());
        let allowance = allowance.min(BadSeeds::of(all, &[]).failed.max(allowance / 2));
        let beyond_original = bad_seeds.count().saturating_sub(BadSeeds::of(originals, &[]).failed);
        let objection = if runs.len() == all.len() {
            goal.objection(&variant.scenario, runs, all, allowance)
        } else if bad_seeds.count() > allowance
            || goal.is_shown_to_fail(beyond_original, runs.len())
        {
            Some(Goal::failure_reason(bad_seeds, runs))
        } else {
            // A subset of the seeds is representative only if the original passes on it.
            let judged = overall(&variant.scenario, runs).into_iter();
            let mut pairs = judged.zip(overall(&variant.scenario, originals));
            let unmet = pairs.find(|(own, original)| !own.passed && original.passed);
            unmet.filter(|_| 4 * runs.len() >= all.len()).map(|(own, _)| own.key)
        };
        self.candidates[number].objection = objection;
    }

    /// How much worse than the leader a candidate looks, as a fraction of the metric.
    pub(super) fn lag(&self, number: usize) -> f64 {
        self.lag_behind(&self.candidates[number], &self.candidates[self.reference()])
    }

    /// How much worse `own` looks than `other`, as a fraction of the metric. `other` must have at
    /// least as many runs.
    pub(super) fn lag_behind(&self, own: &Candidate, other: &Candidate) -> f64 {
        let (query, pairs) = (&self.goal.query, Pairs::all(&own.runs, &other.runs));
        let Some(value) = query.value(&pairs.own) else { return f64::INFINITY };
        let Some(theirs) = query.value(&pairs.others) else { return f64::NEG_INFINITY };
        let difference = self.goal.difference(&own.runs, &other.runs).unwrap_or(value - theirs);
        let changes = |candidate: &Candidate| candidate.point.iter().flatten().count() as f64;
        self.goal.sign() * difference / if theirs == 0.0 { 1.0 } else { theirs.abs() }
            + GAIN_PER_CHANGE_MIN * (changes(own) - changes(other))
    }

    fn contends(&self, number: usize) -> bool {
        let bar = if self.leaders.is_empty() { f64::INFINITY } else { 0.0 };
        self.candidates[number].objection.is_none() && self.lag(number) < bar
    }

    /// Ranks the candidates: those that pass by their metric, then the rest by their failure rate.
    pub(super) fn ranked(&self) -> Vec<usize> {
        let key = |number: usize| {
            let Candidate { runs, objection, .. } = &self.candidates[number];
            let bad = BadSeeds::of(runs, self.originals()).count() as f64;
            let fraction = if runs.is_empty() { 1.0 } else { bad / runs.len() as f64 };
            (if objection.is_some() { 1.0 + fraction } else { 0.0 }, self.lag(number), number)
        };
        let mut keys: Vec<_> = (0..self.candidates.len()).map(key).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        keys.into_iter().map(|(.., number)| number).collect()
    }

    pub(super) fn trials(&self) -> Vec<Trial> {
        let trial = |(number, candidate): (usize, &Candidate)| Trial {
            values: self.space.values(&candidate.point),
            seeds: candidate.runs.len(),
            difference: self.goal.difference(&candidate.runs, self.originals()).map(rounded),
            status: match candidate {
                Candidate { variant: None, .. } => TrialStatus::Unusable,
                Candidate { objection: Some(_), .. } => TrialStatus::TurnedDown,
                _ if self.leaders.contains(&number) => TrialStatus::Led,
                _ => TrialStatus::Behind,
            },
            objection: candidate.objection.clone(),
        };
        self.candidates.iter().enumerate().skip(1).map(trial).collect()
    }

    /// Returns the first `most` points that are new. A value equal to the original's becomes
    /// `None`.
    fn untried(&self, points: impl Iterator<Item = Point>, most: usize) -> Vec<Point> {
        let mut seen: BTreeSet<_> =
            self.candidates.iter().map(|candidate| candidate.point.clone()).collect();
        let originals: Vec<_> =
            self.space.variables.iter().map(|variable| variable.original_index()).collect();
        let plain = |point: Point| {
            let unless_original = |(index, original): (Option<usize>, &Option<usize>)| {
                index.filter(|_| index != *original)
            };
            point.into_iter().zip(&originals).map(unless_original).collect::<Point>()
        };
        points.map(plain).filter(|point| seen.insert(point.clone())).take(most).collect()
    }

    /// How many more trials can start while leaving enough runs to take one through every seed.
    fn room(&self) -> usize {
        let spare = self.budget.saturating_sub(self.runner.done() + self.seeds.count()) as usize;
        (spare / self.first_seeds()).min(TRIALS_MAX.saturating_sub(self.candidates.len()))
    }

    /// The number of seeds that a new trial gets. Two settings play much the same game on a seed,
    /// so very few seeds are enough to tell their times apart.
    fn first_seeds(&self) -> usize {
        (self.seeds.count() as usize / if self.goal.query.is_coarse() { 3 } else { 24 }).max(2)
    }

    fn reference(&self) -> usize {
        self.leaders.last().copied().unwrap_or(0)
    }

    fn point(&self, number: usize) -> &Point {
        &self.candidates[number].point
    }

    fn originals(&self) -> &[RunSummary] {
        &self.candidates[0].runs
    }
}
