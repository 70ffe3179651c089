//! Draws a world's models.
//!
//! Objects stay on the GPU and are written only when they change. What a pass sees is listed afresh
//! in every frame, as commands that depend on no state, so that they can be sorted any way.
//!
//! ```text
//! Model --> an object for each part --cull--> commands --sort--> batches --> instanced draws
//! ```

mod cull;
mod draws;
mod instances;
mod key;
mod lists;
mod objects;
mod pipelines;
mod pool;
mod ranges;
mod rigs;
mod sort;

use std::ops::{Range, RangeInclusive};

use wigeon_assets::{Asset, AssetEvent};
use wigeon_core::math::{Vec3, Vec4};
use wigeon_gpu::Gpu;
use wigeon_model::{Mesh, ModelAsset};
use wigeon_scene::World;

pub(crate) use self::cull::Planes;
use self::draws::Phase;
use self::instances::{Instances, Tables, Visit};
pub use self::key::{DrawOrder, KeyField};
pub(crate) use self::lists::Eye;
use self::lists::Lists;
use self::pipelines::Pipelines;
pub(crate) use self::pipelines::Purpose;
use crate::FrameStats;
use crate::materials::Materials;
use crate::paint::Painter;
use crate::pipelines::{Bindings, bind};
use crate::reports::Reports;
use crate::resources::buffer;
use crate::stream::Uploader;

const INSTANCE_USAGE: wgpu::BufferUsages = wgpu::BufferUsages::VERTEX.union(wgpu::BufferUsages::COPY_DST);

/// Objects in the order in which a pass draws them: a range of the frame's instances.
pub(crate) type List = Range<u32>;

pub(crate) struct Meshes {
    gpu: Gpu,
    instances: Instances,
    lists: Lists,
    instance_buffer: wgpu::Buffer,
    pipelines: Pipelines,
    bindings: Bindings<[wgpu::TextureView; 5]>,
    materials_version: u64,
}

impl Meshes {
    pub(crate) fn new(gpu: &Gpu, view: &wgpu::BindGroupLayout, lighting: &wgpu::BindGroupLayout) -> Self {
        Self {
            gpu: gpu.clone(),
            instances: Instances::new(gpu),
            lists: Lists::default(),
            instance_buffer: buffer(gpu, "instances", INSTANCE_USAGE, 4096),
            pipelines: Pipelines::new(gpu, view, lighting),
            bindings: Bindings::default(),
            materials_version: 0,
        }
    }

    pub(crate) fn hear(&mut self, event: &AssetEvent) {
        if event.kind == ModelAsset::KIND || event.kind == Mesh::KIND {
            self.instances.changed_assets.push(event.index);
        }
    }

    /// Starts a frame.
    pub(crate) fn follow(
        &mut self,
        world: &World,
        blend: f32,
        order: DrawOrder,
        materials: &Materials,
        painter: &mut Painter,
    ) {
        self.lists.clear();
        self.instances.follow(Visit { world, blend, assets: &painter.assets }, &mut painter.reports);
        let Tables { draws, pool, .. } = &mut self.instances.tables;
        draws.is_stale |= std::mem::replace(&mut draws.order, order) != order;
        draws.is_stale |=
            std::mem::replace(&mut self.materials_version, materials.version) != materials.version;
        draws.plan(pool, materials);
    }

    /// Whether there is anything to draw on these layers, in view or not.
    pub(crate) fn has_any_on(&self, layers: &RangeInclusive<i16>) -> bool {
        self.instances
            .tables
            .draws
            .plans
            .iter()
            .any(|plan| plan.phase != Phase::Hidden && layers.contains(&plan.layer))
    }

    /// Finds the objects within `planes`, for the lists that are made next.
    pub(crate) fn find(&mut self, planes: &Planes) {
        self.lists.find(&self.instances.tables.objects, planes);
    }

    /// The solid objects that were found, and those that blend.
    pub(crate) fn list_seen(&mut self, eye: &Eye) -> [List; 2] {
        self.lists.list_seen(&self.instances.tables.objects, &self.instances.tables.draws, eye)
    }

