//! How large a study may be. Anything larger is refused before it is run.

/// The size of the JSON of a sweep's shard.
pub(crate) const SHARD_BYTES: u64 = 256 << 20;
/// The values of one varied key.
pub(crate) const VALUES: usize = 1_000;
/// The keys that are varied together.
pub(crate) const VARIABLES: usize = 32;
/// The points of a sweep's grid.
pub(crate) const POINTS: usize = 2_500;
/// The runs of one sweep, or of one tuning.
pub(crate) const RUNS: u64 = 200_000;
