//! The start-up that both programs share.

use boardbench_games::gomoku::{Board, Stone};
use boardbench_hal::{
    Instant,
    nxt::{Backend, Condition, Error, Lamp, Nxt, SensorKind, SensorMode},
};

use super::{Build, Marks, screen};

/// Starts the sensors, and returns the empty board and the robot's side, or `None` if it had to
/// give up.
pub(super) async fn power_up(
    nxt: &Nxt<impl Backend>,
    build: &Build,
) -> Result<Option<(Board, Stone)>, Error> {
    let Some(board) = Board::new(build.size) else {
        return screen::give_up(nxt, "Bad board size").await.map(|()| None);
    };
    start_sensors(nxt, build).await?;
    let robot = if build.robot_starts { Stone::Black } else { Stone::White };
    Ok(Some((board.with_rule(build.rule), robot)))
}

async fn start_sensors(nxt: &Nxt<impl Backend>, build: &Build) -> Result<(), Error> {
    nxt.set_sensor(build.button, SensorKind::Touch, SensorMode::Boolean).await?;
    for axis in [&build.x, &build.y] {
        let (kind, mode) = match axis.marks {
            Marks::Pins => (SensorKind::Touch, SensorMode::Boolean),
            Marks::Lines => (SensorKind::Colour(Lamp::Red), SensorMode::Percent),
        };
        nxt.set_sensor(axis.pin, kind, mode).await?;
    }
    nxt.set_sensor(build.colour, SensorKind::Colour(Lamp::Full), SensorMode::Raw).await?;
    // A colour sensor is the slowest to start, and this one was started last.
    nxt.wait_until(Condition::valid(build.colour), Instant::NEVER).await.map(drop)
}
