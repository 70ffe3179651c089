// The standard material. `StandardMaterial` in Rust lays out its values.

#include "engine/mesh.wgsl"

// How a texture lies on the mesh, and which of its channels counts.
struct Map {
    u: vec3f,
    uv_set: f32,
    v: vec3f,
    bias: f32,
    weights: vec4f,
}

struct Standard {
    color: vec4f,
    emissive: vec3f,
    roughness: f32,
    specular: vec3f,
    metallic: f32,
    rim: vec3f,
    rim_power: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    alpha_cutoff: f32,
    vertex_colors: f32,
    unlit: f32,
    maps: array<Map, 7>,
}

@group(3) @binding(0) var<uniform> values: Standard;
@group(3) @binding(1) var color_map: texture_2d<f32>;
@group(3) @binding(2) var color_sampler: sampler;
@group(3) @binding(3) var normal_map: texture_2d<f32>;
@group(3) @binding(4) var normal_sampler: sampler;
@group(3) @binding(5) var occlusion_map: texture_2d<f32>;
@group(3) @binding(6) var occlusion_sampler: sampler;
@group(3) @binding(7) var roughness_map: texture_2d<f32>;
@group(3) @binding(8) var roughness_sampler: sampler;
@group(3) @binding(9) var metallic_map: texture_2d<f32>;
@group(3) @binding(10) var metallic_sampler: sampler;
@group(3) @binding(11) var specular_map: texture_2d<f32>;
@group(3) @binding(12) var specular_sampler: sampler;
@group(3) @binding(13) var emissive_map: texture_2d<f32>;
@group(3) @binding(14) var emissive_sampler: sampler;

fn map_uv(in: Fragment, map: Map) -> vec2f {
    let uv = vec3(select(in.uv, in.second_uv, map.uv_set != 0.0), 1.0);
    return vec2(dot(uv, map.u), dot(uv, map.v));
}

fn map_number(in: Fragment, map: Map, texels: texture_2d<f32>, how: sampler) -> f32 {
    return dot(textureSample(texels, how, map_uv(in, map)), map.weights) + map.bias;
}

fn vertex(in: Vertex) -> Vertex {
    return in;
}

fn surface(in: Fragment) -> Surface {
    var color = values.color * mix(vec4(1.0), in.color, values.vertex_colors);
    if has_texture(0u) {
        color *= textureSample(color_map, color_sampler, map_uv(in, values.maps[0]));
    }
    let alpha = select(color.a, step(values.alpha_cutoff, color.a), BLEND_MODE == 1u);
    let unlit = values.unlit != 0.0;
    var out = Surface(color.rgb, alpha, in.normal, values.roughness, values.metallic, values.specular, 1.0, values.emissive, unlit);
    if has_texture(1u) {
        let texel = textureSample(normal_map, normal_sampler, map_uv(in, values.maps[1]));
        out.normal = mapped_normal(in, texel, values.normal_scale);
    }
    if has_texture(2u) {
        out.occlusion = mix(1.0, map_number(in, values.maps[2], occlusion_map, occlusion_sampler), values.occlusion_strength);
    }
    if has_texture(3u) {
        out.roughness *= map_number(in, values.maps[3], roughness_map, roughness_sampler);
    }
    if has_texture(4u) {
        out.metallic *= map_number(in, values.maps[4], metallic_map, metallic_sampler);
    }
    if has_texture(5u) {
        out.specular *= map_number(in, values.maps[5], specular_map, specular_sampler);
    }
    if has_texture(6u) {
        out.emissive *= textureSample(emissive_map, emissive_sampler, map_uv(in, values.maps[6])).rgb;
    }
    let edge = clamp(1.0 - dot(out.normal, in.to_camera), 1e-6, 1.0);
    out.emissive += values.rim * pow(edge, values.rim_power) + in.params.rgb;
    return out;
}
