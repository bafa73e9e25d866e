//! Limits on the size of a scenario, and on what a run keeps.

use std::time::Duration;

/// The maximum number of seeds for one scenario in one command.
pub const SEEDS: u64 = 100_000;
pub(crate) const SHARDS: u64 = 1_000;
pub(crate) const FAULTS: usize = 1_000;
/// The maximum number of items in one list of a fault.
pub(crate) const FAULT_ALTERNATIVES: usize = 400;
/// The maximum number of combinations of listed settings, over all of a scenario's faults.
pub(crate) const FAULT_CHOICES: usize = 10_000;
/// The longest single time in a fault or a step, and the most that a script may wait in all.
pub const TIME: Duration = Duration::from_secs(24 * 3600);
/// The maximum size of a recording, and of its events and settings once they are unpacked.
pub(crate) const RECORDING_BYTES: u64 = 256 << 20;
/// The maximum size of a recording's signals, which leaves room in its file for the events.
pub(crate) const SIGNAL_BYTES: usize = 128 << 20;
/// The most writes to the debug stream that a run keeps. Later ones are dropped with a warning.
pub(crate) const PRINTS: usize = 100_000;
pub(crate) const PRINTED_BYTES: usize = 4 << 20;
/// The most events of other kinds that a run keeps.
pub(crate) const EVENTS: usize = 1_000_000;
