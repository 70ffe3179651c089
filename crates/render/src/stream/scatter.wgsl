// Writes texels that lie anywhere in a texture, each as a point.

const WIDTH = 1024u;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) words: vec4u,
}

// The draw has one instance, whose number is the texture's height.
@vertex
fn scatter_vertex(@location(0) words: vec4u, @location(1) texel: u32, @builtin(instance_index) height: u32) -> Point {
    let at = (vec2f(vec2(texel % WIDTH, texel / WIDTH)) + 0.5) / vec2f(vec2(WIDTH, height));
    return Point(vec4(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, 0.0, 1.0), words);
}

@fragment
fn scatter_fragment(in: Point) -> @location(0) vec4u {
    return in.words;
}
