//! Scenes: checked against the game's components, with their prefabs expanded.

use wigeon_assets::{AssetPath, Cooked};
use wigeon_core::{Error, Result};
use wigeon_scene::{Files, Library, Registry, Severity, rewrite_asset_references};

use super::model;
use crate::{Context, Mending, NoSettings, Processor};

/// Cooks `.scene.json` files. Components that it does not know are kept, with a warning.
#[derive(Clone, Debug)]
pub struct SceneProcessor {
    registry: Registry,
    fails_at: Severity,
}

impl SceneProcessor {
    /// A processor that knows these components.
    pub fn new(registry: Registry) -> Self {
        Self { registry, fails_at: Severity::Fatal }
    }

    /// Makes errors of the names that lead nowhere: unknown components and fields, and missing
    /// assets and entities. Otherwise they are warnings, since the game can run without them.
    #[must_use]
    pub fn strict(self) -> Self {
        Self { fails_at: Severity::Broken, ..self }
    }
}

impl Processor for SceneProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "scene";
    const VERSION: u32 = 2;

    fn endings(&self) -> &[&str] {
        &["scene.json"]
    }

    fn key(&self, _: &NoSettings) -> String {
        format!("components {:016x}, fails at {:?}", self.registry.fingerprint(), self.fails_at)
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        let (path, source) = (context.path(), context.source());
        let (cooked, findings) = Library::new(&self.registry, &mut *context).cook(path.as_str(), source);
        let (mut errors, warnings): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|finding| finding.severity >= self.fails_at);
        warnings.into_iter().for_each(|finding| context.warn(finding.error));
        let last = errors.pop();
        errors.into_iter().for_each(|finding| context.error(finding.error));
        match last {
            Some(finding) => Err(finding.error),
            None => cooked.ok_or_else(|| Error::new("the scene could not be cooked")),
        }
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        rewrite_asset_references(&file.source()?, &self.registry, |path| file.new_path(path))
    }
}

impl Files for &mut Context<'_> {
    fn read(&mut self, path: &AssetPath) -> Result<Vec<u8>> {
        Context::read(self, path)
    }

    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath> {
        Context::resolve(self, path)
    }

    fn import(&mut self, path: &AssetPath) -> Option<Result<Vec<u8>>> {
        model::prefab(path, self).or_else(|| super::tilemap::import_prefab(path, self))
    }
}
