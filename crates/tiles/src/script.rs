//! The library that scripts see. Cells are vectors, and tiles are numbers.

use wigeon_core::data::Value;
use wigeon_core::math::{IVec2, Vec2};
use wigeon_core::{Color, Entity, Error, Reflect, Result, Scratch};
use wigeon_scene::Mut;
use wigeon_scene::api::{Api, Host, Str};

use crate::limits::REACH;
use crate::{Area, Flips, MapAsset, PathOptions, Properties, Tile, Tilemap, Tiles, in_cell};

/// About what painting a cell or looking at one for a path costs, in turns of a script's loop.
const CELL_WORK: usize = 20;

/// What is in a cell.
#[derive(Default, Reflect)]
struct CellInfo {
    /// As `tilemap.get` gives it.
    tile: u32,
    /// The name of its tileset.
    tileset: String,
    /// Its id there.
    id: u32,
    /// Its name, which in Tiled is its class.
    name: String,
    /// Any of the letters `h`, `v`, `d` and `r`.
    flips: String,
    /// Those of its tileset, under its own.
    properties: Properties,
}

/// What a map says about itself.
#[derive(Default, Reflect)]
struct MapInfo {
    /// Its top left cell.
    first: Vec2,
    /// Its width and height in cells.
    size: Vec2,
    /// The bottom left corner of the box around it, in metres from its entity.
    min: Vec2,
    /// The top right corner.
    max: Vec2,
    /// The names of its tile layers, from back to front.
    layers: Vec<String>,
    /// What its editor shows behind it.
    background: Option<Color>,
}

fn read<'h>(host: &'h Host, map: Entity) -> Result<Tiles<&'h Tilemap>> {
    Tiles::of(host.world()?, host.assets, map)
}

fn edit<'h>(host: &'h mut Host, map: Entity, work: u64) -> Result<Tiles<Mut<'h, Tilemap>>> {
    host.work = host.work.saturating_add(work as usize);
    let assets = host.assets;
    Tiles::edit(host.world_mut()?, assets, map)
}

fn cell(vector: Vec2) -> IVec2 {
    let just_outside = Vec2::splat(REACH as f32 + 1.0);
    vector.floor().max(-just_outside).min(just_outside).as_ivec2()
}

fn tile(map: &MapAsset, named: &Value) -> Result<Tile> {
    let numbered = named.as_i64().and_then(|number| Tile::from_number(number.try_into().ok()?).address());
    match (named, numbered) {
        (Value::Null, _) => Ok(Tile::EMPTY),
        (Value::Text(text), _) => map.find_tile(text),
        (_, Some((tileset, id))) => map.tile(tileset, id),
        _ => Err(Error::new(format!("{} is no tile", named.describe()))
            .with_fix("give its number, its name, or nil")),
    }
}

/// Adds the library `tilemap`.
pub fn register_api(api: &mut Api) {
    api.library(
        "tilemap",
        "Reads and changes maps. `map` is an entity with a `Tilemap`, or one that places a map. Cells run right and down.",
    );
    register_reading(api);
    register_places(api);
    register_editing(api);
}

fn register_reading(api: &mut Api) {
    api.function(
        "tilemap.get(map, layer, cell)",
        "The number of the tile in a cell, or nil. In the first tileset, a tile's number is its id.",
        |host: &mut Host, map: Entity, layer: Str, at: Vec2| {
            Ok(read(host, map)?.get(&layer, cell(at))?.number())
        },
    )
    .function(
        "tilemap.tile(map, name)",
        "The number of a tile, by its name or as `tileset:id`.",
        |host: &mut Host, map: Entity, name: Str| Ok(read(host, map)?.map().find_tile(&name)?.number()),
    )
    .function(
        "tilemap.inspect(map, layer, cell)",
        "The name, flips and properties of the tile in a cell, or nil.",
        |host: &mut Host, map: Entity, layer: Str, at: Vec2| {
            let tiles = read(host, map)?;
            Ok(cell_info(tiles.map(), tiles.get(&layer, cell(at))?))
        },
    )
    .function(
        "tilemap.find(map, layer, tile)",
        "The cells that hold a tile of this number or name, or without one any tile, row by row.",
        |host: &mut Host, map: Entity, layer: Str, wanted: Option<Value>| {
            let (tiles, wanted) = (read(host, map)?, wanted.unwrap_or_default());
            let (number, mut work) = (tile(tiles.map(), &wanted)?.number(), 0);
            let found = tiles.find(&layer, |tile| {
                work += 1;
                let is_named =
                    || tiles.map().info(tile).is_some_and(|info| wanted.as_str() == Some(&info.name));
                number.is_none() || number == tile.number() || is_named()
            })?;
            host.work += work;
            Ok(found.iter().map(|cell| cell.as_vec2()).collect::<Vec<_>>())
        },
    )
    .function(
        "tilemap.properties(map, layer)",
        "The properties of a tile layer, or without one those of the map.",
        |host: &mut Host, map: Entity, layer: Option<String>| {
            let tiles = read(host, map)?;
            let layer = layer.map(|name| tiles.map().find_layer(&name)).transpose()?;
            Ok(layer.map_or(&tiles.map().properties, |at| &tiles.map().layers[at].properties).clone())
        },
    )
    .function(
        "tilemap.describe(map)",
        "A map's size, bounds and layers.",
        |host: &mut Host, map: Entity| read(host, map).map(|tiles| map_info(tiles.map())),
    );
}

