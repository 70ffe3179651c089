// Stands in for a sprite's material that is missing or does not build: magenta checks in the sprite's shape.

#include "engine/sprite_material.wgsl"

fn sprite(in: SpritePixel) -> vec4f {
    let square = vec2u(saturate(in.uv) * 3.999);
    let level = select(1.0, 0.015, (square.x + square.y) % 2u == 1u);
    return vec4(level, 0.0, level, picture_at(in.uv).a);
}
