// Everything two-dimensional: sprites, shapes and glyphs, all as quads.
//
// There are no vertex buffers. Each vertex finds its quad through the sorted `order`, and the
// quad's pose through its item, so a moving sprite costs 16 bytes a frame and a still one none.
// All fragments are linear and premultiplied.

const ROW = 256u;
const PAGE_SIDE = 1024.0;
// Texels of distance that a glyph's colour channels span on each side of its outline.
const SHARP_RANGE = 2.0;
// Keeps a value that belongs exactly on a boundary from flickering across it.
const NUDGE = 1.0 / 128.0;

// `Quad.style` is a kind in bits 0-1, flags, the last mip level in bits 8-15, and a page above.
const PAGED = 0u;
const SLOTTED = 1u;
const SHAPE = 2u;
const GLYPH = 3u;
const NEAREST_MAG = 4u;
const NEAREST_MIN = 8u;
const CLAMPED = 4u;
const OPAQUE = 8u;
const GROWN = 4u;
const HOLLOW = 8u;
const PREMULTIPLIED = 0x10000u;
const TRANSPOSED = 16u;
const UNLIT = 32u;
const RELIEF = 64u;
const REPEATS = 128u;

// Which way an item faces.
const AS_POSED = 0.0;
const UPRIGHT = 2.0;

struct View {
    clip_from_world: mat4x4f,
    clear_color: vec4f,
    eye: vec3f,
    right: vec3f,
    up: vec3f,
    @align(16) half_target: vec2f,
    pixel_snap: u32,
    // Seconds of play, in frames that draw a material.
    time: f32,
}

struct Quad {
    // Its corners, in the item's own space.
    low: vec2f,
    high: vec2f,
    // Images: the region, as UVs. Glyphs: the field, in page texels.
    // Shapes: corner radius and stroke, then the direction of the x axis.
    source: vec4f,
    // Half floats.
    color: vec2u,
    // Images: origin in the page, then size, in texels. Glyphs: growth and softness, then range.
    detail: vec2u,
    style: u32,
    item: u32,
    // The period, if it repeats. Otherwise a material's params, or else the first pixel of its clip and
    // the complement of the end.
    extra: vec2u,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var image_pages: texture_2d_array<f32>;
@group(0) @binding(2) var glyph_pages: texture_2d_array<f32>;
@group(0) @binding(3) var bilinear: sampler;
// The 2D light on each pixel of the target, and how much of it comes from the right and from below.
@group(0) @binding(4) var light_maps: texture_2d_array<f32>;

// Arrays, with `ROW` elements to a row.
@group(1) @binding(0) var order: texture_2d<u32>;
@group(1) @binding(1) var quads: texture_2d<u32>;
@group(1) @binding(2) var origins: texture_2d<u32>;
@group(1) @binding(3) var axes: texture_2d<u32>;

@group(2) @binding(0) var slot: texture_2d<f32>;
@group(2) @binding(1) var slot_sampler: sampler;
@group(2) @binding(2) var normal_map: texture_2d<f32>;
@group(2) @binding(3) var normal_sampler: sampler;

// A quad and its item's pose.
struct Placed {
    quad: Quad,
    origin: vec3f,
    plane: mat2x3f,
    facing: f32,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    // Images and glyphs: within `source`. Shapes: from the centre.
    @location(0) at: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // Shapes: half size, corner radius, stroke.
    @location(2) @interpolate(flat, either) source: vec4f,
    // `Quad.detail` and `Quad.style`.
    @location(3) @interpolate(flat, either) detail: vec3u,
    @location(4) @interpolate(flat, either) shown: vec2u,
}

// Where to sample two neighbouring mip levels of a paged image, in page texels.
struct PagedFragment {
    @builtin(position) clip: vec4f,
    @location(0) at: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) larger_limits: vec4f,
    @location(3) @interpolate(flat, either) smaller_limits: vec4f,
    // The page, the share of the smaller level, and 1 to take the nearest texel.
    @location(4) @interpolate(flat, either) how: vec3f,
}

struct Level {
    index: u32,
    // The share of the next smaller level.
    blend: f32,
    is_minified: bool,
}

