//! Motors: power, encoder targets, regulation and synchronising.

use std::time::Duration;

use boardbench_hal::nxt::{Drive, MotorPort, MotorState, Ramp, Regulation, RunState, Stop, Travel};
use boardbench_robotc_syntax::{
    config::Config,
    headers::synchronised_pair,
    types::Scalar::{Bool, Int, Long},
};

use super::{Call, Function, Outcome, Property, array, exception, function, procedure, variable};
use crate::{
    bytecode::Code,
    vm::{
        brick::{Command, Query, Readings},
        machine::{MILLISECOND, Pause},
    },
};

/// A target given to a running motor applies at once. It also applies to a new power that follows
/// within this time, as when a program sets a target and then reverses.
const TARGET_GRACE: u64 = 20 * MILLISECOND;

#[derive(Clone)]
pub(crate) struct Motors {
    ports: [Motor; 3],
    floats: bool,
    synchronised: i32,
    pair: Option<(usize, usize)>,
    turn_ratio: i32,
    period_ms: i32,
    top_speed: i32,
}

#[derive(Default, Clone)]
struct Motor {
    /// The power as the program wrote it.
    power: i32,
    /// Whether writing `power` again would change nothing.
    is_settled: bool,
    regulation: i32,
    is_reflected: bool,
    target: i32,
    /// The time until which `target` applies to the next power that is set.
    armed_until: Option<u64>,
    /// Whether the last command has an encoder target.
    has_target: bool,
    last_command: Option<Drive>,
}

pub(super) const PROPERTIES: &[Property] = &[
    Property {
        write_code: Code::SetPower,
        ..array("motor motorPowerSigned", Int, power)
            .with_setter(|call| set_power(call, port(call)?, call.int(1)))
    },
    array("nMotorEncoder", Long, encoder).with_setter(reset_encoder),
    // The count as the motor turned, whether or not it is reflected.
    array("nMotorEncoderRaw", Long, |call| Ok(state(call, port(call)?)?.count))
        .with_setter(reset_encoder),
    array("nMotorEncoderTarget", Long, |call| Ok(motor(call)?.target))
        .with_setter(|call| set_target(call, port(call)?, call.int(1))),
    Property {
        read_code: Code::RunState,
        ..array("nMotorRunState", Int, run_state).ignoring_writes()
    },
    array("motorPWMLevel", Int, |call| Ok(state(call, port(call)?)?.duty.into())),
    array("nMotorPIDSpeedCtrl", Int, |call| Ok(motor(call)?.regulation)).with_setter(|call| {
        motor(call)?.regulation = call.int(1);
        refresh(call)
    }),
    array("bMotorReflected bMotorFlippedMode", Bool, |call| Ok(motor(call)?.is_reflected.into()))
        .with_setter(reflect),
    variable("bFloatDuringInactiveMotorPWM", Bool, |call| Ok(motors(call).floats.into()))
        .with_setter(|call| {
            motors(call).floats = call.flag(0);
            refresh(call)
        }),
    variable("nSyncedMotors", Int, |call| Ok(motors(call).synchronised)).with_setter(synchronise),
    variable("nSyncedTurnRatio", Int, |call| Ok(motors(call).turn_ratio)).with_setter(|call| {
        motors(call).turn_ratio = call.int(0).clamp(-100, 100);
        refresh(call)
    }),
    variable("nPidUpdateInterval nPidUpdateIntervalNxt", Int, |call| Ok(motors(call).period_ms))
        .with_setter(|call| {
            motors(call).period_ms = call.int(0);
            set_regulator(call)
        }),
    variable("nMaxRegulatedSpeedNxt nMaxRegulatedSpeed", Int, |call| Ok(motors(call).top_speed))
        .with_setter(|call| {
            motors(call).top_speed = call.int(0);
            set_regulator(call)
        }),
];

