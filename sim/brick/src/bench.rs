//! A bare brick that is running.

use std::{any::Any, time::Duration};

use boardbench_core::{
    Bench, Event, EventKind, Input, Key, Layout, Measures, Outcome, Record, Refusal, Tape,
    Violation, ViolationKind,
};
use boardbench_hal::{
    Instant,
    nxt::{Button, MotorPort},
};
use boardbench_nxt::{BareWorld, Controller, Locator, RobotC, TICK, VmInspector};
use boardbench_robotc::{CallKind, Probe};
use boardbench_units::Time;

use crate::{
    program::Running,
    recording::{self, BrickLayout},
    steps::{Action, Actions},
    vocabulary::{ANGLES, POWERS, VOCABULARY},
};

/// How long a key is held by default.
pub(crate) const HOLD: Duration = Duration::from_millis(200);

/// A program on a bare brick.
pub struct BrickBench {
    controller: Box<dyn Controller<BareWorld>>,
    inspector: VmInspector,
    /// The way into a ROBOTC program.
    probe: Option<Probe>,
    locator: Locator,
    actions: Actions,
    /// How long the program, or a call, may take.
    timeout: Duration,
    /// When what is awaited is too late, and the words for that.
    deadline: Option<(Instant, String)>,
    powers: [i8; 3],
    violations: Vec<Violation>,
    /// Whether the program runs on a computer, whose end the brick does not notice.
    is_on_a_host: bool,
    awaits_the_end: bool,
    is_over: bool,
}

impl BrickBench {
    /// Starts a program, which runs until it ends.
    pub fn new(firmware: &RobotC, seed: u64) -> Self {
        Self::of(Running::robotc(firmware, seed))
    }

    pub(crate) fn of(Running { mut controller, inspector, locator }: Running) -> Self {
        controller.world_mut().log.source_of = locator.source_finder(None);
        let probe = inspector.running().map(|(_, probe)| probe.clone());
        let (actions, timeout, deadline, powers, violations) = Default::default();
        Self {
            controller,
            inspector,
            probe,
            locator,
            actions,
            timeout,
            deadline,
            powers,
            violations,
            is_on_a_host: false,
            awaits_the_end: true,
            is_over: false,
        }
    }

    /// Prepares for a scenario. If it `awaits_the_end`, the program has `timeout` for that.
    pub(crate) fn for_scenario(
        mut self,
        actions: &Actions,
        timeout: Duration,
        awaits_the_end: bool,
        is_on_a_host: bool,
    ) -> Self {
        (self.awaits_the_end, self.is_on_a_host) = (awaits_the_end, is_on_a_host);
        (self.actions, self.timeout) = (actions.clone(), timeout);
        if let Some(probe) = self.probe.as_ref().filter(|_| actions.has_call()) {
            probe.hold_main();
            self.wait_for("the globals did not get their initial values".to_owned());
        } else if awaits_the_end {
            self.wait_for("the program did not end".to_owned());
        }
        self
    }

    /// Holds a key down from this time on, for `hold` or else for 200 ms.
    pub fn press_at(&mut self, key: Button, from: Instant, hold: Option<Duration>) {
        self.controller.world_mut().presses.push((key, from..from + hold.unwrap_or(HOLD)));
    }

    /// The degrees that motors A, B and C have turned.
    pub fn angles(&self) -> [i32; 3] {
        MotorPort::ALL.map(|port| self.controller.world().ports.encoder(port))
    }

    fn wait_for(&mut self, failure: String) {
        self.deadline = Some((self.now() + self.timeout, failure));
    }

    fn log(&mut self, kind: EventKind) {
        let now = self.now();
        self.controller.world_mut().log.add(now, kind);
    }

    fn abort(&mut self, kind: ViolationKind, message: String) {
        self.log(EventKind::Violation { kind, message: message.clone() });
        let mut violation = Violation::new(kind, 0, self.now(), message);
        self.locator.blame(&mut violation, CallKind::Wait);
        self.violations.push(violation);
        self.stop();
    }

    fn report_stopped_call(&mut self) {
        let (_, failure) = self.deadline.take().unwrap_or((Instant::NEVER, String::new()));
        self.abort(ViolationKind::EarlyEnd, format!("{failure}, because its task was stopped"));
    }

    fn outcome(&self) -> Outcome {
        if self.violations.is_empty() { Outcome::Unfinished } else { Outcome::Aborted }
    }

