//! What the referee and the viewer may know of the gantry, and firmware may not.

use boardbench_core::Axis;
use boardbench_hal::nxt::Colour;
use boardbench_hopper::SideView;
use boardbench_parts::TouchSensor;

use super::Gantry;
use crate::machine::{
    Layout, Measurements, SensorView,
    jam_log::{JamLog, ObservedFault},
};

impl Gantry {
    /// Where the dropper is, in cells: (1, 1) is over `a1`.
    pub(crate) fn position(&self) -> [f64; 2] {
        self.racks.each_ref().map(|rack| rack.position() / self.settings.board.pitch.0)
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
            pins: self.racks.each_ref().map(|rack| rack.pins.places()),
            travel: Axis::BOTH.map(|axis| settings.travel(axis).into_inner().into()),
            sensor: self.colour.mounting,
            spot_diameter: settings.colour.spot.0,
            hopper: SideView::of(&settings.hopper),
            lines: self.lines.each_ref().map(|sensor| {
                sensor.as_ref().map(|_| (settings.lines.width.0, settings.lines.colour))
            }),
            reloader: self.reloader.as_ref().map(|reloader| reloader.layout),
        }
    }

    /// The vane's clockwise turn in degrees, and the centres of a physical hopper's balls.
    pub(crate) fn hopper_bodies(&self) -> (f64, Vec<[f64; 2]>) {
        self.dropper.hopper.bodies()
    }

    /// The motors, the switches and the battery just now.
    pub(crate) fn measurements(&self) -> Measurements {
        let ports = &self.settings.ports;
        let motors = [ports.x_motor, ports.y_motor, ports.dropper];
        Measurements {
            duty: motors.map(|port| self.ports.duty(port) / 100.0),
            speed: motors.map(|port| self.ports.motors[port as usize].speed()),
            touch: self.touch.each_ref().map(TouchSensor::closed),
            voltage: self.ports.supply(),
        }
    }

    /// What was really under the colour sensor at its latest sample.
    pub(crate) fn sensor_view(&self) -> SensorView {
        self.colour.sensor_view(&self.table)
    }

    /// Whether an axis has lines, and its sensor's latest sample was taken on one.
    pub(crate) fn shows_line(&self, axis: Axis) -> bool {
        let (sensor, rack) = (&self.lines[axis as usize], &self.racks[axis as usize]);
        sensor.as_ref().is_some_and(|sensor| sensor.shows_line(&rack.pins))
    }

    /// The brick's name for the colour that firmware has just read, in whatever form it read it.
    pub(crate) fn colour_just_read(&self) -> Option<Colour> {
        self.colour.detector.burst().map(|burst| burst.colour)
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
