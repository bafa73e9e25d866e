//! Where output goes, so that none is lost and no other file is written over.

mod file;
mod kind;
mod settings;

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{self, Path, PathBuf},
};

pub(crate) use file::{
    Existing, make_folder, named, try_folder, write_numbered, write_once, write_whole,
};
pub(crate) use kind::Kind;
pub(crate) use settings::{Measurements, check_settings_file, heading};

use crate::print;

/// It is tried before the runs, so that a bad path costs none.
pub(crate) enum Destination {
    /// Standard output, for `-`. It gets the bytes that a file would. Text for people goes through
    /// [`print`](mod@print).
    Dash,
    /// A named pipe or a device, which cannot be replaced.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    /// The destination of each flag that was given. No two may be the same, nor any be an input.
    pub(crate) fn open_all<const N: usize>(
        flags: [(Kind, &Option<PathBuf>); N],
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<[Option<Self>; N]> {
        let identity = |path: &Path| fs::canonicalize(path).or_else(|_| path::absolute(path)).ok();
        let mut taken =
            Vec::from_iter(inputs.into_iter().map(|path| (None, identity(path.as_ref()))));
        for (flag, path) in
            flags.iter().filter_map(|&(kind, path)| Some((kind.flag, path.as_ref()?)))
        {
            match taken.iter().find(|(_, other)| *other == identity(path)) {
                Some((Some(other), _)) => {
                    return Err(io::Error::other(format!(
                        "{other} and {flag} cannot go to the same place"
                    )));
                }
                Some((None, _)) => return Err(named(path, &io::Error::other("it is an input"))),
                None => taken.push((Some(flag), identity(path))),
            }
        }
        let mut places = [const { None }; N];
        for (place, (kind, path)) in places.iter_mut().zip(flags) {
            let open = |path| Self::open(path, kind).map_err(|error| named(path, &error));
            *place = path.as_deref().map(open).transpose()?;
        }
        Ok(places)
    }

    pub(crate) fn is_standard(&self) -> bool {
        matches!(self, Self::Dash)
    }

    fn open(path: &Path, kind: Kind) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Dash);
        }
        // `/dev/stdout` may lead to a plain file, which the shell has open.
        let is_open = path == Path::new("/dev/stdout") || path.starts_with("/dev/fd");
        if is_open || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Ok(Self::Stream(path.to_owned()));
        }
        kind.check(path)?;
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        make_folder(&folder)?;
        tempfile::tempfile_in(folder)?;
        if path.exists() {
            File::options().write(true).open(path)?;
        }
        Ok(Self::File(path.to_owned()))
    }

    pub(crate) fn write(
        &self,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.write_over(Existing::Replace, content)
    }

    pub(crate) fn write_over(
        &self,
        existing: Existing,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Self::Dash => print::fill(io::stdout().lock(), content),
            Self::Stream(path) => (File::options().append(true).open(path))
                .and_then(|stream| print::fill(stream, content))
                .map_err(|error| named(path, &error)),
            Self::File(path) => {
                let mut bytes = Vec::new();
                content(&mut bytes).map_err(|error| named(path, &error))?;
                write_whole(path, &bytes, existing).map(drop)
            }
        }
    }

    /// There is no new report. An earlier one is moved aside, so that CI cannot take it for one.
    pub(crate) fn withdraw(&self) -> io::Result<()> {
        match self {
            Self::File(path) if path.is_file() => {
                file::back_up(path).and_then(|()| fs::remove_file(path))
            }
            _ => Ok(()),
        }
    }
}

/// Takes the results of writes that were each tried, even after one had failed, and names every failure.
pub(crate) fn all_written(
    results: impl IntoIterator<Item = Option<io::Result<()>>>,
) -> io::Result<()> {
    let errors = results.into_iter().flatten().filter_map(Result::err);
    let messages: Vec<_> = errors.map(|error| error.to_string()).collect();
    if messages.is_empty() { Ok(()) } else { Err(io::Error::other(messages.join("\nerror: "))) }
}
