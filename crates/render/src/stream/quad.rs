//! One quad, laid out as `engine/sprite.wgsl` reads it.

use bytemuck::{Pod, Zeroable};
use half::f16;
use wigeon_assets::kinds::{TextureAlpha, TextureDesc, TextureFilter};
use wigeon_core::Color;
use wigeon_core::math::{Rect, UVec2, Vec2, Vec4};
use wigeon_text::Font;

use super::ItemId;
use crate::images::Cell;

const PAGED: u32 = 0;
const SLOTTED: u32 = 1;
const SHAPE: u32 = 2;
const GLYPH: u32 = 3;
// What the flags mean depends on the kind.
const NEAREST_MAG: u32 = 4;
const NEAREST_MIN: u32 = 8;
const CLAMPED: u32 = 4;
const OPAQUE: u32 = 8;
const GROWN: u32 = 4;
const HOLLOW: u32 = 8;
const PREMULTIPLIED: u32 = 1 << 16;
// These mean the same for every kind.
const TRANSPOSED: u32 = 16;
const UNLIT: u32 = 32;
const RELIEF: u32 = 64;
const REPEATS: u32 = 128;

/// The pixels of the target that a quad may touch, as the shader reads them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Clip([u32; 2]);

impl Clip {
    pub(crate) fn of(rect: Rect) -> Self {
        let pixel = |corner: Vec2| pack(corner.round().as_uvec2().min(UVec2::splat(0xffff)));
        Self([pixel(rect.min), !pixel(rect.max)])
    }
}

/// One of the coats in which text is drawn. Lengths are in ems.
#[derive(Clone, Copy)]
pub(crate) enum GlyphPass {
    Fill,
    /// The glyph made fatter and blurred; `hollow` leaves out what the fill will cover.
    Grown {
        by: f32,
        softness: f32,
        hollow: bool,
    },
}

/// The shader documents the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Quad {
    bounds: [Vec2; 2],
    source: [Vec2; 2],
    color: [f16; 4],
    detail: [u32; 2],
    style: u32,
    item: u32,
    extra: [u32; 2],
}

impl Quad {
    fn new(bounds: Rect, source: Rect, color: Color, detail: [u32; 2], style: u32) -> Self {
        let (bounds, source) = ([bounds.min, bounds.max], [source.min, source.max]);
        Self {
            bounds,
            source,
            color: premultiplied(color).map(f16::from_f32),
            detail,
            style,
            item: 0,
            extra: [0; 2],
        }
    }

    pub(super) fn of_item(self, item: ItemId) -> Self {
        Self { item: item.0, ..self }
    }

    /// It then needs the shader that does everything.
    pub(crate) fn clipped(self, clip: Clip) -> Self {
        Self { extra: clip.0, ..self }
    }

    /// With its picture mirrored in the diagonal from the top left, before any other flip.
    pub(crate) fn transposed(self) -> Self {
        Self { style: self.style ^ TRANSPOSED, ..self }
    }

    pub(crate) fn unlit(self) -> Self {
        Self { style: self.style | UNLIT, ..self }
    }

    /// Shaded by its draw's normal map.
    pub(crate) fn with_relief(self) -> Self {
        Self { style: self.style | RELIEF, ..self }
    }

    /// Premultiplied colour that covers nothing is added.
    pub(crate) fn additive(self) -> Self {
        let [r, g, b, _] = self.color;
        Self { color: [r, g, b, f16::ZERO], ..self }
    }

    /// For a quad that is drawn by a material.
    pub(crate) fn with_params(self, params: Vec4) -> Self {
        Self { extra: bytemuck::cast(params.to_array().map(f16::from_f32)), ..self }
    }

    /// For a slotted texture whose colours have been multiplied by their alpha already.
    pub(crate) fn of_premultiplied_texture(self) -> Self {
        Self { style: self.style | PREMULTIPLIED, ..self }
    }

