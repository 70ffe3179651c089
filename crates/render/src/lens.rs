//! A camera as 3D drawing sees it, and what its shaders are told.

use bytemuck::{Pod, Zeroable};
use wigeon_core::math::{Mat3, Mat4, Vec2, Vec3, Vec4};
use wigeon_gpu::Gpu;

use crate::meshes::Eye;
use crate::pipelines::{Bindings, bind, layout};
use crate::resources::buffer;
use crate::stream::Uploader;
use crate::{FrameStats, PostProcess, View};

pub(crate) struct Lens {
    pub(crate) eye: Eye,
    /// Of unit length, as the picture's x and y run.
    pub(crate) right: Vec3,
    pub(crate) down: Vec3,
    pub(crate) near: f32,
    pub(crate) far: f32,
    /// In pixels: the picture, and the point that the camera looks straight at.
    pub(crate) size: Vec2,
    center: Vec2,
    /// With depth reversed.
    pub(crate) clip_from_world: Mat4,
    depth_curve: Vec2,
}

impl Lens {
    pub(crate) fn new(view: &View) -> Self {
        let (axes, camera, has_perspective) =
            (view.world_from_camera.linear(), &view.camera, view.has_perspective());
        let (position, forward) = (view.world_from_camera.translation(), -axes.z_axis.normalize());
        let scale = axes.z_axis.length();
        let (near, far) = (camera.near * scale, camera.far.max(camera.near * 1.001) * scale);
        let mut rows = view.clip_from_world().transpose();
        let depth = forward.extend(-forward.dot(position));
        let depth_curve = match has_perspective {
            true => Vec2::new(near * far, -near) / (far - near),
            false => Vec2::new(-0.5 / far, 0.5),
        };
        rows.z_axis = match has_perspective {
            true => (Vec4::W * depth_curve.x + depth * depth_curve.y) / scale,
            false => depth * depth_curve.x + Vec4::W * depth_curve.y,
        };
        let zoom = if has_perspective { view.zoom } else { view.zoom / axes.y_axis.length() };
        Self {
            eye: Eye {
                position,
                forward,
                zoom,
                has_perspective,
                layers: camera.min_layer..=camera.max_layer,
            },
            right: axes.x_axis.normalize(),
            down: -axes.y_axis.normalize(),
            near,
            far,
            size: view.screen,
            center: view.area.center(),
            clip_from_world: rows.transpose(),
            depth_curve,
        }
    }

    /// How far right of, below and ahead of the camera `point` is.
    pub(crate) fn seen(&self, point: Vec3) -> Vec3 {
        let offset = point - self.eye.position;
        Vec3::new(offset.dot(self.right), offset.dot(self.down), offset.dot(self.eye.forward))
    }

    pub(crate) fn to_pixel(&self, seen: Vec3) -> Vec2 {
        self.center + seen.truncate() * (self.eye.zoom / if self.eye.has_perspective { seen.z } else { 1.0 })
    }

    /// From the middle of the view to its farthest corner, at one metre if there is perspective.
    pub(crate) fn radius(&self) -> f32 {
        self.center.abs().max((self.size - self.center).abs()).length() / self.eye.zoom
    }

    /// Its part of what shaders are told. Lighting adds the rest.
    pub(crate) fn uniform(&self, effects: &PostProcess, time: f32) -> ViewUniform {
        // Parallel rays would all see one point of the sky, so it is shown as a wide lens would see it.
        let zoom = if self.eye.has_perspective { self.eye.zoom } else { self.size.y };
        let (half, shift) = (self.size / 2.0 / zoom, (self.size / 2.0 - self.center) / zoom);
        let middle = self.eye.forward + self.right * shift.x + self.down * shift.y;
        let rays = Mat3::from_cols(self.right * half.x, self.down * -half.y, middle);
        ViewUniform {
            clip_from_world: self.clip_from_world,
            ray_from_clip: [rays.x_axis, rays.y_axis, rays.z_axis].map(|axis| axis.extend(0.0)),
            position: self.eye.position,
            time,
            forward: self.eye.forward,
            has_perspective: self.eye.has_perspective.into(),
            size: self.size,
            depth_curve: self.depth_curve,
            exposure: effects.exposure,
            tone_mapping: effects.tone_mapping as u32,
            bloom: effects.bloom,
            bloom_threshold: effects.bloom_threshold,
            ..ViewUniform::zeroed()
        }
    }
}

