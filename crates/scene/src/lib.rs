//! The live world, and the scene files that it is built from.
//!
//! Goals, in order:
//!
//! 1. Nobody's work is lost: not by a save, an undo, a merge, or a build that lacks a component.
//! 2. The same history gives the same world, down to the order in which queries visit it.
//! 3. Cost follows what changed, not what exists.

mod registry;
mod transform;
mod tree;
mod world;

pub use registry::{ComponentType, Reflected, Registry};
pub use transform::{Fit, Transform};
pub use wigeon_core::Entity;
pub use world::{Bundle, Change, Component, Cursor, Matches, Mut, PoseCursor, Poses, Query, ReadOnly, World};
