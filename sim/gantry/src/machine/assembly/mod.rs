//! The parts of the gantry, put together and stepped.

mod faults;
mod sensors;
mod truth;

use boardbench_core::Axis;
use boardbench_hal::{Cell, Instant, nxt::Colour};
use boardbench_nxt::{BrickEvent, Ports, TICK, Telemetry};
use boardbench_parts::{Load, Pose};

use self::sensors::Sensors;
use super::{
    Fault, GantryEvent, GantrySettings, Touch, dropper::Dropper, reloader::Reloader, slide::Slide,
    table::Table,
};

/// The brick's 5 V supply cannot be made from less (assumed).
const BRICK_VOLTS_MIN: f64 = 5.0;

/// A simulated gantry.
pub(crate) struct Gantry {
    settings: GantrySettings,
    steps_per_tick: u32,
    ticks: u64,
    /// Whether nothing will move until a motor gets power or someone touches the machine.
    is_asleep: bool,
    /// Whether it has parts that change even then: an ultrasonic sensor, or a battery that runs down.
    has_restless_parts: bool,
    /// The volts that the battery has lost since power-up.
    battery_drop: f64,
    is_battery_dead: bool,
    /// The brick's hardware.
    pub ports: Ports,
    telemetry: Telemetry,
    /// The duty of the dropper's motor at the last tick, if the controller reports no commands.
    dropper_duty: f64,
    slides: [Slide; 2],
    sensors: Sensors,
    button_pressed: bool,
    dropper: Dropper,
    reloader: Option<Reloader>,
    table: Table,
    faults: Vec<Fault>,
    events: Vec<GantryEvent>,
}

impl Gantry {
    /// Creates a gantry at power-up. The settings must have passed their `check`.
    pub(crate) fn new(settings: &GantrySettings, seed: u64, telemetry: Telemetry) -> Self {
        let ports = &settings.ports;
        let mut loads = [Load::default(); 3];
        for axis in Axis::BOTH {
            loads[ports.motor(axis) as usize] = Slide::load(settings.axis(axis));
        }
        let slides = Axis::BOTH.map(|axis| Slide::new(settings, axis, seed));
        let sensors = Sensors::new(settings, &slides, seed);
        let mut gantry = Self {
            settings: settings.clone(),
            steps_per_tick: settings.brick.steps_per_tick(),
            ticks: 0,
            is_asleep: false,
            has_restless_parts: settings.battery.capacity.is_some()
                || sensors.ultrasonics.iter().any(Option::is_some),
            battery_drop: 0.0,
            is_battery_dead: false,
            ports: Ports::new(&settings.battery, &settings.motor, loads, settings.brick.step.0),
            telemetry,
            dropper_duty: 0.0,
            slides,
            sensors,
            button_pressed: false,
            dropper: Dropper::new(settings, seed),
            reloader: Reloader::new(settings),
            table: Table::new(&settings.board),
            faults: Vec::new(),
            events: Vec::new(),
        };
        for touch in Touch::ALL {
            gantry.connect(touch);
        }
        gantry
    }

    /// Advances by one tick, which ends at `now`.
    #[inline(always)]
    pub(crate) fn tick(&mut self, now: Instant) {
        self.ticks += 1;
        self.is_asleep = self.is_asleep && !self.ports.has_events() && self.ports.is_unpowered();
        if !self.is_asleep {
            self.tick_moving_parts(now);
        } else if let Some(jam_log) = &mut self.dropper.jam_log {
            jam_log.now = now;
        }
        if self.has_restless_parts {
            self.tick_restless_parts();
        }
        self.tick_light();
    }

    #[inline(never)]
    fn tick_restless_parts(&mut self) {
        for (sensor, slide) in self.sensors.ultrasonics.iter_mut().zip(&self.slides) {
            if let Some(sensor) = sensor {
                sensor.tick(self.ticks, slide.position());
            }
        }
        let (battery, ports) = (&self.settings.battery, &mut self.ports);
        if let Some(rate) = battery.volts_per_coulomb() {
            let motors: f64 = ports.motors.iter().map(|motor| motor.current(ports.supply())).sum();
            let charge = (motors + battery.idle_current.0 / 1000.0) * TICK.as_secs_f64();
            let drop = (rate * charge).min(ports.battery_voltage);
            self.battery_drop += drop;
            ports.battery_voltage -= drop;
            ports.update_supply();
            if battery.voltage.0 - self.battery_drop < BRICK_VOLTS_MIN && !self.is_battery_dead {
                self.is_battery_dead = true;
                self.events.push(GantryEvent::BatteryRanOut);
            }
        }
    }

