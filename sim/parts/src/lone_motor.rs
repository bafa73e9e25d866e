//! One motor on the battery, with nothing else, for fitting the model to measurements.

use boardbench_hal::nxt::Stop;

use crate::{BatterySettings, Load, Motor, MotorSettings};

/// The motor model that every simulation uses, on its own. Any load counts as part of the motor's
/// friction and inertia.
pub struct LoneMotor {
    motor: Motor,
    battery: BatterySettings,
}

impl LoneMotor {
    /// Creates a motor at rest.
    pub fn new(motor: &MotorSettings, battery: &BatterySettings) -> Self {
        Self { motor: Motor::new(motor, Load::default(), 1e-3), battery: battery.clone() }
    }

    /// Runs for one millisecond at an unregulated power from -100 to 100, where 0 brakes. Returns
    /// the angle since the start, in degrees.
    pub fn tick(&mut self, power: f64) -> f64 {
        self.motor.power(power / 100.0, Stop::Brake);
        let (unloaded, resistance) = (self.battery.voltage.0, self.battery.resistance.0);
        let supply = Motor::supply(std::slice::from_ref(&self.motor), unloaded, resistance);
        self.motor.step(supply, 0.0);
        self.motor.angle()
    }
}
