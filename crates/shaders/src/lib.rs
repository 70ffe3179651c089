//! The engine's WGSL, as text. The renderer draws with it, and the cook lets games `#include` it.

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

/// A function that an engine file calls, and that a shader which includes the file may leave out.
pub struct Hook {
    /// The file that calls it.
    pub file: &'static str,
    /// The function's name.
    pub name: &'static str,
    /// What stands in for it.
    pub default: &'static str,
}

/// Every optional function.
pub const HOOKS: &[Hook] = &[Hook {
    file: "engine/mesh.wgsl",
    name: "vertex",
    default: "fn vertex(in: Vertex) -> Vertex { return in; }\n",
}];

/// The text of the file at `path`, such as `engine/mesh.wgsl`.
pub fn source(path: &str) -> Option<&'static str> {
    FILES.iter().find(|file| file.0 == path).map(|file| file.1)
}

/// The file at `path` as plain WGSL, with each file that it includes in place.
pub fn expanded(path: &str) -> Option<String> {
    let mut text = String::new();
    expand(source(path)?, &mut Vec::new(), &mut text)?;
    Some(text)
}

fn expand(file: &'static str, included: &mut Vec<&str>, text: &mut String) -> Option<()> {
    for line in file.lines() {
        match line.strip_prefix("#include ").map(|path| path.trim_matches('"')) {
            Some(path) if included.contains(&path) => {}
            Some(path) => {
                included.push(path);
                expand(source(path)?, included, text)?;
            }
            None => text.extend([line, "\n"]),
        }
    }
    Some(())
}
