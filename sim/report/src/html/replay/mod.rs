//! A recording, encoded for the page's player, which has the types in `player.js`.
//!
//! The pictures are the window's drawings, frame by frame, so the script knows no machine.

mod film;
mod opening;
mod panes;
mod program;
mod rows;

use std::collections::BTreeSet;

use boardbench_core::{EventKind, Recording, RunResult, Scenario};
use boardbench_draw::{cause, replay_state::ReplayState};
use boardbench_hal::Instant;
use serde::Serialize;

use self::{film::Film, opening::Causes, program::Program, rows::Row};
use super::detail::shortened;
use crate::error::Result;

/// With full detail: the most events, the frames that are spread over the whole run, and the frames
/// that lead up to the failure at the full rate.
const EVENTS: usize = 4000;
const FRAMES: u64 = 2500;
const FRAMES_BEFORE_FAILURE: u64 = 250;
const FRAME_MILLIS: u64 = 40;
/// How often the detail is halved before the replay is given up.
const HALVINGS_MAX: u32 = 8;
/// The most characters in an event, a source line or a value.
const CHARS_MAX: usize = 400;

/// Times are in milliseconds.
#[derive(Serialize)]
struct Replay {
    /// The time from each frame to the next.
    steps: Vec<u64>,
    films: Vec<Film>,
    /// The frame at which each caption begins.
    captions: Vec<(usize, String)>,
    turns: Vec<(u64, u32)>,
    rows: Vec<Row>,
    omitted_rows: usize,
    explanation: Vec<String>,
    program: Program,
}

/// Packs a replay with as much detail as fits in `bytes`.
pub(super) fn pack(
    scenario: &Scenario,
    run: &RunResult,
    recording: &Recording,
    bytes: usize,
) -> Result<Option<String>> {
    let causes = Causes::of(run, recording);
    let mut halvings = 0;
    while halvings <= HALVINGS_MAX {
        let packed = super::pack::pack(&Replay::new(scenario, recording, &causes, halvings))?;
        if packed.len() <= bytes {
            return Ok(Some(packed));
        }
        halvings += (packed.len() / bytes).ilog2().clamp(1, 2);
    }
    Ok(None)
}

impl Replay {
    fn new(scenario: &Scenario, recording: &Recording, causes: &Causes, halvings: u32) -> Self {
        let mut program = Program::default();
        let (rows, omitted_rows) = rows::of(recording, causes, EVENTS >> halvings, &mut program);
        let end = recording.summary().end;
        let times = frame_times(millis(end), millis(causes.opening().time), &rows, halvings);
        let turns = recording.events().iter().filter_map(|event| match event.kind {
            EventKind::TurnBegan { turn } => Some((millis(event.time), turn)),
            _ => None,
        });
        let turns: Vec<_> = turns.collect();

        let (mut films, mut captions) = (Vec::new(), Vec::<(usize, String)>::new());
        let mut state = ReplayState::at(recording, Instant::START);
        for (frame, &now) in times.iter().enumerate() {
            let time = instant(now).min(end);
            state.advance_to(recording, time);
            let marked = cause::marked(&causes.all, state.turn_began, time);
            for (index, (title, drawing)) in
                panes::draw(recording, time, &state, &marked).into_iter().enumerate()
            {
                if films.len() == index {
                    films.push(Film::new(title, drawing.size));
                }
                films[index].add(drawing);
            }
            let caption = state.caption();
            if captions.last().is_none_or(|(_, last)| *last != caption) {
                captions.push((frame, caption));
            }
            program.sample(recording, frame, time, halvings);
        }
        program.quote(scenario, halvings);
        let explanation =
            causes.opening().explanation.iter().map(|line| shortened(line, CHARS_MAX));
        Self {
            steps: times.windows(2).map(|pair| pair[1] - pair[0]).collect(),
            films,
            captions,
            turns,
            rows,
            omitted_rows,
            explanation: explanation.collect(),
            program,
        }
    }
}

/// Every event that is listed gets a frame, so that a jump to it shows exactly that moment.
fn frame_times(end: u64, failure: u64, rows: &[Row], halvings: u32) -> Vec<u64> {
    let step = (end / (FRAMES >> halvings)).max(FRAME_MILLIS);
    let spread = (0..end).step_by(step as usize);
    let before = 0..FRAMES_BEFORE_FAILURE >> (halvings / 2);
    let before = before.filter_map(|frame| failure.checked_sub(frame * FRAME_MILLIS));
    let before = before.filter(|_| step > FRAME_MILLIS);
    let all = spread.chain(before).chain(rows.iter().map(|row| row.time)).chain([0, end]);
    all.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Rounds up, so that an event has happened by its own frame.
fn millis(time: Instant) -> u64 {
    time.nanos().div_ceil(1_000_000)
}

fn instant(millis: u64) -> Instant {
    Instant::from_nanos(millis * 1_000_000)
}
