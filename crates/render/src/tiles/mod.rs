//! Tile maps, as items of the one sorted stream.
//!
//! Only the patches of a layer that some camera sees are on the stage. A patch is painted when it
//! comes into view and again when something in it changes, so a frame costs what is seen.

mod layer;
mod patch;
mod shadows;
mod window;

use std::collections::BTreeMap;
use std::sync::Arc;

use wigeon_assets::Assets;
use wigeon_core::Entity;
use wigeon_core::math::Affine;
use wigeon_scene::World;
use wigeon_tiles::{AnimatedTile, Edits, MapAsset, Tile, Tilemap};

use self::layer::ShownLayer;
use self::shadows::Shadows;
use crate::Sprite;
use crate::paint::Painter;
use crate::shot::Shot;
use crate::stream::Stage;

/// Keeps a stage in step with a world's [`Tilemap`]s.
#[derive(Default)]
pub(crate) struct TileFollower {
    /// By age, which is the order of ties.
    maps: BTreeMap<(Option<u64>, Entity), ShownMap>,
}

struct ShownMap {
    map: Arc<MapAsset>,
    edits: Edits,
    layers: Vec<ShownLayer>,
    /// Each animated tile as a tileset and a place among its special tiles, with the id that it shows.
    frames: Vec<(usize, usize, u32)>,
    shadows: Shadows,
}

/// All that a layer is drawn from.
struct Source<'a> {
    map: &'a MapAsset,
    tilemap: &'a Tilemap,
    pose: Affine,
    shots: &'a [Shot],
}

impl Source<'_> {
    fn cameras(&self) -> impl Iterator<Item = &Shot> {
        self.shots.iter().filter(|shot| shot.depth_axis.is_some())
    }
}

impl TileFollower {
    pub(crate) fn follow(
        &mut self,
        world: &World,
        blend: f32,
        shots: &[Shot],
        stage: &mut Stage,
        painter: &mut Painter,
    ) {
        self.maps.retain(|&(age, entity), shown| {
            let tilemap = world
                .get::<Tilemap>(entity)
                .filter(|_| world.is_active(entity) && world.spawn_order(entity) == age);
            let stays = tilemap
                .and_then(|it| painter.assets.get(&it.source))
                .is_some_and(|map| Arc::ptr_eq(&map, &shown.map));
            if !stays {
                shown.layers.iter_mut().for_each(|layer| layer.clear(stage));
                shown.shadows.clear(stage);
            }
            stays
        });
        for (entity, tilemap) in world.read::<(Entity, &Tilemap)>() {
            let key = (world.spawn_order(entity), entity);
            if !self.maps.contains_key(&key) {
                self.maps.extend(painter.assets.get(&tilemap.source).map(|map| (key, ShownMap::new(map))));
            }
        }
        let mut first_tie = 0;
        for (&(_, entity), shown) in &mut self.maps {
            let Some(tilemap) = world.get::<Tilemap>(entity) else { continue };
            shown.notice_changes(tilemap, painter);
            let source =
                Source { map: &shown.map, tilemap, pose: world.poses().blended(entity, blend), shots };
            for (index, layer) in shown.layers.iter_mut().enumerate() {
                layer.follow(&source, &source.map.layers[index], first_tie + index, stage, painter);
            }
            shown.shadows.follow(&source, stage);
            first_tie += shown.layers.len();
        }
    }
}

impl ShownMap {
    fn new(map: Arc<MapAsset>) -> Self {
        let frames = map.tilesets.iter().enumerate().flat_map(|(at, tileset)| {
            let animated = tileset.tiles.iter().enumerate().filter(|(_, info)| !info.frames.is_empty());
            animated.map(move |(place, info)| (at, place, info.id))
        });
        Self {
            edits: Edits::default(),
            layers: map.layers.iter().map(|layer| ShownLayer::new(&map, layer)).collect(),
            frames: frames.collect(),
            shadows: Shadows::default(),
            map,
        }
    }

    fn notice_changes(&mut self, tilemap: &Tilemap, painter: &Painter) {
        self.edits.differences(&tilemap.edits, |name, cells| {
            if let Some(at) = self.map.layers.iter().position(|layer| layer.name == name) {
                self.layers[at].spoil_cells(cells);
                self.shadows.spoil(cells);
            }
        });
        self.edits.clone_from(&tilemap.edits);

        let mut has_turned = false;
        for (tileset, place, shown) in &mut self.frames {
            let now = self.map.tilesets[*tileset].tiles[*place].frame_at(tilemap.time);
            has_turned |= std::mem::replace(shown, now) != now;
        }
        let mut textures = self.map.tilesets.iter().flat_map(|tileset| tileset.textures());
        let has_new_texture =
            painter.textures.have_changed() && textures.any(|it| painter.textures.has_changed(it));
        if has_turned || has_new_texture {
            self.layers
                .iter_mut()
                .for_each(|layer| layer.spoil(|patch| has_new_texture || patch.is_animated));
        }
    }
}

/// Has the sprite of each [`AnimatedTile`] show the frame that its map is at. Call it in a step.
pub fn show_animated_tiles(world: &mut World, assets: &Assets) {
    let due = world.read::<(Entity, &AnimatedTile, &Sprite)>().filter_map(|(entity, animated, sprite)| {
        let tilemap = world.get::<Tilemap>(animated.map)?;
        let map = tilemap.map(assets)?;
        let (tileset, id) = map.tileset_of(Tile::from_number(animated.tile))?;
        let picture = tileset.picture(tileset.info(id)?.frame_at(tilemap.time))?;
        let is_shown = sprite.texture == *picture.texture && sprite.region == Some(picture.region);
        (!is_shown).then(|| (entity, picture.texture.clone(), picture.region))
    });
    for (entity, texture, region) in due.collect::<Vec<_>>() {
        if let Some(mut sprite) = world.get_mut::<Sprite>(entity) {
            (sprite.texture, sprite.region) = (texture, Some(region));
        }
    }
}
