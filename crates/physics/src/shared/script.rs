//! The library that scripts see.

use wigeon_core::{Entity, Result};
use wigeon_scene::api::{Api, Host};

use super::{Angular, Physics, Queries, Shape, Vector};
use crate::kinds::QueryFilter;

/// About what a query costs, in turns of a script's loop.
const QUERY_WORK: usize = 50;

/// A step sees its own changes at once. Drawing must change nothing, so it sees the last step.
fn queries<'h>(host: &'h mut Host) -> Result<Queries<'h>> {
    host.work += QUERY_WORK;
    if !host.is_stepping() {
        return host.get().map(Physics::query_last_step);
    }
    host.world_and_mut::<Physics>().map(|(world, physics)| physics.query(world))
}

pub(crate) fn register_api(api: &mut Api) {
    api.library(named!("physics"), named!("Queries, forces and gravity for Collider", " and its kin."));
    register_queries(api);
    register_forces(api);
    api.function(named!("physics", ".gravity()"), "Gravity, in m/s².", |host: &mut Host| {
        host.get().map(Physics::gravity)
    })
    .function(
        named!("physics", ".set_gravity(gravity)"),
        "Replaces the gravity of `wigeon.toml`.",
        |host: &mut Host, gravity: Vector| host.get_mut::<Physics>()?.set_gravity(gravity),
    )
    .function(
        named!("physics", ".show_overlay(shown)"),
        "Draws shapes, contacts and joints over the game, or stops.",
        |host: &mut Host, shown: bool| host.get_mut::<Physics>().map(|physics| physics.set_overlay(shown)),
    )
    .function(
        named!("physics", ".census()"),
        "How many bodies, colliders and joints there are.",
        |host: &mut Host| host.get().map(Physics::census),
    );
}

fn register_queries(api: &mut Api) {
    type Filter = Option<QueryFilter>;
    api.function(
        named!("physics", ".cast_ray(origin, direction, distance, filter)"),
        "The first collider along a ray, or nil. Without a distance it has no end.",
        |host: &mut Host, origin: Vector, direction: Vector, distance: Option<f32>, filter: Filter| {
            queries(host)?.cast_ray(
                origin,
                direction,
                distance.unwrap_or(f32::MAX),
                &filter.unwrap_or_default(),
            )
        },
    )
    .function(
        named!("physics", ".cast_ray_all(origin, direction, distance, filter)"),
        "Every collider along a ray, nearest first.",
        |host: &mut Host, origin: Vector, direction: Vector, distance: Option<f32>, filter: Filter| {
            queries(host)?.cast_ray_all(
                origin,
                direction,
                distance.unwrap_or(f32::MAX),
                &filter.unwrap_or_default(),
            )
        },
    )
    .function(
        named!("physics", ".cast_shape(shape, origin, direction, distance, filter, rotation)"),
        "The first collider that a shape touches as it moves, or nil.",
        |host: &mut Host,
         shape: Shape,
         origin: Vector,
         direction: Vector,
         distance: Option<f32>,
         filter: Filter,
         rotation: Option<Angular>| {
            let (rotation, distance) = (rotation.unwrap_or_default(), distance.unwrap_or(f32::MAX));
            queries(host)?.cast_shape(
                &shape,
                origin,
                rotation,
                direction,
                distance,
                &filter.unwrap_or_default(),
            )
        },
    )
    .function(
        named!("physics", ".overlap(shape, position, filter, rotation)"),
        "The entities whose colliders a shape overlaps.",
        |host: &mut Host, shape: Shape, position: Vector, filter: Filter, rotation: Option<Angular>| {
            queries(host)?.overlap(
                &shape,
                position,
                rotation.unwrap_or_default(),
                &filter.unwrap_or_default(),
            )
        },
    )
    .function(
        named!("physics", ".at_point(point, filter)"),
        "The entities whose colliders a point is inside.",
        |host: &mut Host, point: Vector, filter: Filter| {
            queries(host)?.at_point(point, &filter.unwrap_or_default())
        },
    )
    .function(
        named!("physics", ".nearest(point, distance, filter)"),
        "The nearest place on any collider, or nil.",
        |host: &mut Host, point: Vector, distance: Option<f32>, filter: Filter| {
            queries(host)?.nearest(point, distance.unwrap_or(f32::MAX), &filter.unwrap_or_default())
        },
    )
    .function(
        named!("physics", ".touching(entity)"),
        "The entities whose colliders touch or overlap this entity's, or its body's.",
        |host: &mut Host, entity: Entity| queries(host).map(|queries| queries.touching(entity)),
    )
    .function(
        named!("physics", ".center_of_mass(entity)"),
        "Where a body balances, in the world, or nil.",
        |host: &mut Host, entity: Entity| queries(host).map(|queries| queries.center_of_mass(entity)),
    )
    .function(
        named!("physics", ".is_sleeping(entity)"),
        "Whether a body is asleep.",
        |host: &mut Host, entity: Entity| queries(host).map(|queries| queries.is_sleeping(entity)),
    );
}

fn register_forces(api: &mut Api) {
    api.function(
        named!("physics", ".apply_impulse(entity, impulse, point)"),
        "Changes a body's velocity at once, by N·s, at its centre or at a point in the world.",
        |host: &mut Host, entity: Entity, impulse: Vector, point: Option<Vector>| {
            let (world, physics) = host.world_and_mut::<Physics>()?;
            physics.apply_impulse(world, entity, impulse, point)
        },
    )
    .function(
        named!("physics", ".apply_force(entity, force, point)"),
        "Pushes a body during the next step, by N, at its centre or at a point in the world.",
        |host: &mut Host, entity: Entity, force: Vector, point: Option<Vector>| {
            let (world, physics) = host.world_and_mut::<Physics>()?;
            physics.apply_force(world, entity, force, point)
        },
    )
    .function(
        named!("physics", ".apply_angular_impulse(entity, impulse)"),
        "Changes a body's angular velocity at once, by N·m·s.",
        |host: &mut Host, entity: Entity, impulse: Angular| {
            let (world, physics) = host.world_and_mut::<Physics>()?;
            physics.apply_angular_impulse(world, entity, impulse)
        },
    )
    .function(
        named!("physics", ".apply_torque(entity, torque)"),
        "Turns a body during the next step, by N·m.",
        |host: &mut Host, entity: Entity, torque: Angular| {
            let (world, physics) = host.world_and_mut::<Physics>()?;
            physics.apply_torque(world, entity, torque)
        },
    )
    .function(named!("physics", ".wake(entity)"), "Wakes a body.", |host: &mut Host, entity: Entity| {
        let (world, physics) = host.world_and_mut::<Physics>()?;
        physics.wake(world, entity)
    });
}
