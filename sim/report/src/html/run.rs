//! A scenario's runs, encoded for the page's script, which has the types in `run.js`.

use std::collections::BTreeMap;

use boardbench_core::{Ending, Picture, RunResult};
use boardbench_draw::{cause, matrix, palette};
use boardbench_games::othello::{self, Game, Side};
use boardbench_hal::{BoardSize, Cell, nxt::Colour};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Section,
    detail::Detail,
    overview,
    pack::{Pack, pack},
    recordings::Replays,
};
use crate::{RepeatCommand, error::Result, failure};

/// How many runs are packed together. The script unpacks only the batch of the run that it shows.
const BATCH: usize = 50;

/// The board that a scenario's games are played on.
#[derive(Serialize)]
struct Board {
    size: [u8; 2],
    is_matrix: bool,
    /// The fill and the text colour of the board, of the robot or red, and of the human or green.
    paints: [[String; 2]; 3],
}

#[derive(Serialize)]
struct Run<'a> {
    passed: bool,
    verdict: String,
    message: String,
    cells: Vec<i32>,
    is_mirrored: bool,
    moves: Vec<(i32, u8, u32, f64, Vec<i32>)>,
    scans: Vec<(u32, Option<f64>, Vec<i32>)>,
    picture: Option<Vec<Option<(String, bool)>>>,
    checks: Vec<(bool, [String; 3])>,
    remarks: Vec<String>,
    metrics: Vec<(&'a str, Option<String>)>,
    account: String,
}

/// Packs what the script needs of a scenario, and then its runs in batches.
pub(super) fn packs(
    index: usize,
    section: &Section<'_>,
    replays: &Replays,
    repeat: &RepeatCommand,
    detail: &Detail,
) -> Result<Vec<Pack>> {
    let (board, runs) = (Board::of(section), section.runs);
    let first_seed = runs.first().map_or(0, |run| run.seed);
    let kinds = section.kinds.iter().enumerate().map(|(number, (name, failed))| {
        let replay = replays.of(index, number);
        json!({
            "name": detail.text(name),
            "runs": failed.iter().map(|run| run.seed - first_seed).collect::<Vec<_>>(),
            "replay": replay.as_ref().ok(),
            "why_no_replay": replay.as_ref().err().map(ToString::to_string),
        })
    });
    let mut scan_times = BTreeMap::<u64, u32>::new();
    let turns = runs.iter().filter(|_| detail.has_tables).flat_map(|run| &run.turns);
    for seconds in turns.filter_map(|turn| turn.scan_time) {
        *scan_times.entry((seconds * 10.0) as u64).or_default() += 1;
    }
    let scenario = json!({
        // A string, since JavaScript's numbers cannot hold every seed.
        "first_seed": first_seed.to_string(),
        "count": runs.len(),
        "batch": BATCH,
        "board": board,
        "kinds": kinds.collect::<Vec<_>>(),
        "scan_times": scan_times.into_iter().collect::<Vec<_>>(),
    });
    let batches = runs.par_chunks(BATCH).enumerate().map(|(number, batch)| {
        let batch: Vec<_> =
            batch.iter().map(|run| Run::of(run, board.as_ref(), repeat, detail)).collect();
        Ok((format!("runs-{index}-{number}"), pack(&batch)?))
    });
    let mut packs = batches.collect::<Result<Vec<_>>>()?;
    packs.push((format!("scenario-{index}"), pack(&scenario)?));
    Ok(packs)
}

impl Board {
    /// A bare brick has none.
    fn of(section: &Section<'_>) -> Option<Self> {
        let paint = |fill| [fill, palette::against(fill)].map(palette::hex);
        if section.scenario.vocabulary().name == boardbench_console::RIG.name() {
            let paints = [Colour::Black, Colour::Red, Colour::Green].map(palette::lego).map(paint);
            return Some(Self { size: [8; 2], is_matrix: true, paints });
        }
        let hardware = &section.result.settings["hardware"];
        let size: BoardSize = serde_json::from_value(hardware["board"]["size"].clone()).ok()?;
        let lego =
            |name: &Value| Some(paint(palette::lego(serde_json::from_value(name.clone()).ok()?)));
        let balls = &hardware["balls"];
        let paints =
            [lego(&hardware["board"]["colour"])?, lego(&balls["robot"])?, lego(&balls["human"])?];
        Some(Self { size: size.sides(), is_matrix: false, paints })
    }

