//! The machine: two rack axes, a colour sensor and a ball dropper around the ports of an NXT.

mod assembly;
mod colour_sensor;
mod dropper;
mod event;
mod fault;
mod jam_log;
mod layout;
mod line_sensor;
mod pins;
mod position;
mod presets;
mod rack;
mod reloader;
mod settings;
mod table;

pub(crate) use assembly::Gantry;
pub use boardbench_hopper::SideView;
pub(crate) use event::{GantryEvent, Landing, Measurements, SensorView};
pub(crate) use fault::{Fault, Touch};
pub use layout::{Layout, ReloaderLayout};
use position::Position;
pub(crate) use settings::{AxisSettings, BoardSettings, GantrySettings, Marks, PortSettings};
use settings::{
    BallSettings, ColourLevels, ColourSettings, DropperSettings, LineSettings, ReloaderSettings,
};
