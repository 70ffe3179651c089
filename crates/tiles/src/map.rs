//! A map as it was drawn: fixed, and shared by everything that shows it.

use bytemuck::{Pod, Zeroable};
use wigeon_core::math::{IVec2, Rect, Vec2, vec2};
use wigeon_core::{Color, Error, Reflect, Result};

use crate::limits::{MAX_CELLS, MAX_LAYERS, MAX_TILESETS};
use crate::{Area, Flips, Grid, Layout, Properties, Tile, TileInfo, Tileset};

/// Layers of tiles, and the tilesets that they come from.
///
/// ```
/// # use wigeon_core::math::{IVec2, UVec2, ivec2};
/// # use wigeon_tiles::*;
/// # let (assets, texture) = (wigeon_assets::Assets::default(), Default::default());
/// let area = Area::new(IVec2::ZERO, ivec2(64, 64));
/// let mut map = MapAsset::new(Layout::default(), area);
/// map.tilesets.push(Tileset::sheet(texture, UVec2::splat(4), UVec2::splat(16)));
/// map.add_layer("Ground").tiles = Grid::from_fn(area, |cell| Tile::new(0, (cell.x ^ cell.y) as u32 % 16));
/// let component = Tilemap::new(assets.add(map));
/// ```
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct MapAsset {
    /// That of its layers, unless they have their own.
    pub layout: Layout,
    /// The cells that it is made of. Paths keep inside them; tiles need not.
    pub area: Area,
    /// Default: the width of a cell.
    #[reflect(range = 0.001..=1e6)]
    pub pixels_per_metre: f32,
    /// Where the camera is when layers with parallax are in their places.
    #[reflect(unit = "px")]
    pub parallax_origin: Vec2,
    /// What its editor shows of it, with pictures and offset layers.
    #[reflect(unit = "px")]
    pub extent: Rect,
    /// What its editor shows behind it.
    pub background: Option<Color>,
    /// A [`Tile`] names one of these by its position.
    pub tilesets: Vec<Tileset>,
    /// From back to front. Their names differ.
    pub layers: Vec<Layer>,
    /// The names of its layers of objects and pictures, which are entities of its prefab.
    pub other_layers: Vec<String>,
    /// The author's own.
    pub properties: Properties,
}

/// One layer of tiles.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(rename = "MapLayer")]
pub struct Layer {
    /// What scripts and scenes call it.
    pub name: String,
    /// Default: the map's.
    pub layout: Option<Layout>,
    /// Right and down.
    #[reflect(unit = "px", range = -1e9..=1e9)]
    pub offset: Vec2,
    /// Multiplies its tiles. Default: white.
    pub color: Color,
    /// A hidden layer still collides. Default: true.
    pub visible: bool,
    /// Where it is drawn among sprites, as their `layer` says.
    pub layer: i16,
    /// How much of the camera's movement it seems to make: 0 stays on the screen. Default: 1, 1.
    pub parallax: Vec2,
    /// Whether its rows are sorted among the entities on its `layer` that have `YSort`.
    pub y_sort: bool,
    /// True makes each of its tiles solid, and false none. Default: as each tile says.
    pub solid: Option<bool>,
    /// The author's own.
    pub properties: Properties,
    /// What each cell holds.
    #[reflect(skip)]
    pub tiles: Grid,
    /// Further pictures on top of those, by row, then by column, then from back to front.
    #[reflect(skip)]
    pub stacked: Vec<Stacked>,
}

/// A picture that lies on a cell's own tile. It goes when that cell is edited.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Stacked {
    /// The cell that it belongs to.
    pub cell: IVec2,
    /// What it shows.
    pub tile: Tile,
    /// From that cell, in pixels.
    pub offset: Vec2,
    /// From 0 to 1.
    pub opacity: f32,
}

impl Default for MapAsset {
    fn default() -> Self {
        Self::new(Layout::default(), Area::default())
    }
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            name: String::new(),
            layout: None,
            offset: Vec2::ZERO,
            color: Color::WHITE,
            visible: true,
            layer: 0,
            parallax: Vec2::ONE,
            y_sort: false,
            solid: None,
            properties: Properties::new(),
            tiles: Grid::default(),
            stacked: Vec::new(),
        }
    }
}

impl Layer {
    /// The pictures on top of a cell's own tile.
    #[inline]
    #[doc(hidden)]
    pub fn stacked_on(&self, cell: IVec2) -> &[Stacked] {
        let rest =
            &self.stacked[self.stacked.partition_point(|it| (it.cell.y, it.cell.x) < (cell.y, cell.x))..];
        &rest[..rest.iter().take_while(|it| it.cell == cell).count()]
    }
}

impl MapAsset {
    /// A map with no tilesets or layers yet, whose cells are a metre wide.
    pub fn new(layout: Layout, area: Area) -> Self {
        Self {
            layout,
            area,
            pixels_per_metre: layout.cell_size.x as f32,
            parallax_origin: Vec2::ZERO,
            extent: layout.extent(area),
            background: None,
            tilesets: Vec::new(),
            layers: Vec::new(),
            other_layers: Vec::new(),
            properties: Properties::new(),
        }
    }

