//! The data in files that people type: one tree of [`Value`]s, read from JSON or TOML.
//!
//! Not serde: errors found long after parsing still need a line and column, unknown fields must
//! survive a save, and the writer must give the same text for the same data.

mod comments;
mod json;
mod kept;
mod parsed;
mod path;
mod text;
mod toml;
mod value;
mod write;

pub use comments::{Comment, Position};
pub use json::parse_json;
pub use kept::KeptFile;
pub use parsed::Parsed;
pub use path::{FieldPath, Step};
pub use text::{decode_text, edit_text, place_of};
pub use toml::parse_toml;
pub use value::{Map, Value};
pub use write::{to_json, to_json_in_rows, to_json_line, to_json_with_comments};

/// How deep lists and maps may nest in a file.
pub const MAX_DEPTH: usize = 64;

/// The largest text file that is read, in bytes.
pub const MAX_TEXT_BYTES: usize = 1 << 30;
