// Draws a camera's light map. Alpha is scratch: shadows are summed there, and their light clears it.

const PI = 3.14159265;

struct View {
    clip_from_world: mat4x4f,
    size: vec2f,
}

struct Instance {
    // The middle of the light's square, and half its side.
    @location(0) square: vec4f,
    // Then the falloff.
    @location(1) color: vec4f,
    // Its direction, half the angle of its cone, and the angle in which that fades.
    @location(2) aim: vec4f,
    // 1 unless it is directional, range, height, and the radius of its source.
    @location(3) reach: vec4f,
    // For a shadow, both ends. It falls on the right.
    @location(4) edge: vec4f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    // From the middle of the square.
    @location(0) at: vec2f,
    @location(1) @interpolate(flat, either) extent: f32,
    // For a shadow, the edge instead, from the middle of the square.
    @location(2) @interpolate(flat, either) color: vec4f,
    @location(3) @interpolate(flat, either) aim: vec4f,
    @location(4) @interpolate(flat, either) reach: vec4f,
    // For a shadow, how far from its edge it is whole.
    @location(5) @interpolate(flat, either) fade: f32,
}

struct Maps {
    @location(0) light: vec4f,
    @location(1) x: vec4f,
    @location(2) y: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;

fn place(in: Instance, at: vec2f, color: vec4f) -> Fragment {
    let clip = view.clip_from_world * vec4(in.square.xy + at, in.square.z, 1.0);
    // No near or far plane cuts light.
    return Fragment(vec4(clip.xy, 0.5 * clip.w, clip.w), at, in.square.w, color, in.aim, in.reach, 0.0);
}

// A directional light is a disc that keeps its distance from every point.
fn to_source(at: vec2f, aim: vec4f, reach: vec4f) -> vec2f {
    return select(-aim.xy * reach.y, -at, reach.x > 0.0);
}

fn cross2(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

fn only_alpha(alpha: f32) -> Maps {
    return Maps(vec4(alpha), vec4(alpha), vec4(alpha));
}

@vertex
fn light_vertex(@builtin(vertex_index) vertex: u32, in: Instance) -> Fragment {
    return place(in, (vec2(f32(vertex & 1u), f32(vertex >> 1u)) * 2.0 - 1.0) * in.square.w, in.color);
}

@fragment
fn light_fragment(in: Fragment) -> Maps {
    let is_local = in.reach.x > 0.0;
    let far = select(0.0, saturate(dot(in.at, in.at) / (in.reach.y * in.reach.y)), is_local);
    let fade = (1.0 - far) * (1.0 - far) / (1.0 + in.color.w * far);
    let off_aim = atan2(abs(cross2(in.aim.xy, in.at)), dot(in.aim.xy, in.at) + 1e-9);
    let light = in.color.rgb * fade * smoothstep(0.0, 1.0, (in.aim.z - off_aim) / in.aim.w);

    let source = normalize(vec3(select(-in.aim.xy, -in.at, is_local), in.reach.z)).xy;
    let turned = (view.clip_from_world * vec4(source, 0.0, 0.0)).xy * view.size * vec2(1.0, -1.0);
    let lean = turned * length(source) / max(length(turned), 1e-12);
    return Maps(vec4(light, 0.0), vec4(light * lean.x, 0.0), vec4(light * lean.y, 0.0));
}

// Half floats are not clamped, and overlapping shadows would take light away.
@fragment
fn limit_fragment() -> Maps {
    return only_alpha(1.0);
}

fn towards_source(in: Instance, at: vec2f) -> vec2f {
    let way = to_source(at, in.aim, in.reach);
    return way / max(length(way), 2.0 * texel_size(in.square));
}

// The angle, from along the edge towards its right, of the last ray that passes one of its ends.
fn last_ray(in: Instance, end: vec2f, along: vec2f, outward: f32) -> f32 {
    let ray = -to_source(end, in.aim, in.reach);
    let angle = atan2(-dot(ray, along), -cross2(along, ray) + 1e-9) + 0.5 * PI;
    return clamp(angle + outward * asin(saturate(in.reach.w / max(length(ray), 1e-9))), 0.0, PI);
}

// The side of one of the map's texels, in metres, near a light.
fn texel_size(square: vec4f) -> f32 {
    let distance = abs((view.clip_from_world * vec4(square.xyz, 1.0)).w);
    return 2.0 * distance / length(view.clip_from_world[0].xy * view.size);
}

// A strip over all that the edge shadows at all: past its start, its start, past its middle, its end,
// and past its end.
@vertex
fn shadow_vertex(@builtin(vertex_index) vertex: u32, in: Instance) -> Fragment {
    // A shadow fades in, or a slanted edge would show the texels. It starts early to make up for that.
    let texel = texel_size(in.square);
    var edge = in.edge - in.square.xyxy;
    edge += texel * vec4(towards_source(in, edge.xy), towards_source(in, edge.zw));
    let along = normalize(edge.zw - edge.xy);
    let share = saturate(0.5 * f32(vertex) - 0.5);
    let angle = mix(last_ray(in, edge.xy, along, 1.0), last_ray(in, edge.zw, along, -1.0), share);
    let ray = along * cos(angle) + vec2(along.y, -along.x) * sin(angle);
    let past = select(0.0, 2.0 * (in.reach.y + in.reach.w), vertex % 2u == 0u);
    var out = place(in, mix(edge.xy, edge.zw, share) + ray * past, edge);
    out.fade = 1.5 * texel;
    return out;
}

// The share of the source that the edge hides. The shares of joined edges add up with no seam.
@fragment
fn shadow_fragment(in: Fragment) -> Maps {
    let source = to_source(in.at, in.aim, in.reach);
    let ends = mat2x2(in.color.xy - in.at, in.color.zw - in.at);
    // Of each end: how far it is on the way to the source, and how far aside in the source's radii.
    let ahead = source * ends / max(dot(source, source), 1e-12);
    let aside = vec2(-source.y, source.x) * ends / max(length(source) * in.reach.w, 1e-12);
    // Only the part between here and the source counts.
    let kept = clamp(ahead, vec2(1e-5), vec2(1.0));
    let slope = (aside.y - aside.x) / (ahead.y - ahead.x);
    let seen = select(aside + (kept - ahead) * slope, aside, kept == ahead) / kept;
    let hidden = smoothstep(vec2(-1.0), vec2(1.0), seen);
    let counts = any(ahead > vec2(1e-5)) && any(ahead < vec2(1.0)) && all(abs(in.at) < vec2(0.999 * in.extent));
    let side = ends[1] - ends[0];
    let gap = length(ends[0] + side * saturate(-dot(ends[0], side) / dot(side, side)));
    return only_alpha(select(0.0, abs(hidden.y - hidden.x) * saturate(gap / in.fade), counts));
}
