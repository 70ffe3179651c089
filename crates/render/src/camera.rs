//! Cameras, and going between the screen and the world.
//!
//! Screen points are physical pixels from the top left corner of the target, as the pointer's are.

use wigeon_core::math::{Affine, Mat4, Ray, Rect, Vec2, Vec3, Vec4};
use wigeon_core::reflect::Reflect;
use wigeon_core::{Color, Entity};
use wigeon_scene::World;

use crate::{Canvas, RenderTarget};

/// How a camera flattens the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Projection {
    /// Distance does not change size.
    #[default]
    Orthographic,
    /// Farther is smaller.
    Perspective,
}

/// Shows the world from its entity, looking along -Z. A world with none is seen through the default
/// camera at the origin.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Camera {
    /// Default: orthographic.
    pub projection: Projection,
    /// How much of the world an orthographic camera sees, from bottom to top. Default: 10.
    #[reflect(unit = "m", positive)]
    pub height: f32,
    /// A perspective camera's angle from bottom to top. Default: 60.
    #[reflect(unit = "degrees", range = 0.1..=179.0)]
    pub fov: f32,
    /// The nearest that a perspective camera sees. Default: 0.1.
    #[reflect(unit = "m", positive)]
    pub near: f32,
    /// The farthest it sees. An orthographic camera sees as far behind itself too. Default: 1000.
    #[reflect(unit = "m", positive)]
    pub far: f32,
    /// Laid over the viewport first; earlier cameras show through its alpha. Default: dark slate.
    pub clear_color: Color,
    /// Cameras draw from the lowest order to the highest. Default: 0.
    pub order: i16,
    /// Its part of the screen, from (0, 0) at the top left to (1, 1). Default: all of it.
    pub viewport: Rect,
    /// The lowest layer it sees. Default: every layer.
    pub min_layer: i16,
    /// The highest layer it sees. Default: every layer.
    pub max_layer: i16,
    /// Draws an orthographic camera's sprites on whole pixels, for pixel art. Default: off.
    pub pixel_snap: bool,
    /// The width of the view over its height. Bars fill the rest of the viewport. Default: the viewport's.
    #[reflect(positive)]
    pub aspect: Option<f32>,
    /// The scale of the art, if an orthographic camera is to draw each of its pixels as a whole number
    /// of the screen's. It then sees at least `height`, and snaps. Default: none.
    #[reflect(positive)]
    pub pixels_per_metre: Option<f32>,
}

impl Default for Camera {
    fn default() -> Self {
        Self::orthographic(10.0)
    }
}

impl Camera {
    /// A 2D camera that sees `height` metres from bottom to top.
    pub fn orthographic(height: f32) -> Self {
        Self {
            projection: Projection::Orthographic,
            height,
            fov: 60.0,
            near: 0.1,
            far: 1000.0,
            clear_color: Color::hex(0x20242c),
            order: 0,
            viewport: Rect { min: Vec2::ZERO, max: Vec2::ONE },
            min_layer: i16::MIN,
            max_layer: i16::MAX,
            pixel_snap: false,
            aspect: None,
            pixels_per_metre: None,
        }
    }

    /// A camera that sees `fov` degrees from bottom to top.
    pub fn perspective(fov: f32) -> Self {
        Self { projection: Projection::Perspective, fov, ..Self::default() }
    }

    /// The enabled camera that draws first on the screen.
    pub fn main(world: &World) -> Option<Entity> {
        let cameras = world.read::<(Entity, &Self)>().without::<RenderTarget>();
        cameras.min_by_key(|&(entity, camera)| camera_rank(world, entity, camera)).map(|(entity, _)| entity)
    }
}

/// Where a camera comes among the others.
pub(crate) fn camera_rank(world: &World, entity: Entity, camera: &Camera) -> (i16, Option<u64>) {
    (camera.order, world.spawn_order(entity))
}

/// A camera at one pose on one screen: converts points between the two.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub(crate) camera: Camera,
    pub(crate) world_from_camera: Affine,
    camera_from_world: Affine,
    pub(crate) screen: Vec2,
    /// The viewport within any bars, in whole pixels. It may reach off the screen.
    pub(crate) area: Rect,
    /// Pixels to the metre, at a distance of one metre if there is perspective.
    pub(crate) zoom: f32,
}

impl View {
    /// `camera` at `pose`, on a screen of `screen` pixels. `None` if it can see nothing: its viewport
    /// is empty, or it is scaled to zero.
    pub fn new(camera: &Camera, pose: Affine, screen: Vec2) -> Option<Self> {
        let (area, zoom) = crate::framing::frame(camera, screen);
        let view = Self {
            camera: *camera,
            world_from_camera: pose,
            camera_from_world: pose.inverse()?,
            screen,
            area,
            zoom,
        };
        (area.size().min_element() > 0.0 && zoom.is_normal()).then_some(view)
    }

    /// The view of `camera` at the latest step. `None` too if the entity has no [`Camera`].
    pub fn of(world: &World, camera: Entity, screen: Vec2) -> Option<Self> {
        Self::new(world.get(camera)?, world.pose(camera)?, screen)
    }

    /// The view of the [main](Camera::main) camera at the latest step, or of the default camera if
    /// `world` has none.
    pub fn main(world: &World, screen: Vec2) -> Option<Self> {
        Camera::main(world).map_or_else(|| Self::of_default(screen), |camera| Self::of(world, camera, screen))
    }

