//! The gomoku gantry: two rack axes, a colour sensor and a ball dropper around an NXT brick.

mod colour_sensor;
mod detector;
mod diary;
mod dropper;
mod event;
mod fault;
mod layout;
mod line_sensor;
mod machine;
mod pins;
mod position;
mod presets;
mod rack;
mod reloader;
mod settings;
mod table;
mod touch_sensor;

pub use boardbench_hopper::{HopperModel, HopperSettings, SideView};
pub use diary::Mishap;
pub use event::{Axis, GantryEvent, Gauges, Landing, Sight};
pub use fault::{Fault, Touch};
pub use layout::{Layout, ReloaderLayout};
pub use machine::Gantry;
pub use position::{Pins, Position};
pub use settings::{
    AxisSettings, BallSettings, BoardSettings, ColourLevels, ColourSettings, DropperSettings,
    GantrySettings, LineSettings, Marks, PortSettings, ReloaderSettings, TouchSettings,
};
