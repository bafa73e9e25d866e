//! A brick with nothing built around it.

use std::time::Duration;

use boardbench_core::{EventLog, firmware::FirmwareError};
use boardbench_hal::{
    Instant,
    nxt::{Button, ColourReading, SensorPort},
};

use super::{Observation, Ports, TICK, World};

/// How long a key is held.
const HOLD: Duration = Duration::from_millis(200);

/// The default battery, three free motors, and no sensor.
pub struct BareWorld {
    /// The brick's hardware.
    pub ports: Ports,
    /// The events that the brick has produced.
    pub log: EventLog,
    /// The keys to press, and when.
    pub(crate) presses: Vec<(Button, Instant)>,
    /// The torque against each motor, in newton metres.
    pub(crate) loads: [f64; 3],
    pub(crate) ending: Option<Result<(), FirmwareError>>,
}

impl Default for BareWorld {
    fn default() -> Self {
        let (battery, motor, loads) = Default::default();
        Self {
            ports: Ports::new(&battery, &motor, loads, TICK.as_secs_f64()),
            log: EventLog::default(),
            presses: Vec::new(),
            loads: [0.0; 3],
            ending: None,
        }
    }
}

impl World for BareWorld {
    fn ports(&mut self) -> &mut Ports {
        &mut self.ports
    }

    fn tick(&mut self, now: Instant) {
        let down = self.presses.iter().find(|&&(_, from)| (from..from + HOLD).contains(&now));
        self.ports.key = down.map(|&(key, _)| key);
        let supply = self.ports.update_supply();
        for (motor, load) in self.ports.motors.iter_mut().zip(self.loads) {
            motor.step(supply, load);
        }
    }

    fn light(&mut self, _: SensorPort) -> Option<ColourReading> {
        None
    }

    fn observe(&mut self, now: Instant, _: Observation<'_>) {
        for event in self.ports.take_events() {
            self.log.add(now, event.into());
        }
    }

    fn program_ended(&mut self, _: Instant, result: Result<(), FirmwareError>) {
        self.ending = Some(result);
    }

    fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    fn has_events(&self) -> bool {
        self.is_over() || !self.log.is_empty()
    }
}
