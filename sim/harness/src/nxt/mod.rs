//! Running `async` firmware against a simulated NXT, on the simulated clock.

mod backend;
mod clock;
pub(crate) mod protocol;
mod radio;
mod remote;
mod runner;
mod sensor_guard;
mod stock;

use std::time::Duration;

use boardbench_hal::{
    Instant,
    nxt::{Error, Reply, Request},
};
use boardbench_rig::nxt::Brick;

pub use backend::SimulatedBrick;
pub(crate) use radio::{LinkSettings, Radio};
pub(crate) use remote::Estimate;
pub(crate) use runner::Runner;

/// The world that a brick is in.
pub(crate) trait World {
    /// Advances by one pass of the brick, which ends at `now`.
    fn pass(&mut self, now: Instant);

    /// Answers every request but those about time.
    fn serve(&mut self, now: Instant, request: &Request<'_>) -> Result<Reply, Error>;

    fn brick_mut(&mut self) -> &mut Brick;

    /// For a program on a host: sends bytes to the brick, and gives those that have come from it.
    fn talk(&mut self, _now: Instant, _bytes: &[u8]) -> Result<Vec<u8>, String> {
        Err("this brick has no serial line".to_owned())
    }

    /// Such a program has had this answer.
    fn host_heard(&mut self, _now: Instant, _request: &Request<'_>, _reply: &Reply) {}

    /// Its host takes the motors to be like this.
    fn host_believes(&mut self, _motors: [Estimate; 3]) {}

    /// The firmware is charged this much for thinking.
    fn spent(&mut self, _work: Duration) {}

    /// The brick's sleep timer, of this length, has run out. Says whether it stays on all the same.
    fn keeps_awake(&mut self, _now: Instant, _delay: Duration) -> bool {
        false
    }

    fn program_ended(&mut self, now: Instant, result: Result<(), String>);

    /// Whether something has happened that the caller should see before time goes on.
    fn has_news(&self) -> bool;
}
