// What a pass knows of its camera, and how light becomes the colour on the screen.

struct View {
    clip_from_world: mat4x4f,
    // From a place on the screen to the direction in which it looks.
    ray_from_clip: mat3x3f,
    position: vec3f,
    // Seconds of play.
    time: f32,
    forward: vec3f,
    has_perspective: u32,
    // In pixels.
    size: vec2f,
    // Depth is `x / distance + y` with perspective, and `x * distance + y` without.
    depth_curve: vec2f,

    to_sun: vec3f,
    cascade_count: u32,
    sun_color: vec3f,
    // Where the sun's shadow maps start in `light_table`.
    first_cascade: u32,
    // The sphere that each covers.
    cascades: array<vec4f, 4>,

    zenith: vec3f,
    ambient: f32,
    horizon: vec3f,
    sky_intensity: f32,
    ground: vec3f,
    // Bit 0: there is a map of the sky's light. Bit 1: there is a panorama.
    sky_maps: u32,
    fog_color: vec3f,
    fog_density: f32,
    fog_start: f32,
    // A share of a full turn.
    sky_turn: f32,
    // Where this camera's clusters start in `cluster_table`.
    first_cluster: u32,
    light_count: u32,
    // A cluster's slice is `log2(1 + depth - x) * y`.
    slicing: vec2f,
    shadow_texel: vec2f,

    exposure: f32,
    tone_mapping: u32,
    bloom: f32,
    bloom_threshold: f32,
}

@group(0) @binding(0) var<uniform> view: View;

const PI = 3.14159265;
// Keeps one very bright pixel from flickering across the whole picture.
const MOST_GLOW = 24.0;

fn peak_of(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// How far the tone curves bleach light whose peak is this far above what they show.
fn bleaching(excess: f32) -> f32 {
    return 1.0 - 1.0 / (0.15 * excess + 1.0);
}

// The shoulder of Khronos PBR Neutral: colours stay as they were painted until they near white.
// Its toe is left out, since in dim light it crushes shadows and doubles saturation.
fn neutral_tones(light: vec3f) -> vec3f {
    let peak = max(peak_of(light), 0.76);
    let shown = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(light * (shown / peak), vec3(shown), bleaching(peak - shown));
}

// Narkowicz's fit of the ACES curve.
fn filmic_tones(light: vec3f) -> vec3f {
    let x = mix(light, vec3(peak_of(light)), 0.5 * bleaching(peak_of(light))) * 0.7;
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

// The colour that shows `light`, and in alpha the light that did not fit, which blooms.
//
// Each surface does this for itself rather than a later pass for all. Sprites and the clear colour then
// keep their colours in the same picture, and multisampling smooths even the brightest edge.
fn tone_map(light: vec3f) -> vec4f {
    let exposed = clamp(light * view.exposure, vec3(0.0), vec3(60000.0));
    var color = exposed;
    if view.tone_mapping == 0u {
        color = neutral_tones(exposed);
    } else if view.tone_mapping == 1u {
        color = filmic_tones(exposed);
    }
    let excess = max(peak_of(exposed) - view.bloom_threshold, 0.0);
    let glow = min(excess * excess / (excess + 0.5), MOST_GLOW);
    return vec4(saturate(color), select(0.0, glow, view.bloom > 0.0));
}

// One triangle over the whole target, as far away as can be.
fn screen_corner(index: u32) -> vec4f {
    return vec4(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.0, 1.0);
}
