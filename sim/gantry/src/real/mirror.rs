//! Infers the state of a real gantry from its program's requests and replies, for the recording.

use std::{cell::RefCell, rc::Rc, thread};

use boardbench_core::{
    Axis, EventKind, EventLog, Key, Measures, Outcome, Placement, Record, Tape, Violation,
    ViolationKind, firmware::FirmwareError, hundredths,
};
use boardbench_games::gomoku::{Board, Stone};
use boardbench_hal::{
    Cell, Instant, Note,
    nxt::{Button, Colour, Error, MotorPort, Reading, Reply, Request, SensorPort},
};
use boardbench_hopper::Bodies;
use boardbench_nxt::{BareWorld, Brick, Device, LineError, MotorEstimate};
use boardbench_serial::{Port, wall_clock};

use crate::{
    machine::{GantrySettings, Measurements, Part},
    metrics,
    recording::{self, GantryView},
    settings::GantryRig,
};

/// The fraction of a forward stroke after which a ball is taken to have fallen.
const RELEASE_FRACTION: f64 = 0.83;

pub(super) struct Mirror {
    port: Rc<RefCell<Port>>,
    began: std::time::Instant,
    hardware: GantrySettings,
    /// The host's own screen, speaker and mailboxes.
    host: Brick<BareWorld>,
    pub log: EventLog,
    pub is_over: bool,
    measurements: Measurements,
    start: [f64; 2],
    /// The dropper's place in cells, and the vane's in strokes.
    position: [f64; 2],
    vane: f64,
    /// The furthest back that the vane has been since the last ball.
    drawn_back: f64,
    board: Board,
    human_side: Stone,
    placements: Vec<Placement>,
    turn: u32,
    last_read: Option<(Cell, Colour)>,
    last_note: Option<EventKind>,
    outcome: Outcome,
    failure: Option<Violation>,
}

impl Mirror {
    pub(super) fn new(rig: &GantryRig, start: [f64; 2], port: Rc<RefCell<Port>>) -> Self {
        let hardware = rig.hardware.clone();
        Self {
            port,
            began: wall_clock::now(),
            host: Brick::new(BareWorld::default()),
            log: EventLog::default(),
            is_over: false,
            measurements: Measurements::default(),
            start,
            position: start,
            vane: 0.0,
            drawn_back: 0.0,
            board: rig.game.board(hardware.board.size),
            human_side: rig.game.human_side(),
            placements: Vec::new(),
            turn: 0,
            last_read: None,
            last_note: None,
            outcome: Outcome::Unfinished,
            failure: None,
            hardware,
        }
    }

    pub(super) fn wall_time(&self) -> Instant {
        Instant::START + self.began.elapsed()
    }

    pub(super) fn stop(&mut self, now: Instant) {
        if !std::mem::replace(&mut self.is_over, true) {
            self.log.add(now, EventKind::RunEnded { outcome: self.outcome });
        }
    }

    pub(super) fn record(&self, now: Instant) -> Record {
        let mut measures = Measures::new(&[metrics::GAME_TIME]);
        measures.add(metrics::GAME_TIME, now.seconds());
        let caveat = "this was a real machine: its position and its stones are as the program's readings suggest";
        Record {
            placements: self.placements.clone(),

            violations: self.failure.iter().cloned().collect(),
            warnings: vec![caveat.to_owned()],
            ..Record::new(self.outcome, measures)
        }
    }

    pub(super) fn sample(&self, tape: &mut Tape, now: Instant) {
        let dropped = self.placements.iter().filter(|placement| !placement.by_human).count();
        let view = GantryView {
            measurements: self.measurements,
            position: self.position,
            hopper_bodies: || Bodies { vane: 90.0 * self.vane, ..Bodies::default() },
            balls_left: usize::from(self.hardware.hopper.capacity).saturating_sub(dropped),
            screen: self.host.world.ports.screen(),
        };
        recording::sample(tape, now, self.is_over, view);
    }

    /// Returns the cell at `offset` cells from the dropper, and the distance from its centre in
    /// millimetres.
    fn cell(&self, offset: [f64; 2]) -> (Option<Cell>, f64) {
        let [x, y] = [0, 1].map(|axis| self.position[axis] + offset[axis]);
        let off = libm::hypot(x - x.round(), y - y.round()) * self.hardware.board.pitch.0;
        (self.board.cell(x.round() as i32, y.round() as i32), hundredths(off))
    }

    fn place(&mut self, now: Instant, cell: Cell, by_human: bool) {
        use boardbench_games::gomoku::Verdict;
        self.placements.push(Placement { cell, by_human, turn: self.turn, time: now.seconds() });
        let side = if by_human { self.human_side } else { self.human_side.other() };
        self.outcome = match self.board.play(cell, side).map(Verdict::winner) {
            None => self.outcome,
            Some(None) => Outcome::Draw,
            Some(winner) if winner == Some(self.human_side) => Outcome::HumanWin,
            Some(_) => Outcome::RobotWin,
        };
    }

    fn colour_read(&mut self, now: Instant, colour: Colour) {
        let (Some(cell), off_centre) =
            self.cell(Axis::BOTH.map(|axis| self.hardware.sensor_offset(axis)))
        else {
            return;
        };
        if self.last_read.replace((cell, colour)) != Some((cell, colour)) {
            self.log.add(now, EventKind::ColourRead { cell, colour, off_centre });
        }
        if colour == self.hardware.balls.human && self.board.is_free(cell) {
            self.place(now, cell, true);
            self.log.add(now, EventKind::StonePlaced { cell });
            self.log.add(now, EventKind::StoneSeen { cell });
        }
    }

