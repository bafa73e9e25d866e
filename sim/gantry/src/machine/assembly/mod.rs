//! The parts of the gantry, put together and stepped.

mod faults;
mod truth;

use boardbench_core::Axis;
use boardbench_hal::{
    Cell, Instant,
    nxt::{Colour, ColourReading, SensorPort},
};
use boardbench_nxt::{BrickEvent, Ports, Telemetry};
use boardbench_parts::{Load, Pose, Stream, TouchSensor};

use super::{
    Fault, GantryEvent, GantrySettings, Marks, Touch, colour_sensor::ColourSensor,
    dropper::Dropper, line_sensor::LineSensor, rack::Rack, reloader::Reloader, table::Table,
};

/// A simulated gantry.
pub(crate) struct Gantry {
    settings: GantrySettings,
    steps_per_tick: u32,
    ticks: u64,
    /// Whether nothing will move until a motor gets power or someone touches the machine.
    is_asleep: bool,
    ticks_to_colour_sample: u32,
    /// The brick's hardware.
    pub ports: Ports,
    telemetry: Telemetry,
    /// The duty of the dropper's motor at the last tick, if the controller reports no commands.
    dropper_duty: f64,
    racks: [Rack; 2],
    /// These are in the order of [`Touch`].
    touch: [TouchSensor; 3],
    button_pressed: bool,
    colour: ColourSensor,
    /// The sensor of each axis that has lines. Its switch is then not plugged in.
    lines: [Option<LineSensor>; 2],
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
            loads[ports.motor(axis) as usize] = Rack::load(settings.axis(axis));
        }
        let mut brick =
            Ports::new(&settings.battery, &settings.motor, loads, settings.brick.step.0);
        let racks = Axis::BOTH.map(|axis| Rack::new(settings, axis, seed));
        let [x_pin, y_pin] = racks.each_ref().map(|rack| rack.pins.presses_switch());
        let has_lines = |axis| settings.axis(axis).marks == Marks::Lines;
        brick.set_switch(ports.x_pin, x_pin && !has_lines(Axis::X));
        brick.set_switch(ports.y_pin, y_pin && !has_lines(Axis::Y));
        let pose = Pose { position: racks.each_ref().map(Rack::position), speed: [0.0; 2] };
        Self {
            settings: settings.clone(),
            steps_per_tick: settings.brick.steps_per_tick(),
            ticks: 0,
            is_asleep: false,
            ticks_to_colour_sample: 0,
            ports: brick,
            telemetry,
            dropper_duty: 0.0,
            racks,
            touch: [("x switch", x_pin), ("y switch", y_pin), ("button", false)].map(
                |(name, pressed)| {
                    TouchSensor::new(&settings.touch, pressed, Stream::new(seed, name))
                },
            ),
            button_pressed: false,
            colour: ColourSensor::new(settings, pose, Stream::new(seed, "colour sensor")),
            lines: Axis::BOTH
                .map(|axis| has_lines(axis).then(|| LineSensor::new(settings, axis, pose, seed))),
            dropper: Dropper::new(settings, seed),
            reloader: Reloader::new(settings),
            table: Table::new(&settings.board),
            faults: Vec::new(),
            events: Vec::new(),
        }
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
        if self.ticks_to_colour_sample == 0 {
            self.sample_light();
        }
        self.ticks_to_colour_sample -= 1;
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
            let at = self.racks.each_ref().map(Rack::position);
            reloader.tick(at, &mut self.dropper.hopper, &mut self.events);
        }

        self.tick_switch(Touch::XPin, self.racks[0].pins.presses_switch());
        self.tick_switch(Touch::YPin, self.racks[1].pins.presses_switch());
        self.tick_switch(Touch::Button, self.button_pressed);
        self.is_asleep = self.ports.is_at_rest() && self.can_sleep();
    }

    fn can_sleep(&self) -> bool {
        let at = self.racks.each_ref().map(Rack::position);
        self.dropper.is_idle(&self.ports.motors[self.settings.ports.dropper as usize])
            && self.touch.iter().all(TouchSensor::is_quiet)
            && !self.reloader.as_ref().is_some_and(|reloader| reloader.is_open(at))
    }

    #[inline]
    fn sample_light(&mut self) {
        self.ticks_to_colour_sample = self.colour.period_ms;
        let (pose, supply) = (self.pose(), self.ports.supply());
        self.colour.detector.sample(pose, supply);
        for sensor in self.lines.iter_mut().flatten() {
            sensor.detector.sample(pose, supply);
        }
    }

    #[inline(always)]
    fn tick_switch(&mut self, touch: Touch, is_pressed: bool) {
        let sensor = &mut self.touch[touch as usize];
        if sensor.tick(self.ticks, is_pressed)
            && self.lines.get(touch as usize).is_none_or(Option::is_none)
        {
            let ports = &self.settings.ports;
            let port = [ports.x_pin, ports.y_pin, ports.button][touch as usize];
            self.ports.set_switch(port, sensor.closed());
        }
    }

    #[inline]
    fn step_mechanics(&mut self) {
        let supply = self.ports.update_supply();
        let ports = &self.settings.ports;
        let ([x_rack, y_rack], motors) = (&mut self.racks, &mut self.ports.motors);
        x_rack.step(&mut motors[ports.x_motor as usize], supply, &mut self.events);
        y_rack.step(&mut motors[ports.y_motor as usize], supply, &mut self.events);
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
        let ([x, y], wiring) = (&self.racks, &self.settings.ports);
        let motor = |port| &self.ports.motors[port as usize];
        Pose {
            position: [x.position(), y.position()],
            speed: [x.speed(motor(wiring.x_motor)), y.speed(motor(wiring.y_motor))],
        }
    }

    /// The latest sample of the colour sensor on this input, if there is one.
    #[inline]
    pub(crate) fn light(&mut self, port: SensorPort) -> Option<ColourReading> {
        let wiring = &self.settings.ports;
        match Axis::BOTH.into_iter().position(|axis| wiring.pin(axis) == port) {
            Some(axis) => Some(self.lines[axis].as_mut()?.read(&self.racks[axis].pins)),
            None => (port == wiring.colour).then(|| self.colour.read(&self.table)),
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
