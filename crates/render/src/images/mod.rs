//! Textures and glyphs in GPU memory.
//!
//! Small textures share the pages of one texture array, so that any number of them fit in one draw.
//! They are packed while the game runs, not by the cook, so that mods and reloads keep working.

mod glyphs;
mod map_levels;
mod maps;
mod mips;
mod pages;
mod prepare;
mod resident;
mod slot;
mod textures;

pub(crate) use glyphs::Glyphs;
pub(crate) use maps::{Map, Maps};
pub(crate) use pages::Cell;
pub(crate) use textures::Textures;
