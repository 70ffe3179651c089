// Sinks the corners of the picture into the dusk.

#include "engine/screen.wgsl"

struct Values { shade: vec3f }

@group(3) @binding(0) var<uniform> values: Values;

fn screen(in: Pixel) -> vec4f {
    let color = color_at(in.uv);
    return vec4(color.rgb * mix(vec3(1.0), values.shade, smoothstep(0.3, 0.8, distance(in.uv, vec2(0.5, 0.45)))), color.a);
}
