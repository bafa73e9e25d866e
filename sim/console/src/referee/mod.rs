//! The console's referee, who sees the light and the presses, and nothing of the firmware.

mod cursor;
mod diagnosis;
mod game_record;
mod glitches;
mod hints;
mod joystick;
mod latency;
mod mismatch;
mod pictures;
mod play;
mod reading;
mod result;
mod settings;
mod sight;
mod watching;

use boardbench_core::{
    Dots, EventKind, EventLog, Measures, Outcome, Placement, Record, Turn, Violation, ViolationKind,
};
use boardbench_firmware::console::Mode;
use boardbench_games::othello::{self, Game};
use boardbench_hal::{Cell, Instant, console::Button};

use self::{
    cursor::Place,
    game_record::Choice,
    pictures::Pictures,
    play::{Notes, Play},
    reading::Position,
    result::ResultWatch,
    sight::{Run, Verdict},
};
pub(crate) use self::{settings::RefereeSettings, sight::LOOK_PERIOD};
use crate::metrics;

/// How much of the console can be seen, since a board or a trace may lack some pins.
#[derive(Debug, Clone, Copy)]
pub(crate) struct View {
    pub whole_matrix: bool,
    pub set: bool,
    pub reset: bool,
}

enum Phase {
    /// No game is on, so anything may be shown, such as a menu.
    Between,
    /// The human has gone through the menus, so the starting position is due.
    Starting,
    Playing,
    Result(ResultWatch),
}

/// What a player can see of a human's turn.
pub(crate) struct HumansTurn<'a> {
    pub game: Game,
    pub cursor: Place,
    play: &'a Play,
}

pub(crate) struct Referee {
    notes: Notes,
    settings: RefereeSettings,
    view: View,
    /// The mode of the game that the human starts, until that game is over.
    mode: Option<Mode>,
    /// When the human is through the menus. Until then, nothing is judged.
    menus_end: Instant,
    phase: Phase,
    /// The current game, or else the last one.
    play: Option<Play>,
    opening: Run<Option<(Position, Vec<Cell>)>>,
    /// All the pictures so far, and those from before the first game.
    pub pictures: Pictures,
    menus: Pictures,
    /// The last picture that stood still.
    settled: Dots,
    lag: u32,
    /// The closed contacts, when any last changed, and when RESET last did.
    contacts: u8,
    last_edge: Instant,
    reset_at: Option<Instant>,
    /// No wait counts towards the timeout before this moment.
    progress: Instant,
    violations: Vec<Violation>,
    is_aborted: bool,
    lost_presses: u32,
    doubled_presses: u32,
}

impl Referee {
    /// With a `mode`, the human will go through the menus to start that game.
    pub(crate) fn new(settings: RefereeSettings, view: View, mode: Option<Mode>) -> Self {
        Self {
            notes: Notes::default(),
            settings,
            view,
            mode,
            menus_end: if mode.is_some() { Instant::NEVER } else { Instant::START },
            phase: Phase::Between,
            play: None,
            opening: Run::default(),
            pictures: Pictures::default(),
            menus: Pictures::default(),
            settled: Dots::default(),
            lag: 0,
            contacts: 0,
            last_edge: Instant::START,
            reset_at: None,
            progress: Instant::START,
            violations: Vec::new(),
            is_aborted: false,
            lost_presses: 0,
            doubled_presses: 0,
        }
    }

    pub(crate) fn log(&mut self) -> &mut EventLog {
        &mut self.notes.log
    }

    pub(crate) fn has_events(&self) -> bool {
        !self.notes.log.is_empty()
    }

    pub(crate) fn sees_whole_matrix(&self) -> bool {
        self.view.whole_matrix
    }

