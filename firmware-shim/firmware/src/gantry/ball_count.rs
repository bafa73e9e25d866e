//! Counting balls. No sensor detects them, so each stroke is assumed to use one.

use core::time::Duration;

use super::Build;

/// The balls that the program believes it has.
#[derive(Clone)]
pub(super) struct BallCount<'a> {
    build: &'a Build,
    hopper: u16,
    magazine: u16,
}

impl<'a> BallCount<'a> {
    pub(super) fn new(build: &'a Build) -> Self {
        let magazine = build.reloader.as_ref().map_or(0, |reloader| reloader.balls);
        Self { build, hopper: build.hopper.first_load.into(), magazine }
    }

    pub(super) fn use_ball(&mut self) {
        self.hopper = self.hopper.saturating_sub(1);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.hopper == 0
    }

    /// Records that no ball came out, whatever the count was.
    pub(super) fn mark_empty(&mut self) {
        self.hopper = 0;
    }

    /// Assumes that someone who was asked for balls has filled the hopper.
    pub(super) fn assume_refilled(&mut self) {
        if self.is_empty() {
            self.hopper = self.build.hopper.capacity.into();
        }
    }

    /// If the hopper has fewer balls than `below` and the reloader has any, returns where to stand
    /// and for how long. The balls count as loaded from then on.
    pub(super) fn reload(&mut self, below: u8) -> Option<((i32, i32), Duration)> {
        let reloader = self.build.reloader.as_ref().filter(|_| self.hopper < below.into())?;
        let room = u16::from(self.build.hopper.capacity).saturating_sub(self.hopper);
        let balls = Some(room.min(self.magazine)).filter(|&balls| balls > 0)?;
        (self.hopper, self.magazine) = (self.hopper + balls, self.magazine - balls);
        Some(((reloader.x.into(), reloader.y.into()), reloader.interval.duration() * balls.into()))
    }
}
