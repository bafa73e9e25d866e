//! A running console: its pins, its matrix and buttons, the human and the referee.

mod chip_watch;
mod fingers;

use std::time::Duration;

use boardbench_core::{
    Bench, Control, Event, EventKind, Expectation, Fault, Input, Key, Layout, Measures, Outcome,
    Picture, Record, Refusal, Tape, ViolationKind,
};
use boardbench_hal::{Instant, console::Button};

use self::{chip_watch::ChipWatch, fingers::Fingers};
use crate::{
    human::{Human, Stop},
    machine::{self, Matrix},
    metrics,
    pins::{self, Driver, PinChange, Pins, Step, mask},
    recording::{self, ConsoleLayout},
    referee::{LOOK_PERIOD, Referee, View},
    settings::ConsoleRig,
    vocabulary::VOCABULARY,
};

#[derive(Debug, thiserror::Error)]
enum Impossible {
    #[error("the program is a trace, which nobody can play")]
    TraceIsPlayed,
    #[error("{0} is not connected; give it a pin in firmware.pins")]
    NotConnected(Key),
}

/// The buttons that a game needs.
const PLAYING_BUTTONS: u8 = !(1 << Button::Reset as u8);

pub(crate) struct ConsoleBench {
    now: Instant,
    driver: Box<dyn Driver>,
    /// The writes of the driver's last step, and how many of them have reached the pins.
    writes: Vec<PinChange>,
    writes_applied: usize,
    /// A trace is read to its end, whatever it shows.
    is_trace: bool,
    pins: Pins,
    contacts: u8,
    matrix: Matrix,
    fingers: Fingers,
    chip: ChipWatch,
    /// The buttons that the human is going to use.
    needed: u8,
    faults: Vec<machine::Fault>,

    default_hold: Duration,
    human: Human,
    referee: Referee,
    picture: Picture,
    /// The picture as a game ended, if the run goes on only to watch its result.
    final_board: Option<Picture>,
    next_look: Instant,
    unplayable_move: Option<Expectation>,
    over: bool,
    layout: ConsoleLayout,
    /// The changes since the last sample, if the run is being recorded.
    changes: Option<Vec<PinChange>>,
    faults_changed: Vec<(Instant, Vec<machine::Fault>)>,
}

impl ConsoleBench {
    pub(crate) fn new(rig: &ConsoleRig, seed: u64, control: Control) -> Self {
        let (trace, wiring) = (rig.program.trace(), &rig.program.wiring);
        let known = Pins(wiring.connections.connected & !wiring.unknown);
        let has_all = |signals| mask(signals) & !known.0 == 0;
        let buttons = known.group(pins::BUTTONS);
        let view = View {
            whole_matrix: has_all(pins::COLUMNS) && (has_all(pins::ADDRESS) || has_all(pins::ROWS)),
            set: buttons >> Button::Set as u8 & 1 == 1,
            reset: buttons >> Button::Reset as u8 & 1 == 1,
        };

        let in_either = |signals: Pins| signals.group(pins::RED) | signals.group(pins::GREEN);
        let unknown_columns = in_either(Pins(wiring.unknown)) & !in_either(known);
        let plays = control == Control::Human && trace.is_none();
        let game = (plays || control == Control::Script && rig.game_is_stated).then_some(rig.game);
        let pin_time = rig.hardware.pin_time.duration();
        let divides_pin_time = |tick: &u64| pin_time.as_nanos().is_multiple_of((*tick).into());
        let tick = [1000, 100, 10]
            .into_iter()
            .find(divides_pin_time)
            .filter(|_| rig.program.keeps_pin_time() && rig.hardware.set_current().is_none());
        let mut matrix = Matrix::new(&rig.hardware, &wiring.connections, unknown_columns);
        Self {
            now: Instant::START,
            driver: rig.program.start(&rig.hardware, seed),
            writes: Vec::new(),
            writes_applied: 0,
            is_trace: trace.is_some(),
            pins: Pins::default(),
            contacts: 0,
            picture: matrix.look(Instant::START),
            matrix,
            fingers: Fingers::new(&rig.hardware, buttons, seed),
            chip: ChipWatch::default(),
            needed: if game.is_some() { PLAYING_BUTTONS } else { 0 },
            faults: Vec::new(),

            default_hold: rig.human.hold.duration(),
            human: Human::new(&rig.human, game, plays.then_some(seed)),
            referee: Referee::new(rig.referee, view, game.map(|game| game.mode)),
            final_board: None,
            next_look: Instant::START + LOOK_PERIOD,
            unplayable_move: None,
            over: false,
            layout: ConsoleLayout {
                hardware: rig.hardware.clone(),
                connections: wiring.connections.clone(),
                unknown_columns,
                tick_nanos: tick.unwrap_or(1),
            },
            changes: None,
            faults_changed: Vec::new(),
        }
    }

