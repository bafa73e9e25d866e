//! The machine: two axes, their sensors and a ball dropper around the ports of an NXT.

mod assembly;
mod colour_sensor;
mod dropper;
mod event;
mod fault;
mod jam_log;
mod layout;
mod light_sensor;
mod line_sensor;
mod line_shape;
mod pins;
mod position;
mod presets;
mod reloader;
mod settings;
mod slide;
mod spot;
mod table;
mod ultrasonic;

pub(crate) use assembly::Gantry;
pub use boardbench_hopper::SideView;
pub(crate) use event::{GantryEvent, Landing, Measurements, SensorView};
pub(crate) use fault::{Fault, Touch};
pub use layout::{Layout, ReloaderLayout};
pub(crate) use light_sensor::light_percent;
use position::Position;
pub use settings::Drive;
pub(crate) use settings::{
    AxisSettings, BoardSettings, End, GantrySettings, Marks, Part, PortSettings,
};
use settings::{ColourLevels, DropperSettings, LightSettings};
