//! The LEGO NXT brick: three motors, four sensors, buttons, screen, speaker and mailboxes.
//!
//! Firmware calls the methods of [`Nxt`]. Each becomes one [`Request`] to a [`Backend`], which
//! is the only thing that a simulator, a serial line or a recorder has to supply.

mod handle;
mod i2c;
mod motor;
mod port;
mod request;
mod screen;
mod sensor;
mod sound;
mod wait;

pub use handle::Nxt;
pub use i2c::{I2C_BYTES_MAX, I2cBytes, I2cState};
pub use motor::{Drive, MotorState, Ramp, Regulation, RunState, Stop, Travel};
pub use port::{Button, MotorPort, SensorPort};
pub use request::{Backend, Error, Message, Reply, Request};
pub use screen::{Draw, Ink, Point, SCREEN_COLUMNS, SCREEN_HEIGHT, SCREEN_LINES, SCREEN_WIDTH};
pub use sensor::{Channels, Colour, ColourReading, Lamp, NO_ECHO, Reading, SensorKind, SensorMode};
pub use sound::{Sound, SoundQueue, SystemSound};
pub use wait::Condition;
