//! A texture array that is shared out in rectangles, and grows and shrinks with its use.

use etagere::{AllocId, AtlasAllocator, size2};
use wigeon_core::math::UVec2;
use wigeon_gpu::Gpu;

/// Texels on each side of a page. The shader has the same number.
const SIDE: u32 = 1024;
/// OpenGL takes a texture of one layer for a plain 2D texture.
const FEWEST_LAYERS: u32 = 2;

/// One rectangle of one page.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub(crate) page: u32,
    pub(crate) origin: UVec2,
    pub(crate) size: UVec2,
    id: AllocId,
}

pub(super) struct Pages {
    gpu: Gpu,
    label: &'static str,
    most_pages: usize,
    view: wgpu::TextureView,
    pages: Vec<AtlasAllocator>,
}

impl Pages {
    /// `format` has four bytes a texel, and `most_pages` is a power of two up to 256.
    pub(super) fn new(
        gpu: &Gpu,
        label: &'static str,
        format: wgpu::TextureFormat,
        most_pages: usize,
    ) -> Self {
        let view = array(gpu, label, format, FEWEST_LAYERS);
        Self { gpu: gpu.clone(), label, most_pages, view, pages: Vec::new() }
    }

    /// Growing and shrinking replace it.
    pub(super) fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    pub(super) fn bytes(&self) -> usize {
        (self.view.texture().depth_or_array_layers() * SIDE * SIDE) as usize * 4
    }

    /// Finds room for `texels` and uploads them. `None` if there is none.
    pub(super) fn add(&mut self, size: UVec2, texels: &[u8]) -> Option<Cell> {
        let cell = self.allocate(size)?;
        if cell.page >= self.view.texture().depth_or_array_layers() {
            self.resize(cell.page * 2);
        }
        let origin = wgpu::Origin3d { x: cell.origin.x, y: cell.origin.y, z: cell.page };
        self.gpu.queue().write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() },
            texels,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size.x * 4), ..Default::default() },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
        Some(cell)
    }

    fn allocate(&mut self, size: UVec2) -> Option<Cell> {
        if size.max_element() > SIDE {
            return None;
        }
        (0..self.most_pages).find_map(|page| {
            if page == self.pages.len() {
                self.pages.push(AtlasAllocator::new(size2(SIDE as i32, SIDE as i32)));
            }
            let room = self.pages[page].allocate(size2(size.x as i32, size.y as i32))?;
            let origin = UVec2::new(room.rectangle.min.x as u32, room.rectangle.min.y as u32);
            Some(Cell { page: page as u32, origin, size, id: room.id })
        })
    }

    pub(super) fn remove(&mut self, cell: Cell) {
        self.pages[cell.page as usize].deallocate(cell.id);
    }

    /// Gives back memory once three quarters of the array, at its end, are empty.
    pub(super) fn trim(&mut self) {
        while self.pages.pop_if(|page| page.is_empty()).is_some() {}
        let (used, layers) = (self.pages.len() as u32, self.view.texture().depth_or_array_layers());
        if layers > FEWEST_LAYERS && used <= layers / 4 {
            self.resize((used * 2).next_power_of_two().max(FEWEST_LAYERS));
        }
    }

    fn resize(&mut self, layers: u32) {
        let old = self.view.texture().clone();
        self.view = array(&self.gpu, self.label, old.format(), layers);
        let kept =
            wgpu::Extent3d { depth_or_array_layers: layers.min(old.depth_or_array_layers()), ..old.size() };
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(old.as_image_copy(), self.view.texture().as_image_copy(), kept);
        // At once, so that it comes after the writes queued so far and before those to come.
        self.gpu.queue().submit([encoder.finish()]);
    }
}

/// `layers` is a power of two: OpenGL would take a multiple of six for cube maps.
fn array(gpu: &Gpu, label: &str, format: wgpu::TextureFormat, layers: u32) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usage;
    let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
