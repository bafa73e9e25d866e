//! Reading a file together with the files that it extends.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{Node, ScenarioError, Value, parse::parse_file};
use crate::limits;

/// The newest scenario format that this release reads.
const FORMAT: u32 = 1;

/// Where files come from.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Files {
    #[default]
    Disk,
    Embedded(Finder),
}

type Finder = fn(&Path) -> Option<&'static [u8]>;

impl Files {
    pub(crate) fn embedded(self) -> Option<Finder> {
        match self {
            Self::Disk => None,
            Self::Embedded(find) => Some(find),
        }
    }

    pub(crate) fn open(self, path: &Path) -> io::Result<Box<dyn Read>> {
        match self.embedded().and_then(|find| find(path)) {
            Some(bytes) => Ok(Box::new(bytes)),
            None => Ok(Box::new(File::open(path)?)),
        }
    }

    fn read(self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)?.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Err(io::Error::other(format!(
                "it is over the limit of {} MiB",
                limits::FILE_BYTES >> 20
            )));
        }
        Ok(bytes)
    }
}

/// Builds one scenario's tree, a layer at a time.
pub(crate) struct Layers {
    files: Files,
    merged: Option<Node>,
    /// The files being read, outermost first: as resolved, and as named.
    chain: Vec<(PathBuf, String)>,
    /// Each file that was read, as named.
    pub paths: Vec<PathBuf>,
}

impl Layers {
    pub(crate) fn new(files: Files) -> Self {
        Self { files, merged: None, chain: Vec::new(), paths: Vec::new() }
    }

    pub(crate) fn finish(self) -> Node {
        self.merged.unwrap_or_else(|| Node::table(Default::default(), []))
    }

    pub(crate) fn add_file(&mut self, path: &Path) -> Result<(), ScenarioError> {
        let name = path.display().to_string();
        let identity = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if let Some(first) = self.chain.iter().position(|(known, _)| *known == identity) {
            let circle: Vec<_> =
                self.chain[first..].iter().map(|(_, name)| name.as_str()).collect();
            return Err(ScenarioError::new(format!(
                "circular `extends`: {} -> {name}",
                circle.join(" -> ")
            )));
        }
        self.paths.push(path.to_owned());
        if self.paths.len() > limits::FILES {
            return Err(ScenarioError::new(format!(
                "a scenario may be made of at most {} files",
                limits::FILES
            )));
        }
        let bytes = self
            .files
            .read(path)
            .map_err(|error| ScenarioError::new(format!("cannot read {name:?}: {error}")))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        self.chain.push((identity, name.clone()));
        self.add_text(&name, path.parent().unwrap_or(path), text)?;
        self.chain.pop();
        Ok(())
    }

    pub(crate) fn add_text(
        &mut self,
        name: &str,
        folder: &Path,
        text: String,
    ) -> Result<(), ScenarioError> {
        self.add(parse_file(name, folder.to_owned(), text)?)
    }

    pub(crate) fn add(&mut self, layer: Node) -> Result<(), ScenarioError> {
        if layer.read_key::<u32>("format")?.is_some_and(|format| format != FORMAT) {
            return Err(layer
                .section("format")
                .error(format!("this release reads scenario format {FORMAT} only")));
        }
        for base in layer.get("extends").map(Node::items).unwrap_or_default() {
            self.add_file(&base.path()?).map_err(|error| error.at(&base.origin))?;
        }
        let layer = layer.without(&["extends"])?;
        let Some(merged) = &mut self.merged else {
            self.merged = Some(layer);
            return Ok(());
        };
        // These two keys are one setting, so either replaces both.
        if let Value::Table(entries) = &mut merged.value
            && layer.get("seed").or(layer.get("seeds")).is_some()
        {
            entries.retain(|key, _| key != "seed" && key != "seeds");
        }
        merged.overlay(layer)
    }
}
