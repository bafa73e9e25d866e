//! A scenario: a machine, its firmware, an opponent, faults, and what is expected.

mod by_hand;
mod fault_check;
mod faults;
mod keys;
mod loader;
mod repeat;
mod save;
mod sharding;
mod standalone;
mod steps;

use std::{
    any::Any,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use boardbench_config::{Files, Node, ScenarioError};
use boardbench_units::{Time, within};

pub use self::{
    fault_check::FaultCheck,
    keys::{fault_section, script_section},
    loader::Loader,
};
pub(crate) use self::{
    faults::{PlannedFault, Trigger},
    save::TimedInput,
    steps::Step,
};
use crate::{
    Outcome, OverallExpectations, Rig, RigKind, Seeds, Tables, Vocabulary, expect::Expectations,
    firmware::Watchdog, limits,
};

/// A scenario that has been read and checked. Clones are cheap, and can go to other threads.
#[derive(Clone)]
pub struct Scenario {
    rig: Arc<dyn Rig>,
    seeds: Seeds,
    /// The seeds of all the shards together.
    pub(crate) all_seeds: Seeds,
    pub(crate) plan: Arc<Plan>,
    /// Only a user's own Rust firmware needs one.
    pub watchdog: Option<Watchdog>,
}

/// The parts of a scenario that are common to all rigs.
pub(crate) struct Plan {
    name: String,
    about: String,
    pub written: Tables,
    pub faults: Vec<PlannedFault>,
    pub steps: Vec<Step>,
    pub expectations: Expectations,
    pub overall: OverallExpectations,
    pub is_by_hand: bool,
    /// Its own file, and those that it extends.
    files: Vec<PathBuf>,
}

impl Scenario {
    fn read(
        name: &str,
        root: &Node,
        files: Files,
        read: Vec<PathBuf>,
        rigs: &[RigKind],
    ) -> Result<Self, ScenarioError> {
        let rig = (keys::choose_rig(root, rigs)?.read)(root, files)?;
        let expect = root.section("expect");
        let plan = Plan {
            name: name.to_owned(),
            is_by_hand: false,
            files: read,
            about: root.read_key("about")?.unwrap_or_default(),
            faults: faults::read_all(root, rig.as_ref())?,
            steps: steps::read_all(root, rig.as_ref())?,
            expectations: Expectations::read_final(&expect, rig.as_ref())?,
            overall: OverallExpectations::read(&expect, rig.as_ref())?,
            written: root.without(&["about", "seed", "seeds"])?.read()?,
        };
        let seeds = Seeds::read(root)?;
        Ok(Self { rig, seeds, all_seeds: seeds, plan: Arc::new(plan), watchdog: None })
    }

    /// The path that it was loaded from, or the name that its text was parsed under.
    pub fn name(&self) -> &str {
        &self.plan.name
    }

    /// Its description, from the `about` key.
    pub fn about(&self) -> &str {
        &self.plan.about
    }

    /// Every file that it was read from, including its firmware's.
    pub fn files(&self) -> Vec<PathBuf> {
        [self.plan.files.clone(), self.rig().used_files().files].concat()
    }

    /// Each outside program that its runs start, and each device that they talk to, in words.
    /// A run with any of these may depend on more than its files and its seed.
    pub fn outside_programs(&self) -> Vec<String> {
        self.rig().outside_programs()
    }

    /// Each kind of fault that its rig has, as a `[[fault]]` table with its defaults.
    pub fn fault_kinds(&self) -> Vec<serde_json::Value> {
        faults::defaults(self.rig())
    }

    /// The trace that it reads in place of running firmware.
    pub fn trace(&self) -> Option<&Path> {
        self.rig.trace()
    }

    /// The seeds that it asks for.
    pub fn seeds(&self) -> Seeds {
        self.seeds
    }

    /// Replaces its seeds.
    pub fn with_seeds(self, seeds: Seeds) -> Self {
        Self { seeds, all_seeds: seeds, ..self }
    }

    /// Every setting, defaults included, laid out as in a scenario file.
    pub fn settings(&self) -> serde_json::Value {
        let mut settings = self.plan.written.clone();
        settings.insert("about".into(), self.about().into());
        settings.insert("seeds".into(), self.seeds.to_string().into());
        settings.extend(self.rig().settings());
        settings.into()
    }

    /// Its tables as they were written in its files and by `--set`, without defaults.
    pub fn written(&self) -> &Tables {
        &self.plan.written
    }

    /// Its `[expect.overall]`.
    pub fn overall(&self) -> &OverallExpectations {
        &self.plan.overall
    }

    /// Its machine, firmware and human.
    pub fn rig(&self) -> &dyn Rig {
        self.rig.as_ref()
    }

    /// The names that its rig knows.
    pub fn vocabulary(&self) -> &'static Vocabulary {
        self.rig.vocabulary()
    }

    /// Its rig, if that is of this type.
    pub fn rig_as<R: Rig>(&self) -> Option<&R> {
        (self.rig() as &dyn Any).downcast_ref()
    }

    /// Calls `run`, which simulates this scenario, under its watchdog if it has one.
    pub fn watched<T: Send + 'static>(
        &self,
        run: impl Fn(&Self) -> T + Send + Sync + 'static,
    ) -> T {
        let Some(watchdog) = &self.watchdog else { return run(self) };
        let scenario = self.clone();
        watchdog.run(move || run(&scenario))
    }

    /// A copy with its rig replaced by another of the same kind.
    pub fn with_rig(&self, rig: impl Rig) -> Self {
        Self { rig: Arc::new(rig), ..self.clone() }
    }
}

impl Plan {
    /// The expectations of each step, and then those of `[expect]`.
    fn all_expectations(&self) -> impl Iterator<Item = &Expectations> {
        let of_steps = self.steps.iter().filter_map(|step| match step {
            Step::Expect(expectations) => Some(expectations),
            _ => None,
        });
        of_steps.chain([&self.expectations])
    }

    /// The texts that its expectations look for, on the screen or in the debug stream.
    pub(crate) fn expected_texts(&self) -> impl Iterator<Item = &String> {
        self.all_expectations().flat_map(Expectations::texts)
    }

    /// Whether the scenario has its own expectation on giving up, which replaces the default one.
    pub(crate) fn judges_giving_up(&self) -> bool {
        let asks_for_it = |step: &Step| match step {
            Step::WaitFor { event, .. } => *event == "gave-up",
            Step::Expect(expectations) => expectations.accepts(Outcome::GaveUp),
            _ => false,
        };
        self.expectations.has_outcome() || self.steps.iter().any(asks_for_it)
    }
}

impl std::fmt::Debug for Scenario {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scenario").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// Reads a duration in a fault or a step.
fn read_duration(table: &Node, key: &'static str) -> Result<Option<Duration>, ScenarioError> {
    let Some(time) = table.read_key::<Time>(key)? else { return Ok(None) };
    within(key, time, 0.0..=limits::TIME.as_secs_f64()).map_err(|error| table.blame(error))?;
    Ok(Some(time.duration()))
}
