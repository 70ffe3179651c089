//! A texture that is bound on its own, and uploaded strip by strip so that no frame pays for all of it.

use std::ops::Range;
use std::sync::Arc;

use wigeon_assets::kinds::{
    ColorSpace, Texture, TextureDesc, TextureFilter, TextureFormat, TextureLevel, TextureWrap,
};
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};
use wigeon_gpu::Gpu;

use super::mips;

/// Bounds the memory that one write takes, when there is no budget to do so.
const LARGEST_STRIP_BYTES: usize = 16 << 20;

pub(super) struct Upload {
    source: Arc<Texture>,
    texture: wgpu::Texture,
    /// What has to be sent next: a level, and a row of its texels or blocks.
    level: u32,
    row: u32,
    /// Levels that were not cooked: the one above, and as much of this one as has been needed.
    made_above: Vec<u8>,
    made: Vec<u8>,
}

impl Upload {
    /// Takes the first picture of an array or a cube.
    pub(super) fn start(gpu: &Gpu, source: Arc<Texture>) -> Result<Self> {
        let (desc, limit) = (mips::with_levels(source.desc()), gpu.max_texture_size());
        let UVec2 { x: width, y: height } = desc.stored_size;
        if width.max(height) > limit {
            return Err(Error::new(format!(
                "the texture is {width} x {height}, and this GPU's limit is {limit} a side"
            ))
            .with_fix("give it a `max_size`, or split it"));
        }
        let takes_blocks = gpu.has_block_compression() && desc.stored_size % 4 == UVec2::ZERO;
        let texture = gpu.catch(|device| {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some("sprite texture"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: desc.mip_count,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: format(&desc, takes_blocks),
                usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                view_formats: &[],
            })
        })?;
        Ok(Self { source, texture, level: 0, row: 0, made_above: Vec::new(), made: Vec::new() })
    }

    pub(super) fn desc(&self) -> TextureDesc {
        mips::with_levels(self.source.desc())
    }

    pub(super) fn is_done(&self) -> bool {
        self.level == self.texture.mip_level_count()
    }

    /// Sends about `budget` bytes' worth, and at least a row. Returns what it spent.
    pub(super) fn send_strip(&mut self, gpu: &Gpu, budget: usize) -> usize {
        let (TextureLevel { size, rows: all_rows, .. }, format) = (self.level(), self.texture.format());
        let is_made = self.level >= self.source.desc().mip_count;
        let block_side = format.block_dimensions().0;
        let stride = size.x.div_ceil(block_side) * format.block_copy_size(None).unwrap_or(4);
        let row_height = self.row_height();
        // A made row is filtered from four times its texels.
        let row_cost = (stride * row_height / block_side) as usize * if is_made { 4 * mips::COST } else { 1 };
        let count = (budget.min(LARGEST_STRIP_BYTES) / row_cost).max(1) as u32;
        let rows = self.row..all_rows.min(self.row + count);
        // Colour bleeds in from the rows above and below, so those are prepared too.
        let wider = rows.start.saturating_sub(1)..all_rows.min(rows.end + 1);
        if is_made {
            self.make_rows(wider.end);
        }

        let prepared;
        let bytes = if format.is_compressed() {
            &self.level().bytes[rows.start as usize * stride as usize..]
        } else {
            let skipped = (rows.start - wider.start) * row_height * stride;
            prepared = self.strip(wider).for_gpu(false);
            &prepared.bytes()[skipped as usize..]
        };
        let whole_blocks = size.map(|side| side.next_multiple_of(block_side));
        let [top, bottom] = [rows.start, rows.end].map(|row| whole_blocks.y.min(row * row_height));
        let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
        gpu.queue().write_texture(
            wgpu::TexelCopyTextureInfo { mip_level: self.level, origin, ..self.texture.as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() },
            wgpu::Extent3d { width: whole_blocks.x, height: bottom - top, depth_or_array_layers: 1 },
        );
        self.row = rows.end;
        if self.row == all_rows {
            (self.level, self.row, self.made_above) = (self.level + 1, 0, std::mem::take(&mut self.made));
        }
        rows.len() * row_cost
    }

    /// The texels in a row of the source's blocks.
    fn row_height(&self) -> u32 {
        if self.source.desc().format.is_compressed() { 4 } else { 1 }
    }

    fn level(&self) -> TextureLevel<'_> {
        if self.level < self.source.desc().mip_count {
            return self.source.level(self.level);
        }
        let size = self.source.desc().level_size(self.level);
        TextureLevel { size, row_bytes: size.x * 4, rows: size.y, bytes: &self.made }
    }

    fn make_rows(&mut self, end: u32) {
        let desc = self.source.desc();
        let [from, to] = [self.level - 1, self.level].map(|level| desc.level_size(level));
        let above = if self.level == desc.mip_count {
            self.source.level(self.level - 1).bytes
        } else {
            &self.made_above
        };
        let start = (self.made.len() / 4) as u32 / to.x;
        mips::extend_level(&mut self.made, to, start..end, above, from);
    }

    /// Some rows of the present level, as a texture of their own.
    fn strip(&self, rows: Range<u32>) -> Texture {
        let level = self.level();
        let size = UVec2::new(level.size.x, rows.len() as u32 * self.row_height());
        let desc =
            TextureDesc { size, stored_size: size, mip_count: 1, layers: 1, cube: false, ..self.desc() };
        let [start, end] = [rows.start, rows.end].map(|row| row as usize * level.row_bytes as usize);
        Texture::new(desc, level.bytes[start..end].to_vec()).expect("part of a valid texture is valid")
    }

    /// The finished texture with its sampler, and the memory it takes.
    pub(super) fn finish(&self, gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> (wgpu::BindGroup, usize) {
        let sampler = self.source.desc().sampler;
        let sampler = gpu.device().create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: address_mode(sampler.wrap_u),
            address_mode_v: address_mode(sampler.wrap_v),
            mag_filter: filter(sampler.mag_filter),
            min_filter: filter(sampler.min_filter),
            // The shader blends levels itself.
            mipmap_filter: wgpu::MipmapFilterMode::Nearest,
            ..Default::default()
        });
        let view = self.texture.create_view(&Default::default());
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
        let (size, format) = (self.texture.size(), self.texture.format());
        let level_bytes =
            |level| format.theoretical_memory_footprint(size.mip_level_size(level, self.texture.dimension()));
        let bytes: u64 = (0..self.texture.mip_level_count()).map(level_bytes).sum();
        (crate::pipelines::bind(gpu, layout, resources), bytes as usize)
    }
}