// Texel number `part` of an element that has `parts`.
fn read(elements: texture_2d<u32>, index: u32, parts: u32, part: u32) -> vec4u {
    return textureLoad(elements, vec2(index % ROW * parts + part, index / ROW), 0);
}

fn read_floats(elements: texture_2d<u32>, index: u32, parts: u32, part: u32) -> vec4f {
    return bitcast<vec4f>(read(elements, index, parts, part));
}

// A draw has one instance, whose number is the draw's `first` place in `order`.
fn read_placed(vertex: u32, first: u32) -> Placed {
    let index = read(order, first + vertex / 4u, 1u, 0u).x;
    let bounds = read_floats(quads, index, 4u, 0u);
    let source = read_floats(quads, index, 4u, 1u);
    let look = read(quads, index, 4u, 2u);
    let rest = read(quads, index, 4u, 3u);
    let quad = Quad(bounds.xy, bounds.zw, source, look.xy, look.zw, rest.x, rest.y, rest.zw);
    // The spare fourth numbers hold the item's facing, whether it has axes, and its parallax.
    let origin = read(origins, quad.item, 1u, 0u);
    var x = vec4(1.0, 0.0, 0.0, 0.0);
    var y = vec4(0.0, 1.0, 0.0, 0.0);
    if origin.w > 0xffffu {
        x = read_floats(axes, quad.item, 2u, 0u);
        y = read_floats(axes, quad.item, 2u, 1u);
    }
    let position = bitcast<vec3f>(origin.xyz) + vec3(view.eye.xy * vec2(x.w, y.w), 0.0);
    return Placed(quad, position, mat2x3(x.xyz, y.xyz), f32(origin.w & 0xffffu));
}

// Turns a billboard to the camera, and slides a repeating quad to it. Paged draws have neither.
fn follow_camera(posed: Placed) -> Placed {
    var placed = posed;
    let squares = vec2(dot(posed.plane[0], posed.plane[0]), dot(posed.plane[1], posed.plane[1]));
    if posed.facing != AS_POSED {
        let level = normalize(vec3(view.right.x + 1e-9, 0.0, view.right.z));
        let right = select(view.right, level, posed.facing == UPRIGHT);
        let up = select(view.up, vec3(0.0, 1.0, 0.0), posed.facing == UPRIGHT);
        placed.plane = mat2x3(right * sqrt(squares.x), up * sqrt(squares.y));
    }
    if (posed.quad.style & REPEATS) != 0u {
        let period = bitcast<vec2f>(posed.quad.extra);
        let slide = period * round((view.eye - posed.origin) * placed.plane / max(squares * period, vec2(1e-12)));
        placed.quad.low += slide;
        placed.quad.high += slide;
        placed.quad.extra = vec2(0u);
    }
    return placed;
}

fn unpack_halves(words: vec2u) -> vec4f {
    return vec4(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn is_high(vertex: u32) -> vec2<bool> {
    return vec2((vertex & 1u) != 0u, (vertex & 2u) != 0u);
}

fn project(placed: Placed, local: vec2f) -> vec4f {
    return view.clip_from_world * vec4(placed.origin + placed.plane * local, 1.0);
}

// A step in the item's plane, in pixels. With perspective, divide it by w.
fn in_pixels(placed: Placed, step: vec2f) -> vec2f {
    return (view.clip_from_world * vec4(placed.plane * step, 0.0)).xy * view.half_target;
}

fn corner(placed: Placed, vertex: u32) -> Fragment {
    let quad = placed.quad;
    let high = is_high(vertex);
    var out: Fragment;
    out.color = unpack_halves(quad.color);
    out.source = quad.source;
    out.detail = vec3(quad.detail, quad.style);
    out.shown = quad.extra;
    // Pictures have their first row at the top.
    let is_far = vec2(high.x, !high.y);
    out.at = select(quad.source.xy, quad.source.zw, select(is_far, is_far.yx, (quad.style & TRANSPOSED) != 0u));
    out.clip = project(placed, select(quad.low, quad.high, high));
    // Neither `if` nor `&&`: for a branch on uniforms alone, as this is for particles, Mesa's software
    // driver compiles the shader again in every draw, and frees none of them.
    let snaps = (view.pixel_snap != 0u) & ((quad.style & 3u) <= SLOTTED);
    let pixel = floor((out.clip.xy + 1.0) * view.half_target + 0.5 + NUDGE);
    out.clip = vec4(select(out.clip.xy, pixel / view.half_target - 1.0, snaps), out.clip.zw);
    return out;
}

@vertex
fn quad_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) first: u32) -> Fragment {
    let placed = follow_camera(read_placed(vertex, first));
    let quad = placed.quad;
    var out = corner(placed, vertex);
    if (quad.style & 3u) == SHAPE {
        let centre = (quad.low + quad.high) * 0.5;
        let half = (quad.high - quad.low) * 0.5;
        let outward = select(vec2(-1.0), vec2(1.0), is_high(vertex));
        let turn = mat2x2(quad.source.zw, vec2(-quad.source.w, quad.source.z));
        let w = abs(project(placed, centre + turn * (half * outward)).w);
        let pixels = vec2(length(in_pixels(placed, turn[0])), length(in_pixels(placed, turn[1])));
        // A pixel more on each side, for the soft edge.
        out.at = (half + w / max(pixels, vec2(1e-6))) * outward;
        out.source = vec4(half, quad.source.xy);
        out.clip = project(placed, centre + turn * out.at);
    }
    return out;
}

