// The sun, clustered point and spot lights, their shadows, the sky's light, and fog.

#include "engine/view.wgsl"

// A software driver runs both sides of every branch, so it is given only what the scene uses.
override WITH_SUN_SHADOWS = true;
override WITH_LAMPS = true;
override WITH_LAMP_SHADOWS = true;
override WITH_SKY_MAP = true;

const CLUSTER_GRID = vec3(16u, 9u, 24u);
const TABLE_ROW = 256u;
const SHADOW_MAP_TEXELS = 5u;
const LAST_SKY_LEVEL = 4.0;

// Lamps, of three texels each, and shadow maps: a matrix, then the width of a texel in metres.
@group(2) @binding(0) var light_table: texture_2d<u32>;
// For each cluster where its list starts; then the lists, of places in `light_table`.
@group(2) @binding(1) var cluster_table: texture_2d<u32>;
@group(2) @binding(2) var shadow_atlas: texture_depth_2d;
@group(2) @binding(3) var shadow_sampler: sampler_comparison;
// A panorama. Each level is blurred for a rougher surface, and the last is what a matte one receives.
@group(2) @binding(4) var sky_map: texture_2d<f32>;
@group(2) @binding(5) var sky_sampler: sampler;

// What a shader says about one point of a mesh. Colours are linear.
struct Surface {
    color: vec3f,
    alpha: f32,
    // In the world, of length 1.
    normal: vec3f,
    roughness: f32,
    metallic: f32,
    // Scales the highlights of what is not metal.
    specular: vec3f,
    occlusion: f32,
    emissive: vec3f,
    // Shows `color` as it is.
    unlit: bool,
}

// A surface, in the terms that reflection needs.
struct Reflector {
    normal: vec3f,
    to_camera: vec3f,
    facing: f32,
    diffuse: vec3f,
    head_on: vec3f,
    grazing: f32,
    // Roughness, squared.
    spread: f32,
}

fn table_texel(table: texture_2d<u32>, index: u32) -> vec4u {
    return textureLoad(table, vec2(index % TABLE_ROW, index / TABLE_ROW), 0);
}

fn light_texel(index: u32) -> vec4f {
    return bitcast<vec4f>(table_texel(light_table, index));
}

// Lambert and GGX. Light of 1 makes a white surface that faces it white.
fn reflect_light(at: Reflector, to_light: vec3f) -> vec3f {
    let half_way = normalize(to_light + at.to_camera + at.normal * 1e-5);
    let lit = saturate(dot(at.normal, to_light));
    let aligned = saturate(dot(at.normal, half_way));
    let lobe = at.spread / (aligned * aligned * (at.spread * at.spread - 1.0) + 1.0);
    let visible = 0.5 / max(mix(2.0 * lit * at.facing, lit + at.facing, at.spread), 1e-4);
    let edge = 1.0 - saturate(dot(at.to_camera, half_way));
    let fresnel = mix(at.head_on, vec3(at.grazing), edge * edge * edge * edge * edge);
    return (at.diffuse + fresnel * (lobe * lobe * visible)) * lit;
}

// The share of a light that reaches `position`, by the shadow map at `map` in the table.
fn sample_shadow(map: u32, position: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    let matrix = mat4x4(light_texel(map), light_texel(map + 1u), light_texel(map + 2u), light_texel(map + 3u));
    let texel = light_texel(map + 4u).x * (matrix * vec4(position, 1.0)).w;
    let slant = length(cross(normal, to_light));
    let clip = matrix * vec4(position + (normal * (0.4 + 1.1 * slant) + to_light * 0.5) * texel, 1.0);
    let center = clip.xyz / clip.w;

    // Each tap is compared with the surface's own plane there, so a wide filter needs no wide bias.
    let steady = normalize(normal + to_light * max(0.3 - dot(normal, to_light), 0.0));
    let across = normalize(cross(steady, select(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), abs(steady.x) > 0.7)));
    let a = matrix * vec4(across, 0.0);
    let b = matrix * vec4(cross(steady, across), 0.0);
    let plane = cross(a.xyz - center * a.w, b.xyz - center * b.w);
    let slope = -plane.xy / plane.z;

    // Nine bilinear taps make a tent five texels wide (Castaño).
    let place = center.xy / view.shadow_texel + 0.5;
    let part = fract(place);
    let corner = floor(place) - 0.5;
    var lit = 0.0;
    for (var tap = 0u; tap < 9u; tap++) {
        let cell = vec2(tap % 3u, tap / 3u);
        let is_first = cell == vec2(0u);
        let is_last = cell == vec2(2u);
        let weight = select(select(vec2(7.0), 1.0 + 3.0 * part, is_last), 4.0 - 3.0 * part, is_first);
        let reach = select(select(3.0 + part, part, is_last), 3.0 - 2.0 * part, is_first);
        let uv = (corner + reach / weight + 2.0 * vec2f(cell) - 2.0) * view.shadow_texel;
        let depth = center.z + dot(uv - center.xy, slope);
        lit += weight.x * weight.y * textureSampleCompareLevel(shadow_atlas, shadow_sampler, uv, depth);
    }
    return lit / 144.0;
}

