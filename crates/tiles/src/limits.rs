//! How large a map may be. Past these it is refused before the work is done.

/// Cells run from minus this up to just below it, along both axes.
pub const REACH: i32 = 16_384;

/// The most cells in all layers of a map, and among the edits of one [`Tilemap`](crate::Tilemap).
pub const MAX_CELLS: usize = 1 << 26;

/// The most cells that are painted with a terrain at once.
pub const MAX_PAINTED: usize = 1 << 20;

/// The most layers of all kinds in a map.
pub const MAX_LAYERS: usize = 1024;

/// The most tilesets in a map.
pub const MAX_TILESETS: usize = 1000;

/// The most tiles in a tileset. Ids are below this.
pub const MAX_TILES: u32 = 1 << 18;

/// The longest side of a cell or a tile, in pixels.
pub const MAX_SIDE: u32 = 16_384;

/// The most corners in all collision shapes of one tile.
pub const MAX_SHAPE_POINTS: usize = 1024;
