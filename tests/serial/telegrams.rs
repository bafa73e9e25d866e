//! The virtual brick's answers, byte for byte as LEGO's firmware gives them.

use boardbench_serial::Port;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{TICK, real_time::in_real_time, virtual_brick};

const MACHINE: &str = "hardware = { preset = 'ideal', battery.voltage = '8.11 V' }";

/// Hex bytes, where `00*9` is nine of them.
fn bytes(text: &str) -> Vec<u8> {
    let word = |word: &str| {
        let (byte, count) = word.split_once('*').unwrap_or((word, "1"));
        vec![u8::from_str_radix(byte, 16).unwrap(); count.parse().unwrap()]
    };
    text.split_whitespace().flat_map(word).collect()
}

fn framed(telegram: &[u8]) -> Vec<u8> {
    [&[telegram.len() as u8, 0], telegram].concat()
}

fn read(port: &mut Port, count: usize) -> Vec<u8> {
    let mut heard = Vec::new();
    while heard.len() < count {
        let more = port.receive(60_000 * TICK).unwrap();
        assert!(!more.is_empty(), "after {heard:02x?}");
        heard.extend(more);
    }
    heard
}

#[track_caller]
fn converse(port: &mut Port, exchanges: &[(&str, &str)]) {
    for (request, reply) in exchanges {
        port.send(&framed(&bytes(request))).unwrap();
        let wanted = if reply.is_empty() { Vec::new() } else { framed(&bytes(reply)) };
        assert_eq!(read(port, wanted.len()), wanted, "{request}");
    }
}

#[test]
fn each_command_has_its_reply_and_each_error_its_code() {
    let brick = virtual_brick(MACHINE);
    let long_message = "00 09 00 3c 41*59 00";
    converse(
        &mut brick.open(),
        &[
            ("00 0b", "02 0b 00 a5 1f"),
            ("01 88", "02 88 00 7c 01 1d 01"),
            ("00 0d", "02 0d 00 c0 27 09 00"),
            ("00 1f 01 02", "02 1f 00"),
            ("00 20 01", "02 20 00 02"),
            ("00 1b", "02 1b 00 1e"),
            ("00 03 b8 01 f4 01", "02 03 00"),
            ("00 0c", "02 0c 00"),
            ("01 98 41 00*14", "02 98 00"),
            ("01 9b", "02 9b 00 41 00*14 00 16 53 00 00 01 00 00*4 c0 d4 01 00"),
            // The last command comes back, with the live run state.
            ("00 04 01 00 07 01 00 20 00*4", "02 04 00"),
            ("00 06 01", "02 06 00 01 00 07 01 00 20 00*16"),
            ("80 04 ff 00 02 00 00 20 00*4", ""),
            ("00 06 02", "02 06 00 02 00 02 00 00 00 00*16"),
            ("00 07 02", "02 07 00 02 01 00 00 00 b8 00 b8 00 b8 00 b8 00"),
            ("00 07 00", "02 07 00 00 01 00 00 00 ff 03 ff 03 ff 03 ff 03"),
            ("00 04 03 00*9", "02 04 c0"),
            ("00 06 03", "02 06 c0 00*22"),
            ("00 07 04", "02 07 c0 00*13"),
            ("00 05 04 01 20", "02 05 c0"),
            ("00 0a 03 00", "02 0a c0"),
            ("00 0e 04", "02 0e c0"),
            ("00 10 04", "02 10 c0"),
            ("00 0e 00", "02 0e e0 00"),
            ("00 04 00", "02 04 bf"),
            ("00 12", "02 12 be"),
            ("00 14", "02 14 be"),
            ("01 ee", "02 ee 8a"),
            ("01 94 01 00 ee 00 00 00 04 00", "02 94 90 01 00 ee 00 00 00"),
            ("01 94 01 00 04 00 20 00 04 00", "02 94 00 01 00 04 00 04 00 00*4"),
            ("01 80 78 00*19", "02 80 87 00*5"),
            ("00 00 78 00*19", "02 00 c0"),
            ("00 02 00 78 00*19", "02 02 c0"),
            // None of these is answered.
            ("80 12", ""),
            ("02 0b 00", ""),
            ("", ""),
            ("00 09 00 03 68 69 00", "02 09 00"),
            ("00 13 00 05 01", "02 13 00 05 03 68 69 00*57"),
            ("00 13 00 05 01", "02 13 40 05 00*60"),
            ("00 13 14 00 01", "02 13 ee 00*61"),
            ("00 09 00 02 68 69", "02 09 c0"),
            (long_message, "02 09 c0"),
            ("00 01", "02 01 00"),
            ("00 01", "02 01 ec"),
            ("00 11", "02 11 ec 00*20"),
            ("00 09 00 01 00", "02 09 ec"),
            ("00 13 00 00 01", "02 13 ec 00*61"),
        ],
    );
}

#[test]
fn requests_may_come_in_pieces_or_together_and_a_pause_ends_a_broken_one() {
    in_real_time(|| {
        let (brick, reply) = (virtual_brick(MACHINE), bytes("05 00 02 0b 00 a5 1f"));
        let mut port = brick.open();
        for byte in bytes("02 00 00 0b") {
            port.send(&[byte]).unwrap();
            std::thread::sleep(5 * TICK);
        }
        assert_eq!(read(&mut port, 7), reply);
        port.send(&bytes("02 00 00 0b").repeat(50)).unwrap();
        assert_eq!(read(&mut port, 350), reply.repeat(50));
        for broken in ["0c 00 80 04", "ff ff 02 00 00 0b", "02"] {
            port.send(&bytes(broken)).unwrap();
            assert!(port.receive(1500 * TICK).unwrap().is_empty());
            port = brick.open();
            converse(&mut port, &[("00 0b", "02 0b 00 a5 1f")]);
        }
    });
}

#[test]
fn any_request_gets_one_reply_of_its_opcode() {
    let (brick, mut random) = (virtual_brick(MACHINE), ChaCha8Rng::seed_from_u64(1));
    let mut port = brick.open();
    for _ in 0..3000 {
        let opcode = [0x00, 0x80][random.random_range(0..2)] + random.random_range(0..0x22_u8);
        let mut telegram = vec![opcode >> 7, opcode];
        let most = [1, 4, 255][random.random_range(0..3)];
        telegram.extend((0..random.random_range(0..30)).map(|_| random.random_range(0..=most)));
        port.send(&framed(&telegram)).unwrap();
        // A pty may hand it over in parts.
        let mut reply = read(&mut port, 5);
        reply.extend(read(&mut port, (usize::from(reply[0]) + 2).saturating_sub(reply.len())));
        assert_eq!(
            (usize::from(reply[0]) + 2, &reply[1..4]),
            (reply.len(), &[0, 2, opcode][..]),
            "{telegram:02x?}"
        );
    }
    brick.finish();
}

#[test]
fn with_one_lamp_the_colour_sensor_has_a_raw_and_a_normalised_level() {
    let brick = virtual_brick("hardware.preset = 'ideal'");
    let mut port = brick.open();
    // A client may set any type, as it could on a real brick.
    converse(&mut port, &[("00 05 00 05 80", "02 05 00"), ("00 05 01 0e 80", "02 05 00")]);
    let mut replies = (0..5000).map(|_| {
        port.send(&framed(&bytes("00 07 01"))).unwrap();
        read(&mut port, 18)
    });
    // These are 476, 435 and 42.
    let wanted = framed(&bytes("02 07 00 01 01 00 0e 80 dc 01 b3 01 2a 00 b3 01"));
    assert_eq!(replies.find(|reply| reply[6] == 1), Some(wanted));
}
