//! Results as text.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use anstyle::{AnsiColor, Style};
use boardbench_core::{Ending, Outcome, RunResult};
use boardbench_harness::{Report, ScenarioResult};

use super::{RepeatCommand, baseline, counted, failure};

pub(crate) const PASS: Style = AnsiColor::Green.on_default().bold();
pub(crate) const FAIL: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARN: Style = AnsiColor::Yellow.on_default();
pub(crate) const DIM: Style = Style::new().dimmed();

/// How many failed seeds of one scenario are described in full, and how many more are listed.
const KINDS_MAX: usize = 8;
const NAMED_SEEDS: usize = 20;
const PRINTED_LINES: usize = 10;

/// The metrics in each scenario's summary, if its rig has them.
const HEADLINES: [(&str, &str); 7] = [
    ("motion.time", "in motion until"),
    ("scan.time.mean", "mean scan"),
    ("turn.time.mean", "mean turn"),
    ("calibrations.mean", "mean calibrations"),
    ("display.refresh_rate", "refresh"),
    ("display.flicker", "flicker"),
    ("display.brightness", "brightness"),
];

/// What the text has besides the verdicts.
#[derive(Clone, Copy)]
pub struct Detail {
    /// Every metric of each scenario.
    pub metrics: bool,
    /// The time in each function of a ROBOTC program.
    pub profile: bool,
    /// Every event of each run.
    pub events: bool,
}

/// Writes a summary of each scenario, then its failures, then the totals.
pub fn terminal(
    out: &mut dyn Write,
    results: &Report,
    repeat: Option<&RepeatCommand>,
    detail: Detail,
) -> io::Result<()> {
    for (scenario, runs) in results.by_scenario() {
        summary(out, scenario, runs)?;
        for line in baseline::lines(scenario) {
            writeln!(out, "      {line}")?;
        }
        if let [run] = runs
            && !detail.events
        {
            printed(out, run)?;
        }
        if detail.metrics {
            metrics(out, scenario)?;
        }
        if detail.profile {
            super::profile(out, runs.iter().flat_map(|run| &run.functions))?;
        }
        runs.iter().try_for_each(|run| super::tracing::variables(out, run))?;
        for run in runs.iter().filter(|_| detail.events) {
            writeln!(out, "      seed {}:", run.seed)?;
            for event in &run.events {
                writeln!(out, "      {event}")?;
            }
        }
    }
    super::tracing::coverage(out, &results.coverage)?;
    for (scenario, runs) in results.by_scenario().filter(|(scenario, _)| !scenario.passed) {
        failures(out, scenario, runs, repeat)?;
    }
    for name in &results.missing {
        writeln!(out, "\n{FAIL}FAIL{FAIL:#}  {name}\n      {}", baseline::MISSING)?;
    }
    let (style, [verdict, amount]) = (if results.passed { PASS } else { FAIL }, totals(results));
    writeln!(out, "\n{style}{verdict}{style:#}; {amount}")
}

fn summary(out: &mut dyn Write, scenario: &ScenarioResult, runs: &[RunResult]) -> io::Result<()> {
    let (style, word) = if scenario.passed { (PASS, "PASS") } else { (FAIL, "FAIL") };
    let seeds = match runs {
        [only] => format!("seed {}", only.seed),
        _ => format!("seeds {}", scenario.seeds),
    };
    writeln!(out, "{style}{word}{style:#}  {}  ({seeds})", scenario.scenario)?;
    for line in scenario.about.lines() {
        writeln!(out, "      {DIM}{line}{DIM:#}")?;
    }

    writeln!(out, "      {}", headline(scenario, runs))?;
    remarks(scenario, runs)
        .iter()
        .try_for_each(|(kind, text)| writeln!(out, "      {WARN}{kind}:{WARN:#} {text}"))
}

/// Shows the end of what a run's UART sent.
fn printed(out: &mut dyn Write, run: &RunResult) -> io::Result<()> {
    let earlier = run.printed.len().saturating_sub(PRINTED_LINES);
    if earlier > 0 {
        writeln!(
            out,
            "      {DIM}{earlier} earlier lines from the UART are shown by --events{DIM:#}"
        )?;
    }
    run.printed[earlier..].iter().try_for_each(|line| {
        writeln!(
            out,
            "      {DIM}UART at {:.3} s:{DIM:#} {}",
            line.time,
            line.text.trim_end().escape_debug()
        )
    })
}

/// Summarises how the runs ended, and the main metrics.
pub(crate) fn headline(scenario: &ScenarioResult, runs: &[RunResult]) -> String {
    let endings = tally(runs.iter().map(|run| Ending::of(run).to_string()));
    let endings: Vec<_> =
        endings.iter().map(|(ending, count)| format!("{count} {ending}")).collect();
    let has_game = scenario.settings["game"]["rule"] != "none";
    let metrics = HEADLINES
        .iter()
        .filter(|(name, _)| has_game || *name != "calibrations.mean")
        .filter_map(|(name, label)| Some(format!("; {label} {}", scenario.metrics.text(name)?)));
    endings.join(", ") + &metrics.collect::<String>()
}

