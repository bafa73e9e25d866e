//! The keys of `[firmware]` that describe a Python script.

use std::{
    path::{self, Path, PathBuf},
    process::Command,
};

use boardbench_config::{
    Files, Form, Keys, Node, ReadError, ScenarioError, UsedFiles, decode, keys, limits::FILE_BYTES,
    of,
};
use serde_json::{Map, Value, json};

use super::{
    launcher::Launcher,
    source::{imports, python_constants},
};
use crate::{LinkError, Wire, command_line, on_path};

/// The names that Python has on the PATH, in the order of preference.
const PYTHONS: [&str; 2] = ["python3", "python"];
/// The most of a script's own modules that are looked into.
const MODULES_MAX: usize = 256;

/// What a script drives the machine with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Library {
    /// Our own package, which calls the HAL.
    Package,
    /// nxt-python, which sends telegrams to a brick with LEGO's firmware.
    NxtPython,
}

/// A script, and the Python that runs it.
#[derive(Debug, Clone)]
pub struct PythonScript {
    /// The script, and then the modules beside it that it imports.
    files: Vec<PathBuf>,
    text: String,
    library: Library,
    python: PathBuf,
    /// Whether the scenario gives the path of `python`.
    has_own_python: bool,
    arguments: Vec<String>,
}

impl PythonScript {
    /// The keys of `[firmware]` that a script has, beside a controller's `timeout` and `options`.
    pub const KEYS: Keys = keys! {
        /// Other values for the names that the script assigns at its top level.
        define = Form::Open,
        /// The script's command-line arguments.
        args = of::<Vec<String>>(),
        /// The Python that runs it: a path, or a name on the PATH. By default it is `python3`, or
        /// else `python`.
        python = of::<String>(),
    };

    /// Whether the table's `program` is a Python script.
    pub fn is_named_in(table: &Node) -> Result<bool, ScenarioError> {
        let name = table.read_key::<String>("program")?;
        Ok(name.is_some_and(|name| name.to_ascii_lowercase().ends_with(".py")))
    }

    /// Reads the script, and adds its keys to `written`.
    pub(crate) fn read(
        table: &Node,
        files: Files,
        written: &mut Map<String, Value>,
    ) -> Result<Self, ScenarioError> {
        let program = table.section("program");
        let path = program.path()?;
        let text = read_source(files, &path)
            .map_err(|error| program.error(format!("cannot read {}: {error}", path.display())))?;
        let constants = python_constants(&text);
        for (name, node) in table.section("define").entries()? {
            if !constants.iter().any(|(known, _)| known == name) {
                let known = constants.iter().map(|(known, _)| known);
                let error = ScenarioError::unknown("constant", name, known);
                return Err(node.origin.locate(error));
            }
        }
        let python = match table.get("python") {
            Some(node) => find_python(node)?,
            // The manual's examples are loaded and never run, so they need no Python.
            None if files.embedded().is_some_and(|find| find(&path).is_some()) => PYTHONS[0].into(),
            None => PYTHONS.into_iter().find_map(on_path).ok_or_else(|| {
                program.error(
                    "there is no `python3` or `python` on the PATH; install Python 3.9 or later, \
                     or give its path in `firmware.python`",
                )
            })?,
        };
        let arguments = table.read_key("args")?.unwrap_or_default();
        let python_name = table.read_key::<String>("python")?;
        let has_own_python = python_name.as_ref().is_some_and(|name| name.contains(['/', '\\']));
        written.extend([
            ("program".into(), json!(path.display().to_string())),
            ("define".into(), table.section("define").read()?),
            ("args".into(), json!(arguments)),
        ]);
        written.extend(python_name.map(|name| ("python".into(), json!(name))));
        let (files, library) = follow_imports(files, path, &text);
        Ok(Self { files, text, library, python, has_own_python, arguments })
    }

    /// What it drives the machine with.
    pub fn library(&self) -> Library {
        self.library
    }

    pub(crate) fn used_files(&self) -> UsedFiles {
        let mut used = UsedFiles::of_program(self.files.clone());
        used.paths
            .extend(self.has_own_python.then(|| (["firmware", "python"], self.python.clone())));
        used.sources.push((self.files[0].clone(), self.text.clone()));
        used
    }

    pub(crate) fn description(&self) -> String {
        let script = self.files[0].display().to_string();
        command_line(&self.python, &[&[script], &self.arguments[..]].concat())
    }

    pub(crate) fn start(&self) -> Result<impl Wire + use<>, LinkError> {
        let library = match self.library {
            Library::Package => "boardbench",
            Library::NxtPython => "nxt-python",
        };
        let start = |script: PathBuf| {
            let prepare = |command: &mut Command| {
                command.arg(library).arg(&script).args(&self.arguments);
                command.current_dir(script.parent().unwrap_or(&script));
            };
            Launcher::start(&self.python, prepare)
        };
        path::absolute(&self.files[0])
            .and_then(start)
            .map_err(|cause| LinkError::Start { program: self.python.display().to_string(), cause })
    }
}

fn read_source(files: Files, path: &Path) -> Result<String, ReadError> {
    Ok(decode(&files.read(path, 4 * FILE_BYTES)?).into_owned())
}

fn find_python(node: &Node) -> Result<PathBuf, ScenarioError> {
    let name: String = node.read()?;
    let found = if name.contains(['/', '\\']) {
        path::absolute(node.path()?).ok().filter(|file| file.is_file())
    } else {
        on_path(&name)
    };
    found.ok_or_else(|| node.error(format!("there is no program `{name}`")))
}

/// Finds the script's own modules, and the library. The brick's firmware depends on the library, so
/// it must be known before the script starts.
fn follow_imports(files: Files, script: PathBuf, text: &str) -> (Vec<PathBuf>, Library) {
    let folder = script.parent().unwrap_or(Path::new("")).to_owned();
    let (mut found, mut library) = (vec![script], Library::NxtPython);
    let mut pending: Vec<_> =
        imports(text).into_iter().map(|name| (folder.clone(), name)).collect();
    while let Some((beside, name)) = pending.pop().filter(|_| found.len() <= MODULES_MAX) {
        if name.split('.').next() == Some("boardbench") {
            library = Library::Package;
            continue;
        }
        let mut stem = if name.starts_with('.') { beside } else { folder.clone() };
        for part in name.split('.').filter(|part| !part.is_empty()) {
            stem.push(part);
            for path in [stem.with_extension("py"), stem.join("__init__.py")] {
                if !found.contains(&path)
                    && let Ok(text) = read_source(files, &path)
                {
                    let beside = path.parent().unwrap_or(&folder);
                    pending.extend(imports(&text).into_iter().map(|name| (beside.into(), name)));
                    found.push(path);
                }
            }
        }
    }
    (found, library)
}
