//! Tile maps: what they hold, how a game changes them, and what can be asked of them.
//!
//! Goals, in order:
//!
//! 1. **Cost follows what is looked at or changed,** never the size of the map. A [`MapAsset`] is
//!    shared and fixed; a [`Tilemap`] keeps only its [`Edits`], and those are all that is saved.
//! 2. **The same answers everywhere:** paths, outlines and terrains use whole numbers and no chance.
//! 3. **One model for every source.** Importers produce a [`MapAsset`], and so can a game's own code.
//!
//! Cells and map pixels run right and down, as in a map editor. An entity's own space is metres with
//! +Y up, and has the map's pixel (0, 0) at its origin.

mod access;
mod component;
mod edits;
mod faults;
mod grid;
mod layout;
pub mod limits;
mod map;
mod outline;
mod path;
mod script;
mod stored;
mod terrain;
mod tile;
mod tileset;

use wigeon_assets::Assets;
use wigeon_scene::World;

pub use access::{Tiles, in_cell};
pub use component::{AnimatedTile, LayerStyle, MapObject, ObjectShape, Tilemap, animate};
pub use edits::{Cells, Edits};
pub use faults::warn_of_faults;
pub use grid::{Area, Grid};
pub use layout::{Axis, DrawOrder, Layout, LayoutKind};
pub use map::{Layer, MapAsset, Stacked};
pub use outline::{Outline, Solids};
pub use path::PathOptions;
pub use script::register_api;
pub use terrain::{Brush, Marks, TerrainSet, TerrainTile};
pub use tile::{Flips, Placement, Tile};
pub use tileset::{Fit, Frame, Properties, TileInfo, TilePicture, Tileset};

/// Makes the components known by name, and lets scenes bring their maps with them.
pub fn register(world: &mut World, assets: &Assets) {
    world.register::<Tilemap>().register::<MapObject>().register::<AnimatedTile>();
    assets.register::<MapAsset>();
}
