//! The files whose saving makes the window run its scenario again.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

/// Files and their last known times. Clones share them, so a thread can watch while the window
/// sleeps.
#[derive(Clone, Default)]
pub(in crate::viewer) struct Watched(Arc<Mutex<BTreeMap<PathBuf, Option<SystemTime>>>>);

impl Watched {
    /// Watches just these files, from now.
    pub(super) fn set(&self, paths: impl IntoIterator<Item = PathBuf>) {
        let stamps = paths.into_iter().map(|path| (path.clone(), modified(&path))).collect();
        *self.lock() = stamps;
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.lock().keys().cloned().collect()
    }

    pub(in crate::viewer) fn has_changed(&self) -> bool {
        self.lock().iter().any(|(path, stamp)| modified(path) != *stamp)
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<SystemTime>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}
