//! Projects of the LDtk editor. Each level is a map of its own.

mod entities;
mod layers;
mod tilesets;

use std::collections::BTreeSet;

use wigeon_core::math::{IVec2, Rect, UVec2, Vec2};
use wigeon_core::{Error, Result};
use wigeon_tiles::limits::MAX_SIDE;
use wigeon_tiles::{Area, Layer, Layout, LayoutKind, MapAsset, ObjectShape};

use self::tilesets::Tilesets;
use super::images;
use super::level::{Level, Look, Object, unique};
use super::node::{Node, Source, because};
use crate::Context;

const MAX_LEVELS: usize = 4096;

struct Project<'a> {
    root: Node<'a>,
    definitions: Node<'a>,
    tilesets: Tilesets,
}

pub(super) fn import(root: Node, context: &mut Context) -> Result<Vec<Level>> {
    let definitions = root.get("defs").ok_or_else(|| root.damaged("`defs` is missing"))?;
    let project = Project { root, definitions, tilesets: Tilesets::read(definitions, context)? };
    let (mut levels, mut names) = (Vec::new(), BTreeSet::new());
    for world in [root].into_iter().chain(root.list("worlds")) {
        let along = match world.text("worldLayout") {
            "LinearHorizontal" => Some(Vec2::X),
            "LinearVertical" => Some(Vec2::Y),
            _ => None,
        };
        let mut next = Vec2::ZERO;
        for node in world.list("levels") {
            if levels.len() >= MAX_LEVELS {
                return Err(
                    Error::new(format!("the project has more than {MAX_LEVELS} levels")).with_fix("split it")
                );
            }
            let name = unique(node.text("identifier"), |name| names.contains(name));
            let level = project
                .level(node, context)
                .map_err(|error| node.blame(error.about(format_args!("level `{name}`"))))?;
            let position = if along.is_some() { next } else { node.vector(["worldX", "worldY"], 0.0)? };
            next += along.unwrap_or_default() * level.map.extent.size();
            names.insert(name.clone());
            levels.push(level.into_part(name, position));
        }
    }
    if levels.is_empty() {
        Err(Error::new("the project has no levels").with_fix("add one in LDtk"))
    } else {
        Ok(levels)
    }
}

/// Square cells of the size under `key`.
fn layout(node: Node, key: &str) -> Result<Layout> {
    match node.required(key)? {
        side @ 1..=MAX_SIDE => Ok(Layout::new(LayoutKind::Orthogonal, UVec2::splat(side))),
        side => Err(node.damaged(format_args!("its cells are {side} pixels wide"))),
    }
}

impl Project<'_> {
    fn level(&self, listed: Node, context: &mut Context) -> Result<Level> {
        let file = listed.path("externalRelPath")?.filter(|_| listed.get("layerInstances").is_none());
        let source = file.map(|path| Source::parse(&path, &context.read(&path)?));
        let source = source.transpose().map_err(|error| because(&error, listed.file()))?;
        let node = source.as_ref().map_or(listed, Source::root);

        // Paths are found on the first grid of values, so that is the map's own.
        let of_kind = |kind| node.list("layerInstances").find(|layer| layer.text("__type") == kind);
        let main = ["IntGrid", "Tiles", "AutoLayer", "Entities"].into_iter().find_map(of_kind);
        let layout =
            main.map_or_else(|| layout(self.root, "defaultGridSize"), |layer| layout(layer, "__gridSize"))?;
        let size = node.size(["pxWid", "pxHei"])?.as_vec2();
        let area = Area::new(IVec2::ZERO, (size / layout.pitch()).ceil().as_ivec2());
        if Area::ALL.union(area) != Area::ALL {
            return Err(Area::out_of_reach());
        }
        let map = MapAsset {
            extent: Rect::new(Vec2::ZERO, size),
            parallax_origin: size / 2.0,
            background: node.color("__bgColor")?,
            tilesets: self.tilesets.all.clone(),
            properties: self.fields(node)?,
            ..MapAsset::new(layout, area)
        };
        let mut level = Level::new(self.root.file(), map);
        if let Some(picture) = self.backdrop(node, context)? {
            level.add_objects(Layer { name: "Backdrop".into(), ..Layer::default() }, vec![picture])?;
            // It is no layer in LDtk.
            level.map.other_layers.clear();
        }
        for layer in node.list("layerInstances").rev() {
            self.add_layer(layer, &mut level).map_err(|error| layer.blame(error))?;
        }
        Ok(level)
    }

    fn backdrop(&self, level: Node, context: &Context) -> Result<Option<Object>> {
        let Some(place) = level.get("__bgPos").filter(|_| level.get("bgRelPath").is_some()) else {
            return Ok(None);
        };
        let texture = images::texture(&self.root.file().sibling(level.text("bgRelPath"))?, context)?;
        let [x, y, width, height] = place.numbers("cropRect")?;
        let size = Vec2::new(width, height) * Vec2::from(place.numbers("scale")?);
        let region = Some(Rect::new(Vec2::new(x, y), Vec2::new(x + width, y + height)));
        Ok(Some(Object {
            id: format!("{}-backdrop", level.text("identifier")),
            shape: ObjectShape::Picture,
            position: Vec2::from(place.numbers("topLeftPx")?) + size / 2.0,
            size,
            look: Some(Look::Picture { texture, region, repeats: [false; 2] }),
            ..Object::default()
        }))
    }
}
