//! Ramps a motor's power towards the commanded one.

use boardbench_hal::nxt::Ramp;

const STEP_TICKS: u32 = 25;

/// Follows a [`Ramp`], a millisecond at a time.
#[derive(Debug, Default)]
pub(crate) struct RampedPower {
    /// The ramp to follow. It may be changed at any time.
    pub ramp: Ramp,
    power: i8,
    ticks: u32,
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
    #[inline]
    pub(crate) fn tick(&mut self, commanded: i8) -> i8 {
        if commanded == self.power {
            self.ticks = 0;
        } else {
            self.approach(commanded);
        }
        self.power
    }

    fn approach(&mut self, commanded: i8) {
        let Ramp { start, up, down, .. } = self.ramp;
        let (now, wanted) = (self.power.unsigned_abs(), commanded.unsigned_abs());
        let starts = commanded != 0 && commanded.signum() != self.power.signum();
        self.ticks = if starts || now == wanted { 0 } else { self.ticks + 1 };
        let is_step = self.ticks.is_multiple_of(STEP_TICKS);
        let next = match (starts, wanted > now) {
            (true, _) if up > 0 => start.max(1).min(wanted),
            (false, true) if up > 0 => now.saturating_add(if is_step { up } else { 0 }).min(wanted),
            (false, false) if self.stops_gradually() => {
                now.saturating_sub(if is_step { down } else { 0 }).max(wanted)
            }
            _ => wanted,
        };
        self.power =
            next as i8 * if commanded == 0 { self.power.signum() } else { commanded.signum() };
    }
}
