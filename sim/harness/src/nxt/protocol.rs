//! The NXT's own protocol, as it goes over Bluetooth: a length, and then a telegram.
//!
//! The structs here have the wire's layout when postcard writes them.

use std::time::Duration;

use boardbench_hal::nxt::{Lamp, SensorKind, SensorMode};
use postcard::fixint::le;
use serde::{Deserialize, Serialize};

/// The brick's Bluetooth buffer.
const TELEGRAM_MAX: usize = 128;
/// After so long a pause, the next byte is taken to begin a telegram.
pub(crate) const TELEGRAM_PAUSE: Duration = Duration::from_millis(500);
/// How long a reply is waited for. By then a brick that had lost the thread has had that pause.
pub(crate) const REPLY_TIME: Duration = Duration::from_millis(700);

/// A telegram's first byte.
pub(crate) mod kind {
    pub(crate) const DIRECT: u8 = 0x00;
    pub(crate) const SYSTEM: u8 = 0x01;
    pub(crate) const REPLY: u8 = 0x02;
    /// Added to the first two.
    pub(crate) const NO_REPLY: u8 = 0x80;
}

/// Its second. Those from 0x80 are system commands.
pub(crate) mod opcode {
    pub(crate) const START_PROGRAM: u8 = 0x00;
    pub(crate) const STOP_PROGRAM: u8 = 0x01;
    pub(crate) const PLAY_SOUND_FILE: u8 = 0x02;
    pub(crate) const PLAY_TONE: u8 = 0x03;
    pub(crate) const SET_OUTPUT_STATE: u8 = 0x04;
    pub(crate) const SET_INPUT_MODE: u8 = 0x05;
    pub(crate) const GET_OUTPUT_STATE: u8 = 0x06;
    pub(crate) const GET_INPUT_VALUES: u8 = 0x07;
    pub(crate) const RESET_INPUT_VALUE: u8 = 0x08;
    pub(crate) const MESSAGE_WRITE: u8 = 0x09;
    pub(crate) const RESET_MOTOR_POSITION: u8 = 0x0A;
    pub(crate) const GET_BATTERY_LEVEL: u8 = 0x0B;
    pub(crate) const STOP_SOUND: u8 = 0x0C;
    pub(crate) const KEEP_ALIVE: u8 = 0x0D;
    pub(crate) const LS_GET_STATUS: u8 = 0x0E;
    pub(crate) const LS_WRITE: u8 = 0x0F;
    pub(crate) const LS_READ: u8 = 0x10;
    pub(crate) const GET_PROGRAM_NAME: u8 = 0x11;
    pub(crate) const MESSAGE_READ: u8 = 0x13;
    pub(crate) const DATALOG_READ: u8 = 0x19;
    pub(crate) const DATALOG_SET_TIMES: u8 = 0x1A;
    pub(crate) const CONTACT_COUNT: u8 = 0x1B;
    pub(crate) const CONTACT_NAME: u8 = 0x1C;
    pub(crate) const CONNECTION_COUNT: u8 = 0x1D;
    pub(crate) const CONNECTION_NAME: u8 = 0x1E;
    pub(crate) const SET_PROPERTY: u8 = 0x1F;
    pub(crate) const GET_PROPERTY: u8 = 0x20;
    pub(crate) const RESET_TACHO: u8 = 0x21;
    pub(crate) const OPEN_READ: u8 = 0x80;
    pub(crate) const OPEN_WRITE: u8 = 0x81;
    pub(crate) const READ: u8 = 0x82;
    pub(crate) const WRITE: u8 = 0x83;
    pub(crate) const CLOSE: u8 = 0x84;
    pub(crate) const DELETE: u8 = 0x85;
    pub(crate) const FIND_FIRST: u8 = 0x86;
    pub(crate) const FIND_NEXT: u8 = 0x87;
    pub(crate) const GET_VERSIONS: u8 = 0x88;
    pub(crate) const OPEN_WRITE_LINEAR: u8 = 0x89;
    pub(crate) const OPEN_WRITE_DATA: u8 = 0x8B;
    pub(crate) const FIND_FIRST_MODULE: u8 = 0x90;
    pub(crate) const FIND_NEXT_MODULE: u8 = 0x91;
    pub(crate) const CLOSE_MODULE: u8 = 0x92;
    pub(crate) const READ_IO_MAP: u8 = 0x94;
    pub(crate) const SET_BRICK_NAME: u8 = 0x98;
    pub(crate) const GET_ADDRESS: u8 = 0x9A;
    pub(crate) const GET_DEVICE_INFO: u8 = 0x9B;
    pub(crate) const DELETE_USER_FLASH: u8 = 0xA0;
}

