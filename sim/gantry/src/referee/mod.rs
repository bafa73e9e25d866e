//! The referee. It works from the true state of the machine, and from any sensor reads that the
//! controller reports. `watching` tracks what happens; `rules`, `handover` and `ending` judge it.

mod announcements;
mod ending;
mod explanation;
mod handover;
mod headway;
mod motion;
mod pins;
mod rules;
mod stones;
mod turn;
mod waiting;
mod watching;

use boardbench_config::{Node, ScenarioError, SettingError};
use boardbench_core::{
    Axis, Control, EventKind, EventLog, Measures, Outcome, Record, Violation, hundredths,
};
use boardbench_hal::{Cell, Instant, nxt::Colour};
use boardbench_nxt::Telemetry;
use boardbench_units::{Time, within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    game::{GameSettings, Player},
    human::HumanSettings,
    machine::{Gantry, GantrySettings, PortSettings},
    metrics,
    vocabulary::VOCABULARY,
};
use announcements::Announcements;
use ending::Ending;
use explanation::Clues;
pub(crate) use handover::HumanAction;
use headway::Headway;
use motion::Motion;
use pins::PinTracker;
use stones::Stones;
use turn::TurnTracker;
use waiting::Waiting;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RefereeSettings {
    /// How long the robot may go without progress, which is also the time that it has to think.
    pub timeout: Time,
    /// Rows that the carriage must leave in front of the stones.
    clearance: u8,
}

impl RefereeSettings {
    pub(crate) fn read(table: &Node, human: &HumanSettings) -> Result<Self, ScenarioError> {
        let settings = table.read_over(&Self { timeout: Time(60.0), clearance: 3 })?;
        within("timeout", settings.timeout, 0.1..=3600.0)
            .and(within("clearance", settings.clearance, 0.0..=20.0))
            .map_err(|error| table.blame(error))?;
        if settings.timeout <= human.notice {
            return Err(table.blame(SettingError::new(
                "timeout",
                format!("it must be longer than `human.notice`, {}", human.notice),
            )));
        }
        Ok(settings)
    }
}

/// What a referee is told before a run.
pub(crate) struct Setup<'a> {
    pub settings: &'a RefereeSettings,
    pub hardware: &'a GantrySettings,
    pub game: &'a GameSettings,
    pub human: &'a HumanSettings,
    pub is_judged: bool,
    pub control: Control,
    pub telemetry: Telemetry,
}

pub(crate) struct Referee {
    /// Whether the controller reports its sensor reads. If not, every sensor counts as read all the
    /// time.
    is_told_of_reads: bool,
    settings: RefereeSettings,
    /// Whether violations are judged. If not, the referee only tracks what happens.
    is_judging: bool,
    has_game: bool,
    /// Whether the timeout applies. It does not in a scripted run with no game, which ends with its
    /// script.
    is_timed: bool,
    human_starts: bool,
    board_colour: Colour,
    ports: PortSettings,
    human_colour: Colour,
    pitch: f64,
    /// The row that is always clear of the human: 0, unless the build has no pin there.
    front_row: i32,
    pub log: EventLog,
    stones: Stones,
    pins: [PinTracker; 2],
    waiting: Waiting,
    announcements: Announcements,
    humans_turn: Option<HumanAction>,
    /// Whether the human's turn has begun since the human was last told.
    is_human_called: bool,
    /// Whether the button was pressed while the robot was too busy for a turn to begin.
    was_pressed_early: bool,
    /// Whether the dropper stands over a cell while the sensor reads one.
    is_sensor_in_step: bool,
    /// This is tracked only if there is no game, or once the firmware has finished.
    motion: Motion,
    /// Whether the robot said anything unusual before the human played on.
    has_announced_the_end: bool,
    /// Whether the robot has waited in the human's way before.
    parks_badly: bool,
    /// Whether the robot has answered a stone after scanning on past it.
    always_scans_on: bool,
    /// Whether the robot reads the colour sensor in the human's turn too, as a background task
    /// does.
    always_reads_colour: bool,
    current: TurnTracker,
    past: Vec<TurnTracker>,
    /// The human's stones that no reading has shown yet.
    unseen: Vec<Cell>,
    /// The human's first stone for the turn that the next press begins.
    next_stone: Option<Cell>,
    /// The first stone that the human has played after the end of the game.
    extra_stone: Option<Cell>,
    aim: Option<Cell>,
    reported_position: Option<[f64; 2]>,
    /// Milliseconds since the robot last made progress, outside the human's turn.
    idle_ticks: u64,
    timeout_ticks: u64,
    headway: Headway,
    ending: Option<Ending>,
    ended_at: Option<Instant>,
    /// When the game ended, if the run went on to find out whether the robot knew.
    finished: Option<Instant>,
    verdict: Option<Outcome>,
    violations: Vec<Violation>,
    clues: Clues,
    measures: Measures,
}

