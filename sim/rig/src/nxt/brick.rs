//! The brick: it answers the HAL, and makes a pass over its motors each millisecond.

use std::time::Duration;

use boardbench_hal::{
    Instant,
    nxt::{
        Button, ColourReading, Drive, Error, MotorPort, MotorState, Regulation, Reply, Request,
        RunState, SensorPort, Travel,
    },
};

use super::{
    BatterySettings, BrickSettings, Load, Motor, MotorSettings, Screen,
    input::Input,
    mailboxes::Mailboxes,
    regulator::{Feedback, Regulator},
    speaker::Speaker,
    stock::{self, StockMotor, StockOrder},
};

/// The time from one pass of the brick's firmware to the next.
pub const PASS: Duration = Duration::from_millis(1);

/// One step of the battery's 10-bit reading.
const MILLIVOLTS_PER_COUNT: f64 = 13.848;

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
    regulator: Box<dyn Regulator>,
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
                regulator: settings.regulator.build(index),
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
                let next = output.regulator.pass(&feedback);
                output.awake = output.regulator.state() != RunState::Idle;
                output.duty = next.duty;
                motor.power(next.duty * 0.01, next.stop);
            }
        }
    }

    /// Works out the voltage at the motors. Solved with their currents, so that it cannot ring.
    #[inline]
    pub(crate) fn sag(&mut self) -> f64 {
        if self.outputs.iter().all(|output| output.duty == 0.0) {
            self.supply = self.battery_voltage;
            return self.supply;
        }
        let demands = self.motors.iter().map(Motor::demand);
        let (conductance, offset) =
            demands.fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        let inner = self.battery_resistance;
        self.supply = (self.battery_voltage + inner * offset) / (1.0 + inner * conductance);
        self.supply
    }

    #[inline]
    pub(crate) fn supply(&self) -> f64 {
        self.supply
    }

    /// Answers every request but those about time and notes, which are the caller's.
    #[inline]
    pub(crate) fn serve(
        &mut self,
        now: Instant,
        request: &Request<'_>,
        light: impl FnOnce(SensorPort) -> Option<ColourReading>,
    ) -> Result<Reply, Error> {
        Ok(match *request {
            Request::ReadSensor(port) => {
                Reply::Sensor(self.inputs[port as usize].read(now, || light(port)))
            }
            Request::ReadColour(port) => Reply::Colour(
                self.inputs[port as usize].reads_colour(now).then(|| light(port)).flatten(),
            ),
            Request::ReadMotor(port) => {
                let output = &self.outputs[port as usize];
                Reply::Motor(MotorState {
                    count: self.motors[port as usize].count().wrapping_sub(output.zero),
                    state: output.regulator.state(),
                    duty: output.duty as i8,
                })
            }
            Request::ReadButton => Reply::Button(self.button),
            Request::ReadBattery => {
                let counts = (self.supply * 1000.0 / MILLIVOLTS_PER_COUNT).floor();
                Reply::Millivolts((counts * MILLIVOLTS_PER_COUNT) as u16)
            }
            Request::ReadSoundQueue => Reply::SoundQueue(self.speaker.queue(now)),
            Request::ReadMailbox(mailbox) => Reply::Message(self.mailboxes.read(mailbox)?),
            _ => self.obey(now, request).map(|()| Reply::Done)?,
        })
    }

    fn obey(&mut self, now: Instant, request: &Request<'_>) -> Result<(), Error> {
        match *request {
            Request::Drive(port, drive) if drive.regulation == Regulation::Follow(port) => {
                return Err(Error::FollowsItself(port));
            }
            Request::Drive(port, drive) => self.drive(port, drive),
            Request::ResetCount(port) => {
                self.outputs[port as usize].zero = self.motors[port as usize].count()
            }
            Request::SetRegulator { period, top_speed } => {
                self.outputs
                    .iter_mut()
                    .for_each(|output| output.regulator.configure(period, top_speed));
            }
            Request::SetRamp(port, ramp) => self.outputs[port as usize].regulator.set_ramp(ramp),
            Request::SetSensor(port, kind, mode) => {
                self.inputs[port as usize].configure(now, kind, mode)
            }
            Request::ResetSensor(port) => self.inputs[port as usize].reset(),
            Request::Draw(draw) => {
                self.events.extend(
                    self.screen.draw(draw).map(|(line, text)| BrickEvent::Text { line, text }),
                );
            }
            Request::Play(sound) => {
                if self.speaker.play(now, sound) {
                    self.events.push(BrickEvent::Sound(sound.to_string()));
                }
            }
            Request::Silence => self.speaker.silence(),
            Request::WriteMailbox(mailbox, message) => self.mailboxes.write(mailbox, message)?,
            Request::Print(text) => self.events.push(BrickEvent::Print(text.to_owned())),
            _ => return Err(Error::Unsupported),
        }
        Ok(())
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
#[path = "brick_tests.rs"]
mod tests;
