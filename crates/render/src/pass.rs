//! Records a shot's quads into a render pass.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::util::DeviceExt;
use wigeon_core::math::{Mat4, Vec2, Vec4};
use wigeon_gpu::Gpu;
use wigeon_model::BlendMode;

use crate::FrameStats;
use crate::light2d::Lights;
use crate::materials::Materials;
use crate::paint::Painter;
use crate::particles::EffectStage;
use crate::pipelines::{Bindings, Layouts, PassFormat, bind};
use crate::recipes::{Pipelines, Program, Recipe};
use crate::shot::Shot;
use crate::stream::{Mixing, Need, Order, Shading, Uploader, premultiplied};

/// Bounds the index buffer. Longer batches take several draws.
const MOST_QUADS_IN_A_DRAW: u32 = 1 << 17;

/// `View` in the shader, padded to the largest alignment that a GPU may ask of a uniform.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
struct Uniform {
    clip_from_world: Mat4,
    clear_color: [f32; 4],
    eye_right_and_up: [Vec4; 3],
    half_target: Vec2,
    pixel_snap: u32,
    time: f32,
    padding: [u32; 28],
}

/// What every draw of a shot has bound.
pub(crate) struct Shared {
    gpu: Gpu,
    /// What `uniform_buffer` holds, by shot.
    uniforms: Vec<Uniform>,
    uniform_buffer: wgpu::Buffer,
    bilinear: wgpu::Sampler,
    views: Vec<Bindings<(wgpu::Buffer, [wgpu::TextureView; 3])>>,
    indices: wgpu::Buffer,
}

impl Shared {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let bilinear =
            wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        Self {
            gpu: gpu.clone(),
            uniforms: Vec::new(),
            uniform_buffer: uniform_buffer(gpu, 2),
            bilinear: gpu.device().create_sampler(&bilinear),
            views: Vec::new(),
            indices: quad_indices(gpu, 1024),
        }
    }

    /// Makes room for a batch of `count` quads.
    pub(crate) fn hold_quads(&mut self, count: u32) {
        let count = count.min(MOST_QUADS_IN_A_DRAW);
        if u64::from(count) * size_of::<[u32; 6]>() as u64 > self.indices.size() {
            self.indices = quad_indices(&self.gpu, count.next_power_of_two());
        }
    }

    pub(crate) fn send_views(
        &mut self,
        shots: &[Shot],
        time: f32,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let uniforms = shots.iter().map(|shot| Uniform {
            clip_from_world: shot.clip_from_world,
            clear_color: premultiplied(shot.clear_color),
            eye_right_and_up: [shot.eye, shot.facing[0], shot.facing[1]].map(|vector| vector.extend(0.0)),
            half_target: shot.target / 2.0,
            pixel_snap: shot.pixel_snap.into(),
            time,
            ..Uniform::zeroed()
        });
        if !shots.is_empty() && !uniforms.clone().eq(self.uniforms.iter().copied()) {
            self.uniforms.clear();
            self.uniforms.extend(uniforms);
            if size_of_val(&*self.uniforms) as u64 > self.uniform_buffer.size() {
                self.uniform_buffer = uniform_buffer(&self.gpu, self.uniforms.len().next_power_of_two());
            }
            uploader.write_buffer(encoder, &self.uniform_buffer, bytemuck::cast_slice(&self.uniforms));
        }
    }

    pub(crate) fn bind_views(&mut self, layouts: &Layouts, painter: &Painter, lights: &Lights) {
        use wgpu::BindingResource::{Buffer, Sampler, TextureView};
        self.views.resize_with(self.uniforms.len(), Bindings::default);
        for (shot, bindings) in self.views.iter_mut().enumerate() {
            let textures = [painter.textures.pages(), painter.glyphs.pages(), lights.maps(shot)];
            bindings.refresh(
                (self.uniform_buffer.clone(), textures.map(Clone::clone)),
                |(buffer, textures)| {
                    let size = size_of::<Uniform>() as u64;
                    let view = wgpu::BufferBinding {
                        buffer,
                        offset: shot as u64 * size,
                        size: wgpu::BufferSize::new(size),
                    };
                    let [images, glyphs, light] = textures.each_ref().map(TextureView);
                    let resources = [Buffer(view), images, glyphs, Sampler(&self.bilinear), light];
                    bind(&self.gpu, &layouts.view, resources)
                },
            );
        }
    }

    pub(crate) fn begin(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        index: usize,
        shot: &Shot,
        stats: &mut FrameStats,
    ) {
        let [x, y, width, height] = shot.scissor;
        pass.set_scissor_rect(x, y, width, height);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_bind_group(0, self.views[index].get(), &[]);
        stats.state_changes += 1;
    }
}

