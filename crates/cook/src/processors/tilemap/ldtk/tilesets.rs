//! LDtk's tilesets, and one more for the values of each IntGrid layer.

use std::collections::BTreeMap;

use wigeon_assets::Handle;
use wigeon_core::data::parse_json;
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};
use wigeon_tiles::limits::{MAX_TILES, MAX_TILESETS};
use wigeon_tiles::{Fit, TileInfo, Tileset};

use super::super::images;
use super::super::level::unique;
use super::super::node::{Node, because};
use crate::Context;

#[derive(Default)]
pub(super) struct Tilesets {
    pub(super) all: Vec<Tileset>,
    /// By the number that LDtk gives a tileset or a layer: a position, or why its picture is missing.
    positions: BTreeMap<i64, Result<usize>>,
}

impl Tilesets {
    pub(super) fn read(definitions: Node, context: &mut Context) -> Result<Self> {
        let mut tilesets = Self::default();
        // These come first, so that the first layer's values are its tiles' numbers.
        for layer in definitions.list("layers").filter(|layer| layer.text("__type") == "IntGrid") {
            tilesets.add(layer, values(layer)?, None)?;
        }
        for node in definitions.list("tilesets") {
            // The icons that are built into the editor have no file, and stay unseen.
            let image = node
                .path("relPath")
                .and_then(|path| path.map(|path| images::texture(&path, context)).transpose());
            let fault = image.as_ref().err().map(|error| because(error, node.file()).about("tileset"));
            tilesets.add(
                node,
                Tileset { image: image.ok().flatten().unwrap_or_default(), ..sheet(node)? },
                fault,
            )?;
        }
        Ok(tilesets)
    }

    fn add(&mut self, node: Node, tileset: Tileset, fault: Option<Error>) -> Result {
        if self.all.len() >= MAX_TILESETS {
            return Err(
                Error::new(format!("the project has more than {MAX_TILESETS} tilesets")).with_fix("split it")
            );
        }
        let name = unique(node.text("identifier"), |name| self.all.iter().any(|other| other.name == name));
        self.positions.insert(node.required("uid")?, fault.map_or(Ok(self.all.len()), Err));
        self.all.push(Tileset { name, ..tileset });
        Ok(())
    }

    /// The position of the tileset, or of the values of the layer, with this number.
    pub(super) fn position(&self, uid: Option<i64>) -> Result<usize> {
        let missing =
            || Err(Error::new("its tileset is missing").with_fix("choose one for the layer in LDtk"));
        uid.and_then(|uid| self.positions.get(&uid).cloned()).unwrap_or_else(missing)
    }
}

fn tile_id(node: Node) -> Result<u32> {
    node.as_whole().and_then(|id| {
        if id < MAX_TILES { Ok(id) } else { Err(node.damaged(format_args!("{id} is too high for a tile"))) }
    })
}

fn sheet(node: Node) -> Result<Tileset> {
    let mut tileset = Tileset {
        margin: node.whole("padding")?.unwrap_or(0),
        spacing: node.whole("spacing")?.unwrap_or(0),
        ..Tileset::sheet(Handle::default(), UVec2::ZERO, UVec2::splat(node.required("tileGridSize")?))
    };
    // LDtk counts a part of a tile at the edge as a tile.
    tileset.columns = node.required("__cWid")?;
    tileset.count = tileset.columns.saturating_mul(node.required("__cHei")?);
    for tag in node.list("enumTags") {
        let name = tag.text("enumValueId");
        for id in tag.list("tileIds") {
            let info = tileset.info_mut(tile_id(id)?);
            info.properties.insert(name.to_lowercase(), true.into());
            if info.name.is_empty() {
                info.name = name.into();
            }
        }
    }
    for note in node.list("customData") {
        let Some(id) = note.get("tileId") else { continue };
        let (text, properties) = (note.text("data"), &mut tileset.info_mut(tile_id(id)?).properties);
        match parse_json(text.as_bytes()).ok().and_then(|parsed| parsed.value.as_map().cloned()) {
            Some(fields) => properties.extend(fields),
            None => _ = properties.insert("data".into(), text.into()),
        }
    }
    Ok(tileset)
}

/// A tile for each value. They are plain boxes in a layer that has no tiles to show for them.
fn values(layer: Node) -> Result<Tileset> {
    let mut tileset = Tileset { fit: Fit::Stretch, ..Tileset::default() };
    let is_plain = layer.get("tilesetDefUid").or(layer.get("autoTilesetDefUid")).is_none();
    for (node, number) in layer.list("intGridValues").zip(1..) {
        let id = node.get("value").map_or(Ok(number), tile_id)?;
        let color = node.color("color")?.filter(|_| is_plain);
        let mut info = TileInfo { id, name: node.text("identifier").into(), color, ..TileInfo::default() };
        let group = layer
            .list("intGridValuesGroups")
            .find(|group| group.value.get("uid") == node.value.get("groupUid"));
        info.properties.extend(group.map(|group| ("group".into(), group.text("identifier").into())));
        *tileset.info_mut(id) = info;
    }
    Ok(tileset)
}
