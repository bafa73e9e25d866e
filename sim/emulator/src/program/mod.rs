//! The keys of `[firmware]` that put a program or a whole image on the emulated brick.

mod cache;
mod image_file;
mod nbc;
mod rxe;
mod source;
mod syntax;

use std::{
    ffi::OsStr,
    net::TcpListener,
    path::{Path, PathBuf},
    sync::Arc,
};

use boardbench_config::{Files, Form, Keys, Node, ScenarioError, UsedFiles, keys};
use boardbench_nxt::{LinkSettings, World, include_folders};
use serde_json::{Map, Value, json};

pub use self::image_file::INSTALLED_IMAGE;
use self::{cache::Cache, image_file::ImageFile, source::Source};
use crate::{Booted, EmulatedBrick};

/// The keys that an NXC program has in common with a ROBOTC one.
const SOURCE_KEYS: [&str; 3] = ["define", "include", "patch"];

/// The most files that `firmware.files` may list.
const DATA_FILES_MAX: usize = 60;

static BOOTED: Cache<Arc<Booted>> = Cache::new();

/// A brick that has booted its image and holds its program. Every seed starts from it.
#[derive(Clone)]
pub struct Emulation {
    booted: Arc<Booted>,
    image: PathBuf,
    program: Option<PathBuf>,
    /// An NXC program's files, as they are on disk.
    sources: Vec<(PathBuf, String)>,
    folders: Vec<PathBuf>,
    data_files: Vec<PathBuf>,
    /// Its keys as the scenario gives them.
    written: Map<String, Value>,
    warnings: Vec<String>,
    debugger: Option<Arc<TcpListener>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Nxc,
    Rxe,
}

impl Language {
    fn of(table: &Node) -> Result<Option<Self>, ScenarioError> {
        let name = table.read_key::<String>("program")?.unwrap_or_default().to_ascii_lowercase();
        let sources = [
            (".nbc", "compile this with nbc first, and name the .rxe file"),
            (
                ".rbt",
                "only NXT-G can compile this. Download the program to a brick, upload it from the \
                 Memory tab of NXT-G's NXT window, and name the .rxe file that you get",
            ),
        ];
        if let Some((_, why)) = sources.iter().find(|(ending, _)| name.ends_with(ending)) {
            return Err(table.section("program").error(why));
        }
        let languages = [(".nxc", Self::Nxc), (".rxe", Self::Rxe)].into_iter();
        Ok(languages.filter(|(ending, _)| name.ends_with(ending)).map(|(_, found)| found).next())
    }
}

impl Emulation {
    /// The keys of `[firmware]` that only the emulated brick has.
    pub const KEYS: Keys = keys! {
        /// The firmware image that the emulated brick boots. For an NXC or .rxe `program` the default
        /// is Debian's. With no `program`, the image is all that runs.
        image = Form::path(),
        /// Sounds, pictures and other files that an NXC or .rxe `program` finds on the brick.
        files = Form::path().list(),
    };

    /// Whether this `[firmware]` table asks for the emulated brick.
    pub fn is_named_in(table: &Node) -> Result<bool, ScenarioError> {
        let has_program = Language::of(table)?.is_some();
        if !has_program {
            table.refuse(&["files"], "these are for an .nxc or .rxe `program`")?;
        }
        Ok(has_program || table.get("image").is_some())
    }

    /// Reads `[firmware]`, compiles the program if need be, and boots the image.
    pub fn read(root: &Node, files: Files) -> Result<Self, ScenarioError> {
        let table = root.section("firmware");
        let language = Language::of(&table)?;
        Self::refuse_other_keys(&table, language)?;
        root.refuse(&["link"], "the emulated brick runs its program itself, with no serial line")?;
        let program = table.section("program");
        let image = match table.get("image") {
            Some(node) => ImageFile::read(node.path()?, files).map_err(|error| node.error(error)),
            None => ImageFile::installed().map_err(|error| program.error(error)),
        }?;
        let (mut sources, mut warnings, mut folders) = Default::default();
        let code = match language {
            None => None,
            Some(_) if !image.image.is_lego() => {
                let why = "this is not LEGO's firmware, so it cannot run the `program`";
                return Err(table.section("image").error(why));
            }
            Some(Language::Rxe) => {
                let code = rxe::read(&program.path()?, files, image.image.is_enhanced());
                Some(code.map_err(|error| program.error(error))?)
            }
            Some(Language::Nxc) => {
                folders = include_folders(&table)?;
                let source = Source::read(&table, &folders, files)?;
                let compiled = nbc::compile(&source, image.image.is_enhanced(), &program)?;
                (sources, warnings) = (source.originals(), compiled.warnings);
                Some(compiled.code)
            }
        };
        let path = language.map(|_| program.path()).transpose()?;
        let upload = path.as_deref().map(rxe::name_on_the_brick).zip(code);
        let blamed = if language.is_some() { program } else { table.section("image") };
        let data = read_data_files(&table, files)?;
        let booted = boot(&image, upload, &data).map_err(|error| {
            let is_data = data.iter().any(|(path, _)| error.file() == Some(file_name(path)));
            if is_data { table.section("files") } else { blamed }.error(error)
        })?;
        let data_files = data.into_iter().map(|(path, _)| path).collect();

        let mut written = Map::new();
        written
            .extend(path.iter().map(|path| ("program".into(), json!(path.display().to_string()))));
        written.extend(table.get("image").map(|_| ("image".into(), json!(image.name()))));
        for key in SOURCE_KEYS.into_iter().chain(["files"]) {
            written.extend(table.read_key(key)?.map(|value| (key.into(), value)));
        }
        let (image, debugger) = (image.path, None);
        Ok(Self {
            booted,
            image,
            program: path,
            sources,
            folders,
            data_files,
            written,
            warnings,
            debugger,
        })
    }

