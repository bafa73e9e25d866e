//! The settings of the brick itself.

use boardbench_config::SettingError;
use boardbench_units::{Time, within};
use serde::{Deserialize, Serialize};

/// The brick's own firmware, and how finely the mechanics are stepped.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BrickSettings {
    /// Whose speed and target control the brick runs.
    regulator: RegulatorKind,
    /// The time that one call from the firmware to the hardware takes (assumed).
    pub call_time: Time,
    /// The step of the mechanics, which must divide 1 ms.
    pub step: Time,
}

/// The firmwares whose motor control is modelled. There is only one, but stored scenarios name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
enum RegulatorKind {
    /// Regulates every 25 ms, slows before a target and brakes at power 0.
    RobotC,
}

impl Default for BrickSettings {
    fn default() -> Self {
        Self { regulator: RegulatorKind::RobotC, call_time: Time(1e-5), step: Time(1e-3) }
    }
}

impl BrickSettings {
    /// Refuses values that cannot be simulated.
    pub fn check(&self) -> Result<(), SettingError> {
        within("call_time", self.call_time, 1e-6..=0.1)?;
        within("step", self.step, 5e-5..=1e-3)?;
        if (f64::from(self.steps_per_tick()) * self.step.0 - 1e-3).abs() > 1e-9 {
            let message = format!("{} does not divide the brick's tick of 1 ms", self.step);
            return Err(SettingError::new("step", message));
        }
        Ok(())
    }

    /// The steps of the mechanics in one tick.
    pub fn steps_per_tick(&self) -> u32 {
        (1e-3 / self.step.0).round() as u32
    }
}