/// A reply's third.
pub(crate) mod status {
    pub(crate) const OK: u8 = 0x00;
    pub(crate) const MAILBOX_EMPTY: u8 = 0x40;
    pub(crate) const NO_MORE_HANDLES: u8 = 0x81;
    pub(crate) const NO_SPACE: u8 = 0x82;
    pub(crate) const END_OF_FILE: u8 = 0x85;
    pub(crate) const FILE_NOT_FOUND: u8 = 0x87;
    pub(crate) const HANDLE_CLOSED: u8 = 0x88;
    pub(crate) const UNDEFINED: u8 = 0x8A;
    pub(crate) const FILE_FULL: u8 = 0x8E;
    pub(crate) const FILE_EXISTS: u8 = 0x8F;
    pub(crate) const MODULE_NOT_FOUND: u8 = 0x90;
    pub(crate) const OUT_OF_BOUNDS: u8 = 0x91;
    pub(crate) const BAD_FILE_NAME: u8 = 0x92;
    pub(crate) const BAD_HANDLE: u8 = 0x93;
    pub(crate) const UNKNOWN_OPCODE: u8 = 0xBE;
    pub(crate) const INSANE_PACKET: u8 = 0xBF;
    pub(crate) const OUT_OF_RANGE: u8 = 0xC0;
    pub(crate) const BUS_ERROR: u8 = 0xDD;
    pub(crate) const CHANNEL_NOT_READY: u8 = 0xE0;
    pub(crate) const NO_PROGRAM: u8 = 0xEC;
    pub(crate) const BAD_SIZE: u8 = 0xED;
    pub(crate) const BAD_MAILBOX: u8 = 0xEE;
}

/// The bytes in a whole reply.
pub(crate) mod reply_bytes {
    pub(crate) const STATUS: usize = 3;
    pub(crate) const BATTERY_LEVEL: usize = 5;
    pub(crate) const INPUT_VALUES: usize = 16;
    pub(crate) const OUTPUT_STATE: usize = 25;
    pub(crate) const MESSAGE: usize = 64;
    /// Besides those that were asked for.
    pub(crate) const IO_MAP: usize = 9;
}

/// Places in the memory of the firmware's modules.
pub(crate) mod io_map {
    pub(crate) const INPUT: u32 = 0x0003_0001;
    /// Of the first port: four raw levels, and then four calibrated ones, of 16 bits each.
    pub(crate) const COLOUR_LEVELS: u16 = 132;
    pub(crate) const COLOUR_PORT_SIZE: u16 = 84;
    pub(crate) const BUTTON: u32 = 0x0004_0001;
    /// A byte for each key, in the order of the HAL's.
    pub(crate) const BUTTON_STATES: u16 = 32;
    pub(crate) const BUTTON_DOWN: u8 = 0x80;
}

