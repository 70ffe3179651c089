//! The pipelines that draw quads, each made when it is first used.

use std::cell::OnceCell;

use foldhash::HashMap;
use wigeon_core::Result;
use wigeon_gpu::Gpu;

use crate::engine_pack::SHADER_PATH;
use crate::materials::{Materials, PipelineCache, ShaderId};
use crate::pipelines::{Layouts, PassFormat, compile};
use crate::reports::Reports;
use crate::resources::PipelineDesc;
use crate::stream::Mixing;

const EFFECTS_SHADER: &str = include_str!("particles/particles.wgsl");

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
    Material,
    Dots(Flight),
    PagedParticles(Flight),
    SlottedParticles(Flight),
    Streaks(Flight),
    Ribbon,
    TexturedRibbon,
}

impl Program {
    /// The fragment shader is the one for lit quads. Without `lit_`, it is the other.
    fn entry_points(self) -> [&'static str; 2] {
        match self {
            Self::Clear => ["clear_vertex", "lit_clear_fragment"],
            Self::Paged => ["paged_vertex", "lit_paged_fragment"],
            Self::Slotted => ["quad_vertex", "lit_slotted_fragment"],
            Self::Mixed => ["quad_vertex", "lit_mixed_fragment"],
            Self::Material => ["material_vertex", "lit_material_fragment"],
            Self::Dots(_) => ["dot_vertex", "lit_dot_fragment"],
            Self::PagedParticles(_) => ["paged_particle_vertex", "lit_paged_fragment"],
            Self::SlottedParticles(_) => ["slotted_particle_vertex", "lit_slotted_fragment"],
            Self::Streaks(_) => ["streak_vertex", "lit_dot_fragment"],
            Self::Ribbon => ["ribbon_vertex", "lit_dot_fragment"],
            Self::TexturedRibbon => ["textured_ribbon_vertex", "lit_mixed_fragment"],
        }
    }

    fn flight(self) -> Option<Flight> {
        match self {
            Self::Dots(flight)
            | Self::PagedParticles(flight)
            | Self::SlottedParticles(flight)
            | Self::Streaks(flight) => Some(flight),
            _ => None,
        }
    }

