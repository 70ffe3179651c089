//! Draws text on the CPU with the shader's arithmetic, for previews and tests.

use glam::{Vec2, Vec4};

use crate::field::median;
use crate::{Font, Layout, LayoutOptions, SHARP_RANGE};

/// The most pixels on a side of a picture; the rest is cut off.
const MAX_SIDE: f32 = 8192.0;

/// How much of each pixel is covered by text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// A byte a pixel, top row first; 255 is fully covered.
    pub coverage: Vec<u8>,
}

impl Picture {
    /// Draws the box of a layout in `font` alone, with `margin` ems around it, at `size` pixels to the em.
    pub fn draw(font: &Font, layout: &Layout, size: f32, margin: f32) -> Self {
        let extent = ((layout.size() + 2.0 * margin) * size).ceil().max(Vec2::ONE).min(Vec2::splat(MAX_SIDE));
        let (width, height) = (extent.x as u32, extent.y as u32);
        let mut coverage = vec![0u8; (width * height) as usize];
        let (pixel, range) = (font.resolution() as f32 / size, font.range_texels());
        let flip = Vec2::new(1.0, -1.0);
        for glyph in layout.glyphs() {
            let Some(field) = font.field(glyph.id) else { continue };
            let origin = glyph.position * flip + margin;
            let [a, b] = [field.quad.min, field.quad.max].map(|corner| (origin + corner * flip) * size);
            let (min, max) = (a.min(b).as_uvec2(), a.max(b).ceil().min(extent).as_uvec2());
            for y in min.y..max.y {
                for x in min.x..max.x {
                    let point = ((Vec2::new(x as f32, y as f32) + 0.5) / size - origin) * flip;
                    let covered = &mut coverage[(y * width + x) as usize];
                    *covered +=
                        (fill(field.sample(point), pixel, range) * f32::from(255 - *covered) + 0.5) as u8;
                }
            }
        }
        Self { width, height, coverage }
    }

    /// Shows a font: the first few hundred characters that it has, at 48 pixels to the em.
    pub fn specimen(font: &Font) -> Self {
        let shown =
            font.characters().filter(|character| !character.is_control() && !character.is_whitespace());
        let cells: Vec<String> = shown.take(320).map(|character| format!("{character} ")).collect();
        let rows: Vec<String> = cells.chunks(32).map(<[String]>::concat).collect();
        Self::draw(font, &Layout::new(font, &rows.join("\n"), &LayoutOptions::default()), 48.0, 0.5)
    }
}

/// The `fill` of the shader shown at [`Field`](crate::Field).
fn fill(sample: Vec4, texels_per_pixel: f32, range: f32) -> f32 {
    let pixel = texels_per_pixel.min(2.0 * range);
    let sharp = (median(sample.truncate()) * 2.0 - 1.0) * SHARP_RANGE;
    let exact = (sample.w * 2.0 - 1.0) * range;
    ((sharp + (exact - sharp) * (pixel - 1.0).clamp(0.0, 1.0)) / pixel + 0.5).clamp(0.0, 1.0)
}
