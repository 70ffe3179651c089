//! The editor's own camera, and how the mouse and keys move it.

use egui::{Key, PointerButton, Response};
use wigeon::anim::CameraFollow;
use wigeon::math::{Aabb, Affine, Quat, Vec2, Vec3, rotation_from_degrees, rotation_to_degrees, vec2};
use wigeon::model::Model;
use wigeon::render::{Camera, Projection};
use wigeon::scene::World;

use super::Sight;

/// Degrees from the bottom of the view to its top.
const FOV: f32 = 50.0;
const DEGREES_PER_POINT: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Eye {
    /// What it looks at, and turns about.
    pub(crate) focus: Vec3,
    /// The metres that it sees from bottom to top, at the focus.
    pub(crate) height: f32,
    /// Pitch and yaw in degrees. They are kept while it is flat.
    pub(super) angles: Vec2,
    /// Looks straight along -Z, for a 2D game.
    pub(crate) is_flat: bool,
    /// Has no perspective, even when it is not flat.
    pub(super) is_parallel: bool,
}

impl Eye {
    /// Sees what the game's camera does, and some more.
    pub(super) fn for_world(world: &World) -> Self {
        let main = Camera::main(world).and_then(|it| Some((*world.get::<Camera>(it)?, world.pose(it)?)));
        let (camera, pose) = main.unwrap_or_default();
        let (position, rotation, _) = pose.to_parts();
        // A camera that follows something is wherever that is, once the game runs.
        let followed = Camera::main(world).and_then(|it| world.pose(world.get::<CameraFollow>(it)?.target));
        let (forward, angles) = (rotation * Vec3::NEG_Z, rotation_to_degrees(rotation));
        let has_depth = camera.projection == Projection::Perspective || forward.z > -0.999;
        let is_flat = !has_depth && (main.is_some() || world.read::<&Model>().next().is_none());
        let angles = vec2(-25.0, angles.y + 30.0);
        let focus = followed.map_or(position, |it| it.translation()).with_z(0.0);
        let flat = Self { focus, height: 1.0, angles, is_flat, is_parallel: false };
        let to_ground = Some(-position.y / forward.y).filter(|it| (2.0..100.0).contains(it)).unwrap_or(8.0);
        match is_flat {
            true => flat.seeing(camera.height * 1.3),
            false if main.is_none() => flat.seeing(10.0),
            false => Self { focus: position + forward * to_ground, ..flat }.seeing(to_ground * 1.5),
        }
    }

    fn seeing(self, height: f32) -> Self {
        Self { height: height.clamp(0.01, 1e5), ..self }
    }

    pub(super) fn has_perspective(&self) -> bool {
        !self.is_flat && !self.is_parallel
    }

    pub(super) fn rotation(&self) -> Quat {
        if self.is_flat { Quat::IDENTITY } else { rotation_from_degrees(self.angles.extend(0.0)) }
    }

    /// From the focus. Without perspective it sees behind itself too.
    pub(super) fn distance(&self) -> f32 {
        if self.is_flat { 0.0 } else { self.height / (2.0 * (FOV / 2.0).to_radians().tan()) }
    }

    pub(super) fn position(&self) -> Vec3 {
        self.focus + self.rotation() * Vec3::Z * self.distance()
    }

    pub(super) fn camera(&self) -> (Camera, Affine) {
        let camera =
            if self.has_perspective() { Camera::perspective(FOV) } else { Camera::orthographic(self.height) };
        let (near, far) = ((self.height / 100.0).min(1.0), (self.height * 20.0).max(1000.0));
        (Camera { near, far, ..camera }, Affine::from_parts(self.position(), self.rotation(), Vec3::ONE))
    }

    /// Brings a box into a view that is `aspect` times as wide as it is high.
    pub(super) fn frame(&mut self, bounds: Aabb, aspect: f32) {
        let size = bounds.size();
        let needed = if self.is_flat { size.y.max(size.x / aspect) } else { size.length() / aspect.min(1.0) };
        if bounds.center().is_finite() && needed.is_finite() {
            self.focus = if self.is_flat { bounds.center().with_z(0.0) } else { bounds.center() };
            *self = self.seeing(if needed > 0.0 { needed * 1.3 } else { self.height.min(8.0) });
        }
    }

    /// Looks from the end of an axis, or from its other end if it does so already.
    pub(super) fn look_from(&mut self, axis: Vec3) {
        let axis = if (self.rotation() * Vec3::Z).dot(axis) > 0.999 { -axis } else { axis };
        self.angles =
            vec2(-90.0 * axis.y, if axis.y == 0.0 { axis.x.atan2(axis.z).to_degrees() } else { 0.0 });
        self.is_parallel = true;
    }

    /// Takes this frame's input, and says whether the left button is taken for it.
    pub(super) fn steer(&mut self, response: &Response, sight: &Sight) -> bool {
        let ctx = &response.ctx;
        let (modifiers, holds_space) = ctx.input(|input| (input.modifiers, input.key_down(Key::Space)));
        let takes_left = holds_space || modifiers.alt && !self.is_flat;
        let by_left = takes_left && response.dragged_by(PointerButton::Primary);
        let flies = response.is_pointer_button_down_on() && ctx.input(|input| input.pointer.secondary_down());
        let moved = vec2(response.drag_delta().x, response.drag_delta().y);

        if flies && !self.is_flat {
            let position = self.position();
            self.turn(moved * 0.6);
            self.focus += position - self.position() + self.flight(ctx);
        } else if by_left || flies || response.dragged_by(PointerButton::Middle) {
            match self.is_flat || modifiers.shift || holds_space {
                true => {
                    self.focus +=
                        (sight.up * moved.y - sight.right * moved.x) * sight.metres_per_point(self.focus)
                }
                false => self.turn(moved),
            }
            ctx.set_cursor_icon(egui::CursorIcon::Grabbing);
        }

        let zoom = ctx.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 250.0).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            let (held, zoomed) = (sight.beside(self.focus, pointer), self.seeing(self.height / zoom));
            *self = Self { focus: held.lerp(self.focus, zoomed.height / self.height), ..zoomed };
        }
        takes_left
    }

    fn turn(&mut self, points: Vec2) {
        let pitch = (self.angles.x - points.y * DEGREES_PER_POINT).clamp(-90.0, 90.0);
        let angles = vec2(pitch, (self.angles.y - points.x * DEGREES_PER_POINT) % 360.0);
        // A view along an axis is parallel only until it is left.
        self.is_parallel &= angles == self.angles || self.angles % 90.0 != Vec2::ZERO;
        self.angles = angles;
    }

    /// How far the held keys fly it in this frame. The farther it has zoomed out, the faster.
    fn flight(&self, ctx: &egui::Context) -> Vec3 {
        let (heading, seconds, is_fast) = ctx.input(|input| {
            let axis = |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
            let ahead = self.rotation() * Vec3::new(axis(Key::A, Key::D), 0.0, axis(Key::W, Key::S));
            (ahead + Vec3::Y * axis(Key::Q, Key::E), input.stable_dt.min(0.1), input.modifiers.shift)
        });
        if heading != Vec3::ZERO {
            ctx.request_repaint();
        }
        heading.normalize_or_zero() * self.height * seconds * if is_fast { 3.0 } else { 0.8 }
    }
}
