//! What every importer gives, and the conventions that hold for all of them.

use std::collections::{BTreeMap, BTreeSet};

use wigeon_assets::kinds::Texture;
use wigeon_assets::{AssetPath, Handle};
use wigeon_core::data::{Map, Value};
use wigeon_core::math::{Rect, Vec2};
use wigeon_core::reflect::{NoLinks, from_value, to_value};
use wigeon_core::{Color, Error, Result};
use wigeon_tiles::limits::{MAX_CELLS, MAX_LAYERS};
use wigeon_tiles::{Area, Layer, MapAsset, ObjectShape, Properties, Tile, TileInfo};

use super::MapSettings;

/// The room between two layers' places in the drawing order, for sprites.
const LAYER_STEP: i16 = 10;

/// One map, and what stands on it. Lengths are its pixels, with +Y down.
pub(super) struct Level {
    pub(super) file: AssetPath,
    /// Its name, where a file has several.
    pub(super) part: Option<String>,
    /// Where it lies among those.
    pub(super) position: Vec2,
    pub(super) map: MapAsset,
    pub(super) object_layers: Vec<ObjectLayer>,
    /// From back to front, with any place in the drawing order that the file gives.
    order: Vec<(Member, Option<i16>)>,
    names: BTreeSet<String>,
    cells: u64,
}

#[derive(Clone, Copy)]
enum Member {
    Tiles(usize),
    Objects(usize),
}

pub(super) struct ObjectLayer {
    /// All but its tiles.
    pub(super) layer: Layer,
    pub(super) objects: Vec<Object>,
}

#[derive(Default)]
pub(super) struct Object {
    /// Unique in the file.
    pub(super) id: String,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) shape: ObjectShape,
    /// The middle of its box, or the origin of its points.
    pub(super) position: Vec2,
    /// In degrees, clockwise.
    pub(super) rotation: f32,
    pub(super) size: Vec2,
    pub(super) points: Vec<Vec2>,
    pub(super) is_hidden: bool,
    /// One less its opacity.
    pub(super) fade: f32,
    pub(super) look: Option<Look>,
    pub(super) properties: Properties,
    /// What is different about its prefab, as in a scene.
    pub(super) overrides: Map,
    /// By property, the id of another object.
    pub(super) links: BTreeMap<String, String>,
}

pub(super) enum Look {
    /// Its flips are only mirrors.
    Tile(Tile),
    Picture {
        texture: Handle<Texture>,
        region: Option<Rect>,
        repeats: [bool; 2],
    },
    Text {
        text: String,
        size: f32,
        color: Color,
        wraps: bool,
        anchor: Vec2,
    },
}

/// The name of the part that holds the map of the level `name`.
pub(super) fn map_part(name: &str) -> String {
    format!("{name}.map")
}

/// A file's name without its folder and endings.
pub(super) fn stem(path: &AssetPath) -> &str {
    path.file_name().split('.').next().unwrap_or_default()
}

/// `name`, or that with a number if `is_taken`.
pub(super) fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
    names.find(|name| !is_taken(name)).expect("there is no end to them")
}

/// Whether `properties` sets the flag `key`; or else true if the settings' `list` has one of `names`.
pub(super) fn asked(properties: &Properties, key: &str, list: &[String], names: &[&str]) -> Option<bool> {
    let is_listed = list.iter().any(|listed| !listed.is_empty() && names.contains(&listed.as_str()));
    properties.get(key).and_then(Value::as_bool).or(is_listed.then_some(true))
}

impl Level {
    pub(super) fn new(file: &AssetPath, map: MapAsset) -> Self {
        let (object_layers, order, names) = Default::default();
        Self {
            file: file.clone(),
            part: None,
            position: Vec2::ZERO,
            map,
            object_layers,
            order,
            names,
            cells: 0,
        }
    }

    /// Makes it one of several in its file.
    pub(super) fn into_part(self, name: String, position: Vec2) -> Self {
        Self { part: Some(name), position, ..self }
    }

