//! Results as one web page. The overview is there without scripts, and the script shows the runs.

mod detail;
mod link;
mod overview;
mod pack;
mod recordings;
mod replay;
mod run;

use boardbench_core::{RunResult, Scenario};
use boardbench_harness::{Report, ScenarioResult};
use minijinja::{context, value::Serde};
use rayon::prelude::*;
use serde_json::json;

pub use self::recordings::FirstFailures;
use self::{detail::Detail, recordings::Replays};
use crate::{RepeatCommand, baseline, error::Result, failure, template, terminal};

const PAGE: &str = include_str!("../../assets/page.html");
const SCRIPT: &str = concat!(
    include_str!("../../assets/script/board.js"),
    include_str!("../../assets/script/chart.js"),
    include_str!("../../assets/script/dom.js"),
    include_str!("../../assets/script/events.js"),
    include_str!("../../assets/script/film.js"),
    include_str!("../../assets/script/player.js"),
    include_str!("../../assets/script/program.js"),
    include_str!("../../assets/script/run.js"),
    include_str!("../../assets/script/timeline.js"),
    include_str!("../../assets/script/main.js"),
);

/// A page takes fewer bytes than this for each run. A small suite counts as `RUNS_MIN` runs.
const BYTES_PER_RUN: usize = 5000;
const RUNS_MIN: usize = 1000;

/// A scenario with all that the page says of it.
struct Section<'a> {
    scenario: &'a Scenario,
    result: &'a ScenarioResult,
    runs: &'a [RunResult],
    /// The failed runs, by kind.
    kinds: Vec<(String, Vec<&'a RunResult>)>,
}

/// Makes the web page of a suite's results, on rayon's current pool. It runs the first failure of
/// each kind again to record it, unless `kept` has it.
pub fn html(
    results: &Report,
    scenarios: &[Scenario],
    kept: FirstFailures,
    repeat: &RepeatCommand,
) -> Result<String> {
    let sections = results.by_scenario().filter_map(|(result, runs)| {
        let scenario = scenarios.iter().find(|scenario| scenario.name() == result.scenario)?;
        Some(Section { scenario, result, runs, kinds: failure::by_kind(runs) })
    });
    let mut sections: Vec<_> = sections.collect();
    sections.sort_by_key(|section| (section.result.passed, section.kinds.is_empty()));
    let replays = kept.into_replays(&sections)?;
    let limit = BYTES_PER_RUN * results.runs.len().max(RUNS_MIN);
    let mut page = String::new();
    for detail in &Detail::LEVELS {
        page = render(results, &sections, &replays, repeat, detail)?;
        if page.len() < limit {
            break;
        }
    }
    Ok(page)
}

fn render(
    results: &Report,
    sections: &[Section<'_>],
    replays: &Replays,
    repeat: &RepeatCommand,
    detail: &Detail,
) -> Result<String> {
    let encode = |(index, section)| run::packs(index, section, replays, repeat, detail);
    let packs = sections.par_iter().enumerate().map(encode).collect::<Result<Vec<_>>>()?;
    let describe = |(index, section)| overview::section(index, section, replays, repeat, detail);
    let errors = results.errors.iter().map(|error| (&error.scenario, detail.text(&error.message)));
    let [title, subtitle] = terminal::totals(results);
    let page = json!({
        "passed": results.passed,
        "subtitle": subtitle,
        "version": results.version,
        "errors": errors.collect::<Vec<_>>(),
        "missing": results.missing,
        "why_missing": baseline::MISSING,
        "left_out": detail.left_out,
        "scenarios": sections.iter().enumerate().map(describe).collect::<Vec<_>>(),
        "packs": packs.into_iter().flatten().chain(replays.packs()).collect::<Vec<_>>(),
    });
    template::render(&title, PAGE, context! { page => Serde(page), script => SCRIPT })
}
