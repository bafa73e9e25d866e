//! The NXT's own protocol, as it goes over Bluetooth: a length, and then a telegram.
//!
//! The structs here have the wire's layout when postcard writes them.
//!
//! This crate is internal to boardbench, and its API may change in any release.

#![cfg_attr(not(test), no_std)]

pub mod opcode;
pub mod status;

use core::time::Duration;

use boardbench_hal::nxt::{Lamp, SensorKind, SensorMode};
use postcard::fixint::le;
use serde::{Deserialize, Serialize};

/// The longest telegram, which is the size of the brick's Bluetooth buffer.
pub const TELEGRAM_MAX: usize = 128;
/// The length of a file's or a module's name in a telegram, which zeros fill up.
pub const NAME_BYTES: usize = 20;
/// After a pause of this length, the next byte is taken to begin a telegram.
pub const TELEGRAM_PAUSE: Duration = Duration::from_millis(500);
/// How long to wait for a reply. It is longer than [`TELEGRAM_PAUSE`], so that a brick that has
/// lost its place in the stream has recovered by then.
pub const REPLY_TIME: Duration = Duration::from_millis(700);

/// The kinds of telegram, which are given by the first byte.
pub mod kind {
    /// A direct command, which controls the motors, sensors, sound or programs.
    pub const DIRECT: u8 = 0x00;
    /// A system command, which concerns files or the brick itself.
    pub const SYSTEM: u8 = 0x01;
    /// A reply to a command.
    pub const REPLY: u8 = 0x02;
    /// A flag on a direct or a system command that asks for no reply.
    pub const NO_REPLY: u8 = 0x80;
}

/// The lengths of whole replies, in bytes.
pub mod reply_bytes {
    /// A reply that has only a status.
    pub const STATUS: usize = 3;
    /// The reply to `GET_BATTERY_LEVEL`.
    pub const BATTERY_LEVEL: usize = 5;
    /// The reply to `GET_INPUT_VALUES`.
    pub const INPUT_VALUES: usize = 16;
    /// The reply to `LS_READ`.
    pub const LS_READ: usize = 20;
    /// The reply to `GET_OUTPUT_STATE`.
    pub const OUTPUT_STATE: usize = 25;
    /// The reply to `MESSAGE_READ`.
    pub const MESSAGE: usize = 64;
    /// The reply to `READ_IO_MAP`, not counting the bytes that were requested.
    pub const IO_MAP: usize = 9;
}

/// The ids of the firmware's modules, and offsets in their memory.
pub mod io_map {
    /// The id of the input module.
    pub const INPUT: u32 = 0x0003_0001;
    /// The offset of the first port's colour levels: four raw ones and then four calibrated ones,
    /// of 16 bits each.
    pub const COLOUR_LEVELS: u16 = 132;
    /// The distance in bytes from one port's colour levels to the next's.
    pub const COLOUR_PORT_SIZE: u16 = 84;
    /// The id of the button module.
    pub const BUTTON: u32 = 0x0004_0001;
    /// The offset of the keys' states: a byte for each key, in the same order as in the HAL.
    pub const BUTTON_STATES: u16 = 32;
    /// The bit of a key's state that is set while it is pressed.
    pub const BUTTON_DOWN: u8 = 0x80;
    /// The id of the display module.
    pub const DISPLAY: u32 = 0x000A_0001;
    /// The offset of the screen's pixels.
    pub const SCREEN: u16 = 119;
}

/// The port number that addresses every motor at once.
pub const ALL_PORTS: u8 = 0xFF;
/// The kind of a direct command that gets no reply.
pub const COMMAND: u8 = kind::DIRECT | kind::NO_REPLY;
/// The telegram that brakes every motor.
pub const STOP_ALL: [u8; 12] = [
    COMMAND,
    opcode::SET_OUTPUT_STATE,
    ALL_PORTS,
    0,
    OutputCommand::ON | OutputCommand::BRAKE,
    0,
    0,
    OutputCommand::RUNNING,
    0,
    0,
    0,
    0,
];

