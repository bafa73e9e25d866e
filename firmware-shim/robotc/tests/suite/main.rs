//! Small ROBOTC programs, compiled and run on a mock brick.

mod analysis;
mod arithmetic;
mod buses;
mod c_habits;
mod cases;
mod debugger;
mod dialect;
mod errors;
mod files;
mod habits;
mod intrinsics;
mod junk;
mod language;
mod limits;
mod lint;
mod listing;
mod mock;
mod motors;
mod natural_language;
mod options;
mod refused;
mod tasks;
mod unused;
mod warnings;
