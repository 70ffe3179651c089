//! Between transforms, which nest and scale, and Rapier's poses, which do neither.
//!
//! A body takes its turn from the rotations above it rather than from its matrix, so that the way
//! back to a transform is exact under any scale. Whatever else the matrix does goes into the shapes.

use wigeon_core::Entity;
use wigeon_core::math::{Affine, AffineKind, Mat3, Quat, Vec3};
use wigeon_scene::{Transform, World};

use super::Vector;
use super::dimension::{flatten, flatten_matrix, lift, quat_of, rotation_of_axes, rotation_of_quat, turned};
use super::rapier::{Pose, Rotation};
use super::shapes::Stretch;
use crate::faults::Fault;
use crate::kinds::MOST;

/// An entity's parent, as a space to move in.
pub(super) struct Parent {
    pose: Affine,
    rotation: Quat,
    mirrors: bool,
}

impl Parent {
    /// None too for a parent that changes nothing, as the holder of a spawned prefab does.
    pub(super) fn of(world: &World, entity: Entity) -> Option<Self> {
        let pose = world.poses().current(world.parent(entity)?);
        if pose.translation() == Vec3::ZERO && pose.linear() == Mat3::IDENTITY {
            return None;
        }
        let (_, rotation, scale) = pose.to_parts();
        Some(Self { pose, rotation, mirrors: scale.x < 0.0 })
    }

    /// Whether a child keeps its shape as it turns.
    pub(super) fn is_even(&self) -> bool {
        self.pose.kind() != AffineKind::General
    }

    /// A turn as the mirror shows it, if there is one.
    fn reflect(&self, turn: Quat) -> Quat {
        if self.mirrors { Quat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w) } else { turn }
    }

    fn world_rotation(&self, local: Quat) -> Quat {
        self.rotation * self.reflect(local)
    }
}

/// The transform that puts a body at `pose`. What physics does not decide stays as it is in `local`.
#[inline(always)]
pub(super) fn transform_for(pose: &Pose, local: &Transform, parent: Option<&Parent>) -> Transform {
    if let Some(parent) = parent {
        return transform_under(parent, pose, local);
    }
    let (position, rotation) =
        (lift(pose.translation, local.position), turned(local.rotation, pose.rotation));
    Transform { position, rotation, ..*local }
}

fn transform_under(parent: &Parent, pose: &Pose, local: &Transform) -> Transform {
    let origin = flatten(parent.pose.transform_point(lift(Vector::ZERO, local.position)));
    let position = flatten_matrix(parent.pose.linear()).inverse() * (pose.translation - origin);
    if !position.is_finite() {
        return *local;
    }
    let rotation = turned(parent.world_rotation(local.rotation), pose.rotation);
    let rotation = parent.reflect(parent.rotation.inverse() * rotation).normalize();
    Transform { position: lift(position, local.position), rotation, ..*local }
}

pub(super) fn local_transform(world: &World, entity: Entity) -> &Transform {
    world.get(entity).expect("every entity has a transform")
}

/// Refuses an entity that is nowhere.
pub(super) fn check_place(world: &World, entity: Entity) -> Result<(), Fault> {
    let (pose, local) = (world.poses().current(entity), local_transform(world, entity));
    let is_tame = |vector: Vec3| vector.abs().cmple(Vec3::splat(MOST)).all();
    let field = match () {
        () if !local.rotation.length().is_normal() => "rotation",
        () if !(0..3).all(|axis| is_tame(pose.linear().col(axis))) => "scale",
        () if !is_tame(pose.translation()) => "position",
        () => return Ok(()),
    };
    let cause = format!("in the world it is not finite, or is beyond {MOST}");
    Err(Fault::new(&["Transform", field], cause, "mend it here or in a parent"))
}

/// Where the transforms say that a body is.
pub(super) fn body_pose(world: &World, entity: Entity) -> Pose {
    let local = local_transform(world, entity).rotation;
    let rotation = Parent::of(world, entity).map_or(local, |parent| parent.world_rotation(local));
    Pose::from_parts(flatten(world.poses().position(entity, 1.0)), rotation_of_quat(rotation.normalize()))
}

/// From an entity's own space to that of a body at or above it, or else to the world.
///
/// Made of local transforms, so that it does not waver as the body travels.
pub(super) fn relative_to(world: &World, entity: Entity, body: Option<Entity>) -> Affine {
    let Some(body) = body else { return world.poses().current(entity) };
    let unturn = Mat3::from_quat(quat_of(body_pose(world, body).rotation)).transpose();
    let stretch = unturn * world.poses().current(body).linear();
    let within_body = match stretch.abs_diff_eq(Mat3::IDENTITY, 1e-5) {
        true => Affine::IDENTITY,
        false => Affine::from_linear(stretch, Vec3::ZERO),
    };
    let between = ancestry(world, entity).take_while(|&link| link != body);
    within_body
        * between.fold(Affine::IDENTITY, |below, link| local_transform(world, link).to_affine() * below)
}

/// The entity, its parent, and so on up.
pub(super) fn ancestry(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&entity| world.parent(entity))
}

/// Splits a matrix into the pose of its point `offset`, and the rest.
pub(super) fn split(matrix: &Affine, offset: Vector) -> (Pose, Stretch) {
    let translation = flatten(matrix.transform_point(lift(offset, Vec3::ZERO)));
    if matches!(matrix.kind(), AffineKind::Identity | AffineKind::Translation) {
        return (Pose::from_translation(translation), Stretch::NONE);
    }
    let rotation = rotation_of_axes(matrix.linear());
    let stretch = Stretch(flatten_matrix(Mat3::from_quat(quat_of(rotation)).transpose() * matrix.linear()));
    (
        Pose::from_parts(translation, rotation),
        if stretch.is_like(Stretch::NONE) { Stretch::NONE } else { stretch },
    )
}

/// Whether two turns differ only by rounding.
pub(super) fn same_turn(a: Rotation, b: Rotation) -> bool {
    quat_of(a.inverse() * b).xyz().abs().max_element() < 1e-5
}

/// Whether two poses within a body differ only by rounding.
pub(super) fn same_pose(a: &Pose, b: &Pose) -> bool {
    a.translation.abs_diff_eq(b.translation, 1e-5 * (1.0 + a.translation.length()))
        && same_turn(a.rotation, b.rotation)
}
