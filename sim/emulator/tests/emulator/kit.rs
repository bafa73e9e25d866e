//! A world with sensors of its own, and an owner who keeps the brick awake.

use std::time::Duration;

use boardbench_core::firmware::FirmwareError;
use boardbench_hal::{
    Instant,
    nxt::{ColourReading, SensorPort},
};
use boardbench_nxt::{BareWorld, Observation, Ports, World};

/// A switch, a colour sensor, a light sensor and an ultrasonic sensor, on inputs 1 to 4.
#[derive(Default)]
pub(crate) struct Kit {
    pub(crate) bare: BareWorld,
    pub(crate) colour: Option<ColourReading>,
    /// For each time that the owner will keep the brick awake, the sleep timer's expected delay.
    pub(crate) taps: Vec<Duration>,
}

impl World for Kit {
    fn ports(&mut self) -> &mut Ports {
        self.bare.ports()
    }

    fn tick(&mut self, _: Instant) {}

    fn light(&mut self, port: SensorPort) -> Option<ColourReading> {
        self.colour.filter(|_| port == SensorPort::S2)
    }

    fn light_sensor(&mut self, port: SensorPort, is_lamp_on: bool) -> Option<u16> {
        (port == SensorPort::S3).then_some(if is_lamp_on { 450 } else { 800 })
    }

    fn distance(&mut self, port: SensorPort) -> Option<u8> {
        (port == SensorPort::S4).then_some(33)
    }

    fn observe(&mut self, _: Instant, _: Observation<'_>) {}

    fn keeps_awake(&mut self, _: Instant, delay: Duration) -> bool {
        self.taps.pop().inspect(|&expected| assert_eq!(delay, expected)).is_some()
    }

    fn program_ended(&mut self, now: Instant, result: Result<(), FirmwareError>) {
        self.bare.program_ended(now, result);
    }

    fn is_over(&self) -> bool {
        self.bare.is_over()
    }

    fn has_events(&self) -> bool {
        self.is_over()
    }
}
