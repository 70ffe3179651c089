//! Keeps a camera on a target.

use wigeon_core::math::{Affine, EulerRot, FloatExt, Quat, Rect, Vec2, Vec3, Vec3Swizzles, atan2, exp};
use wigeon_core::{Entity, Reflect};
use wigeon_scene::{Transform, World};

/// However near a wall is, the camera stays this far from what it faces, in metres.
const NEAREST: f32 = 0.05;

/// How a camera keeps its place beside its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum FollowMode {
    /// For 2D: it moves along X and Y, and keeps its Z.
    #[default]
    Flat,
    /// For 3D: `offset` is along the world's axes.
    Fixed,
    /// For 3D: `offset` turns about Y with the target.
    Behind,
    /// For 3D: `offset` turns about `look_at` by `yaw` and `pitch`.
    Orbit,
}

/// How a following camera keeps walls from coming between it and its target.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct AvoidWalls {
    /// The room that it keeps from them. Keep it above the camera's `near`. Default: 0.3.
    #[reflect(range = 0.01..=100.0, unit = "m")]
    pub radius: f32,
    /// The physics layers that are walls. Default: none, which means all.
    pub layers: Vec<String>,
    /// The time in which it goes about two thirds of the way back out. Default: 0.4.
    #[reflect(range = 0.0.., unit = "s")]
    pub ease_out: f32,
    /// Pulled in nearer than this, it rises by the difference and looks down. Default: 0.
    #[reflect(range = 0.0.., unit = "m")]
    pub rise_within: f32,
}

impl Default for AvoidWalls {
    fn default() -> Self {
        Self { radius: 0.3, layers: Vec::new(), ease_out: 0.4, rise_within: 0.0 }
    }
}

/// What a rig has to ask of drawing and physics, which this crate cannot name.
pub trait Surroundings {
    /// The part of the plane z = 0 that a camera's entity sees now.
    fn seen(&self, world: &World, camera: Entity) -> Option<Rect>;

    /// How far a camera that follows `target` gets along `line` before a wall stops it, if one does.
    fn clearance(&self, world: &World, target: Entity, walls: &AvoidWalls, line: [Vec3; 2]) -> Option<f32>;
}

/// Moves the entity after a target, at the end of each step.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct CameraFollow {
    /// With none, the camera stays where it is put, within `bounds`.
    pub target: Entity,
    /// Default: `flat`.
    pub mode: FollowMode,
    /// From the target to the camera.
    #[reflect(unit = "m")]
    pub offset: Vec3,
    /// The width and height of a box in which the target moves without moving the camera. In 3D it
    /// is as deep as it is wide. Default: none.
    #[reflect(range = 0.0.., unit = "m")]
    pub dead_zone: Vec2,
    /// The time in which it makes up about two thirds of the way. 0 is rigid. Default: 0.15.
    #[reflect(range = 0.0.., unit = "s")]
    pub smoothing: f32,
    /// In 2D, the part of the plane z = 0 that the view stays within. In 3D, the X and Z that the
    /// camera itself stays within. Default: none.
    #[reflect(unit = "m")]
    pub bounds: Option<Rect>,
    /// Turns the camera to face this point, measured from the target. Default: it does not turn.
    #[reflect(unit = "m")]
    pub look_at: Option<Vec3>,
    /// With `orbit`, how far `offset` is turned anticlockwise, seen from above. Default: 0.
    #[reflect(unit = "°")]
    pub yaw: f32,
    /// With `orbit`, how far `offset` is raised. Default: 0.
    #[reflect(unit = "°")]
    pub pitch: f32,
    /// The least and the most `pitch`. Default: -30, 70.
    #[reflect(range = -89.0..=89.0, unit = "°")]
    pub pitch_limits: [f32; 2],
    /// In 3D, pulls the camera in when a wall would hide the target. Default: it does not.
    pub avoid_walls: Option<AvoidWalls>,
    /// Set it to cut straight to the target, as after a teleport. It clears itself. Default: true.
    pub snap: bool,
    /// Where the camera would be without its orbit and the walls. The engine keeps it.
    pub rest: Option<Vec3>,
    /// The share of its distance that the walls leave it. The engine keeps it.
    pub reach: f32,
}

impl Default for CameraFollow {
    fn default() -> Self {
        Self::new(Entity::NONE)
    }
}

impl CameraFollow {
    /// Follows `target` in 2D.
    pub fn new(target: Entity) -> Self {
        let (mode, offset, dead_zone) = Default::default();
        Self {
            target,
            mode,
            offset,
            dead_zone,
            smoothing: 0.15,
            bounds: None,
            look_at: None,
            yaw: 0.0,
            pitch: 0.0,
            pitch_limits: [-30.0, 70.0],
            avoid_walls: None,
            snap: true,
            rest: None,
            reach: 1.0,
        }
    }

    /// Turns an orbiting camera by degrees: to the right, and to look further down.
    pub fn orbit(&mut self, right: f32, down: f32) {
        self.yaw = (self.yaw - right + 180.0).rem_euclid(360.0) - 180.0;
        self.pitch = self.limited(self.pitch + down);
    }

    fn limited(&self, pitch: f32) -> f32 {
        pitch.max(self.pitch_limits[0]).min(self.pitch_limits[1])
    }