fn format(desc: &TextureDesc, takes_blocks: bool) -> wgpu::TextureFormat {
    use wgpu::TextureFormat as Gpu;
    let format = match desc.format {
        TextureFormat::Bc1 if takes_blocks => Gpu::Bc1RgbaUnorm,
        TextureFormat::Bc2 if takes_blocks => Gpu::Bc2RgbaUnorm,
        TextureFormat::Bc3 if takes_blocks => Gpu::Bc3RgbaUnorm,
        TextureFormat::Bc4 if takes_blocks => Gpu::Bc4RUnorm,
        TextureFormat::Bc5 if takes_blocks => Gpu::Bc5RgUnorm,
        TextureFormat::Bc6h if takes_blocks => Gpu::Bc6hRgbUfloat,
        TextureFormat::Bc7 if takes_blocks => Gpu::Bc7RgbaUnorm,
        format if format.is_hdr() => Gpu::Rgba16Float,
        _ => Gpu::Rgba8Unorm,
    };
    if desc.color_space == ColorSpace::Srgb { format.add_srgb_suffix() } else { format }
}

fn address_mode(wrap: TextureWrap) -> wgpu::AddressMode {
    match wrap {
        TextureWrap::Clamp => wgpu::AddressMode::ClampToEdge,
        TextureWrap::Repeat => wgpu::AddressMode::Repeat,
        TextureWrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    }
}

fn filter(filter: TextureFilter) -> wgpu::FilterMode {
    match filter {
        TextureFilter::Linear => wgpu::FilterMode::Linear,
        TextureFilter::Nearest => wgpu::FilterMode::Nearest,
    }
}
