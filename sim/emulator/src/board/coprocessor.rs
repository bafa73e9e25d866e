//! The ATmega48 that powers the brick, drives the motors, and samples the inputs, the keys and the
//! battery. Its behaviour is modelled, and its code is not run.

use boardbench_hal::nxt::{Button, Stop};
use boardbench_nxt::levels::OPEN;

const ADDRESS: u8 = 1;
const SAMPLE_PERIOD_MS: u64 = 3;
/// The frame without which it cuts the power.
const GREETING: &[u8] = b"\xCCLet's samba nxt arm in arm, (c)LEGO System A/S";
const GREETING_DEADLINE_MS: u64 = 300_000;
const COMMAND_BYTES: usize = 9;

const MILLIVOLTS_MIN: u16 = 4300;
const MILLIVOLTS_MAX: u16 = 12_200;
const MICROVOLTS_PER_COUNT: u32 = 13_848;
/// The battery until a world says otherwise.
const MILLIVOLTS_AT_BOOT: u16 = 8000;

/// Why the ARM has no power.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error)]
pub(crate) enum PowerCut {
    #[error("the brick was switched off, by its program or from its menu")]
    Asked,
    #[error("the program put the brick into its firmware update mode")]
    Update,
    #[error(
        "the co-processor cut the power, because the firmware did not send it its greeting within \
         5 min of power-up"
    )]
    NoGreeting,
    #[error("the brick went off with a flat battery: it has less than 4.3 V")]
    FlatBattery,
    #[error("the co-processor cut the power, because the battery has more than 12.2 V")]
    Overvoltage,
}

/// What a motor's driver is told.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Output {
    /// From -100 to 100.
    pub(crate) duty: i8,
    brakes: bool,
}

impl Output {
    pub(crate) fn stop(self) -> Stop {
        if self.brakes { Stop::Brake } else { Stop::Float }
    }
}

#[derive(Clone, Hash)]
pub(crate) struct Coprocessor {
    pub(crate) outputs: [Output; 3],
    pub(crate) power_cut: Option<PowerCut>,
    /// The battery's voltage under its load.
    pub(crate) millivolts: u16,
    /// Its voltage with no load, which decides a power cut. The model has no capacitors and no
    /// current limit, so it dips too far when motors reverse.
    pub(crate) unloaded_millivolts: u16,
    key_level: u16,
    /// A bit for each input that has a steady 9 V.
    steady_supplies: u8,
    is_greeted: bool,
    /// The latest sample: the four inputs, the keys and the battery.
    sample: [u16; 6],
    /// The frame in each direction, and how much of the outgoing one has been read.
    incoming: Vec<u8>,
    outgoing: [u8; 13],
    sent: usize,
}

impl Default for Coprocessor {
    fn default() -> Self {
        Self {
            outputs: Default::default(),
            power_cut: None,
            millivolts: MILLIVOLTS_AT_BOOT,
            unloaded_millivolts: MILLIVOLTS_AT_BOOT,
            key_level: 0,
            steady_supplies: 0,
            is_greeted: false,
            sample: [OPEN, OPEN, OPEN, OPEN, 0, 0],
            incoming: Vec::new(),
            outgoing: [0; 13],
            sent: 0,
        }
    }
}

fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, &byte| sum.wrapping_add(byte))
}

impl Coprocessor {
    /// Three keys share a ladder of resistors, and Enter has a pin of its own.
    pub(crate) fn set_key(&mut self, key: Option<Button>) {
        self.key_level = match key {
            None => 0,
            Some(Button::Left) => 128,
            Some(Button::Right) => 406,
            Some(Button::Exit) => 1023,
            Some(Button::Enter) => 2047,
        };
    }

    pub(crate) fn supplies_nine_volts(&self, input: usize) -> bool {
        self.steady_supplies >> input & 1 != 0
    }

    pub(super) fn tick(&mut self, number: u64, inputs: [u16; 4]) {
        if !number.is_multiple_of(SAMPLE_PERIOD_MS) {
            return;
        }
        let battery = u32::from(self.millivolts) * 1000 / MICROVOLTS_PER_COUNT;
        self.sample[..4].copy_from_slice(&inputs);
        self.sample[4..].copy_from_slice(&[self.key_level, battery.min(1023) as u16]);
        if self.unloaded_millivolts < MILLIVOLTS_MIN {
            self.cut(PowerCut::FlatBattery);
        } else if self.unloaded_millivolts > MILLIVOLTS_MAX {
            self.cut(PowerCut::Overvoltage);
        } else if !self.is_greeted && number >= GREETING_DEADLINE_MS {
            self.cut(PowerCut::NoGreeting);
        }
    }

    fn cut(&mut self, why: PowerCut) {
        self.power_cut.get_or_insert(why);
        self.outputs = Default::default();
    }

    pub(super) fn start(&mut self, address: u8) -> bool {
        self.incoming.clear();
        for (bytes, word) in self.outgoing.chunks_exact_mut(2).zip(self.sample) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        (self.outgoing[12], self.sent) = (!sum(&self.outgoing[..12]), 0);
        address == ADDRESS
    }

    pub(super) fn read(&mut self) -> u8 {
        self.sent += 1;
        self.outgoing.get(self.sent - 1).copied().unwrap_or(0xFF)
    }

    pub(super) fn write(&mut self, byte: u8) {
        if self.incoming.len() < GREETING.len() {
            self.incoming.push(byte);
        }
    }

    pub(super) fn stop(&mut self) {
        self.is_greeted |= self.incoming == GREETING;
        let Ok(frame) = <[u8; COMMAND_BYTES]>::try_from(&self.incoming[..]) else { return };
        if sum(&frame) != 0xFF || self.power_cut.is_some() {
            return;
        }
        let [power, frequency, a, b, c, _, brakes, supplies, _] = frame;
        for (index, duty) in [a, b, c].into_iter().enumerate() {
            let duty = (duty as i8).clamp(-100, 100);
            self.outputs[index] = Output { duty, brakes: brakes >> index & 1 != 0 };
        }
        self.steady_supplies = supplies >> 4;
        match (power, frequency) {
            (0x5A, _) => self.cut(PowerCut::Asked),
            (0xA5, 0x5A) => self.cut(PowerCut::Update),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn send(coprocessor: &mut Coprocessor, frame: &[u8]) {
        assert!(coprocessor.start(ADDRESS));
        for &byte in frame {
            coprocessor.write(byte);
        }
        coprocessor.stop();
    }

    #[test]
    fn only_a_frame_with_the_right_sum_drives_the_motors() {
        let mut coprocessor = Coprocessor::default();
        for (check, duties) in [(0, [0, 0, 0]), (0x57, [40, -10, 100])] {
            send(&mut coprocessor, &[0, 8, 40, 246, 127, 0, 3, 0, check]);
            assert_eq!(coprocessor.outputs.map(|output| output.duty), duties);
        }
        assert_eq!(coprocessor.outputs.map(Output::stop), [Stop::Brake, Stop::Brake, Stop::Float]);
    }

    #[test]
    fn it_cuts_the_power_after_five_minutes_without_its_greeting() {
        for (frame, cut) in [(GREETING, None), (&GREETING[..20], Some(PowerCut::NoGreeting))] {
            let mut coprocessor = Coprocessor::default();
            send(&mut coprocessor, frame);
            coprocessor.tick(299_997, [OPEN; 4]);
            assert_eq!(coprocessor.power_cut, None);
            coprocessor.tick(300_000, [OPEN; 4]);
            assert_eq!(coprocessor.power_cut, cut);
        }
    }
}
