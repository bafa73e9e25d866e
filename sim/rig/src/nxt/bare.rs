//! A brick with nothing built around it.

use boardbench_hal::{
    Instant,
    nxt::{Error, Reply, Request},
};

use super::{Brick, BrickEvent};

/// A brick on the usual battery, with three free motors and no sensor plugged in.
pub struct BareBrick(Brick);

impl Default for BareBrick {
    fn default() -> Self {
        Self(Brick::new(
            &Default::default(),
            &Default::default(),
            &Default::default(),
            Default::default(),
        ))
    }
}

impl BareBrick {
    /// Advances by one pass of the brick.
    #[inline]
    pub fn pass(&mut self) {
        if !self.0.is_at_rest() {
            self.0.pass();
        }
        let supply = self.0.sag();
        self.0.motors.iter_mut().for_each(|motor| motor.step(supply, 0.0));
    }

    /// Answers every request but those about time and notes, which are the caller's.
    #[inline]
    pub fn serve(&mut self, now: Instant, request: &Request<'_>) -> Result<Reply, Error> {
        self.0.serve(now, request, |_| None)
    }

    /// What has happened since this was last called.
    pub fn take_events(&mut self) -> impl Iterator<Item = BrickEvent> {
        self.0.events.drain(..)
    }

    /// The brick.
    pub fn brick(&self) -> &Brick {
        &self.0
    }

    /// The brick, to press its keys.
    pub fn brick_mut(&mut self) -> &mut Brick {
        &mut self.0
    }

    /// How far each motor has turned since power-up, in degrees.
    pub fn angles(&self) -> [i32; 3] {
        self.0.motors.each_ref().map(super::Motor::count)
    }
}
