//! Brings the edits of a reloaded scene into a running world.
//!
//! The old scene is compared with the new, and only what differs is written. Respawning would be
//! simpler, but would send the player back to the start whenever a colour was changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use wigeon_assets::Assets;
use wigeon_core::reflect::{View, ViewMut, read_state, write_state};
use wigeon_core::{Entity, Reflect};

use super::blueprint::{Blueprint, Surroundings};
use super::scenes::Instance;
use super::{SceneId, World};
use crate::{ComponentType, Scene};

impl World {
    /// Applies the changes of each reloaded scene or prefab to its copies in this world, and returns
    /// whether there were any. Call it after [`Assets::update`].
    ///
    /// A field that the file did not change keeps its live value, and an entity that the game
    /// despawned stays gone.
    pub fn reload_scenes(&mut self, assets: &Assets) -> bool {
        let mut any = false;
        for at in 0..self.scenes.blueprints.len() {
            let blueprint = &self.scenes.blueprints[at];
            if let Some(scene) =
                assets.get(&blueprint.handle).filter(|scene| !Arc::ptr_eq(scene, &blueprint.scene))
            {
                let old = self.scenes.blueprints.remove(at);
                let new = self.reload(old, scene, assets);
                self.scenes.blueprints.insert(at, new);
                any = true;
            }
        }
        any
    }

    pub(super) fn reload(&mut self, mut old: Blueprint, scene: Arc<Scene>, assets: &Assets) -> Blueprint {
        let mut new = Blueprint::new(old.handle.clone(), scene, &self.registry);
        let added = self.scenes.added.iter().map(|instance| (Entity::NONE, instance));
        let mut copies: BTreeMap<_, _> = (added
            .chain(self.read::<(Entity, &Instance)>().including_disabled()))
        .filter(|(_, instance)| instance.handle == old.handle)
        .map(|(top, instance)| (instance.id, (top, vec![Entity::NONE; old.scene.len()])))
        .collect();
        for (index, label) in self.labels.iter() {
            let copy = label.scene.and_then(|scene| copies.get_mut(&scene));
            if let (Some((_, entities)), Some(id)) = (copy, &label.id) {
                old.scene.row_of(id).into_iter().for_each(|row| entities[row] = self.entities[index]);
            }
        }
        for (id, (top, before)) in copies {
            let after = self.update_tree(&old.scene, &new, id, top, &before);
            for (row, &entity) in after.iter().enumerate().filter(|(_, entity)| !entity.is_none()) {
                let old_row = old.scene.row_of(new.scene.id(row));
                let was =
                    old_row.map(|row| components(&mut old, row, assets, &before, self)).unwrap_or_default();
                let is = components(&mut new, row, assets, &after, self);
                self.update_components(entity, &was, &is, assets);
            }
        }
        new
    }

    /// Spawns, moves and despawns the entities of one copy. `before` has them by the old scene's
    /// rows, and the result by the new scene's.
    fn update_tree(
        &mut self,
        old: &Scene,
        new: &Blueprint,
        id: SceneId,
        top: Entity,
        before: &[Entity],
    ) -> Vec<Entity> {
        let (scene, mut after) = (&*new.scene, Vec::<Entity>::with_capacity(new.scene.len()));
        for row in 0..scene.len() {
            let parent =
                scene.parent(row).map(|parent| after[parent]).or(Some(top).filter(|top| !top.is_none()));
            let old_row = old.row_of(scene.id(row));
            let entity = match old_row {
                Some(old_row) => before[old_row],
                None if parent == Some(Entity::NONE) => Entity::NONE,
                None => self.spawn(()),
            };
            after.push(entity);
            let Some(index) = self.slot(entity) else { continue };
            if old_row.is_none() {
                *self.labels.get_mut(index) = new.label(row, id);
            }
            if old_row.is_some_and(|old_row| old.name(old_row) != scene.name(row)) {
                self.labels.rename(index, scene.name(row).cloned());
            }
            let old_parent = old_row.map(|old_row| old.parent(old_row).map(|parent| old.id(parent)));
            if old_parent != Some(scene.parent(row).map(|parent| scene.id(parent))) {
                // Refused only if the game has despawned the parent or moved it under this entity.
                _ = self.set_parent_keeping_local(entity, parent);
            }
            if old_row.is_none_or(|old_row| old.is_enabled(old_row)) != scene.is_enabled(row) {
                self.set_enabled(entity, scene.is_enabled(row));
            }
            if old_row.is_some_and(|old_row| old.transform(old_row) != scene.transform(row)) {
                self.teleport(entity);
            }
        }
        for row in (0..old.len()).filter(|&row| scene.row_of(old.id(row)).is_none()) {
            self.despawn(before[row]);
        }
        self.update_order(old, scene, &after);
        after
    }

