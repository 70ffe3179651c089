// Stands in for a material that is missing, or a shader that has never built: magenta checks.

#include "engine/mesh.wgsl"

fn vertex(in: Vertex) -> Vertex {
    return in;
}

fn surface(in: Fragment) -> Surface {
    let square = vec2u(in.pixel) / 8u;
    var out = plain_surface(in);
    out.color = vec3(1.0, 0.0, 1.0) * select(1.0, 0.2, ((square.x + square.y) & 1u) != 0u);
    out.unlit = true;
    return out;
}
