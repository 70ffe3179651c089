//! The shader's pipelines, and the layouts of what it binds.

use wigeon_core::{Error, Place, Result};
use wigeon_gpu::Gpu;

use crate::engine_pack::SHADER_PATH;
use crate::stream::Shading;

/// The three bind groups, from the one that changes least often.
pub(crate) struct Layouts {
    pub(crate) view: wgpu::BindGroupLayout,
    pub(crate) stream: wgpu::BindGroupLayout,
    pub(crate) slot: wgpu::BindGroupLayout,
}

impl Layouts {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        use wgpu::{BindingType, BufferBindingType, ShaderStages, TextureSampleType, TextureViewDimension};
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let picture =
            |shape| (ShaderStages::FRAGMENT, texture(TextureSampleType::Float { filterable: true }, shape));
        let buffer = BindingType::Buffer {
            ty: BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let uniform = (ShaderStages::VERTEX_FRAGMENT, buffer);
        let mirror = (ShaderStages::VERTEX, texture(TextureSampleType::Uint, TextureViewDimension::D2));
        let sampler = (ShaderStages::FRAGMENT, BindingType::Sampler(wgpu::SamplerBindingType::Filtering));
        let pages = picture(TextureViewDimension::D2Array);

        let layout = |label, bindings: &[(ShaderStages, BindingType)]| {
            let entry = |(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            };
            let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
            gpu.device().create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some(label),
                entries: &entries,
            })
        };
        Self {
            view: layout("view", &[uniform, pages, pages, sampler]),
            stream: layout("stream", &[mirror; 4]),
            slot: layout("slot", &[picture(TextureViewDimension::D2), sampler]),
        }
    }
}

/// A bind group whose bindings are numbered from zero.
pub(crate) fn bind<const N: usize>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource<'_>; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device().create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// A bind group that is made again only when one of its resources has been replaced.
pub(crate) struct Bindings<Resources>(Option<(Resources, wgpu::BindGroup)>);

impl<Resources> Default for Bindings<Resources> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Resources: PartialEq> Bindings<Resources> {
    pub(crate) fn refresh(&mut self, resources: Resources, bind: impl FnOnce(&Resources) -> wgpu::BindGroup) {
        if self.0.as_ref().is_none_or(|(bound, _)| *bound != resources) {
            let group = bind(&resources);
            self.0 = Some((resources, group));
        }
    }

    pub(crate) fn get(&self) -> Option<&wgpu::BindGroup> {
        self.0.as_ref().map(|(_, group)| group)
    }
}

pub(crate) struct Pipelines {
    pub(crate) clear: wgpu::RenderPipeline,
    paged: wgpu::RenderPipeline,
    slotted: wgpu::RenderPipeline,
    mixed: wgpu::RenderPipeline,
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts, wgsl: &str, format: wgpu::TextureFormat) -> Result<Self> {
        let module = compile(gpu, wgsl).map_err(|error| error.in_file(SHADER_PATH))?;
        let made = gpu.catch(|device| {
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[&layouts.view, &layouts.stream, &layouts.slot].map(Some),
                immediate_size: 0,
            });
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let targets =
                [Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })];
            let pipeline = |vertex, fragment| {
                device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some(fragment),
                    layout: Some(&layout),
                    vertex: wgpu::VertexState {
                        module: &module,
                        entry_point: Some(vertex),
                        compilation_options: Default::default(),
                        buffers: &[],
                    },
                    primitive: Default::default(),
                    depth_stencil: None,
                    multisample: Default::default(),
                    fragment: Some(wgpu::FragmentState {
                        module: &module,
                        entry_point: Some(fragment),
                        compilation_options: Default::default(),
                        targets: &targets,
                    }),
                    multiview_mask: None,
                    cache: None,
                })
            };
            Self {
                clear: pipeline("clear_vertex", "clear_fragment"),
                paged: pipeline("paged_vertex", "paged_fragment"),
                slotted: pipeline("quad_vertex", "slotted_fragment"),
                mixed: pipeline("quad_vertex", "mixed_fragment"),
            }
        });
        made.map_err(|error| {
            error
                .in_file(SHADER_PATH)
                .with_fix("keep the entry points and bindings of the engine's own shader")
        })
    }

    pub(crate) fn of(&self, shading: Shading, has_perspective: bool) -> &wgpu::RenderPipeline {
        match shading {
            Shading::Paged if !has_perspective => &self.paged,
            Shading::Slotted => &self.slotted,
            Shading::Paged | Shading::Mixed => &self.mixed,
        }
    }
}

fn compile(gpu: &Gpu, wgsl: &str) -> Result<wgpu::ShaderModule> {
    let mut complaint = None;
    let module = gpu.catch(|device| {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let module =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(SHADER_PATH), source });
        complaint = pollster::block_on(module.get_compilation_info()).messages.into_iter().next();
        module
    });
    module.map_err(|error| {
        let Some(wgpu::CompilationMessage { message, location: Some(location), .. }) = complaint else {
            return error;
        };
        let cause = message
            .lines()
            .find_map(|line| line.split_once("error: "))
            .map_or(error.cause(), |(_, cause)| cause);
        let place = Place { line: location.line_number, column: location.line_position };
        Error::new(cause).at(place).with_fix("mend the shader; until then the last good one is used")
    })
}
