//! Where an axis is, from its encoder and its pins together. All lengths are in cells.
//!
//! The encoder is smooth, but blind to skipped teeth and knocks. The pins are true, but all alike.
//! So the encoder says which pin a contact is, and each contact corrects the encoder.

use core::time::Duration;

use boardbench_hal::Instant;

/// Pins that are out of place, and backlash, explain a disagreement up to this.
const USUAL_ERROR: f32 = 0.16;
/// A skipped tooth explains one up to this. Beyond it, the contact may be the next pin's.
const SKIP_ERROR: f32 = 0.32;
/// No pin is wider; a longer contact is a stuck switch.
const WIDEST_PIN: f32 = 0.7;
/// A switch that was open for less than this has only bounced.
const BOUNCE: Duration = Duration::from_millis(12);
/// With no count for this long, the axis is at rest.
const AT_REST: Duration = Duration::from_millis(80);
/// About how much later than the pin's edge a contact comes, by backlash and sampling.
const LATENESS: f32 = 0.04;

/// How far a sample shakes the belief in the position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    None,
    /// Most likely a skipped tooth, which is now corrected.
    Slight,
    Grave,
}

#[derive(Debug)]
pub(super) struct Track {
    /// Negative on a reversed axis.
    counts_per_cell: f32,
    /// The position at count 0.
    origin: f32,
    count: i32,
    /// 1 or -1: the way that it last moved.
    heading: f32,
    moved: Instant,
    closed: bool,
    opened: Instant,
    /// Where the latest contact began, or the axis started.
    contact: f32,
    /// The heading then; 0 before the first.
    contact_heading: f32,
    contacts: u32,
    /// From the start of a contact to the middle of the pin. It is learnt, starting from the width.
    lead: Option<f32>,
}

impl Track {
    pub(super) fn new(counts_per_cell: f32, position: f32, count: i32, closed: bool) -> Self {
        Self {
            counts_per_cell,
            origin: position - count as f32 / counts_per_cell,
            count,
            heading: 1.0,
            moved: Instant::START,
            closed,
            opened: Instant::START,
            contact: position,
            contact_heading: 0.0,
            contacts: 0,
            lead: None,
        }
    }

    pub(super) fn position(&self) -> f32 {
        self.position_at(self.count)
    }

    pub(super) fn position_at(&self, count: i32) -> f32 {
        self.origin + count as f32 / self.counts_per_cell
    }

    pub(super) fn count(&self) -> i32 {
        self.count
    }

    pub(super) fn count_at(&self, position: f32) -> i32 {
        nearest((position - self.origin) * self.counts_per_cell)
    }

    /// How many pins it has met.
    pub(super) fn contacts(&self) -> u32 {
        self.contacts
    }

    /// The way from the latest contact to here.
    pub(super) fn blind(&self) -> f32 {
        (self.position() - self.contact).abs()
    }

    pub(super) fn is_on_pin(&self) -> bool {
        self.closed && self.blind() < WIDEST_PIN
    }

    pub(super) fn is_at_rest(&self, now: Instant) -> bool {
        now - self.moved > AT_REST
    }

    /// The axis turns out to be so much further on than was believed.
    pub(super) fn shift(&mut self, by: f32) {
        self.origin += by;
        self.contact += by;
    }

    pub(super) fn sample(&mut self, now: Instant, count: i32, closed: bool) -> Doubt {
        if count != self.count {
            self.heading = ((count - self.count) as f32 * self.counts_per_cell).signum();
            (self.count, self.moved) = (count, now);
        }
        if closed == core::mem::replace(&mut self.closed, closed) {
            Doubt::None
        } else if self.is_at_rest(now) {
            Doubt::Grave
        } else if !closed {
            self.leave_pin(now);
            Doubt::None
        } else if now - self.opened > BOUNCE {
            self.meet_pin()
        } else {
            Doubt::None
        }
    }

    fn leave_pin(&mut self, now: Instant) {
        self.opened = now;
        let width = self.blind();
        if self.lead.is_none() && self.heading == self.contact_heading && width > 2.0 * LATENESS {
            self.lead = Some(width.min(WIDEST_PIN) / 2.0 - LATENESS);
        }
    }

    fn meet_pin(&mut self) -> Doubt {
        let middle = self.position() + self.heading * self.lead.unwrap_or(0.1);
        let error = nearest(middle) as f32 - middle;
        // A wrong lead shows only when a pin is met from the other side.
        if let Some(lead) = self.lead.as_mut().filter(|_| self.heading == -self.contact_heading) {
            *lead += 0.1 * (error * self.heading).clamp(-USUAL_ERROR, USUAL_ERROR);
        }
        let (doubt, share) = match error.abs() {
            // Half of it is this pin's own, which the next would have to undo.
            ..=USUAL_ERROR => (Doubt::None, 0.5),
            ..=SKIP_ERROR => (Doubt::Slight, 1.0),
            _ => (Doubt::Grave, 1.0),
        };
        self.origin += share * error;
        self.contacts += 1;
        (self.contact, self.contact_heading) = (self.position(), self.heading);
        doubt
    }
}

/// `core` has no rounding.
pub(super) fn nearest(number: f32) -> i32 {
    (number + 0.5_f32.copysign(number)) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Drives from 1 to `end` over pins 0.26 wide, and gives the worst doubt and the last error.
    /// At 3.4 the carriage jumps by `jump`.
    fn drive(end: f32, jump: f32, missing: i32) -> (Doubt, f32) {
        let mut track = Track::new(-225.0, 1.0, 0, true);
        let (mut worst, mut truth) = (Doubt::None, 1.0);
        for count in 1..=nearest((end - 1.0) * 225.0) {
            let turned = 1.0 + count as f32 / 225.0;
            truth = turned + if turned > 3.4 { jump } else { 0.0 };
            let closed = (truth - nearest(truth) as f32).abs() < 0.13 && nearest(truth) != missing;
            let now = Instant::START + Duration::from_millis(count as u64 + 100);
            worst = worst.max(track.sample(now, -count, closed));
        }
        (worst, track.position() - truth)
    }

    #[test]
    fn a_missing_pin_costs_nothing() {
        let (doubt, error) = drive(8.0, 0.0, 4);
        assert!(doubt == Doubt::None && error.abs() < 0.06, "{doubt:?} {error}");
    }

    #[test]
    fn the_next_pin_corrects_a_skipped_tooth() {
        let (doubt, error) = drive(4.2, -0.2, 0);
        assert!(doubt == Doubt::Slight && error.abs() < 0.06, "{doubt:?} {error}");
    }

    #[test]
    fn half_a_cell_is_grave_and_a_whole_one_cannot_show() {
        assert_eq!(drive(6.0, 0.45, 0).0, Doubt::Grave);
        assert_eq!(drive(6.0, 1.0, 0).0, Doubt::None);
    }

    #[test]
    fn a_switch_that_changes_at_rest_was_knocked() {
        let later = Instant::START + Duration::from_secs(1);
        assert_eq!(Track::new(225.0, 0.0, 0, true).sample(later, 0, false), Doubt::Grave);
    }
}
