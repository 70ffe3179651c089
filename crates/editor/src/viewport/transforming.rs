//! A drag of the gizmo: from where the pointer is to new transforms.
//!
//! Each frame works from the transforms that the drag began with, so nothing drifts, and only the
//! numbers that the drag is about are written.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Painter, Pos2};
use wigeon::data::{FieldPath, Value};
use wigeon::math::{Affine, Quat, Vec3};
use wigeon::reflect::{NoLinks, Reflect, to_value};
use wigeon::scene::{Entity, Transform};

use super::gizmo::{ARM, Gizmo, Grip, RING};
use super::scenery::Scenery;
use super::sight::round_to;
use super::{Sight, Snapping};
use crate::Workspace;

/// One entity as the drag began.
struct Subject {
    entity: Entity,
    transform: Transform,
    pose: Affine,
    parent: Affine,
}

pub(super) struct Transforming {
    pub(super) grip: Grip,
    subjects: Vec<Subject>,
    pivot: Vec3,
    axes: [Vec3; 3],
    from: Pos2,
    /// Anticlockwise on the screen, through any number of turns.
    swept: f32,
}

type Field = (Entity, FieldPath, Value);

impl Subject {
    fn field(&self, name: &str, value: &dyn Reflect) -> Field {
        (self.entity, FieldPath::from_iter(["Transform", name]), to_value(value, &NoLinks))
    }

    /// Along an axis that its parent scales to nothing, it stays where it is.
    fn moved_by(&self, shift: Vec3) -> Field {
        let along =
            |axis: Vec3| if axis == Vec3::ZERO { 0.0 } else { shift.dot(axis) / axis.length_squared() };
        let local = match self.parent.inverse() {
            Some(inverse) => inverse.transform_vector(shift),
            None => Vec3::from([0, 1, 2].map(|axis| along(self.parent.linear().col(axis)))),
        };
        let old = self.transform.position;
        let new = |axis: usize| {
            if local[axis].abs() < 1e-6 { old[axis] } else { round_to(old[axis] + local[axis], 1e-4) }
        };
        self.field("position", &Vec3::from([0, 1, 2].map(new)))
    }

    fn turned(&self, axis: Vec3, angle: f32) -> Field {
        // An axis is a plane's normal, which the transpose carries into the parent, whatever its scale.
        let linear = self.parent.linear();
        let local = (linear.transpose() * axis * linear.determinant().signum()).try_normalize();
        let local = local.unwrap_or_else(|| self.parent.to_parts().1.inverse() * axis);
        self.field("rotation", &(Quat::from_axis_angle(local, angle) * self.transform.rotation).normalize())
    }

    /// Each of its own axes takes the factor of the gizmo's axis that it lies nearest to.
    fn scaled(&self, axes: &[Vec3; 3], factors: Vec3) -> Field {
        let (rotation, old) = (self.pose.to_parts().1, self.transform.scale);
        let new = |own: usize| {
            let nearness = Vec3::from(axes.map(|axis| axis.dot(rotation * Vec3::AXES[own]).abs()));
            match (factors[nearness.max_position()], old[own]) {
                (1.0, old) => old,
                (factor, 0.0) => round_to(factor - 1.0, 1e-4),
                (factor, old) => round_to(old * factor, 1e-6),
            }
        };
        self.field("scale", &Vec3::from([0, 1, 2].map(new)))
    }
}

impl Transforming {
    pub(super) fn begin(scenery: &Scenery, gizmo: &Gizmo, grip: Grip, from: Pos2) -> Self {
        let world = scenery.world;
        let subject = |entity| {
            let parent = world.parent(entity).and_then(|it| world.pose(it)).unwrap_or_default();
            Some(Subject { entity, transform: *world.get(entity)?, pose: scenery.pose(entity), parent })
        };
        let subjects = super::movable(scenery).into_iter().filter_map(subject).collect();
        Self { grip, subjects, pivot: gizmo.pivot, axes: gizmo.axes, from, swept: 0.0 }
    }

    /// Follows the pointer, and says in a few words how far it has come.
    pub(super) fn follow(
        &mut self,
        workspace: &mut Workspace,
        sight: &Sight,
        to: Pos2,
        snap: Option<Snapping>,
    ) -> Option<String> {
        match self.grip {
            Grip::Turn(axis) => {
                let degrees = round_to(
                    self.sweep(sight, self.axes[axis], to)?.to_degrees(),
                    snap.map_or(0.1, |it| it.degrees),
                );
                workspace.set_fields("Rotate", self.turn(self.axes[axis], degrees.to_radians()));
                Some(format!("{degrees}°"))
            }
            Grip::Stretch(_) | Grip::Grow => {
                let factor = round_to(self.factor(sight, to)?, snap.map_or(0.01, |it| it.scale));
                let is_scaled = |axis| {
                    self.grip == Grip::Stretch(axis)
                        || self.grip == Grip::Grow && (axis < 2 || !sight.eye.is_flat)
                };
                let factors = Vec3::from([0, 1, 2].map(|axis| if is_scaled(axis) { factor } else { 1.0 }));
                workspace.set_fields("Scale", self.scale(factors));
                Some(format!("× {factor}"))
            }
            Grip::MoveAlong(_) | Grip::MoveAcross(_) | Grip::MoveFreely => {
                let shift =
                    self.shift(sight, to, snap.map_or(sight.precision(self.pivot), |it| it.metres))?;
                self.move_by(workspace, shift);
                let shown = &shift.to_array().map(|it| round_to(it, 1e-3).to_string())
                    [..if sight.eye.is_flat { 2 } else { 3 }];
                Some(format!("{} m", shown.join(", ")))
            }
        }
    }

