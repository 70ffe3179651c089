// Draws a mesh: skinned, morphed, lit and shadowed. The shader that includes this file writes
//
//     fn surface(in: Fragment) -> Surface
//     fn vertex(in: Vertex) -> Vertex        (if it moves vertices)
//
// and finds its material in group 3: values at binding 0, then each texture and its sampler.

#include "engine/lighting.wgsl"

override IS_SKINNED = false;
override IS_MORPHED = false;
override HAS_SECOND_UVS = false;
// The material's: opaque, cutout, blend or add.
override BLEND_MODE = 0u;
// Whether it is blended, by its material or by its model's colour.
override IS_TRANSLUCENT = false;
// A bit for each slot of the material that holds a texture.
override FILLED_SLOTS = 0u;

const EXTRAS_ROW = 1024u;

// By object: the middle of its bounds; three rows of its matrix, about that middle; and its look.
@group(1) @binding(0) var object_spheres: texture_2d<u32>;
@group(1) @binding(1) var object_rows: texture_2d<u32>;
@group(1) @binding(2) var object_looks: texture_2d<u32>;
// Joints, of three rows each, and lists of morph targets that end at a weight of zero.
@group(1) @binding(3) var pose_table: texture_2d<u32>;
// By vertex, what only some meshes have: joint weights, second UVs and morph targets.
@group(1) @binding(4) var vertex_extras: texture_2d<u32>;

// A posed vertex, in the world.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
    second_uv: vec2f,
    color: vec4f,
    // Where it is in its mesh.
    local: vec3f,
    // The model's `params`.
    params: vec4f,
}

// One point of a mesh, in the world.
struct Fragment {
    position: vec3f,
    // Of length 1, and turned round on the back of a triangle.
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
    second_uv: vec2f,
    color: vec4f,
    params: vec4f,
    to_camera: vec3f,
    pixel: vec2f,
    is_front: bool,
}

struct MeshInput {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec2f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) color: vec4f,
    @location(5) object: u32,
}

struct MeshOutput {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) @interpolate(perspective, centroid) color: vec4f,
    @location(5) @interpolate(flat, either) tint: vec4f,
    @location(6) @interpolate(flat, either) params: vec4f,
}

// Matte white: something to start from.
fn plain_surface(in: Fragment) -> Surface {
    return Surface(vec3(1.0), 1.0, in.normal, 0.8, 0.0, vec3(1.0), 1.0, vec3(0.0), false);
}

// Whether the material gave a texture for `slot`. One that it did not samples as white.
fn has_texture(slot: u32) -> bool {
    return (FILLED_SLOTS >> slot & 1u) != 0u;
}

// The normal that a texel of a normal map stands for. Z is rebuilt, since BC5 has none.
fn mapped_normal(in: Fragment, texel: vec4f, strength: f32) -> vec3f {
    let flat = (texel.xy * 255.0 - 128.0) / 127.0;
    let side = select(-1.0, 1.0, in.is_front);
    let bitangent = cross(in.normal, in.tangent.xyz) * sign(in.tangent.w);
    let lean = (in.tangent.xyz * (flat.x * side) + bitangent * flat.y) * strength;
    return normalize(lean + in.normal * sqrt(max(1.0 - dot(flat, flat), 1e-4)));
}

fn object_texel(table: texture_2d<u32>, object: u32, part: u32) -> vec4u {
    return textureLoad(table, vec2(object % TABLE_ROW * 3u + part, object / TABLE_ROW), 0);
}

fn extra_texel(index: u32) -> vec4u {
    return textureLoad(vertex_extras, vec2(index % EXTRAS_ROW, index / EXTRAS_ROW), 0);
}

fn rows_of(x: vec4u, y: vec4u, z: vec4u) -> mat3x4f {
    return mat3x4(bitcast<vec4f>(x), bitcast<vec4f>(y), bitcast<vec4f>(z));
}

fn joint_rows(at: u32) -> mat3x4f {
    return rows_of(table_texel(pose_table, at), table_texel(pose_table, at + 1u), table_texel(pose_table, at + 2u));
}

fn unit_or_zero(direction: vec3f) -> vec3f {
    let scaled = direction / max(peak_of(abs(direction)), 1e-30);
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-12));
}

// Normals go by the cofactors, which keeps them true under uneven scale and mirroring.
fn moved_by(in: Vertex, rows: mat3x4f) -> Vertex {
    let x = rows[0].xyz;
    let y = rows[1].xyz;
    let z = rows[2].xyz;
    let handedness = select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);
    var out = in;
    out.position = vec4(in.position, 1.0) * rows;
    out.normal = unit_or_zero(in.normal * mat3x3(cross(y, z), cross(z, x), cross(x, y))) * handedness;
    out.tangent = vec4(unit_or_zero(vec4(in.tangent.xyz, 0.0) * rows), in.tangent.w * handedness);
    return out;
}

