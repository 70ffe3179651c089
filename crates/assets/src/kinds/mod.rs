//! The cooked layouts of the engine's own kinds of asset.

mod blob;

pub use blob::Blob;
