//! Starts Python on the copy of the package that is built into this program.

use std::{fs, io, path::Path, process::Command, time::Duration};

use boardbench_python::FILES;
use tempfile::TempDir;

use crate::{LinkError, Pipes, Wire};

/// A Python process, and the files that it starts from.
pub(super) struct Launcher {
    pipes: Pipes,
    /// This is removed as soon as Python has read it, so that a killed run leaves nothing behind.
    files: Option<TempDir>,
}

impl Launcher {
    /// `prepare` adds the launcher's arguments to the command.
    pub(super) fn start(python: &Path, prepare: impl FnOnce(&mut Command)) -> io::Result<Self> {
        let files = tempfile::Builder::new().prefix("boardbench-").tempdir()?;
        fs::create_dir_all(files.path().join("boardbench/_runtime"))?;
        for (name, text) in FILES {
            fs::write(files.path().join(name), text)?;
        }
        let mut command = Command::new(python);
        // The order of a set of strings must not differ between runs.
        command.env("PYTHONHASHSEED", "0").arg("-B").arg(files.path().join("launch.py"));
        prepare(&mut command);
        Ok(Self { pipes: Pipes::start(&mut command)?, files: Some(files) })
    }
}

impl Wire for Launcher {
    fn send(&mut self, bytes: &[u8]) -> Result<(), LinkError> {
        self.pipes.send(bytes)
    }

    fn receive(&mut self, wait: Duration) -> Result<Vec<u8>, LinkError> {
        let bytes = self.pipes.receive(wait)?;
        // Every frame has a zero, and a greeting from a start-up file has none.
        self.files.take_if(|_| bytes.contains(&0));
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_of_the_package_is_built_in() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../firmware-shim/python");
        for folder in ["boardbench", "boardbench/_runtime"] {
            for entry in fs::read_dir(root.join(folder)).unwrap() {
                let name = format!("{folder}/{}", entry.unwrap().file_name().display());
                let is_built_in = FILES.iter().any(|(known, _)| *known == name);
                assert!(is_built_in || !name.ends_with(".py"), "{name}");
            }
        }
    }
}
