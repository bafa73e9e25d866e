//! Moving one axis. Positions are in cells.

use core::ops::RangeInclusive;

use boardbench_hal::{
    Instant,
    nxt::{Backend, Error, Nxt, Ramp},
};

use super::{
    Settings,
    mark::MarkSensor,
    motor::Motor,
    track::{Doubt, Track, nearest},
    trouble::Trouble,
};
use crate::gantry::AxisBuild;

/// The furthest that the encoder is trusted alone: it bridges two missing pins.
const BLIND_MAX: f32 = 3.6;
/// Power gained every 25 ms of a start.
const RAMP: u8 = 25;

pub(super) struct Axis<'a, B> {
    nxt: &'a Nxt<B>,
    pub settings: &'a Settings,
    pub build: &'a AxisBuild,
    pub name: char,
    motor: Motor<'a, B>,
    mark: MarkSensor<'a>,
    pub track: Track,
    /// The worst since this was last taken.
    pub doubt: Doubt,
}

impl<'a, B: Backend> Axis<'a, B> {
    pub(super) async fn new(
        nxt: &'a Nxt<B>,
        settings: &'a Settings,
        build: &'a AxisBuild,
        name: char,
    ) -> Result<Self, Error> {
        let ramp = Ramp { start: settings.start_power, up: RAMP, ..Ramp::default() };
        nxt.set_ramp(build.motor, ramp).await?;
        let mut motor = Motor::new(nxt, build.motor, settings.stall_time.duration());
        let mut mark = MarkSensor::new(build, settings.line_level);
        let track = Track::new(
            build.counts_per_cell as f32 * if build.reversed { -1.0 } else { 1.0 },
            build.start.into(),
            motor.read(nxt.now().await?).await?,
            mark.is_on_mark(nxt).await?,
        );
        Ok(Self { nxt, settings, build, name, motor, mark, track, doubt: Doubt::None })
    }

    pub(super) fn pins(&self) -> RangeInclusive<i32> {
        self.build.first_pin.into()..=self.build.last_pin.into()
    }

    pub(super) fn nearest_pin(&self) -> i32 {
        nearest(self.track.position())
    }

    pub(super) fn is_at(&self, target: f32) -> bool {
        self.motor.is_at(self.track.count_at(target))
    }

    pub(super) async fn steer(&mut self, target: f32, power: u8) -> Result<(), Error> {
        self.motor.send(self.track.count_at(target), power).await
    }

    pub(super) async fn brake(&mut self) -> Result<(), Error> {
        self.motor.brake().await
    }

    /// Reads the encoder and the mark sensor.
    pub(super) async fn sense(&mut self, now: Instant) -> Result<(), Trouble> {
        let was_blind = self.track.blind();
        let count = self.motor.read(now).await?;
        let doubt = self.track.sample(now, count, self.mark.is_on_mark(self.nxt).await?);
        self.doubt = self.doubt.max(doubt);
        let trouble = if self.motor.is_stalled(now) {
            Trouble::Stalled(self.name)
        } else if was_blind <= BLIND_MAX && self.track.blind() > BLIND_MAX {
            Trouble::NoPins(self.name)
        } else {
            return Ok(());
        };
        self.brake().await?;
        Err(trouble)
    }

    /// Goes gently to a position, by itself.
    pub(super) async fn creep_to(&mut self, target: f32) -> Result<(), Trouble> {
        self.sense(self.nxt.now().await?).await?;
        while !self.is_at(target) {
            self.steer(target, self.settings.homing_power).await?;
            self.nxt.sleep(self.settings.poll.duration()).await?;
            self.sense(self.nxt.now().await?).await?;
        }
        Ok(())
    }

    /// 1 or -1: the way that leads away from the nearer end stop.
    pub(super) fn inwards(&self) -> f32 {
        let middle = (self.pins().start() + self.pins().end()) as f32 / 2.0;
        (middle - self.track.position()).signum()
    }

    /// Makes sure that it stands on a pin, or where a missing one belongs.
    pub(super) async fn seat(&mut self) -> Result<(), Trouble> {
        if self.track.is_on_pin() { Ok(()) } else { self.feel_for_pins().await }
    }

    /// From between two pins, goes to the one further from the end stop, and seats itself there.
    pub(super) async fn centre(&mut self) -> Result<(), Trouble> {
        self.creep_to(nearest(self.track.position() + 0.4 * self.inwards()) as f32).await?;
        self.seat().await
    }

    /// After a stall: whether it is free one way, and stalls again on the way back. A block holds
    /// both ways, so that is an end stop where none was expected.
    pub(super) async fn is_at_an_end_stop(&mut self) -> bool {
        let (here, inwards) = (self.track.position(), self.inwards());
        // By an end pin, a step outwards leads into the stop that is expected.
        if !self.pins().contains(&nearest(here - inwards)) {
            return false;
        }
        for step in [0.3 * inwards, -0.3 * inwards] {
            if self.creep_to(here + step).await.is_ok() {
                return matches!(self.creep_to(here - step).await, Err(Trouble::Stalled(_)));
            }
        }
        false
    }

    /// Goes inwards until it has crossed a pin, and comes back by what that has taught it.
    pub(super) async fn feel_for_pins(&mut self) -> Result<(), Trouble> {
        let (pins, inwards) = (self.pins(), self.inwards());
        let home = self.nearest_pin().min(*pins.end()).max(*pins.start()) as f32;
        let contacts = self.track.contacts();
        // Never past the middle by much: there, a wrong position could mean the other end stop.
        let furthest = ((pins.end() - pins.start()) / 3).clamp(1, 3);
        for cells in 1..=furthest {
            self.creep_to(home + inwards * (cells as f32 + 0.4)).await?;
            if self.track.contacts() != contacts {
                // If that may have been the end pin, the way back leads into the end stop.
                let met = self.track.position() - inwards * self.track.blind();
                let is_unsure = self.doubt == Doubt::Grave;
                return self.creep_to(if is_unsure { nearest(met) as f32 } else { home }).await;
            }
        }
        self.creep_to(home).await?;
        Err(Trouble::NoPins(self.name))
    }
}
