//! The NXT's own protocol, as it goes over Bluetooth: a length, and then a telegram.
//!
//! The structs here have the wire's layout when postcard writes them.
//!
//! This crate is internal to boardbench, and its API may change in any release.

#![cfg_attr(not(test), no_std)]
#![allow(missing_docs, reason = "the names are those of LEGO's documentation")]

use core::time::Duration;

use boardbench_hal::nxt::{Lamp, SensorKind, SensorMode};
use postcard::fixint::le;
use serde::{Deserialize, Serialize};

/// The brick's Bluetooth buffer.
const TELEGRAM_MAX: usize = 128;
/// After so long a pause, the next byte is taken to begin a telegram.
pub const TELEGRAM_PAUSE: Duration = Duration::from_millis(500);
/// How long a reply is waited for. By then a brick that had lost the thread has had that pause.
pub const REPLY_TIME: Duration = Duration::from_millis(700);

/// A telegram's first byte.
pub mod kind {
    pub const DIRECT: u8 = 0x00;
    pub const SYSTEM: u8 = 0x01;
    pub const REPLY: u8 = 0x02;
    /// Added to the first two.
    pub const NO_REPLY: u8 = 0x80;
}

/// Its second. Those from 0x80 are system commands.
pub mod opcode {
    pub const START_PROGRAM: u8 = 0x00;
    pub const STOP_PROGRAM: u8 = 0x01;
    pub const PLAY_SOUND_FILE: u8 = 0x02;
    pub const PLAY_TONE: u8 = 0x03;
    pub const SET_OUTPUT_STATE: u8 = 0x04;
    pub const SET_INPUT_MODE: u8 = 0x05;
    pub const GET_OUTPUT_STATE: u8 = 0x06;
    pub const GET_INPUT_VALUES: u8 = 0x07;
    pub const RESET_INPUT_VALUE: u8 = 0x08;
    pub const MESSAGE_WRITE: u8 = 0x09;
    pub const RESET_MOTOR_POSITION: u8 = 0x0A;
    pub const GET_BATTERY_LEVEL: u8 = 0x0B;
    pub const STOP_SOUND: u8 = 0x0C;
    pub const KEEP_ALIVE: u8 = 0x0D;
    pub const LS_GET_STATUS: u8 = 0x0E;
    pub const LS_WRITE: u8 = 0x0F;
    pub const LS_READ: u8 = 0x10;
    pub const GET_PROGRAM_NAME: u8 = 0x11;
    pub const MESSAGE_READ: u8 = 0x13;
    pub const DATALOG_READ: u8 = 0x19;
    pub const DATALOG_SET_TIMES: u8 = 0x1A;
    pub const CONTACT_COUNT: u8 = 0x1B;
    pub const CONTACT_NAME: u8 = 0x1C;
    pub const CONNECTION_COUNT: u8 = 0x1D;
    pub const CONNECTION_NAME: u8 = 0x1E;
    pub const SET_PROPERTY: u8 = 0x1F;
    pub const GET_PROPERTY: u8 = 0x20;
    pub const RESET_TACHO: u8 = 0x21;
    pub const OPEN_READ: u8 = 0x80;
    pub const OPEN_WRITE: u8 = 0x81;
    pub const READ: u8 = 0x82;
    pub const WRITE: u8 = 0x83;
    pub const CLOSE: u8 = 0x84;
    pub const DELETE: u8 = 0x85;
    pub const FIND_FIRST: u8 = 0x86;
    pub const FIND_NEXT: u8 = 0x87;
    pub const GET_VERSIONS: u8 = 0x88;
    pub const OPEN_WRITE_LINEAR: u8 = 0x89;
    pub const OPEN_WRITE_DATA: u8 = 0x8B;
    pub const FIND_FIRST_MODULE: u8 = 0x90;
    pub const FIND_NEXT_MODULE: u8 = 0x91;
    pub const CLOSE_MODULE: u8 = 0x92;
    pub const READ_IO_MAP: u8 = 0x94;
    pub const SET_BRICK_NAME: u8 = 0x98;
    pub const GET_ADDRESS: u8 = 0x9A;
    pub const GET_DEVICE_INFO: u8 = 0x9B;
    pub const DELETE_USER_FLASH: u8 = 0xA0;
}

