//! An ultrasonic sensor that rides on an axis and faces a flat target. Stray echoes are left out.

use boardbench_core::Axis;
use boardbench_hal::nxt::NO_ECHO;
use boardbench_parts::{Stream, round};

use super::GantrySettings;

#[derive(Debug)]
pub(super) struct Ultrasonic {
    pub(super) target: f64,
    period_ms: u64,
    noise: f64,
    nearest: f64,
    /// The latest measurement.
    pub(super) centimetres: u8,
    random: Stream,
}

impl Ultrasonic {
    /// Returns `None` if the axis has no such sensor.
    pub(super) fn new(
        gantry: &GantrySettings,
        axis: Axis,
        position: f64,
        seed: u64,
    ) -> Option<Self> {
        let settings = &gantry.ultrasonic;
        let mut sensor = Self {
            target: gantry.ultrasonic_target(axis)?,
            period_ms: (settings.period.0 * 1000.0).round() as u64,
            noise: settings.noise.0,
            nearest: settings.nearest.0,
            centimetres: 0,
            random: Stream::new(seed, &format!("{axis} ultrasonic")),
        };
        sensor.tick(0, position);
        Some(sensor)
    }

    pub(super) fn tick(&mut self, tick: u64, position: f64) {
        if tick.is_multiple_of(self.period_ms) {
            let distance = (position - self.target).abs() + self.random.normal(self.noise);
            self.centimetres = round(distance.max(self.nearest) / 10.0).min(NO_ECHO.into()) as u8;
        }
    }
}
