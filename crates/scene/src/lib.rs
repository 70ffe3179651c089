//! The live world, and the scene files that it is built from.
//!
//! Goals, in order:
//!
//! 1. Nobody's work is lost: not by a save, an undo, a merge, or a build that lacks a component.
//! 2. The same history gives the same world, down to the order in which queries visit it.
//! 3. Cost follows what changed, not what exists.

pub mod api;
mod check;
mod cooked;
mod document;
mod edit;
mod fault;
mod fingerprint;
pub mod limits;
mod merge;
mod prefab;
mod references;
mod registry;
mod rewrite;
mod schema;
mod transform;
mod tree;
mod world;

pub use cooked::Scene;
pub use document::{Document, Entry, FORMAT, is_scene};
pub use edit::{Applied, Edit, EntryState, History, PrefabUpdate, fresh_seed};
pub use fault::{Finding, Severity};
pub use merge::{Merged, merge};
pub use prefab::{Files, Library};
pub use references::{check_asset_references, check_components};
pub use registry::{ComponentType, Reflected, Registry};
pub use rewrite::rewrite_asset_references;
pub use schema::scene_schema;
pub use transform::{Fit, Transform};
pub use wigeon_core::Entity;
pub use world::{
    Bundle, Change, Component, Cursor, Matches, Mut, PoseCursor, Poses, Query, ReadOnly, SavedLinks,
    SavedWorld, SceneId, World, WriteCursor, Writes,
};
