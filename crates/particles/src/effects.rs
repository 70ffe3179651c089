//! All particles and trails that are in flight.

use wigeon_core::{Entity, Reflect};
use wigeon_scene::{Component, World};

use crate::{Emitter, Particles, Ribbon, Trail};

/// The end of a step, and how long that was.
#[derive(Clone, Copy, Debug, Default, Reflect)]
pub(crate) struct Moment {
    pub(crate) clock: f64,
    pub(crate) seconds: f32,
}

impl Moment {
    pub(crate) fn before(self) -> f64 {
        self.clock - f64::from(self.seconds)
    }
}

/// What [`Particles`] and [`Trail`]s have left in the world. It is kept apart from the components, so
/// that a snapshot holds it but a saved scene or game does not.
#[derive(Clone, Debug, Default, Reflect)]
pub struct Effects {
    now: Moment,
    /// Both in order of entity index.
    emitters: Vec<Emitter>,
    ribbons: Vec<Ribbon>,
}

impl Effects {
    /// Lets `seconds` pass. Call it after [`World::update_poses`].
    pub fn step(&mut self, world: &mut World, seconds: f32) {
        self.now = Moment { clock: self.now.clock + f64::from(seconds), seconds };
        let now = self.now;
        keep_one_each(
            &mut self.ribbons,
            world,
            |ribbon| ribbon.entity,
            |entity, _: &Trail| Ribbon::new(entity),
        );
        for ribbon in &mut self.ribbons {
            if let Some(trail) = world.get(ribbon.entity) {
                ribbon.step(trail, [0.0, 1.0].map(|blend| world.poses().blended(ribbon.entity, blend)), now);
            }
        }

        let new_emitter = |entity, particles: &Particles| {
            let by_age = || u64::MAX - world.spawn_order(entity).unwrap_or(0);
            Emitter::new(entity, particles.seed.map_or_else(by_age, u64::from))
        };
        keep_one_each(&mut self.emitters, world, |emitter| emitter.entity, new_emitter);
        for emitter in &mut self.emitters {
            let entity = emitter.entity;
            let Some(particles) = world.get::<Particles>(entity) else { continue };
            let (from, pose) = (world.poses().position(entity, 0.0), world.poses().current(entity));
            let goes_on = emitter.step(particles, from, pose, now);
            let has_started = particles.despawn && (particles.has_started || emitter.has_started());
            if has_started && !goes_on && emitter.is_empty(now.clock) {
                world.despawn(entity);
            } else if (particles.emitting, particles.pending, particles.has_started)
                != (goes_on, 0, has_started)
                && let Some(mut particles) = world.get_mut::<Particles>(entity)
            {
                (particles.emitting, particles.pending, particles.has_started) = (goes_on, 0, has_started);
            }
        }
    }

    /// The clock at the step before, and at this one.
    pub fn times(&self) -> [f64; 2] {
        [self.now.before(), self.now.clock]
    }

    /// One for each enabled entity that had [`Particles`] at the latest step.
    pub fn emitters(&self) -> &[Emitter] {
        &self.emitters
    }

    /// One for each enabled entity that had a [`Trail`] at the latest step.
    pub fn ribbons(&self) -> &[Ribbon] {
        &self.ribbons
    }
}

/// Leaves `states` with one for each enabled entity that has a `T`, in order of index.
fn keep_one_each<T: Component, State>(
    states: &mut Vec<State>,
    world: &World,
    owner: impl Fn(&State) -> Entity,
    new: impl Fn(Entity, &T) -> State,
) {
    states.retain(|state| world.has::<T>(owner(state)) && world.is_active(owner(state)));
    let (kept, index) = (states.len(), |state: &State| owner(state).index());
    for (entity, component) in world.read::<(Entity, &T)>() {
        if states[..kept].binary_search_by_key(&entity.index(), index).is_err() {
            states.push(new(entity, component));
        }
    }
    if states.len() > kept {
        states.sort_unstable_by_key(index);
    }
}

/// Removes the first `spent` once they are half of all, so that each element is seldom moved.
pub(crate) fn forget<T>(queue: &mut Vec<T>, spent: &mut usize) {
    if *spent * 2 >= queue.len() {
        queue.drain(..std::mem::take(spent));
    }
}
