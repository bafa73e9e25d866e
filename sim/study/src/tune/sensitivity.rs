//! The sensitivity check: whether the winner still passes if the hardware is not as assumed.

use boardbench_config::ScenarioError;
use boardbench_core::{Assumption, MetricQuery, RunSummary, Seeds};

use super::{
    Robustness, SensitivityCase, Standing,
    goal::{BadSeeds, Goal, clearly_misses_overall},
};
use crate::{
    measurement::Measurement,
    numbers::Amount,
    runner::Runner,
    space::look_up,
    study::{Study, Variant},
};

/// An assumption's name, its factor, and the original and the winner with that factor applied.
type Case = (&'static str, f64, [Variant; 2]);

/// Runs the original and the winner on each case, using at most `runs` runs in total.
pub(super) fn check(
    study: &Study,
    runner: &Runner<'_>,
    goal: &Goal,
    queries: &[MetricQuery],
    both: [&Variant; 2],
    (first_seed, runs): (u64, u64),
    warnings: &mut Vec<String>,
) -> Result<Robustness, ScenarioError> {
    let mut cases = Vec::new();
    for &Assumption { name, keys, factors } in study.scenario().rig().tuning().assumptions {
        for &factor in factors {
            let [Some(original), Some(winner)] =
                both.map(|variant| scaled(study, variant, keys, factor))
            else {
                continue;
            };
            match original.and_then(|original| Ok([original, winner?])) {
                Ok(variants) => cases.push((name, factor, variants)),
                Err(error) => warnings.push(format!("{name} x {factor} was not tried: {error}")),
            }
        }
    }
    let seeds = Seeds::starting(first_seed, runs / (2 * cases.len().max(1) as u64));
    let variants: Vec<_> = cases.iter().flat_map(|(.., variants)| variants).collect();
    let runs = runner.run(&variants, seeds.range())?;
    let judge = |((name, factor, variants), runs): (Case, &[Vec<RunSummary>])| {
        let original = goal.measure(&variants[0], &runs[0], &[], queries);
        let winner = goal.measure(&variants[1], &runs[1], &runs[0], queries);
        let standing = standing(goal, &variants, runs, [&original, &winner]);
        SensitivityCase { name: name.to_owned(), factor, standing, original, winner }
    };
    let seeds_needed = goal.seeds_to_show_passing();
    Ok(Robustness {
        seeds,
        seeds_needed,
        cases: cases.into_iter().zip(runs.chunks(2)).map(judge).collect(),
    })
}

/// Multiplies these settings of a variant by `factor`. Returns `None` if all are absent or zero.
fn scaled(
    study: &Study,
    variant: &Variant,
    keys: &[&str],
    factor: f64,
) -> Option<Result<Variant, ScenarioError>> {
    let settings = variant.scenario.settings();
    let change = |key: &&str| {
        let amount = Amount::parse(look_up(&settings, key)?.as_str()?)?;
        (amount.number != 0.0).then(|| format!("{key}={}", amount.times(factor)))
    };
    let more: Vec<_> = keys.iter().filter_map(change).collect();
    let changes = [variant.changes.as_slice(), &more].concat();
    (!more.is_empty()).then(|| study.load(variant.values.clone(), changes))
}

/// Judges one case, claiming no more than its number of seeds can show.
fn standing(
    goal: &Goal,
    variants: &[Variant; 2],
    runs: &[Vec<RunSummary>],
    [original, winner]: [&Measurement; 2],
) -> Standing {
    let bad_seeds = [BadSeeds::of(&runs[0], &[]), BadSeeds::of(&runs[1], &runs[0])];
    let [original_fails, winner_fails] = [0, 1].map(|side| {
        goal.is_shown_to_fail(bad_seeds[side].count(), bad_seeds[side].seeds)
            || clearly_misses_overall(&variants[side].scenario, &runs[side])
    });
    let finishes_enough = winner.cut_short.len() <= goal.allowance(bad_seeds[1].seeds);
    let looks_better = winner.metrics[0].difference.is_some_and(|more| more * goal.sign() < 0.0);
    if winner_fails {
        if original_fails { Standing::BothFail } else { Standing::Fails }
    } else if !(winner.passed && finishes_enough) {
        Standing::Doubtful
    } else if !goal.is_shown_to_pass(bad_seeds[1].count(), bad_seeds[1].seeds) {
        Standing::TooFewSeeds
    } else if goal.is_clearly_better(winner) || !original.passed {
        Standing::Holds
    } else if looks_better {
        Standing::TooFewSeeds
    } else {
        Standing::NoGain
    }
}
