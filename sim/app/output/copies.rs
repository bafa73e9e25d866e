//! Copies of the built-in files that a saved scenario needs.

use std::path::Path;

use boardbench_core::Scenario;

use super::{Existing, ensure_writable_folder, write_atomic};
use crate::{built_in, error::Result};

/// Copies the built-in programs and games that a scenario uses to where a file that is saved in
/// `folder` expects them.
pub(crate) fn copy_built_in_files(folder: &Path, scenario: &Scenario) -> Result<()> {
    for path in scenario.rig().used_files().files.iter().filter(|path| !path.exists()) {
        if let Some(bytes) = built_in::read(path) {
            let copy = folder.join(path);
            ensure_writable_folder(copy.parent().unwrap_or(folder))?;
            write_atomic(&copy, bytes, Existing::Keep)?;
        }
    }
    Ok(())
}