    /// Adds an empty layer in front of the others.
    pub fn add_layer(&mut self, name: impl Into<String>) -> &mut Layer {
        let layer = self.layers.last().map_or(0, |last| last.layer);
        self.layers.push_mut(Layer { name: name.into(), layer, ..Layer::default() })
    }

    /// The position of the layer with this name.
    pub fn find_layer(&self, name: &str) -> Result<usize> {
        let names = || self.layers.iter().map(|layer| layer.name.as_str());
        names().position(|known| known == name).ok_or_else(|| Error::unknown("tile layer", name, names()))
    }

    /// The layout of one of its layers.
    pub fn layout_of(&self, layer: &Layer) -> Layout {
        layer.layout.unwrap_or(self.layout)
    }

    /// The tile that `text` names: `.` for none, or `[tileset:]id-or-name[/flips]`, such as `12`,
    /// `walls:3/hv` or `lava`. A bare id is of the first tileset, and a bare name of the first to have it.
    pub fn find_tile(&self, text: &str) -> Result<Tile> {
        if text == "." {
            return Ok(Tile::EMPTY);
        }
        let (text, flips) = text.rsplit_once('/').unwrap_or((text, ""));
        let (searched, name) = match text.rsplit_once(':') {
            Some((tileset, name)) => {
                let names = || self.tilesets.iter().map(|tileset| tileset.name.as_str());
                let at = names().position(|known| known == tileset);
                (at.map(|at| at..at + 1).ok_or_else(|| Error::unknown("tileset", tileset, names()))?, name)
            }
            None => (0..self.tilesets.len(), text),
        };
        let tile = match name.parse() {
            Ok(id) => self.tile(searched.start, id)?,
            Err(_) => {
                let named = || {
                    let all = searched
                        .clone()
                        .flat_map(|at| self.tilesets[at].tiles.iter().map(move |info| (at, info)));
                    all.filter(|(_, info)| !info.name.is_empty())
                };
                let found =
                    named().find(|(_, info)| info.name == name).map(|(at, info)| Tile::new(at, info.id));
                found.ok_or_else(|| {
                    Error::unknown("tile", name, named().map(|(_, info)| info.name.as_str()))
                })?
            }
        };
        Ok(tile.flipped(Flips::parse(flips)?))
    }

    /// The tile `id` of the tileset at position `tileset`, if there is one.
    pub fn tile(&self, tileset: usize, id: u32) -> Result<Tile> {
        match self.tilesets.get(tileset) {
            Some(known) if known.has(id) => Ok(Tile::new(tileset, id)),
            Some(known) => Err(known.no_such_tile(id)),
            None => Err(Error::new(format!("the map has no tileset for tile {id}")).with_fix("add one")),
        }
    }

    /// A tile's tileset, and its id there.
    #[inline]
    pub fn tileset_of(&self, tile: Tile) -> Option<(&Tileset, u32)> {
        tile.address().and_then(|(tileset, id)| Some((self.tilesets.get(tileset)?, id)))
    }

    /// What is special about a tile, if anything.
    #[inline]
    pub fn info(&self, tile: Tile) -> Option<&TileInfo> {
        self.tileset_of(tile).and_then(|(tileset, id)| tileset.info(id))
    }

    /// All tiles that there is something special about.
    pub fn infos(&self) -> impl Iterator<Item = &TileInfo> {
        self.tilesets.iter().flat_map(|tileset| &tileset.tiles)
    }

    /// From map pixels to the metres of the entity that shows it.
    #[inline]
    pub fn to_local(&self, pixel: Vec2) -> Vec2 {
        vec2(pixel.x, 0.0 - pixel.y) / self.pixels_per_metre
    }

    /// The inverse of [`to_local`](Self::to_local).
    #[inline]
    pub fn to_pixel(&self, local: Vec2) -> Vec2 {
        vec2(local.x, -local.y) * self.pixels_per_metre
    }

    /// Refuses what its fields' own ranges cannot.
    pub fn check(&self) -> Result {
        let cells = self.layers.iter().map(|layer| layer.tiles.capacity() + layer.stacked.len()).sum();
        let layers = self.layers.len() + self.other_layers.len();
        let amounts = [
            (cells, MAX_CELLS, "cells"),
            (layers, MAX_LAYERS, "layers"),
            (self.tilesets.len(), MAX_TILESETS, "tilesets"),
        ];
        if let Some((_, limit, what)) = amounts.into_iter().find(|(amount, limit, _)| amount > limit) {
            return Err(Error::new(format!("the map has more than {limit} {what}")).with_fix("split it"));
        }
        if Area::ALL.union(self.area) != Area::ALL {
            return Err(Area::out_of_reach());
        }
        for (at, layer) in self.layers.iter().enumerate() {
            if self.find_layer(&layer.name)? != at {
                return Err(
                    Error::new(format!("two layers are called `{}`", layer.name)).with_fix("rename one")
                );
            }
        }
        self.tilesets
            .iter()
            .try_for_each(|it| it.check().map_err(|error| error.about(format!("tileset `{}`", it.name))))
    }
}
