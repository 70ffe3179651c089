//! A world with one emitter.

use wigeon_core::Entity;
use wigeon_core::math::Vec3;
use wigeon_particles::{Birth, Effects, Particles, Puff};
use wigeon_scene::{Transform, World};

/// A power of two, so that times add up exactly.
pub(crate) const STEP: f32 = 1.0 / 64.0;

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) effects: Effects,
    pub(crate) entity: Entity,
}

impl Stage {
    pub(crate) fn new(particles: Particles) -> Self {
        let mut world = World::new();
        let entity = world.spawn((particles,));
        Self { world, effects: Effects::default(), entity }
    }

    pub(crate) fn run(&mut self, steps: u32) -> &mut Self {
        (0..steps).for_each(|_| self.step(STEP, |_| {}));
        self
    }

    pub(crate) fn step(&mut self, seconds: f32, act: impl FnOnce(&mut World)) {
        self.world.begin_step();
        act(&mut self.world);
        self.world.update_poses();
        self.effects.step(&mut self.world, seconds);
    }

    pub(crate) fn step_to(&mut self, position: Vec3) {
        let entity = self.entity;
        self.step(STEP, |world| world.get_mut::<Transform>(entity).unwrap().position = position);
    }

    pub(crate) fn edit(&mut self, change: impl FnOnce(&mut Particles)) -> &mut Self {
        change(&mut self.world.get_mut::<Particles>(self.entity).unwrap());
        self
    }

    pub(crate) fn live(&self) -> Vec<Birth> {
        let births =
            self.effects.emitters().iter().flat_map(|emitter| emitter.puffs()).flat_map(Puff::births);
        births.filter(|birth| birth.time + f64::from(birth.lifetime) > self.effects.times()[1]).collect()
    }
}
