//! Results as one web page. Its text is there without scripts; the script draws the boards.

use std::io::{self, Write};

use boardbench_core::RunResult;
use boardbench_games::othello::{self, Game, Side};
use boardbench_hal::{Cell, nxt::Colour};
use boardbench_harness::{Report, ScenarioResult};
use minijinja::{Environment, context, value::Serde};
use serde_json::{Value, json};

use super::{Repeat, baseline, failure, terminal};
use crate::draw::{matrix, palette};

const PAGE: &str = include_str!("../../../assets/report/page.html");
pub(super) const STYLE: &str = include_str!("../../../assets/report/report.css");
const SCRIPT: &str = include_str!("../../../assets/report/report.js");

pub(crate) fn html(out: &mut dyn Write, results: &Report, repeat: &Repeat) -> io::Result<()> {
    let mut scenarios = Vec::from_iter(results.by_scenario());
    scenarios.sort_by_key(|(scenario, _)| scenario.passed);
    let page = json!({
        "passed": results.passed,
        "totals": terminal::totals(results),
        "version": results.version,
        "errors": results.errors,
        "missing": results.missing,
        "why_missing": baseline::MISSING,
        "scenarios": Vec::from_iter(scenarios.iter().map(|(scenario, runs)| section(scenario, runs, repeat))),
    });
    // The name's ending turns the escaping on.
    let values = context! { page => Serde(page), style => STYLE, script => SCRIPT };
    let text = Environment::new().render_named_str("page.html", PAGE, values);
    out.write_all(text.map_err(io::Error::other)?.as_bytes())
}

fn section(scenario: &ScenarioResult, runs: &[RunResult], repeat: &Repeat) -> Value {
    let hardware = &scenario.settings["hardware"];
    let colour =
        |name: &Value| serde_json::from_value::<Colour>(name.clone()).map(palette::lego).ok();
    let paint =
        |ink| json!({ "fill": palette::hex(ink), "text": palette::hex(palette::against(ink)) });
    let size = hardware["board"]["size"].as_i64().unwrap_or(8) as i32;
    let sides = [("robot", Colour::Red), ("human", Colour::Green)];
    let failed = runs.iter().filter(|run| !run.passed);
    json!({
        "name": scenario.scenario,
        "about": scenario.about,
        "passed": scenario.passed,
        "seeds": (runs.len() > 1).then(|| scenario.seeds.to_string()),
        "failed": failed.clone().count(),
        "headline": terminal::headline(scenario, runs),
        "remarks": Vec::from_iter(terminal::remarks(scenario, runs).into_iter().map(|(kind, text)| format!("{kind}: {text}"))),
        "baseline": baseline::lines(scenario).join("\n"),
        "expectations": scenario.expectations,
        "account": failed.clone().next().map(|run| (run.seed.to_string(), failure::account(run, Some(repeat)).join("\n"))),
        "metrics": terminal::statistics(scenario),
        "data": {
            "size": size,
            "board": colour(&hardware["board"]["colour"]).map(paint),
            "sides": sides.map(|(side, disc)| paint(colour(&hardware["balls"][side]).unwrap_or(palette::lego(disc)))),
            "runs": Vec::from_iter(runs.iter().map(|run| game(run, size, repeat))),
        },
    })
}

/// Cells are numbers, by rows from `a1`, to keep a thousand games small. `report.js` has the types.
fn game(run: &RunResult, size: i32, repeat: &Repeat) -> Value {
    let index = |cell: Cell| (cell.y() - 1) * size + cell.x() - 1;
    let tenths = |seconds: f64| (seconds * 10.0).round() / 10.0;
    let mut position = run.picture.is_some().then_some(Game::START);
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
            Vec::from_iter(othello::cells(flips).map(index))
        ])
    });
    let scans = run.turns.iter().filter(|turn| turn.parked.is_some()).map(|turn| {
        json!([
            turn.turn,
            turn.scan_time.map(tenths),
            Vec::from_iter(turn.scan.iter().map(|reading| index(reading.cell)))
        ])
    });
    let picture = run.picture.as_ref().map(|picture| {
        let known = |dot: usize| picture.dots().unknown >> dot & 1 == 0;
        Vec::from_iter(
            (0..64).map(|dot| known(dot).then(|| palette::hex(matrix::lens(picture.srgb(dot))))),
        )
    });
    let checks =
        run.expectations.iter().map(|one| json!([one.passed, one.key, one.wanted, one.message]));
    json!({
        // As text, since JavaScript's numbers cannot hold every seed.
        "seed": run.seed.to_string(),
        "passed": run.passed,
        "outcome": run.outcome,
        "moves": Vec::from_iter(moves),
        "scans": Vec::from_iter(scans),
        "picture": picture,
        "violation": run.violations.last().map(|one| format!("{} at {:.1} s: {}", one.kind, one.time, one.message)),
        "checks": Vec::from_iter(checks),
        "account": (!run.passed).then(|| failure::account(run, Some(repeat)).join("\n")),
    })
}
