//! LDtk's layers of values and of tiles.
//!
//! Its tiles are a list, and may lie on each other or between cells. The first that fills a cell is
//! that cell's tile, unless an IntGrid value is; the rest are stacked on it.

use std::collections::BTreeSet;

use wigeon_core::math::{IVec2, Vec2};
use wigeon_core::{Color, Error, Result};
use wigeon_tiles::{Area, Flips, Layer, Layout, MapAsset, Stacked};

use super::super::level::Level;
use super::super::node::{Node, in_cell};
use super::{Project, layout};

impl Project<'_> {
    pub(super) fn add_layer(&self, node: Node, level: &mut Level) -> Result {
        let definition =
            self.definitions.list("layers").find(|it| it.value.get("uid") == node.value.get("layerDefUid"));
        let parallax =
            definition.map_or(Ok(Vec2::ZERO), |it| it.vector(["parallaxFactorX", "parallaxFactorY"], 0.0))?;
        let layout = layout(node, "__gridSize")?;
        let mut layer = Layer {
            name: node.text("__identifier").into(),
            layout: Some(layout).filter(|layout| *layout != level.map.layout),
            offset: node.vector(["__pxTotalOffsetX", "__pxTotalOffsetY"], 0.0)?,
            color: Color::WHITE.with_alpha(node.number("__opacity", 1.0)?.clamp(0.0, 1.0)),
            visible: node.flag("visible") != Some(false),
            parallax: 1.0 - parallax,
            ..Layer::default()
        };
        if node.text("__type") == "Entities" {
            let objects = node.list("entityInstances").map(|entity| self.entity(entity, &layer.name));
            let objects = objects.collect::<Result<_>>()?;
            return level.add_objects(layer, objects);
        }
        let area = Area::new(IVec2::ZERO, node.size(["__cWid", "__cHei"])?);
        level.make_room(area)?;
        let has_values = node.text("__type") == "IntGrid";
        if has_values {
            self.read_values(node, area, &level.map, &mut layer)?;
        }
        self.read_tiles(node, &layout, has_values, &level.map, &mut layer)?;
        level.add_tiles(layer, None)
    }

    fn read_values(&self, node: Node, area: Area, map: &MapAsset, layer: &mut Layer) -> Result {
        let tileset = self.tilesets.position(node.whole("layerDefUid")?)?;
        let (found, needed) = (node.list("intGridCsv").count() as u64, area.count());
        if found != needed {
            let name = &layer.name;
            return Err(node.damaged(format_args!(
                "layer `{name}`: it has {found} values, and its size needs {needed}"
            )));
        }
        for (cell, value) in area.cells().zip(node.list("intGridCsv")) {
            if let id @ 1.. = value.as_whole::<u32>()? {
                let tile =
                    map.tile(tileset, id).map_err(|error| value.blame(in_cell(error, &layer.name, cell)))?;
                layer.tiles.set(cell, tile);
            }
        }
        Ok(())
    }

    fn read_tiles(
        &self,
        node: Node,
        layout: &Layout,
        has_values: bool,
        map: &MapAsset,
        layer: &mut Layer,
    ) -> Result {
        let (tileset, mut taken) = (self.tilesets.position(node.whole("__tilesetDefUid")?), BTreeSet::new());
        for placed in node.list("autoLayerTiles").chain(node.list("gridTiles")) {
            let corner = Vec2::from(placed.numbers("px")?);
            // Rounding up has a tile between cells drawn after all that it lies on.
            let cell = (corner / layout.pitch()).ceil().as_ivec2();
            let blame = |error: Error| placed.blame(in_cell(error, &layer.name, cell));
            if !Area::ALL.contains(cell) {
                return Err(blame(Area::out_of_reach()));
            }
            let (at, mirrors) = (tileset.clone().map_err(blame)?, placed.whole::<u8>("f")?.unwrap_or(0));
            let flips = Flips::HORIZONTAL.when(mirrors & 1 != 0) | Flips::VERTICAL.when(mirrors & 2 != 0);
            let tile = map.tile(at, placed.required("t")?).map_err(blame)?.flipped(flips);

            // A tile hangs from its top left corner here, and stands on its bottom left one in a map.
            let foot = corner + Vec2::Y * map.tilesets[at].tile_size.as_vec2();
            let offset = foot - (cell + IVec2::Y).as_vec2() * layout.pitch();
            let opacity = placed.number("a", 1.0)?.clamp(0.0, 1.0);
            if !has_values && taken.insert(cell.to_array()) && offset == Vec2::ZERO && opacity == 1.0 {
                layer.tiles.set(cell, tile);
            } else {
                layer.stacked.push(Stacked { cell, tile, offset, opacity });
            }
        }
        layer.stacked.sort_by_key(|it| (it.cell.y, it.cell.x));
        Ok(())
    }
}