// An image that faces the camera has one scale all over, so its levels are chosen here, not in each pixel.
fn paged_corner(placed: Placed, vertex: u32) -> PagedFragment {
    let in = corner(placed, vertex);
    let size = placed.quad.high - placed.quad.low;
    let side = select(vec2(1.0, 0.0), vec2(0.0, 1.0), (placed.quad.style & TRANSPOSED) != 0u);
    let right = in_pixels(placed, size * side);
    let up = in_pixels(placed, size * side.yx);
    // Inverts the matrix of those two sides.
    let uv = (in.source.zw - in.source.xy) * in.clip.w / (right.x * up.y - right.y * up.x);
    return find_in_pages(in, uv * vec2(up.y, right.y), uv * vec2(up.x, right.x));
}

@vertex
fn paged_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) first: u32) -> PagedFragment {
    return paged_corner(read_placed(vertex, first), vertex);
}

fn split(word: u32) -> vec2u {
    return vec2(word & 0xffffu, word >> 16u);
}

// `across` and `down` are how `in.at` changes from one pixel to the next.
fn choose_level(in: Fragment, across: vec2f, down: vec2f) -> Level {
    let size = vec2f(split(in.detail.y));
    let shrink = 0.5 * log2(max(dot(across * size, across * size), dot(down * size, down * size)));
    let level = clamp(shrink + NUDGE, 0.0, f32((in.detail.z >> 8u) & 0xffu));
    // A level stands alone for the first half of the way to the next. Blending all the way leaves
    // flat art looking soft, and always takes two samples.
    return Level(u32(level), saturate(2.0 * fract(level) - 1.0), shrink > NUDGE);
}

fn level_size(in: Fragment, level: u32) -> vec2f {
    return vec2f(max(split(in.detail.y) >> vec2(level), vec2(1u)));
}

// The texels between which to sample a level, so that nothing outside the region is read. Each level
// has its own limits, which is why the two of a trilinear blend are sampled apart.
fn limits(in: Fragment, level: u32) -> vec4f {
    let region = in.source * level_size(in, level).xyxy;
    // Smaller levels keep to texels that are wholly inside it.
    let inset = select(1.0 - NUDGE, NUDGE, level == 0u);
    return vec4(floor(region.xy + inset) + 0.5, ceil(region.zw - inset) - 0.5);
}

// Levels after the first are stacked to the right of it.
fn level_origin(in: Fragment, level: u32) -> vec2f {
    let full = split(in.detail.y);
    let stacked = vec2(full.x, full.y - (full.y >> (level - 1u)) + level - 1u);
    return vec2f(split(in.detail.x) + select(stacked, vec2(0u), level == 0u));
}

