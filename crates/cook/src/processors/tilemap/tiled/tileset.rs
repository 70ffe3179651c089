//! Tiled's tilesets, and its numbers that count through all of a map's.

use wigeon_assets::kinds::Texture;
use wigeon_assets::{AssetPath, Handle};
use wigeon_core::math::{Rect, UVec2, Vec2};
use wigeon_core::{Error, Result};
use wigeon_tiles::limits::{MAX_TILES, MAX_TILESETS};
use wigeon_tiles::{Fit, Flips, Frame, MapAsset, Marks, TerrainSet, TerrainTile, Tile, TileInfo, Tileset};

use super::super::images;
use super::super::level::unique;
use super::super::node::{Node, Source, because};
use super::{objects, properties};
use crate::Context;

const FLIPS: [Flips; 4] = [Flips::HORIZONTAL, Flips::VERTICAL, Flips::DIAGONAL, Flips::THIRD_TURN];
const NUMBER_MASK: u32 = u32::MAX >> FLIPS.len();
/// Where each of Tiled's eight marks, clockwise from the top, lies among three rows of three.
const WANG_PLACES: [usize; 8] = [1, 2, 5, 8, 7, 6, 3, 0];

/// In the order of the map's own.
#[derive(Default)]
pub(super) struct Tilesets(Vec<Known>);

struct Known {
    /// Tiled's number for its tile 0. `None` if only a template uses it.
    first: Option<u32>,
    file: Option<AssetPath>,
    /// The point of a tile object that its position gives, in shares from the top left.
    alignment: Option<Vec2>,
    /// Kept until a cell needs it, so that the error can name that cell.
    fault: Option<Error>,
}

impl Tilesets {
    /// Adds one of the map's own.
    pub(super) fn add(&mut self, node: Node, map: &mut MapAsset, context: &mut Context) -> Result {
        let first = node.required("firstgid")?;
        self.load(node, Some(first), map, context).map(drop)
    }

    /// The position of the tileset that a template names.
    pub(super) fn borrow(&mut self, node: Node, map: &mut MapAsset, context: &mut Context) -> Result<usize> {
        let file = node.path("source")?;
        let known = self.0.iter().position(|known| known.file.is_some() && known.file == file);
        known.map_or_else(|| self.load(node, None, map, context), Ok)
    }

    fn load(
        &mut self,
        node: Node,
        first: Option<u32>,
        map: &mut MapAsset,
        context: &mut Context,
    ) -> Result<usize> {
        if self.0.len() >= MAX_TILESETS {
            return Err(node.blame(
                Error::new(format!("the map has more than {MAX_TILESETS} tilesets")).with_fix("merge some"),
            ));
        }
        let file = node.path("source");
        let aligned = |node: Node, context: &mut Context| {
            Ok((read(node, context)?, alignment(node.text("objectalignment"))))
        };
        let loaded = match &file {
            Ok(Some(path)) => {
                context.read(path).and_then(|bytes| aligned(Source::parse(path, &bytes)?.root(), context))
            }
            Ok(None) => aligned(node, context),
            Err(error) => Err(error.clone()),
        };
        let fault =
            loaded.as_ref().err().map(|error| node.blame(because(error, node.file()).about("tileset")));
        let (mut tileset, alignment) = loaded.unwrap_or_default();
        tileset.name = unique(&tileset.name, |name| map.tilesets.iter().any(|other| other.name == name));
        map.tilesets.push(tileset);
        self.0.push(Known { first, file: file.unwrap_or_default(), alignment, fault });
        Ok(self.0.len() - 1)
    }

    /// The tile for one of the numbers in the map `file`.
    pub(super) fn tile(&self, number: u32, map: &MapAsset, file: &AssetPath) -> Result<Tile> {
        let plain = number & NUMBER_MASK;
        let begun = self
            .0
            .iter()
            .enumerate()
            .filter_map(|(at, known)| Some((known.first.filter(|&it| it <= plain)?, at)));
        match begun.max() {
            _ if plain == 0 => Ok(Tile::EMPTY),
            Some((first, at)) => self.tile_of(at, first, number, map, file),
            None => Err(Error::new(format!("no tileset has the tile numbered {plain}"))
                .with_fix("add its tileset in Tiled")),
        }
    }

