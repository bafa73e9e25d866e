//! Logs the physical hopper's own jams as faults, so that the statistical hopper can repeat them.

use std::time::Duration;

use boardbench_hal::Instant;
use boardbench_hopper::Hopper;

use super::Fault;

/// A vane that is held back for less than this is only pushing a ball aside.
const STALL_MIN: Duration = Duration::from_millis(20);

/// Something that the physical hopper did.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ObservedFault {
    /// The fault that has the same effect.
    pub fault: Fault,
    /// When it would have to start.
    pub from: Instant,
    /// When it would have to end, if ever.
    pub until: Option<Instant>,
}

#[derive(Debug, Default, Clone)]
pub(super) struct JamLog {
    past: Vec<ObservedFault>,
    stroke: Option<Stroke>,
    wedged_since: Option<Instant>,
    /// The balls in this tick that no fault brought out.
    balls: u8,
    /// The end of the latest tick.
    pub now: Instant,
}

/// A forward stroke, for as long as the motor drives it.
#[derive(Debug, Clone)]
struct Stroke {
    began: Instant,
    balls: u8,
    /// Whether there was ever a ball that no fault held back.
    could_feed: bool,
}

impl JamLog {
    /// The vane let out these balls.
    pub(super) fn count(&mut self, balls: u8) {
        self.balls += balls;
    }

    /// `is_driven` is whether the motor is pushing the vane forward.
    pub(super) fn tick(&mut self, now: Instant, hopper: &Hopper, is_driven: bool) {
        self.now = now;
        for _ in 0..std::mem::take(&mut self.balls) {
            match &mut self.stroke {
                Some(stroke) if stroke.balls < 2 => stroke.balls += 1,
                _ => self.past.push(ObservedFault {
                    fault: Fault::LooseBall {},
                    from: now,
                    until: None,
                }),
            }
        }
        match &mut self.stroke {
            Some(stroke) if is_driven => stroke.could_feed |= hopper.could_feed(),
            Some(_) => self.end_stroke(Some(now)),
            None => {}
        }
        if hopper.is_wedged() {
            self.wedged_since.get_or_insert(now);
        } else {
            self.end_stall(Some(now));
        }
    }

    pub(super) fn begin_stroke(&mut self) {
        self.end_stroke(Some(self.now));
        self.stroke = Some(Stroke { began: self.now, balls: 0, could_feed: false });
    }

    fn end_stroke(&mut self, until: Option<Instant>) {
        let Some(stroke) = self.stroke.take() else { return };
        let fault = match stroke.balls {
            0 if stroke.could_feed => Fault::HopperJam { stall: false },
            2 => Fault::DoubleDrop {},
            _ => return,
        };
        self.past.push(ObservedFault { fault, from: stroke.began, until });
    }

    fn end_stall(&mut self, until: Option<Instant>) {
        if let Some(from) = self.wedged_since.take().filter(|&from| self.now - from >= STALL_MIN) {
            self.past.push(ObservedFault { fault: Fault::HopperJam { stall: true }, from, until });
        }
    }

    /// The faults so far. One that is still going on has no end.
    pub(super) fn observed_faults(&self) -> Vec<ObservedFault> {
        let mut closed = self.clone();
        closed.end_stroke(None);
        closed.end_stall(None);
        closed.past
    }
}
