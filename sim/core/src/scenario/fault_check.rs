//! Checking that a scenario's faults occurred, since one that never did has tested nothing.

use super::{
    Scenario,
    faults::{PlannedFault, Trigger},
};
use crate::{Expectation, FaultProgress};

/// The furthest that each of a scenario's faults has got, over the runs so far.
pub struct FaultCheck<'a>(Vec<(&'a PlannedFault, FaultProgress)>);

impl<'a> FaultCheck<'a> {
    /// Starts with the progress that these runs made.
    pub fn new<'r>(
        scenario: &'a Scenario,
        runs: impl Iterator<Item = &'r [FaultProgress]>,
    ) -> Self {
        let mut check =
            Self(scenario.plan.faults.iter().map(|fault| (fault, FaultProgress::NotDue)).collect());
        for run in runs {
            check.add(run);
        }
        check
    }

    /// Adds the progress of one more run.
    pub fn add(&mut self, run: &[FaultProgress]) {
        for ((_, furthest), &progress) in self.0.iter_mut().zip(run) {
            *furthest = progress.max(*furthest);
        }
    }

    /// Each fault that got this far and no further, with its number from 1.
    fn stuck_at(&self, progress: FaultProgress) -> impl Iterator<Item = (usize, &'a PlannedFault)> {
        let stuck = (1..).zip(&self.0).filter(move |(_, (_, furthest))| *furthest == progress);
        stuck.map(|(number, &(fault, _))| (number, fault))
    }

    /// A failed expectation for each fault that was never due.
    pub fn failures(&self) -> Vec<Expectation> {
        let failure = |(number, fault): (usize, &PlannedFault)| {
            Expectation::unmet(
                format!("fault.{number}"),
                format!("{} {}", fault.kinds(), fault.moment()),
                "no such fault: its moment came on none of the seeds".to_owned(),
            )
        };
        self.stuck_at(FaultProgress::NotDue).map(failure).collect()
    }

    /// A warning for each fault that was due, but whose `chance` never came up.
    pub fn warnings(&self) -> Vec<String> {
        let warning = |(number, fault): (usize, &PlannedFault)| {
            format!(
                "fault {number}, {}, never occurred: it lost every draw of its `chance`",
                fault.kinds()
            )
        };
        self.stuck_at(FaultProgress::Spared).map(warning).collect()
    }
}

impl PlannedFault {
    fn kinds(&self) -> String {
        let mut kinds: Vec<_> = self.choices.iter().map(|choice| choice.kind()).collect();
        kinds.dedup();
        kinds.join(" or ")
    }

    fn moment(&self) -> String {
        let turn = match self.trigger {
            Trigger::At(time) => return format!("at {}", time + self.after),
            Trigger::Turn(turn) => format!("turn {turn}"),
            Trigger::EachTurn => "a turn".to_owned(),
        };
        match self.after.as_secs_f64() {
            0.0 => format!("in {turn}"),
            seconds => format!("{seconds} s after {turn} begins"),
        }
    }
}
