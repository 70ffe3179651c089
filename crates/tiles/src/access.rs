//! Reading and changing a map that is in a world.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use wigeon_assets::Assets;
use wigeon_core::math::{Affine, IVec2, Vec2, Vec3};
use wigeon_core::{Entity, Error, Result};
use wigeon_scene::{Mut, World};

use crate::limits::{MAX_CELLS, MAX_PAINTED};
use crate::path::{Ground, Search};
use crate::{Area, Brush, Layer, Layout, MapAsset, PathOptions, Tile, Tilemap};

/// A [`Tilemap`] with its map and its place in the world.
///
/// ```
/// # use wigeon_tiles::*;
/// # fn dig(world: &mut wigeon_scene::World, assets: &wigeon_assets::Assets, level: wigeon_core::Entity, point: wigeon_core::math::Vec2) -> wigeon_core::Result {
/// let mut tiles = Tiles::edit(world, assets, level)?;
/// tiles.set("Ground", tiles.cell_at(point, None)?, Tile::EMPTY)
/// # }
/// ```
pub struct Tiles<T> {
    map: Arc<MapAsset>,
    component: T,
    pose: Affine,
}

/// The entity that has the component, its map and its pose.
fn locate(world: &World, assets: &Assets, entity: Entity) -> Result<(Entity, Arc<MapAsset>, Affine)> {
    let mut candidates = [entity].into_iter().chain(world.children(entity));
    let (holder, tilemap) =
        candidates.find_map(|it| Some((it, world.get::<Tilemap>(it)?))).ok_or_else(|| {
            Error::new("this entity has no `Tilemap`")
                .with_fix("pass one that has, or the one that places a map")
        })?;
    let map = tilemap.map(assets).ok_or_else(|| {
        assets
            .error(&tilemap.source)
            .unwrap_or_else(|| Error::new("its `Tilemap` has no map").with_fix("set `source`"))
    })?;
    Ok((holder, map, world.fresh_pose(holder)))
}

impl<'w> Tiles<&'w Tilemap> {
    /// The map of `entity`, or else of its first child that has one, to read.
    pub fn of(world: &'w World, assets: &Assets, entity: Entity) -> Result<Self> {
        let (holder, map, pose) = locate(world, assets, entity)?;
        Ok(Self { map, component: world.get(holder).expect("it has just been found"), pose })
    }
}

impl<'w> Tiles<Mut<'w, Tilemap>> {
    /// The map of `entity`, or else of its first child that has one, to change.
    pub fn edit(world: &'w mut World, assets: &Assets, entity: Entity) -> Result<Self> {
        let (holder, map, pose) = locate(world, assets, entity)?;
        Ok(Self { map, component: world.get_mut(holder).expect("it has just been found"), pose })
    }
}

impl<T: Deref<Target = Tilemap>> Tiles<T> {
    /// The map as it was drawn, with its tilesets and properties.
    pub fn map(&self) -> &MapAsset {
        &self.map
    }

    /// The tile in a cell.
    pub fn get(&self, layer: &str, cell: IVec2) -> Result<Tile> {
        Ok(self.component.edits.over(layer_in(&self.map, layer)?).get(cell))
    }

    /// The cells of a layer that hold a tile which passes `test`, row by row.
    pub fn find(&self, layer: &str, mut test: impl FnMut(Tile) -> bool) -> Result<Vec<IVec2>> {
        let cells = self.component.edits.over(layer_in(&self.map, layer)?);
        let used = cells.grids().flat_map(|grid| grid.tiles()).map(|(cell, _)| (cell, cells.get(cell)));
        let mut found: Vec<_> =
            used.filter(|&(_, tile)| !tile.is_empty() && test(tile)).map(|(cell, _)| cell).collect();
        found.sort_unstable_by_key(|cell| (cell.y, cell.x));
        found.dedup();
        Ok(found)
    }

    fn frame(&self, layer: Option<&str>) -> Result<(Layout, Vec2)> {
        let layer = layer.map(|name| layer_in(&self.map, name)).transpose()?;
        Ok(layer.map_or((self.map.layout, Vec2::ZERO), |layer| (self.map.layout_of(layer), layer.offset)))
    }

