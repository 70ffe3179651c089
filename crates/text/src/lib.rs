//! Fonts, text layout, translation and glyph distance fields. Plain data in and out: no GPU.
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

mod block;
mod breaks;
mod caret;
mod field;
mod font;
mod itemize;
mod layout;
mod locale;
mod markup;
mod picture;
mod sfnt;
mod shape;
mod stored;
mod strings;
mod variation;
mod words;

pub use block::{Block, InkedGlyph};
pub use field::{Field, FieldSettings, SHARP_RANGE};
pub use font::{Font, GlyphId, Metrics};
pub use layout::{Align, Layout, LayoutOptions, Line, PlacedGlyph, Run};
pub use locale::{BOLD_FONT_PATH, FONT_PATH, Locale};
pub use markup::escape_markup;
pub use picture::Picture;
pub use strings::{Strings, Values, placeholders};
pub use variation::{Axis, Instance};
pub use words::{Span, SpanStyle, SpanStyles, Styled, Words};
