// Flat paint from the mesh's own colours. A model's `params` are, from 0 to 1: the flash of a hit,
// how far it has dissolved, the glow before an attack, and which of the two dyes it wears.

#include "engine/mesh.wgsl"

struct Values {
    dye: vec3f,
    glow: f32,
    other_dye: vec3f,
    sway: f32,
}

@group(3) @binding(0) var<uniform> values: Values;

const MIST = vec3(0.3, 0.34, 0.55);
const MENACE = vec3(1.0, 0.13, 0.1);
const FLASH = vec3(1.0, 0.85, 0.6);
const EMBER = vec3(2.6, 3.2, 0.9);

fn vertex(in: Vertex) -> Vertex {
    var out = in;
    let gust = sin(view.time * 1.4 + in.position.x * 0.5 + in.position.z * 0.3);
    out.position += vec3(1.0, 0.0, 0.4) * gust * values.sway * clamp(in.local.y, 0.0, 2.0);
    return out;
}

fn surface(in: Fragment) -> Surface {
    var out = plain_surface(in);
    out.color = in.color.rgb * mix(values.dye, values.other_dye, in.params.w);
    out.specular = vec3(0.3);
    let edge = pow(saturate(1.0 - dot(in.normal, in.to_camera)), 2.0) * (1.0 - in.normal.y * in.normal.y);
    out.emissive = out.color * (values.glow + MIST * edge) + MENACE * in.params.z * (0.06 + edge * 2.2);
    out.emissive += (out.color * 1.2 + FLASH * (0.2 + edge * 2.0)) * in.params.x;

    let blotches = sin(in.position * 9.0 + sin(in.position.yzx * 7.0) * 1.5);
    let left = 0.52 + dot(blotches, vec3(0.16)) - in.params.y;
    out.alpha = step(0.0, left);
    out.emissive += EMBER * step(left, min(in.params.y, 0.08));
    return out;
}
