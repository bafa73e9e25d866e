//! The levels on an analogue input, and how the firmware scales them.

use boardbench_hal::nxt::{Reading, SensorKind};

/// The level of an input that nothing pulls down.
pub const OPEN: u16 = 1023;
/// A touch sensor's 2.2 kohm against the brick's 10 kohm.
pub const CLOSED: u16 = 184;
/// The brick reads a light level up to this as true.
pub(crate) const DARK_MAX: u16 = 460;

/// A level as a percentage of the whole range, rounded down.
pub fn percent(level: u16) -> i16 {
    (u32::from(level) * 100 / u32::from(OPEN)) as i16
}

/// Stretches the part of the converter's range that a kind of sensor uses.
pub fn normalised(kind: SensorKind, raw: u16) -> u16 {
    let reading = Reading { valid: true, raw, value: 0 };
    let inverted = |zero: u16, used_percent: u32| {
        OPEN - (u32::from(raw.saturating_sub(zero)) * 100 / used_percent).min(OPEN.into()) as u16
    };
    match kind {
        SensorKind::Colour(_) => reading.light_level(),
        SensorKind::ReflectedLight | SensorKind::AmbientLight => reading.light_sensor_level(),
        SensorKind::RcxLight => inverted(476, 41),
        SensorKind::SoundDb | SensorKind::SoundDba => inverted(162, 83),
        _ => raw,
    }
}
