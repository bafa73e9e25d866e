//! Counting balls. No sensor sees them, so each stroke is taken to use one.

use core::time::Duration;

use super::Build;

/// The balls that the program believes it has.
#[derive(Clone)]
pub(super) struct Stock<'a> {
    build: &'a Build,
    hopper: u16,
    magazine: u16,
}

impl<'a> Stock<'a> {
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

    /// No ball comes, whatever the count was.
    pub(super) fn ran_out(&mut self) {
        self.hopper = 0;
    }

    /// Someone who was asked for balls is taken to have filled the hopper.
    pub(super) fn count_on_refill(&mut self) {
        if self.is_empty() {
            self.hopper = self.build.hopper.capacity.into();
        }
    }

    /// If the hopper has fewer balls than `below` and the reloader has any: where to stand and for
    /// how long. They are counted as loaded from then on.
    pub(super) fn reload(&mut self, below: u8) -> Option<((i32, i32), Duration)> {
        let reloader = self.build.reloader.as_ref().filter(|_| self.hopper < below.into())?;
        let room = u16::from(self.build.hopper.capacity).saturating_sub(self.hopper);
        let balls = Some(room.min(self.magazine)).filter(|&balls| balls > 0)?;
        (self.hopper, self.magazine) = (self.hopper + balls, self.magazine - balls);
        Some(((reloader.x.into(), reloader.y.into()), reloader.interval.duration() * balls.into()))
    }
}
