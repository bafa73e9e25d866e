//! The brick: its parts, and the pass that it makes over its motors each millisecond.

mod requests;

use std::time::Duration;

use boardbench_hal::{
    Instant,
    nxt::{Button, Drive, MotorPort, RunState, SensorPort, Travel},
};

use super::{
    BatterySettings, BrickSettings, Load, Motor, MotorSettings, RegulatorKind, Screen,
    input::Input,
    mailboxes::Mailboxes,
    regulator::{Feedback, Regulator},
    speaker::Speaker,
    stock::{self, StockMotor, StockOrder},
};

/// The time from one pass of the brick's firmware to the next.
pub const PASS: Duration = Duration::from_millis(1);

/// Something that the program made the brick do.
#[derive(Debug, Clone, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum BrickEvent {
    /// A motor was given another power, or a new distance to go.
    Motor { port: MotorPort, power: i8, counts: Option<u32> },
    /// A line of the screen now has other text.
    Text { line: u8, text: String },
    /// A sound was queued.
    Sound(String),
    /// Text for the debug stream.
    Print(String),
}

/// An NXT brick with three motors.
pub struct Brick {
    pub(crate) motors: [Motor; 3],
    outputs: [Output; 3],
    /// Once it is spoken to as a stock brick, these drive the motors in the regulators' place.
    stock: Option<Box<[StockMotor; 3]>>,
    inputs: [Input; 4],
    battery_resistance: f64,
    pub(crate) battery_voltage: f64,
    supply: f64,
    button: Option<Button>,
    screen: Screen,
    speaker: Speaker,
    mailboxes: Mailboxes,
    pub(crate) events: Vec<BrickEvent>,
}

struct Output {
    regulator: Regulator,
    /// Whether the regulator has anything to do in a pass.
    awake: bool,
    power: i8,
    duty: f64,
    zero: i32,
}

impl Brick {
    pub(crate) fn new(
        settings: &BrickSettings,
        battery: &BatterySettings,
        motor: &MotorSettings,
        loads: [Load; 3],
    ) -> Self {
        Self {
            motors: loads.map(|load| Motor::new(motor, load, settings.step.0)),
            outputs: std::array::from_fn(|index| Output {
                regulator: match settings.regulator {
                    RegulatorKind::RobotC => Regulator::new(index),
                },
                awake: false,
                power: 0,
                duty: 0.0,
                zero: 0,
            }),
            stock: None,
            inputs: Default::default(),
            battery_resistance: battery.resistance.0,
            battery_voltage: battery.voltage.0,
            supply: battery.voltage.0,
            button: None,
            screen: Screen::default(),
            speaker: Speaker::default(),
            mailboxes: Mailboxes::default(),
            events: Vec::new(),
        }
    }

    /// What the screen shows.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// Holds one of the brick's keys down, or lets go.
    pub fn hold(&mut self, button: Option<Button>) {
        self.button = button;
    }

    /// The key that is down.
    #[inline]
    pub fn held_key(&self) -> Option<Button> {
        self.button
    }

    /// Whether this input is a colour sensor that is used as a light sensor.
    #[inline]
    pub fn measures_light(&self, port: SensorPort) -> bool {
        self.inputs[port as usize].measures_light()
    }

    /// Whether this input counts changes between light and dark, and so must be read at each sample.
    #[inline]
    pub fn counts_light_changes(&self, port: SensorPort) -> bool {
        self.inputs[port as usize].counts_light_changes()
    }

    /// Whether the value on this input is a colour's code.
    pub fn names_colours(&self, port: SensorPort) -> bool {
        self.inputs[port as usize].names_colours()
    }

    /// Whether every motor turns at less than this many degrees a second.
    #[inline]
    pub fn is_slower_than(&self, speed: f64) -> bool {
        self.motors.iter().all(|motor| motor.speed().abs() < speed)
    }

    /// What the brick does when a program ends.
    pub fn brake_all(&mut self) {
        for port in MotorPort::ALL {
            match self.stock {
                Some(_) => self.order_stock(port, StockOrder::BRAKE),
                None => self.drive(port, Drive::BRAKE),
            }
        }
    }

