//! How a client comes by the server's entities, and keeps out networked ones of its own.

use wigeon_core::{Entity, Error, Reflect, Result};
use wigeon_scene::{Scene, Transform, World};

use super::{Directory, Stage};
use crate::Networked;
use crate::component::ancestry;
use crate::wire::NetId;

/// The prefabs that have been spawned for the server's entities. One may have several of those.
#[derive(Default, Reflect)]
pub(super) struct Copies(Vec<PrefabCopy>);

#[derive(Default, Reflect)]
struct PrefabCopy {
    id: NetId,
    holder: Entity,
    /// Its entities that no replica has claimed.
    unclaimed: Vec<Entity>,
    claims: u32,
}

impl Copies {
    /// The entity with this `id` in the server's `copy` of a prefab, and its holder.
    pub(super) fn claim(
        &mut self,
        stage: &mut Stage,
        copy: NetId,
        prefab: &str,
        id: &str,
    ) -> Result<(Entity, Entity)> {
        let world = &mut *stage.world;
        let place = |it: &PrefabCopy, world: &World| {
            let is_wanted = |&entity: &Entity| {
                if id.is_empty() { entity == it.holder } else { world.id(entity) == Some(id) }
            };
            it.unclaimed.iter().position(is_wanted).filter(|_| it.id == copy)
        };
        let known = self.0.iter().position(|it| it.id == copy && place(it, world).is_some());
        if known.is_none() {
            let holder = world.spawn_prefab(
                stage.assets,
                &stage.assets.load::<Scene>(prefab)?,
                Transform::IDENTITY,
            )?;
            let unclaimed: Vec<_> = world.subtree(holder).collect();
            // Each is switched on by its own news, which may never come.
            unclaimed
                .iter()
                .for_each(|&it| world.set_enabled(it, world.is_enabled(it) && !world.has::<Networked>(it)));
            self.0.push(PrefabCopy { id: copy, holder, unclaimed, claims: 0 });
        }
        let last = self.0.len() - 1;
        let found = &mut self.0[known.unwrap_or(last)];
        let lacking = || {
            Error::new(format_args!("the server's copy has an entity `{id}`, and this one has not"))
                .in_file(prefab)
        };
        let entity = found.unclaimed.swap_remove(place(found, world).ok_or_else(lacking)?);
        found.claims += 1;
        Ok((entity, found.holder))
    }

    /// The last claim to go takes the rest of the copy with it.
    pub(super) fn release(&mut self, world: &mut World, holder: Entity) {
        let Some(at) = self.0.iter().position(|copy| copy.holder == holder) else { return };
        self.0[at].claims -= 1;
        if self.0[at].claims == 0 {
            self.0.swap_remove(at).unclaimed.into_iter().for_each(|entity| despawn_alone(world, entity));
        }
    }
}

/// Switches off the level's networked entities, until the server says how they stand.
pub(super) fn hide_placed(world: &mut World) {
    let placed: Vec<_> = world.read::<Entity>().with::<Networked>().including_disabled().collect();
    placed.into_iter().for_each(|entity| world.set_enabled(entity, false));
}

/// Takes away the networked entities that the client's own code has spawned or switched on. So code that
/// runs on both sides can spawn a bullet, and only the server's flies.
pub(super) fn remove_unsanctioned(world: &mut World, directory: &Directory) {
    let own = world.read::<Entity>().with::<Networked>().filter(|&entity| !world.is_remote(entity));
    for entity in own.filter(|&entity| directory.id(entity).is_none()).collect::<Vec<_>>() {
        match world.id(entity).and_then(|id| directory.placed.get(id)) == Some(&entity) {
            true => world.set_enabled(entity, false),
            false => despawn_with_holder(world, entity),
        }
    }
}

/// Despawns an entity, and the holder of its prefab if that leaves it empty.
pub(super) fn despawn_with_holder(world: &mut World, entity: Entity) {
    let holder = world.parent(entity).filter(|&parent| world.holds_prefab(parent));
    world.despawn(entity);
    holder
        .filter(|&it| world.children(it).next().is_none() && !world.has::<Networked>(it))
        .map(|it| world.despawn(it));
}

/// Despawns an entity, but for the networked ones under it. The server may have moved those out first,
/// so they are switched off and wait for their own news.
pub(super) fn despawn_alone(world: &mut World, entity: Entity) {
    let is_next = |&below: &Entity| {
        let mut between = ancestry(world, below).skip(1).take_while(|&above| above != entity);
        world.has::<Networked>(below) && !between.any(|above| world.has::<Networked>(above))
    };
    for below in world.subtree(entity).skip(1).filter(is_next).collect::<Vec<_>>() {
        _ = world.set_parent_keeping_local(below, None);
        world.set_enabled(below, false);
    }
    world.despawn(entity);
}
