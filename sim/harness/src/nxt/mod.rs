//! Running `async` firmware against a simulated NXT, on the simulated clock.

mod backend;
mod clock;
mod runner;

use std::time::Duration;

use boardbench_hal::{
    Instant,
    nxt::{Error, Reply, Request},
};

pub use backend::SimulatedBrick;
pub(crate) use runner::Runner;

/// The world that a brick is in.
pub(crate) trait World {
    /// Advances by one pass of the brick, which ends at `now`.
    fn pass(&mut self, now: Instant);

    /// Answers every request but those about time.
    fn serve(&mut self, now: Instant, request: &Request<'_>) -> Result<Reply, Error>;

    /// The firmware is charged this much for thinking.
    fn spent(&mut self, _work: Duration) {}

    fn program_ended(&mut self, now: Instant, result: Result<(), String>);

    /// Whether something has happened that the caller should see before time goes on.
    fn has_news(&self) -> bool;
}
