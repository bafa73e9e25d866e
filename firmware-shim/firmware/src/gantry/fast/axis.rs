//! Moving one axis. Positions are in cells.

use core::ops::RangeInclusive;

use boardbench_hal::{
    Instant,
    nxt::{Backend, Error, Nxt, Ramp},
};

use super::{
    Settings,
    fault::Fault,
    mark::MarkSensor,
    motor::Motor,
    tracker::{Discrepancy, Tracker, round},
};
use crate::gantry::{AxisBuild, Marks, homing::Homing};

/// The furthest that the encoder is trusted without meeting a pin. It is enough to cross two
/// missing pins.
const DEAD_RECKONING_MAX: f32 = 3.6;
/// Power gained every 25 ms of a start.
const RAMP: u8 = 25;

pub(super) struct Axis<'a, B> {
    nxt: &'a Nxt<B>,
    pub settings: &'a Settings,
    pub build: &'a AxisBuild,
    pub name: char,
    motor: Motor<'a, B>,
    mark: MarkSensor<'a>,
    pub tracker: Tracker,
    /// The worst discrepancy since this was last reset.
    pub discrepancy: Discrepancy,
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
        let tracker = track_from_start(nxt, build, &mut motor, &mut mark).await?;
        Ok(Self {
            nxt,
            settings,
            build,
            name,
            motor,
            mark,
            tracker,
            discrepancy: Discrepancy::None,
        })
    }

    /// Homes the axis by its limit switch or its ultrasonic sensor. Returns false if it has neither.
    pub(super) async fn home_by_sensor(&mut self) -> Result<bool, Fault> {
        let homing = Homing { nxt: self.nxt, build: &self.settings.build, axis: self.build };
        if !homing.is_possible() {
            return Ok(false);
        }
        self.brake().await?;
        if !homing.go_to_start().await? {
            return Err(Fault::Fatal("Homing failed"));
        }
        self.tracker =
            track_from_start(self.nxt, self.build, &mut self.motor, &mut self.mark).await?;
        self.settle_on_pin().await.map(|()| true)
    }

    pub(super) fn has_marks(&self) -> bool {
        self.build.marks != Marks::None
    }

    pub(super) fn pins(&self) -> RangeInclusive<i32> {
        self.build.first_pin.into()..=self.build.last_pin.into()
    }

    pub(super) fn nearest_pin(&self) -> i32 {
        round(self.tracker.position())
    }

    pub(super) fn is_at(&self, target: f32) -> bool {
        self.motor.is_at(self.tracker.count_at(target))
    }

    pub(super) async fn steer(&mut self, target: f32, power: u8) -> Result<(), Error> {
        self.motor.send(self.tracker.count_at(target), power).await
    }

    pub(super) async fn brake(&mut self) -> Result<(), Error> {
        self.motor.brake().await
    }

    /// Reads the encoder and the mark sensor.
    pub(super) async fn sense(&mut self, now: Instant) -> Result<(), Fault> {
        let distance_before = self.tracker.distance_from_contact();
        let count = self.motor.read(now).await?;
        let discrepancy = self.tracker.sample(now, count, self.mark.is_on_mark(self.nxt).await?);
        self.discrepancy = self.discrepancy.max(discrepancy);
        let fault = if self.motor.is_stalled() {
            Fault::Stalled(self.name)
        } else if distance_before <= DEAD_RECKONING_MAX
            && self.tracker.distance_from_contact() > DEAD_RECKONING_MAX
            && self.has_marks()
        {
            Fault::NoPins(self.name)
        } else {
            return Ok(());
        };
        self.brake().await?;
        Err(fault)
    }

    /// Moves slowly to a position, independently of the other axis.
    pub(super) async fn creep_to(&mut self, target: f32) -> Result<(), Fault> {
        self.sense(self.nxt.now().await?).await?;
        while !self.is_at(target) {
            self.steer(target, self.settings.homing_power).await?;
            self.nxt.sleep(self.settings.poll.duration()).await?;
            self.sense(self.nxt.now().await?).await?;
        }
        Ok(())
    }

    /// The direction, 1 or -1, that leads away from the nearer end stop.
    pub(super) fn inwards(&self) -> f32 {
        let middle = (self.pins().start() + self.pins().end()) as f32 / 2.0;
        (middle - self.tracker.position()).signum()
    }

    /// Makes sure that the axis stands on a pin, or where a missing one belongs.
    pub(super) async fn settle_on_pin(&mut self) -> Result<(), Fault> {
        if self.tracker.is_on_pin() || !self.has_marks() {
            Ok(())
        } else {
            self.search_for_pin().await
        }
    }

    /// From between two pins, moves to the one further from the end stop, and settles on it.
    pub(super) async fn centre(&mut self) -> Result<(), Fault> {
        self.creep_to(round(self.tracker.position() + 0.4 * self.inwards()) as f32).await?;
        self.settle_on_pin().await
    }

    /// After a stall, tests whether the axis is free in one direction and stalls again in the
    /// other. A jam would stop it in both, so this means an end stop where none was expected.
    pub(super) async fn is_at_an_end_stop(&mut self) -> bool {
        let (here, inwards) = (self.tracker.position(), self.inwards());
        // Next to an end pin, a step outwards would only meet the expected stop.
        if !self.pins().contains(&round(here - inwards)) {
            return false;
        }
        for step in [0.3 * inwards, -0.3 * inwards] {
            if self.creep_to(here + step).await.is_ok() {
                return matches!(self.creep_to(here - step).await, Err(Fault::Stalled(_)));
            }
        }
        false
    }

    /// Moves inwards until it has crossed a pin, and then returns using the corrected position.
    pub(super) async fn search_for_pin(&mut self) -> Result<(), Fault> {
        let (pins, inwards) = (self.pins(), self.inwards());
        let home = self.nearest_pin().min(*pins.end()).max(*pins.start()) as f32;
        let contacts = self.tracker.contacts();
        // Never go far past the middle: if the position is wrong, the other end stop could be
        // there.
        let furthest = ((pins.end() - pins.start()) / 3).clamp(1, 3);
        for cells in 1..=furthest {
            self.creep_to(home + inwards * (cells as f32 + 0.4)).await?;
            if !self.has_marks() {
                return self.creep_to(home).await;
            } else if self.tracker.contacts() != contacts {
                // If that may have been the end pin, going back would run into the end stop.
                let met = self.tracker.position() - inwards * self.tracker.distance_from_contact();
                let is_unsure = self.discrepancy == Discrepancy::Major;
                return self.creep_to(if is_unsure { round(met) as f32 } else { home }).await;
            }
        }
        self.creep_to(home).await?;
        Err(Fault::NoPins(self.name))
    }
}

/// Starts tracking an axis that is taken to stand at its start.
async fn track_from_start<B: Backend>(
    nxt: &Nxt<B>,
    build: &AxisBuild,
    motor: &mut Motor<'_, B>,
    mark: &mut MarkSensor<'_>,
) -> Result<Tracker, Error> {
    Ok(Tracker::new(
        build.counts_per_cell as f32 * if build.reversed { -1.0 } else { 1.0 },
        build.start.into(),
        motor.read(nxt.now().await?).await?,
        mark.is_on_mark(nxt).await?,
    ))
}