fn register_places(api: &mut Api) {
    api.function(
        "tilemap.cell_at(map, point, layer)",
        "The cell at a point of the world. Name a layer if it has an offset or cells of its own.",
        |host: &mut Host, map: Entity, point: Vec2, layer: Option<String>| {
            Ok(read(host, map)?.cell_at(point, layer.as_deref())?.as_vec2())
        },
    )
    .function(
        "tilemap.center_of(map, cell, layer)",
        "The middle of a cell, in the world.",
        |host: &mut Host, map: Entity, at: Vec2, layer: Option<String>| {
            read(host, map)?.center_of(cell(at), layer.as_deref())
        },
    )
    .function(
        "tilemap.is_solid(map, cell)",
        "Whether some layer has a solid tile in a cell. One-way tiles do not count.",
        |host: &mut Host, map: Entity, at: Vec2| Ok(read(host, map)?.is_solid(cell(at))),
    )
    .function(
        "tilemap.find_path(map, from, to, options)",
        "The cells of the cheapest way around solid tiles, without `from` and with `to`; or nil.",
        |host: &mut Host, map: Entity, from: Vec2, to: Vec2, options: Option<PathOptions>| {
            let search = read(host, map)?.search(cell(from), cell(to), &options.unwrap_or_default());
            host.work += search.visits as usize * CELL_WORK;
            Ok(search.path.map(|path| path.iter().map(|cell| cell.as_vec2()).collect::<Scratch<Vec<_>>>()))
        },
    );
}

fn register_editing(api: &mut Api) {
    api.function(
        "tilemap.set(map, layer, cell, tile, flips)",
        "Puts a tile in a cell, by its number or name, or erases with nil. `flips` has letters of `hvdr`.",
        |host: &mut Host, map: Entity, layer: Str, at: Vec2, named: Option<Value>, flips: Option<String>| {
            let mut tiles = edit(host, map, 1)?;
            let tile = tile(tiles.map(), &named.unwrap_or_default())
                .map_err(|error| in_cell(error, &layer, cell(at)))?;
            let flips = tile.flips() | Flips::parse(&flips.unwrap_or_default())?;
            tiles.set(&layer, cell(at), tile.flipped(flips))
        },
    )
    .function(
        "tilemap.fill(map, layer, from, to, tile)",
        "Does that in the rectangle between two cells, both included.",
        |host: &mut Host, map: Entity, layer: Str, from: Vec2, to: Vec2, named: Option<Value>| {
            let area = Area::between(cell(from), cell(to));
            let mut tiles = edit(host, map, area.count())?;
            let tile = tile(tiles.map(), &named.unwrap_or_default());
            tiles.fill(&layer, area, tile.map_err(|error| in_cell(error, &layer, area.min))?)
        },
    )
    .function(
        "tilemap.paint(map, layer, cell, terrain, to)",
        "Paints a terrain on a cell, or as far as the cell `to`, and mends the tiles around. Nil erases.",
        |host: &mut Host, map: Entity, layer: Str, from: Vec2, terrain: Option<String>, to: Option<Vec2>| {
            let area = Area::between(cell(from), cell(to.unwrap_or(from)));
            edit(host, map, area.grown(1).count() * CELL_WORK as u64)?.paint(&layer, area, terrain.as_deref())
        },
    );
}

fn cell_info(map: &MapAsset, tile: Tile) -> Option<CellInfo> {
    let (tileset, id) = map.tileset_of(tile)?;
    let (info, mut properties) = (tileset.info(id), tileset.properties.clone());
    properties.extend(info.into_iter().flat_map(|info| info.properties.clone()));
    Some(CellInfo {
        tile: tile.number()?,
        tileset: tileset.name.clone(),
        id,
        name: info.map(|info| info.name.clone()).unwrap_or_default(),
        flips: tile.flips().to_string(),
        properties,
    })
}

fn map_info(map: &MapAsset) -> MapInfo {
    let extent = map.layout.extent(map.area);
    let [a, b] = [extent.min, extent.max].map(|corner| map.to_local(corner));
    MapInfo {
        first: map.area.min.as_vec2(),
        size: map.area.size().as_vec2(),
        min: a.min(b),
        max: a.max(b),
        layers: map.layers.iter().map(|layer| layer.name.clone()).collect(),
        background: map.background,
    }
}