    /// While turning, the wedge that has been swept.
    pub(super) fn paint(&self, painter: &Painter, sight: &Sight) {
        let Some(centre) = sight.project(self.pivot).filter(|_| matches!(self.grip, Grip::Turn(_))) else {
            return;
        };
        let (start, swept) = ((self.from - centre).angle(), self.swept % TAU);
        let rim = |step: u32| centre + egui::Vec2::angled(start - swept * step as f32 / 48.0) * ARM * RING;
        let (mut wedge, fill) = (egui::Mesh::default(), Color32::from_white_alpha(40));
        [centre].into_iter().chain((0..=48).map(rim)).for_each(|corner| wedge.colored_vertex(corner, fill));
        (1..=48).for_each(|step| wedge.add_triangle(0, step, step + 1));
        painter.add(wedge);
        painter.line(vec![rim(0), centre, rim(48)], (1.0, Color32::WHITE));
    }

    pub(super) fn move_by(&self, workspace: &mut Workspace, shift: Vec3) {
        workspace.set_fields("Move", self.subjects.iter().map(|subject| subject.moved_by(shift)));
    }

    /// Along the world's axes, the pivot lands on the grid. Along others, it moves by whole steps.
    fn shift(&self, sight: &Sight, to: Pos2, step: f32) -> Option<Vec3> {
        let across = |normal| {
            Some(sight.on_plane(self.pivot, normal, to)? - sight.on_plane(self.pivot, normal, self.from)?)
        };
        let along = |axis| {
            Some(axis * (sight.on_line(self.pivot, axis, to)? - sight.on_line(self.pivot, axis, self.from)?))
        };
        let (free, axes) = match self.grip {
            Grip::MoveAlong(axis) => (along(self.axes[axis])?, self.axes),
            Grip::MoveAcross(axis) => (across(self.axes[axis])?, self.axes),
            _ => (across(sight.back)?, Vec3::AXES),
        };
        let part = |(index, axis): (usize, Vec3)| {
            let is_free = match self.grip {
                Grip::MoveAlong(only) => index == only,
                Grip::MoveAcross(normal) => index != normal,
                _ => axis.dot(sight.back).abs() < 0.999,
            };
            let start = if axis.abs().max_element() > 0.99999 { self.pivot.dot(axis) } else { 0.0 };
            if is_free { axis * (round_to(start + free.dot(axis), step) - start) } else { Vec3::ZERO }
        };
        Some(axes.into_iter().enumerate().map(part).sum())
    }

    fn sweep(&mut self, sight: &Sight, axis: Vec3, to: Pos2) -> Option<f32> {
        let centre = sight.project(self.pivot)?;
        let angle = (self.from - centre).angle() - (to - centre).angle();
        self.swept += (angle - self.swept + PI).rem_euclid(TAU) - PI;
        Some(self.swept * axis.dot(sight.towards_viewer(self.pivot)).signum())
    }

    fn turn(&self, axis: Vec3, angle: f32) -> Vec<Field> {
        let turned = self.subjects.iter().map(|subject| subject.turned(axis, angle));
        turned.chain(self.rearranged(|arm| Quat::from_axis_angle(axis, angle) * arm)).collect()
    }

    fn factor(&self, sight: &Sight, to: Pos2) -> Option<f32> {
        let Grip::Stretch(axis) = self.grip else {
            let moved = to - self.from;
            return Some(((moved.x - moved.y) / ARM).exp2());
        };
        let reach = |at| sight.on_line(self.pivot, self.axes[axis], at);
        Some(reach(to)? / reach(self.from)?).filter(|factor| factor.is_finite())
    }

    fn scale(&self, factors: Vec3) -> Vec<Field> {
        let scaled = self.subjects.iter().map(|subject| subject.scaled(&self.axes, factors));
        let spread = |arm: Vec3| (0..3).map(|n| self.axes[n] * arm.dot(self.axes[n]) * factors[n]).sum();
        scaled.chain(self.rearranged(spread)).collect()
    }

    /// Several entities also move about their common pivot.
    fn rearranged(&self, change: impl Fn(Vec3) -> Vec3) -> impl Iterator<Item = Field> {
        self.subjects.iter().filter(|_| self.subjects.len() > 1).map(move |subject| {
            let arm = subject.pose.translation() - self.pivot;
            subject.moved_by(change(arm) - arm)
        })
    }
}
