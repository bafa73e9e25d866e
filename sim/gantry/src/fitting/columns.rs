//! A log's columns: their names and units, and the cells under them.

use std::ops::RangeInclusive;

use boardbench_core::Axis;
use boardbench_hal::nxt::Colour;
use boardbench_units::{Dimension, Quantity, Voltage};

use crate::machine::GantrySettings;

pub(super) const COLUMNS: [&str; 11] = [
    "time", "axis", "power", "count", "pin", "battery", "surface", "red", "green", "blue", "blank",
];
/// The index of `surface` in [`COLUMNS`]. The colour levels follow it.
const SURFACE: usize = 6;
const OTHER_NAMES: [(&str, &str); 9] = [
    ("t", "time"),
    ("motor", "axis"),
    ("counts", "count"),
    ("encoder", "count"),
    ("tacho", "count"),
    ("degrees", "count"),
    ("position", "count"),
    ("touch", "pin"),
    ("voltage", "battery"),
];

/// A heading that ends in one of these leaves its column in the default unit.
const USUAL_UNIT: [&str; 5] = ["", "volts", "voltage", "level", "stamp"];

/// A position whose heading ends in one of these is not in encoder counts.
const NOT_COUNTS: [&str; 12] = [
    "mm",
    "cm",
    "m",
    "in",
    "inches",
    "cells",
    "studs",
    "rad",
    "radians",
    "rev",
    "rotations",
    "turns",
];

#[derive(Debug, Clone, Copy)]
pub(super) struct Row {
    pub time: f64,
    pub axis: Axis,
    /// The power that applies from this row on.
    pub power: Option<f64>,
    pub count: Option<f64>,
    pub pin: Option<bool>,
    pub battery: Option<f64>,
    pub colour: Option<(Colour, [f64; 4])>,
}

/// A log's header row: where each of [`COLUMNS`] is, if the log has it.
pub(super) struct Heading([Option<Column>; COLUMNS.len()]);

struct Column {
    place: usize,
    written: String,
    /// The factor that converts the heading's unit to the default unit.
    size: f64,
}

impl Heading {
    pub(super) fn read(
        record: &csv::StringRecord,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        let mut heading = Self(Default::default());
        for (place, written) in record.iter().enumerate().filter(|(_, text)| !text.is_empty()) {
            let lower = written.to_lowercase();
            let (name, unit) = name_and_unit(&lower);
            match COLUMNS.iter().position(|known| *known == name) {
                Some(_) if name == "count" && NOT_COUNTS.contains(&unit) => {
                    return Err(format!("`{written}` must be the encoder's counts, not {unit}"));
                }
                Some(column) if heading.0[column].is_some() => {
                    return Err(format!("two columns are the `{name}`; `{written}` is the second"));
                }
                Some(column) => {
                    let size = size_of_unit(name, unit).map_err(|example| {
                        format!("`{written}` ends in no known unit; name it as in `{example}`")
                    })?;
                    heading.0[column] = Some(Column { place, written: written.to_owned(), size });
                }
                None => {
                    warnings.push(format!("the column `{}` is not used", written.escape_debug()))
                }
            }
        }
        if heading.0[SURFACE].is_none() && heading.0[SURFACE + 1..].iter().any(Option::is_some) {
            warnings.push(
                "the colour levels are not used, since no column is the `surface`".to_owned(),
            );
        }
        match heading.0[0] {
            Some(_) => Ok(heading),
            None => Err(format!(
                "no column is the `time`; the first row names the columns, from {}; start a title with #",
                COLUMNS.join(", ")
            )),
        }
    }

