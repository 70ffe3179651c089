//! The tiles that a map can hold: their pictures, shapes and meanings.

use std::collections::BTreeMap;

use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::data::Value;
use wigeon_core::math::{Rect, UVec2, Vec2, uvec2};
use wigeon_core::{Color, Error, Reflect, Result};

use crate::TerrainSet;
use crate::limits::{MAX_SHAPE_POINTS, MAX_SIDE, MAX_TILES};

/// What a map's author noted about something, by name.
pub type Properties = BTreeMap<String, Value>;

/// How far from its tile a shape or an offset may reach, in pixels.
const FARTHEST: f32 = 4.0 * MAX_SIDE as f32;

/// A sheet of tiles, a collection of pictures, or both.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Tileset {
    /// What maps and scripts call it.
    pub name: String,
    /// The sheet. Its tiles are counted from 0, row by row.
    pub image: Handle<Texture>,
    /// For 2D lights; laid out as the sheet is.
    pub normal_map: Handle<Texture>,
    /// Default: 16 by 16.
    #[reflect(unit = "px", range = 1..=MAX_SIDE)]
    pub tile_size: UVec2,
    /// Around the sheet's edge.
    #[reflect(unit = "px", range = 0..=MAX_SIDE)]
    pub margin: u32,
    /// Between its tiles.
    #[reflect(unit = "px", range = 0..=MAX_SIDE)]
    pub spacing: u32,
    /// How many tiles are in a row of the sheet.
    #[reflect(range = 0..=MAX_SIDE)]
    pub columns: u32,
    /// How many are in the sheet.
    #[reflect(range = 0..=MAX_TILES)]
    pub count: u32,
    /// Moves each tile right and down from the bottom left corner of its cell, on which it stands.
    #[reflect(unit = "px", range = -FARTHEST..=FARTHEST)]
    pub offset: Vec2,
    /// Whether tiles keep their own size, or take that of the cell.
    pub fit: Fit,
    /// The tiles that there is more to say about, in order of id.
    pub tiles: Vec<TileInfo>,
    /// The rules by which terrains are painted.
    pub terrains: Vec<TerrainSet>,
    /// The author's own.
    pub properties: Properties,
}

/// How large a tile is drawn in a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(rename = "TileFit")]
pub enum Fit {
    /// As large as its picture.
    #[default]
    Own,
    /// As large as the cell.
    Stretch,
    /// As large as fits in the cell without changing its shape.
    Contain,
}

/// What is special about one tile.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct TileInfo {
    /// Its place in the sheet, or any further number.
    #[reflect(range = 0..=MAX_TILES - 1)]
    pub id: u32,
    /// What maps and scripts may call it. Need not be unique.
    pub name: String,
    /// A picture of its own.
    pub image: Handle<Texture>,
    /// The part of that picture, or else of the sheet, which it shows.
    #[reflect(unit = "px")]
    pub region: Option<Rect>,
    /// Multiplies its picture. A tile with a colour and no picture is a plain box.
    pub color: Option<Color>,
    /// Whether it stops bodies and paths with the whole of its cell.
    pub solid: bool,
    /// Polygons that stop them instead, from the top left corner of its picture.
    #[reflect(unit = "px", range = -FARTHEST..=FARTHEST)]
    pub shapes: Vec<Vec<Vec2>>,
    /// Whether it stops only the bodies that come down on it, and no path.
    pub one_way: bool,
    /// What a path pays to enter it. Default: that of the tile beneath, or 1.
    #[reflect(range = 0.01..=10_000.0)]
    pub cost: Option<f32>,
    /// The tiles that it shows in turn.
    pub frames: Vec<Frame>,
    /// The author's own.
    pub properties: Properties,
}

/// One picture of an animated tile.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(rename = "TileFrame")]
pub struct Frame {
    /// An id in the same tileset.
    pub tile: u32,
    /// Default: 0.1.
    #[reflect(unit = "s", range = 0.0..=1e6)]
    pub seconds: f32,
}

impl Default for Frame {
    fn default() -> Self {
        Self { tile: 0, seconds: 0.1 }
    }
}

/// What to draw for a tile.
#[derive(Clone, Copy, Debug)]
pub struct TilePicture<'a> {
    /// Empty for a plain box.
    pub texture: &'a Handle<Texture>,
    /// In pixels.
    pub region: Rect,
    /// Multiplies it.
    pub color: Color,
}

impl Default for Tileset {
    fn default() -> Self {
        Self::sheet(Handle::default(), UVec2::ZERO, UVec2::splat(16))
    }
}

impl TileInfo {
    /// Whether it stops anything.
    pub(crate) fn collides(&self) -> bool {
        self.solid || self.one_way || !self.shapes.is_empty()
    }

    /// The id that it shows at `time`.
    pub fn frame_at(&self, time: f64) -> u32 {
        let length: f64 = self.frames.iter().map(|frame| f64::from(frame.seconds)).sum();
        let mut left = time.rem_euclid(length);
        let shown = self.frames.iter().find(|frame| {
            left -= f64::from(frame.seconds);
            left < 0.0
        });
        shown.or(self.frames.first()).map_or(self.id, |frame| frame.tile)
    }
}

impl Tileset {
    /// A sheet of `columns_and_rows` tiles that lie side by side.
    pub fn sheet(image: Handle<Texture>, columns_and_rows: UVec2, tile_size: UVec2) -> Self {
        Self {
            name: String::new(),
            image,
            normal_map: Handle::default(),
            tile_size,
            margin: 0,
            spacing: 0,
            columns: columns_and_rows.x,
            count: columns_and_rows.element_product(),
            offset: Vec2::ZERO,
            fit: Fit::Own,
            tiles: Vec::new(),
            terrains: Vec::new(),
            properties: Properties::new(),
        }
    }

