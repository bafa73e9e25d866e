//! What happened in a run. Scripts wait for events, reports quote them, and the digest hashes them.

mod limit;
mod story;
mod transcript;

use std::{fmt, sync::Arc};

use boardbench_hal::{
    Cell, Instant,
    nxt::{Colour, MotorPort, SensorPort},
};
use serde::{Deserialize, Serialize};

pub use self::transcript::Transcript;
pub(crate) use self::{limit::EventLimit, story::Story};
use crate::{Axis, Disc, Key, Outcome, SourceLine, ViolationKind};

/// Something that happened, and when.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// When it happened, on the machine's clock.
    pub time: Instant,
    /// What happened.
    pub kind: EventKind,
    /// The line of a ROBOTC program that gave this command or took this reading.
    #[serde(skip)]
    pub source: Option<Arc<SourceLine>>,
}

/// The kinds of event. Recordings store them by these names. Lengths are in millimetres, rounded to
/// a hundredth.
#[derive(
    Debug, Clone, PartialEq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum EventKind {
    /// The firmware is waiting for the human.
    HumanTurn,
    /// The human put a stone on the board.
    StonePlaced {
        /// The cell that it was put on.
        cell: Cell,
    },
    /// A stone was taken off the board.
    StoneRemoved {
        /// The cell that it was taken from.
        cell: Cell,
    },
    /// A key was pressed.
    Pressed {
        /// The key.
        key: Key,
    },
    /// A key was released.
    Released {
        /// The key.
        key: Key,
    },
    /// A script set what one of a bare brick's sensors reads.
    SensorSet {
        /// The sensor's input.
        port: SensorPort,
        /// Its reading from now on.
        value: i16,
    },
    /// A turn began. It is marked by the button press that ends the human's move, or by the display
    /// showing the position before the move.
    TurnBegan {
        /// The turn's number.
        turn: u32,
    },
    /// The hopper was refilled.
    Refilled,
    /// The reloader gave the hopper a ball.
    BallReloaded {
        /// The number of balls left in the reloader.
        left: u16,
    },
    /// A motor was given a new power, or a distance to turn.
    Motor {
        /// The motor's port.
        port: MotorPort,
        /// The power, from -100 to 100.
        power: i8,
        /// The distance in encoder counts, if the command has one.
        counts: Option<u32>,
    },
    /// An axis reached a pin.
    PinReached {
        /// The axis that moved.
        axis: Axis,
        /// The pin's number.
        pin: i32,
    },
    /// A pin was passed without the firmware reading a contact.
    PinMissed {
        /// The axis that moved.
        axis: Axis,
        /// The pin's number.
        pin: i32,
    },
    /// An axis ran off a pin, reversed and met it again.
    Calibration {
        /// The axis that moved.
        axis: Axis,
        /// The pin's number.
        pin: i32,
    },
    /// A gear skipped a tooth.
    GearSkipped {
        /// The axis that the gear drives.
        axis: Axis,
    },
    /// The firmware read the colour sensor, and the cell or the colour differs from the last
    /// reading.
    ColourRead {
        /// The cell under the sensor.
        cell: Cell,
        /// The colour that was read.
        colour: Colour,
        /// The sensor's distance from the cell's centre.
        off_centre: f64,
    },
    /// That reading gave another colour than the cell has, though the sensor was over the cell.
    Misread {
        /// The cell under the sensor.
        cell: Cell,
        /// The colour that was read.
        colour: Colour,
        /// The colour of the ball there, or else of the board.
        truth: Colour,
    },
    /// A reading showed the human's new stone.
    StoneSeen {
        /// The stone's cell.
        cell: Cell,
    },
    /// The firmware announced the cell of its next move.
    Aimed {
        /// The cell that it aims at.
        cell: Cell,
    },
    /// The firmware announced where it believes the carriage is.
    Position {
        /// The position along the X axis.
        x: i16,
        /// The position along the Y axis.
        y: i16,
    },
    /// The dropper began a stroke.
    StrokeBegan,
    /// A ball left the dropper.
    BallReleased,
    /// The first ball of a stroke came to rest.
    BallLanded {
        /// The cell that it landed in, if any.
        cell: Option<Cell>,
        /// How far off centre it was released.
        error: f64,
    },
    /// The hopper gave no ball for a stroke, or held the vane back.
    Jam,
    /// A stroke gave no ball, because it brought no loaded pocket to the outlet.
    VaneOutOfPosition,
    /// A stroke gave more than one ball.
    DoubleDrop,
    /// A line of the screen changed.
    Lcd {
        /// The line's number, where 0 is the top.
        line: u8,
        /// The line's new text.
        text: String,
    },
    /// The firmware played a sound.
    Sound {
        /// The sound's name.
        name: String,
    },
    /// The firmware wrote to the debug stream, or to a UART.
    Print {
        /// The text that it wrote.
        text: String,
    },
    /// An injected fault began.
    FaultInjected {
        /// The kind of fault, as a scenario names it.
        kind: String,
    },
    /// An injected fault ended.
    FaultCleared {
        /// The kind of fault, as a scenario names it.
        kind: String,
    },
    /// The referee saw the firmware do something wrong.
    Violation {
        /// The kind of violation.
        kind: ViolationKind,
        /// A description of what happened.
        message: String,
    },
    /// The matrix shows the starting position.
    GameBegan,
    /// The matrix shows a cursor, which has just appeared or follows a key press.
    CursorSeen {
        /// The cursor's cell.
        cell: Cell,
    },
    /// The matrix shows a move.
    MovePlayed {
        /// The side that moved.
        disc: Disc,
        /// The cell that was played.
        cell: Cell,
        /// The number of discs that were flipped.
        flips: u32,
    },
    /// A side had no legal move, and passed.
    Passed {
        /// The side that passed.
        disc: Disc,
    },
    /// RESET took the game off the matrix.
    GameLeft,
    /// The matrix has settled on something that is not the game.
    PictureChanged {
        /// The rows of the picture, as text.
        lines: String,
    },
    /// The firmware announced that the game is over, or the matrix shows the last move.
    GameOver,
    /// The firmware announced that it cannot continue.
    GaveUp {
        /// The reason that it gave.
        reason: String,
    },
    /// The firmware's program ended.
    ProgramEnded,
    /// The run ended.
    RunEnded {
        /// How it ended.
        outcome: Outcome,
    },
}

