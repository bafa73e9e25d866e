//! Tasks, waits, timers, semaphores, buttons and the battery.

use super::{
    Call, Function, Outcome, Property, array, exception, function, procedure, set, variable,
};
use crate::{
    types::Scalar::{Bool, Int, Long},
    vm::{brick::Query, machine::Pause, tasks::Task},
};

/// A semaphore holds its owner's number, plus this for each time that it was locked.
const ONE_LOCK: i32 = 32;

pub(super) struct System {
    /// When each timer was zero, in the program's milliseconds.
    timers: [i64; 4],
    /// For each task that waits for a semaphore, when it gives up.
    lock_deadlines: [Option<i64>; crate::limits::TASKS],
    /// Settings that change nothing on a brick that runs one program from its battery.
    stored: [i32; 6],
}

impl Default for System {
    fn default() -> Self {
        Self { timers: [0; 4], lock_deadlines: Default::default(), stored: [-1, 1, 0, 0, 0, 1] }
    }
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
        }),
        variable("nAvgBatteryLevel nImmediateBatteryLevel", Int, |call| {
            Ok(call.machine.readings.battery.ok_or(Pause::Read(Query::Battery))? as i16 as i32)
        }),
        variable("nNxtButtonTask", Int, stored::<0>).with_setter(|call| match call.int(0) {
            ..0 => store::<0>(call),
            _ => exception("starting a task with `nNxtButtonTask` is not implemented".into()),
        }),
        variable("nNxtExitClicks", Int, stored::<1>).with_setter(store::<1>),
        variable("bNoPowerDownOnACAdaptor", Bool, stored::<2>).with_setter(store::<2>),
        variable("bNxtLCDStatusDisplay", Bool, stored::<3>).with_setter(store::<3>),
        variable("bDisplayDiagnostics", Bool, stored::<4>).with_setter(store::<4>),
        variable("bClearVariablesOnPgmStart", Bool, stored::<5>).with_setter(store::<5>),
        variable("bNxtRechargable", Bool, |_| Ok(0)),
    ];

pub(super) const FUNCTIONS: &[Function] = &[
    procedure("wait1Msec sleep delay", "i", |call| wait(call, call.int(0).into())),
    procedure("wait10Msec", "i", |call| wait(call, i64::from(call.int(0)) * 10)),
    procedure("ClearTimer resetTimer", "i", set_timer::<1>),
    procedure("StartTask StartTaskWithPriority", "t?i", |call| {
        let priority = call.int_or(1, Task::DEFAULT_PRIORITY).clamp(0, 255);
        call.machine.start_task(task(call), priority).map(|()| 0)
    }),
    procedure("StopTask", "t", |call| {
        call.machine.stop_task(task(call));
        Ok(0)
    }),
    procedure("StopAllTasks", "", |call| set(&mut call.machine.has_ended, true)),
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
    procedure("ASSERT VERIFY assert", "?f", |call| {
        if call.float(0) == 0.0 { exception("an assertion failed".into()) } else { Ok(0) }
    }),
    procedure("noOp", "", |_| Ok(0)),
];

fn stored<const INDEX: usize>(call: &mut Call<'_>) -> Outcome {
    Ok(call.devices().system.stored[INDEX])
}

fn store<const INDEX: usize>(call: &mut Call<'_>) -> Outcome {
    call.devices().system.stored[INDEX] = call.int(0);
    Ok(0)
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