    /// Moves every following camera on by `seconds`. With none, cuts are shown but remain to be made.
    #[doc(hidden)]
    pub fn step_all(world: &mut World, seconds: Option<f32>, surroundings: &impl Surroundings) {
        let mut last = None;
        // There are few, and finding each in turn needs no list.
        while let Some(camera) = world.read::<Entity>().with::<Self>().filter(|&it| Some(it) > last).min() {
            last = Some(camera);
            world.update_poses();
            let rig = world.get::<Self>(camera).expect("it was found by this");
            let (position, facing, next) = rig.aim(world, camera, seconds, surroundings);
            let flat_bounds = rig.bounds.filter(|_| rig.mode == FollowMode::Flat);
            let (cuts, has_changed) = (rig.snap && world.contains(rig.target), next != (rig.rest, rig.reach));
            place(world, camera, position, facing);
            if let Some(bounds) = flat_bounds {
                // What it sees is known only once it is in place.
                world.update_poses();
                let view =
                    surroundings.seen(world, camera).unwrap_or(Rect::new(position.xy(), position.xy()));
                place(world, camera, position + confine(view, bounds).extend(0.0), facing);
            }
            if cuts {
                world.teleport(camera);
            }
            if let Some(mut rig) = world.get_mut::<Self>(camera).filter(|_| cuts || has_changed) {
                (rig.rest, rig.reach) = next;
                rig.snap &= !cuts || seconds.is_none();
            }
        }
    }

    /// Where the camera goes, the point that it faces, and its next `rest` and `reach`.
    fn aim(
        &self,
        world: &World,
        camera: Entity,
        seconds: Option<f32>,
        surroundings: &impl Surroundings,
    ) -> (Vec3, Option<Vec3>, (Option<Vec3>, f32)) {
        let (now, target) = (world.poses().current(camera).translation(), world.pose(self.target));
        let (orbits, is_flat) = (self.mode == FollowMode::Orbit, self.mode == FollowMode::Flat);
        let within_bounds = |position: Vec3| match self.bounds.filter(|_| !is_flat) {
            Some(bounds) => {
                position + confine(Rect::new(position.xz(), position.xz()), bounds).extend(0.0).xzy()
            }
            None => position,
        };
        let Some(target) = target else { return (within_bounds(now), None, (None, 1.0)) };
        let pivot = self.look_at.unwrap_or_default();
        let eye = target.translation() + pivot;
        let facing = (orbits || self.look_at.is_some()).then_some(eye);

        let mut rest = self.next_position(self.rest.unwrap_or(now), target, seconds);
        let wanted = if orbits {
            let (yaw, pitch) = (self.yaw.to_radians(), self.limited(self.pitch).to_radians());
            let arm = self.offset - pivot;
            within_bounds(rest - arm + Quat::from_euler(EulerRot::YXZ, yaw, -pitch, 0.0) * arm)
        } else {
            rest = within_bounds(rest);
            rest
        };
        let rest = Some(rest).filter(|rest| rest.is_finite());
        let length = eye.distance(wanted);
        let Some(walls) = self.avoid_walls.as_ref().filter(|_| !is_flat && length > NEAREST) else {
            return (wanted, facing, (rest.filter(|_| orbits), 1.0));
        };
        let free_share = |to: Vec3| {
            let free = surroundings.clearance(world, self.target, walls, [eye, to]);
            free.map_or(1.0, |free| free.max(NEAREST) / eye.distance(to))
        };
        let free = free_share(wanted);
        let reach =
            if self.snap { free } else { free.min(self.reach.lerp(free, eased(seconds, walls.ease_out))) };
        let mut position = eye.lerp(wanted, reach);
        let rise = walls.rise_within.min(length) - length * reach;
        if rise > 0.0 {
            position.y += rise;
            position = eye.lerp(position, free_share(position));
        }
        (position, facing, (rest, reach))
    }

    fn next_position(&self, now: Vec3, target: Affine, seconds: Option<f32>) -> Vec3 {
        let back = target.transform_vector(Vec3::Z);
        let goal = match self.mode {
            FollowMode::Flat => (target.translation() + self.offset).with_z(now.z),
            FollowMode::Fixed | FollowMode::Orbit => target.translation() + self.offset,
            FollowMode::Behind => {
                target.translation() + Quat::from_rotation_y(atan2(back.x, back.z)) * self.offset
            }
        };
        let slack = self.dead_zone.extend(self.dead_zone.x).abs() / 2.0;
        let nearest = now.max(goal - slack).min(goal + slack);
        match eased(seconds, self.smoothing) {
            _ if self.snap => goal,
            1.0 => nearest,
            share => now + (nearest - now) * share,
        }
    }
}

/// The share of the way that is made up in `seconds`, if about two thirds are in `smoothing`.
fn eased(seconds: Option<f32>, smoothing: f32) -> f32 {
    seconds.map_or(0.0, |seconds| if smoothing > 0.0 { 1.0 - exp(-seconds / smoothing) } else { 1.0 })
}

/// The least move that brings `view` within `bounds`. One that is too large for them is centred on them.
fn confine(view: Rect, bounds: Rect) -> Vec2 {
    let bounds = Rect::new(bounds.min, bounds.max);
    let room = ((bounds.size() - view.size()) / 2.0).max(Vec2::ZERO);
    view.center().max(bounds.center() - room).min(bounds.center() + room) - view.center()
}

/// Puts an entity at a place in the world, upright and facing a point if one is given.
fn place(world: &mut World, entity: Entity, position: Vec3, facing: Option<Vec3>) {
    let parent = world.parent(entity).and_then(|parent| world.pose(parent)).unwrap_or_default();
    let (Some(inverse), Some(mut transform)) = (parent.inverse(), world.get_mut::<Transform>(entity)) else {
        return;
    };
    let mut placed = Transform { position: inverse.transform_point(position), ..*transform };
    if let Some(way) = facing.and_then(|point| (point - position).try_normalize()) {
        let (yaw, pitch) = (atan2(-way.x, -way.z), atan2(way.y, way.xz().length()));
        placed.rotation = inverse.to_parts().1 * Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
    }
    if placed != *transform && placed.position.is_finite() {
        *transform = placed;
    }
}
