//! A scenario whose settings are to be varied.

use std::{
    io,
    path::{Path, PathBuf},
};

use boardbench_config::ScenarioError;
use boardbench_core::{Loader, Scenario};
use indexmap::IndexMap;

use crate::space::{Point, Space};

/// A scenario to [sweep](Self::sweep) or [tune](Self::tune).
pub struct Study {
    loader: Loader,
    path: PathBuf,
    original: Scenario,
    pub(super) journal: Option<PathBuf>,
}

/// The scenario with some settings changed.
#[derive(Clone)]
pub(super) struct Variant {
    pub scenario: Scenario,
    pub values: IndexMap<String, String>,
    pub changes: Vec<String>,
    /// A hash of its settings, and of the files that they name.
    pub key: String,
}

impl Study {
    /// Loads the scenario at `path`. With the loader's changes applied, it is the original that
    /// every variant is compared with.
    pub fn new(loader: Loader, path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        let (path, original) = (path.as_ref().to_owned(), loader.load(&path)?);
        Ok(Self { loader, path, original, journal: None })
    }

    /// Saves finished runs in this folder, and reuses any that an earlier study saved there.
    pub fn with_journal(self, folder: impl Into<PathBuf>) -> Self {
        Self { journal: Some(folder.into()), ..self }
    }

    /// The original scenario.
    pub fn scenario(&self) -> &Scenario {
        &self.original
    }

    /// The changes that are part of the original.
    pub(super) fn changes(&self) -> Vec<String> {
        self.loader.changes()
    }

    /// Reloads the original from its files.
    pub(super) fn original(&self) -> Result<Variant, ScenarioError> {
        self.load(IndexMap::new(), Vec::new())
    }

    pub(super) fn variant(&self, space: &Space, point: &Point) -> Result<Variant, ScenarioError> {
        self.load(space.values(point), space.changes(point))
    }

    pub(super) fn load(
        &self,
        values: IndexMap<String, String>,
        changes: Vec<String>,
    ) -> Result<Variant, ScenarioError> {
        let mut synonyms = self.loader.rigs().iter().flat_map(|rig| rig.synonyms);
        if let Some([first, second]) =
            synonyms.find(|keys| keys.iter().all(|&key| values.contains_key(key)))
        {
            return Err(ScenarioError::new(format!(
                "--vary {first} and --vary {second} are one setting"
            )));
        }
        let vary = |loader: Loader, change: &String| loader.set_by("--vary", change);
        let loader = changes.iter().try_fold(self.loader.clone(), vary)?;
        let scenario = loader.load(&self.path)?;
        if scenario.written().get("rig") != self.original.written().get("rig") {
            return Err(ScenarioError::new("two rigs have no metric in common"));
        }
        Ok(Variant { key: self.key(&scenario)?, scenario, values, changes })
    }

    fn key(&self, scenario: &Scenario) -> Result<String, ScenarioError> {
        let settings = serde_json::json!([scenario.written(), scenario.rig().settings()]);
        let mut hasher = blake3::Hasher::new();
        hasher.update(settings.to_string().as_bytes());
        for path in scenario.rig().used_files().files {
            let mut content = blake3::Hasher::new();
            self.loader
                .files()
                .open(&path)
                .and_then(|mut file| io::copy(&mut file, &mut content))
                .map_err(|error| {
                    ScenarioError::new(format!("cannot read {}: {error}", path.display()))
                })?;
            hasher.update(content.finalize().as_bytes());
        }
        Ok(hasher.finalize().to_hex()[..32].to_owned())
    }
}
