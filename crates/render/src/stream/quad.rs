//! One quad, laid out as `engine/sprite.wgsl` reads it.

use bytemuck::{Pod, Zeroable};
use half::f16;
use wigeon_assets::kinds::{Sampler, TextureFilter};
use wigeon_core::Color;
use wigeon_core::math::{Rect, UVec2, Vec2};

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
const GROWN: u32 = 4;
const HOLLOW: u32 = 8;

/// What a draw call must provide for a quad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Need(u32);

impl Need {
    /// No quad is here.
    pub(crate) const NOTHING: Self = Self(0);
    pub(crate) const PAGES: Self = Self(1);
    /// The shader that also knows shapes and glyphs.
    pub(crate) const EVERYTHING: Self = Self(2);

    /// The texture with this handle index, bound on its own.
    pub(crate) fn slot(texture: u32) -> Self {
        Self(texture + 3)
    }

    pub(crate) fn as_slot(self) -> Option<u32> {
        self.0.checked_sub(3)
    }
}

/// One of the coats in which text is drawn. Lengths are in texels of the glyph's field.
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
    pub(super) item: u32,
}

impl Quad {
    fn new(bounds: Rect, source: Rect, color: Color, detail: [u32; 2], style: u32) -> Self {
        let (bounds, source) = ([bounds.min, bounds.max], [source.min, source.max]);
        Self { bounds, source, color: premultiplied(color).map(f16::from_f32), detail, style, item: 0 }
    }

    pub(super) fn of_item(self, item: ItemId) -> Self {
        Self { item: item.0, ..self }
    }

    /// The part `uv` of an image of `size` texels at the corner of `cell`.
    pub(crate) fn paged(
        bounds: Rect,
        color: Color,
        cell: Cell,
        size: UVec2,
        uv: Rect,
        sampler: Sampler,
    ) -> Self {
        let is_nearest = |filter| u32::from(filter == TextureFilter::Nearest);
        let last_level = if sampler.min_filter == TextureFilter::Nearest {
            0
        } else if (uv.min, uv.max) == (Vec2::ZERO, Vec2::ONE) {
            size.max_element().ilog2()
        } else {
            // The last level that is sure to have a texel wholly inside the region.
            let shortest = ((uv.max - uv.min) * size.as_vec2()).min_element().round() as u32;
            (shortest / 2).max(1).ilog2()
        };
        let filters =
            (is_nearest(sampler.mag_filter) * NEAREST_MAG) | (is_nearest(sampler.min_filter) * NEAREST_MIN);
        let detail = [cell.origin, size].map(|pair| pair.x | pair.y << 16);
        Self::new(bounds, uv, color, detail, PAGED | filters | last_level << 8 | cell.page << 16)
    }

    /// The part `uv` of the texture in the draw's slot. Unless `clamped`, its sampler's wrap applies.
    pub(crate) fn slotted(bounds: Rect, color: Color, uv: Rect, clamped: bool) -> Self {
        Self::new(bounds, uv, color, [0; 2], SLOTTED | (u32::from(clamped) * CLAMPED))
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

    /// A glyph whose field fills `cell` and reaches `range` texels from its outline.
    pub(crate) fn glyph(bounds: Rect, color: Color, cell: Cell, range: f32, pass: GlyphPass) -> Self {
        let (flags, effect) = match pass {
            GlyphPass::Fill => (0, [0.0; 2]),
            GlyphPass::Grown { by, softness, hollow } => {
                (GROWN | (u32::from(hollow) * HOLLOW), [by, softness])
            }
        };
        let [by, softness] = effect.map(|texels| u32::from(f16::from_f32(texels.min(2.0 * range)).to_bits()));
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

pub(crate) fn premultiplied(Color { r, g, b, a }: Color) -> [f32; 4] {
    let a = a.clamp(0.0, 1.0);
    [r * a, g * a, b * a, a]
}