// Each cascade fades into the next at its rim, and the last into no shadow.
fn sun_shadow(position: vec3f, normal: vec3f) -> f32 {
    let spheres = view.cascades;
    let rims = vec4(spheres[0].w, spheres[1].w, spheres[2].w, spheres[3].w);
    let distances = vec4(
        distance(position, spheres[0].xyz),
        distance(position, spheres[1].xyz),
        distance(position, spheres[2].xyz),
        distance(position, spheres[3].xyz),
    );
    var shares = saturate((rims - distances) / max(rims * 0.1, vec4(1e-6)));
    var left = 1.0;
    var lit = 0.0;
    while left > 0.004 && any(shares > vec4(0.0)) {
        let cascade = select(select(select(3u, 2u, shares.z > 0.0), 1u, shares.y > 0.0), 0u, shares.x > 0.0);
        let is_chosen = vec4(0u, 1u, 2u, 3u) == vec4(cascade);
        let share = left * dot(shares, vec4f(is_chosen));
        lit += share * sample_shadow(view.first_cascade + cascade * SHADOW_MAP_TEXELS, position, normal, view.to_sun);
        left -= share;
        shares = select(shares, vec4(0.0), is_chosen);
    }
    return lit + left;
}

// In the order +X, -X, +Y, -Y, +Z, -Z.
fn cube_face(direction: vec3f) -> u32 {
    let size = abs(direction);
    let faces = vec3(0u, 2u, 4u) + vec3u(direction < vec3(0.0));
    return select(select(faces.z, faces.y, size.y >= size.z), faces.x, size.x >= max(size.y, size.z));
}

fn lamp_light(at: Reflector, position: vec3f, normal: vec3f, pixel: vec2f) -> vec3f {
    let depth = dot(position - view.position, view.forward);
    let slice = log2(1.0 + max(depth - view.slicing.x, 0.0)) * view.slicing.y;
    let cell = min(vec3u(vec3(pixel / view.size * vec2f(CLUSTER_GRID.xy), slice)), CLUSTER_GRID - 1u);
    let cluster = view.first_cluster + (cell.z * CLUSTER_GRID.y + cell.y) * CLUSTER_GRID.x + cell.x;
    let end = table_texel(cluster_table, cluster + 1u).x;
    var sum = vec3(0.0);
    for (var entry = table_texel(cluster_table, cluster).x; entry < end; entry++) {
        let lamp = table_texel(cluster_table, entry).x;
        // In `w`: one over the range squared, the first shadow map or -1, and the cone's offset.
        let place = light_texel(lamp);
        let color = light_texel(lamp + 1u);
        let cone = light_texel(lamp + 2u);

        let offset = place.xyz - position;
        let squared = dot(offset, offset);
        let to_light = offset * inverseSqrt(max(squared, 1e-12));
        let reach = squared * place.w;
        let window = saturate(1.0 - reach * reach) * saturate(dot(cone.xyz, to_light) + cone.w);
        // Inverse square, softened at the bulb, and 1 at three metres. A directional lamp does not fall off.
        var strength = window * window * select(10.0 / (squared + 1.0), 1.0, place.w == 0.0);
        if WITH_LAMP_SHADOWS && color.w >= 0.0 && strength > 0.0 && dot(at.normal, to_light) > 0.0 {
            let face = select(0u, cube_face(-offset), all(cone.xyz == vec3(0.0)));
            strength *= sample_shadow(u32(color.w) + face * SHADOW_MAP_TEXELS, position, normal, to_light);
        }
        sum += reflect_light(at, to_light) * color.rgb * strength;
    }
    return sum;
}

