//! A brick that answers at once, and a way to run a program on it.

use std::{
    cell::RefCell,
    collections::VecDeque,
    pin::pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use boardbench_hal::{
    Instant,
    nxt::{
        Backend, Button, Channels, Colour, ColourReading, Draw, Drive, Error, I2cBytes, I2cState,
        Message, MotorPort, MotorState, Nxt, Reading, Reply, Request, RunState, SensorPort,
        SoundQueue, Travel,
    },
};
use boardbench_robotc::{
    CompileError, Options, Probe, Program, RunError, Timing, Value, Vm, Watch, compile_source,
};

/// Motors turn a count each millisecond, whatever their power.
pub(crate) struct Brick {
    pub(crate) now_ms: u64,
    /// The run is left unfinished at this time.
    pub(crate) limit_ms: u64,
    /// A port's value at a time.
    pub(crate) sensor: fn(SensorPort, u64) -> i16,
    pub(crate) sensor_reads: Vec<(u64, SensorPort)>,
    pub(crate) drives: Vec<(MotorPort, Drive)>,
    pub(crate) lines: Vec<(u8, String)>,
    pub(crate) printed: String,
    pub(crate) inbox: VecDeque<Vec<u8>>,
    /// Every other command, as `Debug` shows it.
    pub(crate) others: Vec<String>,
    /// What the bus reports at each reading. After these it is idle.
    pub(crate) bus: VecDeque<I2cState>,
    motors: [Motor; 3],
    sounds: usize,
}

#[derive(Default, Clone, Copy)]
struct Motor {
    count: i32,
    direction: i32,
    left: Option<u64>,
}

impl Default for Brick {
    fn default() -> Self {
        Self {
            now_ms: 0,
            limit_ms: 10_000,
            sensor: |_, _| 0,
            sensor_reads: Vec::new(),
            drives: Vec::new(),
            lines: Vec::new(),
            printed: String::new(),
            inbox: VecDeque::new(),
            others: Vec::new(),
            bus: VecDeque::new(),
            motors: Default::default(),
            sounds: 0,
        }
    }
}

impl Brick {
    fn advance_to(&mut self, until_ms: u64) {
        let passed = until_ms.saturating_sub(self.now_ms);
        self.now_ms += passed;
        for motor in &mut self.motors {
            let turned = passed.min(motor.left.unwrap_or(passed));
            motor.count += motor.direction * turned as i32;
            motor.left = motor.left.map(|left| left - turned);
        }
    }

    /// `None` once the time is up.
    fn answer(&mut self, request: Request<'_>) -> Option<Result<Reply, Error>> {
        let now = |brick: &Self| Reply::Time(Instant::from_nanos(brick.now_ms * 1_000_000));
        Some(Ok(match request {
            Request::Now => now(self),
            Request::SleepUntil(wake) if wake.nanos() / 1_000_000 > self.limit_ms => return None,
            Request::SleepUntil(wake) => {
                self.advance_to(wake.nanos() / 1_000_000);
                now(self)
            }
            Request::ReadSensor(port) => {
                self.sensor_reads.push((self.now_ms, port));
                let value = (self.sensor)(port, self.now_ms);
                Reply::Sensor(Reading { valid: value >= 0, raw: 1023, value: value.max(0) })
            }
            Request::ReadColour(_) => {
                let raw = Channels { red: 400, green: 300, blue: 200, blank: 100 };
                let calibrated = Channels { red: 40, ..raw };
                Reply::Colour(Some(ColourReading { colour: Colour::Red, raw, calibrated }))
            }
            Request::ReadMotor(port) => {
                let Motor { count, direction, left } = self.motors[port as usize];
                let is_idle = direction == 0 || left == Some(0);
                let state = if is_idle { RunState::Idle } else { RunState::Running };
                Reply::Motor(MotorState { count, state, duty: 0 })
            }
            Request::ReadButton => Reply::Button((self.now_ms >= 50).then_some(Button::Enter)),
            Request::ReadI2c(_) => {
                Reply::I2c(self.bus.pop_front().unwrap_or(I2cState::Done(I2cBytes::new())))
            }
            Request::ReadBattery => Reply::Millivolts(7800),
            Request::ReadSoundQueue => {
                Reply::SoundQueue(SoundQueue { playing: self.sounds > 0, has_room: true })
            }
            Request::ReadMailbox(_) => Reply::Message(
                self.inbox.pop_front().map(|bytes| Message::from_slice(&bytes).unwrap()),
            ),
            Request::WriteMailbox(_, bytes) if bytes.len() > 58 => {
                return Some(Err(Error::MessageTooLong));
            }
            command => {
                self.execute(command);
                Reply::Done
            }
        }))
    }

    fn execute(&mut self, command: Request<'_>) {
        match command {
            Request::Drive(port, drive) => {
                let motor = &mut self.motors[port as usize];
                motor.direction = drive.power.signum().into();
                motor.left = match drive.travel {
                    Travel::Counts(counts) => Some(counts.into()),
                    Travel::Unchanged => motor.left.filter(|&left| left > 0),
                    _ => None,
                };
                self.drives.push((port, drive));
            }
            Request::ResetCount(port) => self.motors[port as usize].count = 0,
            Request::Draw(Draw::TextLine { line, text }) => self.lines.push((line, text.into())),
            Request::Print(text) => self.printed += text,
            _ => {
                self.sounds += usize::from(matches!(command, Request::Play(_)));
                self.others.push(format!("{command:?}"));
            }
        }
    }
}

#[derive(Clone)]
struct Shared(Rc<RefCell<Brick>>);

impl Backend for Shared {
    fn call(&self, request: Request<'_>) -> impl Future<Output = Result<Reply, Error>> {
        std::future::poll_fn(move |_| {
            self.0.borrow_mut().answer(request).map_or(Poll::Pending, Poll::Ready)
        })
    }
}

pub(crate) struct Run {
    pub(crate) brick: Brick,
    pub(crate) probe: Probe,
    /// `None` if the time was up first.
    pub(crate) end: Option<Result<(), RunError>>,
    program: Program,
}

impl Run {
    pub(crate) fn new(program: &Program, brick: Brick, timing: &Timing, watch: &Watch) -> Self {
        let shared = Shared(Rc::new(RefCell::new(brick)));
        let vm = Vm::new(program, timing, watch, 1);
        let probe = vm.probe();
        probe.keep_history();
        let polled =
            pin!(vm.run(Nxt::new(shared.clone()))).poll(&mut Context::from_waker(Waker::noop()));
        let end = if let Poll::Ready(end) = polled { Some(end) } else { None };
        Self { brick: shared.0.take(), probe, end, program: program.clone() }
    }

    pub(crate) fn value(&self, path: &str) -> Value {
        self.probe.read(&self.program.global(path).unwrap())
    }

    pub(crate) fn int(&self, path: &str) -> i64 {
        match self.value(path) {
            Value::Integer(value) => value,
            other => panic!("{path} is {other:?}"),
        }
    }
}

pub(crate) fn try_compile(source: &str) -> Result<Program, CompileError> {
    compile_source("test.c", source.as_bytes(), &Options::default())
}

pub(crate) fn compiled(source: &str) -> Program {
    try_compile(source).unwrap_or_else(|error| panic!("{error}\n{source}"))
}

pub(crate) fn run_on(program: &Program, brick: Brick) -> Run {
    Run::new(program, brick, &Timing::default(), &Watch::default())
}

/// Runs a program that must end without an error.
pub(crate) fn run(source: &str) -> Run {
    let run = run_on(&compiled(source), Brick::default());
    assert_eq!(run.end, Some(Ok(())), "{source}");
    run
}

/// Defines `P(x)`, which prints a whole number and a space.
pub(crate) const P: &str = "#define P(x) writeDebugStream(\"%d \", x)\n";

/// What `main` prints. It may use [`P`].
pub(crate) fn printed(declarations: &str, main: &str) -> String {
    let source = format!("{P}{declarations}\ntask main() {{ {main} }}");
    run(&source).brick.printed.trim_end().into()
}
