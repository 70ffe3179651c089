//! Holds the clips and bones that a scene names against the models that they are meant for.

use wigeon_anim::{Animator, Attachment, StateMachine};
use wigeon_assets::{Asset, AssetPath, Vfs};
use wigeon_core::Error;
use wigeon_core::data::{FieldPath, Value};
use wigeon_model::ModelAsset;
use wigeon_scene::Document;

/// One scene, among the cooked assets.
pub(super) struct Rigs<'a> {
    pub(super) scene: Document,
    pub(super) cooked: &'a Vfs,
}

impl Rigs<'_> {
    pub(super) fn judge_animator(&self, id: &str, data: &Value) -> Option<Vec<(FieldPath, Error)>> {
        let machine = match data.get("machine").and_then(Value::as_str) {
            Some(path) => Some(self.read::<StateMachine>(path)?),
            None => None,
        };
        Some(Animator::faults_in(data, &self.model_of(id)?, machine.as_ref()))
    }

    pub(super) fn judge_attachment(&self, id: &str, data: &Value) -> Option<Vec<(FieldPath, Error)>> {
        let model = self.model_of(self.scene.get(id)?.parent.as_deref()?)?;
        Some(vec![Attachment::fault_in(data, &model)?])
    }

    /// The model that an animator on the entity `id` would pose, if this file alone says which.
    fn model_of(&self, id: &str) -> Option<ModelAsset> {
        let entry = self.scene.get(id)?;
        let own = entry.components.get("Model");
        if let (None, Some(prefab)) = (own, &entry.prefab) {
            // Only a model with clips is sure to be placed as one entity.
            let placed = self.read::<ModelAsset>(prefab);
            return placed.filter(|model| !model.clips.is_empty() && entry.overrides.is_empty());
        }
        let mut children = self.scene.children(Some(id)).filter(|it| !it.components.contains_key("Animator"));
        let model = own.or_else(|| children.find_map(|child| child.components.get("Model")))?;
        self.read(model.get("source")?.as_str()?)
    }

    /// One that is missing or broken has its own error.
    fn read<T: Asset>(&self, path: &str) -> Option<T> {
        self.cooked.read(&AssetPath::new(path).ok()?).ok()?.decode().ok()
    }
}
