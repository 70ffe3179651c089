//! A target with no window, and reading its pixels back.

use std::sync::mpsc;

use wigeon_core::{Error, Result};

use crate::{Backend, Gpu, Target};

/// A picture in GPU memory that can be drawn to and read back.
#[derive(Debug)]
pub struct Offscreen {
    gpu: Gpu,
    view: wgpu::TextureView,
}

/// Pixels read back from the GPU.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Four bytes a pixel, sRGB, top row first, with no padding.
    pub rgba: Vec<u8>,
}

impl Picture {
    /// The pixel `x` from the left and `y` from the top.
    ///
    /// # Panics
    /// If that is outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside the picture");
        self.rgba.as_chunks().0[y as usize * self.width as usize + x as usize]
    }
}

impl Offscreen {
    /// The format of an offscreen target, unless it was given another.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

    /// A target of `size` pixels. Each side is from 1 to [`Gpu::max_texture_size`].
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        Self::with_format(gpu, size, Self::FORMAT)
    }

    /// Like [`new`](Self::new), in another format of four bytes a pixel.
    pub fn with_format(gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat) -> Result<Self> {
        let ([width, height], limit) = (size, gpu.max_texture_size());
        if size.iter().any(|side| !(1..=limit).contains(side)) {
            return Err(Error::new(format!("cannot draw a picture of {width}x{height} pixels"))
                .with_fix(format!("keep each side from 1 to {limit}")));
        }
        let view = gpu.catch(|device| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("offscreen target"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        })?;
        Ok(Self { gpu: gpu.clone(), view })
    }

    /// What to hand the renderer.
    pub fn target(&self) -> Target<'_> {
        let texture = self.view.texture();
        Target { view: &self.view, format: texture.format(), size: [texture.width(), texture.height()] }
    }

    /// Waits for everything drawn so far, and returns the pixels. Fails on the `null` back end.
    pub fn read(&self) -> Result<Picture> {
        if self.gpu.backend() == Backend::Null {
            return Err(Error::new("the `null` back end draws nothing, so it has no picture to give")
                .with_fix("use another `--backend`"));
        }
        let [width, height] = self.target().size;
        let row_bytes = width as usize * 4;
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.gpu.catch(|device| self.copy_out(device, stride))?;

        let failed = |why: String| Error::new(format!("cannot read the picture back from the GPU: {why}"));
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.gpu.wait();
        self.gpu.check()?;
        mapped.recv().unwrap_or(Err(wgpu::BufferAsyncError)).map_err(|error| failed(error.to_string()))?;
        let padded = buffer.get_mapped_range(..).map_err(|error| failed(error.to_string()))?;
        let rows: Vec<&[u8]> = padded.chunks_exact(stride as usize).map(|row| &row[..row_bytes]).collect();
        Ok(Picture { width, height, rgba: rows.concat() })
    }

    fn copy_out(&self, device: &wgpu::Device, stride: u32) -> wgpu::Buffer {
        let texture = self.view.texture();
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size: u64::from(stride) * u64::from(texture.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.gpu.queue().submit([encoder.finish()]);
        buffer
    }
}