    fn sensor_read(&mut self, now: Instant, port: SensorPort, reading: Reading) {
        match self.hardware.ports.parts()[port as usize] {
            Some(Part::Light) => {
                self.colour_read(now, self.hardware.nearest_shade(reading.raw, true))
            }
            // A light level is neither a switch nor a colour's code.
            _ if self.host.measures_light(port) => {}
            Some(Part::Marks(axis)) => self.measurements.touch[axis as usize] = reading.pressed(),
            Some(Part::Limit(axis, end)) => {
                self.measurements.limits[axis as usize][end as usize] = reading.pressed();
            }
            Some(Part::Button) => self.button_read(now, reading.pressed()),
            Some(Part::Colour) if let Some(colour) = reading.colour() => {
                self.colour_read(now, colour)
            }
            Some(Part::Colour | Part::Ultrasonic(_)) | None => {}
        }
    }

    fn button_read(&mut self, now: Instant, pressed: bool) {
        match (std::mem::replace(&mut self.measurements.touch[2], pressed), pressed) {
            (false, true) => {
                self.turn += 1;
                self.log.add(now, EventKind::Pressed { key: Key::Button });
                self.log.add(now, EventKind::TurnBegan { turn: self.turn });
            }
            (true, false) => self.log.add(now, EventKind::Released { key: Key::Button }),
            _ => {}
        }
    }

    fn noted(&mut self, now: Instant, note: Note<'_>) {
        let event = match note {
            Note::Aim(cell) => EventKind::Aimed { cell },
            Note::At { x, y } => EventKind::Position { x, y },
            Note::GaveUp(reason) => {
                self.outcome = Outcome::GaveUp;
                EventKind::GaveUp { reason: reason.to_owned() }
            }
            _ => EventKind::GameOver,
        };
        if self.last_note.replace(event.clone()).as_ref() != Some(&event) {
            self.log.add(now, event);
        }
    }
}

impl Device for Mirror {
    fn tick(&mut self, now: Instant) {
        thread::sleep(now - self.wall_time());
        self.drawn_back = self.drawn_back.min(self.vane);
        if self.vane - self.drawn_back >= RELEASE_FRACTION {
            self.drawn_back = self.vane;
            let (cell, error) = self.cell([0.0; 2]);
            self.log.add(now, EventKind::BallReleased);
            self.log.add(now, EventKind::BallLanded { cell, error });
            if let Some(cell) = cell.filter(|&cell| self.board.is_free(cell)) {
                self.place(now, cell, false);
            }
        }
    }

    fn serve(&mut self, now: Instant, request: &Request<'_>) -> Result<Reply, Error> {
        if let Request::Note(note) = request {
            self.noted(now, *note);
            return Ok(Reply::Done);
        }
        let reply = self.host.serve(now, request);
        let mut events = Vec::new();
        self.host.world.log.move_into(&mut events);
        for event in events {
            self.log.add(now, event.kind);
        }
        reply
    }

    fn talk(&mut self, _: Instant, bytes: &[u8]) -> Result<Vec<u8>, LineError> {
        let mut port = self.port.borrow_mut();
        port.send(bytes)
            .and_then(|()| port.receive(Default::default()))
            .map_err(|error| LineError::Port(error.into()))
    }

    fn on_host_reply(&mut self, now: Instant, request: &Request<'_>, reply: &Reply) {
        let ports = &self.hardware.ports;
        match (*request, reply) {
            (Request::SetSensor(..), _) => _ = self.host.serve(now, request),
            (Request::ReadSensor(port), Reply::Sensor(reading)) if reading.valid => {
                self.sensor_read(now, port, *reading);
            }
            (_, Reply::Button(key)) if ports.uses_enter() => {
                self.button_read(now, *key == Some(Button::Enter));
            }
            (Request::ReadColour(port), Reply::Colour(Some(reading)))
                if ports.of(Part::Colour) == Some(port) =>
            {
                self.colour_read(now, reading.colour);
            }
            (_, Reply::Millivolts(level)) => self.measurements.voltage = f64::from(*level) / 1000.0,
            _ => {}
        }
    }

    fn on_host_estimate(&mut self, motors: [MotorEstimate; 3]) {
        let hardware = &self.hardware;
        let turned = |port: MotorPort, is_reversed| {
            motors[port as usize].position * if is_reversed { -1.0 } else { 1.0 }
        };
        self.position = Axis::BOTH.map(|axis| {
            let counts = turned(hardware.ports.motor(axis), hardware.axis(axis).reversed);
            self.start[axis as usize] + counts / hardware.counts_per_cell(axis)
        });
        let ports = &hardware.ports;
        self.vane = turned(ports.dropper, hardware.dropper.reversed)
            / f64::from(hardware.hopper.counts_per_stroke);
        let motors =
            [ports.x_motor, ports.y_motor, ports.dropper].map(|port| motors[port as usize]);
        self.measurements.duty = motors.map(|motor| motor.duty / 100.0);
        self.measurements.speed = motors.map(|motor| motor.speed);
    }

    fn program_ended(&mut self, now: Instant, result: Result<(), FirmwareError>) {
        self.log.add(now, EventKind::ProgramEnded);
        if let Err(error) = result {
            let (kind, message) = (ViolationKind::FirmwareFault, error.to_string());
            self.log.add(now, EventKind::Violation { kind, message: message.clone() });
            self.failure = Some(Violation::new(kind, self.turn, now, message));
            self.outcome = Outcome::Aborted;
        }
        self.stop(now);
    }

    fn has_events(&self) -> bool {
        self.is_over || !self.log.is_empty()
    }
}
