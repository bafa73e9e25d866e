//! Finding out which pin is which, with nothing on the board to go by.
//!
//! Only an end stop tells one pin from another. So the axis drives to where it believes its last
//! pin to be. If it gets there, it was no further on than it believed, and has touched nothing.
//! If not, it has gently met the end stop, and knows where it is from that.

use boardbench_hal::nxt::Backend;

use super::{axis::Axis, track::nearest, trouble::Trouble};

/// Cells that it backs off before it touches a second time: past a pin, to know where they lie.
const BACK_OFF: f32 = 1.9;
/// An end stop is met again within this many cells of the first time.
const SAME_PLACE: f32 = 0.4;

impl<B: Backend> Axis<'_, B> {
    /// `is_at_start` says that it cannot be further back than it believes, if it believes that it
    /// is on its first pin.
    pub(super) async fn home(&mut self, is_at_start: bool) -> Result<(), Trouble> {
        let (first, last) = self.pins().into_inner();
        let is_at_first = is_at_start && i32::from(self.build.start) == first;
        if !self.try_end(last, 1.0).await? && !is_at_first {
            self.try_end(first, -1.0).await?;
        }
        Ok(())
    }

    /// Ends on the end pin, and says whether it met the stop on the way.
    async fn try_end(&mut self, pin: i32, outwards: f32) -> Result<bool, Trouble> {
        let (end, margin) = (pin as f32, self.build.end_margin as f32);
        if !self.stalls_before(end).await? {
            self.seat().await?;
            // Only a long margin has room for the carriage to stand a whole cell past the last pin.
            let furthest = end + outwards * (margin + 1.0);
            if margin < 1.0 || self.track.is_on_pin() || !self.stalls_before(furthest).await? {
                return self.creep_to(end).await.map(|()| false);
            }
        }
        // A blocked axis cannot back off, and an obstacle that has gone is not met again.
        let stopped_at = self.track.count();
        self.creep_to(self.track.position() - outwards * BACK_OFF).await?;
        if !self.stalls_before(self.track.position_at(stopped_at) + outwards * SAME_PLACE).await? {
            return Err(Trouble::Stalled(self.name));
        }
        self.track.shift(nearest(end + outwards * margin - self.track.position()) as f32);
        self.creep_to(end).await.map(|()| true)
    }

    async fn stalls_before(&mut self, target: f32) -> Result<bool, Trouble> {
        match self.creep_to(target).await {
            Err(Trouble::Stalled(_)) => Ok(true),
            other => other.map(|()| false),
        }
    }
}
