//! Finds which script an override gives fields to, where it leaves that to its prefab.

use std::path::PathBuf;

use wigeon_assets::AssetPath;
use wigeon_cook::processors::overrides::Override;
use wigeon_core::data::Value;
use wigeon_scene::Document;

/// The project's source files.
pub(super) struct Prefabs<'a>(pub(super) &'a [(AssetPath, PathBuf)]);

impl Prefabs<'_> {
    /// The data of a `Script` override that has no `source`, with that of its prefab.
    pub(super) fn complete_script(&self, change: &Override) -> Option<Value> {
        let is_partial = change.component == "Script" && change.data.get("source").is_none();
        let mut fields = change.data.as_map().filter(|_| is_partial)?.clone();
        fields.insert("source".into(), self.script_source(change.prefab, change.target)?);
        Some(Value::Map(fields))
    }

    fn script_source(&self, prefab: &str, target: &str) -> Option<Value> {
        let (_, file) = self.0.iter().find(|(path, _)| path.as_str() == prefab)?;
        let document = Document::parse(prefab, &std::fs::read(file).ok()?).ok()?;
        let Some((holder, inner)) = target.split_once('/') else {
            return document.get(target)?.components.get("Script")?.get("source").cloned();
        };
        let holder = document.get(holder)?;
        let overridden = holder.overrides.get(inner).and_then(|it| it.get("Script")?.get("source"));
        overridden.cloned().or_else(|| self.script_source(holder.prefab.as_deref()?, inner))
    }
}
