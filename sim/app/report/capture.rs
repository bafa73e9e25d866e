//! What a trace shows, as text.

use std::io::{self, Write};

use boardbench_core::RunResult;

use super::terminal::WARN;

pub(crate) fn capture(out: &mut dyn Write, run: &RunResult) -> io::Result<()> {
    writeln!(out, "{}, at {:.3} s:\n", run.scenario, run.sim_time)?;
    run.picture
        .iter()
        .flat_map(|picture| picture.dots().lines())
        .try_for_each(|line| writeln!(out, "{line}"))?;
    writeln!(out)?;
    let has_presses = run.metrics.get("display.latency.count") != Some(0.0);
    for (name, _) in run.metrics.iter() {
        let is_shown = match name.strip_prefix("display.latency.") {
            Some(statistic) => has_presses && ["mean", "max"].contains(&statistic),
            None => name.starts_with("display.") || name.starts_with("current."),
        };
        if let Some(figure) = run.metrics.text(name).filter(|_| is_shown) {
            writeln!(out, "{name:24}{figure}")?;
        }
    }
    writeln!(out)?;
    if !run.moves.is_empty() {
        let moves = Vec::from_iter(run.moves.iter().map(ToString::to_string)).join(" ");
        writeln!(out, "moves: {moves} ({})", run.outcome)?;
    }
    for one in &run.violations {
        writeln!(out, "{WARN}{}:{WARN:#} at {:.3} s, {}", one.kind, one.time, one.message)?;
    }
    for one in &run.findings {
        writeln!(out, "{WARN}{}:{WARN:#} {}", one.kind, one.message)?;
    }
    if run.findings.is_empty() && run.metrics.get("display.flicker").is_some() {
        writeln!(out, "steady: no stall, flicker or ghosting to be seen")?;
    }
    run.warnings.iter().try_for_each(|warning| writeln!(out, "{WARN}warning:{WARN:#} {warning}"))
}
