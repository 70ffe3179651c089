//! The pipelines that draw light, made when a game first has some.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, ColorWrites};
use wigeon_core::Result;
use wigeon_gpu::Gpu;

use super::Instance;
use crate::reports::Reports;
use crate::stream::Uploader;

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// What a map is drawn with.
pub(super) struct Kit<'a> {
    pub(super) layout: &'a wgpu::BindGroupLayout,
    /// Those that sum shadows in the alpha channel, limit that sum to 1, and add what light is left.
    pub(super) pipelines: &'a [wgpu::RenderPipeline; 3],
    pub(super) instances: Option<&'a wgpu::Buffer>,
}

pub(super) struct Pipelines {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    /// For maps of one texture, and of three.
    made: [Option<Result<[wgpu::RenderPipeline; 3]>>; 2],
    instances: Option<wgpu::Buffer>,
}

impl Pipelines {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let layout = crate::pipelines::layout(gpu, "2D light", &[crate::pipelines::UNIFORM]);
        Self { gpu: gpu.clone(), layout, made: [None, None], instances: None }
    }

    pub(super) fn send(&mut self, bytes: &[u8], uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder) {
        if !bytes.is_empty() {
            uploader.fill_buffer(encoder, &mut self.instances, wgpu::BufferUsages::VERTEX, bytes);
        }
    }

    pub(super) fn kit(&mut self, textures: usize, reports: &mut Reports) -> Option<Kit<'_>> {
        let made = self.made[usize::from(textures > 1)].get_or_insert_with(|| {
            let made = self.gpu.catch(|device| build(device, &self.layout, textures));
            made.inspect_err(|error| {
                reports.report(error.clone().with_fix("for 2D lights, try another `--backend`"))
            })
        });
        Some(Kit { layout: &self.layout, pipelines: made.as_ref().ok()?, instances: self.instances.as_ref() })
    }
}

fn build(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    textures: usize,
) -> [wgpu::RenderPipeline; 3] {
    let module = device.create_shader_module(wgpu::include_wgsl!("light.wgsl"));
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(layout)],
        immediate_size: 0,
    });
    let buffers = [Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4
        ],
    })];
    let pipeline = |vertex, fragment, color, alpha, write_mask| {
        let blend = Some(wgpu::BlendState { color, alpha });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &vec![Some(wgpu::ColorTargetState { format: FORMAT, blend, write_mask }); textures],
            }),
            multiview_mask: None,
            cache: None,
        })
    };
    let sum = BlendComponent {
        src_factor: BlendFactor::One,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Add,
    };
    let least = BlendComponent { operation: BlendOperation::Min, ..sum };
    let unshadowed = BlendComponent { src_factor: BlendFactor::OneMinusDstAlpha, ..sum };
    [
        pipeline("shadow_vertex", "shadow_fragment", sum, sum, ColorWrites::ALPHA),
        pipeline("light_vertex", "limit_fragment", least, least, ColorWrites::ALPHA),
        pipeline("light_vertex", "light_fragment", unshadowed, BlendComponent::REPLACE, ColorWrites::ALL),
    ]
}
