//! Scenes and prefabs in a running world.

use std::sync::Arc;

use wigeon_assets::{Assets, Handle};
use wigeon_core::{Entity, Error, Reflect, Result};

use super::World;
use super::bits::Bits;
use super::blueprint::{Blueprint, Workshop};
use crate::{Scene, Transform};

/// Names one copy of a scene in a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Reflect)]
pub struct SceneId(u64);

/// A copy of a scene. For a spawned prefab, this is a component of the entity that holds it.
#[derive(Clone, Default, Reflect)]
#[reflect(rename = "(instance)")]
pub(super) struct Instance {
    pub(super) id: SceneId,
    pub(super) handle: Handle<Scene>,
}

#[derive(Default)]
pub(super) struct Scenes {
    /// Those of prefabs stay after their last copy has gone, until a scene is removed.
    pub(super) blueprints: Vec<Blueprint>,
    pub(super) added: Vec<Instance>,
    pub(super) workshop: Workshop,
    pub(super) made: u64,
}

impl World {
    /// Adds the entities of a scene to those that are there. It waits for the scene and its assets
    /// if they are still loading, so the result never depends on timing.
    ///
    /// What the registered components cannot take is left out and logged, once.
    ///
    /// # Errors
    /// If the scene cannot be loaded. The world is unchanged then.
    pub fn add_scene(&mut self, assets: &Assets, scene: &Handle<Scene>) -> Result<SceneId> {
        let blueprint = self.take_blueprint(assets, scene)?;
        let instance = self.place(blueprint, assets, None);
        self.scenes.added.push(instance.clone());
        Ok(instance.id)
    }

    /// Despawns the entities that came from an added scene, and all under them, except those that
    /// are [kept](Self::keep_across_scenes). Returns whether the scene was there.
    pub fn remove_scene(&mut self, scene: SceneId) -> bool {
        let Some(at) = self.scenes.added.iter().position(|added| added.id == scene) else { return false };
        self.scenes.added.remove(at);
        self.despawn_unkept(|origin| origin == Some(scene));
        true
    }

    /// Despawns every entity that is not [kept](Self::keep_across_scenes), and adds a scene.
    ///
    /// # Errors
    /// If the scene cannot be loaded. The world is unchanged then.
    pub fn change_scene(&mut self, assets: &Assets, scene: &Handle<Scene>) -> Result<SceneId> {
        loaded(assets, scene)?;
        self.scenes.added.clear();
        self.despawn_unkept(|_| true);
        self.add_scene(assets, scene)
    }

    /// The scenes that have been added and not removed, oldest first.
    pub fn scenes(&self) -> impl Iterator<Item = (SceneId, &Handle<Scene>)> {
        self.scenes.added.iter().map(|added| (added.id, &added.handle))
    }

    /// Lets an entity, with everything under it, outlive its scene. If its parent goes, it becomes
    /// a root and stays where it is.
    pub fn keep_across_scenes(&mut self, entity: Entity, keep: bool) {
        if let Some(index) = self.slot(entity) {
            self.labels.get_mut(index).kept = keep;
        }
    }

    /// Whether the entity, or one above it, is [kept](Self::keep_across_scenes).
    pub fn outlives_scene(&self, entity: Entity) -> bool {
        let is_kept = |entity| Some(self.labels.get(self.slot(entity)?)?.kept);
        std::iter::successors(Some(entity), |&entity| self.parent(entity)).any(|it| is_kept(it) == Some(true))
    }

    /// Whether the entity was made by [`spawn_prefab`](Self::spawn_prefab).
    pub fn holds_prefab(&self, entity: Entity) -> bool {
        self.has::<Instance>(entity)
    }

    /// The copy of a scene or prefab that the entity came from.
    pub fn scene_of(&self, entity: Entity) -> Option<SceneId> {
        self.labels.get(self.slot(entity)?)?.scene
    }

    /// The entity that holds the spawned prefab that this one came from, or that is this one, and
    /// that prefab. An entity that has left its holder has neither.
    pub fn prefab_of(&self, entity: Entity) -> Option<(Entity, &Handle<Scene>)> {
        let copy = self.scene_of(entity);
        std::iter::successors(Some(entity), |&entity| self.parent(entity)).find_map(|holder| {
            let instance = self.get::<Instance>(holder)?;
            (holder == entity || Some(instance.id) == copy).then_some((holder, &instance.handle))
        })
    }

