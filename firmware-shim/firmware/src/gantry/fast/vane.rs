//! Turning the dropper's vane.

use boardbench_hal::nxt::{Backend, Error, Nxt};

use super::{Settings, carriage::Carriage, fault::Fault, motor::Motor, tracker::Discrepancy};

/// To free a wedged ball, the vane turns the other way by a stroke divided by this, which is too
/// little to drop one.
const NUDGE_DIVISOR: i32 = 6;

pub(super) struct Vane<'a, B> {
    settings: &'a Settings,
    motor: Motor<'a, B>,
    /// Counts in a forward stroke; negative if it is reversed.
    stroke: i32,
    /// The count at which its pocket takes a ball.
    rest: i32,
    count: i32,
}

impl<'a, B: Backend> Vane<'a, B> {
    pub(super) async fn new(nxt: &'a Nxt<B>, settings: &'a Settings) -> Result<Self, Error> {
        let build = &settings.build;
        let mut motor = Motor::new(nxt, build.dropper, settings.stall_time.duration());
        let count = motor.read(nxt.now().await?).await?;
        let stroke =
            i32::from(settings.dropper_counts) * if build.dropper_reversed { -1 } else { 1 };
        Ok(Self { settings, motor, stroke, rest: count, count })
    }

    /// Makes the next release begin with a backward stroke, which stirs the balls and drops none.
    pub(super) fn stir(&mut self) {
        self.rest -= self.stroke;
    }

    /// Makes a stroke out and back. It is abandoned if the carriage slips before the ball can have
    /// left.
    pub(super) async fn release(&mut self, carriage: &mut Carriage<'_, B>) -> Result<(), Fault> {
        self.settle(carriage).await?;
        let out = self.turn_to(self.rest + self.stroke, carriage, true).await;
        out.and(self.settle(carriage).await)
    }

    /// Returns the vane to rest, where no ball can work loose while the carriage moves.
    pub(super) async fn settle(&mut self, carriage: &mut Carriage<'_, B>) -> Result<(), Fault> {
        match self.turn_to(self.rest, carriage, false).await {
            Err(Fault::VaneStuck) => {
                self.turn_to(self.count + self.stroke / NUDGE_DIVISOR, carriage, false).await?;
                self.turn_to(self.rest, carriage, false).await
            }
            other => other,
        }
    }

    async fn turn_to(
        &mut self,
        goal: i32,
        carriage: &mut Carriage<'_, B>,
        is_dropping: bool,
    ) -> Result<(), Fault> {
        loop {
            carriage.poll_axes().await?;
            self.count = self.motor.read(carriage.now).await?;
            if self.motor.is_stalled() {
                self.motor.brake().await?;
                return Err(Fault::VaneStuck);
            } else if is_dropping && carriage.take_discrepancy() != Discrepancy::None {
                return Err(Fault::Slipped);
            } else if self.motor.is_at(goal) {
                return Ok(());
            }
            self.motor.send(goal, self.settings.dropper_power).await?;
        }
    }
}