    /// Sets `columns` and `count` to what a sheet of this many pixels holds.
    pub fn measure(&mut self, image_size: UVec2) {
        let room =
            image_size.saturating_add(UVec2::splat(self.spacing)).saturating_sub(UVec2::splat(self.margin));
        let tiles = room / self.tile_size.saturating_add(UVec2::splat(self.spacing)).max(UVec2::ONE);
        (self.columns, self.count) = (tiles.x, tiles.x.saturating_mul(tiles.y));
    }

    /// What is special about a tile, if anything.
    #[inline]
    pub fn info(&self, id: u32) -> Option<&TileInfo> {
        self.tiles.binary_search_by_key(&id, |info| info.id).ok().map(|at| &self.tiles[at])
    }

    /// The same, to change. It is added if need be.
    pub fn info_mut(&mut self, id: u32) -> &mut TileInfo {
        let at = self.tiles.binary_search_by_key(&id, |info| info.id).unwrap_or_else(|at| {
            self.tiles.insert(at, TileInfo { id, ..TileInfo::default() });
            at
        });
        &mut self.tiles[at]
    }

    /// Whether it has a tile with this id.
    pub fn has(&self, id: u32) -> bool {
        id < self.count || self.info(id).is_some()
    }

    /// What a tile looks like, unless it is unseen.
    #[inline]
    #[doc(hidden)]
    pub fn picture(&self, id: u32) -> Option<TilePicture<'_>> {
        let info = self.info(id);
        let own_image = info.map(|info| &info.image).filter(|image| !image.is_empty());
        let (color, size) = (info.and_then(|info| info.color), self.tile_size.as_vec2());
        let (texture, region) = match (own_image, info.and_then(|info| info.region)) {
            (image, Some(region)) => (image.unwrap_or(&self.image), region),
            (None, None) if id < self.count && !self.image.is_empty() => {
                let place = uvec2(id.checked_rem(self.columns)?, id / self.columns).as_vec2();
                let min = place * (size + self.spacing as f32) + self.margin as f32;
                (&self.image, Rect { min, max: min + size })
            }
            (None, None) if color.is_none() => return None,
            (_, None) => (&info?.image, Rect { min: Vec2::ZERO, max: size }),
        };
        Some(TilePicture { texture, region, color: color.unwrap_or(Color::WHITE) })
    }

    /// The bottom left corner and the size of a picture of `size`, in a cell whose box is `cell`.
    #[inline]
    #[doc(hidden)]
    pub fn stand(&self, size: Vec2, cell: Rect) -> (Vec2, Vec2) {
        let foot = Vec2::new(cell.min.x, cell.max.y);
        let drawn = match self.fit {
            Fit::Own => return (foot + self.offset, size),
            Fit::Stretch => cell.size(),
            Fit::Contain => size * (cell.size() / size).min_element(),
        };
        (foot + self.offset * drawn / size + (cell.size() - drawn) * Vec2::new(0.5, -0.5), drawn)
    }

    /// Every texture that it shows.
    #[doc(hidden)]
    pub fn textures(&self) -> impl Iterator<Item = &Handle<Texture>> {
        let own = self.tiles.iter().map(|info| &info.image);
        [&self.image, &self.normal_map].into_iter().chain(own).filter(|texture| !texture.is_empty())
    }

    /// The error for an id that it lacks.
    pub(crate) fn no_such_tile(&self, id: u32) -> Error {
        let last = self.count.checked_sub(1).max(self.tiles.last().map(|info| info.id));
        let fix =
            last.map_or("add tiles to it".into(), |last| format!("use one of its ids, which end at {last}"));
        let name = if self.name.is_empty() { String::new() } else { format!(" `{}`", self.name) };
        Error::new(format!("the tileset{name} has no tile {id}")).with_fix(fix)
    }

    /// Refuses what its fields' own ranges cannot.
    pub fn check(&self) -> Result {
        if let Some([_, late]) = self.tiles.array_windows().find(|[a, b]| a.id >= b.id) {
            let cause = format!("tile {} is listed twice, or out of order", late.id);
            return Err(Error::new(cause).with_fix("list each once, in order of id"));
        }
        for info in &self.tiles {
            self.check_tile(info).map_err(|error| error.about(format_args!("tile {}", info.id)))?;
        }
        self.terrains.iter().try_for_each(|set| set.check(self))
    }

    fn check_tile(&self, info: &TileInfo) -> Result {
        let is_sound = |size: Vec2| size.min_element() >= 1.0 && size.max_element() <= MAX_SIDE as f32;
        if info.region.is_some_and(|region| !is_sound(region.size())) {
            let fix = format!("make it from 1 to {MAX_SIDE} pixels a side");
            return Err(Error::new("its picture is empty or too large").with_fix(fix));
        }
        if info.shapes.iter().map(Vec::len).sum::<usize>() > MAX_SHAPE_POINTS {
            return Err(Error::new(format!("its shapes have more than {MAX_SHAPE_POINTS} corners"))
                .with_fix("use fewer"));
        }
        if info.shapes.iter().any(|shape| shape.len() < 3) {
            return Err(Error::new("one of its shapes has no area").with_fix("give it three or more corners"));
        }
        let missing = info.frames.iter().find(|frame| !self.has(frame.tile));
        missing.map_or(Ok(()), |frame| Err(self.no_such_tile(frame.tile).about("frames")))
    }
}