    /// Spawns a root at `transform` whose children are the roots of `prefab`, just as placing the
    /// prefab in a scene file does. It waits like [`add_scene`](Self::add_scene).
    ///
    /// # Errors
    /// If the prefab cannot be loaded. The world is unchanged then.
    pub fn spawn_prefab(
        &mut self,
        assets: &Assets,
        prefab: &Handle<Scene>,
        transform: Transform,
    ) -> Result<Entity> {
        loaded(assets, prefab)?;
        let holder = self.spawn((transform,));
        self.fill_holder(assets, prefab, holder).map(|_| holder)
    }

    /// Spawns a copy of `prefab` under `holder`, which must be alive.
    pub(super) fn fill_holder(
        &mut self,
        assets: &Assets,
        prefab: &Handle<Scene>,
        holder: Entity,
    ) -> Result<SceneId> {
        let blueprint = self.take_blueprint(assets, prefab)?;
        let instance = self.place(blueprint, assets, Some(holder.index() as usize));
        let id = instance.id;
        self.insert(holder, instance).map(|()| id)
    }

    /// The blueprint of the scene as it is now. It leaves the list while the world is built from it.
    pub(super) fn take_blueprint(&mut self, assets: &Assets, handle: &Handle<Scene>) -> Result<Blueprint> {
        let scene = loaded(assets, handle)?;
        Ok(match self.scenes.blueprints.iter().position(|blueprint| blueprint.handle == *handle) {
            Some(at) => {
                let blueprint = self.scenes.blueprints.remove(at);
                if Arc::ptr_eq(&blueprint.scene, &scene) {
                    blueprint
                } else {
                    self.reload(blueprint, scene, assets)
                }
            }
            None => Blueprint::new(handle.clone(), scene, &self.registry),
        })
    }

    fn place(&mut self, mut blueprint: Blueprint, assets: &Assets, top: Option<usize>) -> Instance {
        self.scenes.made += 1;
        let id = SceneId(self.scenes.made);
        self.instantiate(&mut blueprint, assets, id, top);
        let handle = blueprint.handle.clone();
        self.scenes.blueprints.push(blueprint);
        Instance { id, handle }
    }

    fn despawn_unkept(&mut self, goes: impl Fn(Option<SceneId>) -> bool) {
        let (mut doomed, mut tops, mut orphans) = (Bits::default(), Vec::new(), Vec::new());
        doomed.grow(self.entities.len());
        let mut next = self.tree.first_child(None);
        while let Some(index) = next {
            let under_doomed = self.tree.parent(index).is_some_and(|parent| doomed.contains(parent));
            let label = self.labels.get(index);
            if label.is_some_and(|label| label.kept) {
                orphans.extend(under_doomed.then_some(self.entities[index]));
                next = self.tree.after_subtree(index, None);
                continue;
            }
            if under_doomed || goes(label.and_then(|label| label.scene)) {
                doomed.set(index, true);
                tops.extend((!under_doomed).then_some(self.entities[index]));
            }
            next = self.tree.after(index, None);
        }
        for orphan in orphans {
            self.set_parent(orphan, None).expect("any entity can become a root");
        }
        for top in tops {
            self.despawn(top);
        }

        let instances = self.read::<&Instance>().including_disabled().chain(&self.scenes.added);
        let in_use: foldhash::HashSet<_> = instances.map(|instance| instance.handle.index()).collect();
        self.scenes.blueprints.retain(|blueprint| in_use.contains(&blueprint.handle.index()));
    }
}

fn loaded(assets: &Assets, handle: &Handle<Scene>) -> Result<Arc<Scene>> {
    if let Some(scene) = assets.get(handle) {
        return Ok(scene);
    }
    let absent = || {
        Error::new(format!("{handle:?} leads to no scene")).with_fix("load the scene, and use that handle")
    };
    assets.wait(handle).and_then(|()| assets.get(handle).ok_or_else(absent))
}
