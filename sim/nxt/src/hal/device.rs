//! What the HAL's calls go to: a simulated brick, or the host's end of a line to a real one.

use std::time::Duration;

use boardbench_core::firmware::FirmwareError;
use boardbench_hal::{
    Instant,
    nxt::{Error, Reply, Request},
};

use super::{LineError, MotorEstimate};
use crate::{Brick, LinkedBrick, Observation, World};

/// Whatever answers a program's calls.
pub trait Device {
    /// Advances by one tick, which ends at `now`.
    fn tick(&mut self, now: Instant);

    /// Answers every request but those about time.
    fn serve(&mut self, now: Instant, request: &Request<'_>) -> Result<Reply, Error>;

    /// The program has ended.
    fn program_ended(&mut self, now: Instant, result: Result<(), FirmwareError>);

    /// Whether something has happened that the caller should see before time goes on.
    fn has_events(&self) -> bool;

    /// The program is charged this much for thinking.
    fn spent(&mut self, _now: Instant, _work: Duration) {}

    /// When a key of the brick last went down, or the start if none has.
    fn last_key_press(&self) -> Instant {
        Instant::START
    }

    /// See [`World::keeps_awake`].
    fn keeps_awake(&mut self, _now: Instant, _delay: Duration) -> bool {
        false
    }

    /// Sends bytes from a host to the brick, and returns those that have come back.
    fn talk(&mut self, _now: Instant, _bytes: &[u8]) -> Result<Vec<u8>, LineError> {
        Err(LineError::NoLine)
    }

    /// Notes a reply that a program on a host has received.
    fn on_host_reply(&mut self, _now: Instant, _request: &Request<'_>, _reply: &Reply) {}

    /// Notes the host's estimates of the motors.
    fn on_host_estimate(&mut self, _motors: [MotorEstimate; 3]) {}
}

/// A device that is a simulated brick in a world.
pub trait InWorld<W>: Device {
    /// The machine around the brick.
    fn world(&self) -> &W;

    /// That machine, for changing it.
    fn world_mut(&mut self) -> &mut W;
}

impl<W: World> Device for Brick<W> {
    #[inline(always)]
    fn tick(&mut self, now: Instant) {
        Brick::tick(self, now);
    }

    #[inline(always)]
    fn serve(&mut self, now: Instant, request: &Request<'_>) -> Result<Reply, Error> {
        Brick::serve(self, now, request)
    }

    fn program_ended(&mut self, now: Instant, result: Result<(), FirmwareError>) {
        self.end_program(now, result);
    }

    #[inline]
    fn has_events(&self) -> bool {
        self.world.has_events()
    }

    fn spent(&mut self, now: Instant, work: Duration) {
        self.world.observe(now, Observation::Spent(work));
    }

    fn last_key_press(&self) -> Instant {
        self.last_key_press
    }

    fn keeps_awake(&mut self, now: Instant, delay: Duration) -> bool {
        self.world.keeps_awake(now, delay)
    }
}

impl<W: World> InWorld<W> for Brick<W> {
    fn world(&self) -> &W {
        &self.world
    }

    fn world_mut(&mut self) -> &mut W {
        &mut self.world
    }
}

/// The host's own screen, sounds and notes go to the brick's, so that the run shows them.
impl<W: World + 'static> Device for LinkedBrick<W> {
    fn tick(&mut self, now: Instant) {
        self.radio.tick(now, &mut self.brick);
        self.brick.tick(now);
    }

    fn serve(&mut self, now: Instant, request: &Request<'_>) -> Result<Reply, Error> {
        self.brick.serve(now, request)
    }

    fn program_ended(&mut self, now: Instant, result: Result<(), FirmwareError>) {
        self.brick.end_program(now, result);
    }

    fn has_events(&self) -> bool {
        self.brick.has_events()
    }

    fn spent(&mut self, now: Instant, work: Duration) {
        self.brick.spent(now, work);
    }

    fn talk(&mut self, now: Instant, bytes: &[u8]) -> Result<Vec<u8>, LineError> {
        Ok(self.radio.talk(now, bytes))
    }
}

impl<W: World + 'static> InWorld<W> for LinkedBrick<W> {
    fn world(&self) -> &W {
        &self.brick.world
    }

    fn world_mut(&mut self) -> &mut W {
        &mut self.brick.world
    }
}
