#include "engine/mesh.wgsl"
#define SPEED 3.0

struct Values { tint: vec3f, sway: f32 }
@group(3) @binding(0) var<uniform> values: Values;
@group(3) @binding(1) var cloth: texture_2d<f32>;
@group(3) @binding(2) var cloth_sampler: sampler;

fn surface(in: Fragment) -> Surface {
    var out = plain_surface(in);
#if SPEED
    out.color = values.tint * textureSample(cloth, cloth_sampler, in.uv + values.sway * SPEED).rgb;
#endif
    return out;
}