pub(super) const FUNCTIONS: &[Function] = &[
    procedure("setMotorSpeed", "ii", |call| set_power(call, port(call)?, call.int(1))),
    procedure("resetMotorEncoder", "i", reset_encoder),
    function("getMotorEncoder", "i", Long, encoder),
    procedure("changeSpeedRampingParms", "iiiii", |call| {
        let [start, up, end, down] = [1, 2, 3, 4].map(|index| call.int(index).clamp(0, 100) as u8);
        call.send(Command::SetRamp(MotorPort::ALL[port(call)?], Ramp { start, up, end, down }))
    }),
];

impl Motors {
    pub(super) fn new(config: &Config) -> Self {
        let ports = std::array::from_fn(|index| Motor {
            regulation: (!config.open_loop[index]).into(),
            is_reflected: config.reversed[index],
            ..Motor::default()
        });
        let (turn_ratio, period_ms, top_speed) = (100, 25, 1000);
        Self { ports, floats: false, synchronised: 0, pair: None, turn_ratio, period_ms, top_speed }
    }

    #[inline(always)]
    pub(crate) fn is_repeat(&self, port: i32, power: i32) -> bool {
        self.ports.get(port as usize).is_some_and(|motor| motor.is_settled && motor.power == power)
    }

    // Inlined, its loads would be hoisted to the start of the interpreter's loop.
    #[inline(never)]
    pub(crate) fn known_run_state(&self, port: i32, readings: &Readings) -> Option<i32> {
        readings.motors.get(self.leader(port as usize))?.map(run_state_code)
    }

    /// The port whose run state applies to `port`: its master if it is a slave, and otherwise
    /// itself.
    #[inline(always)]
    fn leader(&self, port: usize) -> usize {
        self.pair.filter(|(_, slave)| *slave == port).map_or(port, |(master, _)| master)
    }

    fn direction(&self, port: usize) -> i32 {
        if self.ports[port].is_reflected { -1 } else { 1 }
    }

    fn drive(&self, port: usize) -> Drive {
        let (motor, leader) = (&self.ports[port], self.leader(port));
        let (power, regulation) = if leader != port {
            (self.turn_ratio * self.direction(leader), Regulation::Follow(MotorPort::ALL[leader]))
        } else if motor.regulation == 0 {
            (motor.power, Regulation::None)
        } else {
            (motor.power, Regulation::Speed)
        };
        let mut drive = Drive::power((power.clamp(-100, 100) * self.direction(port)) as i8);
        drive.regulation = regulation;
        drive.then(if self.floats { Stop::Float } else { Stop::Brake })
    }
}

#[inline(always)]
fn run_state_code(state: MotorState) -> i32 {
    match state.state {
        RunState::Running => 0x20,
        RunState::Holding => 1,
        _ => 0,
    }
}

fn port(call: &Call<'_>) -> Result<usize, Pause> {
    call.index(3, "motor")
}

fn motors<'a>(call: &'a mut Call<'_>) -> &'a mut Motors {
    &mut call.devices().motors
}

fn motor<'a>(call: &'a mut Call<'_>) -> Result<&'a mut Motor, Pause> {
    let port = port(call)?;
    Ok(&mut motors(call).ports[port])
}

fn state(call: &Call<'_>, port: usize) -> Result<MotorState, Pause> {
    call.machine.readings.motors[port].ok_or(Pause::Read(Query::Motor(MotorPort::ALL[port])))
}

fn power(call: &mut Call<'_>) -> Outcome {
    Ok(motor(call)?.power.clamp(-100, 100))
}

fn encoder(call: &mut Call<'_>) -> Outcome {
    let port = port(call)?;
    Ok(state(call, port)?.count.wrapping_mul(motors(call).direction(port)))
}

fn reset_encoder(call: &mut Call<'_>) -> Outcome {
    let port = port(call)?;
    call.machine.readings.motors[port] = None;
    call.send(Command::ResetCount(MotorPort::ALL[port]))
}

fn run_state(call: &mut Call<'_>) -> Outcome {
    let port = port(call)?;
    let leader = motors(call).leader(port);
    state(call, leader).map(run_state_code)
}

