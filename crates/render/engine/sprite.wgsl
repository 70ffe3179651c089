// Everything two-dimensional: sprites, shapes and glyphs, all as quads.
//
// There are no vertex buffers. Each vertex finds its quad through the sorted `order`, and the
// quad's pose through its item, so a moving sprite costs 12 bytes a frame and a still one none.
// All fragments are linear and premultiplied.

const PAGE_SIDE = 1024.0;
// Texels of distance that a glyph's colour channels span on each side of its outline.
const SHARP_RANGE = 2.0;
// Trilinear filtering alone leaves flat art looking soft.
const MIP_BIAS = -0.25;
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
const GROWN = 4u;
const HOLLOW = 8u;

struct View {
    clip_from_world: mat4x4f,
    clear_color: vec4f,
    half_target: vec2f,
    pixel_snap: u32,
}

struct Quad {
    // Its corners, in the item's own space.
    low: vec2f,
    high: vec2f,
    // Images: the region, as UVs. Glyphs: the field, in page texels.
    // Shapes: corner radius and stroke, then the direction of the x axis.
    source: array<vec2f, 2>,
    // Half floats.
    color: vec2u,
    // Images: origin in the page, then size, in texels. Glyphs: growth and softness, then range.
    detail: vec2u,
    style: u32,
    item: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var image_pages: texture_2d_array<f32>;
@group(0) @binding(2) var glyph_pages: texture_2d_array<f32>;
@group(0) @binding(3) var bilinear: sampler;

@group(1) @binding(0) var<storage> order: array<u32>;
@group(1) @binding(1) var<storage> quads: array<Quad>;
@group(1) @binding(2) var<storage> origins: array<array<f32, 3>>;
@group(1) @binding(3) var<storage> axes: array<array<f32, 6>>;

@group(2) @binding(0) var slot: texture_2d<f32>;
@group(2) @binding(1) var slot_sampler: sampler;

struct Fragment {
    @builtin(position) clip: vec4f,
    // Images and glyphs: within `source`. Shapes: from the centre.
    @location(0) at: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // Shapes: half size, corner radius, stroke.
    @location(2) @interpolate(flat, either) source: vec4f,
    // `Quad.detail` and `Quad.style`.
    @location(3) @interpolate(flat, either) detail: vec3u,
}

struct Level {
    index: u32,
    // The share of the next smaller level.
    blend: f32,
    is_minified: bool,
}

// A draw has one instance, whose number is the draw's first place in `order`.
@vertex
fn quad_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) first: u32) -> Fragment {
    let quad = quads[order[first + (vertex >> 2u)]];
    let o = origins[quad.item];
    let a = axes[quad.item];
    let origin = vec3(o[0], o[1], o[2]);
    let plane = mat2x3(a[0], a[1], a[2], a[3], a[4], a[5]);
    let is_high = vec2((vertex & 1u) != 0u, (vertex & 2u) != 0u);
    let kind = quad.style & 3u;

    var out: Fragment;
    out.color = vec4(unpack2x16float(quad.color.x), unpack2x16float(quad.color.y));
    out.source = vec4(quad.source[0], quad.source[1]);
    out.detail = vec3(quad.detail, quad.style);
    // Pictures have their first row at the top.
    out.at = select(quad.source[0], quad.source[1], vec2(is_high.x, !is_high.y));
    var local = select(quad.low, quad.high, is_high);

    if kind == SHAPE {
        let centre = (quad.low + quad.high) * 0.5;
        let half = (quad.high - quad.low) * 0.5;
        let turn = mat2x2(quad.source[1], vec2(-quad.source[1].y, quad.source[1].x));
        let w = abs((view.clip_from_world * vec4(origin + plane * (centre + turn * (local - centre)), 1.0)).w);
        let pixels = vec2(pixel_length(plane * turn[0]), pixel_length(plane * turn[1]));
        // A pixel more on each side, for the soft edge.
        out.at = (half + w / max(pixels, vec2(1e-6))) * select(vec2(-1.0), vec2(1.0), is_high);
        out.source = vec4(half, quad.source[0]);
        local = centre + turn * out.at;
    }

    out.clip = view.clip_from_world * vec4(origin + plane * local, 1.0);
    if view.pixel_snap != 0u && kind <= SLOTTED {
        let pixel = floor((out.clip.xy + 1.0) * view.half_target + 0.5 + NUDGE);
        out.clip = vec4(pixel / view.half_target - 1.0, out.clip.zw);
    }
    return out;
}

