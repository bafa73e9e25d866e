//! What a rig suggests to `sweep` and `tune`.

/// What is measured, varied and checked for sensitivity by default.
#[derive(Debug, Clone, Copy)]
pub struct TuningDefaults {
    /// The metrics that a sweep reports.
    pub reported: &'static [&'static str],
    /// The metric that tuning optimizes.
    pub goal: &'static str,
    /// The keys of `firmware.set` that are worth searching, each as `--vary` takes it. Leave out
    /// those that only describe the machine, or that trade strength of play for time.
    pub variables: &'static [&'static str],
    /// The number of runs that tuning may use. It is a count and not a time, so that every computer
    /// gets the same result.
    pub runs: u64,
    /// The hardware values that the sensitivity check varies.
    pub assumptions: &'static [Assumption],
}

/// A hardware value that is assumed, and may be wrong.
#[derive(Debug, Clone, Copy)]
pub struct Assumption {
    /// Its name in the report.
    pub name: &'static str,
    /// The settings that hold it. It is skipped in a scenario that has none of them.
    pub keys: &'static [&'static str],
    /// The factors to multiply those settings by. Each factor is one case of the check.
    pub factors: &'static [f64],
}
