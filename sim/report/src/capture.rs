//! What a trace shows, as text.

use std::io::{self, Write};

use boardbench_core::RunResult;

use super::terminal::WARN;

/// Writes the picture, the figures and the findings of a trace.
pub fn capture(out: &mut dyn Write, run: &RunResult) -> io::Result<()> {
    writeln!(out, "{}, at {:.3} s:\n", run.scenario, run.sim_time)?;
    if let Some(picture) = &run.picture {
        for line in picture.dots().lines() {
            writeln!(out, "{line}")?;
        }
    }
    writeln!(out)?;
    let has_presses = run.metrics.get("display.latency.count") != Some(0.0);
    for (name, _) in run.metrics.iter() {
        let is_shown = match name.strip_prefix("display.latency.") {
            Some(statistic) => has_presses && ["mean", "max"].contains(&statistic),
            None => name.starts_with("display.") || name.starts_with("current."),
        };
        if let Some(value) = run.metrics.text(name).filter(|_| is_shown) {
            writeln!(out, "{name:24}{value}")?;
        }
    }
    writeln!(out)?;
    if !run.moves.is_empty() {
        let moves = run.moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
        writeln!(out, "moves: {moves} ({})", run.outcome)?;
    }
    for violation in &run.violations {
        writeln!(
            out,
            "{WARN}{}:{WARN:#} at {:.3} s, {}",
            violation.kind, violation.time, violation.message
        )?;
    }
    for finding in &run.findings {
        writeln!(out, "{WARN}{}:{WARN:#} {}", finding.kind, finding.message)?;
    }
    if run.findings.is_empty() && run.metrics.get("display.flicker").is_some() {
        writeln!(out, "steady: no stall, flicker or ghosting to be seen")?;
    }
    run.warnings.iter().try_for_each(|warning| writeln!(out, "{WARN}warning:{WARN:#} {warning}"))
}
