//! A scenario: a machine, its firmware, an opponent, faults, and what must hold.

mod by_hand;
mod fault_check;
mod fault_clock;
mod faults;
mod keys;
mod loader;
mod repeat;
mod script;
mod seeds;
mod sharing;
mod steps;

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use boardbench_firmware::{console, gantry::Settings};
use boardbench_hal::nxt::Nxt;
use boardbench_units::{Time, within};

pub(crate) use by_hand::TimedInput;
pub(crate) use fault_check::{FaultCheck, FaultProgress};
pub(crate) use fault_clock::FaultClock;
use faults::PlannedFault;
pub(crate) use keys::{fault_section, script_section, sections};
pub use loader::Loader;
pub(crate) use loader::find;
pub(crate) use repeat::{Incident, Trouble, seen_from};
pub(crate) use script::Script;
pub use seeds::Seeds;
pub(crate) use sharing::share_of;
use steps::Step;

use crate::{
    Outcome, RunResult, ScenarioError, SimulatedBrick, SimulatedConsole, Simulation,
    console::ConsoleRig,
    document::{Files, Node},
    expect::{Expectations, OverallExpectations},
    gantry::GantryRig,
    limits,
    rig::Rig,
};

/// A scenario that has been read and checked. Clones are cheap, and can go to other threads.
#[derive(Clone)]
pub struct Scenario {
    rig: AnyRig,
    seeds: Seeds,
    /// The same, but of all shards together.
    pub(crate) all_seeds: Seeds,
    pub(crate) plan: Arc<Plan>,
}

#[derive(Clone)]
enum AnyRig {
    Gantry(Arc<GantryRig>),
    Console(Arc<ConsoleRig>),
}

/// The parts that every rig has alike.
pub(crate) struct Plan {
    name: String,
    about: String,
    pub written: serde_json::Map<String, serde_json::Value>,
    pub faults: Vec<PlannedFault>,
    pub steps: Vec<Step>,
    pub expectations: Expectations,
    pub overall: OverallExpectations,
    pub is_by_hand: bool,
    /// Its own file, and those that it extends.
    files: Vec<PathBuf>,
}

