//! One turn as it unfolds, and its measurements.

use std::{collections::BTreeMap, time::Duration};

use boardbench_core::{Measures, ScanReading, Turn};
use boardbench_hal::{Cell, Instant, nxt::Colour};

use crate::{machine::SensorView, metrics};

/// The first so many visits to a cell in a turn count as progress, so that a rescan is not a
/// timeout.
pub(super) const PROGRESS_VISITS: usize = 3;

#[derive(Debug, Default)]
pub(super) struct TurnTracker {
    pub turn: Turn,
    /// When the button was pressed. It is `None` in the opening, and if the firmware found the
    /// stone without a press.
    pressed: Option<Instant>,
    /// Whether the robot has a move to make: it opens the game, or has seen the human's stone.
    pub owes_ball: bool,
    pub ball_played: bool,
    /// Whether the firmware has read the button during the latest press.
    pub press_was_read: bool,
    /// Whether any motor has turned since the turn began.
    pub has_moved: bool,
    /// Times that the human has waited out the timeout and pressed again.
    pub retries: u8,
    /// Why no ball came, if the vane has turned and none did.
    pub empty_stroke: Option<EmptyStroke>,
    /// Whether the human played this turn only to see if the robot knows that the game is over.
    pub is_after_the_game: bool,
    /// Seconds from the press until the human could make the next move.
    cycle_time: Option<f64>,
    pub calibrations: u32,
    /// The thinking time that the firmware reported while it had a move to make.
    pub think_time: Option<Duration>,
    cells_to_find: Option<usize>,
    /// For each entry of the scan, what was really under the sensor at that reading.
    sights: Vec<Sight>,
    latest: Option<(Cell, Colour)>,
    /// The number of visits to each cell. Unlike the scan, this continues after the drop.
    visits: BTreeMap<Cell, usize>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum EmptyStroke {
    Jam,
    /// The vane's angles, in degrees from where it stood at power-up.
    OutOfPosition {
        from: f64,
        to: f64,
    },
}

/// What a colour reading added to the scan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ReadingChange {
    Repeat,
    OtherColour,
    /// A different cell, with the number of visits to it in this turn.
    Visit(usize),
}

/// What lay behind a reading.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sight {
    pub view: SensorView,
    /// Whether the firmware was given the levels. It then names the colour itself, so the brick's
    /// name for it is no misread.
    pub has_levels: bool,
}

impl TurnTracker {
    pub(super) fn new(turn: Turn, pressed: Option<Instant>) -> Self {
        Self { turn, pressed, ..Self::default() }
    }

    fn since_press(&self, now: Instant) -> Option<f64> {
        Some((now - self.pressed?).as_secs_f64())
    }

    pub(super) fn has_seen_stone(&self) -> bool {
        self.cells_to_find.is_some()
    }

    pub(super) fn has_visited(&self, cell: Cell) -> bool {
        self.visits.contains_key(&cell)
    }

    pub(super) fn cells_visited(&self) -> usize {
        self.visits.len()
    }

    /// Whether the robot keeps coming back to cells that it has read.
    pub(super) fn is_going_round(&self) -> bool {
        self.visits.values().any(|&visits| visits > PROGRESS_VISITS)
    }

    pub(super) fn cells_past_the_stone(&self) -> usize {
        self.cells_to_find.map_or(0, |cells| self.turn.scan.len() - cells)
    }

    /// The robot was not ready for the press, so the turn's times count from the next.
    pub(super) fn forget_press(&mut self) {
        self.pressed = None;
    }

    pub(super) fn pressed_again(&mut self, now: Instant) {
        self.pressed.get_or_insert(now);
        self.press_was_read = false;
    }

    /// Treats the scan's last reading as the one that showed the stone.
    pub(super) fn found_at_last_reading(&mut self) {
        let read = self.turn.scan.last().map(|reading| reading.time);
        self.turn.scan_time = read.zip(self.pressed).map(|(read, at)| read - at.seconds());
        (self.cells_to_find, self.owes_ball) = (Some(self.turn.scan.len()), true);
    }

    /// Records that the robot seems ready for the human's next move.
    pub(super) fn ready(&mut self, now: Instant) {
        if self.ball_played {
            self.cycle_time = self.since_press(now);
        }
    }

    pub(super) fn read(
        &mut self,
        now: Instant,
        cell: Cell,
        colour: Colour,
        sight: Sight,
        shows_stone: bool,
    ) -> ReadingChange {
        let change = match self.latest.replace((cell, colour)) {
            Some(latest) if latest == (cell, colour) => ReadingChange::Repeat,
            Some((latest, _)) if latest == cell => ReadingChange::OtherColour,
            _ => ReadingChange::Visit(
                *self.visits.entry(cell).and_modify(|visits| *visits += 1).or_insert(1),
            ),
        };
        if self.ball_played {
            return change;
        }
        if let ReadingChange::Visit(_) = change {
            self.turn.scan.push(ScanReading { cell, colour, time: now.seconds() });
            self.sights.push(sight);
        }
        let visit = self.sights.len() - 1;
        let is_the_find = self.cells_to_find == Some(visit + 1);
        if shows_stone
            || (!is_the_find && sight.view.off_centre < self.sights[visit].view.off_centre)
        {
            (self.turn.scan[visit].colour, self.sights[visit]) = (colour, sight);
        }
        if shows_stone && !self.has_seen_stone() {
            self.cells_to_find = Some(visit + 1);
            self.turn.scan_time = self.since_press(now);
            self.turn.human = Some(cell);
            self.owes_ball = true;
        }
        change
    }

    pub(super) fn landed(&mut self, now: Instant, cell: Option<Cell>) {
        if !std::mem::replace(&mut self.ball_played, true) {
            self.turn.robot = cell;
            self.turn.turn_time = self.since_press(now);
        }
        self.owes_ball = false;
    }

    /// Turn 0 is the robot's opening, and is left out of the per-turn metrics.
    pub(super) fn measure(&self, measures: &mut Measures) {
        for (reading, Sight { view, has_levels }) in self.turn.scan.iter().zip(&self.sights) {
            measures.add(metrics::SCAN_OFF_CENTRE, view.off_centre);
            measures
                .add(metrics::MISREADS, f64::from(reading.colour != view.colour && !has_levels));
        }
        if self.turn.turn == 0 {
            return;
        }
        let samples = [
            (metrics::TURNS, Some(1.0)),
            (metrics::CALIBRATIONS_PER_TURN, Some(self.calibrations.into())),
            (metrics::SCAN_FOUND, self.turn.human.map(|_| self.has_seen_stone().into())),
            (metrics::SCAN_TIME, self.turn.scan_time),
            (metrics::SCAN_CELLS, self.pressed.and(self.cells_to_find).map(|cells| cells as f64)),
            (metrics::THINK_TIME, self.think_time.map(|time| time.as_secs_f64())),
            (metrics::TURN_TIME, self.turn.turn_time),
            (metrics::CYCLE_TIME, self.cycle_time),
        ];
        for (metric, sample) in samples {
            if let Some(sample) = sample {
                measures.add(metric, sample);
            }
        }
    }
}