    fn act(&mut self, action: Action) -> Result<(), Refusal> {
        let refused = |error| Refusal::Rig(Box::new(error));
        let probe = self.probe.as_ref().ok_or(Refusal::NoAction);
        match action {
            Action::Set(step) => probe?.run_at_once(step).map_err(refused)?,
            Action::Call(step, call) => {
                probe?.call(step).map_err(refused)?;
                self.wait_for(format!("{call} did not return"));
            }
            Action::Sensors(values) => {
                for (port, value) in values {
                    self.log(EventKind::SensorSet { port, value });
                    let mut world = self.controller.world_mut();
                    world.sensors[port as usize] = Some(value);
                    world.ports.set_switch(port, value != 0);
                }
            }
        }
        Ok(())
    }
}

impl Bench for BrickBench {
    fn now(&self) -> Instant {
        self.controller.now()
    }

    fn advance(&mut self, until: Instant) {
        // The return from a call is no event, so it is looked for after every tick.
        let is_calling = self.is_busy();
        let look = if is_calling { self.now() + TICK } else { Instant::NEVER };
        let deadline = self.deadline.as_ref().map_or(Instant::NEVER, |(time, _)| *time);
        self.controller.advance(until.min(look).min(deadline));
        let ending = self.controller.world_mut().ending.take();
        if let Some(result) = ending {
            if !self.is_on_a_host {
                self.powers = [0; 3];
            }
            self.log(EventKind::ProgramEnded);
            match result {
                Ok(()) if is_calling => self.report_stopped_call(),
                // The motors run on, so the rest of the steps still matter.
                Ok(()) if self.is_on_a_host && !self.awaits_the_end => {}
                Ok(()) => self.stop(),
                Err(error) => self.abort(ViolationKind::FirmwareFault, error.to_string()),
            }
        } else if is_calling && self.probe.as_ref().is_some_and(Probe::was_stopped) {
            self.report_stopped_call();
        } else if is_calling && !self.is_busy() {
            self.deadline = None;
        } else if let Some((_, failure)) =
            self.deadline.take_if(|(time, _)| self.controller.now() >= *time)
        {
            let limit = Time(self.timeout.as_secs_f64());
            self.abort(
                ViolationKind::Timeout,
                format!("{failure} within `referee.timeout`, {limit}"),
            );
        }
    }

    fn take_events(&mut self, events: &mut Vec<Event>) {
        self.controller.world_mut().log.move_into(events);
        for event in events {
            if let EventKind::Motor { port, power, .. } = event.kind {
                self.powers[port as usize] = power;
            }
        }
    }

    fn apply(&mut self, input: &Input) -> Result<(), Refusal> {
        match *input {
            Input::Press(key, hold) => {
                let button = match key {
                    Key::Enter => Button::Enter,
                    Key::Left => Button::Left,
                    Key::Right => Button::Right,
                    Key::Exit => Button::Exit,
                    _ => return Err(Refusal::NoKey(key)),
                };
                self.press_at(button, self.now(), hold);
                self.log(EventKind::Pressed { key });
                Ok(())
            }
            Input::Action(key, ref value) => {
                self.act(self.actions.find(key, value).ok_or(Refusal::NoAction)?.clone())
            }
            _ => Err(Refusal::NoAction),
        }
    }

    fn talk(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.controller.talk(bytes)
    }

    fn is_busy(&self) -> bool {
        !self.is_over && self.probe.as_ref().is_some_and(Probe::is_calling)
    }

    fn is_over(&self) -> bool {
        self.is_over
    }

    fn stop(&mut self) {
        if !std::mem::replace(&mut self.is_over, true) {
            self.log(EventKind::RunEnded { outcome: self.outcome() });
        }
    }

    fn record(&self) -> Record {
        let mut measures = Measures::new(&VOCABULARY.metrics);
        for (index, angle) in self.angles().into_iter().enumerate() {
            measures.add(POWERS[index], self.powers[index].into());
            measures.add(ANGLES[index], angle.into());
        }
        let (violations, functions) = (self.violations.clone(), self.inspector.functions());
        Record { violations, functions, ..Record::new(self.outcome(), measures) }
    }

    fn inspect(&self) -> &dyn Any {
        &self.inspector
    }

    fn board_text(&self) -> String {
        let screen = self.controller.world().ports.screen().clone();
        let lines = screen.lines();
        let lines = lines.iter().enumerate().filter(|(_, text)| !text.is_empty());
        lines.map(|(line, text)| format!("screen {line}: {text}\n")).collect()
    }

    fn start_recording(&mut self) -> Box<dyn Layout> {
        Box::new(BrickLayout { globals: self.inspector.start_recording() })
    }

    fn sample(&mut self, tape: &mut Tape) {
        let now = self.now();
        recording::sample(tape, now, self.powers, self.angles());
        self.controller.world().ports.screen().record(tape, now);
        self.inspector.sample(tape, now, self.is_over);
    }
}