    /// Numbers the cells by rows from `a1`, to keep a thousand games small.
    fn number(&self, cell: Cell) -> i32 {
        (cell.y() - 1) * i32::from(self.size[0]) + cell.x() - 1
    }
}

impl<'a> Run<'a> {
    fn of(
        run: &'a RunResult,
        board: Option<&Board>,
        repeat: &RepeatCommand,
        detail: &Detail,
    ) -> Self {
        let findings =
            run.findings.iter().map(|finding| format!("{}: {}", finding.kind, finding.message));
        let violations = run.violations.iter().filter(|_| run.passed).map(|violation| {
            format!("{} at {:.1} s: {}", violation.kind, violation.time, violation.message)
        });
        let warnings = run.warnings.iter().map(|warning| format!("warning: {warning}"));
        let metrics = run.metrics.iter().filter(|_| detail.metrics.include(run));
        let account = match run.passed {
            true => repeat.seed(&run.scenario, run.seed),
            false => failure::details(run, Some(repeat)).join("\n"),
        };
        let mut encoded = Self {
            passed: run.passed,
            verdict: Ending::of(run).verdict(),
            message: detail.text(&overview::message(run)),
            cells: Vec::new(),
            is_mirrored: false,
            moves: Vec::new(),
            scans: Vec::new(),
            picture: run.picture.as_ref().map(dots),
            checks: overview::checks(&run.expectations, detail),
            remarks: detail.texts(violations.chain(findings).chain(warnings)),
            metrics: metrics.map(|(name, _)| (name, run.metrics.text(name))).collect(),
            account: detail.text(&account),
        };
        if let Some(board) = board.filter(|_| detail.games.include(run)) {
            encoded.add_game(run, board, detail);
        }
        encoded
    }

    fn add_game(&mut self, run: &RunResult, board: &Board, detail: &Detail) {
        let number = |cell| board.number(cell);
        let tenths = |seconds: f64| (seconds * 10.0).round() / 10.0;
        self.cells = marked_cells(run).iter().copied().map(number).collect();
        // The two starting positions have no first move in common.
        self.is_mirrored = board.is_matrix
            && run.moves.first().is_some_and(|&cell| Game::START.play(cell).is_none());
        let start = if self.is_mirrored { Game::MIRRORED } else { Game::START };
        let mut position = board.is_matrix.then_some(start);
        for placed in &run.placements {
            let mover = position.and_then(|game| Some((game.to_move()?, game.board())));
            position = position.and_then(|game| game.play(placed.cell));
            let flips = mover.map_or(0, |(side, discs)| discs.flips(side, placed.cell));
            let side = u8::from(mover.map_or(placed.by_human, |(side, _)| side == Side::White));
            let flips = othello::cells(flips).map(number).collect();
            // Rounding down keeps a move from coming after the violation that it caused.
            let time = (placed.time * 10.0).floor() / 10.0;
            self.moves.push((number(placed.cell), side, placed.turn, time, flips));
        }
        for turn in run.turns.iter().filter(|turn| turn.parked.is_some()) {
            let path = turn.scan.iter().filter(|_| detail.scan_paths.include(run));
            let path = path.map(|reading| number(reading.cell)).collect();
            self.scans.push((turn.turn, turn.scan_time.map(tenths), path));
        }
    }
}

/// The cells to frame on the final board.
fn marked_cells(run: &RunResult) -> &[Cell] {
    run.unexpected_violation().or(run.violations.last()).map_or(&[], cause::cells_at_fault)
}

/// Each known dot's colour, and whether its green LED looks lit.
fn dots(picture: &Picture) -> Vec<Option<(String, bool)>> {
    let seen = picture.dots();
    let dot = |dot: usize| {
        let colour = palette::hex(matrix::lens(picture.srgb(dot)));
        (seen.unknown >> dot & 1 == 0).then_some((colour, (seen.green & !seen.red) >> dot & 1 == 1))
    };
    (0..64).map(dot).collect()
}

#[cfg(test)]
mod tests {
    use boardbench_core::Scenario;

    use super::*;

    #[test]
    fn a_jam_does_not_frame_the_humans_stone() {
        let text = "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = ['e6']\n\
            fault = [{ kind = 'hopper-jam', turn = 1 }]";
        let loaded = boardbench_harness::Scenario::parse(text).unwrap();
        let scenario: &Scenario = loaded.as_ref();
        let run = scenario.run(1);
        assert_eq!(run.unexpected_violation().unwrap().cells.len(), 1);
        assert!(marked_cells(&run).is_empty());
    }
}
