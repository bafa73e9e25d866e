//! Which settings to try next.

use optimizer::{
    distribution::{CategoricalDistribution, Distribution, IntDistribution},
    param::ParamValue,
    parameter::ParamId,
    sampler::{CompletedTrial, Sampler as _, TpeSampler},
};

use crate::{
    space::{Point, Space},
    variable::Variable,
};

/// The number of trials that are drawn at random before the estimator starts to learn.
const RANDOM_TRIALS: usize = 12;
/// The fraction of trials that count as good.
const GOOD_FRACTION: f64 = 0.2;

/// A tree-structured Parzen estimator, which draws each value from where the good trials had it.
pub(super) struct Sampler<'a> {
    space: &'a Space,
    estimator: TpeSampler,
    draws: u64,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(space: &'a Space, seed: u64) -> Self {
        let builder =
            TpeSampler::builder().n_startup_trials(RANDOM_TRIALS).gamma(GOOD_FRACTION).seed(seed);
        Self { space, estimator: builder.build().expect("the fraction is below one"), draws: 0 }
    }

    /// Returns an endless series of points. `ranked` has the trials so far, the best first.
    pub(super) fn draw(&mut self, ranked: &[&Point]) -> impl Iterator<Item = Point> {
        // The `optimizer` crate tells variables apart by their ranges, which two motor powers would
        // share. So each variable has its own history.
        let axes = self.space.variables.iter().enumerate();
        let axes: Vec<_> = axes.map(|(n, variable)| Axis::new(variable, n, ranked)).collect();
        std::iter::repeat_with(move || {
            self.draws += 1;
            let draw = |axis: &Axis| match self.estimator.sample(
                &axis.distribution,
                self.draws,
                &axis.history,
            ) {
                ParamValue::Int(index) => index as usize,
                ParamValue::Categorical(index) => index,
                ParamValue::Float(_) => unreachable!("no distribution is of floats"),
            };
            axes.iter().map(|axis| Some(draw(axis))).collect()
        })
    }
}

struct Axis {
    distribution: Distribution,
    history: Vec<CompletedTrial>,
}

impl Axis {
    fn new(variable: &Variable, number: usize, ranked: &[&Point]) -> Self {
        let (count, id) = (variable.values.len(), ParamId::new());
        let (distribution, value): (_, fn(usize) -> ParamValue) = if variable.numbers.is_some() {
            let high = count as i64 - 1;
            let range = IntDistribution { low: 0, high, log_scale: false, step: None };
            (Distribution::Int(range), |index| ParamValue::Int(index as i64))
        } else {
            let choices = CategoricalDistribution { n_choices: count };
            (Distribution::Categorical(choices), ParamValue::Categorical)
        };
        let original = variable.original_index();
        let history = (0..).zip(ranked).filter_map(|(rank, point)| {
            let values = [(id, value(point[number].or(original)?))].into();
            let distributions = [(id, distribution.clone())].into();
            Some(CompletedTrial::new(rank, values, distributions, [].into(), rank as f64))
        });
        Self { history: history.collect(), distribution }
    }
}

/// The points that differ from `centre` in one variable: reset to the original, set to another
/// choice, or moved by about one part in `fineness` of its range.
pub(super) fn neighbours(space: &Space, centre: &Point, fineness: usize) -> Vec<Point> {
    let mut found = Vec::new();
    for (number, variable) in space.variables.iter().enumerate() {
        let count = variable.values.len();
        let stride = (count / fineness).max(1);
        let others = match centre[number].or(variable.original_index()) {
            _ if variable.numbers.is_none() => (0..count).collect(),
            Some(index) => vec![index.saturating_sub(stride), (index + stride).min(count - 1)],
            None => vec![0, count / 2, count - 1],
        };
        for index in [None].into_iter().chain(others.into_iter().map(Some)) {
            let mut point = centre.clone();
            point[number] = index;
            found.push(point);
        }
    }
    found
}
