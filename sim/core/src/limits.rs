//! How much input is accepted. Anything larger is refused before it is run.

use std::time::Duration;

/// The seeds of one scenario in one command.
pub const SEEDS: u64 = 100_000;
pub(crate) const SHARDS: u64 = 1_000;
pub(crate) const FAULTS: usize = 1_000;
/// The items in one list of a fault.
pub(crate) const FAULT_ALTERNATIVES: usize = 400;
/// The combinations of listed settings, in all of a scenario's faults together.
pub(crate) const FAULT_CHOICES: usize = 10_000;
/// The longest single time in a fault or a step, and the most that a script may wait in all.
pub const TIME: Duration = Duration::from_secs(24 * 3600);
/// The size of a recording, and of its events and settings once they are unpacked.
pub(crate) const RECORDING_BYTES: u64 = 256 << 20;
/// The size of a recording's signals, which leaves room in its file for the events.
pub(crate) const SIGNAL_BYTES: usize = 128 << 20;
/// The writes to the debug stream that a run keeps. Later ones are dropped, with a warning.
pub(crate) const PRINTS: usize = 100_000;
pub(crate) const PRINTED_BYTES: usize = 4 << 20;
/// The other events that a run keeps.
pub(crate) const EVENTS: usize = 1_000_000;
