//! The colliders of a tile map: for each block of cells, one for its outlines and one for each
//! one-way ledge. Only two dimensions have the shape that asks for them.
//!
//! A block is reshaped only if its outlines come out different, so an edit wakes only what lies
//! near it, and tracing everything again after a restore changes nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wigeon_assets::Assets;
use wigeon_core::Entity;
use wigeon_core::math::IVec2;
use wigeon_scene::World;
use wigeon_tiles::{Edits, MapAsset, Outline, Solids, Tilemap};
use xxhash_rust::xxh3::Xxh3;

use super::Collider;
use super::colliders::{builder, groups};
use super::dimension::{ONE_SIDED, flatten};
use super::parry::shape::Polyline;
use super::rapier::{ColliderHandle, InteractionGroups, Pose, RigidBodyHandle, SharedShape};
use super::shapes::{self, Stretch};
use super::space::{Key, Space, tag};
use super::sync::Sync;
use crate::events::Transition;
use crate::faults::{Fault, check, fingerprint};

/// Where an entity's colliders go.
#[derive(Clone, Copy)]
pub(super) struct Mount {
    /// The body that they are parts of, or else the entity itself.
    pub(super) body: Entity,
    pub(super) parent: Option<RigidBodyHandle>,
    pub(super) pose: Pose,
    pub(super) stretch: Stretch,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct TileColliders {
    maps: BTreeMap<Key, MapLink>,
    /// How many of a map's colliders each other collider touches, and whether as a sensor.
    touches: BTreeMap<([Key; 2], bool), u32>,
}

#[derive(Serialize, Deserialize)]
struct MapLink {
    /// The fingerprint of the component that it was made from.
    made_from: u64,
    groups: InteractionGroups,
    parent: Option<RigidBodyHandle>,
    pose: Pose,
    stretch: Stretch,
    /// With the hash of their outlines.
    blocks: BTreeMap<[i32; 2], (u64, Vec<ColliderHandle>)>,
    #[serde(skip)]
    traced: Option<Traced>,
}

/// What the outlines were last traced from.
struct Traced {
    map: Arc<MapAsset>,
    solidity: Vec<Option<bool>>,
    edits: Edits,
}

fn solidity<'a>(map: &'a MapAsset, tilemap: &'a Tilemap) -> impl Iterator<Item = Option<bool>> {
    map.layers.iter().map(|layer| tilemap.solidity(layer))
}

impl MapLink {
    fn parts(&self) -> impl Iterator<Item = ColliderHandle> {
        self.blocks.values().flat_map(|(_, parts)| parts).copied()
    }

    /// The blocks that may have changed since the last call, in order.
    fn catch_up(&mut self, map: &Arc<MapAsset>, tilemap: &Tilemap) -> Vec<[i32; 2]> {
        let mut blocks = Vec::new();
        let is_current = |it: &&mut Traced| {
            Arc::ptr_eq(&it.map, map) && solidity(map, tilemap).eq(it.solidity.iter().copied())
        };
        if let Some(traced) = self.traced.as_mut().filter(is_current) {
            traced.edits.differences(&tilemap.edits, |_, cells| {
                blocks.extend(Solids::blocks_around(cells).cells().map(|block| block.to_array()));
            });
            traced.edits.clone_from(&tilemap.edits);
        } else {
            blocks.extend(
                Solids::new(map, tilemap)
                    .blocks()
                    .iter()
                    .map(IVec2::to_array)
                    .chain(self.blocks.keys().copied()),
            );
            let solidity = solidity(map, tilemap).collect();
            self.traced = Some(Traced { map: map.clone(), solidity, edits: tilemap.edits.clone() });
        }
        blocks.sort_unstable();
        blocks.dedup();
        blocks
    }
}

impl TileColliders {
    pub(super) fn parts(&self, entity: Entity) -> impl Iterator<Item = ColliderHandle> {
        self.maps.get(&Key(entity)).into_iter().flat_map(MapLink::parts)
    }

    /// To a game a map is one collider, so going from one of its blocks to the next is no event.
    pub(super) fn is_news(&mut self, transition: &Transition) -> bool {
        let [a, b] = [transition.touch.collider, transition.touch.other].map(Key);
        let pair = ([a.min(b), a.max(b)], transition.is_sensor);
        let count = match self.touches.remove(&pair) {
            Some(count) if transition.started => count + 1,
            Some(count) => count - 1,
            None if transition.started && (self.maps.contains_key(&a) || self.maps.contains_key(&b)) => 1,
            None => return true,
        };
        self.touches.extend((count > 0).then_some((pair, count)));
        count == u32::from(transition.started)
    }
}

impl Space {
    /// The entities whose maps are no longer those that were traced.
    pub(super) fn reloaded_maps(
        &self,
        world: &World,
        assets: Option<&Assets>,
    ) -> impl Iterator<Item = Entity> {
        self.tiles.maps.iter().filter_map(move |(&Key(entity), link)| {
            let map = assets?.get(&world.get::<Tilemap>(entity)?.source)?;
            link.traced.as_ref().is_none_or(|traced| !Arc::ptr_eq(&traced.map, &map)).then_some(entity)
        })
    }
}