    /// As [`main`](Self::main), but as a frame shows it: at `blend` between two steps, or where
    /// `canvas` has [put](Canvas::set_camera_pose) it.
    pub fn drawn(world: &World, canvas: &Canvas, blend: f32, screen: Vec2) -> Option<Self> {
        if let Some((camera, pose)) = &canvas.own_camera {
            return Self::new(camera, *pose, screen);
        }
        let Some(camera) = Camera::main(world) else { return Self::of_default(screen) };
        Self::new(world.get(camera)?, canvas.camera_pose(world, camera, blend), screen)
    }

    pub(crate) fn of_default(screen: Vec2) -> Option<Self> {
        Self::new(&Camera::default(), Affine::IDENTITY, screen)
    }

    /// Where a point of the world is on the screen. `None` if it is behind a perspective camera.
    pub fn to_screen(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.camera_from_world.transform_point(point);
        let distance = if self.has_perspective() { -seen.z } else { 1.0 };
        (distance > 0.0).then(|| self.area.center() + Vec2::new(seen.x, -seen.y) * (self.zoom / distance))
    }

    /// Where the ends of a line are on the screen, less any part that is behind a perspective camera.
    pub fn line_to_screen(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        const NEAREST: f32 = 0.05;
        let beyond = |point| -self.camera_from_world.transform_point(point).z - NEAREST;
        let clipped = |end: Vec3, other: Vec3| match (beyond(end), beyond(other)) {
            (own, others) if self.has_perspective() && own < 0.0 => {
                self.to_screen((others > 0.0).then(|| end.lerp(other, own / (own - others)))?)
            }
            _ => self.to_screen(end),
        };
        Some([clipped(from, to)?, clipped(to, from)?])
    }

    /// The point of the plane z = 0 that is seen at `pixel`. `None` if that plane is not seen there.
    pub fn to_world(&self, pixel: Vec2) -> Option<Vec2> {
        let ray = self.ray_from(pixel, 0.0);
        let distance = -ray.origin.z / ray.direction.z;
        (distance.is_finite() && (distance >= 0.0 || !self.has_perspective()))
            .then(|| ray.at(distance).truncate())
    }

    /// A box around the part of the plane z = 0 that is seen. `None` if the view reaches past its horizon.
    pub fn seen(&self) -> Option<Rect> {
        let Rect { min, max } = self.area;
        let [a, b, c, d] = [min, max, min.with_x(max.x), max.with_x(min.x)].map(|pixel| self.to_world(pixel));
        Rect::around([a?, b?, c?, d?])
    }

    /// The ray through everything that is seen at `pixel`, nearest first.
    pub fn ray(&self, pixel: Vec2) -> Ray {
        self.ray_from(pixel, self.camera.far)
    }

    fn ray_from(&self, pixel: Vec2, behind: f32) -> Ray {
        let across = (pixel - self.area.center()) * Vec2::new(1.0, -1.0) / self.zoom;
        let (origin, direction) = match self.camera.projection {
            Projection::Orthographic => (across.extend(behind), Vec3::NEG_Z),
            Projection::Perspective => (Vec3::ZERO, across.extend(-1.0)),
        };
        let direction = self.world_from_camera.transform_vector(direction).normalize();
        Ray { origin: self.world_from_camera.transform_point(origin), direction }
    }

    pub(crate) fn has_perspective(&self) -> bool {
        self.camera.projection == Projection::Perspective
    }

    pub(crate) fn snaps(&self) -> bool {
        (self.camera.pixel_snap || self.camera.pixels_per_metre.is_some()) && !self.has_perspective()
    }

    /// The part of the viewport that is on the screen, as x, y, width and height.
    pub(crate) fn scissor(&self) -> Option<[u32; 4]> {
        let (min, max) = (self.area.min.max(Vec2::ZERO), self.area.max.min(self.screen));
        min.cmplt(max).all().then(|| [min.x, min.y, max.x - min.x, max.y - min.y].map(|pixels| pixels as u32))
    }

    /// The same view, on a screen that is just its [`scissor`](Self::scissor).
    pub(crate) fn cropped(&self) -> Option<Self> {
        let [x, y, width, height] = self.scissor()?.map(|pixels| pixels as f32);
        let (corner, screen) = (Vec2::new(x, y), Vec2::new(width, height));
        Some(Self {
            screen,
            area: Rect { min: self.area.min - corner, max: self.area.max - corner },
            ..*self
        })
    }

    /// The direction in which things are nearer to the viewer.
    pub(crate) fn depth_axis(&self) -> Vec3 {
        let axis = self.camera_from_world.linear().row(2);
        // Exactly Z for every 2D camera, however it spins or zooms, so that they keep their order.
        if axis.x == 0.0 && axis.y == 0.0 { Vec3::Z * axis.z.signum() } else { axis }
    }

    /// To the clip space of the whole screen; the viewport is only a scissor.
    pub(crate) fn clip_from_world(&self) -> Mat4 {
        let (Camera { near, far, .. }, half) = (self.camera, self.screen / 2.0);
        let scale = self.zoom / half;
        let center = (self.area.center() / half - 1.0) * Vec2::new(1.0, -1.0);
        let (z_axis, w_axis) = if self.has_perspective() {
            let depth = far / (near - far);
            ((-center).extend(depth).extend(-1.0), Vec4::Z * (depth * near))
        } else {
            (Vec4::Z * (-0.5 / far), center.extend(0.5).extend(1.0))
        };
        let projection = Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, z_axis, w_axis);
        let mut matrix = projection * self.camera_from_world.to_mat4();
        if self.snaps() {
            // The world's origin goes on a whole pixel, so a pan never changes how corners round.
            let origin = Vec2::new(matrix.w_axis.x, matrix.w_axis.y);
            let snapped = ((origin + 1.0) * half + 0.5).floor() / half - 1.0;
            (matrix.w_axis.x, matrix.w_axis.y) = snapped.into();
        }
        matrix
    }
}
