//! Aseprite's blend modes. They work on sRGB values, as the artist saw them.

use wigeon_core::math::{Vec3, Vec4};

const NORMAL: u16 = 0;

/// Lays `source` over `backdrop`. Both have straight alpha. A mode that is unknown is normal.
pub(super) fn lay(backdrop: &mut [u8; 4], source: [u8; 4], mode: u16, opacity: f32) {
    if source[3] == 0 || opacity == 0.0 {
        return;
    } else if mode == NORMAL && opacity == 1.0 && (source[3] == u8::MAX || backdrop[3] == 0) {
        *backdrop = source;
        return;
    }
    let [under, over] = [*backdrop, source].map(|color| Vec4::from_array(color.map(f32::from)) / 255.0);
    // Where there is nothing beneath, there is nothing to blend with.
    let color = over.truncate().lerp(blend(under.truncate(), over.truncate(), mode), under.w);
    let cover = over.w * opacity;
    let alpha = cover + under.w * (1.0 - cover);
    let laid = under.truncate().lerp(color, cover / alpha).extend(alpha);
    *backdrop = (laid * 255.0).round().to_array().map(|level| level as u8);
}

fn blend(under: Vec3, over: Vec3, mode: u16) -> Vec3 {
    let each = |mix: fn(f32, f32) -> f32| {
        Vec3::new(mix(under.x, over.x), mix(under.y, over.y), mix(under.z, over.z))
            .clamp(Vec3::ZERO, Vec3::ONE)
    };
    match mode {
        1 => under * over,
        2 => each(screen),
        3 => each(|under, over| hard_light(over, under)),
        4 => under.min(over),
        5 => under.max(over),
        6 => each(|under, over| divide(under, 1.0 - over)),
        7 => each(|under, over| 1.0 - divide(1.0 - under, over)),
        8 => each(hard_light),
        9 => each(soft_light),
        10 => (under - over).abs(),
        11 => under + over - 2.0 * under * over,
        12 => with_lightness(with_saturation(over, under), under),
        13 => with_lightness(with_saturation(under, over), under),
        14 => with_lightness(over, under),
        15 => with_lightness(under, over),
        16 => each(|under, over| under + over),
        17 => each(|under, over| under - over),
        18 => each(divide),
        _ => over,
    }
}

fn screen(under: f32, over: f32) -> f32 {
    under + over - under * over
}

fn divide(level: f32, by: f32) -> f32 {
    if level == 0.0 { 0.0 } else { level / by }
}

fn hard_light(under: f32, over: f32) -> f32 {
    if over <= 0.5 { 2.0 * under * over } else { screen(under, 2.0 * over - 1.0) }
}

fn soft_light(under: f32, over: f32) -> f32 {
    let lifted = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    under + (2.0 * over - 1.0) * if over <= 0.5 { under * (1.0 - under) } else { lifted - under }
}

/// `color`, as far from grey as `model` is.
fn with_saturation(color: Vec3, model: Vec3) -> Vec3 {
    let spread = |color: Vec3| color.max_element() - color.min_element();
    if spread(color) == 0.0 {
        Vec3::ZERO
    } else {
        (color - color.min_element()) * spread(model) / spread(color)
    }
}

/// `color`, as light as `model`, and drawn towards grey if it would leave the range.
fn with_lightness(color: Vec3, model: Vec3) -> Vec3 {
    let weights = Vec3::new(0.3, 0.59, 0.11);
    let (grey, tint) = (model.dot(weights), color - color.dot(weights));
    let room = |space: f32, reach: f32| if reach > space.max(0.0) { space / reach } else { 1.0 };
    grey + tint * room(grey, -tint.min_element()).min(room(1.0 - grey, tint.max_element()))
}
