//! Tile maps without a renderer or a physics engine.

mod edits;
mod layouts;
mod outlines;
mod paths;
mod stored;
mod support;
mod terrains;
