//! The brick's hardware, apart from any firmware. This is all that a machine and its controller
//! have in common.

mod bare;
mod event;
mod screen;
mod seam;
mod speaker;
mod ultrasonic;

use std::time::Duration;

use boardbench_hal::{
    Instant,
    nxt::{Button, Draw, MotorPort, SensorPort, Sound, SoundQueue, Stop},
};
use boardbench_parts::{BatterySettings, Load, Motor, MotorSettings};

use self::speaker::Speaker;
pub use self::{
    bare::BareWorld,
    event::BrickEvent,
    screen::Screen,
    seam::{Controller, END_SILENCE, Observation, Telemetry, World},
    ultrasonic::Ultrasonic,
};

/// The time from one update of the brick's ports to the next.
pub const TICK: Duration = Duration::from_millis(1);

/// The outputs with their motors, the inputs, the battery, the keys, the screen and the speaker.
pub struct Ports {
    /// The motors, which the machine steps under their loads.
    pub motors: [Motor; 3],
    /// The battery's voltage with no load.
    pub battery_voltage: f64,
    /// The key that is down.
    pub key: Option<Button>,
    /// Each output's duty, from -100 to 100.
    duties: [f64; 3],
    /// Whether the controller says that it is still working on each output.
    busy: [bool; 3],
    /// Whether a switch is closed on each input.
    switches: [bool; 4],
    battery_resistance: f64,
    supply: f64,
    screen: Screen,
    speaker: Speaker,
    events: Vec<BrickEvent>,
}

/// The machine's side.
impl Ports {
    /// Creates the ports at power-up. The machine will step the motors by `step` seconds at a time.
    pub fn new(
        battery: &BatterySettings,
        motor: &MotorSettings,
        loads: [Load; 3],
        step: f64,
    ) -> Self {
        Self {
            motors: loads.map(|load| Motor::new(motor, load, step)),
            battery_voltage: battery.voltage.0,
            key: None,
            duties: [0.0; 3],
            busy: [false; 3],
            switches: [false; 4],
            battery_resistance: battery.resistance.0,
            supply: battery.voltage.0,
            screen: Screen::default(),
            speaker: Speaker::default(),
            events: Vec::new(),
        }
    }

    /// Closes or opens the switch on an input.
    #[inline]
    pub fn set_switch(&mut self, port: SensorPort, is_closed: bool) {
        self.switches[port as usize] = is_closed;
    }

    /// An output's duty, from -100 to 100.
    #[inline]
    pub fn duty(&self, port: MotorPort) -> f64 {
        self.duties[port as usize]
    }

    /// Whether an output has power, or its controller has yet to finish a move.
    #[inline]
    pub fn is_driven(&self, port: MotorPort) -> bool {
        self.busy[port as usize] || self.duty(port) != 0.0
    }

    /// Whether no motor turns, and none is about to.
    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.busy == [false; 3] && self.motors.iter().all(Motor::is_at_rest)
    }

    /// Whether no output has power.
    #[inline]
    pub fn is_unpowered(&self) -> bool {
        self.duties == [0.0; 3]
    }

    /// Whether every motor turns at less than this many degrees a second.
    #[inline]
    pub fn is_slower_than(&self, speed: f64) -> bool {
        self.motors.iter().all(|motor| motor.speed().abs() < speed)
    }

    /// Works out the voltage at the motors, for their next step.
    #[inline]
    pub fn update_supply(&mut self) -> f64 {
        self.supply = match self.is_unpowered() {
            true => self.battery_voltage,
            false => Motor::supply(&self.motors, self.battery_voltage, self.battery_resistance),
        };
        self.supply
    }

    /// What the screen shows.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// Whether there is an event to take.
    #[inline]
    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// What has happened since this was last called.
    pub fn take_events(&mut self) -> impl Iterator<Item = BrickEvent> {
        self.events.drain(..)
    }
}

/// The controller's side.
impl Ports {
    /// Sets an output's duty, from -100 to 100, and what its motor does between the pulses.
    #[inline]
    pub fn set_output(&mut self, port: MotorPort, duty: f64, stop: Stop) {
        self.duties[port as usize] = duty;
        self.motors[port as usize].power(duty * 0.01, stop);
    }

    /// Says whether the controller is still working on an output, even while its duty is zero.
    #[inline]
    pub fn set_busy(&mut self, port: MotorPort, is_busy: bool) {
        self.busy[port as usize] = is_busy;
    }

    #[inline]
    pub(crate) fn is_busy(&self, port: MotorPort) -> bool {
        self.busy[port as usize]
    }

    /// The edges that a motor's encoder has counted since power-up.
    #[inline]
    pub fn encoder(&self, port: MotorPort) -> i32 {
        self.motors[port as usize].count()
    }

    /// Whether a switch is closed on each input.
    #[inline]
    pub fn switches(&self) -> [bool; 4] {
        self.switches
    }

    /// The battery's voltage under its load.
    #[inline]
    pub fn supply(&self) -> f64 {
        self.supply
    }

    /// Draws on the screen.
    pub fn draw(&mut self, draw: Draw<'_>) {
        self.events
            .extend(self.screen.draw(draw).map(|(line, text)| BrickEvent::Text { line, text }));
    }

    /// The screen, for a controller that drives its pixels itself.
    pub fn screen_mut(&mut self) -> &mut Screen {
        &mut self.screen
    }

    /// Queues a sound, if there is room for it.
    pub fn play(&mut self, now: Instant, sound: Sound<'_>) {
        if self.speaker.play(now, sound) {
            self.events.push(BrickEvent::Sound(sound.to_string()));
        }
    }

    pub(crate) fn play_at_once(&mut self, now: Instant, sound: Sound<'_>) {
        self.speaker.play_at_once(now, sound);
        self.events.push(BrickEvent::Sound(sound.to_string()));
    }

    pub(crate) fn silence(&mut self) {
        self.speaker.silence();
    }

    pub(crate) fn sound_queue(&mut self, now: Instant) -> SoundQueue {
        self.speaker.queue(now)
    }

    /// Adds an event that only the controller knows of.
    pub fn report(&mut self, event: BrickEvent) {
        self.events.push(event);
    }
}