// -Z is the middle of the panorama.
fn sample_sky_map(direction: vec3f, level: f32) -> vec3f {
    let around = atan2(direction.x, 1e-9 - direction.z) / (2.0 * PI) + 0.5 + view.sky_turn;
    return textureSampleLevel(sky_map, sky_sampler, vec2(around, acos(clamp(direction.y, -1.0, 1.0)) / PI), level).rgb;
}

fn gradient_sky(up: f32, blur: f32) -> vec3f {
    let below = 1.0 - saturate(up);
    let sky = mix(view.zenith, view.horizon, below * below * below * below);
    return mix(view.ground, sky, smoothstep(-0.12 - blur, 0.005 + blur, up));
}

// What a surface of this roughness mirrors in `direction`. At 1, it is what a matte one receives.
fn sky_light(direction: vec3f, roughness: f32) -> vec3f {
    if WITH_SKY_MAP && (view.sky_maps & 1u) != 0u {
        return sample_sky_map(direction, LAST_SKY_LEVEL * pow(roughness, 2.0 / 3.0));
    }
    let all_over = mix(view.ground, mix(view.zenith, view.horizon, 0.3), 0.5 + 0.5 * direction.y);
    // A painted sky is bluer and brighter than the light that looks right under it.
    let matte = mix(all_over, vec3(dot(all_over, vec3(0.3, 0.5, 0.2))), 0.55) * 0.8;
    return mix(gradient_sky(direction.y, roughness * roughness * 2.0), matte, smoothstep(0.2, 0.9, roughness));
}

fn ambient_light(at: Reflector, roughness: f32, occlusion: f32) -> vec3f {
    // Karis's fit of the split sum's table.
    let fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    let terms = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * at.facing)) * fit.x + fit.y) + fit.zw;
    // Gives back the light that bounces more than once, without which rough metal is too dark.
    let regained = 1.0 + at.head_on * (1.0 / max(terms.x + terms.y, 0.1) - 1.0);
    let mirrored = saturate((at.head_on * terms.x + at.grazing * terms.y) * regained);
    let direction = normalize(mix(reflect(-at.to_camera, at.normal), at.normal, at.spread * at.spread));
    let light = sky_light(at.normal, 1.0) * at.diffuse * (1.0 - mirrored) + sky_light(direction, roughness) * mirrored;
    return light * (occlusion * view.ambient * view.sky_intensity);
}

// All the light that leaves `surface` for the camera. `normal` is the triangle's own.
fn shade(surface: Surface, position: vec3f, normal: vec3f, to_camera: vec3f, pixel: vec2f) -> vec3f {
    let roughness = clamp(surface.roughness, 0.045, 1.0);
    let metallic = saturate(surface.metallic);
    var at: Reflector;
    at.normal = surface.normal;
    at.to_camera = to_camera;
    at.facing = clamp(dot(surface.normal, to_camera), 1e-4, 1.0);
    at.diffuse = surface.color * (1.0 - metallic);
    at.head_on = mix(min(0.04 * surface.specular, vec3(1.0)), surface.color, metallic);
    at.grazing = saturate(peak_of(at.head_on) * 25.0);
    at.spread = roughness * roughness;

    var sun = reflect_light(at, view.to_sun) * view.sun_color;
    if WITH_SUN_SHADOWS && view.cascade_count > 0u && peak_of(sun) > 0.0 {
        sun *= sun_shadow(position, normal);
    }
    var light = sun + ambient_light(at, roughness, surface.occlusion);
    if WITH_LAMPS && view.light_count > 0u {
        light += lamp_light(at, position, normal, pixel);
    }
    return light;
}

// The share of what is `metres` away that fog lets through.
fn clearness(metres: f32) -> f32 {
    return exp(-view.fog_density * max(metres - view.fog_start, 0.0));
}