impl EventKind {
    /// The event's name in a script's `wait_for`, such as `ball-landed`.
    pub fn name(&self) -> &'static str {
        self.into()
    }
}

/// Rounds a length to a hundredth of a millimetre, the precision that events have.
pub fn hundredths(millimetres: f64) -> f64 {
    (millimetres * 100.0).round() / 100.0
}

/// A queue of the events that the simulation has not yet collected from a rig.
#[derive(Default)]
pub struct EventLog {
    events: Vec<Event>,
    /// This is asked as each event is added, since a program may give several commands in one
    /// instant.
    pub source_of: Option<SourceFinder>,
}

/// Gives the line of the firmware that has just caused an event.
pub type SourceFinder = Box<dyn FnMut(&EventKind) -> Option<Arc<SourceLine>>>;

impl EventLog {
    /// Whether no event is waiting.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// Moves the events into `events`, which must be empty.
    pub fn move_into(&mut self, events: &mut Vec<Event>) {
        std::mem::swap(events, &mut self.events);
    }

    /// Adds an event.
    pub fn add(&mut self, time: Instant, kind: EventKind) {
        let source = self.source_of.as_mut().and_then(|find| find(&kind));
        self.events.push(Event { time, kind, source });
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:9.3} s  {}", self.time.seconds(), self.kind)?;
        let Some(source) = &self.source else { return Ok(()) };
        write!(f, "  ({}:{})", source.file_name(), source.line)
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
            Self::SensorSet { port, value } => write!(f, " {port} to {value}"),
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
            Self::Misread { cell, colour, truth } => {
                write!(f, " {cell} as {colour}; it is {truth}")
            }
            Self::Position { x, y } => write!(f, " ({x}, {y})"),
            Self::BallLanded { cell: Some(cell), error } => {
                write!(f, " {cell}, released {error:.1} mm off centre")
            }
            Self::BallLanded { cell: None, error } => {
                write!(f, " in no cell, released {error:.1} mm off centre")
            }

            Self::MovePlayed { disc, cell, flips } => write!(f, " {disc} {cell}, flipping {flips}"),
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
