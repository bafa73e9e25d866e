//! The transposition table: what earlier searches found, by position.

use super::position::Point;

/// One eight-byte slot of a search's transposition table. The default is an empty slot.
#[derive(Debug, Clone, Copy, Default)]
pub struct Slot(u64);

/// Which side of the true score a stored one is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    AtMost = 1,
    AtLeast = 2,
    Exact = 3,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    pub depth: u8,
    pub bound: Bound,
    pub score: i16,
    pub best: Option<Point>,
}

/// This many low bits of a slot hold the entry, and the rest identify its position.
const ENTRY_BITS: u32 = 35;
const NO_POINT: u16 = 511;

/// A table with any number of slots, including zero. A new entry always replaces the old one.
pub(super) struct Table<'a>(pub &'a mut [Slot]);

impl Table<'_> {
    fn index(&self, key: u64) -> usize {
        ((u64::from(key as u32) * self.0.len().min(u32::MAX as usize) as u64) >> 32) as usize
    }

    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let Slot(bits) = *self.0.get(self.index(key))?;
        if (bits ^ key) >> ENTRY_BITS != 0 {
            return None;
        }
        let best = (bits >> 24) as u16 & NO_POINT;
        Some(Entry {
            score: bits as i16,
            depth: (bits >> 16) as u8,
            best: (best != NO_POINT).then_some(Point(best)),
            bound: [None, Some(Bound::AtMost), Some(Bound::AtLeast), Some(Bound::Exact)]
                [(bits >> 33) as usize % 4]?,
        })
    }

    pub(super) fn put(&mut self, key: u64, entry: Entry) {
        let bits = u64::from(entry.score as u16)
            | u64::from(entry.depth) << 16
            | u64::from(entry.best.map_or(NO_POINT, |point| point.0)) << 24
            | (entry.bound as u64) << 33
            | key >> ENTRY_BITS << ENTRY_BITS;
        if let Some(slot) = self.0.get_mut(self.index(key)) {
            *slot = Slot(bits);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENTRY: Entry =
        Entry { depth: 255, bound: Bound::AtLeast, score: -30_000, best: Some(Point(399)) };

    #[test]
    fn an_entry_comes_back_whole_and_only_for_its_key() {
        let mut table = Table(&mut [Slot::default(); 3]);
        assert_eq!(table.get(0), None);
        table.put(u64::MAX, ENTRY);
        assert_eq!([u64::MAX, u64::MAX >> 1].map(|key| table.get(key)), [Some(ENTRY), None]);
    }

    #[test]
    fn a_table_of_no_slots_remembers_nothing() {
        let mut table = Table(&mut []);
        table.put(1, ENTRY);
        assert_eq!(table.get(1), None);
    }
}
