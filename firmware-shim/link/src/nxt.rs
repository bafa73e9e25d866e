//! The NXT's own protocol, as it goes over Bluetooth: a length, and then a telegram.
//!
//! The structs here have the wire's layout when postcard writes them.

use boardbench_hal::nxt::{Lamp, SensorKind, SensorMode};
use postcard::fixint::le;
use serde::{Deserialize, Serialize};

/// The brick's Bluetooth buffer.
pub const TELEGRAM_MAX: usize = 128;
pub type Telegram = heapless::Vec<u8, TELEGRAM_MAX>;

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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutputOrder {
    pub port: u8,
    pub power: i8,
    pub mode: u8,
    pub regulation: u8,
    pub turn: i8,
    pub run_state: u8,
    #[serde(with = "le")]
    pub limit: u32,
}

impl OutputOrder {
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
    pub order: OutputOrder,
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
pub const SENSOR_TYPES: [(SensorKind, u8); 11] = [
    (SensorKind::None, 0x00),
    (SensorKind::Touch, 0x01),
    (SensorKind::Analogue, 0x03),
    (SensorKind::Digital, 0x0A),
    (SensorKind::Sonar, 0x0B),
    (SensorKind::Colour(Lamp::Full), 0x0D),
    (SensorKind::Colour(Lamp::Red), 0x0E),
    (SensorKind::Colour(Lamp::Green), 0x0F),
    (SensorKind::Colour(Lamp::Blue), 0x10),
    (SensorKind::Colour(Lamp::Off), 0x11),
    (SensorKind::None, 0x12),
];

/// The same for modes, whose low five bits are a slope.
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

/// A length that no telegram has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Oversized(pub u16);

/// Finds telegrams in a stream. Nothing marks their start, so after trouble only a pause shows
/// where the next begins: then take a new one.
#[derive(Debug, Default)]
pub struct Deframer {
    length: heapless::Vec<u8, 2>,
    telegram: Telegram,
    is_lost: bool,
}

impl Deframer {
    pub fn push(&mut self, byte: u8) -> Option<Result<Telegram, Oversized>> {
        if self.is_lost {
            return None;
        } else if self.length.push(byte).is_err() {
            self.telegram.extend([byte]);
        }
        let length = u16::from_le_bytes(*self.length.as_array()?);
        self.is_lost = usize::from(length) > TELEGRAM_MAX;
        if self.is_lost {
            return Some(Err(Oversized(length)));
        } else if self.telegram.len() < length.into() {
            return None;
        }
        Some(core::mem::take(self).telegram).filter(|telegram| !telegram.is_empty()).map(Ok)
    }
}
