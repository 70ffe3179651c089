// Turns a camera's picture into what is shown: smoothed, with its bloom, and dithered.

#include "engine/screen.wgsl"

override WITH_FXAA = false;
override WITH_BLOOM = false;
override WITH_DITHER = false;

@group(3) @binding(0) var bloom_picture: texture_2d<f32>;
@group(3) @binding(1) var bloom_sampler: sampler;

fn shown_at(uv: vec2f) -> vec4f {
    return saturate(color_at(uv));
}

fn luma_of(color: vec4f) -> f32 {
    return sqrt(dot(color.rgb, vec3(0.299, 0.587, 0.114)));
}

// Lottes's FXAA in its short form: blurs along an edge, as far as stays within the colours around it.
fn smoothed(uv: vec2f) -> vec4f {
    let texel = 1.0 / view.size;
    let a = 0.5 * texel;
    let b = vec2(a.x, -a.y);
    let middle = shown_at(uv);
    let around = vec4(luma_of(shown_at(uv - a)), luma_of(shown_at(uv + b)), luma_of(shown_at(uv - b)), luma_of(shown_at(uv + a)));
    let least = min(luma_of(middle), min(min(around.x, around.y), min(around.z, around.w)));
    let most = max(luma_of(middle), peak_of(vec3(around.xy, max(around.z, around.w))));
    let edge = vec2(around.z + around.w - around.x - around.y, around.x + around.z - around.y - around.w);
    let reach = clamp(edge / (min(abs(edge.x), abs(edge.y)) + most / 8.0 + 1.0 / 128.0), vec2(-6.0), vec2(6.0)) * texel;
    let near = (shown_at(uv + reach / 6.0) + shown_at(uv - reach / 6.0)) / 2.0;
    let wide = near / 2.0 + (shown_at(uv + reach / 2.0) + shown_at(uv - reach / 2.0)) / 4.0;
    let blurred = select(wide, near, luma_of(wide) < least || luma_of(wide) > most);
    return select(blurred, middle, most - least < max(0.04, most / 8.0));
}

fn screen(in: Pixel) -> vec4f {
    var color: vec4f;
    if WITH_FXAA {
        color = smoothed(in.uv);
    } else {
        color = shown_at(in.uv);
    }
    if WITH_BLOOM {
        let bloom = textureSampleLevel(bloom_picture, bloom_sampler, in.uv, 0.0).rgb * view.bloom;
        color = vec4(1.0 - (1.0 - color.rgb) * exp(-bloom), color.a);
    }
    if WITH_DITHER {
        // Well under half a step of an sRGB byte, so that a flat colour stays exact.
        let noise = fract(52.9829189 * fract(dot(floor(in.position.xy), vec2(0.06711056, 0.00583715)))) - 0.5;
        let step = 2.2749 * pow(max(color.rgb, vec3(0.0031)), vec3(0.58333)) / 255.0;
        color = vec4(color.rgb + step * (noise * 0.6 * color.a), color.a);
    }
    return color;
}
