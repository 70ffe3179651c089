// Blurs the light that tone mapping left over, down a chain of ever smaller pictures and back up.

#include "engine/screen.wgsl"

// Gather, shrink or grow.
override STEP = 0u;

// The leftover light at `uv`, with the colour that the tone curve bleached out of it.
fn glow_at(uv: vec2f) -> vec3f {
    let texel = color_at(uv);
    let glow = max(texel.a - 1.0, 0.0);
    let hue = texel.rgb / max(peak_of(texel.rgb), 1e-4);
    let bleached = min(bleaching(glow), min(hue.r, min(hue.g, hue.b)) * 0.99);
    return (hue - bleached) / (1.0 - bleached) * glow + clamp(texel.rgb - 1.0, vec3(0.0), vec3(MOST_GLOW));
}

fn screen(in: Pixel) -> vec4f {
    let a = 1.0 / vec2f(textureDimensions(screen_picture));
    let b = vec2(a.x, -a.y);
    if STEP == 0u {
        return vec4(glow_at(in.uv + a) + glow_at(in.uv - a) + glow_at(in.uv + b) + glow_at(in.uv - b), 0.0) / 4.0;
    }
    let corners = color_at(in.uv + a) + color_at(in.uv - a) + color_at(in.uv + b) + color_at(in.uv - b);
    if STEP == 1u {
        return (corners + 2.0 * color_at(in.uv)) / 6.0;
    }
    // Laid over the larger picture by this share, so the chain neither makes nor loses light.
    return vec4((corners.rgb + 2.0 * color_at(in.uv).rgb) / 6.0, 1.0) * 0.75;
}
