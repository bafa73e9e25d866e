//! Resolving the names that people use to bits of the file's variables.

use std::collections::{BTreeMap, BTreeSet};

use vcd::ReferenceIndex;

use crate::{
    error::{Cause, Quoted},
    limits::{BUS_BITS_MAX, LISTED_NAMES_MAX, PATH_BYTES_MAX},
};

/// How alike two names must be, from 0 to 1, for one to be suggested for the other.
const SIMILARITY_MIN: f64 = 0.5;

/// One bit of a file's signal, perhaps inverted. It means nothing to another file's reader.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bit {
    pub(crate) id: usize,
    /// The bit's position, counted in digits from the right of a value.
    pub(crate) offset: usize,
    pub(crate) inverted: bool,
}

/// The indices of a value's first and last digits, as in `[7:0]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Range {
    left: i64,
    right: i64,
}

impl Range {
    pub(crate) fn width(self) -> u64 {
        self.left.abs_diff(self.right) + 1
    }
}

/// Splits `name[3]` or `name [7:0]`.
pub(crate) fn split_index(text: &str) -> Option<(&str, Range)> {
    let (stem, index) = text.split_at(text.rfind('[').filter(|&at| at > 0)?);
    let (left, right) = match index.parse().ok()? {
        ReferenceIndex::BitSelect(index) => (index, index),
        ReferenceIndex::Range(left, right) => (left, right),
    };
    Some((stem.trim_end(), Range { left: left.into(), right: right.into() }))
}

/// One `$var`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Var {
    pub(crate) id: usize,
    pub(crate) width: usize,
    pub(crate) range: Option<Range>,
    pub(crate) is_logic: bool,
}

/// The variables that share a scope and a name.
#[derive(Debug)]
struct Signal {
    path: String,
    name_start: usize,
    vars: Vec<Var>,
}

impl Signal {
    fn name(&self) -> &str {
        &self.path[self.name_start..]
    }

    /// Whether `query` is the name, after any number of the innermost scopes.
    fn matches(&self, query: &str, same: fn(&[u8], &[u8]) -> bool) -> bool {
        let path = self.path.as_bytes();
        path.len().checked_sub(query.len()).is_some_and(|start| {
            start <= self.name_start
                && (start == 0 || path[start - 1] == b'.')
                && same(&path[start..], query.as_bytes())
        })
    }

    /// Returns the signal's bits by their indices.
    fn bits(&self) -> Result<BTreeMap<i64, Bit>, Cause> {
        let name = || Quoted::new(self.name());
        let mut bits = BTreeMap::new();
        let mut seen = BTreeSet::new();
        for var in self.vars.iter().filter(|&var| seen.insert(var)) {
            if !var.is_logic {
                return Err(Cause::NotLogic(name()));
            }
            if bits.len() + var.width > BUS_BITS_MAX {
                return Err(Cause::BusTooWide(name()));
            }
            let (right, step) = match var.range {
                Some(Range { left, right }) => (right, (left - right).signum()),
                // simavr declares a masked register as several wires of one name, low bit first.
                None if var.width == 1 => (bits.len() as i64, 1),
                None => (0, 1),
            };
            for offset in 0..var.width {
                let bit = Bit { id: var.id, offset, inverted: false };
                if bits.insert(right + step * offset as i64, bit).is_some() {
                    return Err(Cause::DeclaredTwice(name()));
                }
            }
        }
        Ok(bits)
    }