fn find_in_pages(in: Fragment, across: vec2f, down: vec2f) -> PagedFragment {
    let level = choose_level(in, across, down);
    let origins = vec4(level_origin(in, level.index), level_origin(in, level.index + 1u));
    let sizes = vec4(level_size(in, level.index), level_size(in, level.index + 1u));
    let nearest = (in.detail.z & select(NEAREST_MAG, NEAREST_MIN, level.is_minified)) != 0u;
    return PagedFragment(
        in.clip,
        origins + in.at.xyxy * sizes,
        in.color,
        origins.xyxy + limits(in, level.index),
        origins.zwzw + limits(in, level.index + 1u),
        vec3(f32(in.detail.z >> 16u), level.blend, f32(nearest)),
    );
}

// Software drivers run both sides of an `if` but do leave a loop, so loops take the second samples.
fn paged(in: PagedFragment) -> vec4f {
    var color = vec4(0.0);
    var at = clamp(in.at.xy, in.larger_limits.xy, in.larger_limits.zw);
    for (var is_second = false; ; is_second = true) {
        let texel = select(at, floor(at + NUDGE) + 0.5, in.how.z > 0.0);
        let share = select(1.0 - in.how.y, in.how.y, is_second);
        color += share * textureSampleLevel(image_pages, bilinear, texel / PAGE_SIDE, i32(in.how.x), 0.0);
        if is_second || !(in.how.y > 0.0) { break; }
        at = clamp(in.at.zw, in.smaller_limits.xy, in.smaller_limits.zw);
    }
    return color;
}

fn slotted(in: Fragment, across: vec2f, down: vec2f) -> vec4f {
    let level = choose_level(in, across, down);
    var color = vec4(0.0);
    for (var index = level.index; ; index++) {
        let size = level_size(in, index);
        let within = limits(in, index) / size.xyxy;
        let at = select(in.at, clamp(in.at, within.xy, within.zw), (in.detail.z & CLAMPED) != 0u);
        // The sampler rounds the level. Any fraction makes it use its minifying filter.
        let texel = textureSampleLevel(slot, slot_sampler, at, f32(index) + select(0.0, 0.25, level.is_minified));
        let alpha = select(texel.a, 1.0, (in.detail.z & OPAQUE) != 0u);
        let is_second = index > level.index;
        let rgb = texel.rgb * select(alpha, 1.0, (in.detail.z & PREMULTIPLIED) != 0u);
        color += select(1.0 - level.blend, level.blend, is_second) * vec4(rgb, alpha);
        if is_second || !(level.blend > 0.0) { break; }
    }
    return color;
}

// How much of the pixel a rounded box covers. Circles and lines are rounded boxes.
fn shape(in: Fragment, across: vec2f, down: vec2f) -> f32 {
    let radius = in.source.z;
    let past = abs(in.at) - in.source.xy + radius;
    let outside = max(past, vec2(0.0));
    let distance = length(outside) + min(max(past.x, past.y), 0.0) - radius;
    let nearest_side = select(vec2(0.0, 1.0), vec2(1.0, 0.0), past.x > past.y);
    let outward = select(nearest_side, normalize(outside), all(past > vec2(0.0)));
    let normal = select(outward, -outward, in.at < vec2(0.0));
    let pixel = max(length(vec2(dot(normal, across), dot(normal, down))), 1e-12);
    // Taking away what lies past the far edge makes a hairline faint instead of broken.
    return saturate(0.5 - distance / pixel) - saturate(0.5 - (distance + in.source.w) / pixel);
}

fn glyph(in: Fragment, across: vec2f, down: vec2f) -> f32 {
    let style = in.detail.z;
    let range = bitcast<f32>(in.detail.y);
    let at = clamp(in.at, in.source.xy + 0.5, in.source.zw - 0.5);
    let field = textureSampleLevel(glyph_pages, bilinear, at / PAGE_SIDE, style >> 16u, 0.0) * 2.0 - 1.0;
    // Every width stays within the field's range, or the whole quad would be tinted.
    let pixel = clamp(sqrt(0.5 * (dot(across, across) + dot(down, down))), 1e-6, 2.0 * range);
    let sharp = max(min(field.r, field.g), min(max(field.r, field.g), field.b)) * SHARP_RANGE;
    let exact = field.a * range;
    let fill = saturate(mix(sharp, exact, saturate(pixel - 1.0)) / pixel + 0.5);

    let effect = unpack2x16float(in.detail.x);
    let blur = min(max(pixel, effect.y), 2.0 * range);
    let grown = saturate((exact + min(effect.x, range - 0.5 * blur)) / blur + 0.5);
    return select(fill, select(grown, saturate(grown - fill), (style & HOLLOW) != 0u), (style & GROWN) != 0u);
}

