//! The four inputs.

use boardbench_hal::nxt::{Channels, Lamp, Reading, SensorKind, SensorMode, SensorPort};

use super::{Call, Function, Outcome, Property, array, constants, function, procedure};
use crate::{
    bytecode::Code,
    config::Config,
    types::Scalar::{Bool, Int},
    vm::{
        brick::{Order, Question},
        machine::Pause,
    },
};

/// Each port's type and mode, as ROBOTC numbers them.
pub(super) struct Sensors([(i32, i32); 4]);

pub(super) const PROPERTIES: &[Property] = &[
    Property {
        read_code: Code::SensorValue,
        ..array("SensorValue", Int, |call| Ok(reading(call)?.value.into())).written(reset)
    },
    array("SensorRaw", Int, raw),
    array("SensorBoolean", Bool, |call| Ok(reading(call)?.pressed().into())),
    array("SensorType", Int, |call| Ok(setting(call)?.0)).written(set_type),
    array("SensorMode", Int, |call| Ok(setting(call)?.1)).written(set_mode),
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
        Self(config.sensor_types.map(|code| (code, default_mode_code(code))))
    }
}

pub(crate) fn sensor_type(name: &str) -> Option<i32> {
    let mut types = constants::sensor_types();
    types.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, code)| code)
}

pub(crate) fn sensor_kind(type_code: i32) -> SensorKind {
    match type_code {
        0 => SensorKind::None,
        1 => SensorKind::Touch,
        2..=9 | 20 | 21 => SensorKind::Analogue,
        13 => SensorKind::Colour(Lamp::Full),
        14 => SensorKind::Colour(Lamp::Red),
        15 => SensorKind::Colour(Lamp::Green),
        16 => SensorKind::Colour(Lamp::Blue),
        17 => SensorKind::Colour(Lamp::Off),
        40 => SensorKind::Sonar,
        _ => SensorKind::Digital,
    }
}

pub(crate) fn default_mode(type_code: i32) -> SensorMode {
    mode(default_mode_code(type_code))
}

fn default_mode_code(type_code: i32) -> i32 {
    match type_code {
        1 => 0x20,
        3 | 5..=8 => 0x80,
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

fn port(call: &Call<'_>) -> Result<SensorPort, Pause> {
    Ok(SensorPort::ALL[call.index(4, "sensor")?])
}

fn setting(call: &Call<'_>) -> Result<(i32, i32), Pause> {
    Ok(call.machine.devices.sensors.0[port(call)? as usize])
}

fn reading(call: &Call<'_>) -> Result<Reading, Pause> {
    let port = port(call)?;
    call.machine.readings.sensors[port as usize].ok_or(Pause::Ask(Question::Sensor(port)))
}

fn raw(call: &mut Call<'_>) -> Outcome {
    Ok(Int.wrap(reading(call)?.raw.into()))
}

fn reset(call: &mut Call<'_>) -> Outcome {
    let port = port(call)?;
    call.machine.readings.sensors[port as usize] = None;
    call.order(Order::ResetSensor(port))
}

fn set_type(call: &mut Call<'_>) -> Outcome {
    configure(call, call.int(1), default_mode_code(call.int(1)))
}

fn set_mode(call: &mut Call<'_>) -> Outcome {
    configure(call, setting(call)?.0, call.int(1))
}

fn configure(call: &mut Call<'_>, type_code: i32, mode_code: i32) -> Outcome {
    let (port, wanted) = (port(call)?, (Int.wrap(type_code), Int.wrap(mode_code)));
    if std::mem::replace(&mut call.devices().sensors.0[port as usize], wanted) == wanted {
        return Ok(0);
    }
    call.machine.readings.sensors[port as usize] = None;
    call.machine.readings.colours[port as usize] = None;
    call.order(Order::SetSensor(port, sensor_kind(type_code), mode(mode_code)))
}

fn colour_data(call: &mut Call<'_>) -> Outcome {
    let port = port(call)?;
    let burst = call.machine.readings.colours[port as usize];
    let burst = burst.ok_or(Pause::Ask(Question::Colour(port)))?;
    let levels = burst.map(|burst| if call.int(1) == 2 { burst.calibrated } else { burst.raw });
    let Channels { red, green, blue, blank } = levels.unwrap_or_default();
    call.write_numbers(2, &[red, green, blue, blank].map(i32::from))?;
    Ok(burst.is_some().into())
}
