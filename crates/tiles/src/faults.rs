//! What a `Tilemap` says about layers and tiles that its map does not have.

use wigeon_assets::Assets;
use wigeon_core::{Error, Result};
use wigeon_scene::World;

use crate::{Edits, MapAsset, Tile, Tilemap, in_cell};

/// Warns, once, of layers and tiles that a [`Tilemap`] names and its map lacks. They do nothing, and are no
/// error, since a saved game may be older than the map.
pub fn warn_of_faults(world: &mut World, assets: &Assets) {
    for mut tilemap in world.query::<&mut Tilemap>() {
        if tilemap.layers.is_empty() && !tilemap.edits.is_unchecked {
            continue;
        }
        let (Some(map), source) = (tilemap.map(assets), tilemap.source.clone()) else { continue };
        let warn = |field: &str, error: Error| {
            let path = source.path().map_or("a map", |path| path.as_str());
            error.about(format_args!("`Tilemap.{field}` of {path}")).warn_once();
        };
        tilemap.layers.keys().filter_map(|name| map.find_layer(name).err()).for_each(|it| warn("layers", it));
        if tilemap.edits.is_unchecked {
            tilemap.edits.is_unchecked = false;
            check_edits(&tilemap.edits, &map).unwrap_or_else(|error| warn("edits", error));
        }
    }
}

fn check_edits(edits: &Edits, map: &MapAsset) -> Result {
    for (layer, grid) in edits.layers() {
        map.find_layer(layer)?;
        for (cell, tile) in grid.tiles().filter(|&(_, tile)| tile != Tile::ERASED) {
            let found = tile.address().map(|(tileset, id)| map.tile(tileset, id));
            found.transpose().map_err(|error| in_cell(error, layer, cell))?;
        }
    }
    Ok(())
}
