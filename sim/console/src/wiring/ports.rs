//! The names of a processor's pins: `PB3`, `PORTA`, `PORTC[2:0]`, and an Arduino's `D3` and `A0`.

use boardbench_config::{Node, ScenarioError};

use super::{
    Pinout,
    keys::{split_inversion, split_number},
};
use crate::pins;

/// What a message calls a processor that is no AVR.
const CONTROLLER: &str = "the program";

/// A pin of a port. They are numbered from `PA0`, with eight to a port.
pub(crate) type PortPin = u8;

/// A board whose pins have Arduino's numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arduino {
    Uno,
    Mega,
}

impl Arduino {
    /// Its digital pins in order, and the number of the one that is also `A0`.
    fn pins(self) -> (&'static str, u32) {
        match self {
            Self::Uno => ("D0 D1 D2 D3 D4 D5 D6 D7 B0 B1 B2 B3 B4 B5 C0 C1 C2 C3 C4 C5", 14),
            Self::Mega => (
                "E0 E1 E4 E5 G5 E3 H3 H4 H5 H6 B4 B5 B6 B7 J1 J0 H1 H0 D3 D2 D1 D0 \
                 A0 A1 A2 A3 A4 A5 A6 A7 C7 C6 C5 C4 C3 C2 C1 C0 D7 G2 G1 G0 \
                 L7 L6 L5 L4 L3 L2 L1 L0 B3 B2 B1 B0 F0 F1 F2 F3 F4 F5 F6 F7 K0 K1 K2 K3 K4 K5 K6 K7",
                54,
            ),
        }
    }
}

/// The ports of a processor.
pub(crate) struct Ports {
    /// What a message calls the processor.
    pub owner: String,
    /// The letters of its ports.
    pub letters: String,
    pub arduino: Option<Arduino>,
    /// The SDA and SCL of its I2C hardware.
    pub i2c: Option<[PortPin; 2]>,
}

impl Ports {
    /// The ports of a controller, and of firmware in Rust.
    pub(crate) fn of_controller() -> Self {
        Self { owner: CONTROLLER.to_owned(), letters: "ABCD".to_owned(), arduino: None, i2c: None }
    }

    /// The pin with this port's letter and bit, such as `B3`.
    pub(crate) const fn pin(name: &str) -> PortPin {
        (name.as_bytes()[0] - b'A') * 8 + name.as_bytes()[1] - b'0'
    }

    fn arduino_pin(&self, name: &str) -> Option<PortPin> {
        let (pins, first_analogue) = self.arduino?.pins();
        let number = match split_number(name)? {
            ("" | "D", number) => number,
            ("A", number) => number.checked_add(first_analogue)?,
            _ => return None,
        };
        pins.split_whitespace().nth(number as usize).map(Self::pin)
    }
}

/// The letter of the port in a name, and the bits that the name stands for.
fn port_and_bits(name: &str, room: usize) -> Option<(u8, std::ops::RangeInclusive<u8>)> {
    let rest = name.strip_prefix("PORT").or(name.strip_prefix('P'))?;
    let bit = |digit: u8| (b'0'..=b'7').contains(&digit).then(|| digit - b'0');
    let (&letter, bits) =
        rest.as_bytes().split_first().filter(|(letter, _)| letter.is_ascii_uppercase())?;
    let (first, last) = match *bits {
        [] => (0, room as u8 - 1),
        [digit] | [b'[', digit, b']'] => (bit(digit)?, bit(digit)?),
        [b'[', left, b':', right, b']'] => (bit(left.min(right))?, bit(left.max(right))?),
        _ => return None,
    };
    Some((letter, first..=last))
}

impl Pinout for Ports {
    type Pin = PortPin;

    const IS_TRACE: bool = false;

    fn find(
        &self,
        item: &Node,
        name: &str,
        room: usize,
    ) -> Result<Vec<(PortPin, bool)>, ScenarioError> {
        let name = name.to_uppercase();
        let (name, is_inverted) = split_inversion(&name);
        if let Some(pin) = self.arduino_pin(name) {
            return Ok(vec![(pin, is_inverted)]);
        }
        let Some((letter, bits)) = port_and_bits(name, room) else {
            let advice = match (split_number(name), self.arduino) {
                (Some(("Q" | "DIG" | "SEG" | "COM" | "ROW", _)), _) => {
                    "; for a chip's output, set hardware.driver"
                }
                (_, Some(_)) => ", or one of the Arduino's, such as D3 or A0",
                (Some(("D" | "A", _)), None) if self.owner != CONTROLLER => {
                    "; for an Arduino's pins, set firmware.mcu to the board, such as \"uno\""
                }
                _ => "",
            };
            return Err(
                item.error(format!("expected a pin or a port, such as PB0 or PORTB{advice}"))
            );
        };
        if !self.letters.contains(char::from(letter)) {
            return Err(item.error(format!("{} has no pin {name}", self.owner)));
        }
        Ok(bits.map(|bit| ((letter - b'A') * 8 + bit, is_inverted)).collect())
    }

    /// The original board's places apply only to a chip with its ports, and to a map that is written
    /// in their terms.
    fn default(&self, signal: u8, names: &[String]) -> Option<PortPin> {
        let is_arduino = names
            .iter()
            .any(|name| self.arduino_pin(split_inversion(&name.to_uppercase()).0).is_some());
        match signal {
            pins::SDA | pins::SCL => Some(self.i2c?[usize::from(signal - pins::SDA)]),
            _ if is_arduino || !self.letters.starts_with("ABCD") => None,
            _ if signal < pins::BUTTONS.start => Some(signal),
            _ if signal < pins::BUTTONS.end => Some(Self::pin("D0") + signal - pins::BUTTONS.start),
            _ => None,
        }
    }

    fn describe(&self, pin: PortPin) -> Option<(String, String)> {
        let letter = char::from(b'A' + pin / 8);
        Some((format!("P{letter}{}", pin % 8), format!("port {letter}")))
    }
}
