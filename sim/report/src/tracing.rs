//! What `--trace`, `--inspect` and `--coverage` print.

use std::io::{self, Write};

use boardbench_harness::{Coverage, RunResult, Variable};

pub(crate) fn variables(out: &mut dyn Write, run: &RunResult) -> io::Result<()> {
    if !run.writes.is_empty() {
        writeln!(out, "      seed {}, writes:", run.seed)?;
    }
    for Variable { name, value, time, source } in &run.writes {
        let by = source.as_ref().map_or("by a step".to_owned(), ToString::to_string);
        writeln!(out, "      {:9.3} s  {name} = {value}  {by}", time.unwrap_or_default())?;
    }
    if !run.variables.is_empty() {
        writeln!(out, "      seed {}, at the end:", run.seed)?;
    }
    for Variable { name, value, time, source } in &run.variables {
        let by = source.as_ref().map_or("a step".to_owned(), ToString::to_string);
        let written = time.map_or("its initial value".to_owned(), |time| {
            format!("written at {time:.3} s by {by}")
        });
        writeln!(out, "        {name} = {value}, {written}")?;
    }
    Ok(())
}

pub(crate) fn coverage(out: &mut dyn Write, coverage: &Coverage) -> io::Result<()> {
    for (path, file) in coverage.files() {
        let totals = file.totals().map(|[reached, all]| format!("{reached} of {all}"));
        let [lines, branches, functions] = totals;
        writeln!(
            out,
            "coverage of {path}: {lines} lines, {branches} branches, {functions} functions"
        )?;
        let unreached = file.functions.iter().filter(|(_, (_, calls))| *calls == 0);
        let names: Vec<_> = unreached.map(|(name, _)| name.as_str()).collect();
        if !names.is_empty() {
            writeln!(out, "      never reached: {}", names.join(", "))?;
        }
    }
    Ok(())
}
