//! A texture that is on the GPU, and the quads that show it.

use wigeon_assets::kinds::{TextureDesc, TextureWrap};
use wigeon_core::Color;
use wigeon_core::math::{Rect, Vec2};

use super::pages::Cell;
use super::slot::Slot;
use crate::stream::{Need, Quad};

pub(super) enum Home {
    Page(Cell),
    Slot {
        index: u32,
        slot: Slot,
        bytes: usize,
    },
    /// A camera draws it.
    Target {
        index: u32,
        slot: Slot,
    },
}

/// A texture on the GPU.
pub(crate) struct Resident {
    /// With the mip levels that it has there.
    pub(super) desc: TextureDesc,
    pub(super) home: Home,
}

impl Resident {
    /// A quad that shows `region`, unless that lies off the texture.
    fn quad(&self, bounds: Rect, color: Color, region: Option<Rect>) -> Option<(Quad, Need)> {
        let (whole, sampler) = (Rect { min: Vec2::ZERO, max: Vec2::ONE }, self.desc.sampler);
        let uv = region.map_or(whole, |region| {
            let clamps = [sampler.wrap_u, sampler.wrap_v].map(|wrap| wrap == TextureWrap::Clamp);
            let [a, b] = [region.min, region.max].map(|corner| corner / self.desc.size.as_vec2());
            let [a, b] = [a, b].map(|uv| Vec2::select(clamps.into(), uv.max(Vec2::ZERO).min(Vec2::ONE), uv));
            Rect::new(a, b)
        });
        (uv.size().min_element() > 0.0).then(|| match self.home {
            Home::Page(cell) => (Quad::paged(bounds, color, uv, &self.desc, cell), Need::PAGES),
            Home::Slot { index, .. } => (Quad::slotted(bounds, color, uv, &self.desc), Need::slot(index)),
            Home::Target { index, .. } => {
                (Quad::slotted(bounds, color, uv, &self.desc).of_premultiplied_texture(), Need::slot(index))
            }
        })
    }

    pub(super) fn slot(&self) -> Option<&Slot> {
        match &self.home {
            Home::Page(_) => None,
            Home::Slot { slot, .. } | Home::Target { slot, .. } => Some(slot),
        }
    }
}

/// What to draw for a handle.
pub(crate) enum Image<'a> {
    Ready(&'a Resident),
    /// Nothing yet: it is loading or waiting to be uploaded.
    Coming,
    /// The handle is empty, so here is white.
    Plain(&'a Resident),
    /// It is missing or broken, so here is the placeholder.
    Missing(&'a Resident),
}

impl Image<'_> {
    /// In pixels, if the handle's own picture is there.
    pub(crate) fn size(&self) -> Option<Vec2> {
        if let Self::Ready(texture) = self { Some(texture.desc.size.as_vec2()) } else { None }
    }

    /// A quad that shows `region`, in pixels from the top left, or what stands in for it.
    pub(crate) fn quad(&self, bounds: Rect, color: Color, region: Option<Rect>) -> Option<(Quad, Need)> {
        match self {
            Self::Coming => None,
            Self::Ready(texture) => texture.quad(bounds, color, region),
            Self::Plain(white) => white.quad(bounds, color, None),
            // Untinted, or a dark sprite would hide that it is broken.
            Self::Missing(placeholder) => placeholder.quad(bounds, Color::WHITE.with_alpha(color.a), None),
        }
    }
}
