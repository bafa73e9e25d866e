//! The subcommands. Each has its flags in `Args`, and does its work in `run`.

pub(crate) mod analyze;
pub(crate) mod capture;
pub(crate) mod completions;
mod debugger;
pub(crate) mod engine;
pub(crate) mod fit;
mod flags;
pub(crate) mod init;
mod interruption;
pub(crate) mod matches;
mod report_flags;
pub(crate) mod robotc;
pub(crate) mod run;
pub(crate) mod schema;
pub(crate) mod serial;
pub(crate) mod shrink;
mod study;
pub(crate) mod sweep;
pub(crate) mod tune;
pub(crate) mod view;

use boardbench_report as report;

use crate::{
    error::{Error, Result},
    print::note,
};

/// The exit status.
#[derive(Clone, Copy)]
pub(crate) enum Status {
    Success = 0,
    Failed = 1,
    BadInput = 2,
    Interrupted = 130,
}

/// Prints the error, if there is one, and returns the process's exit code.
pub(crate) fn exit_code(result: Result<Status>) -> u8 {
    let status = result.unwrap_or_else(|error| {
        match error {
            Error::Scenario(error) => note!("{}", report::error(&error)),
            error => note!("error: {error}"),
        }
        Status::BadInput
    });
    status as u8
}
