//! Whether a scenario's faults happened at all. One that never did has tested nothing.

use serde::{Deserialize, Serialize};

use super::{
    Plan,
    faults::{Cue, PlannedFault},
};
use crate::Expectation;

/// How far a `[[fault]]` table got in a run, or in any of several.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FaultProgress {
    /// Its moment never came.
    NotDue,
    /// Its moment came, and it lost every draw of its `chance`.
    Spared,
    Struck,
}

/// The furthest that each of a scenario's faults has got, over the runs so far.
pub(crate) struct FaultCheck<'a>(Vec<(&'a PlannedFault, FaultProgress)>);

impl<'a> FaultCheck<'a> {
    pub(crate) fn new<'r>(plan: &'a Plan, runs: impl Iterator<Item = &'r [FaultProgress]>) -> Self {
        let mut check =
            Self(plan.faults.iter().map(|fault| (fault, FaultProgress::NotDue)).collect());
        for run in runs {
            check.add(run);
        }
        check
    }

    pub(crate) fn add(&mut self, run: &[FaultProgress]) {
        for ((_, furthest), &progress) in self.0.iter_mut().zip(run) {
            *furthest = progress.max(*furthest);
        }
    }

    /// Each fault that got this far and no further, with its number from 1.
    fn stuck_at(&self, progress: FaultProgress) -> impl Iterator<Item = (usize, &'a PlannedFault)> {
        let stuck = (1..).zip(&self.0).filter(move |(_, (_, furthest))| *furthest == progress);
        stuck.map(|(number, &(fault, _))| (number, fault))
    }

    /// One for each fault whose moment never came.
    pub(crate) fn failures(&self) -> Vec<Expectation> {
        let failure = |(number, fault): (usize, &PlannedFault)| {
            Expectation::unmet(
                format!("fault.{number}"),
                format!("{} {}", fault.kinds(), fault.moment()),
                "no such fault: its moment came on none of the seeds".to_owned(),
            )
        };
        self.stuck_at(FaultProgress::NotDue).map(failure).collect()
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let warning = |(number, fault): (usize, &PlannedFault)| {
            format!(
                "fault {number}, {}, never struck: it lost every draw of its `chance`",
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
        let turn = match self.cue {
            Cue::At(time) => return format!("at {}", time + self.after),
            Cue::Turn(turn) => format!("turn {turn}"),
            Cue::EachTurn => "a turn".to_owned(),
        };
        match self.after.as_secs_f64() {
            0.0 => format!("in {turn}"),
            seconds => format!("{seconds} s after {turn} begins"),
        }
    }
}