impl Referee {
    pub(crate) fn new(setup: &Setup<'_>) -> Self {
        let &Setup { settings, hardware, game, human, is_judged, control, telemetry } = setup;
        let mut opening = TurnTracker::default();
        opening.owes_ball = game.first == Player::Robot && game.is_played;
        Self {
            is_told_of_reads: telemetry != Telemetry::None,
            settings: settings.clone(),
            is_judging: is_judged,
            has_game: game.is_played,
            is_timed: game.is_played || control == Control::Human,
            human_starts: game.first == Player::Human,
            board_colour: hardware.board.colour,
            ports: hardware.ports.clone(),
            human_colour: hardware.balls.human,
            pitch: hardware.board.pitch.0,
            front_row: 0.max(*hardware.pin_numbers(Axis::Y).start()),
            log: EventLog::default(),
            stones: Stones::new(game.board(hardware.board.size), game.human_side()),
            pins: Axis::BOTH.map(PinTracker::new),
            waiting: Waiting::new(human, telemetry == Telemetry::None),
            announcements: Announcements::default(),
            humans_turn: None,
            is_human_called: false,
            was_pressed_early: false,
            is_sensor_in_step: hardware.is_sensor_in_step(),
            motion: Motion::NONE,
            has_announced_the_end: false,
            parks_badly: false,
            always_scans_on: false,
            always_reads_colour: telemetry == Telemetry::None,
            current: opening,
            past: Vec::new(),
            unseen: Vec::new(),
            next_stone: None,
            extra_stone: None,
            aim: None,
            reported_position: None,
            idle_ticks: 0,
            timeout_ticks: settings.timeout.duration().as_millis() as u64,
            headway: Headway::default(),
            ending: None,
            ended_at: None,
            finished: None,
            verdict: None,
            violations: Vec::new(),
            clues: Clues::default(),
            measures: Measures::new(&VOCABULARY.metrics),
        }
    }

    pub(crate) fn stones(&self) -> &Stones {
        &self.stones
    }

    #[inline]
    pub(crate) fn is_humans_turn(&self) -> bool {
        self.humans_turn.is_some()
    }

    /// Returns what the human should do, only once for each of their turns.
    #[inline]
    pub(crate) fn take_call(&mut self) -> Option<HumanAction> {
        self.humans_turn.filter(|_| std::mem::take(&mut self.is_human_called))
    }

    /// Whether the robot has yet to finish a turn that a press began, or the game.
    pub(crate) fn is_in_mid_turn(&self) -> bool {
        let has_begun = self.current.turn.turn > 0 || self.was_pressed_early;
        self.is_decided() || self.has_game && has_begun && !self.is_humans_turn()
    }

    /// Whether the human's stone of this turn is still waiting to be found.
    pub(crate) fn is_reply_overdue(&self) -> bool {
        !self.current.has_seen_stone()
            && self.current.turn.human.is_some_and(|cell| self.unseen.contains(&cell))
    }

    /// Whether the run will come to its end without the human.
    pub(crate) fn is_decided(&self) -> bool {
        self.ending.is_some() || self.is_game_over()
    }

    #[inline]
    pub(crate) fn has_verdict(&self) -> bool {
        self.verdict.is_some() && self.is_judging
    }

    fn outcome(&self) -> Outcome {
        self.verdict
            .or(self.stones.result().filter(|_| self.has_game))
            .unwrap_or(Outcome::Unfinished)
    }

    pub(crate) fn close(&mut self, now: Instant) {
        for missed in self.pins.each_ref().map(PinTracker::missed).into_iter().flatten() {
            self.report(now, missed);
        }
        self.log.add(now, EventKind::RunEnded { outcome: self.outcome() });
    }

    pub(crate) fn record(&self, now: Instant, gantry: &Gantry) -> Record {
        let turns =
            || self.past.iter().chain([&self.current]).filter(|turn| !turn.is_after_the_game);
        let mut measures = self.measures.clone();
        measures.add(metrics::GAME_TIME, self.finished.unwrap_or(now).seconds());
        for (metric, cells) in
            [metrics::CARRIAGE_X, metrics::CARRIAGE_Y].into_iter().zip(gantry.position())
        {
            measures.add(metric, hundredths(cells));
        }
        match self.has_game {
            true => measures
                .set_unknown(metrics::MOTION_TIME, "no value: it is for `game.rule = \"none\"`"),
            false => measures.add(metrics::MOTION_TIME, self.motion.latest.seconds()),
        }
        match gantry.draining_battery() {
            Some(volts) => measures.add(metrics::BATTERY_VOLTAGE, volts),
            None => measures.set_unknown(
                metrics::BATTERY_VOLTAGE,
                "no value: it needs `hardware.battery.capacity`",
            ),
        }
        for turn in turns() {
            turn.measure(&mut measures);
        }
        if !self.is_told_of_reads {
            for metric in metrics::OF_READS {
                measures.set_unknown(
                    metric,
                    "no value: this controller does not report which sensors it reads",
                );
            }
        }
        Record {
            placements: self.stones.placements(),
            turns: turns().map(|tracker| tracker.turn.clone()).collect(),
            violations: self.violations.clone(),
            warnings: self
                .stones
                .win_without_five()
                .into_iter()
                .chain(self.unjudged_drops())
                .collect(),
            ..Record::new(self.outcome(), measures)
        }
    }
}
