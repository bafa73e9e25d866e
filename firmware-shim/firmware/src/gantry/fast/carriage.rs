//! Moving both axes at once, with the eye open. Places are the colour sensor's.

use boardbench_games::Cell;
use boardbench_hal::{
    Instant, Note,
    nxt::{Backend, Error, Nxt},
};
use embassy_futures::join::join;

use super::{
    Settings,
    axis::Axis,
    bearings::Span,
    eye::{Eye, Sight},
    grid::Place,
    track::Doubt,
    trouble::Trouble,
};

/// Cells from a place at which it turns for the next. It rolls on for about as far.
const CORNER: f32 = 0.2;

pub(super) struct Carriage<'a, B> {
    nxt: &'a Nxt<B>,
    settings: &'a Settings,
    axes: [Axis<'a, B>; 2],
    pub eye: Eye<'a>,
    /// The time of the latest reading.
    pub now: Instant,
    noted: Option<Place>,
}

impl<'a, B: Backend> Carriage<'a, B> {
    pub(super) async fn new(nxt: &'a Nxt<B>, settings: &'a Settings) -> Result<Self, Error> {
        let build = &settings.build;
        let x = Axis::new(nxt, settings, &build.x, 'X').await?;
        let y = Axis::new(nxt, settings, &build.y, 'Y').await?;
        let (eye, now) = (Eye::new(build), nxt.now().await?);
        Ok(Self { nxt, settings, axes: [x, y], eye, now, noted: None })
    }

    fn offset(&self, axis: usize) -> i32 {
        self.axes[axis].build.sensor_offset.into()
    }

    /// Where the sensor is when the dropper is at `place`.
    pub(super) fn for_dropper(&self, place: Place) -> Place {
        [0, 1].map(|axis| place[axis] + self.offset(axis))
    }

    fn position(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.axes[axis].track.position() + self.offset(axis) as f32)
    }

    pub(super) fn place(&self) -> Place {
        self.for_dropper(self.axes.each_ref().map(Axis::nearest_pin))
    }

    /// The places that have pins.
    pub(super) fn rails(&self) -> Span {
        let pins = self.axes.each_ref().map(Axis::pins);
        Span {
            low: self.for_dropper(pins.each_ref().map(|pins| *pins.start())),
            high: self.for_dropper(pins.each_ref().map(|pins| *pins.end())),
        }
    }

    fn way_to(&self, place: Place) -> [f32; 2] {
        [0, 1].map(|axis| place[axis] as f32 - self.position()[axis])
    }

    pub(super) fn is_passing(&self, place: Place) -> bool {
        let [dx, dy] = self.way_to(place);
        dx * dx + dy * dy <= CORNER * CORNER
    }

    /// Whether both axes are past the edges of a place's pins, if not yet still.
    pub(super) fn is_centred(&self, place: Place) -> bool {
        self.way_to(place).iter().all(|way| way.abs() <= 0.08)
    }

    pub(super) fn is_at(&self, place: Place) -> bool {
        (0..2).all(|axis| self.axes[axis].is_at((place[axis] - self.offset(axis)) as f32))
    }

    /// The worst since this was last called.
    pub(super) fn take_doubt(&mut self) -> Doubt {
        let [x, y] =
            self.axes.each_mut().map(|axis| core::mem::replace(&mut axis.doubt, Doubt::None));
        x.max(y)
    }

    /// Heads for `to`. An axis that has further to go for `then` does not slow down.
    pub(super) async fn steer(&mut self, to: Place, then: Option<Place>) -> Result<(), Error> {
        let way = self.way_to(to);
        for (axis, power) in [self.settings.x_power, self.settings.y_power].into_iter().enumerate()
        {
            // It may run on only if the other axis will be there in time.
            let runs_on = |then: &Place| {
                let left = way[axis] * (then[axis] - to[axis]).signum() as f32;
                left > 0.0 && way[1 - axis].abs() < left + CORNER * 0.7
            };
            let target = then.filter(runs_on).unwrap_or(to)[axis] - self.offset(axis);
            self.axes[axis].steer(target as f32, power).await?;
        }
        Ok(())
    }

    /// Waits for the next poll, and reads both axes.
    pub(super) async fn feel(&mut self) -> Result<(), Trouble> {
        self.now = self.nxt.sleep_until(self.now + self.settings.poll.duration()).await?;
        for axis in &mut self.axes {
            axis.sense(self.now).await?;
        }
        Ok(())
    }

    /// Gives what is on a cell, once each time that the sensor passes over one.
    pub(super) async fn look(&mut self) -> Result<Option<(Cell, Sight)>, Error> {
        let [x, y] = self.axes.each_ref().map(Axis::nearest_pin);
        if self.noted.replace([x, y]) != Some([x, y]) {
            self.nxt.note(Note::At { x: x as i16, y: y as i16 }).await?;
        }
        self.eye.sample(self.nxt, self.position()).await
    }

    /// Stops wherever it is, and follows the axes until they have rolled out.
    pub(super) async fn halt(&mut self) -> Result<(), Trouble> {
        for axis in &mut self.axes {
            axis.brake().await?;
        }
        while !self.axes.iter().all(|axis| axis.track.is_at_rest(self.now)) {
            self.feel().await?;
        }
        self.eye.blink();
        Ok(())
    }

    /// Has both axes do something at once, each by itself.
    pub(super) async fn on_both(
        &mut self,
        work: impl AsyncFn(&mut Axis<'a, B>) -> Result<(), Trouble>,
    ) -> Result<(), Trouble> {
        let [x, y] = &mut self.axes;
        let (x_done, y_done) = join(work(x), work(y)).await;
        self.now = self.nxt.now().await?;
        self.eye.blink();
        x_done.and(y_done)
    }

    /// The carriage turns out to be so many cells further on than was believed.
    pub(super) fn shift(&mut self, by: Place) {
        (0..2).for_each(|axis| self.axes[axis].track.shift(by[axis] as f32));
        self.eye.blink();
    }
}