    /// The objects that were found, cast a shadow, and have a sphere that `is_wanted`.
    pub(crate) fn list_casters(&mut self, eye: &Eye, is_wanted: impl Fn(Vec4) -> bool) -> List {
        self.lists.list_casters(&self.instances.tables.objects, &self.instances.tables.draws, eye, is_wanted)
    }

    /// The layer and the middle of one of a list's objects.
    pub(crate) fn whereabouts(&self, instance: u32) -> (i16, Vec3) {
        let (Tables { objects, draws, .. }, object) =
            (&self.instances.tables, self.lists.instances[instance as usize] as usize);
        (draws.plans[objects.draw(object).0 as usize].layer, objects.spheres[object].truncate())
    }

    /// Sends what changed, and the frame's lists.
    pub(crate) fn flush(&mut self, uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder) {
        let Tables { objects, pool, poses, .. } = &mut self.instances.tables;
        uploader.sent += pool.flush();
        objects.flush(uploader, encoder);
        poses.flush(uploader, encoder);
        let views =
            [objects.spheres.view(), objects.rows.view(), objects.looks.view(), poses.view(), &pool.extras];
        self.bindings.refresh(views.map(Clone::clone), |views| {
            bind(&self.gpu, &self.pipelines.objects, views.each_ref().map(wgpu::BindingResource::TextureView))
        });

        let bytes: &[u8] = bytemuck::cast_slice(&self.lists.instances);
        if bytes.len() as u64 > self.instance_buffer.size() {
            self.instance_buffer =
                buffer(&self.gpu, "instances", INSTANCE_USAGE, bytes.len().next_power_of_two() as u64);
        }
        uploader.write_in_pieces(encoder, &self.instance_buffer, bytes);
    }

    /// Draws a list, or part of one. The pass has its view and its lighting bound.
    pub(crate) fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        list: List,
        purpose: Purpose,
        materials: &mut Materials,
        reports: &mut Reports,
        stats: &mut FrameStats,
    ) {
        let Tables { draws, pool, .. } = &self.instances.tables;
        pass.set_bind_group(1, self.bindings.get(), &[]);
        pass.set_vertex_buffer(0, pool.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instance_buffer.slice(..));
        pass.set_index_buffer(pool.indices.slice(..), wgpu::IndexFormat::Uint32);
        stats.state_changes += 1;

        let (mut bound_variant, mut bound_material) = (None, None);
        let first = self.lists.batches.partition_point(|batch| batch.instances.end <= list.start);
        for batch in self.lists.batches[first..].iter().take_while(|batch| batch.instances.start < list.end) {
            let entry = &draws.entries[batch.draw()];
            let (variant, material) = match purpose {
                Purpose::Shadow => entry.variant.for_shadow(entry.draw.material).unwrap_or_default(),
                Purpose::Depth | Purpose::Picture { .. } => (entry.variant, entry.draw.material),
            };
            if bound_variant != Some((variant, batch.is_mirrored())) {
                let Some(pipeline) =
                    self.pipelines.get(variant, purpose, batch.is_mirrored(), materials, reports)
                else {
                    continue;
                };
                pass.set_pipeline(&pipeline);
                bound_variant = Some((variant, batch.is_mirrored()));
                stats.state_changes += 1;
            }
            if bound_material.replace(material) != Some(material) {
                pass.set_bind_group(3, materials.get(material).map(|material| &material.bind_group), &[]);
                stats.state_changes += 1;
            }
            let pooled = pool.get(entry.draw.mesh).expect("only pooled meshes are planned");
            let lod = pooled.mesh.lods()[batch.lod()];
            let instances = batch.instances.start.max(list.start)..batch.instances.end.min(list.end);
            let first_index = pooled.indices.start + lod.first_index;
            stats.draw_calls += 1;
            stats.triangles += u64::from(lod.index_count / 3) * instances.len() as u64;
            pass.draw_indexed(first_index..first_index + lod.index_count, 0, instances);
        }
    }
}
