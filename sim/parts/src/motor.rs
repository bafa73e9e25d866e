//! A DC motor with inertia, drag and dry friction. Inductance and heat are left out.

use boardbench_hal::nxt::Stop;

use crate::MotorSettings;

/// What is attached to the shaft for good.
#[derive(Debug, Clone, Copy, Default)]
pub struct Load {
    /// Dry friction, in newton metres.
    pub friction: f64,
    /// In kilogram square metres.
    pub inertia: f64,
}

#[derive(Debug, Clone)]
pub struct Motor {
    /// Degrees since power-up.
    angle: f64,
    /// Radians a second.
    speed: f64,
    /// The electrical torque in the last step.
    torque: f64,
    /// -1 to 1.
    duty: f64,
    stop: Stop,
    conductance: f64,
    torque_constant: f64,
    speed_constant: f64,
    friction: f64,
    step: f64,
    closed: Response,
    open: Response,
}

/// How the speed nears its final value over one step: exactly, since the equation is linear.
#[derive(Debug, Clone, Copy)]
struct Response {
    speed_per_torque: f64,
    /// The share of the gap that is left after a step.
    decay: f64,
    /// Radians travelled for each radian a second of the gap.
    lead: f64,
}

impl Response {
    fn new(damping: f64, inertia: f64, step: f64) -> Self {
        let time_constant = inertia / damping;
        let closed_share = -libm::expm1(-step / time_constant);
        Self {
            speed_per_torque: 1.0 / damping,
            decay: 1.0 - closed_share,
            lead: time_constant * closed_share,
        }
    }
}

impl Motor {
    pub fn new(settings: &MotorSettings, load: Load, step: f64) -> Self {
        let conductance = 1.0 / settings.resistance.0;
        let inertia = settings.inertia.0 + load.inertia;
        let braking = settings.torque_constant * settings.speed_constant * conductance;
        Self {
            angle: 0.0,
            speed: 0.0,
            torque: 0.0,
            duty: 0.0,
            stop: Stop::Brake,
            conductance,
            torque_constant: settings.torque_constant,
            speed_constant: settings.speed_constant,
            friction: settings.friction.0 + load.friction,
            step,
            closed: Response::new(braking + settings.drag, inertia, step),
            open: Response::new(settings.drag, inertia, step),
        }
    }

    #[inline]
    pub fn angle(&self) -> f64 {
        self.angle
    }

    /// Degrees a second.
    #[inline]
    pub fn speed(&self) -> f64 {
        self.speed.to_degrees()
    }

    #[inline]
    pub fn torque(&self) -> f64 {
        self.torque
    }

    /// The encoder, which starts halfway between two of its edges.
    #[inline]
    pub fn count(&self) -> i32 {
        (self.angle + 0.5f64.copysign(self.angle)) as i32
    }

    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.speed == 0.0 && self.duty == 0.0
    }

    #[inline]
    pub fn power(&mut self, duty: f64, stop: Stop) {
        (self.duty, self.stop) = (duty, stop);
    }

    /// A battery's voltage under these motors. Solved with their currents, so that it cannot ring.
    #[inline]
    pub fn supply(motors: &[Self], unloaded: f64, resistance: f64) -> f64 {
        let demands = motors.iter().map(Self::demand);
        let (conductance, offset) =
            demands.fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        (unloaded + resistance * offset) / (1.0 + resistance * conductance)
    }

    /// The current drawn from the supply, as `conductance * volts - offset`.
    #[inline]
    fn demand(&self) -> (f64, f64) {
        let through = self.duty * self.conductance;
        (through * self.duty, through * self.speed_constant * self.speed)
    }

    /// Advances one step; `load` is in newton metres against positive turning.
    #[inline]
    pub fn step(&mut self, supply: f64, load: f64) {
        let volts = self.duty * supply;
        let current = (volts - self.speed_constant * self.speed) * self.conductance;
        // Floating, the driver lets no current flow against the duty.
        let open = self.stop == Stop::Float && current * self.duty <= 0.0;
        let (response, pull) = if open {
            (self.open, -load)
        } else {
            (self.closed, self.torque_constant * volts * self.conductance - load)
        };
        self.torque = if open { 0.0 } else { self.torque_constant * current };

        let sticks = pull.abs() <= self.friction;
        if self.speed == 0.0 && sticks {
            return;
        }
        let heading = if self.speed == 0.0 { pull } else { self.speed };
        let settled = (pull - self.friction.copysign(heading)) * response.speed_per_torque;
        let gap = self.speed - settled;
        let speed = settled + gap * response.decay;
        if sticks && speed * heading <= 0.0 {
            self.speed = 0.0;
        } else {
            self.angle += (settled * self.step + gap * response.lead).to_degrees();
            self.speed = speed;
        }
    }

    /// Something rigid stopped the shaft this many degrees short of where it had turned to.
    pub fn block(&mut self, excess: f64) {
        self.angle -= excess;
        self.speed = 0.0;
    }
}
