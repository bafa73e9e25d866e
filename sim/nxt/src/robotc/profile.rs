//! Where a ROBOTC program's time went.

use boardbench_core::FunctionProfile;
use boardbench_robotc::Probe;

/// Returns each function's profile, with the longest total time first.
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
