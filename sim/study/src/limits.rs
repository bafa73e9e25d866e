//! How large a study may be. Anything larger is refused before it is run.

/// The largest JSON report of a shard, in bytes.
pub(crate) const SHARD_BYTES: u64 = 256 << 20;
/// The most values for one varied key.
pub(crate) const VALUES: usize = 1_000;
/// The most keys that are varied together.
pub(crate) const VARIABLES: usize = 32;
/// The most points in a sweep's grid.
pub(crate) const POINTS: usize = 2_500;
/// The most runs in one sweep or tuning.
pub(crate) const RUNS: u64 = 200_000;
