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
mod need;
mod order;
mod outline;
mod quad;
mod rank;
mod scatter;
mod spans;
mod stage;

pub(crate) use mirror::{Mirror, Uploader};
pub(crate) use need::{Mixing, Need, Shading};
pub(crate) use order::Order;
pub(crate) use outline::Outline;
pub(crate) use quad::{Clip, GlyphPass, Quad, premultiplied};
pub(crate) use rank::{Rank, ordered};
pub(crate) use scatter::Scatter;
pub(crate) use spans::Spans;
pub(crate) use stage::{Facing, ItemId, Stage};
