//! An array that is kept in a GPU buffer too, and sends only the blocks that were written.

use std::ops::Deref;

use bytemuck::Pod;
use wgpu::util::StagingBelt;
use wigeon_gpu::Gpu;

/// Elements in a block.
const BLOCK: usize = 256;
const STAGING_CHUNK_BYTES: usize = 1 << 20;

/// Carries writes to the GPU in staging memory that is used again, unlike `Queue::write_buffer`'s.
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

    fn write(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
        offset: usize,
        bytes: &[u8],
    ) {
        // Pieces no larger than a chunk, so that every chunk suits every later write.
        for (index, piece) in bytes.chunks(STAGING_CHUNK_BYTES).enumerate() {
            let Some(size) = wgpu::BufferSize::new(piece.len() as u64) else { continue };
            let at = (offset + index * STAGING_CHUNK_BYTES) as u64;
            self.belt.write_buffer(encoder, buffer, at, size).copy_from_slice(piece);
        }
        self.sent += bytes.len();
    }

    pub(crate) fn submit(&mut self, encoder: wgpu::CommandEncoder) {
        self.belt.finish();
        self.gpu.queue().submit([encoder.finish()]);
        self.belt.recall();
    }
}

pub(crate) struct Mirror<T> {
    values: Vec<T>,
    written_blocks: Vec<bool>,
    buffer: wgpu::Buffer,
    label: &'static str,
}

impl<T: Pod> Mirror<T> {
    pub(crate) fn new(gpu: &Gpu, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        let buffer = Self::buffer_for(
            gpu,
            label,
            usage | wgpu::BufferUsages::COPY_DST,
            BLOCK.min(4096 / size_of::<T>()),
        );
        Self { values: Vec::new(), written_blocks: Vec::new(), buffer, label }
    }

    /// The most elements that the device lets one buffer show to a shader.
    pub(crate) fn limit(gpu: &Gpu) -> usize {
        let limits = gpu.device().limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 30) as usize
            / size_of::<T>()
    }

    fn buffer_for(gpu: &Gpu, label: &str, usage: wgpu::BufferUsages, count: usize) -> wgpu::Buffer {
        let size = (count * size_of::<T>()) as u64;
        let desc = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        gpu.device().create_buffer(&desc)
    }

    /// Growing replaces it.
    pub(crate) fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// New elements are zero, as a new buffer's are.
    pub(crate) fn resize(&mut self, len: usize) {
        self.values.resize(len, T::zeroed());
        self.written_blocks.resize(len.div_ceil(BLOCK), false);
    }

    #[inline]
    pub(crate) fn write(&mut self, index: usize) -> &mut T {
        self.written_blocks[index / BLOCK] = true;
        &mut self.values[index]
    }

    /// Replaces the whole array. Blocks that come out as they were are not sent again.
    pub(crate) fn assign<S>(&mut self, sources: &[S], convert: impl Fn(&S) -> T) {
        let known = self.values.len();
        self.resize(sources.len());
        let blocks = self.values.chunks_mut(BLOCK).zip(sources.chunks(BLOCK)).zip(&mut self.written_blocks);
        for (index, ((values, sources), written)) in blocks.enumerate() {
            let mut differs = index * BLOCK + values.len() > known;
            for (value, source) in values.iter_mut().zip(sources) {
                let old = std::mem::replace(value, convert(source));
                differs |= bytemuck::bytes_of(&old) != bytemuck::bytes_of(value);
            }
            *written |= differs;
        }
    }

    /// Brings the buffer up to date, as far as [`limit`](Self::limit).
    pub(crate) fn flush(&mut self, uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder) {
        let mut capacity = self.buffer.size() as usize / size_of::<T>();
        if self.values.len() > capacity && capacity < Self::limit(&uploader.gpu) {
            capacity = self.values.len().max(capacity * 2).min(Self::limit(&uploader.gpu));
            self.buffer = Self::buffer_for(&uploader.gpu, self.label, self.buffer.usage(), capacity);
            // Not through the belt, which would keep this much staging memory for good.
            let bytes = bytemuck::cast_slice(&self.values[..self.values.len().min(capacity)]);
            uploader.gpu.queue().write_buffer(&self.buffer, 0, bytes);
            uploader.sent += bytes.len();
        } else {
            let values = &self.values[..self.values.len().min(capacity)];
            let mut start = 0;
            for run in self.written_blocks.chunk_by(|a, b| a == b) {
                let end = (start + run.len() * BLOCK).min(values.len());
                if run[0] {
                    let bytes = bytemuck::cast_slice(&values[start..end]);
                    uploader.write(encoder, &self.buffer, start * size_of::<T>(), bytes);
                }
                start = end;
            }
        }
        self.written_blocks.fill(false);
    }
}

impl<T> Deref for Mirror<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.values
    }
}
