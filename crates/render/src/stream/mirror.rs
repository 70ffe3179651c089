//! An array that is kept on the GPU too, and sends only the rows that were written.
//!
//! It is a texture rather than a storage buffer. Software drivers read a buffer one lane at a time,
//! and many phones have no storage buffers in vertex shaders.

use std::ops::{Deref, Range};

use bytemuck::Pod;
use wgpu::util::StagingBelt;
use wigeon_gpu::Gpu;

/// Elements in a row of the texture. The shader has the same number.
pub(super) const ROW: usize = 256;
const STAGING_CHUNK_BYTES: usize = 1 << 20;

/// Carries writes to the GPU in staging memory that is used again, unlike the queue's own.
pub(crate) struct Uploader {
    gpu: Gpu,
    belt: StagingBelt,
    /// Bytes sent since this was last reset.
    pub(crate) sent: usize,
}

impl Uploader {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            belt: StagingBelt::new(gpu.device().clone(), STAGING_CHUNK_BYTES as u64),
            sent: 0,
        }
    }

    /// `bytes` must not be empty.
    pub(crate) fn write_buffer(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
        bytes: &[u8],
    ) {
        self.belt.write_buffer(encoder, buffer, 0, length_of(bytes)).copy_from_slice(bytes);
        self.sent += bytes.len();
    }

    /// Writes to `buffer`, which is made or replaced if it is too small.
    pub(crate) fn fill_buffer<'a>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &'a mut Option<wgpu::Buffer>,
        usage: wgpu::BufferUsages,
        bytes: &[u8],
    ) -> &'a wgpu::Buffer {
        buffer.take_if(|buffer| buffer.size() < bytes.len() as u64);
        let buffer = buffer.get_or_insert_with(|| {
            self.gpu.device().create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: bytes.len().next_power_of_two() as u64,
                usage: usage | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        self.write_buffer(encoder, buffer, bytes);
        buffer
    }

    /// For any number of bytes. No piece is larger than a chunk, so every chunk suits every later write.
    pub(crate) fn write_in_pieces(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
        bytes: &[u8],
    ) {
        for (piece, at) in bytes.chunks(STAGING_CHUNK_BYTES).zip((0..).step_by(STAGING_CHUNK_BYTES)) {
            self.belt.write_buffer(encoder, buffer, at, length_of(piece)).copy_from_slice(piece);
        }
        self.sent += bytes.len();
    }

    fn write_rows(&mut self, encoder: &mut wgpu::CommandEncoder, to: Rows<'_>, bytes: &[u8]) {
        // What DirectX asks of a copy's start.
        const ALIGNMENT: wgpu::BufferSize = wgpu::BufferSize::new(512).unwrap();
        let staging = self.belt.allocate(length_of(bytes), ALIGNMENT);
        staging.get_mapped_range_mut().expect("the belt keeps its chunks mapped").copy_from_slice(bytes);
        let layout = wgpu::TexelCopyBufferLayout { offset: staging.offset(), ..to.layout };
        let from = wgpu::TexelCopyBufferInfo { buffer: staging.buffer(), layout };
        encoder.copy_buffer_to_texture(from, to.place, to.size);
        self.sent += bytes.len();
    }

    pub(crate) fn submit(&mut self, encoder: wgpu::CommandEncoder) {
        self.belt.finish();
        self.gpu.queue().submit([encoder.finish()]);
        self.belt.recall();
    }
}

fn length_of(bytes: &[u8]) -> wgpu::BufferSize {
    wgpu::BufferSize::new(bytes.len() as u64).expect("a write has bytes")
}

/// Some rows of a mirror's texture, as a copy names them.
struct Rows<'a> {
    place: wgpu::TexelCopyTextureInfo<'a>,
    layout: wgpu::TexelCopyBufferLayout,
    size: wgpu::Extent3d,
}

pub(crate) struct Mirror<T> {
    /// Padded to whole rows.
    values: Vec<T>,
    len: usize,
    written_rows: Vec<bool>,
    view: wgpu::TextureView,
    label: &'static str,
}

impl<T: Pod> Mirror<T> {
    const ROW_BYTES: usize = ROW * size_of::<T>();

    /// An element is a whole number of texels of `format`.
    pub(crate) fn new(gpu: &Gpu, label: &'static str, format: wgpu::TextureFormat) -> Self {
        let view = Self::texture(gpu, label, format, 1);
        Self { values: Vec::new(), len: 0, written_rows: Vec::new(), view, label }
    }

