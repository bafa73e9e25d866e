//! What the referee and the viewer may know of the gantry, and firmware may not.

use boardbench_core::Axis;
use boardbench_hal::nxt::Colour;
use boardbench_hopper::{Bodies, SideView};

use super::Gantry;
use crate::machine::{
    End, Layout, Measurements, SensorView,
    jam_log::{JamLog, ObservedFault},
    light_percent,
};

impl Gantry {
    /// Where the dropper is, in cells: (1, 1) is over `a1`.
    pub(crate) fn position(&self) -> [f64; 2] {
        self.slides.each_ref().map(|slide| slide.position() / self.settings.board.pitch.0)
    }

    /// The highest row that the Y motor has turned at.
    pub(crate) fn furthest_row(&self) -> f64 {
        self.slides[1].furthest / self.settings.board.pitch.0
    }

    /// The battery's voltage under no load, if it runs down.
    pub(crate) fn draining_battery(&self) -> Option<f64> {
        self.settings.battery.capacity.map(|_| self.ports.battery_voltage)
    }

    /// Where its parts are.
    pub(crate) fn layout(&self) -> Layout {
        let settings = &self.settings;
        Layout {
            size: settings.board.size,
            pitch: settings.board.pitch.0,
            board: settings.board.colour,
            robot: settings.balls.robot,
            human: settings.balls.human,
            ball_diameter: settings.hopper.ball_diameter.0,
            pins: self.slides.each_ref().map(|slide| slide.pins.places()),
            travel: Axis::BOTH.map(|axis| settings.travel(axis).into_inner().into()),
            sensor: self.sensors.spot.mounting,
            spot_diameter: 2.0 * self.sensors.spot.radius,
            hopper: SideView::of(&settings.hopper),
            lines: self.sensors.lines.each_ref().map(|sensor| {
                sensor.as_ref().map(|_| (settings.lines.width.0, settings.lines.colour))
            }),
            reloader: self.reloader.as_ref().map(|reloader| reloader.layout),
            drives: Axis::BOTH.map(|axis| settings.axis(axis).drive),
            limits: Axis::BOTH.map(|axis| End::BOTH.map(|end| settings.limit(axis, end))),
            ultrasonic_targets: Axis::BOTH.map(|axis| settings.ultrasonic_target(axis)),
        }
    }

    /// Where the hopper's moving parts are.
    pub(crate) fn hopper_bodies(&self) -> Bodies {
        self.dropper.hopper.bodies()
    }

    /// The motors, the switches and the battery just now.
    pub(crate) fn measurements(&self) -> Measurements {
        let ports = &self.settings.ports;
        let motors = [ports.x_motor, ports.y_motor, ports.dropper];
        let [x_pin, y_pin, button, x_low, x_high, y_low, y_high] =
            self.sensors.touch.each_ref().map(|sensor| sensor.closed());
        Measurements {
            duty: motors.map(|port| self.ports.duty(port) / 100.0),
            speed: motors.map(|port| self.ports.motors[port as usize].speed()),
            touch: [x_pin, y_pin, button],
            limits: [[x_low, x_high], [y_low, y_high]],
            voltage: self.ports.supply(),
        }
    }

    /// What was really under the sensor that reads the board, at its latest sample.
    pub(crate) fn sensor_view(&self) -> SensorView {
        self.sensors.spot.view(&self.table)
    }

    /// Whether an axis has lines, and its sensor's latest sample was taken on one.
    pub(crate) fn shows_line(&self, axis: Axis) -> bool {
        let (sensor, slide) = (&self.sensors.lines[axis as usize], &self.slides[axis as usize]);
        sensor.as_ref().is_some_and(|sensor| sensor.shows_line(&slide.pins, self.sensors.spot.pose))
    }

    /// The brick's name for the colour that firmware has just read, in whatever form it read it. For
    /// a light sensor it is the colour on the table whose level is nearest.
    pub(crate) fn colour_just_read(&self) -> Option<Colour> {
        match self.sensors.light.sample {
            Some((raw, is_lamp_on)) => Some(self.settings.nearest_shade(raw, is_lamp_on)),
            None => self.sensors.colour.detector.burst().map(|burst| burst.colour),
        }
    }

    /// A light sensor's latest reading in per cent, and whether its lamp was on.
    pub(crate) fn light_just_read(&self) -> Option<(u8, bool)> {
        self.sensors.light.sample.map(|(raw, is_lamp_on)| (light_percent(raw), is_lamp_on))
    }

    /// Whether nothing moves and no ball is in the air.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.ports.is_at_rest() && self.dropper.is_clear()
    }

    /// The balls left in the hopper.
    pub(crate) fn balls_left(&self) -> usize {
        self.dropper.hopper.balls()
    }

    /// What the hopper has done of its own accord, if it is physical.
    pub(crate) fn observed_faults(&self) -> Vec<ObservedFault> {
        self.dropper.jam_log.as_ref().map(JamLog::observed_faults).unwrap_or_default()
    }
}
