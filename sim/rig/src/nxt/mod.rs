//! The NXT brick with its three motors, apart from whatever is built around it.

mod bare;
mod brick;
mod classifier;
mod input;
mod lone_motor;
mod mailboxes;
mod motor;
mod ramp;
mod regulator;
mod screen;
mod settings;
mod speaker;
mod stock;

pub use bare::BareBrick;
pub use brick::{Brick, BrickEvent, PASS};
pub(crate) use classifier::classify;
pub use lone_motor::LoneMotor;
pub(crate) use motor::{Load, Motor};
pub use ramp::RampedPower;
pub use screen::Screen;
pub use settings::{BatterySettings, BrickSettings, MotorSettings, RegulatorKind};
pub use stock::{StockMotor, StockOrder, StockRegulation, StockState};
