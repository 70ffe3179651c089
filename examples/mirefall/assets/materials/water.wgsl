// Still water that mirrors the dusk, with a slow shimmer.

#include "engine/mesh.wgsl"

struct Values { deep: vec3f, shimmer: vec3f }

@group(3) @binding(0) var<uniform> values: Values;

fn surface(in: Fragment) -> Surface {
    let at = in.position.xz;
    let ripple = sin(at * vec2(1.1, 2.3) + sin(at.yx * vec2(1.7, 0.8) + view.time * 0.6) * 1.4 + view.time * 0.4);
    let nearness = saturate(1.4 - distance(in.position, view.position) / 35.0);
    var out = plain_surface(in);
    out.color = values.deep;
    out.normal = normalize(vec3(ripple.x * 0.03 * nearness, 1.0, ripple.y * 0.05 * nearness));
    out.roughness = 0.25;
    out.specular = vec3(0.6);
    out.emissive = values.shimmer * smoothstep(0.8, 0.86, ripple.x * ripple.y) * nearness * 0.12;
    return out;
}