fn mixed(in: Fragment, across: vec2f, down: vec2f) -> vec4f {
    let pixel = vec2u(in.clip.xy);
    let is_shown = all(pixel >= split(in.shown.x)) && all(pixel < split(~in.shown.y));
    let color = select(vec4(0.0), in.color, is_shown);
    switch in.detail.z & 3u {
        case PAGED: { return color * paged(find_in_pages(in, across, down)); }
        case SLOTTED: { return color * slotted(in, across, down); }
        case SHAPE: { return color * shape(in, across, down); }
        default: { return color * glyph(in, across, down); }
    }
}

fn light_at(pixel: vec4f, map: u32) -> vec3f {
    return textureSampleLevel(light_maps, bilinear, 0.5 * pixel.xy / view.half_target, map, 0.0).rgb;
}

// What 2D light multiplies a flat quad by. One with no alpha is added, so it is a light itself.
fn flat_light(pixel: vec4f, color: vec4f) -> vec4f {
    return vec4(select(vec3(1.0), light_at(pixel, 0u), color.a > 0.0), 1.0);
}

// The same for any quad.
fn quad_light(in: Fragment, across: vec2f, down: vec2f) -> vec4f {
    var light = flat_light(in.clip, in.color).rgb;
    if (in.detail.z & RELIEF) != 0u {
        let edge = 0.5 / vec2f(textureDimensions(normal_map));
        let at = clamp(in.at, in.source.xy + edge, in.source.zw - edge);
        // Compressed normal maps have no blue.
        let tilt = textureSampleGrad(normal_map, normal_sampler, at, across, down).xy * 2.0 - 1.0;
        // The ways in which the picture's right and top lie on the screen, however it is flipped or turned.
        let lean = tilt.x * normalize(vec2(across.x, down.x)) - tilt.y * normalize(vec2(across.y, down.y));
        light = light * sqrt(saturate(1.0 - dot(tilt, tilt)))
            + lean.x * light_at(in.clip, 1u) + lean.y * light_at(in.clip, 2u);
    }
    let is_unlit = (in.detail.z & UNLIT) != 0u || (in.detail.z & 3u) == GLYPH;
    return vec4(select(max(light, vec3(0.0)), vec3(1.0), is_unlit), 1.0);
}

// Software drivers run every case of a `switch`, so draws of one kind have entry points of their own.

@fragment
fn paged_fragment(in: PagedFragment) -> @location(0) vec4f {
    return in.color * paged(in);
}

@fragment
fn slotted_fragment(in: Fragment) -> @location(0) vec4f {
    return in.color * slotted(in, dpdx(in.at), dpdy(in.at));
}

@fragment
fn mixed_fragment(in: Fragment) -> @location(0) vec4f {
    return mixed(in, dpdx(in.at), dpdy(in.at));
}

@fragment
fn lit_paged_fragment(in: PagedFragment) -> @location(0) vec4f {
    return in.color * paged(in) * flat_light(in.clip, in.color);
}

@fragment
fn lit_slotted_fragment(in: Fragment) -> @location(0) vec4f {
    return in.color * slotted(in, dpdx(in.at), dpdy(in.at)) * flat_light(in.clip, in.color);
}

@fragment
fn lit_mixed_fragment(in: Fragment) -> @location(0) vec4f {
    let across = dpdx(in.at);
    let down = dpdy(in.at);
    return mixed(in, across, down) * quad_light(in, across, down);
}

// Lays a camera's clear colour over its viewport.

@vertex
fn clear_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4(f32(vertex & 1u) * 4.0 - 1.0, f32(vertex & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn clear_fragment() -> @location(0) vec4f {
    return view.clear_color;
}
