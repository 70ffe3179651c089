//! Moves the characters, after Rapier has moved everything that they stand on or walk into.

use wigeon_core::{Entity, Reflect, Scratch};
use wigeon_scene::World;

use super::rapier::RigidBodyHandle;
use super::space::Space;
use super::walk::{Footing, Push, Walk};
use super::{Character, Collider, Vector};
use crate::faults::{Fault, Faults};
use crate::kinds::{BodyKind, LARGEST};

impl Space {
    /// Adds the bodies that it moves or pushes to `moved`. Only if `is_felt` does it push and press any.
    pub(super) fn move_characters(
        &mut self,
        mut characters: Scratch<Vec<Entity>>,
        is_felt: bool,
        world: &mut World,
        faults: &mut Faults,
        moved: &mut Vec<RigidBodyHandle>,
    ) {
        characters.sort_unstable();
        for &entity in characters.iter() {
            // A faulty one has been made static, and a remote one animated.
            let Some(link) = self.bodies.get(entity).filter(|link| link.kind() == BodyKind::Kinematic) else {
                continue;
            };
            let (body, before) =
                (link.handle, world.get::<Character>(entity).expect("it was found by this").clone());
            let walk = Walk::take(self, &before, body, link.footing.as_deref().copied());
            if !walk.has_shape() {
                let is_solid = |part| world.get::<Collider>(part).is_some_and(|collider| !collider.sensor);
                if !world.subtree(entity).any(is_solid) {
                    let fix = named!("give it, or a child, a Collider", " that is not a sensor");
                    faults.report(
                        world,
                        entity,
                        Fault::new(&[Character::type_info().name], "it has no shape", fix),
                    );
                }
                continue;
            }

            let Walk { up, travel, velocity, footing, on_wall, on_ceiling, pushes, .. } = walk;
            let after = Character {
                velocity: velocity.clamp_length_max(LARGEST / 2.0),
                on_ground: footing.is_some(),
                on_wall,
                on_ceiling,
                ground: footing.map_or(Entity::NONE, |footing| footing.ground),
                ground_normal: footing.map_or(Vector::ZERO, |footing| footing.normal),
                ..before
            };
            match (&mut self.bodies.get_mut(entity).expect("it was just there").footing, footing) {
                (Some(kept), Some(footing)) => **kept = footing,
                (kept, _) => *kept = footing.map(Box::new),
            }
            if let Some(footing) = footing.filter(|_| is_felt && before.weight > 0.0) {
                self.press(footing, -up * before.weight);
            }
            for Push(pushed, direction) in pushes.into_iter().filter(|_| is_felt) {
                self.push(pushed, direction, &before);
                moved.push(pushed);
            }
            if travel != Vector::ZERO {
                let own = &mut self.rapier.bodies[body];
                own.set_translation(own.translation() + travel, true);
                self.publish_body(body);
                moved.push(body);
            }
            if after != before {
                *world.get_mut::<Character>(entity).expect("it was found by this") = after;
            }
        }
    }

    /// Loads the ground during the next step, if it can give way.
    fn press(&mut self, footing: Footing, force: Vector) {
        let ground = self.collider(footing.ground).and_then(|ground| ground.parent());
        if let Some(body) = ground.filter(|&body| self.rapier.bodies[body].is_dynamic()) {
            self.rapier.bodies[body].add_force_at_point(force, footing.point, true);
            self.launched.push(body);
        }
    }

    /// Brings a body up to the character's pace, as far as the character's strength goes.
    fn push(&mut self, body: RigidBodyHandle, direction: Vector, character: &Character) {
        let most = character.push_force * self.rapier.integration_parameters.dt;
        let body = &mut self.rapier.bodies[body];
        let wanted = (character.velocity - body.linvel()).dot(direction) * body.mass();
        body.apply_impulse(direction * wanted.clamp(0.0, most), true);
    }
}