    pub(super) fn row(
        &self,
        record: &csv::StringRecord,
        hardware: &GantrySettings,
    ) -> Result<Row, String> {
        let last = self.0.iter().flatten().map(|column| column.place + 1).max();
        let cell = |name: &str| {
            let column = self.0[COLUMNS.iter().position(|known| *known == name)?].as_ref()?;
            Some((record.get(column.place).filter(|text| !text.is_empty())?, column))
        };
        if cell("time").is_none() {
            return Err(format!(
                "the `time` is missing, in {} of {} columns",
                record.len(),
                last.unwrap_or(0)
            ));
        }
        let figure = |name: &str, range: RangeInclusive<f64>| {
            cell(name).map(|(text, column)| number(name, text, column.size, range)).transpose()
        };
        let word = |name| cell(name).map(|(text, _)| text.to_lowercase());
        let is_named = |axis: &Axis, word: &str| {
            [axis.to_string(), hardware.ports.motor(*axis).to_string()]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(word))
        };
        let axis = cell("axis").map(|(word, Column { written, .. })| {
            Axis::BOTH.into_iter().find(|axis| is_named(axis, word)).ok_or_else(|| {
                format!("the `axis` is `{word}` under `{written}`, not x, y or the port of either's motor")
            })
        });
        let pin =
            word("pin").map(|word| match (word.as_str(), number("pin", &word, 1.0, 0.0..=1.0)) {
                ("true", _) | (_, Ok(1.0)) => Ok(true),
                ("false", _) | (_, Ok(0.0)) => Ok(false),
                _ => Err(format!("the `pin` is `{word}`, not 0 or 1")),
            });
        let colour = word("surface").map(|word| {
            let colour = Colour::ALL.into_iter().find(|colour| colour.to_string() == word);
            let mut levels = [0.0; 4];
            for (level, name) in levels.iter_mut().zip(&COLUMNS[SURFACE + 1..]) {
                *level =
                    figure(name, 0.0..=1023.0)?.ok_or(format!("a `surface` needs its `{name}`"))?;
            }
            Ok::<_, String>((
                colour.ok_or(format!("the `surface` is `{word}`, not a colour such as white"))?,
                levels,
            ))
        });
        if let Some((text, _)) = cell("count")
            .filter(|(text, _)| text.rsplit_once([',', '.']).is_some_and(|(_, end)| end.len() == 3))
        {
            return Err(format!("the `count` {text} is ambiguous; write it with no separator"));
        }
        Ok(Row {
            time: figure("time", -1e10..=1e10)?.unwrap_or_default(),
            axis: axis.transpose()?.unwrap_or(Axis::X),
            power: figure("power", -100.0..=100.0)?,
            count: figure("count", -1e9..=1e9)?,
            pin: pin.transpose()?,
            battery: figure("battery", 3.0..=12.0)?,
            colour: colour.transpose()?,
        })
    }
}

fn name_and_unit(heading: &str) -> (&str, &str) {
    let usual = |word| OTHER_NAMES.iter().find(|(other, _)| *other == word).map_or(word, |n| n.1);
    let words = heading.split(|c: char| !c.is_alphanumeric() && c != '%');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let (name, rest) = match words[..] {
        ["motor", name, ref rest @ ..] if matches!(usual(name), "power" | "count") => (name, rest),
        [name, ref rest @ ..] => (name, rest),
        [] => return ("", ""),
    };
    (usual(name), rest.last().unwrap_or(&""))
}

/// Returns the factor that converts `unit` to the column's default unit. For an unknown unit, the
/// error is an example of a valid heading.
fn size_of_unit(name: &str, unit: &str) -> Result<f64, &'static str> {
    let (dimension, example) = match name {
        _ if USUAL_UNIT.contains(&unit) => return Ok(1.0),
        "time" => (Dimension::TIME, "time (ms)"),
        "battery" => (Voltage::DIMENSION, "battery (V)"),
        _ => return Ok(1.0),
    };
    dimension.parse(&format!("1 {unit}")).map_err(|_| example)
}

/// Parses a cell. A comma counts as a decimal point, as it does in files whose delimiter is a
/// semicolon.
fn number(name: &str, text: &str, size: f64, range: RangeInclusive<f64>) -> Result<f64, String> {
    let parsed =
        text.trim_end_matches([' ', '%']).replace(',', ".").replace('\u{2212}', "-").parse::<f64>();
    match parsed.map(|number| number * size) {
        Ok(number) if range.contains(&number) => Ok(number),
        Ok(_) => {
            let hint = if name == "battery" {
                " V; for millivolts, name the column `battery (mV)`"
            } else {
                ""
            };
            Err(format!(
                "the `{name}` is {text}, not from {} to {}{hint}",
                range.start(),
                range.end()
            ))
        }
        Err(_) => Err(format!("the `{name}` is `{}`, which is no number", text.escape_debug())),
    }
}
