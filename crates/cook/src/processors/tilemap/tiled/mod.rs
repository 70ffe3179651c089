//! Maps of the Tiled editor.

mod cells;
mod objects;
mod properties;
mod tileset;
pub(super) mod xml;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use wigeon_assets::AssetPath;
use wigeon_core::math::{IVec2, Rect, UVec2, Vec2};
use wigeon_core::{Color, Error, Result};
use wigeon_tiles::limits::MAX_SIDE;
use wigeon_tiles::{Area, Axis, DrawOrder, Layer, Layout, LayoutKind, MapAsset, ObjectShape};

use self::tileset::Tilesets;
pub(super) use self::tileset::read as read_tileset;
use super::level::{Level, Look, Object};
use super::node::{Node, Source};
use crate::Context;

struct Importer<'a, 'c> {
    context: &'a mut Context<'c>,
    level: Level,
    tilesets: Tilesets,
    templates: BTreeMap<AssetPath, Rc<Source>>,
    ids: BTreeSet<String>,
    /// Where Tiled's own (0, 0) is.
    origin: Vec2,
}

pub(super) fn import(root: Node, context: &mut Context) -> Result<Level> {
    if root.get("orientation").is_none() {
        return Err(
            Error::new("this is not a map of Tiled or LDtk").with_fix("save it again from its editor")
        );
    }
    let (layout, size) = (layout(root)?, root.size(["width", "height"])?);
    let mut map = MapAsset::new(layout, Area::default());
    let is_isometric = layout.kind == LayoutKind::Isometric;
    let origin = if is_isometric { Vec2::NEG_X * size.y as f32 * layout.pitch().x } else { Vec2::ZERO };
    map.parallax_origin = origin + root.vector(["parallaxoriginx", "parallaxoriginy"], 0.0)?;
    map.background = root.color("backgroundcolor")?;
    map.properties = properties::read(root)?;

    let mut tilesets = Tilesets::default();
    root.list("tilesets").try_for_each(|node| tilesets.add(node, &mut map, context))?;
    let (level, (templates, ids)) = (Level::new(root.file(), map), Default::default());
    let mut importer = Importer { context, level, tilesets, templates, ids, origin };
    importer.add_layers(root, &Layer::default())?;
    importer.tilesets.check()?;

    let Level { map, object_layers, .. } = &mut importer.level;
    let is_infinite = root.flag("infinite") == Some(true);
    map.area = match is_infinite {
        true => map.layers.iter().map(|layer| layer.tiles.reach()).fold(Area::default(), Area::union),
        false => Area::new(IVec2::ZERO, size),
    };
    if Area::ALL.union(map.area) != Area::ALL {
        return Err(root.blame(Area::out_of_reach()));
    }
    let offsets = map.layers.iter().chain(object_layers.iter().map(|it| &it.layer)).map(|layer| layer.offset);
    map.extent = extent(map, offsets, if is_infinite { origin } else { Vec2::ZERO });
    Ok(importer.level)
}

/// What Tiled exports of a map whose layers have these offsets. Of an infinite isometric one, that
/// is off by `slip`, which is followed here unless it would cut tiles off.
fn extent(map: &MapAsset, offsets: impl Iterator<Item = Vec2>, slip: Vec2) -> Rect {
    let cells =
        map.layout.extent(if map.area.is_empty() { Area::new(IVec2::ZERO, IVec2::ONE) } else { map.area });
    let (least, most) =
        offsets.fold((Vec2::ZERO, Vec2::ZERO), |(least, most), it| (least.min(it), most.max(it)));
    let [exact, slipped] = [Vec2::ZERO, slip]
        .map(|by| Rect { min: cells.min + least.floor() + by, max: cells.max + most.ceil() + by });
    let mut tiles = map.layers.iter().flat_map(|layer| layer.tiles.tiles());
    if slip != Vec2::ZERO && tiles.all(|(cell, _)| slipped.contains(map.layout.bounds(cell).center())) {
        slipped
    } else {
        exact
    }
}

fn choice<T: Copy>(node: Node, key: &str, choices: &[(&str, T)]) -> Result<T> {
    let named = node.text(key);
    let found = choices.iter().find(|(name, _)| named.is_empty() || *name == named);
    found
        .map(|(_, it)| *it)
        .ok_or_else(|| node.blame(Error::unknown(key, named, choices.iter().map(|(name, _)| *name))))
}