/// What a [`Recorder`] has set so far.
#[derive(Default)]
pub(crate) struct Bound {
    /// With the handle index of its material.
    recipe: Option<(Recipe, Option<u32>)>,
    has_stream: bool,
    /// The handle indices of the texture and the normal map.
    slots: Option<[Option<u32>; 2]>,
}

/// Sets only what differs from one draw to the next, and counts what it set.
pub(crate) struct Recorder<'a, 'pass> {
    pub(crate) pass: &'a mut wgpu::RenderPass<'pass>,
    pub(crate) format: PassFormat,
    pub(crate) shot: &'a Shot,
    pub(crate) order: &'a Order,
    pub(crate) effects: &'a EffectStage,
    pub(crate) painter: &'a mut Painter,
    pub(crate) pipelines: &'a mut Pipelines,
    pub(crate) materials: &'a mut Materials,
    pub(crate) stats: &'a mut FrameStats,
    pub(crate) bound: Bound,
}

impl Recorder<'_, '_> {
    pub(crate) fn clear(&mut self) {
        if self.get_ready(Program::Clear, Need::PAGES, false) {
            self.pass.draw(0..3, 0..1);
            self.stats.draw_calls += 1;
        }
    }

    pub(crate) fn draw(&mut self, places: Range<u32>, is_lit: bool) {
        for batch in self.order.batches(places) {
            let program = match batch.need.shading {
                Shading::Effect(item) => {
                    self.draw_effect(item, batch.need, is_lit);
                    continue;
                }
                _ if batch.need.material.is_some() => Program::Material,
                Shading::Paged if !self.shot.has_perspective => Program::Paged,
                Shading::Slotted => Program::Slotted,
                _ => Program::Mixed,
            };
            if self.get_ready(program, batch.need, is_lit) {
                self.draw_quads(batch.places);
            }
        }
    }

    fn draw_effect(&mut self, item: u32, need: Need, is_lit: bool) {
        let Some((draw, group)) = self.effects.draw(item) else { return };
        for (program, quads) in draw.coats {
            if quads > 0 && self.get_ready(program, need, is_lit && draw.is_lit) {
                self.pass.set_bind_group(3, group, &[draw.offset]);
                self.stats.state_changes += 1;
                self.draw_quads(0..quads);
            }
        }
    }

    fn draw_quads(&mut self, places: Range<u32>) {
        for first in places.clone().step_by(MOST_QUADS_IN_A_DRAW as usize) {
            let count = (places.end - first).min(MOST_QUADS_IN_A_DRAW);
            self.pass.draw_indexed(0..count * 6, 0, first..first + 1);
            self.stats.draw_calls += 1;
            self.stats.quads += count;
        }
    }

    fn use_recipe(&mut self, mut recipe: Recipe, material: Option<u32>) -> Option<()> {
        let reports = &mut self.painter.reports;
        let pipeline = if let Some(index) = material {
            let material = self.materials.get(index)?;
            if material.blend == BlendMode::Add {
                (recipe.mixing, recipe.is_lit) = (Mixing::Add, false);
            }
            self.pass.set_bind_group(3, &material.bind_group, &[]);
            self.stats.state_changes += 1;
            self.pipelines.of_material(recipe, material.shader, self.materials, reports)?
        } else {
            self.pipelines.get(recipe, reports)?
        };
        self.pass.set_pipeline(&pipeline);
        self.stats.state_changes += 1;
        Some(())
    }

    /// False if the pipeline does not build, or the material is on its way.
    fn get_ready(&mut self, program: Program, need: Need, is_lit: bool) -> bool {
        // What multiplies or screens the picture finds it lit already.
        let is_lit = is_lit && need.mixing == Mixing::Over;
        let recipe = Recipe { format: self.format, program, mixing: need.mixing, is_lit };
        if self.bound.recipe != Some((recipe, need.material)) {
            self.bound.recipe = self.use_recipe(recipe, need.material).map(|()| (recipe, need.material));
        }
        if self.bound.recipe.is_none() {
            return false;
        }
        if !std::mem::replace(&mut self.bound.has_stream, true) {
            self.pass.set_bind_group(1, self.order.bind_group(), &[]);
            self.stats.state_changes += 1;
        }
        // Something must be in the slots, but unless the draw reads them, anything will do.
        let slots = [need.slot, need.normal_map.filter(|_| is_lit)];
        if self.bound.slots.is_none_or(|bound| slots != [None; 2] && bound != slots) {
            self.pass.set_bind_group(2, self.painter.textures.slots(slots), &[]);
            self.bound.slots = Some(slots);
            self.stats.state_changes += 1;
        }
        true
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
