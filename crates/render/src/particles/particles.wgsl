// Particles and trails. This is compiled after the sprite shader, whose fragment shaders it shares.

const TICKS_A_SECOND = 65536.0;
const STREAK_PIECES = 8u;

// Software drivers run both sides of an `if`, so what costs most is left out when the pipeline is built.
override STRETCHES = false;
override WANDERS = false;

// One emitter or trail.
struct Look {
    // The first frame, one unit high. Its colour multiplies all.
    quad: Quad,
    // From the space of its motes to the world.
    pose: mat4x4f,
    gravity: vec3f,
    drag: f32,
    wander: vec3f,
    wander_frequency: f32,
    frames: vec2u,
    // Below zero, the frames are spread over a life.
    frame_rate: f32,
    softness: f32,
    // The share of the camera's position that parallax adds.
    shift: vec2f,
    stretch: f32,
    streak: f32,
    ring_start: u32,
    ring_mask: u32,
    // The number of its oldest mote.
    first: u32,
    // Its row of `lives`.
    life: u32,
    now: u32,
    scale: f32,
    is_sweep: u32,
}

// A particle, or a point of a trail.
struct Mote {
    // At birth. On a trail, the velocity is the heading, or for a sweep the way from base to tip.
    position: vec3f,
    velocity: vec3f,
    age: f32,
    // From 0 to 1 while it lives.
    life: f32,
    // These three are as of now.
    size: f32,
    rotation: f32,
    color: vec4f,
    luck: f32,
}

struct Dot {
    @builtin(position) clip: vec4f,
    // From the middle, in radii.
    @location(0) at: vec2f,
    @location(1) color: vec4f,
}

@group(3) @binding(0) var<uniform> look: Look;
@group(3) @binding(1) var motes: texture_2d<u32>;
@group(3) @binding(2) var lives: texture_2d<u32>;

fn read_mote(number: u32) -> Mote {
    let index = look.ring_start + ((look.first + number) & look.ring_mask);
    let start = read(motes, index, 3u, 0u);
    let motion = read_floats(motes, index, 3u, 1u);
    let rest = read(motes, index, 3u, 2u);
    let traits = unpack_halves(rest.xy);
    let age = f32(bitcast<i32>(look.now - start.w)) / TICKS_A_SECOND;
    let along = clamp(age * motion.w, 0.0, 0.99999) * f32(ROW);
    let sampled = textureLoad(lives, vec2(u32(along), look.life), 0);
    let size = traits.x * mix(bitcast<f32>(sampled.z), bitcast<f32>(sampled.w), fract(along));
    let color = unpack_halves(rest.zw) * unpack_halves(sampled.xy) * unpack_halves(look.quad.color);
    return Mote(bitcast<vec3f>(start.xyz), motion.xyz, age, age * motion.w, size, traits.y + traits.z * age, color, traits.w);
}

fn to_clip(point: vec3f) -> vec4f {
    return view.clip_from_world * vec4(point.xy + view.eye.xy * look.shift, point.z, 1.0);
}

// A particle's height, which is nothing before its birth and after its death.
fn height(mote: Mote) -> f32 {
    return select(0.0, mote.size * look.scale, mote.life >= 0.0 && mote.life < 1.0);
}

// Where a particle is at `age`, and its velocity then.
fn flight(mote: Mote, age: f32) -> mat2x3f {
    // How far a unit of speed, and a unit of acceleration, carry it. The series keep weak drag exact.
    let slowed = look.drag * age;
    let kept = exp(-slowed);
    let series = vec2(1.0 - slowed * (0.5 - slowed / 6.0), 0.5 - slowed * (1.0 - 0.25 * slowed) / 6.0);
    let closed = vec2(1.0 - kept, (slowed - 1.0 + kept) / max(slowed, 0.1)) / max(slowed, 0.1);
    let carry = select(closed, series, slowed < 0.1) * vec2(age, age * age);

    let velocity = (look.pose * vec4(mote.velocity, 0.0)).xyz;
    var position = (look.pose * vec4(mote.position, 1.0)).xyz + velocity * carry.x + look.gravity * carry.y;
    if WANDERS {
        // Parabolas stand in for sines.
        let turns = age * look.wander_frequency;
        let phase = 2.0 * fract(turns * (vec3(0.8, 0.6, 0.9) + 0.5 * mote.luck) + mote.luck * vec3(17.0, 31.0, 53.0)) - 1.0;
        position += look.wander * saturate(2.0 * turns) * 4.0 * phase * (1.0 - abs(phase));
    }
    return mat2x3(position, velocity * kept + look.gravity * carry.x);
}

// A way through the world as the camera sees it at `position`: rightwards and upwards, in metres there.
fn as_seen(way: vec3f, position: vec3f) -> vec2f {
    let receding = (view.clip_from_world * vec4(way, 0.0)).w / max(to_clip(position).w, 1e-6);
    return (way - (position - view.eye) * receding) * mat2x3(view.right, view.up);
}