impl Sync<'_> {
    pub(super) fn forget_tiles(&mut self, entity: Entity) {
        if let Some(link) = self.space.tiles.maps.remove(&Key(entity)) {
            link.parts().for_each(|part| self.remove_collider(part));
        }
    }

    /// `edited` is false if its collider is known to be as it was.
    pub(super) fn update_tiles(&mut self, entity: Entity, mount: Mount, edited: bool) -> Result<(), Fault> {
        let Mount { parent, pose, stretch, .. } = mount;
        let tilemap = self.world.get::<Tilemap>(entity).ok_or_else(|| {
            Fault::new(
                &["shape"],
                "`tiles` needs a `Tilemap` on the same entity",
                "add one, or use another shape",
            )
        })?;
        let collider: &Collider = self.world.get(entity).expect("the caller looked");
        let (map, groups) =
            (self.assets.and_then(|assets| tilemap.map(assets)), groups(collider, self.settings)?);
        let fits = self.space.tiles.maps.get(&Key(entity)).is_some_and(|link| {
            let is_same = (link.parent, link.groups) == (parent, groups) && link.stretch.is_like(stretch);
            is_same
                && (!edited || link.made_from == fingerprint(collider))
                && (map.is_some() || link.blocks.is_empty())
        });
        if !fits {
            check(collider)?;
            let (made_from, blocks) = (fingerprint(collider), BTreeMap::new());
            self.forget_tiles(entity);
            let link = MapLink { made_from, groups, parent, pose, stretch, blocks, traced: None };
            self.space.tiles.maps.insert(Key(entity), link);
        }

        let link = self.space.tiles.maps.get_mut(&Key(entity)).expect("it has just been found or made");
        if std::mem::replace(&mut link.pose, pose) != pose {
            link.parts()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|part| self.adjust(part, parent, pose, None));
        }
        map.into_iter().for_each(|map| self.trace(entity, &map, mount));
        Ok(())
    }

    fn trace(&mut self, entity: Entity, map: &Arc<MapAsset>, mount: Mount) {
        let (Some(tilemap), Some(collider)) =
            (self.world.get::<Tilemap>(entity), self.world.get::<Collider>(entity))
        else {
            return;
        };
        let Space { tiles, rapier, .. } = &mut *self.space;
        let Some(link) = tiles.maps.get_mut(&Key(entity)) else { return };
        let blocks = link.catch_up(map, tilemap);
        if blocks.is_empty() {
            return;
        }
        let (solids, mut replaced) = (Solids::new(map, tilemap), Vec::new());
        for block in blocks {
            let outlines = solids.trace(block.into());
            let hash = hash(&outlines);
            if link.blocks.get(&block).is_some_and(|(old, _)| *old == hash) {
                continue;
            }
            // A ledge stops what is above its own lowest point, so each needs a collider to itself.
            let (ledges, walls): (Vec<_>, Vec<_>) =
                outlines.iter().partition(|it| it.one_way || collider.one_way);
            let shapes = ledges
                .chunks(1)
                .chain([&walls[..]])
                .filter_map(|them| Some((shape(them, link.stretch)?, them[0].one_way)));
            let mut spare = link.blocks.remove(&block).map(|(_, parts)| parts).unwrap_or_default();
            let parts: Vec<_> = shapes
                .map(|(shape, one_way)| {
                    let made = builder(collider, shape, mount.pose, one_way).collision_groups(link.groups);
                    // Removing a collider would make Rapier refit its tree of all the others.
                    let alike = spare
                        .iter()
                        .position(|&part| rapier.colliders[part].active_hooks() == made.active_hooks);
                    let Some(part) = alike.map(|at| spare.remove(at)) else {
                        return rapier.insert_collider(made.user_data(tag(entity, mount.body)), mount.parent);
                    };
                    rapier.colliders[part].set_shape(made.shape);
                    part
                })
                .collect();
            self.moved.extend(&parts);
            self.reshaped.extend(mount.parent);
            link.blocks.extend((!parts.is_empty()).then_some((block, (hash, parts))));
            replaced.append(&mut spare);
        }
        replaced.into_iter().for_each(|part| self.remove_collider(part));
    }
}

fn hash(outlines: &[Outline]) -> u64 {
    let mut hasher = Xxh3::new();
    for outline in outlines {
        hasher.update(&[outline.closed.into(), outline.one_way.into()]);
        hasher.update(&(outline.points.len() as u32).to_le_bytes());
        outline
            .points
            .iter()
            .flat_map(|point| point.to_array())
            .for_each(|number| hasher.update(&number.to_le_bytes()));
    }
    hasher.digest()
}

fn shape(outlines: &[&Outline], stretch: Stretch) -> Option<SharedShape> {
    let (mut points, mut segments) = (Vec::new(), Vec::new());
    for outline in outlines {
        let corners: Vec<_> = outline.points.iter().map(|point| flatten(point.extend(0.0))).collect();
        let Ok((corners, ends)) = shapes::path(&corners, outline.closed, stretch) else { continue };
        let wound =
            ends.into_iter().map(|[from, to]| if stretch.mirrors() { [to, from] } else { [from, to] });
        segments.extend(wound.map(|ends| ends.map(|end| end + points.len() as u32)));
        points.extend(corners);
    }
    (!segments.is_empty()).then(|| SharedShape::new(Polyline::with_flags(points, Some(segments), ONE_SIDED)))
}
