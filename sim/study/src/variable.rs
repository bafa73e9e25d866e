//! One thing to vary, and the values to try.

use std::collections::BTreeSet;

use boardbench_config::ScenarioError;
use serde::{Deserialize, Serialize};

use crate::{
    limits,
    numbers::{self, Amount},
};

/// A key of the scenario, or a number in its program's text, with the values to try.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// A dotted key; or program text with the number in braces, such as `wait1Msec({600})`.
    pub key: String,
    /// The values to try, in the form that `--set` takes. Numbers are in ascending order.
    pub values: Vec<String>,
    /// The values as numbers in `unit`. `None` if the values are choices.
    pub numbers: Option<Vec<f64>>,
    /// The unit of `numbers`. It is empty for plain numbers and for choices.
    pub unit: String,
    /// The value in the original scenario, if it is known.
    pub original: Option<String>,
}

/// Program text, split around the number that is varied.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slot<'a> {
    before: &'a str,
    pub number: &'a str,
    after: &'a str,
}

impl<'a> Slot<'a> {
    fn find(text: &'a str) -> Option<Self> {
        text.match_indices('{').find_map(|(at, _)| {
            let (number, after) = text[at + 1..].split_once('}')?;
            number.parse::<f64>().ok().map(|_| Self { before: &text[..at], number, after })
        })
    }

    pub(super) fn filled(self, value: &str) -> String {
        format!("{}{value}{}", self.before, self.after)
    }
}

impl Variable {
    /// Reads `KEY=VALUES`. A range with no step is given at most `steps`.
    pub(super) fn parse(text: &str, steps: u32) -> Result<Self, ScenarioError> {
        let fail = |cause: &str| ScenarioError::new(format!("--vary {text}: {cause}"));
        // Program text may contain an `=`, and so may a key's value.
        let in_program = text.rsplit_once('=').filter(|(key, _)| Slot::find(key).is_some());
        let (key, list) = in_program
            .or(text.split_once('='))
            .map(|(key, list)| (key.trim(), list))
            .filter(|(key, _)| !key.is_empty())
            .ok_or_else(|| fail("expected KEY=VALUES, such as firmware.set.x_power=40..100:10"))?;
        let key = match Slot::find(key) {
            Some(slot) if Slot::find(slot.after).is_some() => {
                return Err(fail("put one number in braces, and give the next its own --vary"));
            }
            Some(_) => key.to_owned(),
            None if key.contains(['(', ';']) => {
                return Err(fail("put the number to vary in braces, as in wait1Msec({600})"));
            }
            None => key.replace(['"', '\''], ""),
        };
        match key.as_str() {
            "seed" | "seeds" => return Err(fail("all settings are tried on the same seeds")),
            "rig" => return Err(fail("two rigs have no metric in common")),
            _ => {}
        }
        let (mut values, mut seen) = (Vec::new(), BTreeSet::new());
        for item in split(list) {
            let more = match item {
                "" => return Err(fail("a value is missing")),
                _ if numbers::is_range(item) => {
                    numbers::expand(item, steps).map_err(|cause| fail(&cause.to_string()))?
                }
                _ => vec![item.to_owned()],
            };
            values.extend(more.into_iter().filter(|value| seen.insert(value.clone())));
            if values.len() > limits::VALUES {
                return Err(fail(&format!("that is more than {} values", limits::VALUES)));
            }
        }
        let choices = Self { key, values, numbers: None, unit: String::new(), original: None };
        Ok(choices.as_numbers().unwrap_or(choices))
    }

    fn as_numbers(&self) -> Option<Self> {
        let amounts: Vec<_> =
            self.values.iter().map(|value| Amount::parse(value)).collect::<Option<_>>()?;
        let unit = numbers::finest_unit(&amounts);
        let numbers: Vec<_> =
            amounts.iter().map(|amount| amount.in_unit(unit)).collect::<Option<_>>()?;
        let mut pairs: Vec<_> = numbers.into_iter().zip(self.values.clone()).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        pairs.dedup_by_key(|pair| pair.0);
        let (numbers, values) = pairs.into_iter().unzip();
        Some(Self { values, numbers: Some(numbers), unit: unit.to_owned(), ..self.clone() })
    }

    /// Converts a value to a number in [`unit`](Self::unit). Returns `None` for choices.
    pub fn number(&self, value: &str) -> Option<f64> {
        self.numbers.as_ref().and(Amount::parse(value))?.in_unit(&self.unit)
    }

    pub(super) fn slot(&self) -> Option<Slot<'_>> {
        Slot::find(&self.key)
    }

    /// Records the original value, converted to the unit of the other values.
    pub(super) fn set_original(&mut self, written: Option<String>) {
        let number = written.as_deref().and_then(|written| self.number(written));
        let converted = number.map(|number| Amount { number, unit: &self.unit }.to_string());
        self.original = converted.or(written);
    }

    /// Returns the index of the original value, if it is among the values.
    pub(super) fn original_index(&self) -> Option<usize> {
        let original = self.original.as_deref()?;
        match &self.numbers {
            Some(numbers) => {
                numbers.iter().position(|&number| Some(number) == self.number(original))
            }
            None => self.values.iter().position(|value| value == original),
        }
    }
}

/// Splits at the commas that are outside brackets and quotes.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote, mut is_escaped) = (0_i32, None, false);
    let is_separator = move |c: char| {
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some('"'), '\\') => is_escaped = true,
            (Some(open), _) => quote = (open != c).then_some(open),
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | '(' | '{') => depth += 1,
            (None, ']' | ')' | '}') => depth -= 1,
            (None, _) => return c == ',' && depth <= 0,
        }
        false
    };
    list.split(is_separator).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_keep_their_brackets_and_numbers_are_put_in_order() {
        for (text, values, is_numeric) in [
            ("k=lines, box", "lines|box", false),
            ("k=[a1,b2],full", "[a1,b2]|full", false),
            (r#"k="a,\",b",f(1,2)"#, r#""a,\",b"|f(1,2)"#, false),
            ("k=../a.c,b.c", "../a.c|b.c", false),
            ("k=74hc138,74hc238", "74hc138|74hc238", false),
            ("k=1s,0,100..200ms:100,1000ms", "0|100 ms|200 ms|1s", true),
        ] {
            let variable = Variable::parse(text, 10).unwrap();
            assert_eq!(variable.values.join("|"), values);
            assert_eq!(variable.numbers.is_some(), is_numeric, "{text}");
        }
    }

    #[test]
    fn program_text_may_hold_signs_and_other_braces() {
        let variable = Variable::parse("if (a == 1) { motor[m] = {-50};=1,2", 10).unwrap();
        let slot = variable.slot().unwrap();
        assert_eq!((slot.number, &*slot.filled("2")), ("-50", "if (a == 1) { motor[m] = 2;"));
    }
}