/// A reply's third.
pub mod status {
    pub const OK: u8 = 0x00;
    pub const MAILBOX_EMPTY: u8 = 0x40;
    pub const NO_MORE_HANDLES: u8 = 0x81;
    pub const NO_SPACE: u8 = 0x82;
    pub const END_OF_FILE: u8 = 0x85;
    pub const FILE_NOT_FOUND: u8 = 0x87;
    pub const HANDLE_CLOSED: u8 = 0x88;
    pub const UNDEFINED: u8 = 0x8A;
    pub const FILE_FULL: u8 = 0x8E;
    pub const FILE_EXISTS: u8 = 0x8F;
    pub const MODULE_NOT_FOUND: u8 = 0x90;
    pub const OUT_OF_BOUNDS: u8 = 0x91;
    pub const BAD_FILE_NAME: u8 = 0x92;
    pub const BAD_HANDLE: u8 = 0x93;
    pub const UNKNOWN_OPCODE: u8 = 0xBE;
    pub const INSANE_PACKET: u8 = 0xBF;
    pub const OUT_OF_RANGE: u8 = 0xC0;
    pub const BUS_ERROR: u8 = 0xDD;
    pub const CHANNEL_NOT_READY: u8 = 0xE0;
    pub const NO_PROGRAM: u8 = 0xEC;
    pub const BAD_SIZE: u8 = 0xED;
    pub const BAD_MAILBOX: u8 = 0xEE;
}

/// The bytes in a whole reply.
pub mod reply_bytes {
    pub const STATUS: usize = 3;
    pub const BATTERY_LEVEL: usize = 5;
    pub const INPUT_VALUES: usize = 16;
    pub const OUTPUT_STATE: usize = 25;
    pub const MESSAGE: usize = 64;
    /// Besides those that were asked for.
    pub const IO_MAP: usize = 9;
}

/// Places in the memory of the firmware's modules.
pub mod io_map {
    pub const INPUT: u32 = 0x0003_0001;
    /// Of the first port: four raw levels, and then four calibrated ones, of 16 bits each.
    pub const COLOUR_LEVELS: u16 = 132;
    pub const COLOUR_PORT_SIZE: u16 = 84;
    pub const BUTTON: u32 = 0x0004_0001;
    /// A byte for each key, in the order of the HAL's.
    pub const BUTTON_STATES: u16 = 32;
    pub const BUTTON_DOWN: u8 = 0x80;
}

/// For every motor at once.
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutputCommand {
    pub port: u8,
    pub power: i8,
    pub mode: u8,
    pub regulation: u8,
    pub turn: i8,
    pub run_state: u8,
    #[serde(with = "le")]
    pub limit: u32,
}

