//! The one render pass: each camera's view of the world, and then the screen's own calls.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};
use wgpu::util::DeviceExt;
use wigeon_core::Color;
use wigeon_core::math::{Mat4, Vec2, Vec4};
use wigeon_gpu::{Gpu, Target};

use crate::paint::Painter;
use crate::pipelines::{Bindings, Layouts, Pipelines, bind};
use crate::stream::{Order, Uploader, premultiplied};
use crate::{FrameStats, View};

/// Bounds the index buffer. Longer batches take several draws.
const MOST_QUADS_IN_A_DRAW: u32 = 1 << 17;

/// `View` in the shader, padded to the largest alignment that a GPU may ask of a uniform.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
struct Uniform {
    clip_from_world: Mat4,
    clear_color: [f32; 4],
    half_target: Vec2,
    pixel_snap: u32,
    padding: [u32; 41],
}

/// One look at one sorted stream.
pub(crate) struct Shot {
    /// Which of the renderer's orders.
    order: usize,
    layers: RangeInclusive<i16>,
    scissor: [u32; 4],
    clear_color: Color,
    clip_from_world: Mat4,
    has_perspective: bool,
    pixel_snap: bool,
}

impl Shot {
    pub(crate) fn of_camera(view: &View, scissor: [u32; 4], order: usize) -> Self {
        Self {
            order,
            layers: view.camera.min_layer..=view.camera.max_layer,
            scissor,
            clear_color: view.camera.clear_color,
            clip_from_world: view.clip_from_world(),
            has_perspective: view.has_perspective(),
            pixel_snap: view.snaps(),
        }
    }

    pub(crate) fn of_screen([width, height]: [u32; 2], order: usize) -> Self {
        let (x, y) = (Vec4::X * 2.0 / width as f32, Vec4::Y * -2.0 / height as f32);
        Self {
            order,
            layers: i16::MIN..=i16::MAX,
            scissor: [0, 0, width, height],
            clear_color: Color::TRANSPARENT,
            clip_from_world: Mat4::from_cols(x, y, Vec4::ZERO, Vec4::new(-1.0, 1.0, 0.5, 1.0)),
            has_perspective: false,
            pixel_snap: false,
        }
    }
}

pub(crate) struct Pass {
    gpu: Gpu,
    pub(crate) layouts: Layouts,
    pub(crate) pipelines: Pipelines,
    pub(crate) shots: Vec<Shot>,
    /// What `uniform_buffer` holds.
    uniforms: Vec<Uniform>,
    uniform_buffer: wgpu::Buffer,
    bilinear: wgpu::Sampler,
    bindings: Bindings<(wgpu::Buffer, [wgpu::TextureView; 2])>,
    indices: wgpu::Buffer,
}

