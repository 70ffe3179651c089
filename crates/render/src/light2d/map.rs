//! The light that one camera sees.

use std::ops::{Range, RangeInclusive};

use bytemuck::{Pod, Zeroable};
use wigeon_core::math::{Mat4, Rect, UVec2, Vec2, Vec3, Vec4Swizzles};
use wigeon_gpu::Gpu;

use super::pipelines::{FORMAT, Kit};
use super::{Lamp, Lighting2d};
use crate::FrameStats;
use crate::pipelines::{Bindings, bind};
use crate::shot::Shot;
use crate::stream::Uploader;

/// `View` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    clip_from_world: Mat4,
    size: Vec2,
    padding: Vec2,
}

/// A light with shadows. The numbers are those of instances.
pub(super) struct Shadowed {
    pub(super) scissor: [u32; 4],
    pub(super) lamp: u32,
    pub(super) edges: Range<u32>,
}

pub(super) struct LightMap {
    gpu: Gpu,
    /// It spans the whole target.
    pub(super) array: wgpu::TextureView,
    /// The layers of that: one, or three for normal maps.
    pub(super) textures: Vec<wgpu::TextureView>,
    pub(super) layers: RangeInclusive<i16>,
    /// The lights without shadows.
    pub(super) plain: Range<u32>,
    pub(super) shadowed: Vec<Shadowed>,
    uniform: Uniform,
    buffer: wgpu::Buffer,
    bindings: Bindings<()>,
}

impl LightMap {
    /// A map with no lights yet, made from last frame's if that is of the right shape.
    pub(super) fn reusing(
        old: Option<Self>,
        gpu: &Gpu,
        shot: &Shot,
        lighting: Lighting2d,
        has_relief: bool,
    ) -> Self {
        let size = (shot.target * lighting.resolution.min(1.0)).ceil().max(Vec2::ONE);
        let uniform = Uniform { clip_from_world: shot.clip_from_world, size, padding: Vec2::ZERO };
        let (layers, count) = (lighting.min_layer..=lighting.max_layer, if has_relief { 3 } else { 1 });
        if let Some(mut old) = old.filter(|old| (old.uniform.size, old.textures.len()) == (size, count)) {
            old.shadowed.clear();
            return Self { layers, uniform, ..old };
        }
        let array = array(gpu, size.as_uvec2().into(), count as u32, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let layer = |base_array_layer| {
            array.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        Self {
            gpu: gpu.clone(),
            textures: (0..count as u32).map(layer).collect(),
            array,
            layers,
            plain: 0..0,
            shadowed: Vec::new(),
            uniform,
            buffer: gpu.device().create_buffer(&wgpu::BufferDescriptor {
                label: Some("2D light view"),
                size: size_of::<Uniform>() as u64,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }),
            bindings: Bindings::default(),
        }
    }

    /// A box around the pixels that `lamp` may light, as x, y, width and height.
    pub(super) fn pixels_of(&self, lamp: &Lamp) -> Option<[u32; 4]> {
        let (Rect { min, max }, Uniform { clip_from_world, size, .. }) = (lamp.bounds(), self.uniform);
        let corners = [min, min.with_x(max.x), min.with_y(max.y), max]
            .map(|corner| clip_from_world * corner.extend(lamp.position.z).extend(1.0));
        let pixels = match corners.iter().filter(|corner| corner.w > 0.0).count() {
            0 => return None,
            4 => Rect::around(corners.map(|clip| (clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size))?,
            _ => Rect { min: Vec2::ZERO, max: size },
        };
        let [min, max]: [UVec2; 2] =
            [pixels.min.floor(), pixels.max.ceil()].map(|corner| corner.min(size).as_uvec2());
        min.cmplt(max).all().then(|| [min.x, min.y, max.x - min.x, max.y - min.y])
    }

    pub(super) fn draw(
        &mut self,
        ambient: Vec3,
        kit: &Kit<'_>,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
        stats: &mut FrameStats,
    ) {
        uploader.write_buffer(encoder, &self.buffer, bytemuck::bytes_of(&self.uniform));
        self.bindings.refresh((), |()| bind(&self.gpu, kit.layout, [self.buffer.as_entire_binding()]));
        let attachments = [0, 1, 2].map(|index| {
            let [r, g, b] = if index == 0 { ambient.to_array().map(f64::from) } else { [0.0; 3] };
            let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 0.0 });
            let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
            let view = self.textures.get(index)?;
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("2D lights"),
            color_attachments: &attachments[..self.textures.len()],
            ..Default::default()
        });
        let Some(instances) = kit.instances else { return };
        pass.set_bind_group(0, self.bindings.get(), &[]);
        pass.set_vertex_buffer(0, instances.slice(..));
        let mut draw = |pass: &mut wgpu::RenderPass<'_>, pipeline, vertices, instances: Range<u32>| {
            if !instances.is_empty() {
                pass.set_pipeline(pipeline);
                pass.draw(0..vertices, instances);
                stats.state_changes += 1;
                stats.draw_calls += 1;
            }
        };
        let [shadow, limit, shine] = kit.pipelines;
        draw(&mut pass, shine, 4, self.plain.clone());
        for &Shadowed { scissor: [x, y, width, height], lamp, ref edges } in &self.shadowed {
            pass.set_scissor_rect(x, y, width, height);
            if !edges.is_empty() {
                draw(&mut pass, shadow, 5, edges.clone());
                draw(&mut pass, limit, 4, lamp..lamp + 1);
            }
            draw(&mut pass, shine, 4, lamp..lamp + 1);
        }
    }
}

pub(super) fn array(
    gpu: &Gpu,
    [width, height]: [u32; 2],
    layers: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: Some("2D light"),
        // OpenGL takes a texture of one layer for a plain 2D texture.
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers.max(2) },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
