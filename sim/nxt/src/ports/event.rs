//! The brick's outputs, as events.

use boardbench_core::EventKind;
use boardbench_hal::nxt::MotorPort;

/// Something that the program made the brick do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum BrickEvent {
    /// A motor was given another power, or a new distance to go.
    Motor {
        /// The motor's output.
        port: MotorPort,
        /// The new power, from -100 to 100.
        power: i8,
        /// The distance in encoder counts, if the move has a limit.
        counts: Option<u32>,
    },
    /// A line of the screen now has other text.
    Text {
        /// The line, from 0 at the top.
        line: u8,
        /// The whole text of that line.
        text: String,
    },
    /// A sound was queued.
    Sound(String),
    /// Text for the debug stream.
    Print(String),
}

impl From<BrickEvent> for EventKind {
    fn from(event: BrickEvent) -> Self {
        match event {
            BrickEvent::Motor { port, power, counts } => Self::Motor { port, power, counts },
            BrickEvent::Text { line, text } => Self::Lcd { line, text },
            BrickEvent::Sound(name) => Self::Sound { name },
            BrickEvent::Print(text) => Self::Print { text },
        }
    }
}
