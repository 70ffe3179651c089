//! Takes a few bodies through a step again while the rest of the world stands still, for prediction.

use wigeon_core::Entity;
use wigeon_scene::World;

use super::Character;
use super::physics::Physics;
use super::rapier::RigidBodyHandle;
use super::space::Space;
use super::step::LONGEST_STEP;
use crate::events::Transition;

impl Physics {
    /// Like [`step`](Self::step), but moves only the bodies and characters of `entities`. It sends no
    /// events: the next step tells what all its catching up has come to.
    #[doc(hidden)]
    pub fn catch_up(&mut self, world: &mut World, entities: &[Entity], seconds: f32) {
        let Some(space) = self.space.as_deref().filter(|_| seconds >= 1e-6) else { return };
        let has_body = |entity: &Entity| space.bodies.contains(*entity);
        let (characters, bodies): (Vec<_>, Vec<_>) =
            entities.iter().copied().filter(has_body).partition(|&entity| world.has::<Character>(entity));
        // Being put back counts as a jump, after which a character would not take steps or keep to slopes.
        let footing = |&entity: &Entity| {
            let stands = world.get::<Character>(entity)?.on_ground;
            Some((entity, space.bodies.get(entity)?.footing.clone().filter(|_| stands)))
        };
        let footings: Vec<_> = characters.iter().filter_map(footing).collect();
        self.sync(world, false);

        let Some(space) = self.space.as_deref_mut() else { return };
        for (entity, footing) in footings {
            space.bodies.get_mut(entity).into_iter().for_each(|link| link.footing.clone_from(&footing));
        }
        let seconds = seconds.min(LONGEST_STEP);
        let mut moved: Vec<_> = bodies.iter().filter_map(|&it| Some(space.bodies.get(it)?.handle)).collect();
        space.rapier.integration_parameters.dt = seconds;
        if !moved.is_empty() {
            space.advance_only(&moved, seconds);
        }
        space.move_characters(characters.into_iter().collect(), false, world, &mut self.faults, &mut moved);
        let settled = space.write_back(world, &moved);
        self.watch.skip_bodies(world);
        self.watch.read_poses(world, space, Some(&settled));
    }
}

impl Space {
    /// Rapier cannot step some bodies alone, so the others are put back afterwards.
    fn advance_only(&mut self, wanted: &[RigidBodyHandle], seconds: f32) {
        let others = self.rapier.islands.active_bodies().filter(|handle| !wanted.contains(handle));
        let state = |handle| {
            let body = self.rapier.bodies.get(handle)?;
            Some((handle, *body.position(), *body.next_position(), body.linvel(), body.angvel()))
        };
        let others: Vec<_> = others.filter_map(state).collect();
        for &transition in self.advance(seconds).heard.iter() {
            let undoes = |earlier: &Transition| earlier.pair() == transition.pair();
            match self.inherited.iter().position(undoes) {
                Some(at) => _ = self.inherited.remove(at),
                None => self.inherited.push(transition),
            }
        }
        for (handle, position, next, linear, angular) in others {
            let Some(body) = self.rapier.bodies.get_mut(handle) else { continue };
            body.set_position(position, false);
            body.set_next_kinematic_position(next);
            body.set_linvel(linear, false);
            body.set_angvel(angular, false);
        }
    }
}