    #[inline(always)]
    fn tick_moving_parts(&mut self, now: Instant) {
        self.collect_brick_events();
        if self.telemetry == Telemetry::None {
            let duty = self.ports.duty(self.settings.ports.dropper);
            if std::mem::replace(&mut self.dropper_duty, duty).partial_cmp(&0.0)
                != duty.partial_cmp(&0.0)
            {
                self.dropper.follow_power(duty);
            }
        }
        for slide in self.slides.iter_mut().filter(|slide| slide.is_being_knocked()) {
            slide.follow_knock(TICK.as_secs_f64(), &mut self.events);
        }
        for _ in 0..self.steps_per_tick {
            self.step_mechanics();
        }
        let ports = &self.settings.ports;
        self.dropper.tick(
            now,
            &self.ports.motors[ports.dropper as usize],
            self.ports.is_driven(ports.dropper),
            &mut self.table,
            &mut self.events,
        );
        if let Some(reloader) = &mut self.reloader {
            let at = self.slides.each_ref().map(Slide::position);
            reloader.tick(at, &mut self.dropper.hopper, &mut self.events);
        }
        self.tick_switches();
        self.is_asleep = self.ports.is_at_rest() && self.can_sleep();
    }

    fn can_sleep(&self) -> bool {
        let at = self.slides.each_ref().map(Slide::position);
        self.dropper.is_idle(&self.ports.motors[self.settings.ports.dropper as usize])
            && self.are_switches_quiet()
            && !self.slides.iter().any(Slide::is_being_knocked)
            && !self.reloader.as_ref().is_some_and(|reloader| reloader.is_open(at))
    }

    #[inline]
    fn step_mechanics(&mut self) {
        let supply = self.ports.update_supply();
        let ports = &self.settings.ports;
        let ([x_slide, y_slide], motors) = (&mut self.slides, &mut self.ports.motors);
        x_slide.step(&mut motors[ports.x_motor as usize], supply, &mut self.events);
        y_slide.step(&mut motors[ports.y_motor as usize], supply, &mut self.events);
        if !self.dropper.is_settled(&motors[ports.dropper as usize]) {
            self.step_dropper(supply);
        }
    }

    #[inline(never)]
    fn step_dropper(&mut self, supply: f64) {
        let motor = &mut self.ports.motors[self.settings.ports.dropper as usize];
        if !motor.is_at_rest() || self.dropper.load() != 0.0 {
            motor.step(supply, self.dropper.load());
        }
        for _ in 0..self.dropper.follow(motor) {
            self.dropper.release(self.pose(), &mut self.events);
        }
    }

    #[inline]
    fn pose(&self) -> Pose {
        let ([x, y], wiring) = (&self.slides, &self.settings.ports);
        let motor = |port| &self.ports.motors[port as usize];
        Pose {
            position: [x.position(), y.position()],
            speed: [x.speed(motor(wiring.x_motor)), y.speed(motor(wiring.y_motor))],
        }
    }

    /// Passes on what the brick has put out.
    #[inline]
    pub(crate) fn collect_brick_events(&mut self) {
        if self.ports.has_events() {
            self.pass_on_brick_events();
        }
    }

    #[cold]
    fn pass_on_brick_events(&mut self) {
        self.is_asleep = false;
        for event in self.ports.take_events() {
            self.events.push(GantryEvent::Brick(event.clone()));
            if let BrickEvent::Motor { port, power, counts } = event
                && port == self.settings.ports.dropper
            {
                match self.telemetry {
                    Telemetry::Commands => {
                        self.dropper.command(power, counts.is_some(), &mut self.events)
                    }
                    Telemetry::Reads | Telemetry::None => self.dropper.follow_power(power.into()),
                }
            }
        }
    }

    /// What has happened since this was last called, if anything.
    #[inline]
    pub(crate) fn take_events(&mut self) -> Option<Vec<GantryEvent>> {
        (!self.events.is_empty()).then(|| std::mem::take(&mut self.events))
    }

    /// Closes the count of a dropper stroke that is still open, as at the end of a run.
    pub(crate) fn end_stroke(&mut self) {
        self.dropper.finish(self.ports.is_driven(self.settings.ports.dropper), &mut self.events);
    }

    /// Puts a ball in a cell by hand, or takes it away.
    pub(crate) fn set_ball(&mut self, cell: Cell, ball: Option<Colour>) {
        self.table.set(cell, ball);
    }

    /// Holds the human's button down, or lets go.
    pub(crate) fn hold_button(&mut self, pressed: bool) {
        (self.button_pressed, self.is_asleep) = (pressed, false);
    }

    /// Fills the hopper.
    pub(crate) fn refill(&mut self) {
        self.dropper.hopper.refill();
        self.is_asleep = false;
    }
}
