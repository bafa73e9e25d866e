//! Tracks what the human, the machine and the firmware do.

use std::time::Duration;

use boardbench_core::{Axis, EventKind, Turn, ViolationKind, firmware::FirmwareError, hundredths};
use boardbench_hal::{
    Cell, Instant, Note,
    nxt::{Button, Colour, SensorPort},
};

use super::{
    Ending, HumanAction, Referee, TurnTracker,
    stones::StoneError,
    turn::{EmptyStroke, PROGRESS_VISITS, ReadingChange, Sight},
};
use crate::{
    game::Player,
    machine::{Gantry, GantryEvent, Landing, Part, Touch},
    metrics,
};

impl Referee {
    pub(crate) fn stone_placed(&mut self, now: Instant, cell: Cell) -> Result<(), StoneError> {
        self.stones.check_free(cell)?;
        // A stone that follows its press still belongs to that turn.
        let turn = &self.current.turn;
        let is_late = turn.turn > 0 && turn.human.is_none() && !self.is_humans_turn();
        if self.is_game_over() {
            self.stones.place_after_the_end(cell, turn.turn, now);
            self.extra_stone.get_or_insert(cell);
        } else {
            self.stones.place(cell, Player::Human, turn.turn + u32::from(!is_late), now);
            let slot = if is_late { &mut self.current.turn.human } else { &mut self.next_stone };
            slot.get_or_insert(cell);
        }
        self.unseen.push(cell);
        self.log.add(now, EventKind::StonePlaced { cell });
        Ok(())
    }

    pub(crate) fn stone_removed(&mut self, now: Instant, cell: Cell) -> Result<(), StoneError> {
        self.stones.remove(cell)?;
        self.unseen.retain(|&other| other != cell);
        self.next_stone.take_if(|next| *next == cell);
        self.extra_stone.take_if(|extra| *extra == cell);
        self.log.add(now, EventKind::StoneRemoved { cell });
        Ok(())
    }

    pub(crate) fn refilled(&mut self, now: Instant) {
        self.report(now, EventKind::Refilled);
    }

    pub(crate) fn hold_button(&mut self, held: bool) {
        self.waiting.button_held = held;
    }

    /// A press begins a turn, unless the robot is still busy with the last or has yet to find it.
    pub(crate) fn button_pressed(&mut self, now: Instant, gantry: &Gantry) {
        let (action, moved) = (self.humans_turn.take(), self.next_stone.is_some());
        let is_free = !self.is_reply_overdue() && !self.current.owes_ball;
        self.waiting.since = None;
        match action {
            Some(HumanAction::PressAgain) if !moved => self.current.pressed_again(now),
            Some(HumanAction::PlayOn(_)) => self.play_on(),
            None if self.extra_stone.is_some() && self.has_seen_the_end() => self.play_on(),
            None if !moved || !is_free => self.was_pressed_early = true,
            _ => self.begin_turn(now, Some(now), gantry),
        }
    }

    fn begin_turn(&mut self, now: Instant, pressed: Option<Instant>, gantry: &Gantry) {
        let number = self.current.turn.turn + 1;
        let parked = Some(gantry.position().map(|cells| cells.round() as i32));
        let turn = Turn { turn: number, human: self.next_stone.take(), parked, ..Turn::default() };
        self.replace_turn(TurnTracker::new(turn, pressed));
        if number == 1 {
            self.announcements.forget();
        }
        self.log.add(now, EventKind::TurnBegan { turn: number });
    }

    /// Begins a turn after the end of the game. It has no number of its own, and so triggers no
    /// fault.
    fn play_on(&mut self) {
        let human = self.extra_stone.take();
        let mut tracker =
            TurnTracker::new(Turn { turn: self.current.turn.turn, human, ..Turn::default() }, None);
        tracker.is_after_the_game = true;
        self.replace_turn(tracker);
    }

    fn replace_turn(&mut self, turn: TurnTracker) {
        self.past.push(std::mem::replace(&mut self.current, turn));
        (self.humans_turn, self.idle_ticks, self.was_pressed_early) = (None, 0, false);
    }

    pub(crate) fn noted(&mut self, now: Instant, note: Note<'_>) {
        let event = match note {
            Note::Aim(cell) if self.aim != Some(cell) => {
                self.aim = Some(cell);
                EventKind::Aimed { cell }
            }
            Note::At { x, y } if self.reported_position != Some([x.into(), y.into()]) => {
                self.reported_position = Some([x.into(), y.into()]);
                EventKind::Position { x, y }
            }
            Note::GameOver if self.ending.is_none() => {
                self.ending = Some(Ending::GameOver);
                EventKind::GameOver
            }
            Note::GaveUp(reason) if self.ending.is_none() => {
                self.ending = Some(Ending::GaveUp);
                EventKind::GaveUp { reason: reason.to_owned() }
            }
            _ => return,
        };
        self.log.add(now, event);
    }

    pub(crate) fn spent(&mut self, work: Duration) {
        if self.current.owes_ball {
            *self.current.think_time.get_or_insert_default() += work;
        }
    }