    /// When the next event is due, other than the driver's.
    fn next_due(&self) -> Instant {
        let press = self.human.next_press.map_or(Instant::NEVER, |(time, _)| time);
        self.next_look.min(self.fingers.next_due()).min(press)
    }

    fn has_events(&self) -> bool {
        self.over || self.referee.has_events()
    }

    /// Applies the driver's writes that come before `end`, and returns when it is next due. A write
    /// causes no event.
    fn apply_writes(&mut self, end: Instant) -> Instant {
        while let Some(&(time, pins)) = self.writes.get(self.writes_applied) {
            if time >= end {
                return time;
            }
            (self.now, self.pins) = (time, pins);
            self.writes_applied += 1;
            self.matrix.drive(time, pins);
            // Only a trace's writes can change the buttons.
            if self.is_trace || self.changes.is_some() {
                self.update_signals();
            }
        }
        self.driver.next_due()
    }

    fn step_driver(&mut self, until: Instant) {
        self.writes.clear();
        self.writes_applied = 0;
        let now = self.now;
        match self.driver.step(self.contacts, until, &mut self.writes) {
            Step::Running => {}
            Step::Printed(byte) => self.chip.on_byte(now, byte, self.referee.log()),
            Step::Floating(buttons) => self.chip.on_floating(now, buttons),
            Step::WatchdogReset => self.chip.on_watchdog(now),
            Step::Restarted(_) if self.referee.follows_reset(now) => {}
            Step::ProgramEnded(Ok(())) => self.referee.log().add(now, EventKind::ProgramEnded),
            Step::Restarted(error) | Step::ProgramEnded(Err(error)) => {
                self.fail(ViolationKind::FirmwareFault, error.to_string());
            }
            Step::TraceEnded => self.stop(),
        }
    }

    fn fail(&mut self, kind: ViolationKind, message: String) {
        self.chip.flush(self.now, self.referee.log());
        self.referee.violate(self.now, (kind, message, 0));
        self.stop();
    }

    /// Tells the referee of any change in the contacts, and records the pins.
    fn update_signals(&mut self) {
        let pins = self.pins.with_contacts(self.fingers.closed());
        let contacts = pins.group(pins::BUTTONS);
        if contacts != self.contacts {
            for button in self.fingers.presses(self.now, self.contacts, contacts) {
                self.referee.on_press(self.now, button);
            }
            self.referee.on_contacts(self.now, contacts);
            self.matrix.expect_answer(self.now);
            self.contacts = contacts;
        }
        if let Some(changes) = &mut self.changes {
            changes.push((self.now, pins));
        }
    }

    /// Carries out the presses, releases and bounces that are due.
    fn update_buttons(&mut self) {
        let now = self.now;
        if let Some((_, button)) = self.human.next_press.take_if(|(time, _)| *time <= now)
            && let Err(refusal) = self.press(button, self.default_hold)
        {
            let wanted = format!("press {}", VOCABULARY.keys[button as usize]);
            self.unplayable_move =
                Some(Expectation::unmet("human".to_owned(), wanted, refusal.to_string()));
            self.stop();
        }
        let released = self.fingers.advance(now, self.referee.log());
        self.update_signals();
        if let Some(problem) = self.chip.floating(released) {
            self.fail(ViolationKind::FloatingInput, problem);
        }
    }

    fn press(&mut self, button: Button, hold: Duration) -> Result<(), Refusal> {
        match self.fingers.press(self.now, button, hold, self.referee.log()) {
            true => Ok(()),
            false => Err(Refusal::Rig(Box::new(Impossible::NotConnected(
                VOCABULARY.keys[button as usize],
            )))),
        }
    }

    /// Shows the matrix to the referee and the human, and ends the run if either is finished.
    fn look(&mut self) {
        let now = self.now;
        self.next_look = now + LOOK_PERIOD;
        self.picture = self.matrix.look(now);
        self.chip.on_look(now, self.referee.log());
        self.referee.look(now, self.picture.dots(), &mut self.matrix);
        if self.is_trace || self.over {
            return;
        } else if let Some(problem) =
            self.chip.floating(self.needed).filter(|_| self.chip.has_started(now))
        {
            return self.fail(ViolationKind::FloatingInput, problem);
        }
        self.referee.check_progress(now, self.human.target(), self.human.chooses_moves());
        if self.human.chooses_moves() && self.referee.is_watching_result() {
            self.final_board.get_or_insert_with(|| self.picture.clone());
        }
        let stop = self.human.react(now, &mut self.referee).err();
        let has_ended = match self.referee.outcome() {
            Outcome::Unfinished => stop.is_some(),
            Outcome::Aborted => true,
            _ => stop.is_some() || self.human.chooses_moves() && !self.referee.is_watching_result(),
        };
        if let Some(Stop::Unplayable(unmet)) = stop {
            self.unplayable_move = Some(*unmet);
        }
        if has_ended {
            self.stop();
        }
    }

    fn change_faults(&mut self, event: EventKind) {
        self.referee.log().add(self.now, event);
        self.matrix.set_faults(self.now, &self.faults);
        self.fingers.set_faults(&self.faults);
        self.faults_changed.push((self.now, self.faults.clone()));
    }
}

