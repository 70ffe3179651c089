//! A texture that is bound on its own, and uploaded strip by strip so that no frame pays for all of it.

use wigeon_assets::kinds::{
    ColorSpace, Sampler, Texture, TextureDesc, TextureFilter, TextureFormat, TextureLevel, TextureWrap,
};
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};
use wigeon_gpu::Gpu;

/// Bounds the memory that one write takes, when there is no budget to do so.
const LARGEST_STRIP_BYTES: usize = 16 << 20;

/// A texture as a draw binds it.
pub(super) struct Slot {
    pub(super) view: wgpu::TextureView,
    pub(super) sampler: wgpu::Sampler,
}

pub(super) struct Upload {
    source: Texture,
    texture: wgpu::Texture,
    /// What has to be sent next: a level, and a row of its texels or blocks.
    level: u32,
    row: u32,
}

impl Upload {
    /// Takes a [prepared](super::prepare::Prepared::Slotted) texture.
    pub(super) fn start(gpu: &Gpu, source: Texture) -> Result<Self> {
        let (desc, limit) = (*source.desc(), gpu.max_texture_size());
        let UVec2 { x: width, y: height } = desc.stored_size;
        if width.max(height) > limit {
            return Err(Error::new(format!(
                "the texture is {width} x {height}, and this GPU's limit is {limit} a side"
            ))
            .with_fix("give it a `max_size`, or split it"));
        }
        let texture = gpu.catch(|device| {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some("sprite texture"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: desc.mip_count,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: format(&desc),
                usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                view_formats: &[],
            })
        })?;
        Ok(Self { source, texture, level: 0, row: 0 })
    }

    pub(super) fn desc(&self) -> TextureDesc {
        *self.source.desc()
    }

    pub(super) fn is_done(&self) -> bool {
        self.level == self.texture.mip_level_count()
    }

    /// Sends about `budget` bytes' worth, and at least a row. Returns what it spent.
    pub(super) fn send_strip(&mut self, gpu: &Gpu, budget: usize) -> usize {
        let TextureLevel { size, row_bytes, rows, bytes } = self.source.level(self.level);
        let count = (budget.min(LARGEST_STRIP_BYTES) as u32 / row_bytes).clamp(1, rows - self.row);
        let strip = &bytes[self.row as usize * row_bytes as usize..][..(count * row_bytes) as usize];
        let side = self.texture.format().block_dimensions().0;
        let origin = wgpu::Origin3d { x: 0, y: self.row * side, z: 0 };
        gpu.queue().write_texture(
            wgpu::TexelCopyTextureInfo { mip_level: self.level, origin, ..self.texture.as_image_copy() },
            strip,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() },
            wgpu::Extent3d {
                width: size.x.next_multiple_of(side),
                height: count * side,
                depth_or_array_layers: 1,
            },
        );
        self.row += count;
        if self.row == rows {
            (self.level, self.row) = (self.level + 1, 0);
        }
        strip.len()
    }

    /// The finished texture with its sampler, and the memory it takes.
    pub(super) fn finish(&self, gpu: &Gpu) -> (Slot, usize) {
        let sampler = sampler(gpu, self.source.desc().sampler);
        let view = self.texture.create_view(&Default::default());
        let (size, format) = (self.texture.size(), self.texture.format());
        let level_bytes =
            |level| format.theoretical_memory_footprint(size.mip_level_size(level, self.texture.dimension()));
        let bytes: u64 = (0..self.texture.mip_level_count()).map(level_bytes).sum();
        (Slot { view, sampler }, bytes as usize)
    }
}

pub(super) fn sampler(gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
    gpu.device().create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: address_mode(sampler.wrap_u),
        address_mode_v: address_mode(sampler.wrap_v),
        mag_filter: filter(sampler.mag_filter),
        min_filter: filter(sampler.min_filter),
        // The shader blends levels itself.
        mipmap_filter: wgpu::MipmapFilterMode::Nearest,
        ..Default::default()
    })
}

fn format(desc: &TextureDesc) -> wgpu::TextureFormat {
    use wgpu::TextureFormat as Gpu;
    let format = match desc.format {
        TextureFormat::Bc1 => Gpu::Bc1RgbaUnorm,
        TextureFormat::Bc2 => Gpu::Bc2RgbaUnorm,
        TextureFormat::Bc3 => Gpu::Bc3RgbaUnorm,
        TextureFormat::Bc4 => Gpu::Bc4RUnorm,
        TextureFormat::Bc5 => Gpu::Bc5RgUnorm,
        TextureFormat::Bc6h => Gpu::Bc6hRgbUfloat,
        TextureFormat::Bc7 => Gpu::Bc7RgbaUnorm,
        TextureFormat::Rgba16Float => Gpu::Rgba16Float,
        TextureFormat::Rgba8 => Gpu::Rgba8Unorm,
    };
    if desc.color_space == ColorSpace::Srgb { format.add_srgb_suffix() } else { format }
}

pub(super) fn address_mode(wrap: TextureWrap) -> wgpu::AddressMode {
    match wrap {
        TextureWrap::Clamp => wgpu::AddressMode::ClampToEdge,
        TextureWrap::Repeat => wgpu::AddressMode::Repeat,
        TextureWrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    }
}

pub(super) fn filter(filter: TextureFilter) -> wgpu::FilterMode {
    match filter {
        TextureFilter::Linear => wgpu::FilterMode::Linear,
        TextureFilter::Nearest => wgpu::FilterMode::Nearest,
    }
}
