//! The keys of a pin map, and the names that a key's value lists.

use std::ops::Range;

use boardbench_config::{Field, Files, Form, Keys, Layers, Node, ScenarioError, Value, keys, of};

use crate::pins::{self, NAMES};

pub(super) const GROUPS: [(&str, Range<u8>); 5] = [
    ("red", pins::RED),
    ("green", pins::GREEN),
    ("address", pins::ADDRESS),
    ("rows", pins::ROWS),
    ("buttons", pins::BUTTONS),
];
/// The most names that a range may stand for.
const RANGE_MAX: u32 = 64;

/// The keys of `[firmware]` that give a pin map.
pub(crate) const KEYS: Keys = keys! {
    /// Which pin, signal of a trace or output of a driver chip is each line of the console. See
    /// [wiring](../how-to/avr.md#wiring-a-console).
    pins = Form::Table(fields()),
    /// A file with the same keys as `pins`. A key in `pins` overrides it.
    pin_map = Form::path(),
};

/// Reads the file `firmware.pin_map`, and lays `firmware.pins` over it.
pub(crate) fn table(firmware: &Node, files: Files) -> Result<Node, ScenarioError> {
    let Some(file) = firmware.get("pin_map") else { return Ok(firmware.section("pins")) };
    let mut layers = Layers::new(files, Vec::new());
    layers.add_file(&file.path()?).map_err(|error| file.origin.locate(error))?;
    let mut table = layers.finish().without(&["format"])?;
    table.overlay(firmware.section("pins"))?;
    Ok(table)
}

/// Each key with its signals. The groups come first, so that a single signal overrides its group.
pub(super) fn all() -> impl Iterator<Item = (&'static str, Range<u8>)> {
    GROUPS.into_iter().chain((0..).zip(NAMES).map(|(bit, name)| (name, bit..bit + 1)))
}

/// The keys that include a signal, each with the signal's place in it.
pub(crate) fn keys_of(signal: u8) -> impl Iterator<Item = (&'static str, usize)> {
    let keys = all().filter(move |(_, signals)| signals.contains(&signal));
    keys.map(move |(key, signals)| (key, usize::from(signal - signals.start)))
}

fn fields() -> Vec<Field> {
    let field = |(name, bits): (&str, Range<u8>)| {
        let about = match bits.start {
            bit if pins::RED.contains(&bit) => "Red columns, from the left; high is lit.",
            bit if pins::GREEN.contains(&bit) => "Green columns, from the left; high is lit.",
            bit if pins::ADDRESS.contains(&bit) => {
                "The row's number for a decoder, lowest bit first."
            }
            bit if pins::ROWS.contains(&bit) => {
                "Rows that have no decoder, from the top; high is lit."
            }
            bit if pins::BUTTONS.contains(&bit) => {
                "Buttons, in the order up, down, left, right, set, reset; low is pressed."
            }
            pins::DATA..=pins::LATCH => "An input of a 74HC595 or a MAX7219.",
            pins::OE => "The output enable of a 74HC595; low enables.",
            _ => "The I2C bus of an HT16K33.",
        };
        let one = || [of::<String>(), of::<u8>()];
        let list = Form::Either(one().into()).list();
        Field::new(name, about, Form::Either(one().into_iter().chain([list]).collect()))
    };
    all().map(field).collect()
}

/// The names that one item of a value stands for. A range such as `!Q7..Q0` keeps its order.
pub(super) fn names(item: &Node) -> Result<Vec<String>, ScenarioError> {
    let text = match item.value {
        Value::Integer(number) => number.to_string(),
        _ => item.read::<String>()?.trim().to_owned(),
    };
    let Some((first, last)) = text.split_once("..") else { return Ok(vec![text]) };
    let ends = split_number(first.trim()).zip(split_number(last.trim()));
    let is_range = |&((stem, first), (other, last)): &((&str, u32), (&str, u32))| {
        let [stem, other] = [stem, other].map(|stem| stem.trim_start_matches('!'));
        stem.eq_ignore_ascii_case(other) && first.abs_diff(last) < RANGE_MAX
    };
    let ((stem, first), (_, last)) = ends
        .filter(is_range)
        .ok_or_else(|| item.error("expected a range such as PB0..PB5 or Q15..Q8"))?;
    let mut names: Vec<_> =
        (first.min(last)..=first.max(last)).map(|n| format!("{stem}{n}")).collect();
    if first > last {
        names.reverse();
    }
    Ok(names)
}

/// Splits a name such as `PB3` into its stem and its number.
pub(super) fn split_number(name: &str) -> Option<(&str, u32)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((stem, name[stem.len()..].parse().ok()?))
}

/// Splits the `!` off a name, and returns whether there was one.
pub(super) fn split_inversion(name: &str) -> (&str, bool) {
    name.strip_prefix('!').map_or((name, false), |rest| (rest.trim_start(), true))
}