/// `View` in `engine/view.wgsl`, padded to the largest alignment that a GPU may ask of a uniform.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ViewUniform {
    pub(crate) clip_from_world: Mat4,
    ray_from_clip: [Vec4; 3],
    position: Vec3,
    time: f32,
    forward: Vec3,
    has_perspective: u32,
    size: Vec2,
    depth_curve: Vec2,
    pub(crate) light: LightUniform,
    exposure: f32,
    tone_mapping: u32,
    bloom: f32,
    bloom_threshold: f32,
    padding: [u32; 36],
}

const _: () = assert!(size_of::<ViewUniform>() == 512);

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct LightUniform {
    pub(crate) to_sun: Vec3,
    pub(crate) cascade_count: u32,
    pub(crate) sun_color: Vec3,
    pub(crate) first_cascade: u32,
    pub(crate) cascades: [Vec4; 4],
    pub(crate) zenith: Vec3,
    pub(crate) ambient: f32,
    pub(crate) horizon: Vec3,
    pub(crate) sky_intensity: f32,
    pub(crate) ground: Vec3,
    pub(crate) sky_maps: u32,
    pub(crate) fog_color: Vec3,
    pub(crate) fog_density: f32,
    pub(crate) fog_start: f32,
    pub(crate) sky_turn: f32,
    pub(crate) first_cluster: u32,
    pub(crate) light_count: u32,
    pub(crate) slicing: Vec2,
    pub(crate) shadow_texel: Vec2,
}

/// One of a frame's [`Views`].
#[derive(Clone, Copy)]
pub(crate) struct ViewId(u32);

/// The uniforms of all of a frame's cameras and shadow maps, in one buffer.
pub(crate) struct Views {
    gpu: Gpu,
    pub(crate) layout: wgpu::BindGroupLayout,
    uniforms: Vec<ViewUniform>,
    buffer: wgpu::Buffer,
    bindings: Bindings<wgpu::Buffer>,
}

impl Views {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let ty = wgpu::BufferBindingType::Uniform;
        let uniform = wgpu::BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size: None };
        Self {
            gpu: gpu.clone(),
            layout: layout(gpu, "3D view", &[(wgpu::ShaderStages::VERTEX_FRAGMENT, uniform)]),
            uniforms: Vec::new(),
            buffer: Self::buffer(gpu, 8),
            bindings: Bindings::default(),
        }
    }

    fn buffer(gpu: &Gpu, views: usize) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        buffer(gpu, "3D views", usage, (views * size_of::<ViewUniform>()) as u64)
    }

    pub(crate) fn add(&mut self, uniform: ViewUniform) -> ViewId {
        self.uniforms.push(uniform);
        ViewId(((self.uniforms.len() - 1) * size_of::<ViewUniform>()) as u32)
    }

    /// Sends the views that were added since it was last called.
    pub(crate) fn flush(&mut self, uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder) {
        if size_of_val(&self.uniforms[..]) as u64 > self.buffer.size() {
            self.buffer = Self::buffer(&self.gpu, self.uniforms.len().next_power_of_two());
        }
        uploader.write_in_pieces(encoder, &self.buffer, bytemuck::cast_slice(&self.uniforms));
        self.uniforms.clear();
        self.bindings.refresh(self.buffer.clone(), |buffer| {
            let size = wgpu::BufferSize::new(size_of::<ViewUniform>() as u64);
            bind(
                &self.gpu,
                &self.layout,
                [wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })],
            )
        });
    }

    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass<'_>, view: ViewId, stats: &mut FrameStats) {
        pass.set_bind_group(0, self.bindings.get(), &[view.0]);
        stats.state_changes += 1;
    }
}