    fn refuse_other_keys(table: &Node, language: Option<Language>) -> Result<(), ScenarioError> {
        for (key, node) in table.entries()? {
            let why = match (key.as_str(), language) {
                ("image", _) | ("program" | "files", Some(_)) => continue,
                (key, Some(Language::Nxc)) if SOURCE_KEYS.contains(&key) => continue,
                ("program", None) => {
                    "with an `image`, the program is an .nxc or .rxe file, or none"
                }
                ("set", Some(Language::Nxc)) => "to change an NXC program's macros, use `define`",
                (key, _) if SOURCE_KEYS.contains(&key) => "this is for source code, such as NXC",
                _ => "the emulated brick has no such setting",
            };
            return Err(node.error(why));
        }
        Ok(())
    }

    /// Boots an image with no program, for a client on its Bluetooth line.
    pub fn for_a_client(image: &Path, link: Option<LinkSettings>) -> Result<Self, ScenarioError> {
        if link.is_some_and(|link| link != LinkSettings::INSTANT && link != LinkSettings::USB) {
            return Err(ScenarioError::new(
                "`link` is for our model of LEGO's firmware, and not for an image",
            ));
        }
        let image = ImageFile::read(image.into(), Files::Disk).map_err(ScenarioError::new)?;
        Ok(Self {
            booted: boot(&image, None, &[]).map_err(ScenarioError::new)?,
            written: Map::from_iter([("image".into(), json!(image.name()))]),
            image: image.path,
            program: None,
            sources: Vec::new(),
            folders: Vec::new(),
            data_files: Vec::new(),
            warnings: Vec::new(),
            debugger: None,
        })
    }

    /// Returns a copy whose run waits for GDB to connect.
    pub fn debugged(&self, listener: TcpListener) -> Self {
        Self { debugger: Some(listener.into()), ..self.clone() }
    }

    /// Starts a run in `world`.
    pub fn start<W: World>(&self, world: W) -> EmulatedBrick<W> {
        let brick = EmulatedBrick::new(&self.booted, world);
        match self.debugger.as_ref().and_then(|listener| listener.accept().ok()) {
            Some((stream, _)) => brick.with_debugger(stream),
            None => brick,
        }
    }

    /// The image's file.
    pub fn image(&self) -> &Path {
        &self.image
    }

    /// The `[firmware]` table, as a scenario would write it.
    pub fn settings(&self) -> Value {
        self.written.clone().into()
    }

    /// The files that a run depends on, starting with the program.
    pub fn used_files(&self) -> UsedFiles {
        let mut used = UsedFiles::of_program(self.program.iter().cloned().collect());
        let included = self.sources.iter().skip(1).map(|(path, _)| path);
        used.files.extend(included.chain(&self.data_files).chain([&self.image]).cloned());
        used.path_lists.push((["firmware", "files"], self.data_files.clone()));
        if self.written.contains_key("image") {
            used.paths.push((["firmware", "image"], self.image.clone()));
        }
        if !self.folders.is_empty() {
            used.path_lists.push((["firmware", "include"], self.folders.clone()));
        }
        UsedFiles { sources: self.sources.clone(), ..used }
    }

    /// The compiler's warnings.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn read_data_files(table: &Node, files: Files) -> Result<Vec<(PathBuf, Vec<u8>)>, ScenarioError> {
    let listed = table.get("files").map(Node::items).unwrap_or_default();
    if let Some(extra) = listed.get(DATA_FILES_MAX) {
        return Err(extra.error(format!("the limit is {DATA_FILES_MAX} files")));
    }
    let read = |node: &Node| {
        let path = node.path()?;
        match files.read(&path, rxe::FILE_BYTES_MAX) {
            Ok(bytes) => Ok((path, bytes)),
            Err(error) => Err(node.error(format!("cannot read {}: {error}", path.display()))),
        }
    };
    listed.iter().map(read).collect()
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}

fn boot(
    image: &ImageFile,
    upload: Option<(String, Vec<u8>)>,
    data: &[(PathBuf, Vec<u8>)],
) -> Result<Arc<Booted>, crate::BootError> {
    let upload = upload.as_ref().map(|(name, code)| (name.as_str(), code.as_slice()));
    let data: Vec<_> = data.iter().map(|(path, bytes)| (file_name(path), &bytes[..])).collect();
    let uploaded = upload.iter().chain(&data).flat_map(|&(name, bytes)| [name.as_bytes(), bytes]);
    BOOTED.get_or_make([&image.digest.as_bytes()[..]].into_iter().chain(uploaded), || {
        Booted::with_files(&image.image, upload, &data).map(Arc::new)
    })
}
