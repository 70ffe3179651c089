//! Short ways to ask wgpu for the things that 3D drawing needs many of.

use wgpu::{BindingType, ShaderStages, TextureSampleType};
use wigeon_gpu::Gpu;

use crate::pipelines::Binding;

pub(crate) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// Depth is 1 at the near plane and 0 at the far one, which spreads a float's precision evenly.
pub(crate) const DEPTH_TEST: wgpu::CompareFunction = wgpu::CompareFunction::GreaterEqual;

pub(crate) const DRAWN_AND_SAMPLED: wgpu::TextureUsages =
    wgpu::TextureUsages::RENDER_ATTACHMENT.union(wgpu::TextureUsages::TEXTURE_BINDING);

pub(crate) const PICTURE: Binding = texture_binding(TextureSampleType::Float { filterable: true });
pub(crate) const TABLE: Binding = texture_binding(TextureSampleType::Uint);
pub(crate) const SAMPLER: Binding =
    (ShaderStages::VERTEX_FRAGMENT, BindingType::Sampler(wgpu::SamplerBindingType::Filtering));

pub(crate) const fn texture_binding(sample_type: TextureSampleType) -> Binding {
    let view_dimension = wgpu::TextureViewDimension::D2;
    (ShaderStages::VERTEX_FRAGMENT, BindingType::Texture { sample_type, view_dimension, multisampled: false })
}

pub(crate) fn texture(
    gpu: &Gpu,
    label: &str,
    format: wgpu::TextureFormat,
    [width, height]: [u32; 2],
    samples: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

pub(crate) fn size_of_view(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

pub(crate) fn buffer(gpu: &Gpu, label: &str, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

pub(crate) fn bilinear() -> wgpu::SamplerDescriptor<'static> {
    let linear = wgpu::FilterMode::Linear;
    wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() }
}

pub(crate) fn attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// A render pipeline, but for its shader.
#[derive(Default)]
pub(crate) struct PipelineDesc<'a> {
    pub(crate) groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    pub(crate) vertex: &'a str,
    pub(crate) fragment: Option<&'a str>,
    pub(crate) constants: &'a [(&'a str, f64)],
    pub(crate) buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub(crate) primitive: wgpu::PrimitiveState,
    /// Whether it writes depth, if the pass has any.
    pub(crate) writes_depth: Option<bool>,
    pub(crate) samples: u32,
    pub(crate) target: Option<wgpu::ColorTargetState>,
}

impl PipelineDesc<'_> {
    pub(crate) fn build(&self, device: &wgpu::Device, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: self.groups,
            immediate_size: 0,
        });
        let options = || wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() };
        let targets = [self.target.clone()];
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.fragment.unwrap_or(self.vertex)),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex),
                compilation_options: options(),
                buffers: self.buffers,
            },
            primitive: self.primitive,
            depth_stencil: self.writes_depth.map(|writes| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(writes),
                depth_compare: Some(DEPTH_TEST),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples.max(1), ..Default::default() },
            fragment: self.fragment.map(|entry_point| wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options: options(),
                targets: &targets[..usize::from(self.target.is_some())],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
