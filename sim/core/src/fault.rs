//! The parts of a fault that are common to all rigs.

use std::{any::Any, sync::Arc, time::Duration};

use boardbench_hal::Instant;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A fault of any rig. Only that rig knows what it does.
#[derive(Debug, Clone)]
pub struct Fault {
    kind: &'static str,
    table: Arc<Value>,
    own: Arc<dyn Any + Send + Sync>,
}

impl Fault {
    /// Wraps a variant of a rig's own enum of faults, which converts to the name of its kind.
    pub fn new<F>(fault: F) -> Self
    where
        F: Serialize + Send + Sync + 'static,
        for<'a> &'a F: Into<&'static str>,
    {
        let kind = (&fault).into();
        let mut table = json!(fault)[kind].take();
        table["kind"] = kind.into();
        Self { kind, table: Arc::new(table), own: Arc::new(fault) }
    }

    /// The name of its kind, as a scenario writes it.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// The rig's own value for this fault, if it has the type `F`.
    pub fn downcast<F: 'static>(&self) -> Option<&F> {
        self.own.downcast_ref()
    }

    /// Its kind and settings, as the table that a scenario would have.
    pub(crate) fn table(&self) -> Value {
        Value::clone(&self.table)
    }
}

impl PartialEq for Fault {
    fn eq(&self, other: &Self) -> bool {
        self.table == other.table
    }
}

/// One occurrence of a fault in a run.
#[derive(Debug, Clone)]
pub struct Occurrence {
    /// What went wrong.
    pub fault: Fault,
    /// When it began.
    pub at: Instant,
    /// How long it lasted, if it ever ended.
    pub lasts: Option<Duration>,
}

/// The faults that a run had to cope with. Only a run that failed keeps them.
#[derive(Debug, Clone, Default)]
pub(crate) struct FaultHistory {
    /// The occurrences of its `[[fault]]` tables, in order.
    pub injected: Vec<Occurrence>,
    /// The faults that arose from the physics, without being injected.
    pub natural: Vec<Occurrence>,
    /// When each turn first began. A second game counts from 1 again.
    pub turns: Vec<(u32, Instant)>,
}

/// How far a `[[fault]]` table got in a run, or in any of several.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FaultProgress {
    /// The run ended before the fault was due.
    NotDue,
    /// The fault was due, but its `chance` never came up.
    Spared,
    /// It happened at least once.
    #[serde(rename = "struck")]
    Occurred,
}
