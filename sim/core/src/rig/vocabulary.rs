//! The names that mean something on a rig.

use boardbench_config::{Field, Keys};

use crate::{Key, Metric, Outcome, ViolationKind};

/// The names that a rig's scenarios may use. A scenario that uses another rig's is refused.
pub struct Vocabulary {
    /// The value of `rig` that chooses it.
    pub name: &'static str,
    /// Its metrics, which end with [the counts of its faults](Metric::with_fault_counts).
    pub metrics: Vec<Metric>,
    /// Its kinds of fault.
    pub faults: &'static [&'static str],
    /// The actions that a step may take.
    pub actions: &'static [&'static str],
    /// Describes those of the actions that only this rig has.
    pub own_actions: Keys,
    /// The keys that a step may press.
    pub keys: &'static [Key],
    /// The events that a step may wait for.
    pub events: &'static [&'static str],
    /// The ways in which a run can end.
    pub outcomes: &'static [Outcome],
    /// The violations that its referee knows.
    pub violations: &'static [ViolationKind],
    /// The fields of `turn.N` in expectations.
    pub turn_fields: &'static [&'static str],
    /// Describes the expectations that only this rig has.
    pub checks: fn() -> Vec<Field>,
    /// An example of each kind of rig-specific expectation key, to suggest for a misspelt one.
    pub check_examples: Vec<&'static str>,
}