impl Bench for ConsoleBench {
    fn now(&self) -> Instant {
        self.now
    }

    fn advance(&mut self, until: Instant) {
        let mut due = self.next_due();
        while !self.has_events() {
            // At any one moment the buttons and the eye go before the driver.
            let end = due.min(until + Duration::from_nanos(1));
            let driver_due = self.apply_writes(end);
            self.now = driver_due.min(due).min(until);
            if due == self.now {
                self.update_buttons();
                if self.next_look == self.now {
                    self.look();
                }
                due = self.next_due();
            } else if driver_due == self.now {
                self.step_driver(end);
            } else {
                return;
            }
        }
    }

    fn take_events(&mut self, events: &mut Vec<Event>) {
        self.referee.log().move_into(events);
    }

    fn apply(&mut self, input: &Input) -> Result<(), Refusal> {
        match input {
            Input::Place(_) | Input::Press(..) if self.is_trace => {
                return Err(Refusal::Rig(Box::new(Impossible::TraceIsPlayed)));
            }
            Input::Place(cell) => {
                self.human.play(self.now, *cell);
                self.referee.allow_until(self.now);
            }
            Input::Press(key, hold) => {
                let index = VOCABULARY.keys.iter().position(|known| known == key);
                let index = index.ok_or(Refusal::NoKey(*key))?;
                self.press(Button::ALL[index], hold.unwrap_or(self.default_hold))?;
            }
            Input::Inject(fault) => {
                self.faults.push(fault.downcast().cloned().ok_or(Refusal::NoFault(fault.kind()))?);
                self.change_faults(EventKind::FaultInjected { kind: fault.kind().into() });
            }
            Input::Clear(fault) => {
                let index = self.faults.iter().position(|active| Some(active) == fault.downcast());
                self.faults.remove(index.ok_or_else(|| Refusal::NotActive(fault.kind().into()))?);
                self.change_faults(EventKind::FaultCleared { kind: fault.kind().into() });
            }
            Input::ClearAll(kind) => {
                let active = self.faults.iter().cloned().map(Fault::new);
                for clear in &Input::clearing(kind, active)? {
                    self.apply(clear)?;
                }
            }
            Input::Action(_, serde_json::Value::String(text)) => {
                self.driver.type_bytes(text.as_bytes())
            }
            Input::Remove(_) | Input::Action(..) => return Err(Refusal::NoAction),
        }
        self.update_buttons();
        Ok(())
    }

    fn is_humans_turn(&self) -> bool {
        self.referee.humans_turn().is_some()
    }

    fn is_busy(&self) -> bool {
        self.human.is_busy() && !self.over
    }

    fn is_over(&self) -> bool {
        self.over
    }

    fn stop(&mut self) {
        if !std::mem::replace(&mut self.over, true) {
            let last = self.matrix.look(self.now);
            self.picture = self.final_board.take().unwrap_or(last);
            self.chip.flush(self.now, self.referee.log());
            self.referee.finish(self.now);
            let outcome = self.referee.outcome();
            self.referee.log().add(self.now, EventKind::RunEnded { outcome });
        }
    }

    fn record(&self) -> Record {
        let (readings, mut measures) = (self.matrix.readings(), Measures::new(&VOCABULARY.metrics));
        metrics::add_readings(&mut measures, &readings);
        measures.add(metrics::GAME_TIME, self.now.seconds());
        let mut record = self.referee.record(measures);
        let is_reported = record
            .violations
            .iter()
            .any(|violation| violation.kind == ViolationKind::FloatingInput);
        record.warnings = readings.warnings();
        record.warnings.extend(self.chip.floating(u8::MAX).filter(|_| !is_reported));
        record.warnings.extend(self.chip.warnings());
        Record {
            findings: readings.findings,
            picture: Some(self.picture.clone()),
            printed: self.chip.printed.clone(),
            ..record
        }
    }

    fn inspect(&self) -> &dyn std::any::Any {
        &self.referee
    }

    fn unplayable_move(&self) -> Option<Expectation> {
        self.unplayable_move.clone()
    }

    fn board_text(&self) -> String {
        let shown = self.picture.dots();
        let Some(game) = self.referee.discs().filter(|&game| game != shown) else {
            return shown.to_string();
        };
        let [left, right] = [("the matrix", shown), ("the game", game)]
            .map(|(title, dots)| format!("  {title}\n{dots}"));
        let lines =
            left.lines().zip(right.lines()).map(|(left, right)| format!("{left:22}{right}"));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn start_recording(&mut self) -> Box<dyn Layout> {
        self.changes = Some(Vec::new());
        Box::new(self.layout.clone())
    }

    fn sample(&mut self, tape: &mut Tape) {
        let changes = self.changes.iter_mut().flat_map(|changes| changes.drain(..));
        recording::sample(tape, changes, self.faults_changed.drain(..));
    }
}