/// For every motor at once.
pub(crate) const ALL_PORTS: u8 = 0xFF;
/// The kind of a direct command that gets no reply.
pub(crate) const ORDER: u8 = kind::DIRECT | kind::NO_REPLY;
/// The telegram that brakes every motor.
pub(crate) const STOP_ALL: [u8; 12] = [
    ORDER,
    opcode::SET_OUTPUT_STATE,
    ALL_PORTS,
    0,
    OutputOrder::ON | OutputOrder::BRAKE,
    0,
    0,
    OutputOrder::RUNNING,
    0,
    0,
    0,
    0,
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OutputOrder {
    pub port: u8,
    pub power: i8,
    pub(crate) mode: u8,
    pub regulation: u8,
    pub turn: i8,
    pub run_state: u8,
    #[serde(with = "le")]
    pub limit: u32,
}

impl OutputOrder {
    /// Bits of `mode`.
    pub(crate) const ON: u8 = 0x01;
    pub(crate) const BRAKE: u8 = 0x02;
    pub(crate) const REGULATED: u8 = 0x04;
    /// Values of `regulation`.
    pub(crate) const SPEED: u8 = 1;
    pub(crate) const SYNC: u8 = 2;
    /// Values of `run_state`, besides 0 for idle.
    pub(crate) const RAMP_UP: u8 = 0x10;
    pub(crate) const RUNNING: u8 = 0x20;
    pub(crate) const RAMP_DOWN: u8 = 0x40;
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OutputState {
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
pub(crate) struct InputValues {
    pub port: u8,
    pub valid: u8,
    pub calibrated: u8,
    pub kind: u8,
    pub(crate) mode: u8,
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
pub(crate) struct IoMapPart {
    #[serde(with = "le")]
    pub(crate) module: u32,
    #[serde(with = "le")]
    pub offset: u16,
    #[serde(with = "le")]
    pub count: u16,
}

/// Each kind of sensor, and the brick's type for it. The types not here give a voltage.
pub(crate) const SENSOR_TYPES: [(SensorKind, u8); 16] = [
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
pub(crate) fn sensor_kind(type_code: u8) -> SensorKind {
    let known = SENSOR_TYPES.iter().find(|&&(_, code)| code == type_code);
    known.map_or(SensorKind::Analogue, |&(kind, _)| kind)
}

/// Each mode, and the brick's code for it, whose low five bits are a slope.
pub(crate) const SENSOR_MODES: [(SensorMode, u8); 5] = [
    (SensorMode::Raw, 0x00),
    (SensorMode::Boolean, 0x20),
    (SensorMode::Edges, 0x40),
    (SensorMode::Pulses, 0x60),
    (SensorMode::Percent, 0x80),
];

/// A telegram as it is sent.
pub(crate) fn framed(telegram: &[u8]) -> Vec<u8> {
    [&(telegram.len() as u16).to_le_bytes(), telegram].concat()
}

/// A length that no telegram has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Oversized;

/// Finds telegrams in a stream. Nothing marks their start, so after trouble only a pause shows
/// where the next begins: then take a new one.
#[derive(Debug, Default)]
pub(crate) struct Deframer {
    heard: Vec<u8>,
    is_lost: bool,
}

impl Deframer {
    pub(crate) fn push(&mut self, byte: u8) -> Option<Result<Vec<u8>, Oversized>> {
        if self.is_lost {
            return None;
        }
        self.heard.push(byte);
        let (length, telegram) = self.heard.split_first_chunk()?;
        let length = usize::from(u16::from_le_bytes(*length));
        self.is_lost = length > TELEGRAM_MAX;
        if self.is_lost {
            return Some(Err(Oversized));
        } else if telegram.len() < length {
            return None;
        }
        let telegram = telegram.to_vec();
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
            OutputOrder { power: 40, mode: 1, run_state: 0x20, limit: 350, ..Default::default() };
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
        let found =
            Vec::from_iter(stream.filter_map(|byte| deframer.push(byte)).map(Result::unwrap));
        telegrams.retain(|telegram| !telegram.is_empty());
        assert_eq!(found, telegrams);
    }

    #[test]
    fn after_a_length_that_is_too_great_nothing_passes_for_a_telegram() {
        let mut deframer = Deframer::default();
        let stream = [129, 0].into_iter().chain(framed(&[0x80, 0x0C]).repeat(99));
        assert_eq!(Vec::from_iter(stream.filter_map(|byte| deframer.push(byte))), [Err(Oversized)]);
    }
}
