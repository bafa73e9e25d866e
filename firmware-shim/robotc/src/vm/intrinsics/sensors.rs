//! The four inputs.

use std::sync::Arc;

use boardbench_hal::nxt::{Channels, Reading, SensorKind, SensorMode, SensorPort};
use boardbench_robotc_syntax::{
    config::Config,
    headers::{sensor_kind, sensor_type_name},
    types::Scalar::{Bool, Int},
};

use super::{Call, Function, Outcome, Property, array, exception, function, procedure};
use crate::{
    bytecode::Code,
    vm::{
        brick::{Command, Query},
        machine::Pause,
    },
};

/// The top of a colour channel's range.
const FULL_SCALE: i32 = 1023;

/// Checks a sensor type, given the port, the kind and ROBOTC's name for the type. An error becomes
/// an exception.
type TypeCheck = Arc<dyn Fn(SensorPort, SensorKind, &str) -> Result<(), Pause> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Sensors {
    /// Each port's type and mode, as ROBOTC numbers them.
    settings: [(i32, i32); 4],
    pub(crate) type_check: Option<TypeCheck>,
}

pub(super) const PROPERTIES: &[Property] = &[
    Property {
        read_code: Code::SensorValue,
        ..array("SensorValue", Int, |call| Ok(reading(call)?.value.into())).with_setter(reset)
    },
    array("SensorRaw", Int, raw).ignoring_writes(),
    array("SensorBoolean", Bool, boolean),
    array("SensorType", Int, |call| Ok(setting(call)?.0)).with_setter(set_type),
    array("SensorMode", Int, |call| Ok(setting(call)?.1)).with_setter(set_mode),
];

pub(super) const FUNCTIONS: &[Function] = &[
    procedure("SetSensorType", "ii", set_type),
    procedure("SetSensorMode", "ii", set_mode),
    procedure("ClearSensorValue", "i", reset),
    function("getSensorRawADValue", "i", Int, raw),
    function("validColorSensor", "i", Bool, |call| Ok(reading(call)?.valid.into())),
    function("getColorSensorData", "iiw", Bool, colour_data),
];

impl Sensors {
    pub(super) fn new(config: &Config) -> Self {
        let settings = config.sensor_types.map(|code| (code, default_mode_code(code)));
        Self { settings, type_check: None }
    }

    pub(super) fn type_code(&self, port: SensorPort) -> i32 {
        self.settings[port as usize].0
    }
}

pub(crate) fn default_mode(type_code: i32) -> SensorMode {
    mode(default_mode_code(type_code))
}

fn default_mode_code(type_code: i32) -> i32 {
    match type_code {
        1 => 0x20,
        3 | 5..=8 | 14..=17 => 0x80,
        _ => 0,
    }
}

fn mode(mode_code: i32) -> SensorMode {
    match mode_code & 0xE0 {
        0x20 => SensorMode::Boolean,
        0x40 => SensorMode::Edges,
        0x60 => SensorMode::Pulses,
        0x80 => SensorMode::Percent,
        _ => SensorMode::Raw,
    }
}

pub(super) fn port(call: &Call<'_>) -> Result<SensorPort, Pause> {
    Ok(SensorPort::ALL[call.index(4, "sensor")?])
}

fn setting(call: &Call<'_>) -> Result<(i32, i32), Pause> {
    Ok(call.machine.devices.sensors.settings[port(call)? as usize])
}

fn reading(call: &Call<'_>) -> Result<Reading, Pause> {
    let port = port(call)?;
    call.machine.readings.sensors[port as usize].ok_or(Pause::Read(Query::Sensor(port)))
}

fn raw(call: &mut Call<'_>) -> Outcome {
    Ok(Int.wrap(reading(call)?.raw.into()))
}

fn boolean(call: &mut Call<'_>) -> Outcome {
    let reading = reading(call)?;
    Ok(match sensor_kind(setting(call)?.0) {
        SensorKind::Colour(_) => reading.is_dark().into(),
        _ => reading.pressed().into(),
    })
}

fn reset(call: &mut Call<'_>) -> Outcome {
    let port = port(call)?;
    call.machine.readings.sensors[port as usize] = None;
    call.send(Command::ResetSensor(port))
}

fn set_type(call: &mut Call<'_>) -> Outcome {
    set_type_of(call, port(call)?, call.int(1))
}

pub(super) fn set_type_of(call: &mut Call<'_>, port: SensorPort, type_code: i32) -> Outcome {
    let sensors = &call.machine.devices.sensors;
    if let Some(check) = &sensors.type_check
        && type_code != sensors.type_code(port)
    {
        check(port, sensor_kind(type_code), &sensor_type_name(type_code))?;
    }
    configure(call, port, type_code, default_mode_code(type_code))
}

fn set_mode(call: &mut Call<'_>) -> Outcome {
    configure(call, port(call)?, setting(call)?.0, call.int(1))
}

fn configure(call: &mut Call<'_>, port: SensorPort, type_code: i32, mode_code: i32) -> Outcome {
    let wanted = (Int.wrap(type_code), Int.wrap(mode_code));
    if std::mem::replace(&mut call.devices().sensors.settings[port as usize], wanted) == wanted {
        return Ok(0);
    }
    call.machine.readings.sensors[port as usize] = None;
    call.machine.readings.colours[port as usize] = None;
    call.machine.readings.buses[port as usize] = None;
    call.send(Command::SetSensor(port, sensor_kind(type_code), mode(mode_code)))
}

fn colour_data(call: &mut Call<'_>) -> Outcome {
    let port = port(call)?;
    let burst = call.machine.readings.colours[port as usize];
    let burst = burst.ok_or(Pause::Read(Query::Colour(port)))?;
    let [converted, calibrated] = burst
        .map_or_else(Default::default, |burst| [burst.raw, burst.calibrated])
        .map(|Channels { red, green, blue, blank }| [red, green, blue, blank].map(i32::from));
    let levels = match call.int(1) {
        0 => converted,
        1 => calibrated,
        2 => calibrated.map(|level| level * 100 / FULL_SCALE),
        kind => {
            return exception(format!("{kind} is not one of colorAtoD, colorRaw and colorValue"));
        }
    };
    call.write_numbers(2, &levels)?;
    Ok(burst.is_some().into())
}