    /// A copy with its corners moved, which slides by whole periods to stay near each camera.
    pub(crate) fn repeated(self, moved: impl Fn(Vec2) -> Vec2, period: Vec2) -> Self {
        let extra = period.to_array().map(f32::to_bits);
        Self { bounds: self.bounds.map(moved), style: self.style | REPEATS, extra, ..self }
    }

    /// The part `uv` of a texture that lies at the corner of `cell`.
    pub(crate) fn paged(bounds: Rect, color: Color, uv: Rect, desc: &TextureDesc, cell: Cell) -> Self {
        let flag = |filter, flag| if filter == TextureFilter::Nearest { flag } else { 0 };
        let filters = flag(desc.sampler.mag_filter, NEAREST_MAG) | flag(desc.sampler.min_filter, NEAREST_MIN);
        let style = PAGED | filters | last_level(uv, desc) << 8 | cell.page << 16;
        Self::new(bounds, uv, color, [cell.origin, desc.stored_size].map(pack), style)
    }

    /// The part `uv` of the texture in the draw's slot.
    pub(crate) fn slotted(bounds: Rect, color: Color, uv: Rect, desc: &TextureDesc) -> Self {
        let opaque = if desc.alpha == TextureAlpha::Opaque { OPAQUE } else { 0 };
        let style = SLOTTED | opaque | if is_part(uv) { CLAMPED } else { 0 } | last_level(uv, desc) << 8;
        Self::new(bounds, uv, color, [0, pack(desc.stored_size)], style)
    }

    /// A rounded box, turned about its centre so that its x axis is the unit vector `direction`.
    /// A `stroke` of zero fills it.
    pub(crate) fn shape(
        bounds: Rect,
        color: Color,
        direction: Vec2,
        corner_radius: f32,
        stroke: f32,
    ) -> Self {
        let thickness = (bounds.max - bounds.min).min_element();
        let radius = corner_radius.min(thickness / 2.0).max(0.0);
        let stroke = if stroke > 0.0 && stroke < thickness / 2.0 { stroke } else { thickness };
        Self::new(bounds, Rect { min: Vec2::new(radius, stroke), max: direction }, color, [0; 2], SHAPE)
    }

    /// A glyph of `font`, whose field fills `cell`.
    pub(crate) fn glyph(bounds: Rect, color: Color, cell: Cell, font: &Font, pass: GlyphPass) -> Self {
        let range = font.range_texels();
        let texels = |ems: f32| (ems * font.resolution() as f32).max(0.0).min(2.0 * range);
        let (flags, effect) = match pass {
            GlyphPass::Fill => (0, [0.0; 2]),
            GlyphPass::Grown { by, softness, hollow } => {
                (GROWN | (u32::from(hollow) * HOLLOW), [by, softness])
            }
        };
        let [by, softness] = effect.map(|ems| u32::from(f16::from_f32(texels(ems)).to_bits()));
        let field = Rect { min: cell.origin.as_vec2(), max: (cell.origin + cell.size).as_vec2() };
        Self::new(
            bounds,
            field,
            color,
            [by | softness << 16, range.to_bits()],
            GLYPH | flags | cell.page << 16,
        )
    }
}

fn pack(pair: UVec2) -> u32 {
    pair.x | pair.y << 16
}

/// Whether `uv` has neighbours within its texture, as a frame in a sheet has.
fn is_part(uv: Rect) -> bool {
    let whole = Rect { min: Vec2::ZERO, max: Vec2::ONE };
    uv != whole && uv.union(whole) == whole
}

/// The smallest mip level to show. For a part, it is sure to have a texel wholly inside `uv`.
fn last_level(uv: Rect, desc: &TextureDesc) -> u32 {
    let shortest = (uv.size() * desc.stored_size.as_vec2()).min_element().round() as u32;
    let limit = if is_part(uv) { (shortest / 2).max(1).ilog2() } else { u32::MAX };
    limit.min(desc.mip_count - 1)
}

pub(crate) fn premultiplied(Color { r, g, b, a }: Color) -> [f32; 4] {
    let a = a.clamp(0.0, 1.0);
    [r * a, g * a, b * a, a]
}
