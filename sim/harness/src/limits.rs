//! How much input is accepted. Anything past these is refused before it is run.

use std::time::Duration;

pub(crate) const FILE_BYTES: u64 = 1 << 20;
/// Files that one scenario may be made of, through `extends`.
pub(crate) const FILES: usize = 64;
/// Parts of a dotted key, and levels of tables and lists.
pub(crate) const NESTING: usize = 16;
pub(crate) const SEEDS: u64 = 100_000;
pub(crate) const SHARDS: u64 = 1_000;
pub(crate) const FAULTS: usize = 1_000;
/// Items in one list of a fault.
pub(crate) const FAULT_ALTERNATIVES: usize = 400;
/// Combinations of listed settings, in all of a scenario's faults together.
pub(crate) const FAULT_CHOICES: usize = 10_000;
/// The longest single time in a fault or a step, and the most that a script may wait in all.
pub(crate) const TIME: Duration = Duration::from_secs(24 * 3600);
/// Of the JSON results that are a baseline.
pub(crate) const REPORT_BYTES: u64 = 1 << 30;
/// Of a log for `fit`.
pub(crate) const LOG_BYTES: u64 = 16 << 20;
pub(crate) const LOG_SECONDS: f64 = 1800.0;
/// Of a recording, and of its events and settings once they are unpacked.
pub(crate) const RECORDING_BYTES: u64 = 256 << 20;
/// Of a recording's signals, which leaves room in its file for the events.
pub(crate) const SIGNAL_BYTES: usize = 128 << 20;
/// What a run keeps of the debug stream. More is dropped, with a warning.
pub(crate) const PRINTS: usize = 100_000;
pub(crate) const PRINTED_BYTES: usize = 4 << 20;
/// What it keeps of other events, likewise.
pub(crate) const EVENTS: usize = 1_000_000;
/// Of the JSON of a sweep's shard.
pub(crate) const SHARD_BYTES: u64 = 256 << 20;
/// Values of one varied key.
pub(crate) const VALUES: usize = 1_000;
/// Keys that are varied together.
pub(crate) const VARIABLES: usize = 32;
/// Of a sweep's grid.
pub(crate) const POINTS: usize = 2_500;
/// Of one sweep, or one tuning.
pub(crate) const RUNS: u64 = 200_000;
