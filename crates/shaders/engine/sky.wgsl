// The sky behind everything. Here `sky_map` is the panorama itself, not its blurred light.

#include "engine/lighting.wgsl"

// Fog lies this deep on the ground, so it hides the horizon and thins towards the zenith.
const FOG_DEPTH = 6.0;

struct SkyOutput {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> SkyOutput {
    let clip = screen_corner(index);
    return SkyOutput(clip, view.ray_from_clip * vec3(clip.xy, 1.0));
}

@fragment
fn sky_fragment(in: SkyOutput) -> @location(0) vec4f {
    let ray = normalize(in.ray);
    var light: vec3f;
    if WITH_SKY_MAP && (view.sky_maps & 2u) != 0u {
        light = sample_sky_map(ray, 0.0);
    } else {
        let away = distance(ray, view.to_sun);
        let sun = 12.0 * (1.0 - smoothstep(0.016, 0.02, away)) + 0.35 * exp(-9.0 * away);
        light = gradient_sky(ray.y, 0.0) + view.sun_color * (sun * smoothstep(-0.02, 0.0, ray.y));
    }
    let clear = clearness(view.fog_start + FOG_DEPTH / max(ray.y, 1e-4));
    let shown = mix(vec4(view.fog_color, 0.0), tone_map(light * view.sky_intensity), clear);
    return vec4(shown.rgb, 1.0 + shown.a);
}
