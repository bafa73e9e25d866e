//! Where a ROBOTC program's time went.

use boardbench_robotc::Probe;
use serde::Serialize;

/// One function or task of a ROBOTC program, over a run.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FunctionProfile {
    /// Its name.
    pub name: String,
    /// How often it was called or started.
    pub calls: u64,
    /// Seconds from call to return, with its waits, its callees and the other tasks' turns.
    pub time: f64,
    /// Seconds spent on its own opcodes.
    pub own_time: f64,
}

/// The longest first.
pub(crate) fn profile(probe: &Probe) -> Vec<FunctionProfile> {
    let mut times = probe.function_times();
    times.sort_by_key(|function| std::cmp::Reverse(function.total));
    let profiles = times.into_iter().map(|function| FunctionProfile {
        calls: function.calls,
        time: function.total.as_secs_f64(),
        own_time: function.own.as_secs_f64(),
        name: function.name,
    });
    profiles.collect()
}