impl Scenario {
    /// Reads a file, and the files that it extends. [`Loader`] can also change keys.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        Loader::new().load(path)
    }

    /// Reads TOML text. Paths in it start from the working folder.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        Loader::new().parse("scenario", text)
    }

    fn read(
        name: &str,
        root: &Node,
        files: Files,
        read: Vec<PathBuf>,
    ) -> Result<Self, ScenarioError> {
        root.only(&keys::KEYS.names())?;
        let Some(kind) = root.get("rig") else {
            return Err(root.error(
                "the key `rig` is missing; start the file with rig = \"gantry\" or \"console\"",
            ));
        };
        let rig = match kind.one_of("rig", &keys::RIGS)? {
            "gantry" => AnyRig::Gantry(Arc::new(GantryRig::read(root, files)?)),
            _ => AnyRig::Console(Arc::new(ConsoleRig::read(root, files)?)),
        };
        let expect = root.section("expect");
        let plan = Plan {
            name: name.to_owned(),
            is_by_hand: false,
            files: read,
            about: root.read_key("about")?.unwrap_or_default(),
            faults: faults::read_all(root, rig.get())?,
            steps: steps::read_all(root, rig.get())?,
            expectations: Expectations::read_final(&expect, rig.get())?,
            overall: OverallExpectations::read(&expect, rig.get())?,
            written: root.without(&["about", "seed", "seeds"])?.read()?,
        };
        let seeds = Seeds::read(root)?;
        Ok(Self { rig, seeds, all_seeds: seeds, plan: Arc::new(plan) })
    }

    /// Its path.
    pub fn name(&self) -> &str {
        &self.plan.name
    }

    /// What it says of itself.
    pub fn about(&self) -> &str {
        &self.plan.about
    }

    /// Every file that it was read from, its firmware's too.
    pub fn files(&self) -> Vec<PathBuf> {
        [self.plan.files.clone(), self.rig().files()].concat()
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
        let AnyRig::Console(rig) = &self.rig else { return None };
        rig.trace_path()
    }

    /// The seeds that it asks for.
    pub fn seeds(&self) -> Seeds {
        self.seeds
    }

    /// The same scenario, on other seeds.
    pub fn with_seeds(self, seeds: Seeds) -> Self {
        Self { seeds, all_seeds: seeds, ..self }
    }

    /// The same scenario, with your own firmware on the gantry in place of its `program`.
    ///
    /// `firmware` is called once for each run, with the brick and the built-in program's settings.
    /// A panic or an error is the violation `firmware-fault`.
    ///
    /// ```
    /// use boardbench_hal::{Note, nxt::Error};
    /// use boardbench_harness::{Outcome, Scenario};
    ///
    /// let scenario = Scenario::parse("rig = 'gantry'\nhardware.preset = 'ideal'")?
    ///     .with_gantry_firmware(async |nxt, _| -> Result<(), Error> {
    ///         nxt.note(Note::GaveUp("not written yet")).await
    ///     });
    /// assert_eq!(scenario.run(1).outcome, Outcome::GaveUp);
    /// # Ok::<(), boardbench_harness::ScenarioError>(())
    /// ```
    ///
    /// # Panics
    /// If the scenario is of another rig.
    pub fn with_gantry_firmware<F, E>(
        self,
        firmware: impl Fn(Nxt<SimulatedBrick>, Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: Display,
    {
        let AnyRig::Gantry(rig) = &self.rig else { panic!("{} is not a gantry", self.name()) };
        Self { rig: AnyRig::Gantry(Arc::new(rig.with_firmware(firmware))), ..self }
    }

    /// The same for the console, whose firmware is given the pins and the processor.
    ///
    /// # Panics
    /// If the scenario is of another rig.
    pub fn with_console_firmware<F, E>(
        self,
        firmware: impl Fn(SimulatedConsole, console::Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: Display,
    {
        let AnyRig::Console(rig) = &self.rig else { panic!("{} is not a console", self.name()) };
        Self { rig: AnyRig::Console(Arc::new(rig.with_firmware(firmware))), ..self }
    }

    /// Every setting, defaults included, laid out as in a scenario file.
    pub fn settings(&self) -> serde_json::Value {
        let mut settings = self.plan.written.clone();
        settings.insert("about".into(), self.about().into());
        settings.insert("seeds".into(), self.seeds.to_string().into());
        settings.extend(self.rig().settings());
        settings.into()
    }

    /// One table, as its files and `--set` have it.
    pub(crate) fn written(&self, table: &str) -> &serde_json::Value {
        self.plan.written.get(table).unwrap_or(&serde_json::Value::Null)
    }

    /// Runs one seed to its end.
    pub fn run(&self, seed: u64) -> RunResult {
        Simulation::new(self, seed).finish()
    }

    /// The same with another gantry, made from its own.
    pub(crate) fn with_gantry(
        &self,
        change: impl FnOnce(&GantryRig) -> GantryRig,
    ) -> Result<Self, ScenarioError> {
        Ok(Self { rig: AnyRig::Gantry(Arc::new(change(self.gantry()?))), ..self.clone() })
    }

    pub(crate) fn gantry(&self) -> Result<&GantryRig, ScenarioError> {
        match &self.rig {
            AnyRig::Gantry(rig) => Ok(rig),
            AnyRig::Console(_) => {
                Err(ScenarioError::new(format!("{} is a console, which has no NXT", self.name())))
            }
        }
    }

    pub(crate) fn rig(&self) -> &dyn Rig {
        self.rig.get()
    }
}

impl Plan {
    /// `[expect]`, and each step's.
    fn all_expectations(&self) -> impl Iterator<Item = &Expectations> {
        let of_steps = self.steps.iter().filter_map(|step| match step {
            Step::Expect(expectations) => Some(expectations),
            _ => None,
        });
        of_steps.chain([&self.expectations])
    }

    /// The texts that its expectations look for, on the screen or in the debug stream.
    pub(crate) fn sought_texts(&self) -> impl Iterator<Item = &String> {
        self.all_expectations().flat_map(Expectations::texts)
    }

    /// Whether it says for itself if the firmware may give up.
    pub(crate) fn judges_giving_up(&self) -> bool {
        let asks_for_it = |step: &Step| match step {
            Step::WaitFor { event, .. } => *event == "gave-up",
            Step::Expect(expectations) => expectations.accepts(Outcome::GaveUp),
            _ => false,
        };
        self.expectations.has_outcome() || self.steps.iter().any(asks_for_it)
    }
}

impl AnyRig {
    fn get(&self) -> &dyn Rig {
        match self {
            Self::Gantry(rig) => rig.as_ref(),
            Self::Console(rig) => rig.as_ref(),
        }
    }
}

impl std::fmt::Debug for Scenario {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scenario").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// A time in a fault or a step.
fn read_duration(table: &Node, key: &'static str) -> Result<Option<Duration>, ScenarioError> {
    let Some(time) = table.read_key::<Time>(key)? else { return Ok(None) };
    within(key, time, 0.0..=limits::TIME.as_secs_f64()).map_err(|error| table.blame(error))?;
    Ok(Some(time.duration()))
}
