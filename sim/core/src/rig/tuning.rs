//! What a rig suggests to `sweep` and `tune`.

/// What is measured, varied and doubted where the user does not say.
#[derive(Debug, Clone, Copy)]
pub struct TuningDefaults {
    /// The figures that a sweep reports.
    pub reported: &'static [&'static str],
    /// The figure that a tuning improves.
    pub goal: &'static str,
    /// The keys of `firmware.set` that are worth searching, each as `--vary` takes it. Leave out
    /// those that only describe the machine, or that trade strength of play for time.
    pub variables: &'static [&'static str],
    /// The runs of a tuning. It is a count and not a time, so that every computer finds the same.
    pub runs: u64,
    /// The figures that the sensitivity check varies.
    pub assumptions: &'static [Assumption],
}

/// A figure of the hardware that may be off.
#[derive(Debug, Clone, Copy)]
pub struct Assumption {
    /// Its name in the report.
    pub name: &'static str,
    /// The settings that hold it. It is skipped in a scenario that has none of them.
    pub keys: &'static [&'static str],
    /// What to multiply them by, with a case for each.
    pub factors: &'static [f64],
}
