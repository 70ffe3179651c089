//! The engine's WGSL, as text. The renderer draws with it, and the cook lets games `#include` it.

mod link;
mod tokens;

pub use link::{included_files, link};
pub use tokens::{classify, is_word_char, tokens};

macro_rules! files {
    ($($name:literal),*) => {
        [$((concat!("engine/", $name), include_str!(concat!("../engine/", $name)))),*]
    };
}

/// The path and text of every file.
pub const FILES: &[(&str, &str)] = &files![
    "bloom.wgsl",
    "broken.wgsl",
    "broken_sprite.wgsl",
    "finish.wgsl",
    "lighting.wgsl",
    "mesh.wgsl",
    "screen.wgsl",
    "sky.wgsl",
    "sprite.wgsl",
    "sprite_material.wgsl",
    "standard.wgsl",
    "view.wgsl"
];

/// The text of the file at `path`, such as `engine/mesh.wgsl`.
pub fn source(path: &str) -> Option<&'static str> {
    FILES.iter().find(|file| file.0 == path).map(|file| file.1)
}
