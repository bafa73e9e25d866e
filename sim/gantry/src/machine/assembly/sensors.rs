//! The sensors on the brick's inputs.

use boardbench_core::Axis;
use boardbench_hal::nxt::{Channels, ColourReading, SensorPort};
use boardbench_parts::{Pose, Stream, TouchSensor};

use super::Gantry;
use crate::machine::{
    End, GantrySettings, Marks, Part, Touch,
    colour_sensor::ColourSensor,
    light_sensor::{LightSensor, light_percent},
    line_sensor::LineSensor,
    slide::Slide,
    spot::Spot,
    ultrasonic::Ultrasonic,
};

pub(super) struct Sensors {
    /// The part on each input.
    pub parts: [Option<Part>; 4],
    /// These are in the order of [`Touch`].
    pub touch: [TouchSensor; 7],
    /// The input of each of those, if it is plugged in.
    switch_ports: [Option<SensorPort>; 7],
    /// The limit switches that there are, each with the position at which it closes.
    limits: Vec<(Touch, Axis, End, f64)>,
    pub spot: Spot,
    pub colour: ColourSensor,
    pub light: LightSensor,
    /// The sensor of each axis that has lines. Its switch is then not plugged in.
    pub lines: [Option<LineSensor>; 2],
    pub ultrasonics: [Option<Ultrasonic>; 2],
    /// The red, green, blue and blank levels that the colour sensor last gave, and the light
    /// sensor's per cent.
    last_levels: [u16; 5],
    period_ms: u32,
    ticks_to_sample: u32,
}

impl Sensors {
    pub(super) fn new(settings: &GantrySettings, slides: &[Slide; 2], seed: u64) -> Self {
        let position = slides.each_ref().map(Slide::position);
        let has_lines = |axis| settings.axis(axis).marks == Marks::Lines;
        let limit = |touch: Touch| match touch.part() {
            Part::Limit(axis, end) => Some((touch, axis, end, settings.limit(axis, end)?)),
            _ => None,
        };
        let touch = Touch::ALL.map(|touch| {
            let (name, is_pressed) = match touch.part() {
                Part::Marks(axis) => {
                    (format!("{axis} switch"), slides[axis as usize].pins.presses_switch())
                }
                part => {
                    let is_closed = |(_, axis, end, at)| is_past(position, axis, end, at);
                    (part.key(), limit(touch).is_some_and(is_closed))
                }
            };
            TouchSensor::new(&settings.touch, is_pressed, Stream::new(seed, &name))
        });
        Self {
            parts: settings.ports.parts(),
            touch,
            switch_ports: Touch::ALL.map(|touch| match touch.part() {
                Part::Marks(axis) if has_lines(axis) => None,
                part => settings.ports.of(part),
            }),
            limits: Touch::ALL.into_iter().filter_map(limit).collect(),
            spot: Spot::new(settings, Pose { position, speed: [0.0; 2] }),
            colour: ColourSensor::new(settings, Stream::new(seed, "colour sensor")),
            light: LightSensor::new(&settings.light, Stream::new(seed, "light sensor")),
            lines: Axis::BOTH
                .map(|axis| has_lines(axis).then(|| LineSensor::new(settings, axis, seed))),
            ultrasonics: Axis::BOTH
                .map(|axis| Ultrasonic::new(settings, axis, position[axis as usize], seed)),
            period_ms: (settings.mounting().period.0 * 1000.0).round() as u32,
            ticks_to_sample: 0,
            last_levels: [0; 5],
        }
    }
}

fn is_past(position: [f64; 2], axis: Axis, end: End, at: f64) -> bool {
    if end == End::Low { position[axis as usize] <= at } else { position[axis as usize] >= at }
}

impl Gantry {
    /// Puts a switch's state on its input.
    #[inline]
    pub(super) fn connect(&mut self, touch: Touch) {
        if let Some(port) = self.sensors.switch_ports[touch as usize] {
            self.ports.set_switch(port, self.sensors.touch[touch as usize].closed());
        }
    }

