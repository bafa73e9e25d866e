//! Ramps a motor's power towards the commanded one.

use boardbench_hal::nxt::Ramp;

const STEP_PASSES: u32 = 25;

/// Follows a [`Ramp`], a millisecond at a time.
#[derive(Debug, Default)]
pub struct RampedPower {
    /// The ramp to follow. It may be changed at any time.
    pub ramp: Ramp,
    power: i8,
    passes: u32,
}

impl RampedPower {
    /// Whether a command to stop would leave the motor slowing down under power.
    pub(super) fn stops_gradually(&self) -> bool {
        self.ramp.down > 0 && self.power.unsigned_abs() > self.ramp.end
    }

    pub(super) fn cut(&mut self) {
        self.power = 0;
    }

    /// Advances by one tick, and returns the power to apply.
    pub fn tick(&mut self, ordered: i8) -> i8 {
        let Ramp { start, up, down, .. } = self.ramp;
        let (now, wanted) = (self.power.unsigned_abs(), ordered.unsigned_abs());
        let starts = ordered != 0 && ordered.signum() != self.power.signum();
        self.passes = if starts || now == wanted { 0 } else { self.passes + 1 };
        let is_step = self.passes.is_multiple_of(STEP_PASSES);
        let next = match (starts, wanted > now) {
            (true, _) if up > 0 => start.max(1).min(wanted),
            (false, true) if up > 0 => now.saturating_add(if is_step { up } else { 0 }).min(wanted),
            (false, false) if self.stops_gradually() => {
                now.saturating_sub(if is_step { down } else { 0 }).max(wanted)
            }
            _ => wanted,
        };
        self.power = next as i8 * if ordered == 0 { self.power.signum() } else { ordered.signum() };
        self.power
    }
}
