//! The console's referee, who sees the picture and the buttons, and nothing of the firmware.

mod game_record;
mod latency;
mod mismatch;
mod reading;
mod watching;

use boardbench_config::{Node, ScenarioError};
use boardbench_core::{
    Dots, EventKind, EventLog, Measures, Metric, Outcome, Picture, Placement, Record, Turn,
    Violation, ViolationKind,
};
use boardbench_firmware::console::Mode;
use boardbench_games::othello::Game;
use boardbench_hal::{Cell, Instant};
use boardbench_units::{Time, within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::{game_record::GameRecord, latency::Press, mismatch::Mismatch, watching::Observation};
use crate::{machine::Readings, metrics};
pub(crate) use watching::LOOK_PERIOD;

/// How long after the last press an unseen cursor counts as having vanished.
const CURSOR_LOST: std::time::Duration = std::time::Duration::from_secs(2);

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RefereeSettings {
    /// How long the console may go without progress.
    timeout: Time,
    /// How long in a turn the matrix may show something that is not the game.
    grace: Time,
}

impl RefereeSettings {
    pub(crate) fn read(table: &Node) -> Result<Self, ScenarioError> {
        let settings = table.read_over(&Self { timeout: Time(60.0), grace: Time(1.0) })?;
        within("timeout", settings.timeout, 0.1..=3600.0)
            .and(within("grace", settings.grace, 0.0..=3600.0))
            .map_err(|error| table.blame(error))?;
        Ok(settings)
    }
}

/// How much of the console can be seen, since a trace may lack some pins.
#[derive(Debug, Clone, Copy)]
pub(crate) struct View {
    pub whole_matrix: bool,
    pub reset_button: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// No game is on, so anything may be shown, such as a menu or a result.
    Between,
    /// The starting position is due from this moment.
    Starting(Instant),
    Playing,
}

pub(crate) struct Referee {
    pub log: EventLog,
    settings: RefereeSettings,
    view: View,
    /// The mode of the game that the human is about to start.
    mode: Option<Mode>,
    phase: Phase,
    /// The current game, or else the last one.
    game_record: Option<GameRecord>,
    observation: Observation,
    mismatch: Option<Mismatch>,
    /// Where the cursor was last seen, and whether a contact has changed since.
    cursor: Option<(Cell, bool)>,
    /// When each contact last changed.
    edges: [Option<Instant>; 6],
    press: Option<Press>,
    latencies: Vec<f64>,
    /// When the console last made progress.
    progress: Instant,
    violations: Vec<Violation>,
    wrong_mode: Option<String>,
}

impl Referee {
    pub(crate) fn new(settings: &RefereeSettings, view: View, mode: Option<Mode>) -> Self {
        Self {
            log: EventLog::default(),
            settings: settings.clone(),
            view,
            mode,
            phase: Phase::Between,
            game_record: None,
            observation: Observation::default(),
            mismatch: None,
            cursor: None,
            edges: [None; 6],
            press: None,
            latencies: Vec::new(),
            progress: Instant::START,
            violations: Vec::new(),
            wrong_mode: None,
        }
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.phase == Phase::Playing
    }

    /// The position and the cursor, if the cursor has been seen since the last press.
    pub(crate) fn humans_turn(&self) -> Option<(Game, Cell)> {
        let (cursor, _) = self.cursor.filter(|&(_, is_stale)| !is_stale)?;
        Some((self.game_record.as_ref()?.game, cursor))
    }

    pub(crate) fn moves(&self) -> &[Placement] {
        self.game_record.as_ref().map_or(&[], |record| &record.moves)
    }

    /// Notes that the human has gone through the menus, so that a game should start by `due`.
    pub(crate) fn expect_game(&mut self, due: Instant) {
        self.allow_until(due);
        if !self.is_playing() {
            self.phase = Phase::Starting(due);
        }
    }

    /// Stops the time up to this moment, which the human takes, from counting towards the timeout.
    pub(crate) fn allow_until(&mut self, time: Instant) {
        self.progress = self.progress.max(time);
    }

    /// Reports a timeout if nothing has progressed for too long. `target` is the move that the
    /// human is trying to play. With `wants_game`, staying in the menus is a timeout too.
    pub(crate) fn check_progress(&mut self, now: Instant, target: Option<Cell>, wants_game: bool) {
        if now < self.progress + self.settings.timeout.duration() {
            return;
        }
        let cursor_was_seen =
            self.game_record.as_ref().is_some_and(|record| record.cursor_was_seen);
        let unplayed = target.map(|cell| match self.cursor {
            // Presses that have no effect also make the cursor stale, but never for this long.
            Some((last, true))
                if self.edges.iter().flatten().all(|&edge| now > edge + CURSOR_LOST) =>
            {
                format!("the human could not play {cell}: the cursor vanished after {last}")
            }
            _ => format!("the joystick would not play {cell}"),
        });
        let problem = unplayed.or(match self.phase {
            Phase::Playing if !cursor_was_seen => Some("neither a move nor a cursor showed".into()),
            Phase::Starting(_) => Some("the starting position did not show".into()),
            Phase::Between if wants_game && self.game_record.is_some() => {
                Some("no game was on".into())
            }
            _ => None,
        });
        if let Some(problem) = problem {
            self.violate(
                now,
                ViolationKind::Timeout,
                format!("for {}, {problem}", self.settings.timeout),
            );
        }
    }

    /// Records a violation. Only the first counts, since any violation ends a console's run.
    pub(crate) fn violate(&mut self, now: Instant, kind: ViolationKind, message: String) {
        if self.violations.is_empty() {
            self.log.add(now, EventKind::Violation { kind, message: message.clone() });
            let turn = self.game_record.as_ref().map_or(0, GameRecord::turn);
            self.violations.push(Violation { kind, turn, time: now.seconds(), message });
        }
    }

    pub(crate) fn outcome(&self) -> Outcome {
        match self.violations.is_empty() {
            true => self.game_record.as_ref().map_or(Outcome::Unfinished, GameRecord::outcome),
            false => Outcome::Aborted,
        }
    }

    pub(crate) fn record(
        &self,
        now: Instant,
        metrics: &'static [Metric],
        readings: Readings,
        picture: &Picture,
    ) -> Record {
        let mut measures = Measures::new(metrics);
        metrics::add_readings(&mut measures, &readings);
        measures.add(metrics::GAME_TIME, now.seconds());
        for &time in &self.latencies {
            measures.add(metrics::LATENCY, time);
        }
        if let Some(record) = &self.game_record {
            record.measure(&mut measures);
        }
        let parts = readings
            .currents
            .iter()
            .flat_map(|currents| &currents.overloaded)
            .map(|(part, limit)| format!("{part} ({limit})"));
        let overload = Some(parts.collect::<Vec<_>>().join(", "))
            .filter(|parts| !parts.is_empty())
            .map(|parts| format!("the current is over the limit of {parts}"));
        let unmeasured =
            (readings.flicker.is_none() && readings.refresh_rate.is_some()).then(|| {
                "flicker is not measured: no lit picture stood still for long enough".to_owned()
            });
        Record {
            outcome: self.outcome(),
            placements: self.moves().to_vec(),
            turns: self
                .game_record
                .as_ref()
                .map_or(vec![Turn::default()], |record| record.turns.clone()),
            violations: self.violations.clone(),
            measures,
            warnings: overload
                .into_iter()
                .chain(unmeasured)
                .chain(self.wrong_mode.clone())
                .collect(),
            findings: readings.findings,
            picture: Some(picture.clone()),
            functions: Vec::new(),
        }
    }

    pub(crate) fn discs(&self) -> Option<Dots> {
        self.game_record.as_ref().map(|record| reading::dots_of(record.game.board()))
    }
}
