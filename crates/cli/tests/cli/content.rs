//! Source files for games that show a row of coloured squares, 100 pixels by 100, ten to the metre.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub(crate) type Rgba = [u8; 4];

pub(crate) const BLACK: Rgba = [0, 0, 0, 255];
pub(crate) const RED: Rgba = [255, 0, 0, 255];
pub(crate) const GREEN: Rgba = [0, 255, 0, 255];
pub(crate) const BLUE: Rgba = [0, 0, 255, 255];
pub(crate) const YELLOW: Rgba = [255, 255, 0, 255];

/// Where the squares stand, in metres.
pub(crate) const LEFT: f32 = -3.0;
pub(crate) const MIDDLE: f32 = 0.0;
pub(crate) const RIGHT: f32 = 3.0;

/// The pixel at the centre of the square that stands at `x`.
pub(crate) fn pixel_at(x: f32) -> [u32; 2] {
    [(50.0 + 10.0 * x) as u32, 50]
}

pub(crate) fn hex([r, g, b, _]: Rgba) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

pub(crate) fn square(color: Rgba) -> String {
    let path = format!(r#"<path d="M0 0H8V8H0Z" fill="{}"/>"#, hex(color));
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">{path}</svg>"#)
}

pub(crate) fn entity(id: &str, x: f32, component: &str, fields: Value) -> Value {
    json!({ "id": id, "components": { "Transform": { "position": [x, 0, 0] }, component: fields } })
}

pub(crate) fn sprite(id: &str, x: f32, texture: &str) -> Value {
    entity(id, x, "Sprite", json!({ "texture": texture, "size": [2, 2] }))
}

pub(crate) fn plain(id: &str, x: f32, color: Rgba) -> Value {
    entity(id, x, "Sprite", json!({ "color": hex(color), "size": [2, 2] }))
}

pub(crate) fn placed(id: &str, x: f32, prefab: &str) -> Value {
    json!({ "id": id, "prefab": prefab, "components": { "Transform": { "position": [x, 0, 0] } } })
}

pub(crate) fn prefab(entities: &[Value]) -> String {
    format!("{:#}", json!({ "format": 1, "entities": entities }))
}

/// The entities, and a camera that sees them on black.
pub(crate) fn scene(entities: &[Value]) -> String {
    let lens = json!({ "projection": "orthographic", "height": 10, "clear_color": "#000000" });
    prefab(&[&[entity("camera", 0.0, "Camera", lens)], entities].concat())
}

/// A project in the sandbox itself, which starts in a scene of these entities.
pub(crate) fn project(entities: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("wigeon.toml", "name = \"test\"\nstart_scene = \"main.scene.json\"\n");
    sandbox.write("assets/main.scene.json", scene(entities));
    sandbox
}

/// The engine's shader, changed to add `color`, a WGSL `vec3`, to the tint of each sprite.
pub(crate) fn shader_that_adds(color: &str) -> String {
    let (shader, line) = (include_str!("../../../shaders/engine/sprite.wgsl"), "return in.color *");
    assert!(shader.contains(line));
    shader.replace(line, &format!("return (in.color + vec4({color}, 0.0)) *"))
}
