//! Writing a file whole or not at all. Every output goes through [`write_whole`].

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::print::note;

/// What becomes of a file that is there already.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Existing {
    Replace,
    /// It stays, and nothing is written.
    Keep,
    /// It is replaced, and a copy of it is kept beside it.
    BackUp,
}

/// Others see the old file or the new one, and never a part. Says whether it was written.
pub(crate) fn write_whole(path: &Path, bytes: &[u8], existing: Existing) -> io::Result<bool> {
    let write = || {
        // The file that a link leads to is replaced, and the link stays.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().unwrap_or(&target);
        // Unlike a usual temporary file, this gets the permissions that any new file does.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        if existing == Existing::Keep {
            return match draft.persist_noclobber(&target) {
                Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
                persisted => Ok(persisted.map(|_| true)?),
            };
        }
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        if existing == Existing::BackUp && fs::read(&target).is_ok_and(|old| old != bytes) {
            back_up(path)?;
        }
        Ok(draft.persist(&target).map(|_| true)?)
    };
    write().map_err(|error| named(path, &error))
}

/// Keeps a file as `NAME.bak`, or `NAME.2.bak` and so on. No report's pattern matches that ending.
pub(super) fn back_up(path: &Path) -> io::Result<()> {
    let bytes = fs::read(path)?;
    let name = |copy: u32| match copy {
        1 => path.with_added_extension("bak"),
        _ => path.with_added_extension(format!("{copy}.bak")),
    };
    let copy = write_once(name, &bytes)?;
    note!("the earlier {} is kept as {}", path.display(), copy.display());
    Ok(())
}

/// Writes under the first name that is free, from number 1 on.
pub(crate) fn write_numbered(name: impl Fn(u32) -> PathBuf, bytes: &[u8]) -> io::Result<PathBuf> {
    let mut number = 1;
    while name(number).exists() || !write_whole(&name(number), bytes, Existing::Keep)? {
        number += 1;
    }
    Ok(name(number))
}

/// The same, unless one of those files has these bytes already.
pub(crate) fn write_once(name: impl Fn(u32) -> PathBuf, bytes: &[u8]) -> io::Result<PathBuf> {
    let mut taken = (1..).map(&name).take_while(|path| path.exists());
    let same = taken.find(|path| fs::read(path).is_ok_and(|old| old == bytes));
    same.map_or_else(|| write_numbered(&name, bytes), Ok)
}

/// The system's own "File exists" would read as a refusal to overwrite.
pub(crate) fn make_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => io::Error::other("a file is there in place of a folder"),
        _ => error,
    })
}

/// Makes a folder and tries to write there. Before the runs, so that a bad one costs none.
pub(crate) fn try_folder(folder: &Path) -> io::Result<()> {
    let tried = make_folder(folder).and_then(|()| tempfile::tempfile_in(folder));
    tried.map(drop).map_err(|error| named(folder, &error))
}

pub(crate) fn named(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