/// Lists the first finding of each kind, the warnings, and the expectations that were not judged.
pub(crate) fn remarks(scenario: &ScenarioResult, runs: &[RunResult]) -> Vec<(String, String)> {
    let mut firsts = BTreeMap::new();
    for (run, finding) in
        runs.iter().flat_map(|run| run.findings.iter().map(move |finding| (run, finding)))
    {
        firsts.entry(finding.kind).or_insert((run, &finding.message));
    }
    let findings = firsts.into_iter().map(|(kind, (run, message))| {
        let seed = if runs.len() > 1 { format!("on seed {}, ", run.seed) } else { String::new() };
        let recurs = run.findings.iter().filter(|finding| finding.kind == kind).count() > 1;
        (
            kind.to_string(),
            format!("{seed}{message}{}", if recurs { "; and again later" } else { "" }),
        )
    });
    let warnings = tally(runs.iter().flat_map(|run| run.warnings.clone())).into_iter().map(
        |(warning, count)| {
            ("warning".to_owned(), format!("on {count} of {} seeds, {warning}", runs.len()))
        },
    );
    let overall = scenario.warnings.iter().map(|warning| ("warning".to_owned(), warning.clone()));
    let unjudged = scenario
        .unjudged
        .iter()
        .map(|expectation| ("not judged on one seed".to_owned(), expectation.to_string()));
    let unchecked = expects_nothing(scenario, runs).then(|| {
        let text = "it expects nothing and plays no turn, so only a violation can fail it";
        ("note".to_owned(), text.to_owned())
    });
    findings.chain(warnings).chain(overall).chain(unjudged).chain(unchecked).collect()
}

/// Whether a pass says so little that a newcomer could be misled by it.
fn expects_nothing(scenario: &ScenarioResult, runs: &[RunResult]) -> bool {
    let mut steps = scenario.settings["step"].as_array().into_iter().flatten();
    let is_unchecked = |run: &RunResult| {
        run.turns.is_empty()
            && run.outcome == Outcome::Unfinished
            && run.expectations.iter().all(|expectation| expectation.key == "violations")
    };
    scenario.passed
        && scenario.expectations.is_empty()
        && steps.all(|step| step.get("wait_for").is_none())
        && runs.iter().all(is_unchecked)
}

fn tally(texts: impl Iterator<Item = String>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for text in texts {
        *counts.entry(text).or_default() += 1;
    }
    counts
}

/// Returns a table with a row of headings, and a row for each metric.
pub(crate) fn statistics(scenario: &ScenarioResult) -> Vec<(&str, Vec<String>)> {
    const STATISTICS: [&str; 5] = ["mean", "min", "p95", "max", "count"];
    let metrics = &scenario.metrics;
    let has_totals = scenario.seeds.count() > 1;
    let rows = metrics.iter().filter_map(|(name, _)| name.strip_suffix(".count")).map(|name| {
        let values = STATISTICS.map(|statistic| metrics.text(&format!("{name}.{statistic}")));
        let total = has_totals.then(|| metrics.text(name).filter(|_| metrics.is_total(name)));
        let cells = values.into_iter().chain(total);
        (name, cells.map(|cell| cell.unwrap_or("-".to_owned())).collect())
    });
    let headings = STATISTICS.into_iter().chain(has_totals.then_some("total"));
    [("", headings.map(str::to_owned).collect())].into_iter().chain(rows).collect()
}

fn metrics(out: &mut dyn Write, scenario: &ScenarioResult) -> io::Result<()> {
    statistics(scenario).into_iter().try_for_each(|(name, cells)| {
        let cells: String = cells.iter().map(|cell| format!("{cell:>12}")).collect();
        writeln!(out, "      {name:22}{cells}")
    })
}

fn failures(
    out: &mut dyn Write,
    scenario: &ScenarioResult,
    runs: &[RunResult],
    repeat: Option<&RepeatCommand>,
) -> io::Result<()> {
    let name = &scenario.scenario;
    let mut block = |heading: String, lines: Vec<String>| {
        writeln!(out, "\n{FAIL}FAIL{FAIL:#}  {name}, {heading}")?;
        lines.iter().try_for_each(|line| writeln!(out, "{}", format!("      {line}").trim_end()))
    };
    let mut unmet = boardbench_core::unmet(&scenario.expectations);
    if !unmet.is_empty() {
        unmet.extend(repeat.map(|repeat| repeat.seeds(name, scenario.seeds)));
        block("over all its seeds".to_owned(), unmet)?;
    }
    let kinds = failure::by_kind(runs);
    for (_, runs) in kinds.iter().take(KINDS_MAX) {
        block(format!("seed {}", runs[0].seed), failure::details(runs[0], repeat))?;
    }
    let count = kinds.iter().map(|(_, runs)| runs.len()).sum();
    if count > 1 {
        let line = |(kind, runs): &(String, Vec<&RunResult>)| {
            let seeds: Vec<_> =
                runs.iter().take(NAMED_SEEDS).map(|run| run.seed.to_string()).collect();
            let more = if runs.len() > NAMED_SEEDS { ", ..." } else { "" };
            format!("{kind}: {} ({}{more})", counted(runs.len(), "seed"), seeds.join(", "))
        };
        block(
            format!("{} by kind of failure", counted(count, "seed")),
            kinds.iter().map(line).collect(),
        )?;
    }
    Ok(())
}

/// Returns the verdict, and a summary of how much was run.
pub(crate) fn totals(results: &Report) -> [String; 2] {
    let passed = results.scenarios.iter().filter(|scenario| scenario.passed).count();
    let mut verdict = format!(
        "{} passed, {} failed",
        counted(passed, "scenario"),
        results.scenarios.len() - passed
    );
    if !results.missing.is_empty() {
        verdict += &format!(", {} of the baseline's missing", results.missing.len());
    }
    if !results.errors.is_empty() {
        verdict += &format!(", {} could not be used", results.errors.len());
    }
    let simulated = results.runs.iter().fold(0.0, |sum, run| sum + run.sim_time);
    let shard = results.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    let runs = counted(results.runs.len(), "run");
    let gaps: String = baseline::gaps(results).iter().map(|gap| format!("; {gap}")).collect();
    [verdict, format!("{runs}{shard}, {:.1} min simulated in total{gaps}", simulated / 60.0)]
}
