//! What a recording needs to know of a rig, besides its channels.

use std::any::Any;

/// The parts of a machine that stay the same through a run.
pub trait Layout: Any + Send + Sync {
    /// The layout as it is stored in a recording.
    fn to_json(&self) -> serde_json::Value;

    /// The channels that go into a VCD file.
    fn signals(&self) -> Signals;
}

/// How a rig's channels become the signals of a VCD file.
pub struct Signals {
    /// The nanoseconds in one unit of the file's time.
    pub tick_nanos: u64,
    /// Each wire's bit and name.
    pub wires: Vec<(u8, &'static str)>,
    /// The channel that holds the wires' levels.
    pub wire_channel: usize,
    /// Turns a value of that channel into the wires' levels.
    pub levels: fn(i64) -> u64,
    /// The analogue signals. Each has a name, a channel, and the channel's counts per unit.
    pub reals: Vec<(&'static str, (usize, f64))>,
}