impl OutputCommand {
    /// Bits of `mode`.
    pub const ON: u8 = 0x01;
    pub const BRAKE: u8 = 0x02;
    pub const REGULATED: u8 = 0x04;
    /// Values of `regulation`.
    pub const SPEED: u8 = 1;
    pub const SYNC: u8 = 2;
    /// Values of `run_state`, besides 0 for idle.
    pub const RAMP_UP: u8 = 0x10;
    pub const RUNNING: u8 = 0x20;
    pub const RAMP_DOWN: u8 = 0x40;
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutputState {
    /// The last, but for its run state.
    pub order: OutputCommand,
    #[serde(with = "le")]
    pub tacho: i32,
    #[serde(with = "le")]
    pub block: i32,
    #[serde(with = "le")]
    pub rotation: i32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputValues {
    pub port: u8,
    pub valid: u8,
    pub calibrated: u8,
    pub kind: u8,
    pub mode: u8,
    #[serde(with = "le")]
    pub raw: u16,
    #[serde(with = "le")]
    pub normalised: u16,
    #[serde(with = "le")]
    pub scaled: i16,
    #[serde(with = "le")]
    pub normalised_again: u16,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct IoMapPart {
    #[serde(with = "le")]
    pub module: u32,
    #[serde(with = "le")]
    pub offset: u16,
    #[serde(with = "le")]
    pub count: u16,
}

/// Each kind of sensor, and the brick's type for it. The types not here give a voltage.
pub const SENSOR_TYPES: [(SensorKind, u8); 16] = [
    (SensorKind::None, 0x00),
    (SensorKind::Touch, 0x01),
    (SensorKind::RcxLight, 0x03),
    (SensorKind::ReflectedLight, 0x05),
    (SensorKind::AmbientLight, 0x06),
    (SensorKind::SoundDb, 0x07),
    (SensorKind::SoundDba, 0x08),
    // The brick only measures this type, and neither powers it nor sets a pin.
    (SensorKind::Analogue, 0x06),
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

/// A telegram as it is sent.
pub fn framed(telegram: &[u8]) -> impl Iterator<Item = u8> {
    (telegram.len() as u16).to_le_bytes().into_iter().chain(telegram.iter().copied())
}

/// A telegram without its length.
pub type Telegram = heapless::Vec<u8, TELEGRAM_MAX>;

/// A length that no telegram has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Oversized;

/// Finds telegrams in a stream. Nothing marks their start, so after trouble only a pause shows
/// where the next begins: then take a new one.
#[derive(Debug, Default)]
pub struct Deframer {
    heard: heapless::Vec<u8, { TELEGRAM_MAX + 2 }>,
    is_lost: bool,
}

impl Deframer {
    pub fn push(&mut self, byte: u8) -> Option<Result<Telegram, Oversized>> {
        if self.is_lost {
            return None;
        }
        self.heard.push(byte).ok()?;
        let (length, telegram) = self.heard.split_first_chunk()?;
        let length = usize::from(u16::from_le_bytes(*length));
        self.is_lost = length > TELEGRAM_MAX;
        if self.is_lost {
            return Some(Err(Oversized));
        } else if telegram.len() < length {
            return None;
        }
        let telegram = Telegram::from_slice(telegram).ok()?;
        self.heard.clear();
        (length > 0).then_some(Ok(telegram))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn an_order_has_the_bytes_that_nxt_python_sends() {
        let order =
            OutputCommand { power: 40, mode: 1, run_state: 0x20, limit: 350, ..Default::default() };
        let bytes = [0x00, 0x28, 0x01, 0x00, 0x00, 0x20, 0x5e, 0x01, 0x00, 0x00];
        assert_eq!(postcard::to_allocvec(&order).unwrap(), bytes);
    }

    #[test]
    fn telegrams_come_out_of_a_stream_but_for_empty_ones() {
        let mut random = ChaCha8Rng::seed_from_u64(4);
        let mut telegrams = Vec::from_iter((0..3000).map(|_| {
            Vec::<u8>::from_iter(
                (0..random.random_range(0..=TELEGRAM_MAX)).map(|_| random.random()),
            )
        }));
        let (stream, mut deframer) =
            (telegrams.iter().flat_map(|one| framed(one)), Deframer::default());
        let found = Vec::from_iter(
            stream.filter_map(|byte| deframer.push(byte)).map(|found| found.unwrap().to_vec()),
        );
        telegrams.retain(|telegram| !telegram.is_empty());
        assert_eq!(found, telegrams);
    }

    #[test]
    fn after_a_length_that_is_too_great_nothing_passes_for_a_telegram() {
        let mut deframer = Deframer::default();
        let stream = [129, 0].into_iter().chain((0..99).flat_map(|_| framed(&[0x80, 0x0C])));
        assert_eq!(Vec::from_iter(stream.filter_map(|byte| deframer.push(byte))), [Err(Oversized)]);
    }
}