    /// The most elements that the device can show to a shader.
    pub(crate) fn limit(gpu: &Gpu) -> usize {
        ROW * gpu.max_texture_size() as usize
    }

    fn texture(gpu: &Gpu, label: &str, format: wgpu::TextureFormat, rows: usize) -> wgpu::TextureView {
        let width = Self::ROW_BYTES as u32 / format.block_copy_size(None).expect("a colour format");
        let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height: rows as u32, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Growing replaces it.
    pub(crate) fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// Makes room for `len` elements in all.
    pub(crate) fn reserve(&mut self, len: usize) {
        self.values.reserve(len.next_multiple_of(ROW).saturating_sub(self.values.len()));
    }

    /// New elements are zero, or what they last were, and are the same on the GPU.
    pub(crate) fn resize(&mut self, len: usize) {
        self.len = len;
        if len > self.values.len() {
            self.values.resize(len.next_multiple_of(ROW), T::zeroed());
            self.written_rows.resize(len.div_ceil(ROW), false);
        }
    }

    #[inline]
    pub(crate) fn write(&mut self, index: usize) -> &mut T {
        self.written_rows[index / ROW] = true;
        &mut self.values[index]
    }

    pub(crate) fn write_all(&mut self, range: Range<usize>) -> &mut [T] {
        self.written_rows[range.start / ROW..range.end.div_ceil(ROW)].fill(true);
        &mut self.values[range]
    }

    /// Sends it only if it differs.
    #[inline]
    pub(crate) fn set(&mut self, index: usize, value: T) {
        if bytemuck::bytes_of(&self.values[index]) != bytemuck::bytes_of(&value) {
            *self.write(index) = value;
        }
    }

    /// Replaces the whole array. Rows that come out as they were are not sent again.
    pub(crate) fn assign<S>(&mut self, sources: &[S], convert: impl Fn(&S) -> T) {
        self.resize(sources.len());
        let rows = self.values.chunks_mut(ROW).zip(sources.chunks(ROW)).zip(&mut self.written_rows);
        for ((values, sources), written) in rows {
            let mut differs = false;
            for (value, source) in values.iter_mut().zip(sources) {
                let old = std::mem::replace(value, convert(source));
                differs |= bytemuck::bytes_of(&old) != bytemuck::bytes_of(value);
            }
            *written |= differs;
        }
    }

    /// Brings the texture up to date, as far as [`limit`](Self::limit).
    pub(crate) fn flush(&mut self, uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder) {
        let most_rows = Self::limit(&uploader.gpu) / ROW;
        let (used, capacity) =
            (self.written_rows.len().min(most_rows), self.view.texture().height() as usize);
        if used > capacity {
            let (format, rows) = (self.view.texture().format(), used.max(capacity * 2).min(most_rows));
            self.view = Self::texture(&uploader.gpu, self.label, format, rows);
            // Not through the belt, which would keep this much staging memory for good.
            let (to, bytes) = self.rows(0..used);
            uploader.gpu.queue().write_texture(to.place, bytes, to.layout, to.size);
            uploader.sent += bytes.len();
        } else {
            // Pieces no larger than a chunk, so that every chunk suits every later write.
            let runs = self.written_rows[..used].chunk_by(|a, b| a == b);
            let mut start = 0;
            for piece in runs.flat_map(|run| run.chunks(STAGING_CHUNK_BYTES / Self::ROW_BYTES)) {
                if piece[0] {
                    let (to, bytes) = self.rows(start..start + piece.len());
                    uploader.write_rows(encoder, to, bytes);
                }
                start += piece.len();
            }
        }
        self.written_rows.fill(false);
    }

    fn rows(&self, rows: Range<usize>) -> (Rows<'_>, &[u8]) {
        let (texture, origin) = (self.view.texture(), wgpu::Origin3d { x: 0, y: rows.start as u32, z: 0 });
        let to = Rows {
            place: wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            layout: wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(Self::ROW_BYTES as u32),
                ..Default::default()
            },
            size: wgpu::Extent3d { height: rows.len() as u32, ..texture.size() },
        };
        (to, bytemuck::cast_slice(&self.values[rows.start * ROW..rows.end * ROW]))
    }
}

impl<T> Deref for Mirror<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.values[..self.len]
    }
}
