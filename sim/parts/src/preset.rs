//! Presets for how well a machine is built and maintained.

use serde::{Deserialize, Serialize};

/// A named set of hardware settings, which every machine has.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Real dynamics with no noise, no contact bounce, no placement error and a faultless hopper.
    Ideal,
    /// A careful build. At the 2012 powers a gantry now and then overruns a pin.
    #[default]
    Nominal,
    /// Bouncy switches; on a gantry also slack gears that skip, bent and rounded pins, scuffed
    /// balls and a used battery.
    Worn,
}
