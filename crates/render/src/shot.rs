//! One look at one sorted stream.

use std::ops::RangeInclusive;

use wigeon_core::math::{Mat4, UVec2, Vec2, Vec3, Vec4};
use wigeon_core::{Color, Entity};

use crate::View;

/// A shot of this frame.
#[derive(Clone, Copy)]
pub(crate) struct ShotId {
    pub(crate) index: usize,
    pub(crate) order: usize,
}

pub(crate) struct Shot {
    /// Towards the viewer, in the world. `None` looks at the screen's stage.
    pub(crate) depth_axis: Option<Vec3>,
    pub(crate) camera: Option<Entity>,
    pub(crate) layers: RangeInclusive<i16>,
    /// The size of the whole target, in pixels.
    pub(crate) target: Vec2,
    /// As x, y, width and height.
    pub(crate) scissor: [u32; 4],
    pub(crate) clear_color: Color,
    pub(crate) clip_from_world: Mat4,
    pub(crate) has_perspective: bool,
    pub(crate) pixel_snap: bool,
    pub(crate) eye: Vec3,
    /// The camera's right and up, of unit length.
    pub(crate) facing: [Vec3; 2],
    /// From the middle of the view to a corner, at a distance of one metre if there is perspective.
    radius: f32,
}

impl Shot {
    /// `None` if the view is off the screen.
    pub(crate) fn of_camera(view: &View, camera: Option<Entity>) -> Option<Self> {
        let (axes, clip_from_world) = (view.world_from_camera.linear(), view.clip_from_world());
        let mut eye = view.world_from_camera.translation();
        if view.snaps() {
            // Parallax must follow the camera as it is snapped, or far layers would shiver.
            let drawn = (clip_from_world * eye.extend(1.0)).truncate().truncate();
            let slip = (drawn * Vec2::new(1.0, -1.0) + 1.0) * view.screen / 2.0 - view.area.center();
            eye -= axes * Vec3::new(slip.x, -slip.y, 0.0) / view.zoom;
        }
        let scale = axes.x_axis.length().max(axes.y_axis.length());
        Some(Self {
            depth_axis: Some(view.depth_axis()),
            camera,
            layers: view.camera.min_layer..=view.camera.max_layer,
            target: view.screen,
            scissor: view.scissor()?,
            clear_color: view.camera.clear_color,
            clip_from_world,
            has_perspective: view.has_perspective(),
            pixel_snap: view.snaps(),
            eye,
            facing: [axes.x_axis, axes.y_axis].map(Vec3::normalize_or_zero),
            radius: scale * view.area.size().length() / (2.0 * view.zoom),
        })
    }

    pub(crate) fn of_screen([width, height]: [u32; 2]) -> Self {
        let target = UVec2::new(width, height).as_vec2();
        let (x, y) = (Vec4::X * 2.0 / target.x, Vec4::Y * -2.0 / target.y);
        Self {
            depth_axis: None,
            camera: None,
            layers: i16::MIN..=i16::MAX,
            target,
            scissor: [0, 0, width, height],
            clear_color: Color::TRANSPARENT,
            clip_from_world: Mat4::from_cols(x, y, Vec4::ZERO, Vec4::new(-1.0, 1.0, 0.5, 1.0)),
            has_perspective: false,
            pixel_snap: false,
            eye: Vec3::ZERO,
            facing: [Vec3::X, Vec3::NEG_Y],
            radius: 0.0,
        }
    }

    /// How far to the side of its eye a camera that looks along Z sees, in the plane at `z`.
    pub(crate) fn reach_at(&self, z: f32) -> f32 {
        if self.has_perspective { self.radius * (self.eye.z - z).abs() } else { self.radius }
    }
}