    /// An output as LEGO's firmware has it. From the first call on, that firmware has the motors.
    pub fn stock(&mut self, port: MotorPort) -> &mut StockMotor {
        let motor = &mut self.stock.get_or_insert_default()[port as usize];
        motor.count(self.motors[port as usize].count());
        motor
    }

    /// Gives such an output an order.
    pub fn order_stock(&mut self, port: MotorPort, order: StockOrder) {
        self.stock(port).obey(order);
        self.outputs[port as usize].awake = true;
        self.report_stock(port, Some(order.limit).filter(|&limit| limit > 0));
    }

    pub(crate) fn is_stock(&self) -> bool {
        self.stock.is_some()
    }

    fn report_stock(&mut self, port: MotorPort, counts: Option<u32>) {
        let power = self.stock(port).ordered_power();
        if std::mem::replace(&mut self.outputs[port as usize].power, power) != power {
            self.events.push(BrickEvent::Motor { port, power, counts });
        }
    }

    fn pass_stock(&mut self) {
        MotorPort::ALL.into_iter().for_each(|port| _ = self.stock(port));
        self.stock.iter_mut().for_each(|motors| stock::pass(motors));
        for port in MotorPort::ALL {
            let motor = self.stock(port);
            let (awake, (duty, stop)) = (motor.is_awake(), motor.output());
            let output = &mut self.outputs[port as usize];
            (output.awake, output.duty) = (awake, duty);
            self.motors[port as usize].power(duty * 0.01, stop);
            self.report_stock(port, None);
        }
    }

    pub(crate) fn set_contact(&mut self, now: Instant, port: SensorPort, closed: bool) {
        self.inputs[port as usize].set_closed(now, closed);
    }

    #[inline]
    pub(crate) fn is_powered(&self, port: MotorPort) -> bool {
        self.outputs[port as usize].awake
    }

    pub(crate) fn duty(&self, port: MotorPort) -> f64 {
        self.outputs[port as usize].duty / 100.0
    }

    /// Whether a pass, and a step of the motors, would change nothing.
    #[inline]
    pub(crate) fn is_at_rest(&self) -> bool {
        !self.outputs.iter().any(|output| output.awake) && self.motors.iter().all(Motor::is_at_rest)
    }

    #[inline]
    pub(crate) fn pass(&mut self) {
        if self.is_stock() {
            return self.pass_stock();
        }
        let feedback = self.feedback();
        for (output, motor) in self.outputs.iter_mut().zip(&mut self.motors) {
            if output.awake {
                let (duty, stop) = output.regulator.pass(&feedback);
                output.awake = output.regulator.state() != RunState::Idle;
                output.duty = duty;
                motor.power(duty * 0.01, stop);
            }
        }
    }

    /// Works out the voltage at the motors.
    #[inline]
    pub(crate) fn sag(&mut self) -> f64 {
        if self.outputs.iter().all(|output| output.duty == 0.0) {
            self.supply = self.battery_voltage;
            return self.supply;
        }
        self.supply = Motor::supply(&self.motors, self.battery_voltage, self.battery_resistance);
        self.supply
    }

    #[inline]
    pub(crate) fn supply(&self) -> f64 {
        self.supply
    }

    fn drive(&mut self, port: MotorPort, drive: Drive) {
        let feedback = self.feedback();
        let output = &mut self.outputs[port as usize];
        let power = drive.power.clamp(-100, 100);
        let counts = match drive.travel {
            Travel::Counts(counts) if power != 0 => Some(counts),
            _ => None,
        };
        let running = output.regulator.state() == RunState::Running;
        if counts.is_some() || power != if running { output.power } else { 0 } {
            self.events.push(BrickEvent::Motor { port, power, counts });
        }
        output.regulator.order(drive, &feedback);
        (output.awake, output.power) = (true, power);
    }

    #[inline]
    fn feedback(&self) -> [Feedback; 3] {
        std::array::from_fn(|index| Feedback {
            count: self.motors[index].count(),
            duty: self.outputs[index].duty,
        })
    }
}

#[cfg(test)]
mod tests;
