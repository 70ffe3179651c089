//! The textures that cameras draw into.

use wigeon_assets::kinds::Texture;
use wigeon_assets::{Assets, Handle};
use wigeon_core::Error;
use wigeon_gpu::{Gpu, Offscreen};

use crate::RenderTarget;
use crate::materials::Materials;
use crate::paint::Painter;
use crate::reports::Reports;
use crate::resources::{DRAWN_AND_SAMPLED, size_of_view, texture};

/// In all targets together: eight screens of 4K.
const MOST_PIXELS: u32 = 1 << 26;

struct Entry {
    texture: Handle<Texture>,
    view: wgpu::TextureView,
    is_new: bool,
    /// Whether a camera has asked for it in this frame.
    is_wanted: bool,
}

pub(crate) struct Targets {
    gpu: Gpu,
    entries: Vec<Entry>,
}

impl Targets {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), entries: Vec::new() }
    }

    /// `None` while the texture is not loaded, or if there is no room for it. Of cameras that share one, the
    /// first to ask sets its size.
    pub(crate) fn find(
        &mut self,
        target: &RenderTarget,
        assets: &Assets,
        reports: &mut Reports,
    ) -> Option<wgpu::TextureView> {
        let own_size = assets.get(&target.texture)?.size().into();
        let size = target.size.unwrap_or(own_size).map(|side| side.clamp(1, self.gpu.max_texture_size()));
        self.entries
            .retain(|it| it.texture != target.texture || it.is_wanted || size_of_view(&it.view) == size);
        let pixels = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
        let others = self.entries.iter().filter(|it| it.is_wanted && it.texture != target.texture);
        if others.map(|it| pixels(size_of_view(&it.view))).sum::<u64>() + pixels(size) > MOST_PIXELS.into() {
            let cause =
                format!("render targets have more than {MOST_PIXELS} pixels in all, so some are not drawn");
            reports.report(Error::new(cause).with_fix("give them a smaller `size`"));
            return None;
        }
        let known =
            self.entries.iter().position(|entry| entry.texture == target.texture).unwrap_or_else(|| {
                let view = texture(&self.gpu, "render target", Offscreen::FORMAT, size, 1, DRAWN_AND_SAMPLED);
                self.entries.push(Entry {
                    texture: target.texture.clone(),
                    view,
                    is_new: true,
                    is_wanted: false,
                });
                self.entries.len() - 1
            });
        self.entries[known].is_wanted = true;
        Some(self.entries[known].view.clone())
    }

    /// Has sprites and materials show those that were asked for in this frame, and frees the rest.
    pub(crate) fn show(&mut self, materials: &mut Materials, painter: &mut Painter) {
        self.entries.retain_mut(|entry| {
            let is_wanted = std::mem::take(&mut entry.is_wanted);
            if std::mem::take(&mut entry.is_new) || !is_wanted {
                let view = is_wanted.then_some(&entry.view);
                materials.show_target(&entry.texture, view);
                painter.textures.show_target(entry.texture.index(), view);
            }
            is_wanted
        });
    }
}
