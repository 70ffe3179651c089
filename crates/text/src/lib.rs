//! Fonts, text layout and glyph distance fields. Plain data in and out: no GPU.
//!
//! Goals, in order:
//!
//! 1. **Right.** A glyph's [`Field`] agrees with a non-zero-winding raster of its outline, with
//!    sharp corners, and no font or string causes a panic.
//! 2. **The same everywhere.** A field has the same bytes on every machine, whether the cook baked
//!    it or the game made it on first use.
//! 3. **Fast enough to do mid-frame.** Nothing has to be baked.
//!
//! Lengths are in ems unless they say texels, and +Y is up. Multiply by the text's size to draw.

mod breaks;
mod field;
mod font;
mod layout;
mod picture;
mod sfnt;
mod shape;
mod stored;

pub use field::{Field, FieldSettings, SHARP_RANGE};
pub use font::{Font, GlyphId, Metrics};
pub use layout::{Align, Layout, LayoutOptions, Line, PlacedGlyph};
pub use picture::Picture;
