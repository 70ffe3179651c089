//! Keeps a camera on a target.

use wigeon_core::math::{Affine, EulerRot, Quat, Rect, Vec2, Vec3, Vec3Swizzles, atan2, exp};
use wigeon_core::{Entity, Reflect};
use wigeon_scene::{Transform, World};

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
    /// Set it to cut straight to the target, as after a teleport. It clears itself. Default: true.
    pub snap: bool,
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
        Self { target, mode, offset, dead_zone, smoothing: 0.15, bounds: None, look_at: None, snap: true }
    }

    /// Moves every following camera on by `seconds`. `seen` gives the part of the plane z = 0 that a
    /// camera's entity sees now. With no `seconds`, cuts are shown but remain to be made.
    pub fn step_all(world: &mut World, seconds: Option<f32>, seen: impl Fn(&World, Entity) -> Option<Rect>) {
        let mut last = None;
        // There are few, and finding each in turn needs no list.
        while let Some(camera) = world.read::<Entity>().with::<Self>().filter(|&it| Some(it) > last).min() {
            last = Some(camera);
            world.update_poses();
            let rig = world.get::<Self>(camera).expect("it was found by this").clone();
            let target = world.pose(rig.target);
            let position = rig.next_position(world.poses().current(camera).translation(), target, seconds);
            let facing = rig.look_at.zip(target).map(|(point, target)| target.translation() + point);
            place(world, camera, position, facing);
            if let Some(bounds) = rig.bounds {
                world.update_poses();
                let view = seen(world, camera).filter(|_| rig.mode == FollowMode::Flat);
                place(world, camera, rig.confine(position, bounds, view), facing);
            }
            if rig.snap && target.is_some() {
                world.teleport(camera);
                world.get_mut::<Self>(camera).expect("it was found by this").snap = seconds.is_none();
            }
        }
    }

    fn next_position(&self, now: Vec3, target: Option<Affine>, seconds: Option<f32>) -> Vec3 {
        let Some(target) = target else { return now };
        let back = target.transform_vector(Vec3::Z);
        let goal = match self.mode {
            FollowMode::Flat => (target.translation() + self.offset).with_z(now.z),
            FollowMode::Fixed => target.translation() + self.offset,
            FollowMode::Behind => {
                target.translation() + Quat::from_rotation_y(atan2(back.x, back.z)) * self.offset
            }
        };
        let slack = self.dead_zone.extend(self.dead_zone.x).abs() / 2.0;
        let nearest = now.max(goal - slack).min(goal + slack);
        match seconds {
            _ if self.snap => goal,
            None => now,
            Some(seconds) if self.smoothing > 0.0 => {
                now + (nearest - now) * (1.0 - exp(-seconds / self.smoothing))
            }
            Some(_) => nearest,
        }
    }

    /// The nearest position within the bounds. A view that is too large for them is centred on them.
    fn confine(&self, position: Vec3, bounds: Rect, view: Option<Rect>) -> Vec3 {
        let own = if self.mode == FollowMode::Flat { position.xy() } else { position.xz() };
        let (bounds, view) = (Rect::new(bounds.min, bounds.max), view.unwrap_or(Rect::new(own, own)));
        let room = ((bounds.size() - view.size()) / 2.0).max(Vec2::ZERO);
        let shift = view.center().max(bounds.center() - room).min(bounds.center() + room) - view.center();
        position
            + if self.mode == FollowMode::Flat { shift.extend(0.0) } else { Vec3::new(shift.x, 0.0, shift.y) }
    }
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