fn posed_vertex(in: MeshInput) -> Vertex {
    var out: Vertex;
    let height = 1.0 - abs(in.normal.x) - abs(in.normal.y);
    let fold = vec2(max(-height, 0.0));
    out.normal = normalize(vec3(in.normal + select(fold, -fold, in.normal >= vec2(0.0)), height));
    out.position = in.position;
    out.local = in.position;
    out.tangent = in.tangent;
    out.uv = in.uv;
    out.second_uv = in.uv;
    let curved = pow((in.color.rgb + 0.055) / 1.055, vec3(2.4));
    out.color = vec4(select(curved, in.color.rgb / 12.92, in.color.rgb <= vec3(0.04045)), in.color.a);
    out.params = bitcast<vec4f>(object_texel(object_looks, in.object, 1u));

    // Where its joints and its morph list start, and its mesh's joint weights and second UVs.
    let starts = object_texel(object_looks, in.object, 2u);
    if HAS_SECOND_UVS {
        out.second_uv = bitcast<vec2f>(extra_texel(starts.w + in.index).xy);
    }
    if IS_MORPHED {
        var at = starts.y;
        for (var morph = table_texel(pose_table, at); morph.x != 0u; morph = table_texel(pose_table, at)) {
            let delta = extra_texel(morph.y + in.index);
            out.position += bitcast<vec3f>(delta.xyz) * bitcast<f32>(morph.x);
            out.normal += unpack4x8snorm(delta.w).xyz * (2.0 * bitcast<f32>(morph.x));
            at++;
        }
    }
    if IS_SKINNED {
        let influence = extra_texel(starts.z + in.index);
        let joints = starts.x + 3u * vec4(influence.x & 0xffffu, influence.x >> 16u, influence.y & 0xffffu, influence.y >> 16u);
        let weights = unpack4x8unorm(influence.z);
        let near = joint_rows(joints.x) * weights.x + joint_rows(joints.y) * weights.y;
        out = moved_by(out, near + joint_rows(joints.z) * weights.z + joint_rows(joints.w) * weights.w);
    }
    out = moved_by(out, rows_of(
        object_texel(object_rows, in.object, 0u),
        object_texel(object_rows, in.object, 1u),
        object_texel(object_rows, in.object, 2u),
    ));
    out.position += bitcast<vec3f>(table_texel(object_spheres, in.object).xyz);
    return vertex(out);
}

@vertex
fn mesh_vertex(in: MeshInput) -> MeshOutput {
    let it = posed_vertex(in);
    let tint = bitcast<vec4f>(object_texel(object_looks, in.object, 0u));
    let clip = view.clip_from_world * vec4(it.position, 1.0);
    return MeshOutput(clip, it.position, it.normal, it.tangent, vec4(it.uv, it.second_uv), it.color, tint, it.params);
}

@vertex
fn shadow_vertex(in: MeshInput) -> @builtin(position) vec4f {
    return view.clip_from_world * vec4(posed_vertex(in).position, 1.0);
}

fn fragment_of(in: MeshOutput, is_front: bool) -> Fragment {
    let normal = in.normal * inverseSqrt(max(dot(in.normal, in.normal), 1e-12)) * select(-1.0, 1.0, is_front);
    let to_camera = select(-view.forward, normalize(view.position - in.position), view.has_perspective != 0u);
    return Fragment(in.position, normal, in.tangent, in.uvs.xy, in.uvs.zw, in.color, in.params, to_camera, in.clip.xy, is_front);
}

@fragment
fn shadow_fragment(in: MeshOutput, @builtin(front_facing) is_front: bool) {
    if surface(fragment_of(in, is_front)).alpha < 0.5 {
        discard;
    }
}

// Premultiplied. What is opaque has an alpha of 1 plus its glow; what is not has its glow in its colour.
@fragment
fn mesh_fragment(between: MeshOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let in = fragment_of(between, is_front);
    var it = surface(in);
    it.color *= between.tint.rgb;
    // Where the normal turns quickly a sharp highlight would sparkle, so it is widened.
    let bend = dot(dpdx(in.normal), dpdx(in.normal)) + dot(dpdy(in.normal), dpdy(in.normal));
    let spread = it.roughness * it.roughness;
    it.roughness = sqrt(sqrt(spread * spread + min(0.25 * bend, 0.1)));
    // Shadow maps hold flat triangles, which a smooth normal would make shade themselves in stripes.
    let face = unit_or_zero(cross(dpdx(in.position), dpdy(in.position)));
    let face_normal = select(-face, face, dot(face, in.to_camera) > 0.0);
    if BLEND_MODE == 1u && it.alpha < 0.5 {
        discard;
    }

    var shown: vec4f;
    if it.unlit {
        let color = max(it.color + it.emissive, vec3(0.0));
        shown = vec4(saturate(color), tone_map(color).a);
    } else {
        shown = tone_map(shade(it, in.position, face_normal, in.to_camera, in.pixel) + it.emissive);
    }
    let offset = in.position - view.position;
    let metres = select(dot(offset, view.forward), length(offset), view.has_perspective != 0u);
    shown = mix(vec4(select(view.fog_color, vec3(0.0), BLEND_MODE == 3u), 0.0), shown, clearness(metres));
    if !IS_TRANSLUCENT {
        return vec4(shown.rgb, 1.0 + shown.a);
    }
    let alpha = saturate(select(1.0, it.alpha, BLEND_MODE >= 2u) * between.tint.a);
    return vec4(shown.rgb * (1.0 + shown.a), f32(BLEND_MODE != 3u)) * alpha;
}
