// A ring on the ground, which fills from its middle as `params.x` goes from 0 to 1.

#include "engine/mesh.wgsl"

struct Values { color: vec3f }

@group(3) @binding(0) var<uniform> values: Values;

fn surface(in: Fragment) -> Surface {
    let far = length(in.uv * 2.0 - 1.0);
    let soft = fwidth(far);
    let inside = 1.0 - smoothstep(1.0 - soft, 1.0, far);
    let rim = smoothstep(0.95 - soft, 0.95, far);
    let filled = 1.0 - smoothstep(in.params.x - soft, in.params.x, far);
    var out = plain_surface(in);
    out.unlit = true;
    out.color = values.color * (1.0 + rim);
    out.alpha = inside * max(rim, 0.16 + filled * (0.2 + 0.35 * far / max(in.params.x, 0.01))) * saturate(in.params.x * 10.0);
    return out;
}
