//! The samples that a referee gathers.

use super::{Metric, Metrics, Scope, Series, Shape, Statistic};

/// The samples of each of a rig's metrics.
#[derive(Debug, Clone, Default)]
pub struct Measures {
    samples: Vec<(&'static Metric, Vec<f64>)>,
    /// The names of the metrics that cannot be measured, each with the reason.
    unknown: Vec<(&'static str, &'static str)>,
    /// Whether the samples are from more than one run.
    is_pooled: bool,
}

impl Measures {
    /// Starts with no samples, and every total at zero.
    pub fn new(metrics: &'static [Metric]) -> Self {
        let empty = |metric: &Metric| match metric.shape {
            Shape::Total | Shape::Rare => vec![0.0],
            _ => Vec::new(),
        };
        let samples = metrics.iter().map(|metric| (metric, empty(metric))).collect();
        Self { samples, unknown: Vec::new(), is_pooled: false }
    }

    fn samples_mut(&mut self, metric: Metric) -> &mut Vec<f64> {
        let found = self.samples.iter_mut().find(|(known, _)| known.name == metric.name);
        &mut found.expect("the rig lists its metrics").1
    }

    /// Adds a sample. For a total, it adds to the total.
    pub fn add(&mut self, metric: Metric, value: f64) {
        let samples = self.samples_mut(metric);
        match (metric.shape, samples.first_mut()) {
            (Shape::Total | Shape::Rare, Some(total)) => *total += value,
            _ => samples.push(value),
        }
    }

    /// Marks a metric as one that this run cannot measure. An expectation on it fails with `why`.
    pub fn set_unknown(&mut self, metric: Metric, why: &'static str) {
        self.samples_mut(metric).clear();
        self.unknown.push((metric.name, why));
    }

    /// Counts faults of one kind, in `faults` and in `faults.KIND`.
    pub(crate) fn add_faults(&mut self, kind: &str, count: u32) {
        for (metric, samples) in &mut self.samples {
            if metric.name == "faults" || metric.name.strip_prefix("faults.") == Some(kind) {
                samples[0] += f64::from(count);
            }
        }
    }

    /// Each metric's samples, in the order of the rig's list.
    pub(crate) fn series(&self) -> impl Iterator<Item = Series> {
        self.samples.iter().map(|(_, samples)| Series::of(samples.clone()))
    }

    /// The samples of several runs of one scenario, as if they were one run's.
    pub(crate) fn concat<'a>(mut runs: impl Iterator<Item = &'a Self>) -> Self {
        let mut all = runs.next().cloned().unwrap_or_default();
        for run in runs {
            all.is_pooled = true;
            for ((_, samples), (_, more)) in all.samples.iter_mut().zip(&run.samples) {
                samples.extend(more);
            }
        }
        all
    }

    pub(crate) fn pool(&self, scope: Scope) -> Metrics {
        let mut values = Metrics::default();
        for ((metric, _), series) in self.samples.iter().zip(self.series()) {
            let is_unlisted = metric.shape == Shape::Rare && series.max == 0.0;
            let unknown = self.unknown.iter().find(|(name, _)| *name == metric.name);
            for (name, dimension, statistic) in metric.statistics(scope) {
                if let Some(&(_, why)) = unknown {
                    values.unknown.insert(name, why);
                } else if let Some(value) = statistic.pool([&series].into_iter()) {
                    values.unlisted.extend(is_unlisted.then(|| name.clone()));
                    if self.is_pooled && matches!(statistic, Statistic::Sum | Statistic::Count) {
                        values.totals.insert(name.clone());
                    }
                    values.insert(name, dimension, value);
                }
            }
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::metrics! {
    /// A time.
    TIME = "time", TIME, Samples, Lower;
    /// A count.
    JAMS = "jams", NUMBER, Total, Lower;
    }

    fn run(times: impl IntoIterator<Item = u8>, jams: u8) -> Measures {
        let mut measures = Measures::new(ALL);
        for time in times {
            measures.add(TIME, time.into());
        }
        for _ in 0..jams {
            measures.add(JAMS, 1.0);
        }
        measures
    }

    #[test]
    fn a_metric_that_cannot_be_known_is_absent_and_says_why() {
        let mut measures = run([1], 2);
        measures.set_unknown(JAMS, "nothing counts them");
        let values = measures.pool(Scope::Run);
        assert_eq!((values.get("jams"), values.why_absent("jams")), (None, "nothing counts them"));
        assert_eq!(values.get("time.max"), Some(1.0));
    }

    #[test]
    fn no_samples_give_a_count_and_nothing_else() {
        let values = run([], 0).pool(Scope::Run);
        assert_eq!(values.iter().collect::<Vec<_>>(), [("time.count", 0.0), ("jams", 0.0)]);
    }

    #[test]
    fn the_95th_percentile_is_the_nearest_rank() {
        let p95 = |count| run((1..=count).rev(), 0).pool(Scope::Run).get("time.p95");
        assert_eq!([1, 19, 20, 21, 100].map(p95), [1.0, 19.0, 19.0, 20.0, 95.0].map(Some));
    }

    #[test]
    fn seeds_pool_their_samples_and_add_their_totals() {
        let overall =
            Measures::concat([run([1, 2, 3], 1), run([10], 3)].iter()).pool(Scope::Overall);
        let values = ["time.mean", "jams", "jams.mean", "jams.max"].map(|name| overall.get(name));
        assert_eq!(values, [4.0, 4.0, 2.0, 3.0].map(Some));
    }
}
