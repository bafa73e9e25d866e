//! The firmware between a program and the ports: motor control, sensor modes and mailboxes.

mod i2c;
mod input;
mod mailboxes;
mod outputs;
mod ramp;
mod regulator;
mod requests;
mod stock_motor;

use boardbench_core::firmware::FirmwareError;
use boardbench_hal::{
    Instant,
    nxt::{Button, MotorPort, SensorPort},
};

use self::{i2c::Bus, input::Input, mailboxes::Mailboxes, outputs::Outputs};
pub(crate) use self::{
    input::COUNT_DEBOUNCE,
    ramp::RampedPower,
    stock_motor::{StockCommand, StockMotor, StockRegulation, StockState},
};
use crate::World;

/// A brick's firmware, and the world whose ports it drives.
pub struct Brick<W: ?Sized> {
    outputs: Outputs,
    inputs: [Input; 4],
    buses: [Bus; 4],
    mailboxes: Mailboxes,
    /// The switches and the key as they were after the last tick.
    switches: [bool; 4],
    key: Option<Button>,
    /// Whether any input must be read after each tick, to count changes between light and dark.
    counts_light: bool,
    /// When a key last went down, or the start if none has.
    pub(crate) last_key_press: Instant,
    /// The machine.
    pub world: W,
}

impl<W: World> Brick<W> {
    /// A brick with ROBOTC's motor control.
    pub fn new(world: W) -> Self {
        Self::with_outputs(world, Outputs::robotc())
    }

    /// A brick with the motor control of LEGO's own firmware.
    pub(crate) fn stock(world: W) -> Self {
        Self::with_outputs(world, Outputs::stock())
    }

    fn with_outputs(world: W, outputs: Outputs) -> Self {
        let mut brick = Self {
            outputs,
            inputs: Default::default(),
            buses: Default::default(),
            mailboxes: Mailboxes::default(),
            switches: [false; 4],
            key: None,
            counts_light: false,
            last_key_press: Instant::START,
            world,
        };
        brick.scan_inputs(Instant::START);
        brick
    }
}

impl<W: World + ?Sized> Brick<W> {
    /// Regulates the motors, ticks the world to `now`, and looks at the inputs.
    #[inline(always)]
    pub(crate) fn tick(&mut self, now: Instant) {
        self.outputs.tick(self.world.ports());
        self.world.tick(now);
        let ports = self.world.ports();
        if ports.switches() != self.switches || ports.key != self.key || self.counts_light {
            self.scan_inputs(now);
        }
    }

    #[inline(never)]
    fn scan_inputs(&mut self, now: Instant) {
        let ports = self.world.ports();
        let (switches, key) = (ports.switches(), ports.key);
        if switches != self.switches {
            self.switches = switches;
            for (input, is_closed) in self.inputs.iter_mut().zip(switches) {
                input.set_closed(now, is_closed);
            }
        }
        if std::mem::replace(&mut self.key, key) != key && key.is_some() {
            self.last_key_press = now;
        }
        if self.counts_light {
            for (input, port) in self.inputs.iter_mut().zip(SensorPort::ALL) {
                if input.counts_light_changes() {
                    input.read(now, &mut self.world, port);
                }
            }
        }
    }

    /// Whether this input is a light sensor, or a colour sensor that is used as one.
    pub fn measures_light(&self, port: SensorPort) -> bool {
        self.inputs[port as usize].measures_light()
    }

    /// Brakes the motors, as the brick does when a program ends, and tells the world.
    pub(crate) fn end_program(&mut self, now: Instant, result: Result<(), FirmwareError>) {
        if !self.world.is_over() {
            self.outputs.brake_all(self.world.ports());
            self.world.program_ended(now, result);
        }
    }

    /// An output as LEGO's firmware has it. The brick must be a stock one.
    pub(crate) fn stock_motor(&mut self, port: MotorPort) -> &mut StockMotor {
        &mut self.outputs.stock_motors(self.world.ports()).motors[port as usize]
    }

    /// Zeroes the tacho count and the target of such an output.
    pub(crate) fn reset_stock_tacho(&mut self, port: MotorPort) {
        self.outputs.stock_motors(self.world.ports()).reset_tacho(port as usize);
    }

    /// Gives such an output a command.
    pub(crate) fn command_stock(&mut self, port: MotorPort, command: StockCommand) {
        self.outputs.command_stock(port, command, self.world.ports());
    }
}

#[cfg(test)]
mod tests;
