//! The two sides of the ports: the machine around the brick, and whatever drives it.

use std::{
    cell::{Ref, RefMut},
    time::Duration,
};

use boardbench_core::firmware::FirmwareError;
use boardbench_hal::{
    Instant, Note,
    nxt::{ColourReading, SensorPort},
};

use super::Ports;

/// Neither a client nor a whole image can say that it has ended. This much silence stands for
/// that, once the world [awaits the end](World::awaits_the_end).
pub const END_SILENCE: Duration = Duration::from_secs(3);

/// The machine that a brick is built into, with whoever works it and watches it.
pub trait World {
    /// The brick's hardware.
    fn ports(&mut self) -> &mut Ports;

    /// Advances by one [tick](super::TICK), which ends at `now`.
    fn tick(&mut self, now: Instant);

    /// The latest sample of the colour sensor on this input, if one is plugged in there.
    fn light(&mut self, port: SensorPort) -> Option<ColourReading>;

    /// The converter's level for the light sensor on this input, if one is plugged in there.
    fn light_sensor(&mut self, _port: SensorPort, _is_lamp_on: bool) -> Option<u16> {
        None
    }

    /// What the ultrasonic sensor on this input last measured, if one is plugged in there. It is in
    /// centimetres, and 255 when there is no echo.
    fn distance(&mut self, _port: SensorPort) -> Option<u8> {
        None
    }

    /// What a sensor with no model reads on this input, if a script has said.
    #[inline(always)]
    fn scripted(&self, _port: SensorPort) -> Option<i16> {
        None
    }

    /// Takes note of what the controller's program has just done. A controller need never call it.
    fn observe(&mut self, now: Instant, observation: Observation<'_>);

    /// The brick's sleep timer, of this length, has run out. Says whether it stays on all the same.
    fn keeps_awake(&mut self, _now: Instant, _delay: Duration) -> bool {
        false
    }

    /// Whether the run needs nothing more of the program than that it ends.
    fn awaits_the_end(&self) -> bool {
        false
    }

    /// The program has ended.
    fn program_ended(&mut self, now: Instant, result: Result<(), FirmwareError>);

    /// Whether the run has ended.
    fn is_over(&self) -> bool;

    /// Whether the run has ended, or has events that must be seen before time goes on.
    fn has_events(&self) -> bool;
}

/// Something that drives the ports of a world.
pub trait Controller<W> {
    /// The brick's clock.
    fn now(&self) -> Instant;

    /// Runs its program, and ticks the world, until `until` or until the world has events.
    fn advance(&mut self, until: Instant);

    /// The world that it drives.
    fn world(&self) -> Ref<'_, W>;

    /// The world that it drives, for changing it.
    fn world_mut(&mut self) -> RefMut<'_, W>;

    /// Takes bytes from the brick's serial line, and returns those that go back.
    fn talk(&mut self, _bytes: &[u8]) -> Vec<u8> {
        Vec::new()
    }
}

/// How much a controller tells about its program, beyond what shows at the ports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Telemetry {
    /// It reports nothing.
    None,
    /// It reports each read, and each change of a motor's power. A move may take many of those.
    Reads,
    /// It reports each read, and each move as one command.
    Commands,
}

/// What a controller can tell about its program. It sharpens metrics and messages.
#[derive(Debug, Clone, Copy)]
pub enum Observation<'a> {
    /// The program has had a valid reading from an input.
    SensorRead {
        /// The input.
        port: SensorPort,
        /// Whether it read as a closed switch.
        is_pressed: bool,
        /// Whether a colour sensor gave levels, and not only the brick's name for the colour.
        has_levels: bool,
    },
    /// It has read the brick's own keys.
    KeysRead,
    /// It has said what it means to do.
    Note(Note<'a>),
    /// It is charged this much for thinking.
    Spent(Duration),
    /// It has made some other call, which may have left events at the ports.
    Call,
}