/// The body of `SET_OUTPUT_STATE`: a command to a motor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutputCommand {
    /// The output port, from 0, or [`ALL_PORTS`].
    pub port: u8,
    /// The power, from -100 to 100.
    pub power: i8,
    /// A combination of the bits `ON`, `BRAKE` and `REGULATED`.
    pub mode: u8,
    /// The kind of regulation: 0 for none, `SPEED` or `SYNC`.
    pub regulation: u8,
    /// The turn ratio of two synchronised motors, from -100 to 100.
    pub turn: i8,
    /// The run state: 0 for idle, `RAMP_UP`, `RUNNING` or `RAMP_DOWN`.
    pub run_state: u8,
    /// The tacho limit in degrees, or 0 to run without one.
    #[serde(with = "le")]
    pub limit: u32,
}

impl OutputCommand {
    /// The bit of `mode` that turns the motor on.
    pub const ON: u8 = 0x01;
    /// The bit of `mode` that brakes between PWM pulses, instead of coasting.
    pub const BRAKE: u8 = 0x02;
    /// The bit of `mode` that turns regulation on.
    pub const REGULATED: u8 = 0x04;
    /// The value of `regulation` that keeps the motor's speed constant.
    pub const SPEED: u8 = 1;
    /// The value of `regulation` that keeps two motors in step.
    pub const SYNC: u8 = 2;
    /// The value of `run_state` while the power ramps up. Idle is 0.
    pub const RAMP_UP: u8 = 0x10;
    /// The value of `run_state` at constant power.
    pub const RUNNING: u8 = 0x20;
    /// The value of `run_state` while the power ramps down.
    pub const RAMP_DOWN: u8 = 0x40;
}

/// The body of the reply to `GET_OUTPUT_STATE`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutputState {
    /// The last command, but with the motor's current run state.
    pub command: OutputCommand,
    /// The tacho count in degrees, to which the limit applies.
    #[serde(with = "le")]
    pub tacho: i32,
    /// The degrees turned since the block counter was reset.
    #[serde(with = "le")]
    pub block: i32,
    /// The degrees turned since the rotation counter was reset.
    #[serde(with = "le")]
    pub rotation: i32,
}

/// The body of the reply to `GET_INPUT_VALUES`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputValues {
    /// The input port, from 0.
    pub port: u8,
    /// Nonzero if the reading is valid.
    pub valid: u8,
    /// Nonzero if a calibration was applied.
    pub calibrated: u8,
    /// The sensor's type, as in [`SENSOR_TYPES`].
    pub kind: u8,
    /// The sensor's mode, as in [`SENSOR_MODES`].
    pub mode: u8,
    /// The A/D converter's reading.
    #[serde(with = "le")]
    pub raw: u16,
    /// The reading after normalisation for the sensor's type.
    #[serde(with = "le")]
    pub normalised: u16,
    /// The reading after scaling for the sensor's mode.
    #[serde(with = "le")]
    pub scaled: i16,
    /// LEGO's calibrated value, which repeats `normalised`.
    #[serde(with = "le")]
    pub normalised_again: u16,
}

/// The body of `READ_IO_MAP`: a range of a module's memory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct IoMapPart {
    /// The module's id.
    #[serde(with = "le")]
    pub module: u32,
    /// The offset of the first byte.
    #[serde(with = "le")]
    pub offset: u16,
    /// The number of bytes.
    #[serde(with = "le")]
    pub count: u16,
}

/// Each kind of sensor, and the brick's type for it. Any other type is read as a plain voltage.
pub const SENSOR_TYPES: [(SensorKind, u8); 16] = [
    (SensorKind::None, 0x00),
    (SensorKind::Touch, 0x01),
    (SensorKind::RcxLight, 0x03),
    (SensorKind::ReflectedLight, 0x05),
    (SensorKind::AmbientLight, 0x06),
    (SensorKind::SoundDb, 0x07),
    (SensorKind::SoundDba, 0x08),
    // The brick only measures this type, and neither powers it nor sets a pin.
    (SensorKind::Analogue, 0x01),
    (SensorKind::Digital, 0x0A),
    (SensorKind::Sonar, 0x0B),
    (SensorKind::Colour(Lamp::Full), 0x0D),
    (SensorKind::Colour(Lamp::Red), 0x0E),
    (SensorKind::Colour(Lamp::Green), 0x0F),
    (SensorKind::Colour(Lamp::Blue), 0x10),
    (SensorKind::Colour(Lamp::Off), 0x11),
    (SensorKind::None, 0x12),
];