// A particle as a quad that faces the camera.
fn place_particle(mote: Mote) -> Placed {
    let moment = flight(mote, mote.age);
    let size = height(mote);
    var up = vec2(-sin(mote.rotation), cos(mote.rotation));
    var long = size;
    if STRETCHES {
        let heading = as_seen(moment[1], moment[0]);
        up = normalize(heading + vec2(0.0, 1e-9));
        long += select(0.0, length(heading) * min(look.stretch, mote.age), size > 0.0);
    }
    let facing = mat2x3(view.right, view.up);
    let origin = moment[0] - facing * up * (0.5 * (long - size)) + vec3(view.eye.xy * look.shift, 0.0);
    return Placed(look.quad, origin, mat2x3(facing * vec2(up.y, -up.x) * size, facing * up * long), AS_POSED);
}

fn place_frame(mote: Mote) -> Placed {
    var placed = place_particle(mote);
    let count = f32(look.frames.x * look.frames.y);
    let played = select(mote.luck + mote.age * look.frame_rate / count, mote.life, look.frame_rate < 0.0);
    let frame = floor(fract(played) * count);
    let row = floor((frame + 0.5) / f32(look.frames.x));
    let offset = vec2(frame - row * f32(look.frames.x), row) * (look.quad.source.zw - look.quad.source.xy);
    placed.quad.source += offset.xyxy;
    return placed;
}

fn outward(vertex: u32) -> vec2f {
    return select(vec2(-1.0), vec2(1.0), is_high(vertex));
}

// In all of these, a draw has one instance, whose number is that of its `first` quad.

@vertex
fn dot_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) first: u32) -> Dot {
    let mote = read_mote(first + vertex / 4u);
    return Dot(project(place_particle(mote), 0.5 * outward(vertex)), outward(vertex), mote.color);
}

@vertex
fn paged_particle_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) first: u32) -> PagedFragment {
    let mote = read_mote(first + vertex / 4u);
    var out = paged_corner(place_frame(mote), vertex);
    out.color = mote.color;
    return out;
}

@vertex
fn slotted_particle_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) first: u32) -> Fragment {
    let mote = read_mote(first + vertex / 4u);
    var out = corner(place_frame(mote), vertex);
    out.color = mote.color;
    return out;
}

// At right angles to both `heading` and the line of sight, one metre long.
fn sideways(heading: vec3f, position: vec3f) -> vec3f {
    let seen = normalize(as_seen(heading, position) + vec2(1e-9, 0.0));
    return view.up * seen.x - view.right * seen.y;
}

@vertex
fn streak_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) first: u32) -> Dot {
    let piece = first + vertex / 4u;
    let mote = read_mote(piece / STREAK_PIECES);
    let back = f32(piece % STREAK_PIECES + (vertex & 1u)) / f32(STREAK_PIECES);
    let age = mote.age - back * min(look.streak, mote.age);
    let position = flight(mote, age)[0];
    // Unlike the velocity, this has the wandering in it.
    let side = sideways(flight(mote, age + 0.01)[0] - position, position) * outward(vertex).y;
    let clip = to_clip(position + side * (0.5 * height(mote) * (1.0 - 0.75 * back)));
    return Dot(clip, vec2(0.0, outward(vertex).y), mote.color * (1.0 - back));
}

fn ribbon_corner(mote: Mote, vertex: u32) -> vec4f {
    let side = 0.5 * outward(vertex).y;
    let across = select(sideways(mote.velocity, mote.position) * side, mote.velocity * (side - 0.5), look.is_sweep != 0u);
    return to_clip(mote.position + across * mote.size);
}

@vertex
fn ribbon_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) first: u32) -> Dot {
    let mote = read_mote(first + vertex / 4u + (vertex & 1u));
    // A sweep is solid at its tip.
    let side = select(outward(vertex).y, min(outward(vertex).y, 0.0), look.is_sweep != 0u);
    return Dot(ribbon_corner(mote, vertex), vec2(0.0, side), mote.color);
}

@vertex
fn textured_ribbon_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) first: u32) -> Fragment {
    let mote = read_mote(first + vertex / 4u + (vertex & 1u));
    let quad = look.quad;
    let at = mix(quad.source.xy, quad.source.zw, vec2(1.0 - mote.life, 0.5 - 0.5 * outward(vertex).y));
    // A textured quad has one colour.
    let color = read_mote(first + vertex / 4u + 1u).color;
    return Fragment(ribbon_corner(mote, vertex), at, color, quad.source, vec3(quad.detail, quad.style), vec2(0u));
}

fn dot_color(in: Dot) -> vec4f {
    let pixel = fwidth(in.at);
    let edge = clamp(max(pixel.x, pixel.y), max(look.softness, 1e-3), 1.0);
    let at_tip = select(1.0, saturate(-in.at.y / pixel.y), look.is_sweep != 0u);
    let cover = smoothstep(0.0, 1.0, (1.0 - length(in.at)) / edge) * at_tip;
    // Squared, a soft dot looks like a glow and not like a blurred disc.
    return in.color * (cover * mix(1.0, cover, look.softness));
}

@fragment
fn dot_fragment(in: Dot) -> @location(0) vec4f {
    return dot_color(in);
}

@fragment
fn lit_dot_fragment(in: Dot) -> @location(0) vec4f {
    return dot_color(in) * flat_light(in.clip, in.color);
}
