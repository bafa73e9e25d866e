//! The gear train between motor and vane: play, then a damped spring. Teeth never skip.

use crate::HopperSettings;

/// The gears' stiffness, in N m per motor degree. The motor's stall torque winds the axles up by
/// about 12 degrees, and its rotor rings at 6 Hz, far below the rate at which the caller steps it.
const STIFFNESS: f64 = 0.03;
/// The gears' damping, in N m per motor degree per second. It is about half of critical for the NXT
/// motor's rotor.
const DAMPING: f64 = 0.0008;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Gears {
    play: f64,
}

impl Gears {
    pub(crate) fn new(settings: &HopperSettings) -> Self {
        Self { play: settings.gear_play.0 }
    }

    /// The load in N m on a motor that is `lead` degrees ahead of a vane which will not move.
    pub(crate) fn load(self, lead: f64, speed: f64) -> f64 {
        let twist = lead.abs() - self.play;
        if twist <= 0.0 {
            return 0.0;
        }
        // Teeth push, and never pull.
        let side = lead.signum();
        side * (STIFFNESS * twist + DAMPING * speed * side).max(0.0)
    }
}