    /// The tile for a number in `file`, where the tileset at `at` starts at `first`.
    pub(super) fn tile_of(
        &self,
        at: usize,
        first: u32,
        number: u32,
        map: &MapAsset,
        file: &AssetPath,
    ) -> Result<Tile> {
        if let Some(fault) = &self.0[at].fault {
            return Err(because(fault, file));
        }
        let flips = (0..)
            .zip(FLIPS)
            .fold(Flips::NONE, |flips, (bit, flip): (u32, _)| flips | flip.when(number << bit >> 31 == 1));
        let plain = number & NUMBER_MASK;
        let tile = map
            .tile(at, plain.wrapping_sub(first))
            .map_err(|error| error.about(format_args!("tile number {plain}")))?;
        Ok(tile.flipped(flips))
    }

    pub(super) fn alignment(&self, tile: Tile) -> Option<Vec2> {
        self.0[tile.address()?.0].alignment
    }

    /// Fails for a broken tileset that no cell has needed.
    pub(super) fn check(&self) -> Result {
        self.0.iter().find_map(|known| known.fault.clone()).map_or(Ok(()), Err)
    }
}

fn alignment(name: &str) -> Option<Vec2> {
    let names =
        ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
    names.iter().position(|known| *known == name).map(|at| Vec2::new((at % 3) as f32, (at / 3) as f32) / 2.0)
}

/// The picture of a tileset, a tile or a layer, and the file that it is made from.
pub(super) fn image(node: Node, context: &mut Context) -> Result<Option<(Handle<Texture>, AssetPath)>> {
    if node.flag("embedded") == Some(true) {
        return Err(
            Error::new("its picture is embedded in the file").with_fix("save that as a file of its own")
        );
    }
    let Some(path) = node.path("image")? else { return Ok(None) };
    let texture = match node.color("transparentcolor")? {
        Some(key) => images::keyed(&path, key, context)?,
        None => images::texture(&path, context)?,
    };
    Ok(Some((texture, path)))
}

/// The size that the picture has now, which is what Tiled shows, or else the one that was noted.
pub(super) fn image_size(node: Node, path: &AssetPath, context: &Context) -> Result<UVec2> {
    images::size(path, context)?
        .map_or_else(|| Ok(UVec2::new(node.required("imagewidth")?, node.required("imageheight")?)), Ok)
}

pub(in super::super) fn read(node: Node, context: &mut Context) -> Result<Tileset> {
    let mut tileset = Tileset {
        name: node.text("name").into(),
        tile_size: UVec2::new(node.required("tilewidth")?, node.required("tileheight")?).max(UVec2::ONE),
        margin: node.whole("margin")?.unwrap_or(0),
        spacing: node.whole("spacing")?.unwrap_or(0),
        offset: node.get("tileoffset").map_or(Ok(Vec2::ZERO), |offset| offset.vector(["x", "y"], 0.0))?,
        fit: match (node.text("tilerendersize"), node.text("fillmode")) {
            ("grid", "preserve-aspect-fit") => Fit::Contain,
            ("grid", _) => Fit::Stretch,
            _ => Fit::Own,
        },
        properties: properties::read(node)?,
        ..Tileset::default()
    };
    if let Some((texture, path)) = image(node, context)? {
        tileset.image = texture;
        let noted = node.whole("columns")?.zip(node.whole("tilecount")?).filter(|&(columns, _)| columns > 0);
        match image_size(node, &path, context) {
            Ok(size) => tileset.measure(size),
            Err(error) if noted.is_none() => return Err(error),
            Err(_) => {}
        }
        // Tiled takes up new rows without saving the tileset. New columns change ids, so it asks first.
        if let Some(noted) = noted.filter(|&(columns, _)| columns != tileset.columns) {
            (tileset.columns, tileset.count) = noted;
        }
    }
    if let Some(normal_map) = tileset.properties.get("normal_map").and_then(|path| path.as_str()) {
        tileset.normal_map = images::texture(&AssetPath::new(normal_map)?, context)?;
    }
    for tile in node.list("tiles") {
        tileset.tiles.push(info(tile, context).map_err(|error| tile.blame(error))?);
    }
    tileset.tiles.sort_by_key(|info| info.id);
    tileset.terrains = node.list("wangsets").map(|set| terrains(set, node)).collect::<Result<_>>()?;
    // Tiled leaves the marks of deleted tiles behind.
    let mut terrains = std::mem::take(&mut tileset.terrains);
    terrains.iter_mut().for_each(|set| set.tiles.retain(|it| tileset.has(it.tile)));
    tileset.terrains = terrains;
    tileset.check().map(|()| tileset).map_err(|error| node.blame(error))
}