    pub(crate) fn program_ended(&mut self, now: Instant, result: Result<(), FirmwareError>) {
        self.log.add(now, EventKind::ProgramEnded);
        self.ending.get_or_insert(Ending::Silent);
        if let Err(error) = result {
            self.violate(now, ViolationKind::FirmwareFault, error.to_string());
        }
    }

    /// The firmware has had a valid reading from an input.
    #[inline]
    pub(crate) fn sensor_read(
        &mut self,
        now: Instant,
        port: SensorPort,
        is_pressed: bool,
        has_levels: bool,
        gantry: &Gantry,
    ) {
        match gantry.part_on(port) {
            Some(Part::Button) => self.button_read(now, is_pressed, gantry),
            Some(Part::Marks(axis)) => self.mark_read(axis, is_pressed, gantry),
            Some(Part::Colour | Part::Light) => {
                if let Some(colour) = gantry.colour_just_read() {
                    self.colour_read(now, colour, has_levels, gantry);
                }
            }
            Some(Part::Limit(..) | Part::Ultrasonic(_)) | None => {}
        }
    }

    pub(crate) fn keys_read(&mut self, now: Instant, gantry: &Gantry) {
        self.waiting.keys_read(now);
        if self.ports.uses_enter() {
            self.button_read(now, gantry.ports.key == Some(Button::Enter), gantry);
        }
    }

    /// Simulates the reads of a controller that reports none. The firmware is assumed to have seen
    /// whatever a sensor could show.
    pub(super) fn assume_reads(&mut self, now: Instant, gantry: &Gantry) {
        self.button_read(now, gantry.measurements().touch[Touch::Button as usize], gantry);
        self.colour_read(now, gantry.sensor_view().colour, true, gantry);
        for pins in &mut self.pins {
            pins.contact_read();
        }
    }

    /// Only the firmware knows what level it takes for a line, so any reading made on one counts.
    #[inline]
    fn mark_read(&mut self, axis: Axis, pressed: bool, gantry: &Gantry) {
        self.pins[axis as usize].sensor_read();
        if pressed || gantry.shows_line(axis) {
            self.pins[axis as usize].contact_read();
            self.clues.counts_pins = true;
        }
    }

    /// Firmware that is given `levels` may tell colours apart better than the brick does.
    fn colour_read(&mut self, now: Instant, colour: Colour, levels: bool, gantry: &Gantry) {
        self.always_reads_colour |= self.is_humans_turn() && self.waiting.since.is_some();
        let view = gantry.sensor_view();
        let Some(cell) = view.cell else { return };
        let shows_ball = colour == self.human_colour || (levels && view.shows_ball);
        let shows_stone = shows_ball && self.unseen.contains(&cell);
        // With a stuck button, or none, the firmware finds a move that no press announced.
        if shows_stone
            && !self.current.owes_ball
            && (self.current.ball_played || self.current.turn.turn == 0)
        {
            match self.extra_stone {
                Some(_) => self.play_on(),
                None => self.begin_turn(now, None, gantry),
            }
        }
        let change =
            self.current.read(now, cell, colour, Sight { view, has_levels: levels }, shows_stone);
        if change != ReadingChange::Repeat {
            self.log.add(
                now,
                EventKind::ColourRead { cell, colour, off_centre: hundredths(view.off_centre) },
            );
            self.check_reading(now, cell, colour, levels, gantry);
        }
        if let ReadingChange::Visit(visits) = change {
            self.waiting.since = None;
            // Firmware notes its position in whole cells.
            if self.is_sensor_in_step {
                self.measure_position(now, gantry);
            }
            if visits <= PROGRESS_VISITS {
                self.idle_ticks = 0;
            }
        }
        if shows_stone {
            self.unseen.retain(|&other| other != cell);
            self.next_stone.take_if(|next| *next == cell);
            self.idle_ticks = 0;
            self.announcements.forget();
            self.log.add(now, EventKind::StoneSeen { cell });
            // A background task may read the stone in passing, and a new game may check that the
            // board is clear. Then only a reply proves it.
            let may_be_innocent = self.always_reads_colour || self.has_announced_the_end;
            if self.current.is_after_the_game && !may_be_innocent {
                self.missed_the_end(now, &format!("looked for a move, and found {cell},"));
            }
        }
    }

    fn measure_position(&mut self, now: Instant, gantry: &Gantry) {
        let Some(reported_position) = self.reported_position else { return };
        self.check_count(now, reported_position, gantry.position());
        let [dx, dy] =
            [0, 1].map(|axis| (gantry.position()[axis] - reported_position[axis]) * self.pitch);
        self.measures.add(metrics::POSITION_ERROR, (dx * dx + dy * dy).sqrt());
    }

    /// Handles the machine's events.
    pub(crate) fn see_all(&mut self, now: Instant, events: Vec<GantryEvent>, gantry: &Gantry) {
        for event in events {
            self.see(now, event, gantry);
        }
    }

