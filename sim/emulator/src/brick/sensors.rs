//! Gives the board what the world's sensors, keys and battery show.

use boardbench_hal::nxt::SensorPort;
use boardbench_nxt::{
    Ports, World,
    levels::{CLOSED, OPEN},
};

use super::scripted::Expected;
use crate::{board::Sensor, lego::IoMaps, machine::Machine};

#[derive(Default)]
pub(super) struct Sensors {
    /// The last scripted value on each input, and the sensor that was worked out for it.
    scripted: [Option<((Expected, i16), Sensor)>; 4],
}

pub(super) fn millivolts(ports: &Ports) -> u16 {
    (ports.supply() * 1000.0) as u16
}

impl Sensors {
    pub(super) fn sense(
        &mut self,
        world: &mut impl World,
        machine: &mut Machine,
        maps: Option<&IoMaps>,
    ) {
        let ports = world.ports();
        let switches = ports.switches();
        machine.board.coprocessor.set_key(ports.key);
        machine.board.coprocessor.millivolts = millivolts(ports);
        machine.board.coprocessor.unloaded_millivolts = (ports.battery_voltage * 1000.0) as u16;
        for (index, port) in SensorPort::ALL.into_iter().enumerate() {
            machine.board.inputs[index].sensor = if let Some(value) = world.scripted(port) {
                self.script(index, Expected::on(index, machine, maps), value)
            } else if switches[index] {
                Sensor::Analogue(CLOSED)
            } else {
                modelled(world, port, machine.board.inputs[index].is_lamp_on())
            };
        }
    }

    fn script(&mut self, input: usize, expected: Expected, value: i16) -> Sensor {
        let known = self.scripted[input].filter(|&(asked, _)| asked == (expected, value));
        let sensor = known.map_or_else(|| expected.reading(value), |(_, sensor)| sensor);
        self.scripted[input] = Some(((expected, value), sensor));
        sensor
    }
}

fn modelled(world: &mut impl World, port: SensorPort, is_lamp_on: bool) -> Sensor {
    if let Some(reading) = world.light(port) {
        let raw = reading.raw;
        Sensor::Colour([raw.blank, raw.red, raw.green, raw.blue])
    } else if let Some(distance) = world.distance(port) {
        Sensor::Ultrasonic(distance)
    } else {
        Sensor::Analogue(world.light_sensor(port, is_lamp_on).unwrap_or(OPEN))
    }
}
