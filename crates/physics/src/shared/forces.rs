//! Pushing and waking bodies. These do nothing to a body that is not dynamic, or is switched off.

use wigeon_core::{Entity, Error, Result};
use wigeon_scene::World;

use super::frames::ancestry;
use super::queries::{check_turn, check_vector};
use super::write_back::write_velocity;
use super::{Angular, Physics, RigidBody, Vector, rapier};
use crate::faults::label;
use crate::kinds::MOST;

impl Physics {
    /// Changes a body's velocity at once, by newton seconds, at its centre or at a `point` in the world.
    ///
    /// # Errors
    /// Here and below, if a number is not finite, or there is no rigid body at or above the entity.
    pub fn apply_impulse(
        &mut self,
        world: &mut World,
        entity: Entity,
        impulse: Vector,
        point: Option<Vector>,
    ) -> Result {
        check_push("impulse", impulse, point)?;
        self.push(world, entity, &|body| match point {
            Some(point) => body.apply_impulse_at_point(impulse, point, true),
            None => body.apply_impulse(impulse, true),
        })
    }

    /// Pushes a body during the next step, by newtons, at its centre or at a `point` in the world.
    pub fn apply_force(
        &mut self,
        world: &mut World,
        entity: Entity,
        force: Vector,
        point: Option<Vector>,
    ) -> Result {
        check_push("force", force, point)?;
        self.push(world, entity, &|body| match point {
            Some(point) => body.add_force_at_point(force, point, true),
            None => body.add_force(force, true),
        })
    }

    /// Changes a body's angular velocity at once, by newton metre seconds.
    pub fn apply_angular_impulse(&mut self, world: &mut World, entity: Entity, impulse: Angular) -> Result {
        check_turn("impulse", impulse)?;
        self.push(world, entity, &|body| body.apply_torque_impulse(impulse, true))
    }

    /// Turns a body during the next step, by newton metres.
    pub fn apply_torque(&mut self, world: &mut World, entity: Entity, torque: Angular) -> Result {
        check_turn("torque", torque)?;
        self.push(world, entity, &|body| body.add_torque(torque, true))
    }

    /// Wakes a body. Edits, pushes and collisions do so by themselves.
    pub fn wake(&mut self, world: &mut World, entity: Entity) -> Result {
        self.push(world, entity, &|body| body.wake_up(true))
    }

    fn push(&mut self, world: &mut World, entity: Entity, push: &dyn Fn(&mut rapier::RigidBody)) -> Result {
        self.sync(world, false);
        if !ancestry(world, entity).any(|above| world.has::<RigidBody>(above)) {
            let cause =
                if world.contains(entity) { named!("it has no RigidBody") } else { "it does not exist" };
            return Err(Error::new(cause)
                .about(label(world, entity))
                .with_fix("push an entity that has a body"));
        }
        if let Some(space) = self.space.as_deref_mut()
            && let Some((owner, handle)) = space.owner(world, entity)
            && space.rapier.bodies[handle].is_dynamic()
        {
            push(&mut space.rapier.bodies[handle]);
            space.launched.push(handle);
            write_velocity(
                world.get_mut(owner).expect("only a rigid body is dynamic"),
                &space.rapier.bodies[handle],
            );
        }
        Ok(())
    }
}

fn check_push(name: &str, push: Vector, point: Option<Vector>) -> Result {
    check_vector(name, push, MOST).and(check_vector("point", point.unwrap_or_default(), MOST))
}
