use serde_json::json;

use crate::content::{entity, project};
use crate::run::{play, screenshot};

const FLASH: &str = r#"#include "engine/sprite_material.wgsl"

struct Values { flash: vec3f }
@group(3) @binding(0) var<uniform> values: Values;

fn sprite(in: SpritePixel) -> vec4f {
    let own = picture_at(in.uv);
    return vec4(mix(own.rgb, values.flash, in.params.x), own.a);
}
"#;

#[test]
fn a_sprites_material_is_checked_by_the_cook_and_drawn() {
    let sprite = json!({ "material": "flash.material.json", "params": [1, 0, 0, 0] });
    let sandbox = project(&[entity("duck", 0.0, "Sprite", sprite)]);
    let material = r##"{ "format": 1, "shader": "flash.wgsl", "values": { "flash": "#ff8000" } }"##;
    sandbox.write("assets/flash.wgsl", FLASH).write("assets/flash.material.json", material);
    play(&sandbox, 0, &[]);
    assert_eq!(screenshot(&sandbox).pixel(50, 50), [255, 128, 0, 255]);

    sandbox.write("assets/flash.wgsl", FLASH.replace("fn sprite", "fn spryte"));
    let errors = sandbox.expect(1, &["cook"]).stderr;
    assert!(errors.contains("write `fn sprite(in: SpritePixel) -> vec4f`"), "{errors}");
}
