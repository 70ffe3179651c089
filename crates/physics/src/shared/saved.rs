//! What a saved game keeps beside the components: the gravity that the game set, and the touches
//! that it has been told of.

use wigeon_core::{Entity, Reflect};
use wigeon_scene::World;

use super::{Physics, Vector};
use crate::events::{Touch, Transition};
use crate::kinds::LARGEST;

/// What [`Physics::save`] gives.
#[derive(Clone, Debug, Default, Reflect)]
#[reflect(rename = named!("SavedPhysics"))]
pub struct SavedPhysics {
    #[reflect(range = -LARGEST..=LARGEST)]
    gravity: Option<Vector>,
    touches: Vec<SavedTouch>,
}

#[derive(Clone, Debug, Default, Reflect)]
#[reflect(rename = named!("SavedTouch"))]
struct SavedTouch {
    /// Whether the first collider is a sensor.
    sensor: bool,
    colliders: [Entity; 2],
    bodies: [Entity; 2],
}

impl Physics {
    /// What a saved game needs that the world's components do not say.
    #[doc(hidden)]
    pub fn save(&self) -> SavedPhysics {
        let Some(space) = &self.space else { return SavedPhysics::default() };
        let touches =
            space.open_touches().into_iter().map(|Transition { touch, is_sensor, .. }| SavedTouch {
                sensor: is_sensor,
                colliders: [touch.collider, touch.other],
                bodies: [touch.body, touch.other_body],
            });
        SavedPhysics { gravity: space.gravity, touches: touches.collect() }
    }

    /// Starts afresh from a world that has just been loaded. The next step does not tell again of the
    /// saved touches that it finds, and ends the others.
    #[doc(hidden)]
    pub fn load(&mut self, world: &mut World, saved: SavedPhysics) {
        self.start_from(None);
        if saved.gravity.is_none() && saved.touches.is_empty() {
            return;
        }
        // An entity that is gone still owes an exit, which must name one that no longer exists.
        let mut or_gone = |entity: Entity| {
            if !entity.is_none() {
                return entity;
            }
            let gone = world.spawn(());
            world.despawn(gone);
            gone
        };
        let space = self.space.get_or_insert_default();
        space.gravity = saved.gravity;
        for SavedTouch { sensor, colliders, bodies } in saved.touches {
            let [collider, other] = colliders.map(&mut or_gone);
            let [body, other_body] = [(bodies[0], collider), (bodies[1], other)]
                .map(|(body, part)| if body.is_none() { part } else { body });
            let touch = Touch { collider, body, other, other_body, ..Touch::default() };
            space.inherited.push(Transition { touch, is_sensor: sensor, started: false });
        }
    }
}
