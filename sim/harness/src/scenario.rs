//! The public face of a scenario, for tests of your own firmware.

use std::{fmt::Display, path::Path, time::Duration};

use boardbench_core::firmware::Watchdog;
use boardbench_firmware::{console, gantry::Settings};
use boardbench_hal::nxt::Nxt;

use crate::{RIGS, RunResult, ScenarioError, Seeds, SimulatedBrick, SimulatedConsole};

const FIRMWARE_TIMEOUT: Duration = Duration::from_secs(10);

/// A scenario that has been read and validated: a machine, its firmware, an opponent, faults and
/// expectations. It is cheap to clone, and can be sent to other threads.
#[derive(Debug, Clone)]
pub struct Scenario(pub(crate) boardbench_core::Scenario);

impl Scenario {
    /// Reads a scenario file and the files that it extends. To override keys, use a
    /// [`Loader`](crate::Loader).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        boardbench_core::Loader::new(RIGS).load(path).map(Self)
    }

    /// Reads a scenario from TOML text. Its relative paths start from the working directory.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        boardbench_core::Loader::new(RIGS).parse("scenario", text).map(Self)
    }

    /// A JSON Schema (draft-07) of scenario files, and of the partial files that they extend.
    ///
    /// The schema checks each key and the type of its value. Ranges, and anything that depends on
    /// another key or file, are checked only when a scenario is loaded.
    ///
    /// ```
    /// let schema = boardbench_harness::Scenario::schema();
    /// let pitch = &schema["properties"]["hardware"]["properties"]["board"]["properties"]["pitch"];
    /// assert_eq!(pitch["default"], "16 mm");
    /// ```
    pub fn schema() -> serde_json::Value {
        boardbench_core::Loader::new(RIGS).reference().json_schema()
    }

    /// The path that the scenario was loaded from, or the name that its text was parsed under.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// The scenario's description, from its `about` key.
    pub fn about(&self) -> &str {
        self.0.about()
    }

    /// The seeds that a [`Suite`](crate::Suite) runs this scenario on.
    pub fn seeds(&self) -> Seeds {
        self.0.seeds()
    }

    /// Replaces the scenario's seeds.
    pub fn with_seeds(self, seeds: Seeds) -> Self {
        Self(self.0.with_seeds(seeds))
    }

    /// Every setting, with the defaults filled in, laid out as in a scenario file.
    pub fn settings(&self) -> serde_json::Value {
        self.0.settings()
    }

    /// Runs the scenario to its end with this seed, and checks its expectations.
    pub fn run(&self, seed: u64) -> RunResult {
        self.0.run(seed)
    }

    /// Runs your own firmware on the gantry, in place of the scenario's `program`.
    ///
    /// `firmware` is called once for each run, with the brick and the built-in firmware's settings.
    /// If it panics, returns an error or [hangs](Self::with_firmware_timeout), the run has the
    /// violation `firmware-fault`.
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
    /// Panics if the scenario's rig is not the gantry.
    pub fn with_gantry_firmware<F, E>(
        self,
        firmware: impl Fn(Nxt<SimulatedBrick>, Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: Display,
    {
        let changed = boardbench_gantry::with_firmware(&self.0, firmware);
        Self::watched(changed.unwrap_or_else(|error| panic!("{error}")))
    }

    /// Runs your own firmware on the console, in place of the scenario's `program`.
    ///
    /// `firmware` is called once for each run, with the console's pins and processor, and the
    /// built-in program's settings. If it panics, returns an error or
    /// [hangs](Self::with_firmware_timeout), the run has the violation `firmware-fault`.
    ///
    /// # Panics
    /// Panics if the scenario's rig is not the console.
    pub fn with_console_firmware<F, E>(
        self,
        firmware: impl Fn(SimulatedConsole, console::Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: Display,
    {
        let changed = boardbench_console::with_firmware(&self.0, firmware);
        Self::watched(changed.unwrap_or_else(|| panic!("{} is not a console", self.name())))
    }

    /// Sets the real time for which your own firmware may run without awaiting anything, which is
    /// 10 s by default. After that it counts as hung.
    ///
    /// Nothing can stop such a loop, so its thread runs on until the process ends. While it does,
    /// this scenario's other seeds fail at once.
    pub fn with_firmware_timeout(mut self, timeout: Duration) -> Self {
        self.0.watchdog = Some(Watchdog::new(timeout));
        self
    }

    /// New firmware gets a new watchdog, so that it is not blamed for the old one's hang.
    fn watched(scenario: boardbench_core::Scenario) -> Self {
        let timeout = scenario.watchdog.as_ref().map_or(FIRMWARE_TIMEOUT, Watchdog::timeout);
        Self(scenario).with_firmware_timeout(timeout)
    }
}

#[cfg(feature = "internal")]
impl AsRef<boardbench_core::Scenario> for Scenario {
    fn as_ref(&self) -> &boardbench_core::Scenario {
        &self.0
    }
}

#[cfg(feature = "internal")]
impl From<boardbench_core::Scenario> for Scenario {
    fn from(scenario: boardbench_core::Scenario) -> Self {
        Self(scenario)
    }
}
