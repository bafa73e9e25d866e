//! Where an axis is, from its encoder and its pins together. All lengths are in cells.
//!
//! The encoder is continuous, but cannot detect skipped teeth or knocks. The pins are accurate, but
//! all alike. So the encoder identifies the pin at each contact, and each contact corrects the
//! encoder.

use core::time::Duration;

use boardbench_hal::Instant;

/// Misplaced pins and backlash explain a disagreement up to this.
const NORMAL_ERROR: f32 = 0.16;
/// A skipped tooth explains a disagreement up to this. Beyond it, the contact may be with the next
/// pin.
const SKIP_ERROR: f32 = 0.32;
/// No pin is wider; a longer contact is a stuck switch.
const WIDEST_PIN: f32 = 0.7;
/// Two contacts on one course are never this close, unless a knock has carried the axis over a pin.
const PIN_GAP_MIN: f32 = 0.62;
/// A switch that was open for less than this has only bounced.
const BOUNCE: Duration = Duration::from_millis(12);
/// The axis is at rest once its count has not changed for this long.
const AT_REST: Duration = Duration::from_millis(80);
/// Roughly how far past a pin's edge a contact is detected, because of backlash and sampling.
const CONTACT_LAG: f32 = 0.04;

/// How badly a sample disagrees with the believed position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Discrepancy {
    None,
    /// Most likely a skipped tooth, which is now corrected.
    Minor,
    /// The axis may be at a different cell.
    Major,
}

#[derive(Debug)]
pub(super) struct Tracker {
    /// Negative on a reversed axis.
    counts_per_cell: f32,
    /// The position at count 0.
    origin: f32,
    count: i32,
    /// That count in cells. It is used many times a poll, and division is slow.
    travel: f32,
    /// The direction of the last movement, 1 or -1.
    heading: f32,
    moved: Instant,
    closed: bool,
    opened: Instant,
    /// Where the latest contact began, or the axis started.
    contact: f32,
    /// The heading at the latest contact, or 0 before the first.
    contact_heading: f32,
    /// Whether the axis has gone back since that contact, and so may meet the same pin again.
    has_reversed: bool,
    contacts: u32,
    /// The distance from the start of a contact to the middle of the pin. It is first estimated
    /// from a pin's width, and then refined.
    lead: Option<f32>,
}

impl Tracker {
    pub(super) fn new(counts_per_cell: f32, position: f32, count: i32, closed: bool) -> Self {
        Self {
            counts_per_cell,
            origin: position - count as f32 / counts_per_cell,
            count,
            travel: count as f32 / counts_per_cell,
            heading: 1.0,
            moved: Instant::START,
            closed,
            opened: Instant::START,
            contact: position,
            contact_heading: 0.0,
            has_reversed: true,
            contacts: 0,
            lead: None,
        }
    }

    #[inline]
    pub(super) fn position(&self) -> f32 {
        self.origin + self.travel
    }

    pub(super) fn position_at(&self, count: i32) -> f32 {
        self.origin + count as f32 / self.counts_per_cell
    }

    pub(super) fn count(&self) -> i32 {
        self.count
    }

    #[inline]
    pub(super) fn count_at(&self, position: f32) -> i32 {
        round((position - self.origin) * self.counts_per_cell)
    }

    /// How many pins the axis has met.
    pub(super) fn contacts(&self) -> u32 {
        self.contacts
    }

    /// The distance from the latest contact to the current position.
    #[inline]
    pub(super) fn distance_from_contact(&self) -> f32 {
        (self.position() - self.contact).abs()
    }

    pub(super) fn is_on_pin(&self) -> bool {
        self.closed && self.distance_from_contact() < WIDEST_PIN
    }

    pub(super) fn is_at_rest(&self, now: Instant) -> bool {
        now - self.moved > AT_REST
    }

    /// Corrects the position: the axis is `by` cells further on than was believed.
    pub(super) fn shift(&mut self, by: f32) {
        self.origin += by;
        self.contact += by;
    }

    #[inline]
    pub(super) fn sample(&mut self, now: Instant, count: i32, closed: bool) -> Discrepancy {
        if count != self.count {
            self.heading = ((count - self.count) as f32 * self.counts_per_cell).signum();
            self.has_reversed |= self.heading != self.contact_heading;
            (self.count, self.moved) = (count, now);
            self.travel = count as f32 / self.counts_per_cell;
        }
        if closed == core::mem::replace(&mut self.closed, closed) {
            Discrepancy::None
        } else if self.is_at_rest(now) {
            Discrepancy::Major
        } else if !closed {
            self.leave_pin(now);
            Discrepancy::None
        } else if now - self.opened > BOUNCE {
            self.meet_pin()
        } else {
            Discrepancy::None
        }
    }

