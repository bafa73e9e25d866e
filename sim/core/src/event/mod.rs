//! What happened in a run. Scripts wait for events, reports quote them, and the digest is theirs.

mod limit;
mod transcript;

use std::fmt;

use boardbench_hal::{
    Cell, Instant,
    nxt::{Colour, MotorPort},
};
use serde::{Deserialize, Serialize};

pub(crate) use self::limit::EventLimit;
pub use self::transcript::Transcript;
use crate::{Axis, Disc, Key, Outcome, ViolationKind};

/// Something that happened, and when.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Event {
    pub time: Instant,
    pub kind: EventKind,
}

/// The things that happen. Recordings store them by these names. Lengths are millimetres, rounded to a hundredth.
#[derive(
    Debug, Clone, PartialEq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum EventKind {
    /// The firmware is waiting for the human.
    HumanTurn,
    StonePlaced {
        cell: Cell,
    },
    StoneRemoved {
        cell: Cell,
    },
    Pressed {
        key: Key,
    },
    Released {
        key: Key,
    },
    /// A turn has begun: with the button press that ends the human's move, or with a picture of
    /// the position before this move.
    TurnBegan {
        turn: u32,
    },
    Refilled,
    /// The reloader gave the hopper a ball, and has so many `left`.
    BallReloaded {
        left: u16,
    },
    /// A motor was given another power, or a distance to go.
    Motor {
        port: MotorPort,
        power: i8,
        counts: Option<u32>,
    },
    PinReached {
        axis: Axis,
        pin: i32,
    },
    /// A pin was passed without the firmware reading a contact.
    PinMissed {
        axis: Axis,
        pin: i32,
    },
    /// An axis ran off a pin, reversed and met it again.
    Calibration {
        axis: Axis,
        pin: i32,
    },
    GearSkipped {
        axis: Axis,
    },
    /// The firmware read the colour sensor over another cell, or got another answer.
    ColourRead {
        cell: Cell,
        colour: Colour,
        off_centre: f64,
    },
    /// A reading showed the human's new stone.
    StoneSeen {
        cell: Cell,
    },
    /// The firmware noted the cell of its next move.
    Aimed {
        cell: Cell,
    },
    /// The firmware noted where it believes it is.
    Position {
        x: i16,
        y: i16,
    },
    StrokeBegan,
    BallReleased,
    /// A stroke's first ball came to rest, in a cell or not.
    BallLanded {
        cell: Option<Cell>,
        error: f64,
    },
    /// The hopper gave no ball for a stroke, or held the vane back.
    Jam,
    /// A stroke gave no ball, because it brought no loaded pocket to the outlet.
    VaneOutOfPosition,
    /// A stroke gave more than one ball.
    DoubleDrop,
    /// A line of the screen changed; 0 is the top one.
    Lcd {
        line: u8,
        text: String,
    },
    Sound {
        name: String,
    },
    /// Text on the debug stream.
    Print {
        text: String,
    },
    FaultInjected {
        kind: String,
    },
    FaultCleared {
        kind: String,
    },
    Violation {
        kind: ViolationKind,
        message: String,
    },
    /// The matrix shows the starting position.
    GameBegan,
    /// The matrix shows a cursor here, newly or after a press.
    CursorSeen {
        cell: Cell,
    },
    /// The matrix shows a move.
    MovePlayed {
        disc: Disc,
        cell: Cell,
        flips: u32,
    },
    /// This side has no move.
    Passed {
        disc: Disc,
    },
    /// RESET took the game off the matrix.
    GameLeft,
    /// The matrix has settled on something that is not the game.
    PictureChanged {
        lines: String,
    },
    /// The firmware noted that the game is over, or the matrix shows its last move.
    GameOver,
    GaveUp {
        reason: String,
    },
    ProgramEnded,
    RunEnded {
        outcome: Outcome,
    },
}

impl EventKind {
    /// Its name in a script's `wait_for`, such as `ball-landed`.
    pub fn name(&self) -> &'static str {
        self.into()
    }
}

/// Rounds a length as events carry it.
pub fn hundredths(millimetres: f64) -> f64 {
    (millimetres * 100.0).round() / 100.0
}

/// The events that a run has yet to hand on.
#[derive(Debug, Default)]
pub struct EventLog(Vec<Event>);

impl EventLog {
    /// Whether no event is waiting.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Moves the events into `events`, which must be empty.
    pub fn move_into(&mut self, events: &mut Vec<Event>) {
        std::mem::swap(events, &mut self.0);
    }

    /// Adds an event.
    pub fn add(&mut self, time: Instant, kind: EventKind) {
        self.0.push(Event { time, kind });
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:9.3} s  {}", self.time.seconds(), self.kind)
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        match self {
            Self::StonePlaced { cell }
            | Self::StoneRemoved { cell }
            | Self::StoneSeen { cell }
            | Self::CursorSeen { cell }
            | Self::Aimed { cell } => {
                write!(f, " {cell}")
            }
            Self::Pressed { key } | Self::Released { key } => write!(f, " {key}"),
            Self::BallReloaded { left } => write!(f, ", {left} left"),
            Self::TurnBegan { turn } => write!(f, " {turn}"),
            Self::Motor { port, power, counts: None } => write!(f, " {port} power {power}"),
            Self::Motor { port, power, counts: Some(counts) } => {
                write!(f, " {port} power {power} for {counts} counts")
            }
            Self::PinReached { axis, pin }
            | Self::PinMissed { axis, pin }
            | Self::Calibration { axis, pin } => {
                write!(f, " {axis} {pin}")
            }
            Self::GearSkipped { axis } => write!(f, " {axis}"),
            Self::ColourRead { cell, colour, off_centre } => {
                write!(f, " {cell} {colour}, {off_centre:.1} mm off centre")
            }
            Self::Position { x, y } => write!(f, " ({x}, {y})"),
            Self::BallLanded { cell: Some(cell), error } => {
                write!(f, " {cell}, released {error:.1} mm off centre")
            }
            Self::BallLanded { cell: None, error } => {
                write!(f, " in no cell, released {error:.1} mm off centre")
            }

            Self::MovePlayed { disc, cell, flips } => write!(f, " {disc} {cell}, turning {flips}"),
            Self::Passed { disc } => write!(f, " {disc}"),
            Self::PictureChanged { lines } => write!(f, " {lines}"),
            Self::Lcd { line, text } => write!(f, " line {line} {text:?}"),
            Self::Sound { name } => write!(f, " {}", name.escape_debug()),
            Self::Print { text } | Self::GaveUp { reason: text } => write!(f, " {text:?}"),
            Self::FaultInjected { kind } | Self::FaultCleared { kind } => write!(f, " {kind}"),
            Self::Violation { kind, message } => write!(f, " {kind}: {message}"),
            Self::RunEnded { outcome } => write!(f, " {outcome}"),
            _ => Ok(()),
        }
    }
}