    pub(crate) fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::Playing)
    }

    pub(crate) fn is_watching_result(&self) -> bool {
        matches!(self.phase, Phase::Result(_))
    }

    fn playing(&self) -> Option<&Play> {
        self.play.as_ref().filter(|_| self.is_playing())
    }

    /// The human's turn, if the picture is right and the cursor has answered the last press.
    pub(crate) fn humans_turn(&self) -> Option<HumansTurn<'_>> {
        let play = self
            .playing()
            .filter(|play| play.looks_right() && !play.record.position.is_computers())?;
        Some(HumansTurn { game: play.game(), cursor: play.cursor.place?, play })
    }

    /// Whether the console may be waiting for a key, after a pass.
    pub(crate) fn awaits_key(&self, now: Instant) -> bool {
        self.playing().is_some_and(|play| play.awaits_key(now, self.pictures.latest()))
    }

    pub(crate) fn moves(&self) -> &[Placement] {
        self.play.as_ref().map_or(&[], |play| &play.record.moves)
    }

    pub(crate) fn choices(&self) -> &[Choice] {
        self.play.as_ref().map_or(&[], |play| &play.record.choices)
    }

    pub(crate) fn discs(&self) -> Option<Dots> {
        self.play.as_ref().map(|play| sight::dots_of(play.game().board()))
    }

    /// Notes that the human is through the menus at this moment, so that a game should start.
    pub(crate) fn expect_game(&mut self, time: Instant) {
        self.allow_until(time);
        self.menus_end = time;
        if !self.is_playing() {
            self.phase = Phase::Starting;
        }
    }

    /// Stops the time up to this moment, which the human takes, from counting towards the timeout.
    pub(crate) fn allow_until(&mut self, time: Instant) {
        self.progress = self.progress.max(time);
    }

    /// Reports a timeout if nothing has progressed for too long. `target` is the move that the
    /// human is trying to play. With `wants_game`, staying in the menus is a timeout too.
    pub(crate) fn check_progress(&mut self, now: Instant, target: Option<Cell>, wants_game: bool) {
        let progress = self.play.as_ref().map_or(Instant::START, |play| play.progress);
        if now < self.progress.max(progress) + self.settings.timeout.duration()
            || now < self.menus_end
        {
            return;
        }
        let timeout = |problem| {
            Some((ViolationKind::Timeout, format!("for {}, {problem}", self.settings.timeout), 0))
        };
        let verdict = match self.phase {
            Phase::Playing => self.playing().and_then(|play| play.holdup(now, target)),
            Phase::Starting => timeout("the starting position did not show"),
            Phase::Between if wants_game => timeout("no game was on"),
            Phase::Between | Phase::Result(_) => None,
        };
        if let Some(verdict) = verdict {
            self.abort(now, verdict);
        }
    }

    /// Records a violation. One that lets the run go on is listed only once.
    pub(crate) fn violate(&mut self, now: Instant, verdict @ (kind, ..): Verdict) {
        self.lost_presses += u32::from(kind == ViolationKind::LostPress);
        self.doubled_presses += u32::from(kind == ViolationKind::DoubledPress);
        if kind.aborts() {
            self.abort(now, verdict);
        } else if self.violations.iter().all(|other| other.kind != kind) {
            self.list(now, verdict);
        }
    }

    fn abort(&mut self, now: Instant, verdict: Verdict) {
        if !std::mem::replace(&mut self.is_aborted, true) {
            self.list(now, verdict);
        }
    }

    fn list(&mut self, now: Instant, (kind, message, dots): Verdict) {
        self.notes.log.add(now, EventKind::Violation { kind, message: message.clone() });
        let turn = self.play.as_ref().map_or(0, |play| play.record.turn());
        let cells = othello::cells(dots).collect();
        self.violations.push(Violation { cells, ..Violation::new(kind, turn, now, message) });
    }

    pub(crate) fn outcome(&self) -> Outcome {
        match self.is_aborted {
            true => Outcome::Aborted,
            false => self.play.as_ref().map_or(Outcome::Unfinished, |play| play.record.outcome()),
        }
    }

    /// The account of the game, with the referee's samples added to `measures`.
    pub(crate) fn record(&self, mut measures: Measures) -> Record {
        for &time in self.notes.latency.samples() {
            measures.add(metrics::LATENCY, time);
        }
        let record = self.play.as_ref().map(|play| &play.record);
        if let Some(record) = record {
            record.measure(&mut measures);
            measures.add(metrics::LOST_PRESSES, self.lost_presses.into());
            measures.add(metrics::DOUBLED_PRESSES, self.doubled_presses.into());
        }
        Record {
            placements: self.moves().to_vec(),
            turns: record.map_or(vec![Turn::default()], |record| record.turns.clone()),
            violations: self.violations.clone(),
            ..Record::new(self.outcome(), measures)
        }
    }
}

impl HumansTurn<'_> {
    /// The nearest of the `targets` that the cursor can reach, and the first press on the way there.
    pub(crate) fn route(&self, targets: u64) -> Option<(Cell, Button)> {
        self.play.joystick.route(self.game, self.cursor.cell, targets)
    }

    /// The arrow to try when no route is known.
    pub(crate) fn least_tried(&self) -> Button {
        self.play.joystick.least_tried(self.cursor.cell)
    }

    /// Whether the cursor has just followed a press, so that its place is certain.
    pub(crate) fn is_certain(&self) -> bool {
        self.cursor.is_seen && self.play.is_listening()
    }

    /// Whether any hints have been right, and whether any have been wrong.
    pub(crate) fn hints(&self) -> (bool, bool) {
        (self.play.hints.was_right, self.play.hints.wrong > 0)
    }

    /// Whether each side has had to pass.
    pub(crate) fn have_passed(&self) -> [bool; 2] {
        self.play.record.passes.map(|count| count > 0)
    }
}
