//! Multi-channel signed distance fields (Chlumský, 2015), one per glyph.
//!
//! The steps are [`outline`] (curves to polygons), [`boundary`] (overlaps removed), [`edges`]
//! (split at corners and coloured), [`distance`] and [`mend`].
//!
//! Not the `fdsm` crate: it solves curves with the platform's `acos` and `cbrt`, so its bytes can
//! differ between machines, it leaves seams where contours overlap, and it measures every curve
//! from every texel. Polygons need only arithmetic and square roots, which IEEE 754 fixes exactly.

mod boundary;
mod distance;
mod edges;
mod mend;
mod outline;

use glam::{Vec2, Vec4};
use wigeon_assets::Bytes;
use wigeon_core::math::Rect;
use wigeon_core::{Error, Result};

use crate::GlyphId;
pub(crate) use outline::Outline;

/// Texels of distance that the colour channels span on each side of the outline.
///
/// They only place the edge, so a short range spends all eight bits where they show.
pub const SHARP_RANGE: f32 = 2.0;

/// The most texels on a side of one field.
pub(crate) const MAX_SIDE: u32 = 2048;

/// How finely and how far a font's fields are sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FieldSettings {
    /// Texels to the em, 16 to 256. Default: 64.
    pub resolution: u32,
    /// Ems that outlines and shadows can reach beyond a glyph, 0.05 to 0.5. Default: 0.16.
    pub range: f32,
}

impl Default for FieldSettings {
    fn default() -> Self {
        Self { resolution: 64, range: 0.16 }
    }
}

impl FieldSettings {
    /// Texels of distance that the alpha channel spans on each side of the outline.
    pub fn range_texels(self) -> f32 {
        (self.range * self.resolution as f32).max(SHARP_RANGE)
    }

    pub(crate) fn check(self) -> Result<()> {
        let Self { resolution, range } = self;
        if !(16..=256).contains(&resolution) {
            return Err(Error::new(format!("`resolution` is {resolution}"))
                .with_fix("give 16 to 256 texels to the em"));
        }
        if !(0.05..=0.5).contains(&range) {
            return Err(Error::new(format!("`range` is {range}")).with_fix("give 0.05 to 0.5 ems"));
        }
        Ok(())
    }
}

/// One glyph's distance field.
///
/// Keep it in a linear (not sRGB), uncompressed texture without mips, filter it bilinearly, and
/// leave a texel of zeros around it. Its own outermost texels are all zero.
///
/// ```wgsl
/// // `range` is `Font::range_texels()`. `outline` and `softness` are ems * `Font::resolution()`.
/// // `at` is the texture coordinate in texels: uv * the texture's size.
/// let t = textureSample(page, bilinear, uv);
/// let pixel = min(sqrt(0.5 * (dot(dpdx(at), dpdx(at)) + dot(dpdy(at), dpdy(at)))), 2.0 * range);
/// let median = max(min(t.r, t.g), min(max(t.r, t.g), t.b));
/// let sharp = (median * 2.0 - 1.0) * 2.0;  // SHARP_RANGE. Texels inside, with mitred corners.
/// let exact = (t.a * 2.0 - 1.0) * range;   // Texels inside, the true distance.
/// let fill = saturate(mix(sharp, exact, saturate(pixel - 1.0)) / pixel + 0.5);
///
/// // Outline or shadow. The two `min`s keep it inside the range, so the quad is never tinted.
/// let blur = min(max(pixel, softness), 2.0 * range);
/// let grown = saturate((exact + min(outline, range - 0.5 * blur)) / blur + 0.5);
/// ```
#[derive(Clone, Debug)]
pub struct Field {
    /// The glyph it draws.
    pub id: GlyphId,
    /// Texels across.
    pub width: u32,
    /// Texels down.
    pub height: u32,
    /// Where the whole bitmap goes, in ems from the glyph's [`position`](crate::PlacedGlyph::position).
    pub quad: Rect,
    /// RGBA, a byte each, top row first. Above 127 is inside the glyph.
    pub texels: Bytes,
}

impl Field {
    /// `None` if the outline encloses nothing.
    pub(crate) fn generate(id: GlyphId, outline: Outline, settings: FieldSettings) -> Result<Option<Self>> {
        let range = settings.range_texels();
        let Some(framed) = outline.framed(range).map_err(|why| why.explain(id))? else { return Ok(None) };
        let loops = boundary::trace(&framed.sides).map_err(|why| why.explain(id))?;
        if loops.is_empty() {
            return Ok(None);
        }
        let segments = edges::coloured(&loops);
        let mut grid = distance::measure(&framed, &segments, range);
        mend::mend(&mut grid, &segments, &framed.sides);

        let byte = |distance: f32, range: f32| (distance / range * 127.5 + 128.0) as u8;
        let mut texels = Vec::with_capacity(grid.texels.len() * 4);
        for texel in grid.texels.chunks_exact(grid.width).rev().flatten() {
            texels.extend(texel.sharp.to_array().map(|distance| byte(distance, SHARP_RANGE)));
            texels.push(byte(texel.exact, range));
        }
        let resolution = settings.resolution as f32;
        Ok(Some(Self {
            id,
            width: framed.size.x,
            height: framed.size.y,
            quad: Rect {
                min: framed.origin / resolution,
                max: (framed.origin + framed.size.as_vec2()) / resolution,
            },
            texels: texels.into(),
        }))
    }

    /// Filters the field as a GPU would, at a point in ems from the glyph's position.
    /// Each channel is 0 to 1.
    pub fn sample(&self, point: Vec2) -> Vec4 {
        let from_top_left = Vec2::new(point.x - self.quad.min.x, self.quad.max.y - point.y);
        let size = Vec2::new(self.width as f32, self.height as f32);
        let at = (from_top_left / (self.quad.max - self.quad.min) * size - 0.5).max(Vec2::ZERO);
        let (x, y, part) = (at.x as u32, at.y as u32, at.fract());
        let texel = |right: u32, down: u32| {
            let x = x.saturating_add(right).min(self.width - 1);
            let y = y.saturating_add(down).min(self.height - 1);
            let bytes = &self.texels[(y * self.width + x) as usize * 4..][..4];
            Vec4::from_array(std::array::from_fn(|channel| f32::from(bytes[channel])))
        };
        texel(0, 0).lerp(texel(1, 0), part.x).lerp(texel(0, 1).lerp(texel(1, 1), part.x), part.y) / 255.0
    }
}

pub(crate) fn median(channels: glam::Vec3) -> f32 {
    channels.x.min(channels.y).max(channels.x.max(channels.y).min(channels.z))
}
