//! The state of a run at one moment, worked out from its events.

use boardbench_brick::BrickReplay;
use boardbench_core::{Axis, Disc, EventKind, Outcome, Recording};
use boardbench_gantry::GantryReplay;
use boardbench_hal::{Cell, Instant, nxt::Colour};
use boardbench_nxt::ProgramReplay;

#[derive(Debug, Clone, Copy)]
pub struct Stone {
    pub cell: Cell,
    pub by_human: bool,
    /// The number of the move, from 1.
    pub number: usize,
}

#[derive(Debug, Default)]
pub struct ReplayState {
    pub turn: u32,
    pub turn_began: Instant,
    /// What is going on, in a few words.
    pub activity: String,
    pub is_humans_turn: bool,
    pub stones: Vec<Stone>,
    /// This turn's cells in the order read, with their last readings.
    pub scan: Vec<(Cell, Colour)>,
    /// The position that the firmware believes it is at.
    pub reported: Option<[i16; 2]>,
    /// The cell that the firmware is aiming for.
    pub aim: Option<Cell>,
    pub calibrations: Vec<(Axis, i32, Instant)>,
    /// The pins that were missed in this turn.
    pub missed_pins: Vec<(Axis, i32)>,
    pub last_sound: Option<(Instant, String)>,
    /// What went wrong in the dropper's last stroke, if it did not release exactly one ball.
    pub bad_stroke: Option<&'static str>,
    pub faults: Vec<String>,
    /// The balls left in the reloader, once it has supplied any.
    pub magazine: Option<u16>,
    /// The numbers of red and green discs, while a game is on the matrix.
    discs: Option<[u32; 2]>,
    /// Whether the latest activity is a violation. If the run ends next, that is the reason.
    is_violation: bool,
    moves: usize,
    /// How many events have been applied.
    events: usize,
}

impl ReplayState {
    pub fn at(recording: &Recording, time: Instant) -> Self {
        let mut state = Self { activity: "running".to_owned(), ..Self::default() };
        state.advance_to(recording, time);
        state
    }

    /// Applies the events up to a later moment of the same recording.
    pub fn advance_to(&mut self, recording: &Recording, time: Instant) {
        for event in recording.events_until(time).iter().skip(self.events) {
            self.apply(event.time, &event.kind);
            self.describe(&event.kind);
            self.events += 1;
        }
    }

    /// Describes the turn and the current activity.
    pub fn caption(&self) -> String {
        let turn = if self.turn > 0 { format!("Turn {}: ", self.turn) } else { String::new() };
        let mut text = format!("{turn}{}", self.activity);
        if let Some(first) = text.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        if let Some([red, green]) = self.discs {
            text += &format!("  (red {red}, green {green})");
        }
        text
    }

