//! The tables of docs/reference/lockstep.md against the wire.

use boardbench_hal::{Note, nxt::*};
use boardbench_link::{
    Rig,
    message::{ToDevice, ToHost},
};
use serde::{Deserialize, Deserializer, Serialize, de, forward_to_deserialize_any};
use serde_json::Value;

const PAGE: &str = include_str!("../../../docs/reference/lockstep.md");

/// Learns the names of an enum's variants from its `Deserialize`.
struct VariantProbe<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for VariantProbe<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: de::Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("there is no value"))
    }

    fn deserialize_enum<V: de::Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = variants;
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

fn variants<T: Deserialize<'static>>() -> &'static [&'static str] {
    let mut names: &[&str] = &[];
    assert!(T::deserialize(VariantProbe(&mut names)).is_err() && !names.is_empty());
    names
}

/// The cells of each row of the tables under a heading, without their header.
fn rows(heading: &str) -> Vec<Vec<&'static str>> {
    let section = PAGE.split("\n### ").find(|text| text.lines().next() == Some(heading));
    let lines = section.expect(heading).lines().filter(|line| line.starts_with("| "));
    lines.skip(1).map(|line| line.split('|').skip(1).map(str::trim).collect()).collect()
}

/// A value's variants and numbers in order, as the page's examples give them.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Object(entries) => {
            let entry = |(name, value): (&String, _)| {
                let variant = name.starts_with(char::is_uppercase).then(|| name.clone());
                variant.into_iter().chain(words(value))
            };
            entries.iter().flat_map(entry).collect()
        }
        Value::Array(items) => items.iter().flat_map(words).collect(),
        Value::String(text) => vec![text.clone()],
        other => vec![other.to_string()],
    }
}

/// Checks that the table has a row for each variant, whose bytes are its example.
fn check_table<T: Deserialize<'static> + Serialize>(heading: &str) {
    let (rows, names) = (rows(heading), variants::<T>());
    assert_eq!(rows.len(), names.len(), "{heading}: {names:?}");
    for (number, (row, name)) in rows.iter().zip(names).enumerate() {
        assert_eq!(row[0], number.to_string(), "{heading}");
        assert!(row[1].starts_with(&format!("`{name}`")), "{heading}: {name}");
        let bytes = row[4].trim_matches('`').split(' ').map(|byte| u8::from_str_radix(byte, 16));
        let bytes = bytes.collect::<Result<Vec<_>, _>>().unwrap().leak();
        let (value, rest) = postcard::take_from_bytes::<T>(bytes).expect(name);
        assert_eq!(rest, [0_u8; 0], "{heading}: {name}");
        let example = row[3].split([' ', ',', '"']).filter(|word| !word.is_empty());
        let example: Vec<_> = [*name].into_iter().chain(example).collect();
        assert_eq!(words(&serde_json::to_value(value).unwrap()), example, "{heading}");
    }
}

fn check_field<T: Deserialize<'static>>(field: &str) {
    let row = rows("Fields").into_iter().find(|row| row[0] == field).expect(field);
    let pieces: Vec<_> = row[1].split('`').collect();
    let listed = pieces.chunks_exact(2).map(|pair| {
        (pair[0].split_whitespace().last().unwrap().parse::<usize>().unwrap(), pair[1])
    });
    assert!(listed.eq(variants::<T>().iter().copied().enumerate()), "{field}");
}

#[test]
fn every_message_request_and_reply_has_its_row_and_its_bytes() {
    check_table::<ToDevice<'_>>("Messages to the controller");
    check_table::<Rig>("Rigs");
    check_table::<ToHost<'_>>("Messages from the controller");
    check_table::<Request<'_>>("Requests");
    check_table::<Reply>("Replies");
    check_table::<Error>("Errors");
    check_table::<Condition>("Conditions");
    check_table::<Note<'_>>("Notes");
    check_table::<Regulation>("Regulation");
    check_table::<Travel>("Travel");
    check_table::<SensorKind>("Kinds of sensor");
    check_table::<Draw<'_>>("Drawings");
    check_table::<Sound<'_>>("Sounds");
    check_table::<I2cState>("Transfers");
}

#[test]
fn every_one_byte_field_lists_all_its_values() {
    check_field::<MotorPort>("motor");
    check_field::<SensorPort>("input");
    check_field::<Button>("key");
    check_field::<Stop>("stop");
    check_field::<RunState>("state");
    check_field::<SensorMode>("mode");
    check_field::<Lamp>("lamp");
    check_field::<Colour>("colour");
    check_field::<Ink>("ink");
    check_field::<SystemSound>("system sound");
}