fn info(node: Node, context: &mut Context) -> Result<TileInfo> {
    let id = node.required("id")?;
    if id >= MAX_TILES {
        return Err(
            Error::new(format!("a tile has the id {id}")).with_fix(format!("keep ids below {MAX_TILES}"))
        );
    }
    let frame = |frame: Node| {
        Ok(Frame { tile: frame.required("tileid")?, seconds: frame.number("duration", 0.0)? / 1000.0 })
    };
    let mut info = TileInfo {
        id,
        name: objects::class(node).into(),
        frames: node.list("animation").map(frame).collect::<Result<_>>()?,
        properties: properties::read(node)?,
        ..TileInfo::default()
    };
    if let Some((texture, path)) = image(node, context)? {
        let (min, whole) = (node.vector(["x", "y"], 0.0)?, image_size(node, &path, context)?.as_vec2());
        let size = Vec2::new(node.number("width", whole.x)?, node.number("height", whole.y)?);
        (info.image, info.region) = (texture, Some(Rect { min, max: min + size }));
    }
    for object in node.get("objectgroup").into_iter().flat_map(|group| group.list("objects")) {
        info.shapes.extend(objects::polygons(object)?);
        info.one_way |= properties::read(object)?.get("one_way") == Some(&true.into());
    }
    Ok(info)
}

fn terrains(set: Node, tileset: Node) -> Result<TerrainSet> {
    let name = |(at, color): (usize, Node)| match color.text("name") {
        "" if at == 0 => set.text("name").to_owned(),
        "" => format!("{} {}", set.text("name"), at + 1),
        name => name.to_owned(),
    };
    let weights = tileset.list("tiles").filter(|tile| tile.get("probability").is_some());
    let weights = weights.map(|tile| Ok((tile.required("id")?, tile.number("probability", 1.0)?)));
    let weights: std::collections::BTreeMap<u32, f32> = weights.collect::<Result<_>>()?;
    let tile = |node: Node| {
        let listed = node.list("wangid").map(|mark| mark.as_whole().ok());
        let written = node.text("wangid").split_terminator(',').map(|mark| mark.trim().parse().ok());
        let (mut marks, tile) = (Marks::default(), node.required("tileid")?);
        for (place, mark) in WANG_PLACES.into_iter().zip(listed.chain(written)) {
            marks.0[place] = mark.ok_or_else(|| node.damaged("this terrain is from before Tiled 1.5"))?;
        }
        Ok(TerrainTile { tile, marks, weight: weights.get(&tile).copied().unwrap_or(1.0) })
    };
    let names: Vec<_> = set.list("colors").enumerate().map(name).collect();
    // Older sets have two kinds of colours under other keys, and are left out.
    let tiles = set.list("wangtiles").filter(|_| !names.is_empty()).map(tile).collect::<Result<_>>()?;
    Ok(TerrainSet { names, tiles })
}
