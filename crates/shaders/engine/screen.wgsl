// A pass over a camera's whole picture. The shader that includes this file writes
//
//     fn screen(in: Pixel) -> vec4f
//
// and finds its material in group 3: values at binding 0, then each texture and its sampler.

#include "engine/view.wgsl"

@group(1) @binding(0) var screen_picture: texture_2d<f32>;
@group(1) @binding(1) var screen_sampler: sampler;
@group(2) @binding(0) var screen_depth: texture_2d<f32>;

struct Pixel {
    // In pixels from the top left.
    @builtin(position) position: vec4f,
    // From (0, 0) at the top left to (1, 1).
    @location(0) uv: vec2f,
}

// The picture so far: linear, tone mapped and premultiplied.
fn color_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(screen_picture, screen_sampler, uv, 0.0);
}

// How far ahead of the camera the nearest opaque mesh is, in metres.
fn distance_at(uv: vec2f) -> f32 {
    let size = textureDimensions(screen_depth);
    let depth = textureLoad(screen_depth, min(vec2u(saturate(uv) * vec2f(size)), size - 1u), 0).x - view.depth_curve.y;
    return select(depth / view.depth_curve.x, view.depth_curve.x / depth, view.has_perspective != 0u);
}

@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let clip = screen_corner(index);
    return Pixel(clip, clip.xy * vec2(0.5, -0.5) + 0.5);
}

@fragment
fn screen_fragment(in: Pixel) -> @location(0) vec4f {
    return screen(in);
}
