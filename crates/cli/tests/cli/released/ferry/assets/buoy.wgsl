#include "engine/mesh.wgsl"

struct Values { paint: vec3f }
@group(3) @binding(0) var<uniform> values: Values;

fn surface(in: Fragment) -> Surface {
    var out = plain_surface(in);
    out.color = values.paint;
    return out;
}
