//! The virtual machine. It runs opcodes without awaiting for as long as it can, and returns to
//! [`Vm::run`] only when it needs the brick.

mod brick;
mod calls;
pub mod debug;
mod hot_loop;
mod interpreter;
pub(crate) mod intrinsics;
mod machine;
mod probe;
mod steps;
mod tasks;
mod tracer;
mod watch;

use std::{cell::RefCell, fmt::Display, pin::pin, rc::Rc, sync::Arc, time::Duration};

use boardbench_hal::{
    Instant,
    nxt::{self, Backend, Nxt, SensorKind, SensorPort},
};

pub use self::{
    calls::{CallKind, CallSite},
    intrinsics::PowerDown,
    probe::{FunctionTime, Probe},
    steps::StepError,
    tracer::GlobalWrite,
    watch::Watch,
};
use self::{
    machine::{MILLISECOND, Machine, Pause},
    watch::Watcher,
};
use crate::{Program, RunError};

/// How fast the brick runs a program. No figure for a real NXT has been confirmed, and these
/// decide whether a busy task sees a short pulse.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Timing {
    /// What one opcode costs (default 10 µs). It is clamped to between 1 ns and 1 s.
    pub opcode: Duration,
    /// Opcodes in a task's turn (default 333, at least 1). With fewer, tasks respond sooner.
    pub slice: u32,
    /// What a display call costs, in opcodes that count against the turn (default 15).
    pub display_opcodes: u32,
    /// The initial value of `nPowerDownDelayMinutes` (default 10 minutes). `None` means for ever.
    pub power_down_delay: Option<Duration>,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            opcode: Duration::from_micros(10),
            slice: 333,
            display_opcodes: 15,
            power_down_delay: Some(Duration::from_secs(600)),
        }
    }
}

/// Why a run ended early.
enum Abort {
    Exception(String),
    Brick(nxt::Error),
}

impl From<nxt::Error> for Abort {
    fn from(error: nxt::Error) -> Self {
        Self::Brick(error)
    }
}

/// One run of a program.
pub struct Vm {
    program: Program,
    machine: Rc<RefCell<Machine>>,
    watcher: Watcher,
}

impl Vm {
    /// A machine that is about to start `program`. `seed` decides what `random` gives.
    pub fn new(program: &Program, timing: &Timing, watch: &Watch, seed: u64) -> Self {
        let machine = Rc::new(RefCell::new(Machine::new(program, timing, seed)));
        Self { program: program.clone(), machine, watcher: Watcher::new(watch) }
    }

    /// Calls `check` for each sensor type that the running program sets. It is given the port, the
    /// kind and ROBOTC's name for the type, and its error becomes an exception.
    pub fn check_sensor_types<E: Display>(
        &mut self,
        check: impl Fn(SensorPort, SensorKind, &str) -> Result<(), E> + Send + Sync + 'static,
    ) {
        self.machine.borrow_mut().devices.sensors.type_check =
            Some(Arc::new(move |port, kind, name| {
                check(port, kind, name).map_err(|error| Pause::Exception(error.to_string()))
            }));
    }

    /// A view of this run, which outlives it.
    pub fn probe(&self) -> Probe {
        Probe(self.machine.clone())
    }

    /// Runs until `main` ends, `StopAllTasks` is called or an exception is raised.
    ///
    /// The machine keeps its own clock, so HAL calls should cost no time. It leaves the motors
    /// as they are when it ends.
    pub async fn run(mut self, nxt: Nxt<impl Backend>) -> Result<(), RunError> {
        // The program's tasks take turns inside the machine, so the brick sees only one.
        let outcome = nxt.single_task(pin!(self.drive(&nxt))).await;
        let mut machine = self.machine.borrow_mut();
        outcome.map_err(|abort| match abort {
            Abort::Exception(message) => machine.exception(message),
            Abort::Brick(error) => machine.exception(error.to_string()),
        })?;
        machine.stop_all_tasks();
        Ok(())
    }

    async fn drive(&mut self, nxt: &Nxt<impl Backend>) -> Result<(), Abort> {
        let now = self.start_sensors(nxt).await?;
        if let Err(Pause::Exception(message)) = self.machine.borrow_mut().start(now.nanos()) {
            return Err(Abort::Exception(message));
        }
        let mut commands = Vec::new();
        loop {
            let (pause, has_changes) = {
                let mut machine = self.machine.borrow_mut();
                machine.keep_checkpoint();
                let pause = machine.advance(&self.program.0.code);

                (pause, self.watcher.sample(&machine.memory))
            };
            if has_changes {
                self.watcher.report(nxt).await?;
            }
            if !self.machine.borrow().commands.is_empty() {
                std::mem::swap(&mut commands, &mut self.machine.borrow_mut().commands);
                for command in &commands {
                    self.machine.borrow_mut().remember_command(command);
                    command.send(nxt).await?;
                }
                commands.clear();
            }
            match pause {
                Pause::Commands => {}
                Pause::Until(wake) => {
                    let now = nxt.sleep_until(Instant::from_nanos(wake)).await?;
                    let (mut machine, now) = (self.machine.borrow_mut(), now.nanos().max(wake));
                    if let Some(journal) = &mut machine.journal {
                        journal.add_wake(now - wake);
                    }
                    machine.tick(now);
                }
                Pause::Read(query) => {
                    self.machine.borrow_mut().remember_query(query);
                    query.read(nxt, &self.machine).await?;
                }
                Pause::End => return Ok(()),
                Pause::Exception(message) => return Err(Abort::Exception(message)),
            }
        }
    }

    /// A sensor that the rig lacks never becomes valid, so the wait is bounded.
    async fn start_sensors(&self, nxt: &Nxt<impl Backend>) -> Result<Instant, nxt::Error> {
        const TIMEOUT: Duration = Duration::from_millis(400);
        const POLL: Duration = Duration::from_nanos(10 * MILLISECOND);

        let config = &self.program.0.config;
        for sensor in &config.sensors {
            let mode = intrinsics::default_mode(config.sensor_types[sensor.port as usize]);
            nxt.set_sensor(sensor.port, sensor.kind, mode).await?;
        }
        let mut now = nxt.now().await?;
        let deadline = now + TIMEOUT;
        for sensor in &config.sensors {
            while now < deadline && !nxt.read_sensor(sensor.port).await?.valid {
                now = nxt.sleep_until(now + POLL).await?.max(now + POLL);
            }
        }
        Ok(now)
    }
}
