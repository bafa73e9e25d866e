//! The ways in which a run on the lockstep link can go wrong.

use std::{io, process::ExitStatus};

use boardbench_hal::Instant;
use boardbench_link::{frame::VERSION, message::CALLS_MAX};
use boardbench_units::Time;

use crate::PortError;

/// Why a controller's program ended badly. Each is the violation `firmware-fault`.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum LinkError {
    /// The controller's own report of an error.
    #[error("{0}")]
    Reported(String),
    #[error(transparent)]
    Port(#[from] PortError),
    #[error("another run has the controller's port")]
    PortInUse,
    #[error("cannot start {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("the controller has ended ({0})")]
    Exited(ExitStatus),
    #[error("the controller has closed its output")]
    OutputClosed,
    #[error("the controller does not read its input")]
    InputFull,
    #[error("the controller speaks version {0} of the link, and this release {VERSION}")]
    Version(u8),
    #[error("the controller has not answered for {0}")]
    Silent(Time),
    #[error("the controller has not answered for {timeout}; it sent {noise}")]
    Garbled { timeout: Time, noise: String },
    #[error("the controller sent a message that cannot be read: {0:02x?}")]
    Unreadable(Vec<u8>),
    #[error("the controller sent {0} frames and never waited")]
    NeverWaits(u32),
    #[error("the controller has more than {CALLS_MAX} calls under way")]
    TooManyCalls,
    #[error("it loops on calls that take no time, such as `note`")]
    TooManyNotes,
    #[error("the controller drives a console's pins, and this is a gantry")]
    ExpectedCalls,
    #[error("the controller calls a gantry's brick, and this is a console")]
    ExpectedPins,
    #[error("the controller's clock stands still at {0}")]
    ClockStopped(Instant),
    #[error("the controller's clock went back from {} ns to {} ns", from.nanos(), to.nanos())]
    ClockReversed { from: Instant, to: Instant },
}
