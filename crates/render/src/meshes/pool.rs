//! Every mesh in one vertex buffer and one index buffer, so that changing mesh binds nothing.
//!
//! What only some meshes have lies in a texture that the shader reads by vertex number. All meshes then
//! share one vertex layout, and none pays for another's joints.

use std::ops::Range;
use std::sync::Arc;

use wigeon_core::{Error, Result};
use wigeon_gpu::Gpu;
use wigeon_model::{Mesh, Vertex};

use super::ranges::Ranges;
use crate::resources::{buffer, texture};

/// Texels in a row of the extras. The shader has the same number.
const ROW: usize = 1024;
type Texel = [u32; 4];

/// A mesh in the pool.
pub(super) struct Pooled {
    pub(super) mesh: Arc<Mesh>,
    vertices: Range<u32>,
    pub(super) indices: Range<u32>,
    rows: Range<u32>,
    is_sent: bool,
}

impl Pooled {
    /// What the shader adds to a vertex's number to find its joint weights.
    pub(super) fn influences_at(&self) -> u32 {
        (self.rows.start * ROW as u32).wrapping_sub(self.vertices.start)
    }

    pub(super) fn second_uvs_at(&self) -> u32 {
        self.influences_at().wrapping_add(self.mesh.influences().len() as u32)
    }

    pub(super) fn morph_at(&self, target: usize) -> u32 {
        self.second_uvs_at()
            .wrapping_add((self.mesh.second_uvs().len() + target * self.vertices.len()) as u32)
    }

    fn extras(&self) -> Vec<Texel> {
        let influences = self.mesh.influences().iter().map(|influence| {
            let [low, high, weights]: [u32; 3] = bytemuck::cast(*influence);
            [low, high, weights, 0]
        });
        let uvs = self.mesh.second_uvs().iter().map(|uv| [uv.x.to_bits(), uv.y.to_bits(), 0, 0]);
        let morphs = self.mesh.morph_deltas().iter().map(|delta| bytemuck::cast(*delta));
        let padding = std::iter::repeat(Texel::default());
        influences.chain(uvs).chain(morphs).chain(padding).take(self.rows.len() * ROW).collect()
    }
}

pub(super) struct Pool {
    gpu: Gpu,
    /// By handle index.
    meshes: Vec<Option<Pooled>>,
    has_changed: bool,
    /// Of vertices, indices and rows of extras.
    room: [Ranges; 3],
    pub(super) vertices: wgpu::Buffer,
    pub(super) indices: wgpu::Buffer,
    pub(super) extras: wgpu::TextureView,
}