fn layout(root: Node) -> Result<Layout> {
    use {DrawOrder::*, LayoutKind::*};
    let kinds = [
        ("orthogonal", Orthogonal),
        ("isometric", Isometric),
        ("staggered", Staggered),
        ("hexagonal", Hexagonal),
    ];
    let orders =
        [("right-down", RightDown), ("right-up", RightUp), ("left-down", LeftDown), ("left-up", LeftUp)];
    let (kind, size) = (
        choice(root, "orientation", &kinds)?,
        UVec2::new(root.required("tilewidth")?, root.required("tileheight")?),
    );
    // Tiled rounds cells that zigzag down to even sizes.
    let cell_size = if matches!(kind, Staggered | Hexagonal) { size & !1 } else { size };
    if cell_size.min_element() == 0 || cell_size.max_element() > MAX_SIDE {
        let error = Error::new(format!("its cells are {} x {} pixels", size.x, size.y));
        return Err(root.blame(error.with_fix(format!("make them from 1 to {MAX_SIDE} a side"))));
    }
    Ok(Layout {
        kind,
        cell_size,
        stagger: choice(root, "staggeraxis", &[("y", Axis::Rows), ("x", Axis::Columns)])?,
        stagger_even: choice(root, "staggerindex", &[("odd", false), ("even", true)])?,
        hex_side: root.whole("hexsidelength")?.unwrap_or(0).min(MAX_SIDE),
        order: choice(root, "renderorder", &orders)?,
    })
}

/// All but the tiles of a layer, with what it takes from the groups that it is in.
fn layer_within(node: Node, group: &Layer) -> Result<Layer> {
    // Tiled passes over a tint without its `#`.
    let tint = node.color("tintcolor")?.filter(|_| node.text("tintcolor").starts_with('#'));
    let color = group.color * tint.unwrap_or(Color::WHITE);
    let mut properties = group.properties.clone();
    properties.extend(properties::read(node)?);
    Ok(Layer {
        name: node.text("name").into(),
        offset: group.offset + node.vector(["offsetx", "offsety"], 0.0)?,
        color: color.with_alpha(color.a * node.number("opacity", 1.0)?.clamp(0.0, 1.0)),
        visible: group.visible && node.flag("visible") != Some(false),
        parallax: group.parallax * node.vector(["parallaxx", "parallaxy"], 1.0)?,
        properties,
        ..Layer::default()
    })
}

impl Importer<'_, '_> {
    fn add_layers(&mut self, parent: Node, group: &Layer) -> Result {
        for node in parent.list("layers") {
            self.add_layer(node, layer_within(node, group)?).map_err(|error| node.blame(error))?;
        }
        Ok(())
    }

    fn add_layer(&mut self, node: Node, layer: Layer) -> Result {
        match node.text("type") {
            "group" => self.add_layers(node, &layer),
            "tilelayer" => {
                let tiles = self.cells(node, &layer.name)?;
                self.level.add_tiles(Layer { tiles, ..layer }, None)
            }
            "objectgroup" => {
                let objects = self.objects(node, &layer.name)?;
                self.level.add_objects(layer, objects)
            }
            "imagelayer" => {
                let picture = self
                    .picture(node)
                    .map_err(|error| error.about(format_args!("layer `{}`", layer.name)))?;
                self.level.add_objects(layer, picture.into_iter().collect())
            }
            other => Err(Error::unknown(
                "kind of layer",
                other,
                ["tilelayer", "objectgroup", "imagelayer", "group"],
            )),
        }
    }

    fn picture(&mut self, node: Node) -> Result<Option<Object>> {
        let Some((texture, path)) = tileset::image(node, self.context)? else { return Ok(None) };
        let size = tileset::image_size(node, &path, self.context)?.as_vec2();
        let repeats = ["repeatx", "repeaty"].map(|key| node.flag(key) == Some(true));
        Ok(Some(Object {
            id: self.fresh_id("image", node.whole("id")?),
            shape: ObjectShape::Picture,
            position: self.origin + size / 2.0,
            size,
            look: Some(Look::Picture { texture, region: None, repeats }),
            ..Object::default()
        }))
    }

    /// Old files number nothing, and merged ones may use a number twice.
    fn fresh_id(&mut self, kind: &str, number: Option<u32>) -> String {
        let numbered = number.map(|number| format!("{kind}-{number}")).filter(|id| !self.ids.contains(id));
        let id = numbered.unwrap_or_else(|| format!("{kind}-extra-{}", self.ids.len()));
        self.ids.insert(id.clone());
        id
    }
}
