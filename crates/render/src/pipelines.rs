//! The shader's pipelines, and the layouts of what it binds.

use std::cell::OnceCell;

use foldhash::HashMap;
use wigeon_core::{Error, Place, Result};
use wigeon_gpu::Gpu;

use crate::engine_pack::SHADER_PATH;
use crate::reports::Reports;
use crate::stream::Mixing;

/// The bind groups, from the one that changes least often.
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
    /// The depth buffer's format, and the test that quads must pass. They never write to it.
    pub(crate) depth: Option<(wgpu::TextureFormat, wgpu::CompareFunction)>,
}

impl PassFormat {
    pub(crate) fn plain(color: wgpu::TextureFormat) -> Self {
        Self { color, samples: 1, depth: None }
    }
}

/// The costly parts of a particle's flight, which a pipeline has only if they are used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Flight {
    pub(crate) stretches: bool,
    pub(crate) wanders: bool,
}

/// A pair of the shader's entry points.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Program {
    Clear,
    Paged,
    Slotted,
    Mixed,
    Dots(Flight),
    PagedParticles(Flight),
    SlottedParticles(Flight),
    Streaks(Flight),
    Ribbon,
    TexturedRibbon,
}

impl Program {
    fn entry_points(self) -> [&'static str; 2] {
        match self {
            Self::Clear => ["clear_vertex", "clear_fragment"],
            Self::Paged => ["paged_vertex", "paged_fragment"],
            Self::Slotted => ["quad_vertex", "slotted_fragment"],
            Self::Mixed => ["quad_vertex", "mixed_fragment"],
            Self::Dots(_) => ["dot_vertex", "dot_fragment"],
            Self::PagedParticles(_) => ["paged_particle_vertex", "paged_fragment"],
            Self::SlottedParticles(_) => ["slotted_particle_vertex", "slotted_fragment"],
            Self::Streaks(_) => ["streak_vertex", "dot_fragment"],
            Self::Ribbon => ["ribbon_vertex", "dot_fragment"],
            Self::TexturedRibbon => ["textured_ribbon_vertex", "mixed_fragment"],
        }
    }

    fn constants(self) -> Vec<(&'static str, f64)> {
        match self {
            Self::Dots(flight)
            | Self::PagedParticles(flight)
            | Self::SlottedParticles(flight)
            | Self::Streaks(flight) => {
                vec![("STRETCHES", flight.stretches.into()), ("WANDERS", flight.wanders.into())]
            }
            _ => Vec::new(),
        }
    }

    fn is_for_effects(self) -> bool {
        !matches!(self, Self::Clear | Self::Paged | Self::Slotted | Self::Mixed)
    }
}

/// All that tells one pipeline from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub(crate) format: PassFormat,
    pub(crate) program: Program,
    pub(crate) mixing: Mixing,
    pub(crate) is_lit: bool,
}

pub(crate) struct Pipelines {
    gpu: Gpu,
    layouts: Layouts,
    wgsl: String,
    module: wgpu::ShaderModule,
    /// The same with the effects' shader after it.
    effects_module: OnceCell<Result<wgpu::ShaderModule>>,
    /// The format for which a new shader must build before it is accepted.
    usual: PassFormat,
    /// `None` for one that did not build.
    made: HashMap<Recipe, Option<wgpu::RenderPipeline>>,
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts, wgsl: &str, usual: PassFormat) -> Result<Self> {
        let module = compile(gpu, wgsl).map_err(|error| error.in_file(SHADER_PATH))?;
        let mut pipelines = Self {
            gpu: gpu.clone(),
            layouts: layouts.clone(),
            wgsl: wgsl.into(),
            module,
            effects_module: OnceCell::new(),
            usual,
            made: HashMap::default(),
        };
        for program in [Program::Clear, Program::Paged, Program::Slotted, Program::Mixed] {
            let recipe = Recipe { format: usual, program, mixing: Mixing::Over, is_lit: false };
            pipelines.made.insert(recipe, Some(pipelines.build(recipe)?));
        }
        Ok(pipelines)
    }

    /// On an error, nothing changes.
    pub(crate) fn replace_shader(&mut self, wgsl: &str) -> Result<()> {
        if wgsl != self.wgsl {
            *self = Self::new(&self.gpu, &self.layouts, wgsl, self.usual)?;
        }
        Ok(())
    }

    pub(crate) fn get(&mut self, recipe: Recipe, reports: &mut Reports) -> Option<&wgpu::RenderPipeline> {
        if !self.made.contains_key(&recipe) {
            self.made.insert(recipe, self.build(recipe).map_err(|error| reports.report(error)).ok());
        }
        self.made[&recipe].as_ref()
    }

    fn build(&self, Recipe { format, program, mixing, is_lit }: Recipe) -> Result<wgpu::RenderPipeline> {
        let Layouts { view, stream, slot, effect } = &self.layouts;
        let (module, groups) = if program.is_for_effects() {
            let compiled = self.effects_module.get_or_init(|| {
                compile(&self.gpu, &format!("{}\n{}", self.wgsl, include_str!("particles/particles.wgsl")))
            });
            (
                compiled.as_ref().map_err(|error| error.clone().in_file(SHADER_PATH))?,
                &[view, stream, slot, effect].map(Some)[..],
            )
        } else {
            (&self.module, &[view, stream, slot].map(Some)[..])
        };
        let [vertex, fragment] = program.entry_points();
        let fragment = format!("{}{fragment}", if is_lit { "lit_" } else { "" });
        let target = wgpu::ColorTargetState { blend: Some(blend_state(mixing)), ..format.color.into() };
        let depth_stencil = format.depth.map(|(format, test)| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(false),
            depth_compare: Some(if program == Program::Clear { wgpu::CompareFunction::Always } else { test }),
            stencil: Default::default(),
            bias: Default::default(),
        });
        let made = self.gpu.catch(|device| {
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: groups,
                immediate_size: 0,
            });
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&fragment),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants: &program.constants(),
                        ..Default::default()
                    },
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil,
                multisample: wgpu::MultisampleState { count: format.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(&fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(target)],
                }),
                multiview_mask: None,
                cache: None,
            })
        });
        made.map_err(|error| {
            error
                .in_file(SHADER_PATH)
                .with_fix("keep the entry points and bindings of the engine's own shader")
        })
    }
}

fn blend_state(mixing: Mixing) -> wgpu::BlendState {
    use wgpu::BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha};
    let (src_factor, dst_factor) = match mixing {
        Mixing::Over => (One, OneMinusSrcAlpha),
        Mixing::Multiply => (Dst, OneMinusSrcAlpha),
        Mixing::Screen => (One, OneMinusSrc),
    };
    let color = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    wgpu::BlendState { color, alpha: wgpu::BlendComponent::OVER }
}

pub(crate) fn compile(gpu: &Gpu, wgsl: &str) -> Result<wgpu::ShaderModule> {
    let mut complaint = None;
    let module = gpu.catch(|device| {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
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
