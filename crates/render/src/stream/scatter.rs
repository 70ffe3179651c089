//! An array that lies on the GPU alone, and is written by drawing a point on each texel.
//!
//! A [`Mirror`](super::Mirror) sends whole rows, so it must keep a copy of everything. That suits what
//! changes in every frame. Quads are large, and change here and there: this sends only those that did.

use bytemuck::{Pod, Zeroable};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, TextureUsages};
use wigeon_core::Result;
use wigeon_gpu::Gpu;

use super::mirror::ROW;
use super::{Quad, Uploader};
use crate::pipelines::compile;
use crate::resources::{DRAWN_AND_SAMPLED, PipelineDesc, attachment, texture};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
const TEXELS_IN_A_QUAD: usize = 4;
const WIDTH: u32 = (ROW * TEXELS_IN_A_QUAD) as u32;
/// More points than this are sent without waiting for the frame's end.
const MOST_WAITING: usize = 1 << 15;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Point {
    words: [u32; 4],
    texel: u32,
}

pub(crate) struct Scatter {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    view: wgpu::TextureView,
    /// In the order written, which is the order drawn, so the last write to a texel wins.
    waiting: Vec<Point>,
    points: Option<wgpu::Buffer>,
    /// How many rows have been written to.
    rows: u32,
    /// The rows that had been when points were last drawn.
    drawn_rows: u32,
    /// Bytes that were sent ahead of this frame's end.
    sent_early: usize,
}

impl Scatter {
    /// What every scatter draws with.
    pub(crate) fn pipeline(gpu: &Gpu) -> Result<wgpu::RenderPipeline> {
        let module = compile(gpu, include_str!("scatter.wgsl"))?;
        let points = wgpu::VertexBufferLayout {
            array_stride: size_of::<Point>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Uint32x4, 1 => Uint32],
        };
        let desc = PipelineDesc {
            vertex: "scatter_vertex",
            fragment: Some("scatter_fragment"),
            buffers: &[Some(points)],
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::PointList,
                ..Default::default()
            },
            target: Some(FORMAT.into()),
            ..PipelineDesc::default()
        };
        gpu.catch(|device| desc.build(device, &module))
    }

    pub(super) fn new(gpu: &Gpu, pipeline: &wgpu::RenderPipeline) -> Self {
        Self {
            gpu: gpu.clone(),
            pipeline: pipeline.clone(),
            view: Self::texture(gpu, 1),
            waiting: Vec::new(),
            points: None,
            rows: 0,
            drawn_rows: 0,
            sent_early: 0,
        }
    }

    fn texture(gpu: &Gpu, rows: u32) -> wgpu::TextureView {
        let usage = DRAWN_AND_SAMPLED | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        texture(gpu, "quads", FORMAT, [WIDTH, rows], 1, usage)
    }

    /// Growing replaces it.
    pub(super) fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// `index` must be below a mirror's limit.
    #[inline]
    pub(super) fn write(&mut self, index: usize, quad: Quad) {
        if self.waiting.len() == MOST_WAITING {
            self.send_early();
        }
        let texels: [[u32; 4]; TEXELS_IN_A_QUAD] = bytemuck::cast(quad);
        let first = (index * TEXELS_IN_A_QUAD) as u32;
        self.waiting.extend(texels.into_iter().zip(first..).map(|(words, texel)| Point { words, texel }));
        self.rows = self.rows.max((index / ROW + 1) as u32);
    }

    #[cold]
    fn send_early(&mut self) {
        let (device, contents) = (self.gpu.device(), bytemuck::cast_slice(&self.waiting));
        let points = device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents,
            usage: BufferUsages::VERTEX,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        let is_growing = self.rows > self.drawn_rows;
        self.sent_early += contents.len();
        self.draw(&mut encoder, &points);
        self.gpu.queue().submit([encoder.finish()]);
        // A level is arriving. Waiting frees each piece before the next is made.
        if is_growing {
            self.gpu.wait();
        }
    }

    /// Brings the texture up to date.
    pub(super) fn flush(&mut self, uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder) {
        uploader.sent += std::mem::take(&mut self.sent_early);
        if !self.waiting.is_empty() {
            let bytes = bytemuck::cast_slice(&self.waiting);
            let points = uploader.fill_buffer(encoder, &mut self.points, BufferUsages::VERTEX, bytes).clone();
            self.draw(encoder, &points);
        }
    }

    fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, points: &wgpu::Buffer) {
        let capacity = self.view.texture().height();
        if self.rows > capacity {
            let rows = self.rows.max(capacity * 2).min(self.gpu.max_texture_size());
            let old = std::mem::replace(&mut self.view, Self::texture(&self.gpu, rows));
            let (from, to) = (old.texture(), self.view.texture());
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        }
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("quads"),
            color_attachments: &[Some(attachment(&self.view, wgpu::LoadOp::Load))],
            ..Default::default()
        });
        let height = self.view.texture().height();
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, points.slice(..));
        pass.draw(0..self.waiting.len() as u32, height..height + 1);
        self.waiting.clear();
        self.drawn_rows = self.rows;
    }
}