/// Sends the motor's command, unless it would only repeat the last one.
fn send(call: &mut Call<'_>, port: usize, travel: Travel) -> Outcome {
    let mut drive = motors(call).drive(port);
    let motor = &mut motors(call).ports[port];
    let is_same = motor.last_command.replace(drive) == Some(drive);
    let had_target = std::mem::replace(&mut motor.has_target, travel != Travel::Unlimited);
    if is_same && (travel == Travel::Unchanged || (travel == Travel::Unlimited && !had_target)) {
        return Ok(0);
    }
    drive.travel = travel;
    call.machine.readings.motors[port] = None;
    call.send(Command::Drive(MotorPort::ALL[port], drive))
}

fn set_power(call: &mut Call<'_>, port: usize, power: i32) -> Outcome {
    let (now, is_slave) = (call.machine.now, motors(call).leader(port) != port);
    let motor = &mut motors(call).ports[port];
    if is_slave {
        return Ok(0);
    }
    let continues_move = motor.has_target && power.signum() == motor.power.signum();
    let travel = match motor.armed_until {
        _ if power == 0 => Travel::Unlimited,
        Some(until) if until == u64::MAX || (now <= until && !continues_move) => {
            Travel::Counts(motor.target.unsigned_abs())
        }
        _ if continues_move => Travel::Unchanged,
        _ => Travel::Unlimited,
    };
    motor.armed_until = motor.armed_until.filter(|_| power == 0);
    (motor.power, motor.is_settled) = (power, true);
    send(call, port, travel)
}

fn set_target(call: &mut Call<'_>, port: usize, target: i32) -> Outcome {
    let Motor { power, has_target, .. } = motors(call).ports[port];
    let is_running = power != 0
        && motors(call).leader(port) == port
        && (!has_target || state(call, port)?.state == RunState::Running);
    let armed_until = if is_running { call.machine.now + TARGET_GRACE } else { u64::MAX };
    let motor = &mut motors(call).ports[port];
    (motor.target, motor.is_settled) = (target, false);
    motor.armed_until = (target != 0).then_some(armed_until);
    match (is_running, target) {
        (true, 0) => send(call, port, Travel::Unlimited),
        (true, _) => send(call, port, Travel::Counts(target.unsigned_abs())),
        (false, _) => {
            // The old move is forgotten, so that even the same power starts the motor again.
            if has_target {
                (motor.has_target, motor.last_command, motor.power) = (false, None, 0);
            }
            Ok(0)
        }
    }
}

/// Passes a changed setting on to the motors that it affects now. A move with a target is left
/// alone, since a new command would restart it if it has already arrived.
fn refresh(call: &mut Call<'_>) -> Outcome {
    for port in 0..3 {
        let is_slave = motors(call).leader(port) != port;
        let motor = &motors(call).ports[port];
        if is_slave || (motor.last_command.is_some() && !motor.has_target) {
            send(call, port, Travel::Unlimited)?;
        }
    }
    Ok(0)
}

fn reflect(call: &mut Call<'_>) -> Outcome {
    motor(call)?.is_reflected = call.flag(1);
    refresh(call)
}

fn synchronise(call: &mut Call<'_>) -> Outcome {
    let code = call.int(0);
    let pair = synchronised_pair(code);
    if pair.is_none() && code != 0 {
        return exception(format!("{code} is not one of synchNone and synchAB to synchCB"));
    }
    let motors = motors(call);
    for (_, slave) in motors.pair.into_iter().chain(pair) {
        let slave = &mut motors.ports[slave];
        (slave.power, slave.is_settled, slave.armed_until) = (0, false, None);
    }
    (motors.synchronised, motors.pair) = (code, pair);
    refresh(call)
}

fn set_regulator(call: &mut Call<'_>) -> Outcome {
    let Motors { period_ms, top_speed, .. } = *motors(call);
    let period = Duration::from_millis(period_ms.max(1) as u64);
    call.send(Command::SetRegulator(period, top_speed.max(0) as u16))
}