fn pixel_length(direction: vec3f) -> f32 {
    return length((view.clip_from_world * vec4(direction, 0.0)).xy * view.half_target);
}

fn split(word: u32) -> vec2u {
    return vec2(word & 0xffffu, word >> 16u);
}

// The mip level to show, and whether the image is drawn smaller than its `size`.
fn choose_level(in: Fragment, size: vec2f, across: vec2f, down: vec2f) -> Level {
    let shrink = 0.5 * log2(max(dot(across * size, across * size), dot(down * size, down * size)));
    let level = clamp(shrink + MIP_BIAS, 0.0, f32((in.detail.z >> 8u) & 0xffu));
    return Level(u32(level), fract(level), shrink > NUDGE);
}

// Where to sample a level of `size` texels, so that nothing outside the region is read. Each level
// has its own bounds, which is why the two of a trilinear blend are sampled apart.
fn within_region(in: Fragment, size: vec2f, level: u32) -> vec2f {
    // Smaller levels keep to texels that are wholly inside it.
    let inset = select(1.0 - NUDGE, NUDGE, level == 0u);
    return clamp(in.at * size, floor(in.source.xy * size + inset) + 0.5, ceil(in.source.zw * size - inset) - 0.5);
}

// Levels after the first are stacked to the right of it.
fn paged_level(in: Fragment, level: u32, nearest: bool) -> vec4f {
    let full = split(in.detail.y);
    let stacked = vec2(full.x, full.y - (full.y >> (level - 1u)) + level - 1u);
    let corner = vec2f(split(in.detail.x) + select(stacked, vec2(0u), level == 0u));
    let texel = within_region(in, vec2f(max(full >> vec2(level), vec2(1u))), level);
    let at = corner + select(texel, floor(texel + NUDGE) + 0.5, nearest);
    return textureSampleLevel(image_pages, bilinear, at / PAGE_SIDE, in.detail.z >> 16u, 0.0);
}

fn paged(in: Fragment, across: vec2f, down: vec2f) -> vec4f {
    let level = choose_level(in, vec2f(split(in.detail.y)), across, down);
    let nearest = (in.detail.z & select(NEAREST_MAG, NEAREST_MIN, level.is_minified)) != 0u;
    var color = paged_level(in, level.index, nearest);
    if level.blend > 0.0 {
        color = mix(color, paged_level(in, level.index + 1u, nearest), level.blend);
    }
    return color;
}

fn slotted_level(in: Fragment, level: u32, is_minified: bool) -> vec4f {
    let size = vec2f(max(split(in.detail.y) >> vec2(level), vec2(1u)));
    let at = select(in.at, within_region(in, size, level) / size, (in.detail.z & CLAMPED) != 0u);
    // The sampler rounds the level. Any fraction makes it use its minifying filter.
    let color = textureSampleLevel(slot, slot_sampler, at, f32(level) + select(0.0, 0.25, is_minified));
    return vec4(color.rgb * color.a, color.a);
}

fn slotted(in: Fragment, across: vec2f, down: vec2f) -> vec4f {
    let level = choose_level(in, vec2f(split(in.detail.y)), across, down);
    var color = slotted_level(in, level.index, level.is_minified);
    if level.blend > 0.0 {
        color = mix(color, slotted_level(in, level.index + 1u, true), level.blend);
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

// Software rasterisers run every side of a branch, so draws of one kind have entry points of their own.

@fragment
fn paged_fragment(in: Fragment) -> @location(0) vec4f {
    return in.color * paged(in, dpdx(in.at), dpdy(in.at));
}

@fragment
fn slotted_fragment(in: Fragment) -> @location(0) vec4f {
    return in.color * slotted(in, dpdx(in.at), dpdy(in.at));
}

@fragment
fn mixed_fragment(in: Fragment) -> @location(0) vec4f {
    let across = dpdx(in.at);
    let down = dpdy(in.at);
    switch in.detail.z & 3u {
        case PAGED: { return in.color * paged(in, across, down); }
        case SLOTTED: { return in.color * slotted(in, across, down); }
        case SHAPE: { return in.color * shape(in, across, down); }
        default: { return in.color * glyph(in, across, down); }
    }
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
