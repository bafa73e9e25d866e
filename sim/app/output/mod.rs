//! Output destinations, which lose no result and overwrite no unrelated file.

mod copies;
mod file;
mod kind;
pub(crate) mod recordings;
mod settings;

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{self, Path, PathBuf},
};

pub(crate) use copies::copy_built_in_files;
pub(crate) use file::{
    Existing, ensure_writable_folder, make_folder, write_atomic, write_numbered, write_once,
};
pub(crate) use kind::Kind;
pub(crate) use settings::{Measurements, check_settings_file, heading};

use crate::{
    error::{Error, Result},
    print,
};

/// Where an output goes. It is checked before the runs start, so that a bad path wastes no time.
pub(crate) enum Destination {
    /// Standard output, for `-`. It gets the bytes that a file would. Text for people goes through
    /// [`print`](mod@print).
    Stdout,
    /// A named pipe or a device, which cannot be replaced.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    /// Opens the destination of each flag that was given. No two may be the same, and none may be
    /// an input.
    pub(crate) fn open_all<const N: usize>(
        flags: [(Kind, &Option<PathBuf>); N],
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<[Option<Self>; N]> {
        let identity = |path: &Path| fs::canonicalize(path).or_else(|_| path::absolute(path)).ok();
        let mut taken: Vec<(Option<&str>, _)> =
            inputs.into_iter().map(|path| (None, identity(path.as_ref()))).collect();
        for (flag, path) in
            flags.iter().filter_map(|&(kind, path)| Some((kind.flag, path.as_ref()?)))
        {
            match taken.iter().find(|(_, other)| *other == identity(path)) {
                Some((Some(other), _)) => return Err(Error::SameDestination(other, flag)),
                Some((None, _)) => return Err(Error::cannot_write(path, Error::OutputIsInput)),
                None => taken.push((Some(flag), identity(path))),
            }
        }
        let mut destinations = [const { None }; N];
        for (destination, (kind, path)) in destinations.iter_mut().zip(flags) {
            let open =
                |path| Self::open(path, kind).map_err(|error| Error::cannot_write(path, error));
            *destination = path.as_deref().map(open).transpose()?;
        }
        Ok(destinations)
    }

    pub(crate) fn is_stdout(&self) -> bool {
        matches!(self, Self::Stdout)
    }

    fn open(path: &Path, kind: Kind) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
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

    pub(crate) fn write<E: Into<Error>>(
        &self,
        content: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<()> {
        self.write_over(Existing::Replace, content)
    }

    pub(crate) fn write_over<E: Into<Error>>(
        &self,
        existing: Existing,
        content: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<()> {
        let content = |out: &mut dyn Write| -> Result<()> { content(out).map_err(Into::into) };
        match self {
            Self::Stdout => print::fill(io::stdout().lock(), content),
            Self::Stream(path) => {
                let stream = File::options().append(true).open(path).map_err(Error::Io);
                stream
                    .and_then(|stream| print::fill(stream, content))
                    .map_err(|error| Error::cannot_write(path, error))
            }
            Self::File(path) => file::stream_atomic(path, existing, content).map(drop),
        }
    }

    /// Moves an earlier report aside when there is no new one, so that CI cannot take it for the
    /// result.
    pub(crate) fn move_aside(&self) -> Result<()> {
        if let Self::File(path) = self
            && path.is_file()
        {
            file::back_up(path)?;
            fs::remove_file(path)?;
        }
        Ok(())
    }
}

/// Combines the results of several writes into one error that names every failure.
pub(crate) fn all_written(results: impl IntoIterator<Item = Option<Result<()>>>) -> Result<()> {
    let errors: Vec<_> = results.into_iter().flatten().filter_map(Result::err).collect();
    if errors.is_empty() { Ok(()) } else { Err(Error::Several(errors)) }
}

/// Encodes an animation, with a progress bar.
pub(crate) fn write_gif(
    out: &mut dyn Write,
    animation: &boardbench_draw::animation::Animation,
    recording: &boardbench_core::Recording,
) -> Result<()> {
    let bar = print::progress_bar(animation.frames(), "frames");
    Ok(animation.write(out, recording, || bar.inc(1))?)
}
