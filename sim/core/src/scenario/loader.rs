//! Reading scenarios, with changes from the command line.

use std::path::Path;

use boardbench_config::{Example, Files, Layers, Node, Reference, ScenarioError, parse_override};

use super::keys;
use crate::{RigKind, Scenario};

/// A newcomer is likely to give a file of one of these kinds in the place of a scenario.
const PROGRAM_ENDINGS: [&str; 8] = ["c", "nxc", "rxe", "rbt", "py", "ino", "elf", "hex"];

/// Reads scenarios, with the same keys changed in each.
#[derive(Debug, Clone)]
pub struct Loader {
    rigs: &'static [RigKind],
    files: Files,
    overrides: Vec<Node>,
}

impl Loader {
    /// Creates a loader that knows these rigs, reads from disk and overrides nothing.
    pub fn new(rigs: &'static [RigKind]) -> Self {
        Self { rigs, files: Files::Disk, overrides: Vec::new() }
    }

    /// The rigs that it knows.
    pub fn rigs(&self) -> &'static [RigKind] {
        self.rigs
    }

    /// Asks `find` for each file before the disk, for scenarios that are built into a program.
    pub fn with_embedded(self, find: fn(&Path) -> Option<&'static [u8]>) -> Self {
        Self { files: Files::Embedded(find), ..self }
    }

    /// Sets a dotted key, as in `hardware.battery.voltage=7.8 V`. The value needs no quotes.
    pub fn set(self, key_equals_value: &str) -> Result<Self, ScenarioError> {
        self.set_by("--set", key_equals_value)
    }

    /// Like [`Self::set`], but errors name `flag` in place of `--set`.
    pub fn set_by(mut self, flag: &str, change: &str) -> Result<Self, ScenarioError> {
        self.overrides.push(parse_override(flag, change)?);
        Ok(self)
    }

    /// The text of each change so far.
    pub fn changes(&self) -> Vec<String> {
        let sources = self.overrides.iter().filter_map(|change| change.origin.source.as_ref());
        sources.map(|source| source.text.inner().clone()).collect()
    }

    /// Where it reads files from.
    pub fn files(&self) -> Files {
        self.files
    }

    /// Reads a file, and the files that it extends.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scenario, ScenarioError> {
        let (path, mut layers) = (path.as_ref(), self.layers());
        let name = path.display().to_string();
        let ending = path.extension().unwrap_or_default();
        if PROGRAM_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)) {
            let program = match ending.to_ascii_lowercase().to_str() {
                Some("rbt") => "as its firmware.program the .rxe file that NXT-G makes".to_owned(),
                Some("ino") => {
                    "as its firmware.program the .elf file that the Arduino IDE makes".to_owned()
                }
                _ => format!("firmware.program = {name:?}"),
            };
            return Err(ScenarioError::new(format!(
                "{name} is a program, and this needs a scenario: a .toml file that gives a `rig`, and has \
{program}. `boardbench init` writes some to start from"
            )));
        }
        layers.add_file(path)?;
        self.finish(&name, layers)
    }

    /// Reads TOML text, which errors and results call `name`.
    pub fn parse(&self, name: &str, text: &str) -> Result<Scenario, ScenarioError> {
        let mut layers = self.layers();
        layers.add_text(name, Path::new(""), text.to_owned())?;
        self.finish(name, layers)
    }

    /// Reads a scenario that a program has put together, which errors and results call `name`.
    pub fn read(&self, name: &str, root: Node) -> Result<Scenario, ScenarioError> {
        let mut layers = self.layers();
        layers.add(root)?;
        self.finish(name, layers)
    }

    /// Every key of every rig, with its default and its range.
    pub fn reference(&self) -> Reference {
        let load = |text: &str, change: Option<&str>| {
            let mut layers = self.layers();
            layers.add_text("", Path::new(""), text.to_owned())?;
            let mut loader = Self::new(self.rigs)
                .with_embedded(keys::choose_rig(&layers.finish(), self.rigs)?.example_files);
            if let Some(change) = change {
                loader = loader.set(change)?;
            }
            let example = loader.parse("", text)?;
            Ok(Example { all: example.settings(), written: example.written().clone().into() })
        };
        Reference::new(keys::sections(self.rigs), &load)
    }

    fn layers(&self) -> Layers {
        let of_rigs = self.rigs.iter().flat_map(|rig| rig.synonyms).copied();
        Layers::new(self.files, [["seed", "seeds"]].into_iter().chain(of_rigs).collect())
    }

    fn finish(&self, name: &str, mut layers: Layers) -> Result<Scenario, ScenarioError> {
        for change in &self.overrides {
            layers.add(change.clone())?;
        }
        let read = layers.paths.clone();
        Scenario::read(name, &layers.finish(), self.files, read, self.rigs)
    }
}
