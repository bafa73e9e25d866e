//! A ROBOTC program's time, function by function.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use boardbench_core::FunctionProfile;

/// Writes a table that sums the entries for each function, as from several seeds. Functions that
/// never ran are left out.
pub fn profile<'a>(
    out: &mut dyn Write,
    functions: impl Iterator<Item = &'a FunctionProfile>,
) -> io::Result<()> {
    let mut totals = BTreeMap::<&str, (u64, f64, f64)>::new();
    for function in functions.filter(|function| function.calls > 0) {
        let (calls, time, own) = totals.entry(&function.name).or_default();
        (*calls, *time, *own) =
            (*calls + function.calls, *time + function.time, *own + function.own_time);
    }
    let mut rows: Vec<_> = totals.into_iter().collect();
    rows.sort_by(|(_, a), (_, b)| b.1.total_cmp(&a.1));
    let Some(width) = rows.iter().map(|(name, _)| name.len().max("function".len())).max() else {
        return Ok(());
    };
    writeln!(out, "      {:width$}{:>12}{:>14}{:>14}", "function", "calls", "time", "own time")?;
    rows.iter().try_for_each(|(name, (calls, time, own))| {
        writeln!(out, "      {name:width$}{calls:12}{time:12.3} s{own:12.3} s")
    })
}