    fn leave_pin(&mut self, now: Instant) {
        self.opened = now;
        let width = self.distance_from_contact();
        if self.lead.is_none() && self.heading == self.contact_heading && width > 2.0 * CONTACT_LAG
        {
            self.lead = Some(width.min(WIDEST_PIN) / 2.0 - CONTACT_LAG);
        }
    }

    fn meet_pin(&mut self) -> Discrepancy {
        let middle = self.position() + self.heading * self.lead.unwrap_or(0.1);
        let error = round(middle) as f32 - middle;
        // A wrong lead shows only when a pin is met from the other side.
        if let Some(lead) = self.lead.as_mut().filter(|_| self.heading == -self.contact_heading) {
            *lead += 0.1 * (error * self.heading).clamp(-NORMAL_ERROR, NORMAL_ERROR);
        }
        let is_too_soon = !self.has_reversed && self.distance_from_contact() < PIN_GAP_MIN;
        let (discrepancy, fraction) = match error.abs() {
            _ if is_too_soon => (Discrepancy::Major, 1.0),
            // Half of the error is this pin's own misplacement, which the next pin would have to
            // undo.
            ..=NORMAL_ERROR => (Discrepancy::None, 0.5),
            ..=SKIP_ERROR => (Discrepancy::Minor, 1.0),
            _ => (Discrepancy::Major, 1.0),
        };
        self.origin += fraction * error;
        (self.contacts, self.has_reversed) = (self.contacts + 1, false);
        (self.contact, self.contact_heading) = (self.position(), self.heading);
        discrepancy
    }
}

/// Rounds to the nearest integer, which `core` has no method for.
#[inline]
pub(super) fn round(number: f32) -> i32 {
    (number + 0.5_f32.copysign(number)) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Drives from 1 to `end` over pins 0.26 wide, and returns the worst discrepancy and the final
    /// error.
    /// At 3.4 the carriage jumps by `jump`.
    fn drive(end: f32, jump: f32, missing: i32) -> (Discrepancy, f32) {
        let mut tracker = Tracker::new(-225.0, 1.0, 0, true);
        let (mut worst, mut truth) = (Discrepancy::None, 1.0);
        for count in 1..=round((end - 1.0) * 225.0) {
            let turned = 1.0 + count as f32 / 225.0;
            truth = turned + if turned > 3.4 { jump } else { 0.0 };
            let closed = (truth - round(truth) as f32).abs() < 0.13 && round(truth) != missing;
            let now = Instant::START + Duration::from_millis(count as u64 + 100);
            worst = worst.max(tracker.sample(now, -count, closed));
        }
        (worst, tracker.position() - truth)
    }

    #[test]
    fn a_missing_pin_costs_nothing() {
        let (discrepancy, error) = drive(8.0, 0.0, 4);
        assert!(discrepancy == Discrepancy::None && error.abs() < 0.06, "{discrepancy:?} {error}");
    }

    #[test]
    fn the_next_pin_corrects_a_skipped_tooth() {
        let (discrepancy, error) = drive(4.2, -0.2, 0);
        assert!(discrepancy == Discrepancy::Minor && error.abs() < 0.06, "{discrepancy:?} {error}");
    }

    #[test]
    fn a_jump_of_half_a_cell_is_major_and_one_of_a_whole_cell_between_samples_is_invisible() {
        assert_eq!(drive(6.0, 0.45, 0).0, Discrepancy::Major);
        assert_eq!(drive(6.0, 1.0, 0).0, Discrepancy::None);
    }

    #[test]
    fn a_pin_that_comes_too_soon_was_knocked_past() {
        let mut tracker = Tracker::new(225.0, 0.5, 0, false);
        let at = |millis| Instant::START + Duration::from_millis(millis);
        let samples = [(20, 90, true), (30, 95, false), (60, 110, true)];
        let found =
            samples.map(|(millis, count, closed)| tracker.sample(at(millis), count, closed));
        assert_eq!(found, [Discrepancy::None, Discrepancy::None, Discrepancy::Major]);
    }

    #[test]
    fn a_switch_that_changes_at_rest_was_knocked() {
        let later = Instant::START + Duration::from_secs(1);
        assert_eq!(Tracker::new(225.0, 0.0, 0, true).sample(later, 0, false), Discrepancy::Major);
    }
}