impl Pool {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            meshes: Vec::new(),
            has_changed: false,
            room: Default::default(),
            vertices: mesh_buffer(gpu, wgpu::BufferUsages::VERTEX, 256),
            indices: mesh_buffer(gpu, wgpu::BufferUsages::INDEX, 256),
            extras: extras(gpu, 1),
        }
    }

    pub(super) fn get(&self, index: u32) -> Option<&Pooled> {
        self.meshes.get(index as usize)?.as_ref()
    }

    /// Finds room for a mesh that is not in the pool yet.
    pub(super) fn add(&mut self, index: u32, mesh: Arc<Mesh>) -> Result {
        let extras = mesh.influences().len() + mesh.second_uvs().len() + mesh.morph_deltas().len();
        let (bytes, [for_vertices, for_indices, for_rows]) =
            (largest_buffer(&self.gpu) as usize, &mut self.room);
        let runs = [
            for_vertices.take(mesh.vertices().len(), bytes / size_of::<Vertex>()),
            for_indices.take(mesh.indices().count(), bytes / size_of::<u32>()),
            for_rows.take(extras.div_ceil(ROW), self.gpu.max_texture_size() as usize),
        ];
        let [Some(vertices), Some(indices), Some(rows)] = runs else {
            self.give_back(runs.map(Option::unwrap_or_default));
            return Err(Error::new("the GPU has no room for this mesh beside the others")
                .with_fix("use fewer vertices or morph targets"));
        };
        self.meshes.resize_with(self.meshes.len().max(index as usize + 1), || None);
        self.meshes[index as usize] = Some(Pooled { mesh, vertices, indices, rows, is_sent: false });
        self.has_changed = true;
        Ok(())
    }

    pub(super) fn remove(&mut self, index: u32) {
        if let Some(pooled) = self.meshes.get_mut(index as usize).and_then(Option::take) {
            self.give_back([pooled.vertices, pooled.indices, pooled.rows]);
            self.has_changed = true;
        }
    }

    fn give_back(&mut self, runs: [Range<u32>; 3]) {
        self.room.iter_mut().zip(runs).for_each(|(room, run)| room.give_back(run));
    }

    /// Sends the meshes that were added, and returns how many bytes that took.
    pub(super) fn flush(&mut self) -> usize {
        if !std::mem::take(&mut self.has_changed) {
            return 0;
        }
        let (is_new, queue, mut sent) = (self.fit_storage(), self.gpu.queue(), 0);
        for pooled in self.meshes.iter_mut().flatten().filter(|pooled| is_new || !pooled.is_sent) {
            pooled.is_sent = true;
            // OpenGL ES 3.1 cannot add the first vertex as it draws.
            let indices: Vec<u32> =
                pooled.mesh.indices().iter().map(|it| it + pooled.vertices.start).collect();
            let (vertices, extras) = (pooled.mesh.vertices(), pooled.extras());
            let vertices_at = u64::from(pooled.vertices.start) * size_of::<Vertex>() as u64;
            queue.write_buffer(&self.vertices, vertices_at, bytemuck::cast_slice(vertices));
            queue.write_buffer(
                &self.indices,
                u64::from(pooled.indices.start) * 4,
                bytemuck::cast_slice(&indices),
            );
            if !extras.is_empty() {
                let (texture, origin) =
                    (self.extras.texture(), wgpu::Origin3d { x: 0, y: pooled.rows.start, z: 0 });
                let bytes_per_row = Some(size_of::<[Texel; ROW]>() as u32);
                queue.write_texture(
                    wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                    bytemuck::cast_slice(&extras),
                    wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
                    wgpu::Extent3d { height: pooled.rows.len() as u32, ..texture.size() },
                );
            }
            sent += size_of_val(vertices) + size_of_val(&indices[..]) + size_of_val(&extras[..]);
        }
        sent
    }

    /// Replaces storage that is too small or mostly unused, and says whether it did.
    fn fit_storage(&mut self) -> bool {
        let refit = |needed: u64, has: u64, least: u64, most: u64| {
            (needed > has || has > 8 * needed.max(least))
                .then(|| needed.max(least).next_power_of_two().min(most))
        };
        let [vertices, indices, rows] = self.room.each_ref().map(|room| u64::from(room.end()));
        let mut is_new = false;
        for (old, bytes) in
            [(&mut self.vertices, vertices * size_of::<Vertex>() as u64), (&mut self.indices, indices * 4)]
        {
            if let Some(size) = refit(bytes, old.size(), 1 << 20, largest_buffer(&self.gpu)) {
                (*old, is_new) = (mesh_buffer(&self.gpu, old.usage(), size), true);
            }
        }
        if let Some(rows) =
            refit(rows, self.extras.texture().height().into(), 16, self.gpu.max_texture_size().into())
        {
            (self.extras, is_new) = (extras(&self.gpu, rows as u32), true);
        }
        is_new
    }
}

fn largest_buffer(gpu: &Gpu) -> u64 {
    gpu.device().limits().max_buffer_size.min(1 << 31) / 4 * 4
}

fn mesh_buffer(gpu: &Gpu, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    buffer(gpu, "meshes", usage | wgpu::BufferUsages::COPY_DST, size)
}

fn extras(gpu: &Gpu, rows: u32) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    texture(gpu, "vertex extras", wgpu::TextureFormat::Rgba32Uint, [ROW as u32, rows], 1, usage)
}
