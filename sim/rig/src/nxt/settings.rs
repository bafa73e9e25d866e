//! The figures of the brick, its battery and its motors.

use boardbench_units::{Inertia, OutOfRange, Resistance, Time, Torque, Voltage, within};
use serde::{Deserialize, Serialize};

/// The brick's own firmware, and how finely the mechanics are stepped.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BrickSettings {
    /// Whose speed and target control the brick runs (default `robotc`).
    pub regulator: RegulatorKind,
    /// What one call to the HAL costs (default 10 us, assumed).
    pub call_time: Time,
    /// The step of the mechanics, which must divide 1 ms (default 1 ms).
    pub step: Time,
}

/// The firmwares whose motor control is modelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RegulatorKind {
    /// Regulates every 25 ms, slows before a target and brakes at power 0.
    RobotC,
}

/// The battery. It does not run down during a game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BatterySettings {
    /// With no load (default 8.5 V, assumed). Fresh alkaline cells give 9 V, and rechargeables 7.2
    /// to 7.4 V.
    pub voltage: Voltage,
    /// Makes the voltage sag under load (default 1.2 ohm, assumed). Rechargeables have some 0.3
    /// ohm.
    pub resistance: Resistance,
}

/// An NXT servo, as seen at its output shaft. All three are alike.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MotorSettings {
    /// Winding, cable and driver (default 6.26 ohm, derived).
    pub resistance: Resistance,
    /// Newton metres an ampere, gearbox losses included (default 0.3234, sourced).
    pub torque_constant: f64,
    /// Volts for each radian a second (default 0.4953, sourced).
    pub speed_constant: f64,
    /// Newton metres of drag for each radian a second (default 0.0006, sourced).
    pub drag: f64,
    /// Dry friction, which also holds the shaft at rest (default 0.73 Ncm, sourced).
    pub friction: Torque,
    /// Sets the overshoot (default 0.00132 kg m2, sourced). It is the least certain figure: try
    /// 0.0009 to 0.0022.
    pub inertia: Inertia,
}

impl Default for BrickSettings {
    fn default() -> Self {
        Self { regulator: RegulatorKind::RobotC, call_time: Time(1e-5), step: Time(1e-3) }
    }
}

impl Default for BatterySettings {
    fn default() -> Self {
        Self { voltage: Voltage(8.5), resistance: Resistance(1.2) }
    }
}

impl Default for MotorSettings {
    fn default() -> Self {
        Self {
            resistance: Resistance(6.26),
            torque_constant: 0.3234,
            speed_constant: 0.4953,
            drag: 0.0006,
            friction: Torque(0.0073),
            inertia: Inertia(0.00132),
        }
    }
}

impl BrickSettings {
    pub(crate) fn check(&self) -> Result<(), crate::SettingError> {
        within("call_time", self.call_time, 1e-6..=0.1)?;
        within("step", self.step, 5e-5..=1e-3)?;
        if (f64::from(self.steps_per_pass()) * self.step.0 - 1e-3).abs() > 1e-9 {
            let message = format!("{} does not divide the brick's pass of 1 ms", self.step);
            return Err(crate::SettingError::new("step", message));
        }
        Ok(())
    }

    pub(crate) fn steps_per_pass(&self) -> u32 {
        (1e-3 / self.step.0).round() as u32
    }
}

impl BatterySettings {
    pub(crate) const VOLTAGES: std::ops::RangeInclusive<f64> = 0.0..=12.0;

    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        within("voltage", self.voltage, Self::VOLTAGES)?;
        within("resistance", self.resistance, 0.0..=20.0)
    }
}

impl MotorSettings {
    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        within("resistance", self.resistance, 1.0..=100.0)?;
        within("torque_constant", self.torque_constant, 0.03..=3.0)?;
        within("speed_constant", self.speed_constant, 0.05..=5.0)?;
        within("drag", self.drag, 1e-6..=0.1)?;
        within("friction", self.friction, 0.0..=0.5)?;
        within("inertia", self.inertia, 0.0002..=0.02)
    }
}