    fn select(&self, range: Range) -> Result<Vec<Bit>, Cause> {
        let bits = self.bits()?;
        let missing = |index| Cause::NoBit {
            name: Quoted::new(self.name()),
            index,
            lowest: bits.keys().next().copied().unwrap_or(0),
            highest: bits.keys().next_back().copied().unwrap_or(0),
        };
        (range.left.min(range.right)..=range.left.max(range.right))
            .map(|index| bits.get(&index).copied().ok_or_else(|| missing(index)))
            .collect()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Signals {
    in_file_order: Vec<Signal>,
    by_path: BTreeMap<String, usize>,
}

impl Signals {
    pub(crate) fn add(&mut self, prefix: &str, name: &str, var: Var) {
        let at = *self.by_path.entry(format!("{prefix}{name}")).or_insert_with_key(|path| {
            let signal = Signal { path: path.clone(), name_start: prefix.len(), vars: Vec::new() };
            self.in_file_order.push(signal);
            self.in_file_order.len() - 1
        });
        self.in_file_order[at].vars.push(var);
    }

    /// Lists the signals' names, with the full path for any name that is in several scopes.
    pub(crate) fn names(&self) -> Vec<&str> {
        let mut uses = BTreeMap::<&str, usize>::new();
        for signal in &self.in_file_order {
            *uses.entry(signal.name()).or_default() += 1;
        }
        self.in_file_order
            .iter()
            .map(|signal| if uses[signal.name()] == 1 { signal.name() } else { &signal.path })
            .collect()
    }

    pub(crate) fn find(&self, query: &str) -> Result<Vec<Bit>, Cause> {
        let query = query.trim();
        // Taken literally first, because a channel may really be called `!OE`.
        if let Some(bits) = self.find_plain(query)? {
            return Ok(bits);
        }
        let Some(plain) = query.strip_prefix('!').map(str::trim_start) else {
            return Err(self.no_signal(query));
        };
        let bits = self.find_plain(plain)?.ok_or_else(|| self.no_signal(plain))?;
        Ok(bits.into_iter().map(|bit| Bit { inverted: true, ..bit }).collect())
    }

    fn find_plain(&self, query: &str) -> Result<Option<Vec<Bit>>, Cause> {
        if let Some(signal) = self.signal(query)? {
            return Ok(Some(signal.bits()?.into_values().collect()));
        }
        let Some((stem, range)) = split_index(query) else { return Ok(None) };
        self.signal(stem)?.map(|signal| signal.select(range)).transpose()
    }

    fn signal(&self, query: &str) -> Result<Option<&Signal>, Cause> {
        if let Some(&at) = self.by_path.get(query) {
            return Ok(Some(&self.in_file_order[at]));
        }
        for same in [<[u8]>::eq, <[u8]>::eq_ignore_ascii_case] {
            let found: Vec<_> =
                self.in_file_order.iter().filter(|signal| signal.matches(query, same)).collect();
            let Some(first) = found.first() else { continue };
            // One wire that passes through several scopes leaves nothing to choose.
            if found.iter().all(|signal| signal.vars == first.vars) {
                return Ok(Some(first));
            }
            let paths: Vec<_> = found.iter().map(|signal| signal.path.as_str()).collect();
            return Err(Cause::Ambiguous { name: Quoted::new(query), paths: list(&paths) });
        }
        Ok(None)
    }

    fn no_signal(&self, query: &str) -> Cause {
        let names = self.names();
        let stem = split_index(query).map_or(query, |(stem, _)| stem);
        let wanted = last_part(stem);
        // Comparing costs the product of the lengths, and nobody mistypes a name that long.
        let comparable = |name: &str| name.len() <= PATH_BYTES_MAX / 8;
        let nearest = names
            .iter()
            .map(|name| (last_part(name), name))
            .filter(|(part, _)| comparable(part) && comparable(&wanted))
            .map(|(part, name)| (strsim::normalized_damerau_levenshtein(&part, &wanted), name))
            .filter(|(similarity, _)| *similarity >= SIMILARITY_MIN)
            .min_by(|a, b| b.0.total_cmp(&a.0))
            .map(|(_, name)| Quoted::new(name));
        Cause::NoSignal { name: Quoted::new(query), nearest, has: list(&names) }
    }
}

fn last_part(path: &str) -> String {
    path.rsplit('.').next().unwrap_or(path).to_ascii_lowercase()
}

fn list(names: &[&str]) -> String {
    match names.len() {
        0 => "no signals".into(),
        1..=LISTED_NAMES_MAX => names.join(", "),
        all => {
            format!("{} and {} more", names[..LISTED_NAMES_MAX].join(", "), all - LISTED_NAMES_MAX)
        }
    }
}
