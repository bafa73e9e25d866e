//! Finding scenario files, and reading them with changes from the command line.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{
    Scenario, ScenarioError,
    document::{Files, Layers, Node, Value, parse_override},
};

/// Reads scenarios, with the same keys changed in each.
#[derive(Debug, Clone, Default)]
pub struct Loader {
    files: Files,
    overrides: Vec<Node>,
}

impl Loader {
    /// Reads from disk and changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks `find` for each file before the disk, for scenarios that are built into a program.
    pub fn with_embedded(self, find: fn(&Path) -> Option<&'static [u8]>) -> Self {
        Self { files: Files::Embedded(find), ..self }
    }

    /// Sets a dotted key, as in `hardware.battery.voltage=7.8 V`. The value needs no quotes.
    pub fn set(self, key_equals_value: &str) -> Result<Self, ScenarioError> {
        self.set_by("--set", key_equals_value)
    }

    /// The same, for a change that errors put down to another flag.
    pub(crate) fn set_by(mut self, flag: &str, change: &str) -> Result<Self, ScenarioError> {
        self.overrides.push(parse_override(flag, change)?);
        Ok(self)
    }

    /// The text of each change so far.
    pub(crate) fn changes(&self) -> Vec<String> {
        let sources = self.overrides.iter().filter_map(|change| change.origin.source.as_ref());
        sources.map(|source| source.text.inner().clone()).collect()
    }

    pub(crate) fn files(&self) -> Files {
        self.files
    }

    /// Reads a file, and the files that it extends.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scenario, ScenarioError> {
        let mut layers = Layers::new(self.files);
        layers.add_file(path.as_ref())?;
        self.finish(&path.as_ref().display().to_string(), layers)
    }

    /// Reads TOML text, which errors and results call `name`.
    pub fn parse(&self, name: &str, text: &str) -> Result<Scenario, ScenarioError> {
        let mut layers = Layers::new(self.files);
        layers.add_text(name, Path::new(""), text.to_owned())?;
        self.finish(name, layers)
    }

    /// The scenario that only looks at a trace of a console. Each of `pins` is a pin and its signal,
    /// such as `("a0", "D3")`, and wins over the file `pin_map`.
    pub fn load_trace(
        &self,
        trace: &Path,
        pin_map: Option<&Path>,
        pins: &[(String, String)],
    ) -> Result<Scenario, ScenarioError> {
        let plain = |text: &str| Node::plain("", Value::Text(text.to_owned()));
        let table = |entries: Vec<(&str, Node)>| {
            let entries = entries.into_iter().map(|(key, node)| (key.to_owned(), node));
            Node::table(Default::default(), entries)
        };
        let name = trace.display().to_string();
        // A name with no dot or slash would be taken for a built-in program's.
        let program =
            if name.contains('.') { trace.to_owned() } else { Path::new(".").join(trace) };
        let pins = pins
            .iter()
            .map(|(pin, signal)| (pin.as_str(), Node::plain(pin, Value::Untyped(signal.clone()))));
        let mut firmware =
            vec![("program", plain(&program.to_string_lossy())), ("pins", table(pins.collect()))];
        firmware.extend(pin_map.map(|path| ("pin_map", plain(&path.to_string_lossy()))));
        let mut layers = Layers::new(self.files);
        layers.add(table(vec![("rig", plain("console")), ("firmware", table(firmware))]))?;
        self.finish(&name, layers)
    }

    fn finish(&self, name: &str, mut layers: Layers) -> Result<Scenario, ScenarioError> {
        self.overrides.iter().try_for_each(|change| layers.add(change.clone()))?;
        let read = layers.paths.clone();
        Scenario::read(name, &layers.finish(), self.files, read)
    }
}

/// The file itself; or a folder's `.toml` files at any depth, in order of name. Names that
/// start with `_` are there to be extended, and those with `.` are hidden.
pub(crate) fn find(path: &Path) -> Vec<Result<PathBuf, ScenarioError>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_skipped =
        |entry: &walkdir::DirEntry| entry.file_name().to_string_lossy().starts_with(['_', '.']);
    let is_toml =
        |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let found: Vec<_> = walk
        .filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry))
        .filter(|entry| {
            entry
                .as_ref()
                .map_or(true, |entry| entry.file_type().is_file() && is_toml(entry.path()))
        })
        .map(|entry| entry.map(walkdir::DirEntry::into_path).map_err(ScenarioError::new))
        .collect();
    if found.is_empty() {
        let message = format!(
            "no scenario found in {}: it has no .toml file but those named _*",
            path.display()
        );
        return vec![Err(ScenarioError::new(message))];
    }
    found
}
