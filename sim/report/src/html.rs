//! Results as one web page. Its text is there without scripts; the script draws the boards.

use std::io::Write;

use boardbench_core::RunResult;
use boardbench_draw::{matrix, palette};
use boardbench_games::othello::{self, Game, Side};
use boardbench_hal::{Cell, nxt::Colour};
use boardbench_harness::{Report, ScenarioResult};
use minijinja::{Environment, context, value::Serde};
use serde_json::{Value, json};

use super::{RepeatCommand, baseline, failure, terminal};
use crate::error::Result;

const PAGE: &str = include_str!("../assets/page.html");
pub(crate) const STYLE: &str = include_str!("../assets/report.css");
const SCRIPT: &str = include_str!("../assets/report.js");

/// Writes the results as one web page.
pub fn html(out: &mut dyn Write, results: &Report, repeat: &RepeatCommand) -> Result<()> {
    let mut scenarios: Vec<_> = results.by_scenario().collect();
    scenarios.sort_by_key(|(scenario, _)| scenario.passed);
    let sections: Vec<_> =
        scenarios.iter().map(|(scenario, runs)| section(scenario, runs, repeat)).collect();
    let page = json!({
        "passed": results.passed,
        "totals": terminal::totals(results),
        "version": results.version,
        "errors": results.errors,
        "missing": results.missing,
        "why_missing": baseline::MISSING,
        "scenarios": sections,
    });
    // The template's extension turns HTML escaping on.
    let values = context! { page => Serde(page), style => STYLE, script => SCRIPT };
    let text = Environment::new().render_named_str("page.html", PAGE, values)?;
    Ok(out.write_all(text.as_bytes())?)
}

fn section(scenario: &ScenarioResult, runs: &[RunResult], repeat: &RepeatCommand) -> Value {
    let hardware = &scenario.settings["hardware"];
    let colour =
        |name: &Value| serde_json::from_value::<Colour>(name.clone()).map(palette::lego).ok();
    let paint =
        |fill| json!({ "fill": palette::hex(fill), "text": palette::hex(palette::against(fill)) });
    // The setting is kept as it was written, and the loader accepts it in any case.
    let rig = scenario.settings["rig"].as_str().unwrap_or_default().trim();
    let is_console = rig.eq_ignore_ascii_case(boardbench_console::RIG.name());
    let size = hardware["board"]["size"].as_i64().unwrap_or(8) as i32;
    let sides = [("robot", Colour::Red), ("human", Colour::Green)]
        .map(|(side, disc)| paint(colour(&hardware["balls"][side]).unwrap_or(palette::lego(disc))));
    let failed: Vec<_> = runs.iter().filter(|run| !run.passed).collect();
    let first_failure = failed
        .first()
        .map(|run| (run.seed.to_string(), failure::details(run, Some(repeat)).join("\n")));
    let remarks: Vec<_> = terminal::remarks(scenario, runs)
        .into_iter()
        .map(|(kind, text)| format!("{kind}: {text}"))
        .collect();
    json!({
        "name": scenario.scenario,
        "about": scenario.about,
        "passed": scenario.passed,
        "seeds": (runs.len() > 1).then(|| scenario.seeds.to_string()),
        "failed": failed.len(),
        "headline": terminal::headline(scenario, runs),
        "remarks": remarks,
        "baseline": baseline::lines(scenario).join("\n"),
        "expectations": scenario.expectations,
        "account": first_failure,
        "metrics": terminal::statistics(scenario),
        "data": {
            "size": size,
            "board": colour(&hardware["board"]["colour"]).map(paint),
            "sides": sides,
            "runs": runs.iter().map(|run| game(run, size, is_console, repeat)).collect::<Vec<_>>(),
        },
    })
}

/// Encodes a run for the page's script. To keep a thousand games small, cells are numbered by rows
/// from `a1`. `report.js` has the types.
fn game(run: &RunResult, size: i32, is_console: bool, repeat: &RepeatCommand) -> Value {
    let index = |cell: Cell| (cell.y() - 1) * size + cell.x() - 1;
    let tenths = |seconds: f64| (seconds * 10.0).round() / 10.0;
    // The two starting positions have no first move in common.
    let is_mirrored =
        is_console && run.moves.first().is_some_and(|&cell| Game::START.play(cell).is_none());
    let mut position = is_console.then_some(if is_mirrored { Game::MIRRORED } else { Game::START });
    let moves = run.placements.iter().map(|placed| {
        let mover = position.and_then(|game| Some((game.to_move()?, game.board())));
        position = position.and_then(|game| game.play(placed.cell));
        let flips = mover.map_or(0, |(side, board)| board.flips(side, placed.cell));
        let side = u8::from(mover.map_or(placed.by_human, |(side, _)| side == Side::White));
        json!([
            index(placed.cell),
            side,
            placed.turn,
            tenths(placed.time),
            othello::cells(flips).map(index).collect::<Vec<_>>()
        ])
    });
    let scans = run.turns.iter().filter(|turn| turn.parked.is_some()).map(|turn| {
        json!([
            turn.turn,
            turn.scan_time.map(tenths),
            turn.scan.iter().map(|reading| index(reading.cell)).collect::<Vec<_>>()
        ])
    });
    let picture = run.picture.as_ref().map(|picture| {
        let known = |dot: usize| picture.dots().unknown >> dot & 1 == 0;
        (0..64)
            .map(|dot| known(dot).then(|| palette::hex(matrix::lens(picture.srgb(dot)))))
            .collect::<Vec<_>>()
    });
    let violation = run
        .violations
        .last()
        .map(|last| format!("{} at {:.1} s: {}", last.kind, last.time, last.message));
    let checks = run
        .expectations
        .iter()
        .map(|check| json!([check.passed, check.key, check.wanted, check.message]));
    json!({
        // The seed is a string, since JavaScript's numbers cannot hold every seed.
        "seed": run.seed.to_string(),
        "passed": run.passed,
        "outcome": run.outcome,
        "mirrored": is_mirrored,
    "moves": moves.collect::<Vec<_>>(),
        "scans": scans.collect::<Vec<_>>(),
        "picture": picture,
        "violation": violation,
        "checks": checks.collect::<Vec<_>>(),
        "account": (!run.passed).then(|| failure::details(run, Some(repeat)).join("\n")),
    })
}
