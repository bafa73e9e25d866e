//! Tasks, waits, timers, semaphores, buttons and the battery.

use boardbench_robotc_syntax::types::Scalar::{Bool, Int, Long};

use super::{
    Call, Function, Outcome, Property, array, exception, function, procedure, set, variable,
};
use crate::vm::{brick::Query, machine::Pause, tasks::Task};

/// A semaphore holds its owner's number, plus this for each time that it was locked.
const ONE_LOCK: i32 = 32;
/// The owner of a semaphore that is free.
const NO_TASK: i32 = 255;
/// The same as the macro `kFirmwareVersion`.
const FIRMWARE_VERSION: i32 = 1056;

#[derive(Default, Clone)]
pub(super) struct System {
    /// When each timer was zero, in the program's milliseconds.
    timers: [i64; 4],
    /// For each task that waits for a semaphore, when it gives up.
    lock_deadlines: [Option<i64>; boardbench_robotc_syntax::limits::TASKS],
    /// What `nClockMinutes` was at the start.
    start_minutes: i64,
}

pub(super) const PROPERTIES: &[Property] =
    &[
        array("time1", Long, timer::<1>).with_setter(set_timer::<1>),
        array("time10", Long, timer::<10>).with_setter(set_timer::<10>),
        array("time100", Long, timer::<100>).with_setter(set_timer::<100>),
        variable("nPgmTime nSysTime", Long, |call| Ok(call.machine.milliseconds() as i32)),
        variable("nSchedulePriority", Int, |call| {
            Ok(call.machine.tasks[call.machine.current].priority)
        })
        .with_setter(|call| set_priority(call, call.machine.current, call.int(0))),
        variable("nCurrentTask", Int, |call| Ok(call.machine.current as i32)),
        variable("nOpcodesPerTimeslice", Int, |call| Ok(call.machine.slice.min(32767) as i32))
            .with_setter(|call| {
                call.machine.slice = call.int(0).max(1).into();
                Ok(0)
            }),
        variable("nNxtButtonPressed", Int, |call| {
            let button = call.machine.readings.button.ok_or(Pause::Read(Query::Button))?;
            Ok(button.map_or(-1, |button| button as i32))
        })
        .ignoring_writes(),
        variable("nAvgBatteryLevel nImmediateBatteryLevel", Int, |call| {
            Ok(call.machine.readings.battery.ok_or(Pause::Read(Query::Battery))? as i16 as i32)
        }),
        variable("version", Int, |_| Ok(FIRMWARE_VERSION)),
        variable("nClockMinutes", Int, |call| {
            let minutes = call.devices().system.start_minutes + minutes(call);
            Ok(minutes.rem_euclid(24 * 60) as i32)
        })
        .with_setter(|call| {
            let start = i64::from(call.int(0)) - minutes(call);
            set(&mut call.devices().system.start_minutes, start)
        }),
        variable("bNxtRechargable", Bool, |_| Ok(0)),
    ];

