//! Glyph fields on the GPU, each put there when it is first drawn.

use foldhash::HashMap;
use wigeon_assets::AssetEvent;
use wigeon_core::Error;
use wigeon_core::math::{Rect, UVec2};
use wigeon_gpu::Gpu;
use wigeon_text::{Font, GlyphId};

use super::pages::{Cell, Pages};
use crate::reports::Reports;

/// About 20,000 glyphs at the default resolution.
const MOST_PAGES: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Glyph {
    pub(crate) cell: Cell,
    /// Where the cell goes, in ems from the glyph's position.
    pub(crate) quad: Rect,
}

pub(crate) struct Glyphs {
    /// Linear, uncompressed and without mips: any of those would bend the distances.
    pages: Pages,
    /// By the font's handle index. `None` for a blank.
    glyphs: HashMap<(u32, GlyphId), Option<Glyph>>,
    have_changed: bool,
}

impl Glyphs {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let pages = Pages::new(gpu, "glyph pages", wgpu::TextureFormat::Rgba8Unorm, MOST_PAGES);
        Self { pages, glyphs: HashMap::default(), have_changed: false }
    }

    pub(crate) fn find(
        &mut self,
        font_index: u32,
        font: &Font,
        id: GlyphId,
        reports: &mut Reports,
    ) -> Option<Glyph> {
        *self.glyphs.entry((font_index, id)).or_insert_with(|| {
            let field = font.field(id)?;
            let cell = self.pages.add(UVec2::new(field.width, field.height), &field.texels);
            if cell.is_none() {
                let cause = format!("there is no room on the GPU for some glyphs of {}", font.name());
                reports.report(Error::new(cause).with_fix("lower the font's `resolution`"));
            }
            Some(Glyph { cell: cell?, quad: field.quad })
        })
    }

    /// Whatever happened to a font, its glyphs are made again when next drawn.
    pub(crate) fn hear(&mut self, event: &AssetEvent) {
        for (_, glyph) in self.glyphs.extract_if(|&(font, _), _| font == event.index) {
            glyph.into_iter().for_each(|glyph| self.pages.remove(glyph.cell));
        }
        self.pages.trim();
        self.have_changed = true;
    }

    /// Has every text painted again, since what it says may have changed.
    pub(crate) fn reword(&mut self) {
        self.have_changed = true;
    }

    pub(crate) fn have_changed(&self) -> bool {
        self.have_changed
    }

    pub(crate) fn end_frame(&mut self) {
        self.have_changed = false;
    }

    pub(crate) fn bytes(&self) -> usize {
        self.pages.bytes()
    }

    pub(crate) fn pages(&self) -> &wgpu::TextureView {
        self.pages.view()
    }
}
