use wigeon::prelude::*;

/// Carries things past the duck.
#[derive(Clone, Default, Reflect)]
pub struct River {
    /// How fast it flows.
    #[reflect(unit = "m/s")]
    pub current: f32,
    /// The prefabs to throw in.
    pub things: Vec<Handle<Scene>>,
}

/// What a thing in the river is.
#[derive(Clone, Copy, Default, Reflect)]
pub enum Floating {
    #[default]
    Bread,
    Rock,
}

pub fn flow(tick: &mut Tick) -> wigeon::Result {
    let Some(river) = tick.world.read::<&River>().next().cloned() else { return Ok(()) };
    if river.current > 0.0
        && tick.time.count.is_multiple_of(27)
        && let Some(thing) = tick.rng.pick(&river.things)
    {
        let place = Transform::from_xyz(12.0, tick.rng.range(-2.8..2.8), 0.0);
        tick.world.spawn_prefab(tick.assets, thing, place)?;
    }

    let mut gone = Vec::new();
    for (entity, mut transform, _) in tick.world.query::<(Entity, &mut Transform, &Floating)>() {
        transform.position.x -= river.current * tick.seconds;
        if transform.position.x < -24.0 {
            gone.push(entity);
        }
    }
    gone.into_iter().for_each(|entity| remove(tick.world, entity));
    Ok(())
}

/// Despawns a thing, and the entity that `spawn_prefab` made to hold it.
pub fn remove(world: &mut World, thing: Entity) {
    world.despawn(world.parent(thing).unwrap_or(thing));
}