    /// The cell at a point of the world, seen along Z. Name a layer if it has an offset or cells of its own.
    pub fn cell_at(&self, point: Vec2, layer: Option<&str>) -> Result<IVec2> {
        let (layout, offset) = self.frame(layer)?;
        let [x, y] = [Vec3::X, Vec3::Y].map(|axis| self.pose.transform_vector(axis).truncate());
        let away = point - self.pose.translation().truncate();
        let local = Vec2::new(away.perp_dot(y), x.perp_dot(away)) / x.perp_dot(y);
        if !local.is_finite() {
            return Err(Error::new("the point is nowhere on the map")
                .with_fix("check the point, and the map's scale"));
        }
        Ok(layout.cell_at(self.map.to_pixel(local) - offset))
    }

    /// The middle of a cell, in the world.
    pub fn center_of(&self, cell: IVec2, layer: Option<&str>) -> Result<Vec3> {
        let (layout, offset) = self.frame(layer)?;
        Ok(self.pose.transform_point(self.map.to_local(layout.bounds(cell).center() + offset).extend(0.0)))
    }

    /// Whether some layer has a solid tile in this cell. One-way tiles do not count.
    pub fn is_solid(&self, cell: IVec2) -> bool {
        Ground::new(&self.map, &self.component).cost(cell, false).is_none()
    }

    /// The cheapest way between two cells that avoids solid tiles, without `from` and with `to`.
    pub fn find_path(&self, from: IVec2, to: IVec2, options: &PathOptions) -> Option<Vec<IVec2>> {
        self.search(from, to, options).path.map(|path| path.to_vec())
    }

    pub(crate) fn search(&self, from: IVec2, to: IVec2, options: &PathOptions) -> Search {
        Ground::new(&self.map, &self.component).search(from, to, options)
    }
}

impl<T: DerefMut<Target = Tilemap>> Tiles<T> {
    /// Puts a tile in a cell, or erases it with [`Tile::EMPTY`].
    pub fn set(&mut self, layer: &str, cell: IVec2, tile: Tile) -> Result {
        self.fill(layer, Area::between(cell, cell), tile)
    }

    /// Puts a tile in every cell of an area.
    pub fn fill(&mut self, layer: &str, area: Area, tile: Tile) -> Result {
        let (layer, edits) = (layer_in(&self.map, layer)?, &mut self.component.edits);
        let filled = check_area(area, MAX_CELLS).and_then(|()| {
            tile.address().map(|(tileset, id)| self.map.tile(tileset, id)).transpose()?;
            area.cells().try_for_each(|cell| edits.set(layer, cell, tile))
        });
        filled.map_err(|error| in_cell(error, &layer.name, area.min))
    }

    /// Paints an area with a terrain, or erases with `None`, and mends the tiles around it to match.
    pub fn paint(&mut self, layer: &str, area: Area, terrain: Option<&str>) -> Result {
        check_area(area, MAX_PAINTED)?;
        let (layer, edits) = (layer_in(&self.map, layer)?, &mut self.component.edits);
        let (layout, cells) = (self.map.layout_of(layer), edits.over(layer));
        let changes = match terrain {
            Some(name) => Brush::new(&self.map, name)?.paint(&layout, area.cells(), |cell| cells.get(cell)),
            None => Brush::erase(&self.map, &layout, area, |cell| cells.get(cell)),
        };
        changes.into_iter().try_for_each(|(cell, tile)| edits.set(layer, cell, tile))
    }
}

/// Says in which layer and cell something went wrong.
pub fn in_cell(error: Error, layer: &str, cell: IVec2) -> Error {
    error.about(format_args!("layer `{layer}`, cell ({}, {})", cell.x, cell.y))
}

fn layer_in<'m>(map: &'m MapAsset, name: &str) -> Result<&'m Layer> {
    Ok(&map.layers[map.find_layer(name)?])
}

fn check_area(area: Area, most_cells: usize) -> Result {
    if Area::ALL.union(area) != Area::ALL {
        return Err(Area::out_of_reach());
    }
    if area.count() > most_cells as u64 {
        return Err(
            Error::new(format!("the area has more than {most_cells} cells")).with_fix("use a smaller one")
        );
    }
    Ok(())
}
