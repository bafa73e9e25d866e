//! Skips the laps of a loop that only waits, leaving the chip as running them would have.
//!
//! A loop is idle if a lap changes nothing but the registers, and those only because the clock
//! reads differently. Its last lap before the next event is found by bisection. That assumes that a
//! wait which is over stays over, so each loop must first agree with running every lap.

use std::collections::BTreeMap;

use super::lap::{Frozen, LAP_CYCLES_MAX};
use crate::{NEVER, cpu::Cpu};

/// How often bisection must be right about a loop before it is trusted.
const TRIALS: u32 = 100;
/// Fewer laps than this are quicker to run than to skip.
const LAPS_MIN: u64 = 4;

/// Notices a register being polled at a steady pace.
#[derive(Clone, Default)]
pub(super) struct PollWatch {
    /// The cycle of the last poll, unless another register has been used since.
    last_poll: Option<u64>,
    pace: u64,
    /// No loop is suspected before this cycle.
    quiet_until: u64,
    /// Whether any register has been used since this was cleared.
    pub(super) has_seen_access: bool,
}

impl PollWatch {
    #[inline]
    pub(super) fn note_activity(&mut self) {
        (self.last_poll, self.has_seen_access) = (None, true);
    }

    /// Records a poll, and says whether to try skipping before it.
    #[inline]
    pub(super) fn suspects_loop(&mut self, now: u64) -> bool {
        self.has_seen_access = true;
        let gap = self.last_poll.replace(now).map(|last| now - last);
        let Some(gap @ 1..=LAP_CYCLES_MAX) = gap else { return false };
        std::mem::replace(&mut self.pace, gap) == gap && now >= self.quiet_until
    }

    pub(super) fn ignore_until(&mut self, cycle: u64) {
        self.quiet_until = self.quiet_until.max(cycle);
    }

    pub(super) fn is_off(&self) -> bool {
        self.quiet_until == NEVER
    }
}

/// What is known of each loop, by the address at which it was entered.
#[derive(Clone, Default)]
pub(super) struct Skipper {
    /// The trials that it has passed, or `None` once it has failed one.
    trials: BTreeMap<u32, Option<u32>>,
}

/// A loop whose first lap starts at the cycle `start`.
struct Loop<'a> {
    frozen: Frozen<'a>,
    cpu: &'a Cpu,
    start: u64,
    period: u64,
}

impl Skipper {
    /// Moves the core over whole idle laps that end by `limit`, and gives the cycles skipped.
    pub(super) fn skip(&mut self, cpu: &mut Cpu, frozen: Frozen<'_>, now: u64, limit: u64) -> u64 {
        let mut first = cpu.clone();
        let Some(period) = frozen.lap(&mut first, now) else { return 0 };
        let laps_max = (limit - now) / period;
        if laps_max < LAPS_MIN {
            return 0;
        }
        let idle = Loop { frozen, cpu: &first, start: now, period };
        // A loop that counts its laps changes its registers even while the clock stands still.
        if first != *cpu && idle.after(1).as_ref() != Some(&first) {
            return 0;
        }
        let (laps, after) = match self.trials.entry(cpu.pc()).or_insert(Some(0)) {
            None => return 0,
            Some(TRIALS) => idle.bisect(laps_max),
            trials => {
                let truth = idle.run(laps_max);
                *trials =
                    trials.filter(|_| idle.bisect(laps_max) == truth).map(|passed| passed + 1);
                truth
            }
        };
        *cpu = after;
        laps * period
    }
}

impl Loop<'_> {
    /// Runs the lap that has this number, from 1, and says whether it is like the first.
    fn lap(&self, cpu: &mut Cpu, number: u64) -> bool {
        self.frozen.lap(cpu, self.start + (number - 1) * self.period) == Some(self.period)
    }

    /// The core after so many laps, if the last of them still loops.
    fn after(&self, laps: u64) -> Option<Cpu> {
        let mut cpu = self.cpu.clone();
        self.lap(&mut cpu, laps).then_some(cpu)
    }

    /// The number of laps that loop, and the core after them.
    fn bisect(&self, laps_max: u64) -> (u64, Cpu) {
        if let Some(cpu) = self.after(laps_max) {
            return (laps_max, cpu);
        }
        let (mut best, mut failing) = ((1, self.cpu.clone()), laps_max);
        while failing - best.0 > 1 {
            let middle = best.0.midpoint(failing);
            match self.after(middle) {
                Some(cpu) => best = (middle, cpu),
                None => failing = middle,
            }
        }
        best
    }

    /// Gives what [`Self::bisect`] should, by running every lap.
    fn run(&self, laps_max: u64) -> (u64, Cpu) {
        let mut best = (1, self.cpu.clone());
        let mut cpu = self.cpu.clone();
        while best.0 < laps_max && self.lap(&mut cpu, best.0 + 1) {
            best = (best.0 + 1, cpu.clone());
        }
        best
    }
}
