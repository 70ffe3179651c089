//! Which model an animator poses.
//!
//! It is the one beside it or, failing that, its first child's. The second is for a model that is
//! placed as a prefab, whose root becomes a child of the placing entity.

use wigeon_assets::Handle;
use wigeon_core::Entity;
use wigeon_model::{Model, ModelAsset};
use wigeon_scene::World;

use super::Animator;

/// Each enabled model that an animator poses, with its own entity and that animator.
pub fn animated_models(world: &World) -> impl Iterator<Item = (Entity, &Model, &Animator)> {
    let placed = world.read::<(Entity, &Animator)>().without::<Model>().filter_map(|(entity, animator)| {
        let (child, model) = model_of(world, entity).filter(|&(child, _)| world.is_active(child))?;
        Some((child, model, animator))
    });
    world.read::<(Entity, &Model, &Animator)>().chain(placed)
}

/// The model that an animator on `entity` poses, or would pose, and the entity that has it.
pub fn model_of(world: &World, entity: Entity) -> Option<(Entity, &Model)> {
    let with_model = |entity| Some((entity, world.get::<Model>(entity)?));
    with_model(entity).or_else(|| {
        world.children(entity).filter(|&child| !world.has::<Animator>(child)).find_map(with_model)
    })
}

/// The animator that poses the model of `entity`.
pub(crate) fn animator_of(world: &World, entity: Entity) -> Option<&Animator> {
    world.get(entity).or_else(|| {
        let parent = world.parent(entity)?;
        world.get(parent).filter(|_| model_of(world, parent).is_some_and(|(posed, _)| posed == entity))
    })
}

/// The models of animators that have none beside them, which a query cannot reach while it runs.
#[derive(Default)]
pub(crate) struct ChildModels {
    /// In order of the animators' entities.
    sources: Vec<(Entity, Handle<ModelAsset>)>,
    none: Handle<ModelAsset>,
}

impl ChildModels {
    pub(crate) fn gather(&mut self, world: &World) {
        let animators = world.read::<Entity>().with::<Animator>().without::<Model>().including_disabled();
        self.sources.clear();
        self.sources.extend(animators.filter_map(|it| Some((it, model_of(world, it)?.1.source.clone()))));
        self.sources.sort_unstable_by_key(|(entity, _)| *entity);
    }

    #[inline]
    pub(crate) fn source<'a>(&'a self, entity: Entity, own: Option<&'a Model>) -> &'a Handle<ModelAsset> {
        let of_child = || self.sources.binary_search_by_key(&entity, |(entity, _)| *entity).ok();
        own.map_or_else(|| of_child().map_or(&self.none, |at| &self.sources[at].1), |model| &model.source)
    }
}
