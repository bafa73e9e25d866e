//! The short codes by which the body names its variables.

use std::collections::BTreeMap;

use crate::error::{Cause, Quoted};

/// Numbers the ids from 0. Aliases share a number.
#[derive(Debug)]
pub(crate) struct Ids {
    /// Nearly every change has an id of one byte, so those skip the map.
    short: Vec<Option<usize>>,
    long: BTreeMap<Vec<u8>, usize>,
    /// The width of each id, indexed by its number.
    pub(crate) widths: Vec<usize>,
}

impl Ids {
    pub(crate) fn new() -> Self {
        Self { short: vec![None; 256], long: BTreeMap::new(), widths: Vec::new() }
    }

    pub(crate) fn number(&self, id: &[u8]) -> Option<usize> {
        match id {
            [byte] => self.short[usize::from(*byte)],
            _ => self.long.get(id).copied(),
        }
    }

    pub(crate) fn declare(&mut self, id: &[u8], width: usize) -> Result<usize, Cause> {
        match self.number(id) {
            Some(number) if self.widths[number] == width => return Ok(number),
            Some(_) => return Err(Cause::TwoWidths(Quoted::new(id))),
            None => {}
        }
        let number = self.widths.len();
        self.widths.push(width);
        match id {
            [byte] => self.short[usize::from(*byte)] = Some(number),
            _ => _ = self.long.insert(id.to_vec(), number),
        }
        Ok(number)
    }
}