    fn apply(&mut self, time: Instant, event: &EventKind) {
        match *event {
            EventKind::TurnBegan { turn } => {
                (self.turn, self.scan, self.missed_pins) = (turn, Vec::new(), Vec::new());
                (self.is_humans_turn, self.turn_began) = (false, time);
            }
            EventKind::HumanTurn => self.is_humans_turn = true,
            EventKind::StonePlaced { cell } => self.place(cell, true),
            EventKind::StoneRemoved { cell } => self.stones.retain(|stone| stone.cell != cell),
            EventKind::BallLanded { cell, .. } => {
                self.aim = None;
                if let Some(cell) = cell {
                    self.place(cell, false);
                }
            }
            EventKind::ColourRead { cell, colour, .. } => {
                self.scan.pop_if(|(last, _)| *last == cell);
                self.scan.push((cell, colour));
            }
            EventKind::Position { x, y } => self.reported = Some([x, y]),
            EventKind::Aimed { cell } => self.aim = Some(cell),
            EventKind::Calibration { axis, pin } => self.calibrations.push((axis, pin, time)),
            EventKind::PinMissed { axis, pin } => self.missed_pins.push((axis, pin)),
            EventKind::Sound { ref name } => self.last_sound = Some((time, name.clone())),
            EventKind::BallReloaded { left } => self.magazine = Some(left),
            EventKind::StrokeBegan => self.bad_stroke = None,
            EventKind::Jam => self.bad_stroke = Some("jam: no ball"),
            EventKind::VaneOutOfPosition => self.bad_stroke = Some("vane out of position"),
            EventKind::DoubleDrop => self.bad_stroke = Some("two balls"),
            EventKind::FaultInjected { ref kind } => self.faults.push(kind.clone()),
            EventKind::FaultCleared { ref kind } => {
                if let Some(index) = self.faults.iter().position(|active| active == kind) {
                    self.faults.remove(index);
                }
            }
            EventKind::GameBegan => self.discs = Some([2, 2]),
            EventKind::GameLeft => (self.discs, self.turn) = (None, 0),
            EventKind::MovePlayed { disc, flips, .. } => {
                let own = usize::from(disc == Disc::Green);
                if let Some(discs) = &mut self.discs {
                    discs[own] = discs[own].saturating_add(flips).saturating_add(1);
                    discs[1 - own] = discs[1 - own].saturating_sub(flips);
                }
            }
            _ => {}
        }
    }

    fn place(&mut self, cell: Cell, by_human: bool) {
        if self.stones.iter().all(|stone| stone.cell != cell) {
            self.moves += 1;
            self.stones.push(Stone { cell, by_human, number: self.moves });
        }
    }

    fn describe(&mut self, event: &EventKind) {
        self.activity = match event {
            EventKind::HumanTurn => "the human's move".to_owned(),
            EventKind::StonePlaced { cell } => format!("the human puts a stone on {cell}"),
            EventKind::TurnBegan { .. } if self.discs.is_none() => {
                "looking for the new stone".to_owned()
            }
            EventKind::SensorSet { port, value } => format!("{port} reads {value}"),
            EventKind::GameBegan => "red to move".to_owned(),
            EventKind::StoneSeen { cell } => {
                format!("found {cell}, at cell {} of the scan", self.scan.len())
            }
            EventKind::BallReloaded { .. } if !self.is_humans_turn => "reloading".to_owned(),
            EventKind::Aimed { cell } => format!("going to play {cell}"),
            EventKind::BallLanded { cell: Some(cell), .. } => format!("the robot played {cell}"),
            EventKind::MovePlayed { disc, cell, .. } => format!("{disc} played {cell}"),
            EventKind::Passed { disc } => format!("{disc} passes"),
            EventKind::PictureChanged { .. } | EventKind::GameLeft if self.discs.is_none() => {
                "no game is on".to_owned()
            }
            EventKind::GaveUp { .. } => "the firmware gave up".to_owned(),
            EventKind::Violation { kind, .. } => format!("violation {kind}"),
            EventKind::RunEnded { .. } if self.is_violation => {
                format!("stopped by {}", self.activity)
            }
            EventKind::RunEnded { outcome: Outcome::Unfinished } => "the run has ended".to_owned(),
            EventKind::RunEnded { outcome } => format!("the run has ended, {outcome}"),
            EventKind::GameOver => "the game is over".to_owned(),
            _ => return,
        };
        self.is_violation = matches!(event, EventKind::Violation { .. });
    }
}

/// The moment this many seconds into a run, or its start if the number is negative.
pub fn instant_at(seconds: f64) -> Instant {
    Instant::from_nanos((seconds * 1e9).round() as u64)
}

/// Returns the samples of a recording's ROBOTC program, if it has one.
pub fn sampled_program(recording: &Recording) -> Option<ProgramReplay<'_>> {
    let on_gantry = GantryReplay::of(recording).and_then(GantryReplay::program);
    on_gantry.or_else(|| BrickReplay::of(recording)?.program())
}
