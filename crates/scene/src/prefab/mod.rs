//! Scenes placed in scenes.
//!
//! The entity that places a prefab stays an entity of its own, and the prefab's roots become its
//! children. Their ids gain its id as a prefix, so `coin1/coin` names one of them for as long as
//! the prefab has an entity with the id `coin`, whatever that is called and wherever it hangs.

mod expand;
mod layers;
mod library;

pub(crate) use expand::{Expansion, Layer, Row};
pub(crate) use layers::{info_of, kind_under, overlay_component, remap_entities, same_component};
pub(crate) use library::Size;
pub use library::{Files, Library};
