//! What pipelines are made from: shader modules, layouts and bind groups.

use wigeon_core::{Error, Place, Result};
use wigeon_gpu::Gpu;

/// The quads' bind groups, from the one that changes least often.
#[derive(Clone)]
pub(crate) struct Layouts {
    pub(crate) view: wgpu::BindGroupLayout,
    pub(crate) stream: wgpu::BindGroupLayout,
    pub(crate) slot: wgpu::BindGroupLayout,
    pub(crate) effect: wgpu::BindGroupLayout,
}

impl Layouts {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        use wgpu::{BindingType, ShaderStages, TextureSampleType, TextureViewDimension};
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let picture =
            |shape| (ShaderStages::FRAGMENT, texture(TextureSampleType::Float { filterable: true }, shape));
        let one_of_many = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let mirror = (ShaderStages::VERTEX, texture(TextureSampleType::Uint, TextureViewDimension::D2));
        let sampler = (ShaderStages::FRAGMENT, BindingType::Sampler(wgpu::SamplerBindingType::Filtering));
        let [flat, pages] = [TextureViewDimension::D2, TextureViewDimension::D2Array].map(picture);

        Self {
            view: layout(gpu, "view", &[UNIFORM, pages, pages, sampler, pages]),
            stream: layout(gpu, "stream", &[mirror; 4]),
            slot: layout(gpu, "slot", &[flat, sampler, flat, sampler]),
            effect: layout(gpu, "effect", &[(ShaderStages::VERTEX_FRAGMENT, one_of_many), mirror, mirror]),
        }
    }
}

pub(crate) type Binding = (wgpu::ShaderStages, wgpu::BindingType);

pub(crate) const UNIFORM: Binding = (
    wgpu::ShaderStages::VERTEX_FRAGMENT,
    wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    },
);

/// A layout whose bindings are numbered from zero.
pub(crate) fn layout(gpu: &Gpu, label: &str, bindings: &[Binding]) -> wgpu::BindGroupLayout {
    let entry =
        |(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
    gpu.device()
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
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

/// The attachments of a render pass.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PassFormat {
    pub(crate) color: wgpu::TextureFormat,
    pub(crate) samples: u32,
    /// Quads are tested against it, and never write to it.
    pub(crate) has_depth: bool,
}

impl PassFormat {
    pub(crate) fn plain(color: wgpu::TextureFormat) -> Self {
        Self { color, samples: 1, has_depth: false }
    }
}

pub(crate) fn compile(gpu: &Gpu, wgsl: &str) -> Result<wgpu::ShaderModule> {
    let mut complaint = None;
    let module = gpu.catch(|device| {
        let source = wgpu::ShaderSource::Wgsl(wigeon_shaders::link(wgsl).into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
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