    /// Call it before reading the cells of `area`, which it refuses if they are too many or too far.
    pub(super) fn make_room(&mut self, area: Area) -> Result {
        self.cells += area.count();
        match Area::ALL.union(area) {
            _ if self.cells > MAX_CELLS as u64 => {
                Err(Error::new(format!("the map has more than {MAX_CELLS} cells")).with_fix("split it"))
            }
            Area::ALL => Ok(()),
            _ => Err(Area::out_of_reach()),
        }
    }

    fn enlist(&mut self, layer: &mut Layer, member: Member, place: Option<i16>) -> Result {
        if self.order.len() >= MAX_LAYERS {
            return Err(
                Error::new(format!("the map has more than {MAX_LAYERS} layers")).with_fix("merge some")
            );
        }
        layer.name = unique(&layer.name, |name| self.names.contains(name));
        self.names.insert(layer.name.clone());
        let property = || layer.properties.get("layer")?.as_i64()?.try_into().ok();
        self.order.push((member, place.or_else(property)));
        Ok(())
    }

    /// Adds a layer in front of the others. `place` is its `layer`, if the file has a field for that.
    pub(super) fn add_tiles(&mut self, mut layer: Layer, place: Option<i16>) -> Result {
        self.enlist(&mut layer, Member::Tiles(self.map.layers.len()), place)?;
        self.map.layers.push(layer);
        Ok(())
    }

    /// Adds objects in front of the layers so far.
    pub(super) fn add_objects(&mut self, mut layer: Layer, objects: Vec<Object>) -> Result {
        self.enlist(&mut layer, Member::Objects(self.object_layers.len()), None)?;
        self.map.other_layers.push(layer.name.clone());
        self.object_layers.push(ObjectLayer { layer, objects });
        Ok(())
    }

    /// Applies the settings and the properties that have a meaning, and checks the result.
    pub(super) fn finish(&mut self, settings: &MapSettings) -> Result {
        let own_scale =
            self.map.properties.get("pixels_per_metre").and_then(Value::as_f64).map(|it| it as f32);
        self.map.pixels_per_metre =
            own_scale.or(settings.pixels_per_metre).unwrap_or(self.map.pixels_per_metre);
        let tiles = self.map.tilesets.iter_mut().flat_map(|tileset| &mut tileset.tiles);
        tiles.for_each(|info| finish_tile(info, settings));

        // Unless it is told otherwise, the whole map lies just under a sprite's default layer.
        let mut below = -LAYER_STEP * (self.order.len() as i16 + 1);
        for &(member, place) in &self.order {
            let layer = match member {
                Member::Tiles(at) => &mut self.map.layers[at],
                Member::Objects(at) => &mut self.object_layers[at].layer,
            };
            layer.solid = layer.solid.or(asked(&layer.properties, "solid", &settings.solid, &[&layer.name]));
            layer.y_sort |=
                asked(&layer.properties, "y_sort", &settings.y_sort, &[&layer.name]) == Some(true);
            layer.layer = place.unwrap_or(if layer.y_sort { 0 } else { below.saturating_add(LAYER_STEP) });
            below = layer.layer;
        }

        // A game would refuse what breaks a field's range, so the cook must.
        let checked = from_value::<MapAsset>(&to_value(&self.map, &NoLinks), &NoLinks);
        checked.map_err(|mut problems| Error::from(problems.swap_remove(0)))?;
        self.map.check()
    }
}

fn finish_tile(info: &mut TileInfo, settings: &MapSettings) {
    let group = info.properties.get("group").and_then(Value::as_str).unwrap_or_default();
    let is = |key, list| asked(&info.properties, key, list, &[&info.name, group]) == Some(true);
    let (solid, one_way) = (is("solid", &settings.solid), is("one_way", &settings.one_way));
    info.solid |= solid;
    info.one_way |= one_way;
    let cost = info.properties.get("cost").and_then(Value::as_f64).filter(|cost| *cost > 0.0);
    info.cost = info.cost.or(cost.map(|cost| (cost as f32).clamp(0.01, 10_000.0)));
}
