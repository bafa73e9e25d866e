//! The description of a gantry. Defaults in these comments are the `nominal` preset's.

mod axis;
mod options;
mod sensors;

use boardbench_config::SettingError;
use boardbench_core::Axis;
use boardbench_hal::{
    Cell,
    nxt::{Colour, MotorPort, SensorPort},
};
use boardbench_hopper::HopperSettings;
use boardbench_nxt::BrickSettings;
use boardbench_parts::{BatterySettings, MotorSettings, TouchSettings};
use boardbench_units::{Length, within};
use serde::{Deserialize, Serialize};

pub(crate) use axis::AxisSettings;
pub(crate) use options::{LineSettings, Marks, ReloaderSettings};
pub(crate) use sensors::{ColourLevels, ColourSettings};

/// A whole gantry. Start from a preset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GantrySettings {
    /// The playing surface.
    pub board: BoardSettings,
    /// The players' balls.
    pub balls: BallSettings,
    /// What is plugged in where.
    pub ports: PortSettings,
    /// The brick's own firmware, and how finely the mechanics are stepped.
    pub brick: BrickSettings,
    /// The battery. It does not run down during a game.
    pub battery: BatterySettings,
    /// An NXT servo, as seen at its output shaft. All three are alike.
    pub motor: MotorSettings,
    /// The axis along the rows: its rack, pinion and pins.
    pub x: AxisSettings,
    /// The axis along the columns: its rack, pinion and pins.
    pub y: AxisSettings,
    /// The three touch sensors.
    pub touch: TouchSettings,
    /// The colour sensor.
    pub colour: ColourSettings,
    /// The grid lines, for an axis with `marks = "lines"`.
    pub lines: LineSettings,
    /// The ball's path from the vane to the board.
    pub dropper: DropperSettings,
    /// The funnel of balls, and its vane.
    pub hopper: HopperSettings,
    /// A fixed magazine that feeds the hopper while the carriage stands under it.
    pub reloader: ReloaderSettings,
}

/// The playing surface.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BoardSettings {
    /// Cells along each side (sourced). The racks and pins grow with it.
    pub size: u8,
    /// The distance from one cell's centre to the next (sourced: two studs).
    pub pitch: Length,
    /// The plates' colour (assumed).
    pub colour: Colour,
}

/// The players' balls.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BallSettings {
    /// The robot's colour (sourced).
    pub robot: Colour,
    /// The human's colour (sourced). Green is the weakest signal.
    pub human: Colour,
}

/// What is plugged in where. The defaults are the 2012 robot's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PortSettings {
    /// The human's button (sourced).
    pub button: SensorPort,
    /// The colour sensor (sourced).
    pub colour: SensorPort,
    /// The switch that feels the X pins, or the colour sensor for its lines (sourced).
    pub x_pin: SensorPort,
    /// The switch that feels the Y pins, or the colour sensor for its lines (sourced).
    pub y_pin: SensorPort,
    /// The X motor (sourced).
    pub x_motor: MotorPort,
    /// The Y motor (sourced).
    pub y_motor: MotorPort,
    /// The dropper's motor (sourced).
    pub dropper: MotorPort,
}

/// The ball's path from the vane to the board.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DropperSettings {
    /// Whether negative power turns the vane forward (sourced).
    pub reversed: bool,
    /// The fall, in which a ball keeps the carriage's speed (assumed).
    pub height: Length,
    /// Standard deviation of where a ball lands (assumed).
    pub scatter: Length,
    /// How far off centre, on either axis, a ball still settles in a cell (assumed).
    pub capture: Length,
}

impl GantrySettings {
    /// The settings of one axis.
    pub(crate) fn axis(&self, axis: Axis) -> &AxisSettings {
        match axis {
            Axis::X => &self.x,
            Axis::Y => &self.y,
        }
    }

    /// Refuses a machine that cannot be built or simulated.
    pub(crate) fn check(&self) -> Result<(), SettingError> {
        within("board.size", self.board.size, 5.0..=20.0)?;
        within("board.pitch", self.board.pitch, 8.0..=100.0)?;
        within("dropper.height", self.dropper.height, 0.0..=500.0)?;
        within("dropper.scatter", self.dropper.scatter, 0.0..=50.0)?;
        within("dropper.capture", self.dropper.capture, 0.0..=50.0)?;
        self.ports.check().map_err(SettingError::under("ports"))?;
        self.brick.check().map_err(SettingError::under("brick"))?;
        self.battery.check().map_err(SettingError::under("battery"))?;
        self.motor.check().map_err(SettingError::under("motor"))?;
        self.touch.check().map_err(SettingError::under("touch"))?;
        self.colour.check().map_err(SettingError::under("colour"))?;
        self.hopper.check().map_err(SettingError::under("hopper"))?;
        if !self.hopper.model.is_available() {
            let message = "the physical hopper needs the cargo feature `physics`; turn that on, or set this to \"statistical\"";
            return Err(SettingError::new("hopper.model", message));
        }
        for axis in Axis::BOTH {
            self.check_axis(axis).map_err(SettingError::under(&axis.to_string()))?;
        }
        self.check_lines().map_err(SettingError::under("lines"))?;
        self.check_reloader().map_err(SettingError::under("reloader"))
    }
}

impl BoardSettings {
    /// Refuses a cell that is off the board, as an error in the setting `key`.
    pub(crate) fn check_cell(&self, key: &str, cell: Cell) -> Result<(), SettingError> {
        if cell.fits(self.size) {
            return Ok(());
        }
        let last = Cell::new(self.size.into(), self.size.into()).unwrap_or(cell);
        Err(SettingError::new(
            key,
            format!("{cell} is off the board, which runs from a1 to {last}"),
        ))
    }
}

impl PortSettings {
    /// The motor that moves an axis.
    #[inline]
    pub(crate) fn motor(&self, axis: Axis) -> MotorPort {
        [self.x_motor, self.y_motor][axis as usize]
    }

    /// The sensor for an axis's pins or lines.
    #[inline]
    pub(crate) fn pin(&self, axis: Axis) -> SensorPort {
        [self.x_pin, self.y_pin][axis as usize]
    }

    fn check(&self) -> Result<(), SettingError> {
        let sensors = [
            ("button", self.button),
            ("colour", self.colour),
            ("x_pin", self.x_pin),
            ("y_pin", self.y_pin),
        ];
        check_distinct(&sensors, &SensorPort::ALL)?;
        let motors =
            [("x_motor", self.x_motor), ("y_motor", self.y_motor), ("dropper", self.dropper)];
        check_distinct(&motors, &MotorPort::ALL)
    }
}

/// Checks that no two devices share a port. The error names the device that was moved from its
/// default port, since that is the line that the user wrote.
fn check_distinct<P: PartialEq + std::fmt::Display>(
    devices: &[(&str, P)],
    defaults: &[P],
) -> Result<(), SettingError> {
    for ((name, port), _) in
        devices.iter().zip(defaults).filter(|((_, port), default)| port != *default)
    {
        if let Some((other, _)) =
            devices.iter().find(|(other, other_port)| other != name && other_port == port)
        {
            return Err(SettingError::new(*name, format!("port {port} is also used by `{other}`")));
        }
    }
    Ok(())
}
