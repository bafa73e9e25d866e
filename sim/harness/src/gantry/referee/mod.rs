//! The referee. It works from the hardware's truth and the HAL's traffic alone, so that it judges
//! any firmware alike. `watching` keeps its account; `rules`, `handover` and `ending` judge by it.

mod announcements;
mod ending;
mod handover;
mod pins;
mod rules;
mod stones;
mod turn;
mod waiting;
mod watching;

use boardbench_hal::{Cell, Instant, nxt::Colour};
use boardbench_rig::{
    SettingError,
    gantry::{Axis, PortSettings},
};
use boardbench_units::{Time, within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GantryRig, game::Player, human::HumanSettings, metrics};
use crate::{
    EventKind, Outcome, ScenarioError, Violation, document::Node, event::Log, metrics::Measures,
    record::Record, rig::Control,
};
use announcements::Announcements;
use ending::Ending;
pub(super) use handover::HumanAction;
use pins::PinWatch;
use stones::Stones;
use turn::TurnWatch;
use waiting::Waiting;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RefereeSettings {
    /// How long the robot may go without progress, which is also the time that it has to think
    /// (default 60 s).
    pub timeout: Time,
    /// Rows that the carriage must leave in front of the stones (default 3).
    clearance: u8,
}

impl RefereeSettings {
    pub(super) fn read(table: &Node, human: &HumanSettings) -> Result<Self, ScenarioError> {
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

pub(super) struct Referee {
    settings: RefereeSettings,
    /// If not, it only keeps its account.
    is_judging: bool,
    has_game: bool,
    /// With no game, a script is all the time limit that a run needs.
    is_timed: bool,
    human_starts: bool,
    board_colour: Colour,
    ports: PortSettings,
    human_colour: Colour,
    pitch: f64,
    /// The row that is always clear of the human: 0, unless the build has no pin there.
    front_row: i32,
    pub log: Log,
    stones: Stones,
    pins: [PinWatch; 2],
    waiting: Waiting,
    announcements: Announcements,
    humans_turn: Option<HumanAction>,
    /// Whether that turn has begun since the human was last told.
    is_human_called: bool,
    /// Whether the button was pressed while the robot was too busy for a turn to begin.
    was_pressed_early: bool,
    has_been_over_the_board: bool,
    /// Whether it said anything unusual before the human played on.
    has_announced_the_end: bool,
    /// Whether it has waited in the human's way before.
    parks_badly: bool,
    /// Whether it has answered a stone after scanning on past it.
    always_scans_on: bool,
    /// Whether it reads the colour sensor in the human's turn too, as a background task does.
    always_reads_colour: bool,
    current: TurnWatch,
    past: Vec<TurnWatch>,
    /// The human's stones that no reading has shown yet.
    unseen: Vec<Cell>,
    /// The human's first stone for the turn that the next press begins.
    next_stone: Option<Cell>,
    /// The same for a stone that the human has played after the end of the game.
    extra_stone: Option<Cell>,
    aim: Option<Cell>,
    believed: Option<[f64; 2]>,
    /// Milliseconds since the robot last made progress, outside the human's turn.
    idle_passes: u64,
    timeout_passes: u64,
    ending: Option<Ending>,
    /// When the game ended, if the run went on to find out whether the robot knew.
    finished: Option<Instant>,
    verdict: Option<Outcome>,
    violations: Vec<Violation>,
    measures: Measures,
}

impl Referee {
    pub(super) fn new(rig: &GantryRig, control: Control) -> Self {
        let mut opening = TurnWatch::default();
        opening.owes_ball = rig.game.first == Player::Robot && rig.game.is_played;
        Self {
            settings: rig.referee.clone(),
            is_judging: rig.is_judged,
            has_game: rig.game.is_played,
            is_timed: rig.game.is_played || control == Control::Human,
            human_starts: rig.game.first == Player::Human,
            board_colour: rig.hardware.board.colour,
            ports: rig.hardware.ports.clone(),
            human_colour: rig.hardware.balls.human,
            pitch: rig.hardware.board.pitch.0,
            front_row: 0.max(*rig.hardware.pin_numbers(Axis::Y).start()),
            log: Log::default(),
            stones: Stones::new(rig.hardware.board.size, &rig.game),
            pins: Axis::BOTH.map(PinWatch::new),
            waiting: Waiting::new(&rig.human),
            announcements: Announcements::default(),
            humans_turn: None,
            is_human_called: false,
            was_pressed_early: false,
            has_been_over_the_board: false,
            has_announced_the_end: false,
            parks_badly: false,
            always_scans_on: false,
            always_reads_colour: false,
            current: opening,
            past: Vec::new(),
            unseen: Vec::new(),
            next_stone: None,
            extra_stone: None,
            aim: None,
            believed: None,
            idle_passes: 0,
            timeout_passes: rig.referee.timeout.duration().as_millis() as u64,
            ending: None,
            finished: None,
            verdict: None,
            violations: Vec::new(),
            measures: Measures::new(metrics::ALL),
        }
    }

    pub(super) fn stones(&self) -> &Stones {
        &self.stones
    }

    #[inline]
    pub(super) fn is_humans_turn(&self) -> bool {
        self.humans_turn.is_some()
    }

    /// What the human should do, once for each turn of theirs.
    #[inline]
    pub(super) fn take_call(&mut self) -> Option<HumanAction> {
        self.humans_turn.filter(|_| std::mem::take(&mut self.is_human_called))
    }

    /// Whether the robot has yet to finish a turn that a press began, or the game.
    pub(super) fn is_in_mid_turn(&self) -> bool {
        let has_begun = self.current.turn.turn > 0 || self.was_pressed_early;
        self.is_decided() || self.has_game && has_begun && !self.is_humans_turn()
    }

    /// Whether the human's stone of this turn is still waiting to be found.
    pub(super) fn is_reply_overdue(&self) -> bool {
        !self.current.has_seen_stone()
            && self.current.turn.human.is_some_and(|cell| self.unseen.contains(&cell))
    }

    /// Whether the run will come to its end without the human.
    pub(super) fn is_decided(&self) -> bool {
        self.ending.is_some() || self.is_game_over()
    }

    #[inline]
    pub(super) fn has_verdict(&self) -> bool {
        self.verdict.is_some() && self.is_judging
    }

    fn outcome(&self) -> Outcome {
        self.verdict
            .or(self.stones.result().filter(|_| self.has_game))
            .unwrap_or(Outcome::Unfinished)
    }

    pub(super) fn close(&mut self, now: Instant) {
        for missed in self.pins.each_ref().map(PinWatch::missed).into_iter().flatten() {
            self.report(now, missed);
        }
        self.log.add(now, EventKind::RunEnded { outcome: self.outcome() });
    }

    pub(super) fn record(&self, now: Instant) -> Record {
        let turns =
            || self.past.iter().chain([&self.current]).filter(|turn| !turn.is_after_the_game);
        let mut measures = self.measures.clone();
        measures.add(metrics::GAME_TIME, self.finished.unwrap_or(now).seconds());
        turns().for_each(|turn| turn.measure(&mut measures));
        Record {
            outcome: self.outcome(),
            placements: self.stones.placements(),
            turns: turns().map(|watch| watch.turn.clone()).collect(),
            violations: self.violations.clone(),
            measures,
            warnings: self.stones.win_without_five().into_iter().collect(),
            findings: Vec::new(),
            picture: None,
            discs: None,
        }
    }
}
