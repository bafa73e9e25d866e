//! Where output goes, so that none is lost and no input is written over.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{self, Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::print;

/// A file, or standard output for `-`. It is tried before the runs, so that a bad path costs none.
pub(crate) enum Destination {
    /// It gets the bytes that a file would. Text for people goes through [`print`](mod@print).
    Dash,
    File(PathBuf),
}

impl Destination {
    /// The destination of each flag that was given. No two may be the same, nor any be an input.
    pub(crate) fn open_all<const N: usize>(
        flags: [(&str, &Option<PathBuf>); N],
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<[Option<Self>; N]> {
        let identity = |path: &Path| fs::canonicalize(path).or_else(|_| path::absolute(path)).ok();
        let mut taken =
            Vec::from_iter(inputs.into_iter().map(|path| (None, identity(path.as_ref()))));
        for (flag, path) in flags.iter().filter_map(|&(flag, path)| Some((flag, path.as_ref()?))) {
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
        for (place, (flag, path)) in places.iter_mut().zip(flags) {
            *place = path.as_deref().map(|path| Self::open(path, flag)).transpose()?;
        }
        Ok(places)
    }

    pub(crate) fn is_standard(&self) -> bool {
        matches!(self, Self::Dash)
    }

    fn open(path: &Path, flag: &str) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Dash);
        }
        // `run --json *.toml` would otherwise write over the first scenario.
        if path.extension().is_some_and(|ending| {
            ["toml", "c", "h", "bbrec", "psq", "rec"]
                .iter()
                .any(|input| ending.eq_ignore_ascii_case(input))
                || ending.eq_ignore_ascii_case("vcd") && flag != "--vcd"
                || ending.eq_ignore_ascii_case("sgf") && flag != "--sgf"
        }) {
            return Err(named(
                path,
                &io::Error::other("that is the name of an input; give the report its own, or -"),
            ));
        }
        // An earlier report stays whole until there is a new one to put in its place.
        let open = || {
            path.parent().map_or(Ok(()), make_folder)?;
            let is_new = fs::symlink_metadata(path).is_err();
            File::options().write(true).create(true).truncate(false).open(path)?;
            if is_new { fs::remove_file(path) } else { Ok(()) }
        };
        // The reader of a named pipe would take the trial for the whole report.
        if !fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            open().map_err(|error| named(path, &error))?;
        }
        Ok(Self::File(path.to_owned()))
    }

    pub(crate) fn write(
        &self,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Self::Dash => print::fill(io::stdout().lock(), content),
            Self::File(path) => File::create(path)
                .and_then(|file| print::fill(file, content))
                .map_err(|error| named(path, &error)),
        }
    }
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

/// Before the work, so that a bad path costs none. Only a file that starts with `mark` is replaced.
pub(crate) fn check_settings_file(out: &Path, inputs: &[PathBuf], mark: &str) -> io::Result<()> {
    let check = || {
        let refuse = |cause: &str| Err(io::Error::other(format!("{cause}; give another --out")));
        if !out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
            return refuse("the name of a settings file ends in .toml");
        }
        let identity = fs::canonicalize(out).ok();
        if identity.is_some() && inputs.iter().any(|input| fs::canonicalize(input).ok() == identity)
        {
            return refuse("the scenario is read from it");
        }
        if identity.is_some() && !fs::read(out)?.starts_with(mark.as_bytes()) {
            return refuse("it exists, and this command did not write it");
        }
        let folder = Path::new(".").join(out.parent().unwrap_or(out));
        make_folder(&folder)?;
        tempfile::tempfile_in(folder).map(drop)
    };
    check().map_err(|error| named(out, &error))
}

/// `title` starts with the command's mark. It and each remark are one line of comment.
pub(crate) fn write_settings_file(
    out: &Path,
    title: &str,
    remarks: &[&str],
    settings: &str,
) -> io::Result<()> {
    let notice = "# That command replaces this file, so keep your own changes in another.";
    let lines = [title, notice].into_iter().chain(remarks.iter().copied());
    let heading = String::from_iter(lines.map(|line| line.replace(char::is_control, " ") + "\n"));
    write_whole(out, format!("{heading}\n{settings}").as_bytes())
}

/// Others see the old file or the new one, and never a part.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let written = draft(path, bytes).and_then(|file| Ok(file.persist(path)?));
    written.map(drop).map_err(|error| named(path, &error))
}

/// The same, but a file that is there already stays. Says whether the name was free.
pub(crate) fn write_if_new(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    match draft(path, bytes).and_then(|file| Ok(file.persist_noclobber(path)?)) {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(named(path, &error)),
    }
}

/// Beside `path`. Unlike a usual temporary file, it gets the permissions that any new file does.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file)
}

pub(crate) fn named(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
