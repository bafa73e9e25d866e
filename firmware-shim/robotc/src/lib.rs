//! A compiler for ROBOTC programs written for the LEGO NXT, and a deterministic virtual machine
//! that runs them on boardbench's HAL. `docs/reference/robotc-language.md` describes the dialect.
//!
//! This crate is internal to boardbench: its API may change in any release.
//!
//! ```
//! use boardbench_robotc::{Options, Timing, Value, Vm, Watch, compile_source};
//!
//! let source = b"int power = 50; task main() { motor[motorA] = power; }";
//! let program = compile_source("robot.c", source, &Options::default()).unwrap();
//! let vm = Vm::new(&program, &Timing::default(), &Watch::default(), 1);
//! assert_eq!(vm.probe().read(&program.global("power").unwrap()), Value::Integer(50));
//! // `vm.run(nxt).await` runs it on any backend.
//! ```

mod analysis;
mod build;
mod bytecode;
mod compiler;
mod coverage;
mod exception;
mod globals;
mod lint;
mod program;
mod refused;
mod vm;

pub use boardbench_robotc_syntax::{
    OptionIndex, Options,
    config::SensorConfig,
    error::{CompileError, Location},
};
pub use build::{compile, compile_source};
pub use coverage::{Coverage, FileCoverage};
pub use exception::{RunError, Stack};
pub use globals::{Global, GlobalError, Value};
pub use program::Program;
pub use vm::{
    CallKind, CallSite, FunctionTime, GlobalWrite, PowerDown, Probe, StepError, Timing, Vm, Watch,
    debug,
};