    fn see(&mut self, now: Instant, event: GantryEvent, gantry: &Gantry) {
        match event {
            GantryEvent::Brick(event) => {
                self.announcements.see(&event, gantry.ports.screen());
                self.log.add(now, event.into());
            }
            GantryEvent::PinLeft { axis, pin, passed } => {
                self.pins[axis as usize].left(pin, passed)
            }
            GantryEvent::PinReached { axis, pin, present } => {
                for event in self.pins[axis as usize].reached(pin, present) {
                    self.report(now, event);
                }
            }
            GantryEvent::EndStop { axis } => {
                let at = gantry.position()[axis as usize];
                self.clues.stopped_axis = Some(axis);
                self.violate(
                    now,
                    ViolationKind::EndStop,
                    format!("drove the {axis} axis into its end stop, at {axis} = {at:.1}"),
                );
            }
            GantryEvent::GearSkipped { axis } => self.report(now, EventKind::GearSkipped { axis }),
            GantryEvent::BatteryRanOut => {
                let message = "the battery ran out, and the brick switched itself off";
                self.violate(now, ViolationKind::FirmwareFault, message.to_owned());
            }
            GantryEvent::StrokeBegan => self.log.add(now, EventKind::StrokeBegan),
            GantryEvent::BallReleased { nth } => self.ball_released(now, nth, gantry),
            GantryEvent::BallLanded(Landing { spare: true, .. }) => {}
            GantryEvent::BallLanded(landing) => self.ball_landed(now, landing),
            GantryEvent::BallReloaded { left } => {
                self.report(now, EventKind::BallReloaded { left })
            }
            GantryEvent::Jammed => {
                self.current.empty_stroke = Some(EmptyStroke::Jam);
                self.report(now, EventKind::Jam);
            }
            GantryEvent::VaneOutOfPosition { from, to } => {
                // Shaking a jammed hopper makes such strokes too.
                self.current.empty_stroke.get_or_insert(EmptyStroke::OutOfPosition { from, to });
                self.log.add(now, EventKind::VaneOutOfPosition);
            }
        }
    }

    /// A stroke counts as a drop at once, so that a script sees it, until a second ball follows.
    fn ball_released(&mut self, now: Instant, nth: u8, gantry: &Gantry) {
        self.log.add(now, EventKind::BallReleased);
        if nth == 1 {
            self.clues.release = gantry.position();
            self.measure_position(now, gantry);
            self.measures.add(metrics::DROPS, 1.0);
        } else if nth == 2 {
            self.measures.add(metrics::DROPS, -1.0);
            self.report(now, EventKind::DoubleDrop);
        }
    }

    fn ball_landed(&mut self, now: Instant, landing: Landing) {
        self.log.add(
            now,
            EventKind::BallLanded { cell: landing.cell, error: hundredths(landing.error) },
        );
        self.measures.add(metrics::DROP_ERROR, landing.error);
        let is_stray = landing.cell.is_none() || landing.occupied;
        self.measures.add(metrics::STRAY_DROPS, is_stray.into());
        self.clues.has_strayed |= is_stray;
        if self.current.is_after_the_game && !self.current.has_seen_stone() {
            // It has not answered the human's stone, so this ball opens a new game.
            return self.accept_result();
        }
        if self.is_reply_overdue() && self.has_stopped_at_the_stone() {
            self.unseen.retain(|&cell| Some(cell) != self.current.turn.human);
            self.current.found_at_last_reading();
        }
        self.always_scans_on |= self.has_scanned_past_the_stone();
        if let Some((kind, message)) = self.judge_landing(landing.cell) {
            self.clues.landing = Some(landing.cell);
            self.violate(now, kind, message);
            self.clues.landing = None;
        }
        if let Some(cell) = landing.cell.filter(|_| !landing.occupied) {
            self.stones.place(cell, Player::Robot, self.current.turn.turn, now);
        }
        self.current.landed(now, landing.cell);
        self.aim = None;
        self.idle_ticks = 0;
    }

    /// Logs an event, and counts it if a metric does.
    pub(super) fn report(&mut self, now: Instant, event: EventKind) {
        let counted = match event {
            EventKind::Calibration { .. } => {
                self.current.calibrations += 1;
                Some(metrics::CALIBRATIONS)
            }
            EventKind::PinMissed { axis, pin } => {
                self.pin_missed(now, axis, pin);
                Some(metrics::PINS_MISSED)
            }
            EventKind::GearSkipped { .. } => Some(metrics::GEAR_SKIPS),
            EventKind::Jam => Some(metrics::JAMS),
            EventKind::DoubleDrop => Some(metrics::DOUBLE_DROPS),
            EventKind::BallReloaded { .. } => Some(metrics::BALLS_RELOADED),
            EventKind::Refilled => Some(metrics::REFILLS),
            _ => None,
        };
        if let Some(metric) = counted {
            self.measures.add(metric, 1.0);
        }
        self.log.add(now, event);
    }
}
