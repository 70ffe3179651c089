// A material for sprites. The shader that includes this file writes
//
//     fn sprite(in: SpritePixel) -> vec4f
//
// and finds its material in group 3: values at binding 0, then each texture and its sampler. What it gives
// is linear and not premultiplied. The sprite's own colour and 2D light then multiply that.

#include "engine/sprite.wgsl"

struct SpritePixel {
    // From (0, 0) at the top left of what the sprite shows to (1, 1).
    uv: vec2f,
    // The size of one of its texels, in the same units.
    texel: vec2f,
    // In the world.
    position: vec3f,
    // In pixels from the top left of the target.
    screen: vec2f,
    params: vec4f,
}

struct MaterialFragment {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) source: vec4f,
    @location(3) @interpolate(flat, either) detail: vec3u,
    @location(4) @interpolate(flat, either) params: vec2u,
    @location(5) position: vec3f,
}

// What `picture_at` needs, so that a material need not hand it on.
var<private> sprite_fragment: Fragment;
var<private> sprite_slopes: mat2x2f;

// The sprite's own picture: linear, and not premultiplied. Past its edge is its edge.
fn picture_at(uv: vec2f) -> vec4f {
    var in = sprite_fragment;
    in.at = mix(in.source.xy, in.source.zw, saturate(uv));
    var color: vec4f;
    if (in.detail.z & 3u) == PAGED {
        color = paged(find_in_pages(in, sprite_slopes[0], sprite_slopes[1]));
    } else {
        color = slotted(in, sprite_slopes[0], sprite_slopes[1]);
    }
    return vec4(color.rgb / max(color.a, 1e-5), color.a);
}

fn material_color(in: MaterialFragment) -> vec4f {
    sprite_fragment = Fragment(in.clip, in.at, in.color, in.source, in.detail, vec2(0u));
    sprite_slopes = mat2x2(dpdx(in.at), dpdy(in.at));
    let size = in.source.zw - in.source.xy;
    let texel = 1.0 / (size * vec2f(split(in.detail.y)));
    let color = sprite(SpritePixel((in.at - in.source.xy) / size, texel, in.position, in.clip.xy, unpack_halves(in.params)));
    return in.color * vec4(color.rgb, 1.0) * saturate(color.a);
}

@vertex
fn material_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) first: u32) -> MaterialFragment {
    let placed = follow_camera(read_placed(vertex, first));
    let out = corner(placed, vertex);
    let position = placed.origin + placed.plane * select(placed.quad.low, placed.quad.high, is_high(vertex));
    return MaterialFragment(out.clip, out.at, out.color, out.source, out.detail, placed.quad.extra, position);
}

@fragment
fn material_fragment(in: MaterialFragment) -> @location(0) vec4f {
    return material_color(in);
}

@fragment
fn lit_material_fragment(in: MaterialFragment) -> @location(0) vec4f {
    let color = material_color(in);
    return color * quad_light(sprite_fragment, sprite_slopes[0], sprite_slopes[1]);
}
