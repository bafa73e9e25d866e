//! The HAL's sensors, on a brick whose firmware treats some of them differently.

use std::time::Duration;

use boardbench_hal::nxt::{
    Channels, ColourReading, Error, Lamp, Reading, SensorKind, SensorMode, SensorPort,
};
use boardbench_nxt_protocol::{
    COMMAND, InputValues, SENSOR_MODES, SENSOR_TYPES, io_map, kind, opcode, reply_bytes,
    sensor_kind, status,
};

use super::Remote;
use crate::levels::{OPEN, percent};

/// A little more than the time after which a new type gives valid readings.
const START_TIME: Duration = Duration::from_millis(25);

impl Remote {
    pub(super) fn has_sonar(&self, port: SensorPort) -> bool {
        matches!(self.sensors[port as usize].get(), Some((SensorKind::Sonar, _)))
    }

    pub(super) async fn set_sensor(
        &self,
        port: SensorPort,
        kind: SensorKind,
        mode: SensorMode,
    ) -> Result<(), Error> {
        let is_new = self.sensors[port as usize].replace(Some((kind, mode))) != Some((kind, mode));
        self.send_input_mode(port, kind, mode).await?;
        // The brick would count on from its last value, whatever that measured.
        if is_new && matches!(mode, SensorMode::Edges | SensorMode::Pulses) {
            self.send_command(&[COMMAND, opcode::RESET_INPUT_VALUE, port as u8]).await;
        }
        Ok(())
    }

    async fn send_input_mode(
        &self,
        port: SensorPort,
        kind: SensorKind,
        mode: SensorMode,
    ) -> Result<(), Error> {
        let kind = SENSOR_TYPES.iter().find(|(known, _)| *known == kind);
        let mode = SENSOR_MODES.iter().find(|(known, _)| *known == mode);
        let (kind, mode) = kind.zip(mode).ok_or(Error::Unsupported)?;
        self.send_command(&[COMMAND, opcode::SET_INPUT_MODE, port as u8, kind.1, mode.1]).await;
        Ok(())
    }

    async fn read_values(&self, port: SensorPort) -> Result<InputValues, Error> {
        let telegram = [kind::DIRECT, opcode::GET_INPUT_VALUES, port as u8];
        match postcard::from_bytes(&self.query(&telegram, reply_bytes::INPUT_VALUES).await) {
            Ok((status::OK, values)) => Ok(values),
            _ => Err(Error::WrongReply),
        }
    }

    pub(super) async fn read_sensor(&self, port: SensorPort) -> Result<Reading, Error> {
        let mode = self.sensors[port as usize].get().map_or(SensorMode::Raw, |(_, mode)| mode);
        let mut values = self.read_values(port).await?;
        // The brick does not measure an input with no type, and its zero would read as pressed.
        if values.valid != 0 && sensor_kind(values.kind) == SensorKind::None {
            self.send_input_mode(port, SensorKind::Analogue, mode).await?;
            // The line's delay varies, so only a reply shows that the wait has begun at the brick.
            self.read_values(port).await?;
            self.sleep_until(self.now() + START_TIME).await;
            values = self.read_values(port).await?;
        }
        Ok(reading(values, mode))
    }

    /// The detected colour and the levels lie too far apart in the brick's memory for one request.
    pub(super) async fn read_colour(
        &self,
        port: SensorPort,
    ) -> Result<Option<ColourReading>, Error> {
        let values = self.read_values(port).await?;
        if sensor_kind(values.kind) != SensorKind::Colour(Lamp::Full) {
            return Ok(None);
        }
        let Some(colour) = reading(values, SensorMode::Raw).colour() else { return Ok(None) };
        let offset = io_map::COLOUR_LEVELS + port as u16 * io_map::COLOUR_PORT_SIZE;
        let bytes = self.read_io_map(io_map::INPUT, offset, 16).await?;
        let level = |index: usize| u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]);
        let [raw, calibrated] = [0, 4].map(|first| Channels {
            red: level(first),
            green: level(first + 1),
            blue: level(first + 2),
            blank: level(first + 3),
        });
        Ok(Some(ColourReading { colour, raw, calibrated }))
    }
}

fn reading(values: InputValues, mode: SensorMode) -> Reading {
    let InputValues { valid, raw, scaled, kind, .. } = values;
    let (raw, value) = match sensor_kind(kind) {
        _ if valid == 0 => (OPEN, 0),
        // The brick has no raw level for these, and gives an old one.
        SensorKind::Colour(Lamp::Full) => (OPEN, scaled),
        SensorKind::Digital => return Reading { valid: false, raw: OPEN, value: 0 },
        // The HAL's per cent grows as the voltage falls.
        SensorKind::Touch if mode == SensorMode::Percent => {
            (raw, percent(OPEN.saturating_sub(raw)))
        }
        _ => (raw, scaled),
    };
    Reading { valid: valid != 0, raw, value }
}