impl Pass {
    pub(crate) fn new(gpu: &Gpu, layouts: Layouts, pipelines: Pipelines) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let bilinear =
            wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        Self {
            gpu: gpu.clone(),
            layouts,
            pipelines,
            shots: Vec::new(),
            uniforms: Vec::new(),
            uniform_buffer: uniform_buffer(gpu, 2),
            bilinear: gpu.device().create_sampler(&bilinear),
            bindings: Bindings::default(),
            indices: quad_indices(gpu, 1024),
        }
    }

    /// Sends and binds what the shots need, apart from their streams.
    pub(crate) fn prepare(
        &mut self,
        screen: Vec2,
        painter: &Painter,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let uniforms = self.shots.iter().map(|shot| Uniform {
            clip_from_world: shot.clip_from_world,
            clear_color: premultiplied(shot.clear_color),
            half_target: screen / 2.0,
            pixel_snap: shot.pixel_snap.into(),
            ..Uniform::zeroed()
        });
        if !uniforms.clone().eq(self.uniforms.iter().copied()) {
            self.uniforms.clear();
            self.uniforms.extend(uniforms);
            if size_of_val(&*self.uniforms) as u64 > self.uniform_buffer.size() {
                self.uniform_buffer = uniform_buffer(&self.gpu, self.uniforms.len().next_power_of_two());
            }
            uploader.write_buffer(encoder, &self.uniform_buffer, bytemuck::cast_slice(&self.uniforms));
        }
        let pages = [painter.textures.pages().clone(), painter.glyphs.pages().clone()];
        self.bindings.refresh((self.uniform_buffer.clone(), pages), |(buffer, [images, glyphs])| {
            use wgpu::BindingResource::{Buffer, Sampler, TextureView};
            let one_view = wgpu::BufferBinding {
                buffer,
                offset: 0,
                size: wgpu::BufferSize::new(size_of::<Uniform>() as u64),
            };
            let resources =
                [Buffer(one_view), TextureView(images), TextureView(glyphs), Sampler(&self.bilinear)];
            bind(&self.gpu, &self.layouts.view, resources)
        });
    }

    pub(crate) fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: Target<'_>,
        orders: &[Order],
        painter: &Painter,
        stats: &mut FrameStats,
    ) {
        let longest = orders.iter().map(Order::len).max().unwrap_or(0).min(MOST_QUADS_IN_A_DRAW);
        if u64::from(longest) * size_of::<[u32; 6]>() as u64 > self.indices.size() {
            self.indices = quad_indices(&self.gpu, longest.next_power_of_two());
        }
        // The usual camera, which has the whole target, is cleared by the pass instead of by a draw.
        let whole = self.shots.first().filter(|shot| shot.scissor[2..] == target.size);
        let [r, g, b, _] = premultiplied(whole.map_or(Color::BLACK, |shot| shot.clear_color)).map(f64::from);
        let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 });
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment {
            view: target.view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("sprites"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        let mut recorder = Recorder { pass, pipeline: None, groups: [None; 3], stats };
        recorder.pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);

        for (index, shot) in self.shots.iter().enumerate() {
            let order = &orders[shot.order];
            let mut batches = order.batches(shot.layers.clone()).peekable();
            let clears = shot.clear_color.a > 0.0 && !(index == 0 && whole.is_some());
            if !clears && batches.peek().is_none() {
                continue;
            }
            let [x, y, width, height] = shot.scissor;
            recorder.pass.set_scissor_rect(x, y, width, height);
            recorder.bind(0, self.bindings.get(), &[(index * size_of::<Uniform>()) as u32]);
            recorder.bind(1, order.bind_group(), &[]);
            if clears {
                recorder.use_pipeline(&self.pipelines.clear, painter.textures.slot(None), false);
                recorder.pass.draw(0..3, 0..1);
                recorder.stats.draw_calls += 1;
            }
            for batch in batches {
                recorder.use_pipeline(
                    self.pipelines.of(batch.shading, shot.has_perspective),
                    painter.textures.slot(batch.slot),
                    batch.slot.is_some(),
                );
                for first in batch.places.clone().step_by(MOST_QUADS_IN_A_DRAW as usize) {
                    let count = (batch.places.end - first).min(MOST_QUADS_IN_A_DRAW);
                    recorder.pass.draw_indexed(0..count * 6, 0, first..first + 1);
                    recorder.stats.draw_calls += 1;
                    recorder.stats.quads += count;
                }
            }
        }
    }
}

/// A render pass that sets only what differs, and counts what it set.
struct Recorder<'a> {
    pass: wgpu::RenderPass<'a>,
    pipeline: Option<&'a wgpu::RenderPipeline>,
    groups: [Option<&'a wgpu::BindGroup>; 3],
    stats: &'a mut FrameStats,
}

impl<'a> Recorder<'a> {
    fn bind(&mut self, index: usize, group: Option<&'a wgpu::BindGroup>, offsets: &[u32]) {
        if std::mem::replace(&mut self.groups[index], group) != group || !offsets.is_empty() {
            self.pass.set_bind_group(index as u32, group, offsets);
            self.stats.state_changes += 1;
        }
    }

    /// Something must be in the slot, but unless the draw `reads_slot`, anything will do.
    fn use_pipeline(
        &mut self,
        pipeline: &'a wgpu::RenderPipeline,
        slot: &'a wgpu::BindGroup,
        reads_slot: bool,
    ) {
        if self.pipeline.replace(pipeline) != Some(pipeline) {
            self.pass.set_pipeline(pipeline);
            self.stats.state_changes += 1;
        }
        if reads_slot || self.groups[2].is_none() {
            self.bind(2, Some(slot), &[]);
        }
    }
}

fn uniform_buffer(gpu: &Gpu, shots: usize) -> wgpu::Buffer {
    gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: Some("views"),
        size: (shots * size_of::<Uniform>()) as u64,
        usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn quad_indices(gpu: &Gpu, quads: u32) -> wgpu::Buffer {
    let indices: Vec<[u32; 6]> =
        (0..quads).map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner)).collect();
    gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some("quad indices"),
        contents: bytemuck::cast_slice(&indices),
        usage: wgpu::BufferUsages::INDEX,
    })
}
