//! Moving both axes at once.

use boardbench_hal::{
    Cell, Instant, Note,
    nxt::{Backend, Error, Nxt, SystemSound},
};
use embassy_futures::join::join;

use super::{Settings, axis::Axis};

pub(super) struct Carriage<'a, B> {
    nxt: &'a Nxt<B>,
    settings: &'a Settings,
    x: Axis<'a, B>,
    y: Axis<'a, B>,
}

impl<'a, B: Backend> Carriage<'a, B> {
    /// Waits until the carriage stands on its starting pins.
    pub(super) async fn start(nxt: &'a Nxt<B>, settings: &'a Settings) -> Result<Self, Error> {
        let x = Axis::new(nxt, settings, &settings.build.x, settings.x_power);
        let y = Axis::new(nxt, settings, &settings.build.y, settings.y_power);
        x.await_start(SystemSound::Exception).await?;
        y.await_start(SystemSound::LowBuzz).await?;
        Ok(Self { nxt, settings, x, y })
    }

    /// Where the dropper is believed to be.
    pub(super) fn at(&self) -> (i32, i32) {
        (self.x.at(), self.y.at())
    }

    /// Where the colour sensor is believed to be.
    pub(super) fn sensor_at(&self) -> (i32, i32) {
        let (dx, dy) = self.sensor_offset();
        (self.x.at() + dx, self.y.at() + dy)
    }

    pub(super) async fn move_sensor_to(&self, cell: Cell) -> Result<(), Error> {
        let (dx, dy) = self.sensor_offset();
        self.move_to((cell.x() - dx, cell.y() - dy)).await
    }

    pub(super) async fn move_to(&self, (x, y): (i32, i32)) -> Result<(), Error> {
        if self.at() == (x, y) {
            return Ok(());
        }
        let started = self.nxt.now().await?;
        let (x_moved, y_moved) = join(self.x.move_to(x), self.y.move_to(y)).await;
        x_moved.and(y_moved)?;
        self.nxt.note(Note::At { x: x as i16, y: y as i16 }).await?;
        let noticed = self.next_poll(started, self.nxt.now().await?);
        self.nxt.sleep_until(noticed).await.map(drop)
    }

    /// The time of the next poll, for a loop that began at `started` and sleeps for `move_poll`.
    fn next_poll(&self, started: Instant, now: Instant) -> Instant {
        let period = (self.settings.move_poll.duration().as_nanos() as u64).max(1);
        let elapsed = now.nanos().saturating_sub(started.nanos());
        Instant::from_nanos(started.nanos() + elapsed.next_multiple_of(period))
    }

    fn sensor_offset(&self) -> (i32, i32) {
        (self.settings.build.x.sensor_offset.into(), self.settings.build.y.sensor_offset.into())
    }
}