    fn is_for_effects(self) -> bool {
        self.flight().is_some() || matches!(self, Self::Ribbon | Self::TexturedRibbon)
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

impl Recipe {
    /// Hands `make` its description, with `last` as its fourth bind group.
    fn describe<T>(
        self,
        layouts: &Layouts,
        last: Option<&wgpu::BindGroupLayout>,
        make: impl FnOnce(&PipelineDesc<'_>) -> T,
    ) -> T {
        let [vertex, lit] = self.program.entry_points();
        let groups = [Some(&layouts.view), Some(&layouts.stream), Some(&layouts.slot), last];
        let flight = self
            .program
            .flight()
            .map(|it| [("STRETCHES", it.stretches.into()), ("WANDERS", it.wanders.into())]);
        make(&PipelineDesc {
            groups: &groups[..groups.iter().flatten().count()],
            vertex,
            fragment: Some(if self.is_lit { lit } else { lit.trim_start_matches("lit_") }),
            constants: flight.as_ref().map_or(&[], |constants| constants),
            writes_depth: self.format.has_depth.then_some(false),
            samples: self.format.samples,
            target: Some(wgpu::ColorTargetState {
                blend: Some(blend_state(self.mixing)),
                ..self.format.color.into()
            }),
            ..PipelineDesc::default()
        })
    }
}

/// One version of the sprite shader.
struct Compiled {
    wgsl: String,
    module: wgpu::ShaderModule,
    /// The same with the effects' shader after it.
    effects_module: OnceCell<Result<wgpu::ShaderModule>>,
    /// `None` for one that did not build.
    made: HashMap<Recipe, Option<wgpu::RenderPipeline>>,
}

impl Compiled {
    /// Fails unless the pipelines that every game needs build for passes of `format`.
    fn new(gpu: &Gpu, layouts: &Layouts, wgsl: &str, format: PassFormat) -> Result<Self> {
        let module = compile(gpu, wgsl).map_err(|error| error.in_file(SHADER_PATH))?;
        let mut compiled =
            Self { wgsl: wgsl.into(), module, effects_module: OnceCell::new(), made: HashMap::default() };
        for program in [Program::Clear, Program::Paged, Program::Slotted, Program::Mixed] {
            let recipe = Recipe { format, program, mixing: Mixing::Over, is_lit: false };
            compiled.made.insert(recipe, Some(compiled.build(gpu, layouts, recipe)?));
        }
        Ok(compiled)
    }

    fn build(&self, gpu: &Gpu, layouts: &Layouts, recipe: Recipe) -> Result<wgpu::RenderPipeline> {
        let effect = recipe.program.is_for_effects().then_some(&layouts.effect);
        let module = match effect {
            Some(_) => self
                .effects_module
                .get_or_init(|| compile(gpu, &format!("{}\n{EFFECTS_SHADER}", self.wgsl)))
                .clone(),
            None => Ok(self.module.clone()),
        };
        let build =
            |module| recipe.describe(layouts, effect, |desc| gpu.catch(|device| desc.build(device, &module)));
        module.and_then(build).map_err(|error| {
            error
                .in_file(SHADER_PATH)
                .with_fix("keep the entry points and bindings of the engine's own shader")
        })
    }
}

pub(crate) struct Pipelines {
    gpu: Gpu,
    layouts: Layouts,
    /// The format for which a new shader must build before it is accepted.
    usual: PassFormat,
    shader: Compiled,
    of_materials: PipelineCache<Recipe>,
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts, wgsl: &str, usual: PassFormat) -> Result<Self> {
        let fix = "for a sprite, use a material whose shader includes \"engine/sprite_material.wgsl\"";
        let shader = Compiled::new(gpu, layouts, wgsl, usual)?;
        Ok(Self {
            gpu: gpu.clone(),
            layouts: layouts.clone(),
            usual,
            shader,
            of_materials: PipelineCache::new(fix),
        })
    }

    /// On an error, nothing changes.
    pub(crate) fn replace_shader(&mut self, wgsl: &str) -> Result<()> {
        if wgsl != self.shader.wgsl {
            self.shader = Compiled::new(&self.gpu, &self.layouts, wgsl, self.usual)?;
        }
        Ok(())
    }

    pub(crate) fn get(&mut self, recipe: Recipe, reports: &mut Reports) -> Option<wgpu::RenderPipeline> {
        if !self.shader.made.contains_key(&recipe) {
            let built = self.shader.build(&self.gpu, &self.layouts, recipe);
            self.shader.made.insert(recipe, built.map_err(|error| reports.report(error)).ok());
        }
        self.shader.made[&recipe].clone()
    }

    /// The pipeline of a material's shader, or the placeholder's if that is missing or has never built.
    pub(crate) fn of_material(
        &mut self,
        recipe: Recipe,
        shader: ShaderId,
        materials: &mut Materials,
        reports: &mut Reports,
    ) -> Option<wgpu::RenderPipeline> {
        recipe.describe(&self.layouts, Some(&materials.layout), |desc| {
            let mut shaders =
                [shader, ShaderId::BROKEN_SPRITE].into_iter().filter(|&shader| shader != ShaderId::BROKEN);
            shaders.find_map(|shader| {
                self.of_materials.get((shader, recipe), desc, &mut materials.shaders, reports)
            })
        })
    }
}

fn blend_state(mixing: Mixing) -> wgpu::BlendState {
    use wgpu::BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha};
    let (src_factor, dst_factor) = match mixing {
        Mixing::Over => (One, OneMinusSrcAlpha),
        Mixing::Add => (One, One),
        Mixing::Multiply => (Dst, OneMinusSrcAlpha),
        Mixing::Screen => (One, OneMinusSrc),
    };
    let color = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    // What is added covers nothing.
    let kept = wgpu::BlendComponent { src_factor: wgpu::BlendFactor::Zero, ..color };
    wgpu::BlendState { color, alpha: if mixing == Mixing::Add { kept } else { wgpu::BlendComponent::OVER } }
}