pub(super) const FUNCTIONS: &[Function] = &[
    procedure("wait1Msec sleep delay", "i", |call| wait(call, call.int(0).into())),
    procedure("wait10Msec", "i", |call| wait(call, i64::from(call.int(0)) * 10)),
    procedure("ClearTimer resetTimer", "i", set_timer::<1>),
    function("getTimerValue getTimer", "i", Long, timer::<1>),
    procedure("StartTask StartTaskWithPriority", "t?i", |call| {
        let priority = call.int_or(1, Task::DEFAULT_PRIORITY).clamp(0, 255);
        call.machine.start_task(task(call), priority).map(|()| 0)
    }),
    procedure("StopTask", "t", |call| {
        call.machine.stop_task(task(call));
        Ok(0)
    }),
    procedure("StopAllTasks", "", |call| set(&mut call.machine.has_ended, true)),
    procedure("powerOff", "", |call| set(&mut call.machine.has_ended, true)),
    procedure("suspendTask", "t", |call| suspend(call, true)),
    procedure("resumeTask", "t", |call| suspend(call, false)),
    procedure("setTaskPriority", "ti", |call| set_priority(call, task(call), call.int(1))),
    function("getTaskPriority", "t", Int, |call| Ok(call.machine.tasks[task(call)].priority)),
    function("getTaskState", "t", Int, |call| {
        Ok(match &call.machine.tasks[task(call)] {
            task if !task.is_alive() => 1,
            task => 2 + 2 * i32::from(task.is_suspended) + i32::from(task.wakes_at.is_some()),
        })
    }),
    procedure("hogCPU", "", |call| set(&mut call.machine.hog, Some(call.machine.current))),
    procedure("releaseCPU", "", release),
    procedure("EndTimeSlice abortTimeslice", "", |call| release(call).and_then(|_| wait(call, 0))),
    procedure("SemaphoreInitialize", "w", |call| call.write_numbers(0, &[0])),
    procedure("SemaphoreLock", "w?i", lock),
    procedure("SemaphoreUnlock", "w", |call| {
        let held = call.read_number(0)?;
        let left = if held >= 2 * ONE_LOCK { held - ONE_LOCK } else { 0 };
        if owns(call)? { call.write_numbers(0, &[left]) } else { Ok(0) }
    }),
    function("bDoesTaskOwnSemaphore", "m", Bool, |call| Ok(owns(call)?.into())),
    function("getSemaphoreTaskOwner", "m", Int, |call| {
        call.read_number(0).map(|held| if held == 0 { NO_TASK } else { held % ONE_LOCK })
    }),
    procedure("setException", "i", |call| {
        exception(format!("the program raised exception {}", call.int(0)))
    }),
    procedure("setUserExceptionType1 setUserExceptionType2 setUserExceptionType3", "", |_| {
        exception("the program raised a user exception".into())
    }),
    procedure("ASSERT VERIFY assert", "?f", |call| {
        if call.float(0) == 0.0 { exception("an assertion failed".into()) } else { Ok(0) }
    }),
    procedure("noOp", "", |_| Ok(0)),
];

fn minutes(call: &Call<'_>) -> i64 {
    call.machine.milliseconds() / 60_000
}

fn timer<const UNIT_MS: i64>(call: &mut Call<'_>) -> Outcome {
    let zero = call.machine.devices.system.timers[call.index(4, "timer")?];
    Ok(((call.machine.milliseconds() - zero) / UNIT_MS) as i32)
}

fn set_timer<const UNIT_MS: i64>(call: &mut Call<'_>) -> Outcome {
    let timer = call.index(4, "timer")?;
    let zero = call.machine.milliseconds() - i64::from(call.int(1)) * UNIT_MS;
    set(&mut call.devices().system.timers[timer], zero)
}

fn wait(call: &mut Call<'_>, milliseconds: i64) -> Outcome {
    call.machine.wait(milliseconds);
    Ok(0)
}

/// The number is a constant, but a wild pointer could have written over it.
fn task(call: &Call<'_>) -> usize {
    call.int(0) as usize % call.machine.tasks.len()
}

fn set_priority(call: &mut Call<'_>, task: usize, priority: i32) -> Outcome {
    call.machine.tasks[task].priority = priority.clamp(0, 255);
    call.machine.yield_to_higher();
    Ok(0)
}

fn suspend(call: &mut Call<'_>, is_suspended: bool) -> Outcome {
    let task = task(call);
    call.machine.tasks[task].is_suspended = is_suspended;
    wait(call, 0)
}

fn release(call: &mut Call<'_>) -> Outcome {
    call.machine.hog = call.machine.hog.filter(|&hog| hog != call.machine.current);
    call.machine.yield_to_higher();
    Ok(0)
}

fn owns(call: &Call<'_>) -> Result<bool, Pause> {
    let held = call.read_number(0)?;
    Ok(held != 0 && held % ONE_LOCK == call.machine.current as i32)
}

/// Tries again each millisecond, and goes on without the lock once the time is up.
fn lock(call: &mut Call<'_>) -> Outcome {
    let (task, now) = (call.machine.current, call.machine.milliseconds());
    let earlier = call.devices().system.lock_deadlines[task].take();
    let deadline = earlier.unwrap_or(now + i64::from(call.int_or(1, i16::MAX.into())));
    let held = call.read_number(0)?;
    if held == 0 || owns(call)? {
        return call.write_numbers(0, &[(held | task as i32).wrapping_add(ONE_LOCK)]);
    }
    if now >= deadline {
        return Ok(0);
    }
    call.devices().system.lock_deadlines[task] = Some(deadline);
    call.machine.wait(1);
    Err(Pause::Commands)
}
