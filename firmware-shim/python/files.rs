//! The Python package's files, with which the simulator starts a script. They are a crate so that
//! `cargo package` takes them along.
#![no_std]

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!($name))),*]
    };
}

/// Each file's path and its text.
pub const FILES: &[(&str, &str)] = &files![
    "launch.py",
    "boardbench/__init__.py",
    "boardbench/_calls.py",
    "boardbench/_checks.py",
    "boardbench/_machine.py",
    "boardbench/_runtime/__init__.py",
    "boardbench/_runtime/clocks.py",
    "boardbench/_runtime/debuggers.py",
    "boardbench/_runtime/defines.py",
    "boardbench/_runtime/failures.py",
    "boardbench/_runtime/launcher.py",
    "boardbench/_runtime/line.py",
    "boardbench/_runtime/link.py",
    "boardbench/_runtime/nxt_python.py",
    "boardbench/_runtime/scheduler.py",
    "boardbench/_runtime/seeding.py",
    "boardbench/_runtime/session.py",
    "boardbench/_runtime/streams.py",
    "boardbench/_runtime/threads.py",
    "boardbench/_runtime/watchdog.py",
    "boardbench/_runtime/wire.py",
    "boardbench/brick.py",
    "boardbench/console.py",
    "boardbench/errors.py",
    "boardbench/keys.py",
    "boardbench/motor.py",
    "boardbench/referee.py",
    "boardbench/screen.py",
    "boardbench/sensors.py",
    "boardbench/speaker.py",
];