    /// Puts siblings in the new file's order, where that is not the old one's.
    fn update_order(&mut self, old: &Scene, scene: &Scene, entities: &[Entity]) {
        let mut rows: Vec<usize> = (0..scene.len()).filter(|&row| self.contains(entities[row])).collect();
        rows.sort_by_key(|&row| scene.parent(row));
        for siblings in rows.chunk_by(|&one, &other| scene.parent(one) == scene.parent(other)) {
            // What is new has been spawned last.
            if !siblings.is_sorted_by_key(|&row| old.row_of(scene.id(row)).unwrap_or(usize::MAX)) {
                for pair in siblings.windows(2).rev() {
                    // Refused only if the game has given one of them another parent.
                    _ = self.reorder(entities[pair[0]], Some(entities[pair[1]]));
                }
            }
        }
    }

    fn update_components(&mut self, entity: Entity, was: &[Built], is: &[Built], assets: &Assets) {
        for (component, _) in was.iter().filter(|(old, _)| is.iter().all(|(new, _)| new != old)) {
            component.remove(self, entity);
        }
        for (component, new) in is {
            let old = was.iter().find(|(old, _)| old == component).map(|(_, old)| &**old);
            if old.is_some_and(|old| state(old) == state(&**new)) {
                continue;
            }
            let live = component.get_mut(self, entity);
            if old
                .zip(live)
                .and_then(|(old, live)| copy_changed_fields(old, &**new, live.into_mut(), assets))
                .is_none()
            {
                // Refused only if the entity went with a removed parent.
                _ = component.insert(self, entity, &**new);
            }
        }
    }
}

type Built = (ComponentType, Box<dyn Reflect>);

/// The components that the file gives the entity in `row`.
pub(super) fn components(
    blueprint: &mut Blueprint,
    row: usize,
    assets: &Assets,
    entities: &[Entity],
    world: &World,
) -> Vec<Built> {
    let (scene, surroundings) = (blueprint.scene.clone(), Surroundings { assets, entities: Some(entities) });
    let transform =
        world.registry.get("Transform").map(|known| -> Built { (known, Box::new(scene.transform(row))) });
    scene
        .records(row)
        .filter_map(|record| blueprint.build(row, record, surroundings))
        .chain(transform)
        .collect()
}

/// Gives `None` if the component has no fields to tell apart.
fn copy_changed_fields(
    old: &dyn Reflect,
    new: &dyn Reflect,
    live: &mut dyn Reflect,
    assets: &Assets,
) -> Option<()> {
    let count = live.info().fields().len();
    let (View::Struct(old), View::Struct(new), ViewMut::Struct(live)) =
        (old.view(), new.view(), live.view_mut())
    else {
        return None;
    };
    for field in 0..count {
        let bytes = state(new.field(field)?);
        if bytes != state(old.field(field)?) {
            read_state(live.field_mut(field)?, &mut &*bytes, Some(assets)).ok()?;
        }
    }
    Some(())
}

fn state(value: &dyn Reflect) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_state(value, &mut bytes);
    bytes
}
