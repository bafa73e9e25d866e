//! A scenario, as a test of your own firmware uses it.

use std::{fmt::Display, path::Path};

use boardbench_firmware::{console, gantry::Settings};
use boardbench_hal::nxt::Nxt;

use crate::{RIGS, RunResult, ScenarioError, Seeds, SimulatedBrick, SimulatedConsole};

/// A scenario that has been read and checked. Clones are cheap, and can go to other threads.
#[derive(Debug, Clone)]
pub struct Scenario(pub(crate) boardbench_core::Scenario);

impl Scenario {
    /// Reads a file, and the files that it extends. A [`Loader`](crate::Loader) can also change keys.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        boardbench_core::Loader::new(RIGS).load(path).map(Self)
    }

    /// Reads TOML text. Paths in it start from the working folder.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        boardbench_core::Loader::new(RIGS).parse("scenario", text).map(Self)
    }

    /// A JSON Schema (draft-07) of scenario files, and of the partial files that they extend.
    ///
    /// It knows each key and the form of its value. Ranges, and what depends on another key or
    /// file, are left to loading.
    ///
    /// ```
    /// let schema = boardbench_harness::Scenario::schema();
    /// let pitch = &schema["properties"]["hardware"]["properties"]["board"]["properties"]["pitch"];
    /// assert_eq!(pitch["default"], "16 mm");
    /// ```
    pub fn schema() -> serde_json::Value {
        boardbench_core::Loader::new(RIGS).reference().json_schema()
    }

    /// Its path.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// What it says about itself.
    pub fn about(&self) -> &str {
        self.0.about()
    }

    /// The seeds that it asks for.
    pub fn seeds(&self) -> Seeds {
        self.0.seeds()
    }

    /// The same scenario, on other seeds.
    pub fn with_seeds(self, seeds: Seeds) -> Self {
        Self(self.0.with_seeds(seeds))
    }

    /// Every setting, with the defaults filled in, laid out as in a scenario file.
    pub fn settings(&self) -> serde_json::Value {
        self.0.settings()
    }

    /// Runs one seed to its end.
    pub fn run(&self, seed: u64) -> RunResult {
        self.0.run(seed)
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
        Self(
            boardbench_gantry::with_firmware(&self.0, firmware)
                .unwrap_or_else(|error| panic!("{error}")),
        )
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
        let changed = boardbench_console::with_firmware(&self.0, firmware);
        Self(changed.unwrap_or_else(|| panic!("{} is not a console", self.name())))
    }
}

/// For the `boardbench` command. The type that this leads to may change in any release.
impl AsRef<boardbench_core::Scenario> for Scenario {
    fn as_ref(&self) -> &boardbench_core::Scenario {
        &self.0
    }
}

/// For the `boardbench` command, likewise.
impl From<boardbench_core::Scenario> for Scenario {
    fn from(scenario: boardbench_core::Scenario) -> Self {
        Self(scenario)
    }
}
