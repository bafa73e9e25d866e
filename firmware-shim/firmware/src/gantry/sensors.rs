//! Starting the sensors.

use boardbench_hal::{
    Instant,
    nxt::{Backend, Condition, Error, Lamp, Nxt, SensorKind, SensorMode},
};

use super::{Build, Marks};

pub(super) async fn start(nxt: &Nxt<impl Backend>, build: &Build) -> Result<(), Error> {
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
