//! The parts of the gantry, put together and stepped.

mod faults;
mod truth;

use boardbench_hal::{
    Cell, Instant,
    nxt::{Colour, Error, Reply, Request, SensorPort},
};

use super::{
    Axis, Fault, GantryEvent, GantrySettings, Marks,
    colour_sensor::ColourSensor,
    detector::{Detector, Pose},
    dropper::Dropper,
    line_sensor::LineSensor,
    rack::Rack,
    reloader::Reloader,
    table::Table,
    touch_sensor::TouchSensor,
};
use crate::{
    Stream,
    nxt::{Brick, BrickEvent, Load},
};

/// A simulated gantry.
pub struct Gantry {
    settings: GantrySettings,
    steps_per_pass: u32,
    passes: u64,
    passes_to_colour_sample: u32,
    brick: Brick,
    racks: [Rack; 2],
    /// In the order of [`Touch`](super::Touch).
    touch: [TouchSensor; 3],
    button_pressed: bool,
    colour: ColourSensor,
    /// For an axis that has lines. Its switch is then not plugged in.
    lines: [Option<LineSensor>; 2],
    dropper: Dropper,
    reloader: Option<Reloader>,
    table: Table,
    faults: Vec<Fault>,
    events: Vec<GantryEvent>,
}

impl Gantry {
    /// At power-up. The settings must have passed their `check`.
    pub fn new(settings: &GantrySettings, seed: u64) -> Self {
        let ports = &settings.ports;
        let mut loads = [Load::default(); 3];
        for axis in Axis::BOTH {
            loads[ports.motor(axis) as usize] = Rack::load(settings.axis(axis));
        }
        let mut brick = Brick::new(&settings.brick, &settings.battery, &settings.motor, loads);
        let racks = Axis::BOTH.map(|axis| Rack::new(settings, axis, seed));
        let [x_pin, y_pin] = racks.each_ref().map(|rack| rack.pins.presses_switch());
        let has_lines = |axis| settings.axis(axis).marks == Marks::Lines;
        brick.set_contact(Instant::START, ports.x_pin, x_pin && !has_lines(Axis::X));
        brick.set_contact(Instant::START, ports.y_pin, y_pin && !has_lines(Axis::Y));
        let pose = Pose { position: racks.each_ref().map(Rack::position), speed: [0.0; 2] };
        Self {
            settings: settings.clone(),
            steps_per_pass: settings.brick.steps_per_pass(),
            passes: 0,
            passes_to_colour_sample: 0,
            brick,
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

    /// Advances by one pass of the brick, which ends at `now`.
    #[inline]
    pub fn pass(&mut self, now: Instant) {
        self.passes += 1;
        if !self.brick.is_at_rest() {
            self.brick.pass();
        }
        if !self.brick.events.is_empty() {
            self.collect_brick_events();
        }
        for _ in 0..self.steps_per_pass {
            self.step_mechanics();
        }
        let ports = &self.settings.ports;
        self.dropper.pass(
            now,
            &self.brick.motors[ports.dropper as usize],
            self.brick.is_powered(ports.dropper),
            &mut self.table,
            &mut self.events,
        );
        if let Some(reloader) = &mut self.reloader {
            let at = self.racks.each_ref().map(Rack::position);
            reloader.pass(at, &mut self.dropper.hopper, &mut self.events);
        }

        let [x_pin, y_pin] = self.racks.each_ref().map(|rack| rack.pins.presses_switch());
        let switches =
            [(ports.x_pin, x_pin), (ports.y_pin, y_pin), (ports.button, self.button_pressed)];
        for (index, (sensor, (port, pressed))) in self.touch.iter_mut().zip(switches).enumerate() {
            if sensor.pass(self.passes, pressed)
                && self.lines.get(index).is_none_or(Option::is_none)
            {
                self.brick.set_contact(now, port, sensor.closed());
            }
        }
        if self.passes_to_colour_sample == 0 {
            self.passes_to_colour_sample = self.colour.period_ms;
            let (pose, supply) = (self.pose(), self.brick.supply());
            self.detectors().for_each(|detector| detector.sample(pose, supply));
            for port in SensorPort::ALL {
                if self.brick.counts_light_changes(port) {
                    self.serve(now, &Request::ReadSensor(port)).ok();
                }
            }
        }
        self.passes_to_colour_sample -= 1;
    }

    #[inline]
    fn step_mechanics(&mut self) {
        let supply = self.brick.sag();
        let ports = &self.settings.ports;
        for (rack, port) in self.racks.iter_mut().zip([ports.x_motor, ports.y_motor]) {
            let motor = &mut self.brick.motors[port as usize];
            if !motor.is_at_rest() {
                motor.step(supply, 0.0);
                rack.follow(motor, &mut self.events);
            }
        }
        let motor = &mut self.brick.motors[ports.dropper as usize];
        if !motor.is_at_rest() || self.dropper.load() != 0.0 {
            motor.step(supply, self.dropper.load());
        }
        for _ in 0..self.dropper.follow(motor) {
            self.dropper.release(self.pose(), &mut self.events);
        }
    }

    #[inline]
    fn detectors(&mut self) -> impl Iterator<Item = &mut Detector> {
        let of_lines = self.lines.iter_mut().flatten().map(|sensor| &mut sensor.detector);
        std::iter::once(&mut self.colour.detector).chain(of_lines)
    }

    #[inline]
    fn pose(&self) -> Pose {
        let speed = |axis| {
            self.racks[axis as usize]
                .speed(&self.brick.motors[self.settings.ports.motor(axis) as usize])
        };
        Pose { position: self.racks.each_ref().map(Rack::position), speed: Axis::BOTH.map(speed) }
    }

    /// Answers every request but those about time and notes, which are the caller's.
    #[inline]
    pub fn serve(&mut self, now: Instant, request: &Request<'_>) -> Result<Reply, Error> {
        let ports = &self.settings.ports;
        let light = |port| match Axis::BOTH.into_iter().position(|axis| ports.pin(axis) == port) {
            Some(axis) => Some(self.lines[axis].as_mut()?.read(&self.racks[axis].pins)),
            None => (port == ports.colour).then(|| self.colour.read(&self.table)),
        };
        let reply = self.brick.serve(now, request, light);
        if !self.brick.events.is_empty() {
            self.collect_brick_events();
        }
        reply
    }

    fn collect_brick_events(&mut self) {
        let is_stock = self.brick.is_stock();
        for event in self.brick.events.drain(..) {
            self.events.push(GantryEvent::Brick(event.clone()));
            if let BrickEvent::Motor { port, power, counts } = event
                && port == self.settings.ports.dropper
            {
                match is_stock {
                    true => self.dropper.nudge(power),
                    false => self.dropper.order(power, counts.is_some(), &mut self.events),
                }
            }
        }
    }

    /// What has happened since this was last called, if anything.
    #[inline]
    pub fn take_events(&mut self) -> Option<Vec<GantryEvent>> {
        (!self.events.is_empty()).then(|| std::mem::take(&mut self.events))
    }

    /// The brick.
    #[inline]
    pub fn brick(&self) -> &Brick {
        &self.brick
    }

    /// The brick, to press its keys.
    pub fn brick_mut(&mut self) -> &mut Brick {
        &mut self.brick
    }

    /// Closes the count of a dropper stroke that is still open, as at the end of a run.
    pub fn end_stroke(&mut self) {
        self.dropper.finish(self.brick.is_powered(self.settings.ports.dropper), &mut self.events);
    }

    /// Puts a ball in a cell by hand, or takes it away.
    pub fn set_ball(&mut self, cell: Cell, ball: Option<Colour>) {
        self.table.set(cell, ball);
    }

    /// Holds the human's button down, or lets go.
    pub fn hold_button(&mut self, pressed: bool) {
        self.button_pressed = pressed;
    }

    /// Fills the hopper.
    pub fn refill(&mut self) {
        self.dropper.hopper.refill();
    }
}