/// The kind of sensor that the brick's type stands for.
pub fn sensor_kind(type_code: u8) -> SensorKind {
    let known = SENSOR_TYPES.iter().find(|&&(_, code)| code == type_code);
    known.map_or(SensorKind::Analogue, |&(kind, _)| kind)
}

/// Each mode, and the brick's code for it, whose low five bits are a slope.
pub const SENSOR_MODES: [(SensorMode, u8); 5] = [
    (SensorMode::Raw, 0x00),
    (SensorMode::Boolean, 0x20),
    (SensorMode::Edges, 0x40),
    (SensorMode::Pulses, 0x60),
    (SensorMode::Percent, 0x80),
];

/// Prefixes a telegram with its length, as it is sent over Bluetooth.
pub fn framed(telegram: &[u8]) -> impl Iterator<Item = u8> {
    (telegram.len() as u16).to_le_bytes().into_iter().chain(telegram.iter().copied())
}

/// A telegram without its length.
pub type Telegram = heapless::Vec<u8, TELEGRAM_MAX>;

/// The error for a length prefix that is larger than any telegram.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Oversized;

/// Splits a stream into telegrams. Nothing marks a telegram's start, so after an error only a pause
/// shows where the next begins. Replace the deframer after such a pause.
#[derive(Debug, Default)]
pub struct Deframer {
    received: heapless::Vec<u8, { TELEGRAM_MAX + 2 }>,
    is_lost: bool,
}

impl Deframer {
    /// Adds a byte, and returns the telegram that it completes. Empty telegrams are skipped, and
    /// every byte after an error is ignored.
    pub fn push(&mut self, byte: u8) -> Option<Result<Telegram, Oversized>> {
        if self.is_lost {
            return None;
        }
        self.received.push(byte).ok()?;
        let (length, telegram) = self.received.split_first_chunk()?;
        let length = usize::from(u16::from_le_bytes(*length));
        self.is_lost = length > TELEGRAM_MAX;
        if self.is_lost {
            return Some(Err(Oversized));
        } else if telegram.len() < length {
            return None;
        }
        let telegram = Telegram::from_slice(telegram).ok()?;
        self.received.clear();
        (length > 0).then_some(Ok(telegram))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn a_motor_command_has_the_bytes_that_nxt_python_sends() {
        let command =
            OutputCommand { power: 40, mode: 1, run_state: 0x20, limit: 350, ..Default::default() };
        let bytes = [0x00, 0x28, 0x01, 0x00, 0x00, 0x20, 0x5e, 0x01, 0x00, 0x00];
        assert_eq!(postcard::to_allocvec(&command).unwrap(), bytes);
    }

    #[test]
    fn a_stream_yields_every_telegram_that_is_not_empty() {
        let mut random = ChaCha8Rng::seed_from_u64(4);
        let mut telegrams: Vec<_> = (0..3000)
            .map(|_| {
                (0..random.random_range(0..=TELEGRAM_MAX))
                    .map(|_| random.random())
                    .collect::<Vec<u8>>()
            })
            .collect();
        let (stream, mut deframer) =
            (telegrams.iter().flat_map(|telegram| framed(telegram)), Deframer::default());
        let found: Vec<_> = stream
            .filter_map(|byte| deframer.push(byte))
            .map(|found| found.unwrap().to_vec())
            .collect();
        telegrams.retain(|telegram| !telegram.is_empty());
        assert_eq!(found, telegrams);
    }

    #[test]
    fn no_telegram_is_accepted_after_an_oversized_length() {
        let mut deframer = Deframer::default();
        let stream = [129, 0].into_iter().chain((0..99).flat_map(|_| framed(&[0x80, 0x0C])));
        assert_eq!(
            stream.filter_map(|byte| deframer.push(byte)).collect::<Vec<_>>(),
            [Err(Oversized)]
        );
    }
}