    #[inline(always)]
    pub(super) fn tick_switches(&mut self) {
        self.tick_switch(Touch::XPin, self.slides[0].pins.presses_switch());
        self.tick_switch(Touch::YPin, self.slides[1].pins.presses_switch());
        self.tick_switch(Touch::Button, self.button_pressed);
        for index in 0..self.sensors.limits.len() {
            let (touch, axis, end, at) = self.sensors.limits[index];
            let position = self.slides.each_ref().map(Slide::position);
            self.tick_switch(touch, is_past(position, axis, end, at));
        }
    }

    #[inline(always)]
    fn tick_switch(&mut self, touch: Touch, is_pressed: bool) {
        if self.sensors.touch[touch as usize].tick(self.ticks, is_pressed) {
            self.connect(touch);
        }
    }

    /// Whether ticks change no switch until something moves.
    pub(super) fn are_switches_quiet(&self) -> bool {
        let limits = self.sensors.limits.iter().map(|&(touch, ..)| touch);
        let mut ticked = [Touch::XPin, Touch::YPin, Touch::Button].into_iter().chain(limits);
        ticked.all(|touch| self.sensors.touch[touch as usize].is_quiet())
    }

    #[inline(always)]
    pub(super) fn tick_light(&mut self) {
        if self.sensors.ticks_to_sample == 0 {
            self.sample_light();
        }
        self.sensors.ticks_to_sample -= 1;
    }

    #[inline]
    fn sample_light(&mut self) {
        let (pose, supply) = (self.pose(), self.ports.supply());
        let sensors = &mut self.sensors;
        (sensors.ticks_to_sample, sensors.spot.pose) = (sensors.period_ms, pose);
        sensors.light.sample = None;
        sensors.colour.detector.sample(supply);
        for sensor in sensors.lines.iter_mut().flatten() {
            sensor.detector.sample(supply);
        }
    }

    /// The part that is plugged into this input.
    #[inline]
    pub(crate) fn part_on(&self, port: SensorPort) -> Option<Part> {
        self.sensors.parts[port as usize]
    }

    /// The latest sample of the colour sensor on this input, if there is one.
    #[inline]
    pub(crate) fn colour(&mut self, port: SensorPort) -> Option<ColourReading> {
        let sensors = &mut self.sensors;
        match sensors.parts[port as usize]? {
            Part::Colour => {
                let reading = sensors.colour.read(&sensors.spot, &self.table);
                let Channels { red, green, blue, blank } = reading.calibrated;
                sensors.last_levels[..4].copy_from_slice(&[red, green, blue, blank]);
                Some(reading)
            }
            Part::Marks(axis) => {
                let lines = &self.slides[axis as usize].pins;
                Some(sensors.lines[axis as usize].as_mut()?.read(lines, sensors.spot.pose))
            }
            _ => None,
        }
    }

    /// The latest sample of the light sensor on this input, if there is one.
    pub(crate) fn light(&mut self, port: SensorPort, is_lamp_on: bool) -> Option<u16> {
        let sensors = &mut self.sensors;
        (sensors.parts[port as usize] == Some(Part::Light))
            .then(|| sensors.light.read(&sensors.spot, &self.table, is_lamp_on))
            .inspect(|&raw| sensors.last_levels[4] = light_percent(raw).into())
    }

    /// What the sensors last gave, in the order of [`Channel::Level`](crate::Channel::Level).
    pub(crate) fn levels(&self) -> impl Iterator<Item = u16> {
        let distances = self.sensors.ultrasonics.iter();
        let distances =
            distances.map(|sensor| sensor.as_ref().map_or(0, |it| it.centimetres.into()));
        self.sensors.last_levels.into_iter().chain(distances)
    }

    /// The latest measurement of the ultrasonic sensor on this input, if there is one.
    pub(crate) fn distance(&self, port: SensorPort) -> Option<u8> {
        let Part::Ultrasonic(axis) = self.part_on(port)? else { return None };
        Some(self.sensors.ultrasonics[axis as usize].as_ref()?.centimetres)
    }
}
