//! The one sorted stream of quads that sprites, shapes and text share.
//!
//! The obvious design records and sorts every quad in every frame. Here quads stay on the GPU, and so
//! does their order: a frame pays only for what changed.
//!
//! ```text
//! component or call --> item (a pose and a rank) --> its quads --> order --> batches
//! ```

mod batch;
mod mirror;
mod order;
mod quad;
mod stage;

pub(crate) use batch::Shading;
pub(crate) use mirror::{Mirror, Uploader};
pub(crate) use order::Order;
pub(crate) use quad::{GlyphPass, Need, Quad, premultiplied};
pub(crate) use stage::{ItemId, Rank, Stage};
