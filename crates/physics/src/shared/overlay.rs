//! Draws what Rapier holds: shapes, contacts and joints.

use wigeon_core::math::Vec3;
use wigeon_core::{Color, Entity};
use wigeon_scene::World;

use super::dimension::lift;
use super::dimension::shape::outline;
use super::frames::split;
use super::parry::shape::TypedShape;
use super::shapes::{self, Stretch};
use super::space::{Space, tagged_entity};
use super::{Collider, Vector, rapier};
use crate::overlay::{self, DebugLine};

/// The length of a contact's normal, and the width of a cross, in metres.
const MARK: f32 = 0.2;

struct Pen<'a> {
    out: &'a mut Vec<DebugLine>,
    color: Color,
    /// In 2D, lines are as deep as this.
    beside: Vec3,
}

impl<'a> Pen<'a> {
    fn new(out: &'a mut Vec<DebugLine>, color: Color, world: &World, near: Entity) -> Self {
        Self { out, color, beside: world.pose(near).unwrap_or_default().translation() }
    }

    fn line(&mut self, from: Vector, to: Vector) {
        self.out.push(DebugLine {
            from: lift(from, self.beside),
            to: lift(to, self.beside),
            color: self.color,
        });
    }

    fn cross(&mut self, center: Vector, width: f32) {
        Vector::AXES
            .into_iter()
            .for_each(|axis| self.line(center - axis * width / 2.0, center + axis * width / 2.0));
    }
}

fn edges(shape: &dyn super::parry::shape::Shape, mut line: impl FnMut(Vector, Vector)) {
    match shape.as_typed_shape() {
        TypedShape::Polyline(path) => path.segments().for_each(|edge| line(edge.a, edge.b)),
        TypedShape::TriMesh(mesh) => {
            mesh.triangles().flat_map(|triangle| triangle.edges()).for_each(|edge| line(edge.a, edge.b));
        }
        other => outline(other, &mut line),
    }
}

impl Collider {
    /// Its edges in its entity's own space, for a tool to draw. A shape made from a model or tiles gives none.
    #[doc(hidden)]
    pub fn outline(&self, mut line: impl FnMut(Vec3, Vec3)) {
        if let Ok(shape) = shapes::build(&self.shape, Stretch::NONE, None) {
            let place = |point: Vector| lift(point + self.offset, Vec3::ZERO);
            edges(&*shape.0, |from, to| line(place(from), place(to)));
        }
    }
}

impl Space {
    pub(super) fn draw(&self, world: &World, blend: f32, out: &mut Vec<DebugLine>) {
        let rapier::PhysicsWorld { bodies, colliders, narrow_phase, impulse_joints, .. } = &self.rapier;
        for (_, collider) in colliders.iter() {
            let entity = tagged_entity(collider.user_data);
            let Some(component) = world.get::<Collider>(entity) else { continue };
            // Where the entity is drawn, which is up to a step behind Rapier.
            let (pose, _) = split(&world.poses().blended(entity, blend), component.offset);
            let mut pen = Pen::new(out, self.color(collider), world, entity);
            edges(collider.shape(), |from, to| pen.line(pose * from, pose * to));
        }

        for pair in narrow_phase.contact_pairs() {
            let Some(first) = colliders.get(pair.collider1) else { continue };
            let mut pen = Pen::new(out, overlay::CONTACT, world, tagged_entity(first.user_data));
            for manifold in pair.solver_manifolds().iter().map(|manifold| &manifold.data) {
                for contact in &manifold.solver_contacts {
                    let (point, _) = manifold.solver_contact_world_points(contact, bodies);
                    pen.line(point - manifold.normal * MARK / 2.0, point + manifold.normal * MARK / 2.0);
                    pen.cross(point, MARK / 3.0);
                }
            }
        }

        for (key, link) in &self.joints {
            let Some(joint) = link.handle.and_then(|handle| impulse_joints.get(handle)) else { continue };
            let ends = [(joint.body1(), joint.data.local_frame1), (joint.body2(), joint.data.local_frame2)];
            let mut pen = Pen::new(out, overlay::JOINT, world, key.0);
            let [from, to] = ends.map(|(body, frame)| {
                let anchor = bodies[body].position() * frame.translation;
                pen.cross(anchor, MARK);
                if body != self.ground {
                    pen.line(bodies[body].translation(), anchor);
                }
                anchor
            });
            pen.line(from, to);
        }
    }

    fn color(&self, collider: &rapier::Collider) -> Color {
        match collider.parent().map(|body| &self.rapier.bodies[body]) {
            _ if collider.is_sensor() => overlay::SENSOR,
            Some(body) if body.is_kinematic() => overlay::KINEMATIC,
            Some(body) if body.is_dynamic() && body.is_sleeping() => overlay::ASLEEP,
            Some(body) if body.is_dynamic() => overlay::DYNAMIC,
            _ => overlay::STATIC,
        }
    }
}
