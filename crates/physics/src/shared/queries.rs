//! Rays, shapes and points, asked of the colliders.

use wigeon_assets::Assets;
use wigeon_assets::kinds::PhysicsSettings;
use wigeon_core::{Entity, Error, Reflect, Result, Scratch};

use super::dimension::rotation_from_degrees;
use super::parry::query::ShapeCastOptions;
use super::parry::shape::Ball;
use super::rapier::{self, ColliderHandle, Pose, QueryPipeline, Ray, SharedShape};
use super::shapes::{self, Stretch};
use super::space::{Space, tagged_body, tagged_entity};
use super::{Angular, Shape, Vector};
use crate::faults::check;
use crate::kinds::{MOST, QueryFilter};

/// A place on a collider that a query found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(rename = named!("Hit"))]
pub struct Hit {
    /// The entity with the collider.
    pub entity: Entity,
    /// The body that it is a part of, or else `entity` again.
    pub body: Entity,
    /// In the world.
    #[reflect(unit = "m")]
    pub point: Vector,
    /// The way that the surface faces there.
    pub normal: Vector,
    /// From where the query started. 0 if that was inside.
    #[reflect(unit = "m")]
    pub distance: f32,
}

/// Answers questions about the colliders. Lists come in a stable order.
///
/// A query is an error if a number is not finite, a direction is zero, a shape is faulty or a layer
/// is unknown. A direction may have any length, and a distance may be infinite.
#[derive(Clone, Copy)]
pub struct Queries<'a> {
    pub(super) space: Option<&'a Space>,
    pub(super) settings: &'a PhysicsSettings,
    pub(super) assets: Option<&'a Assets>,
}

pub(super) fn check_vector(name: &str, vector: Vector, most: f32) -> Result {
    match vector.abs().cmple(Vector::splat(most)).all() {
        true => Ok(()),
        false => Err(Error::new(format!("{name}: {vector} is out of range"))
            .with_fix(format!("use finite numbers up to {most}"))),
    }
}

pub(super) fn check_turn(name: &str, turn: Angular) -> Result {
    Ok(check(&turn).map_err(|fault| fault.within(name))?)
}

fn check_distance(distance: f32) -> Result<f32> {
    match distance >= 0.0 {
        true => Ok(distance.min(MOST)),
        false => Err(Error::new(format!("distance: {distance} is out of range")).with_fix("use 0 or more")),
    }
}

fn ray(origin: Vector, direction: Vector) -> Result<Ray> {
    check_vector("origin", origin, MOST)?;
    let unit = direction.try_normalize().ok_or_else(|| {
        Error::new(format!("direction: {direction} points nowhere")).with_fix("give it a finite length")
    })?;
    Ok(Ray::new(origin, unit))
}

fn placed(
    shape: &Shape,
    position: Vector,
    rotation: Angular,
    assets: Option<&Assets>,
) -> Result<(SharedShape, Pose)> {
    check_vector("position", position, MOST).and(check_turn("rotation", rotation))?;
    Ok((
        shapes::build(shape, Stretch::NONE, assets)?,
        Pose::from_parts(position, rotation_from_degrees(rotation)),
    ))
}

/// `fallback` is the normal for a query that started inside, where there is none.
fn hit(collider: &rapier::Collider, point: Vector, normal: Vector, fallback: Vector, distance: f32) -> Hit {
    let (entity, body) = (tagged_entity(collider.user_data), tagged_body(collider.user_data));
    Hit { entity, body, point, normal: normal.normalize_or(fallback), distance }
}

fn ray_hit(ray: &Ray, collider: &rapier::Collider, found: rapier::RayIntersection) -> Hit {
    hit(collider, ray.point_at(found.time_of_impact), found.normal, -ray.dir, found.time_of_impact)
}

fn entities<'a>(
    colliders: impl Iterator<Item = (ColliderHandle, &'a rapier::Collider)>,
) -> Scratch<Vec<Entity>> {
    let mut entities: Scratch<Vec<_>> =
        colliders.map(|(_, collider)| tagged_entity(collider.user_data)).collect();
    entities.sort_unstable();
    entities.dedup();
    entities
}

impl Queries<'_> {
    /// The first collider along a ray.
    pub fn cast_ray(
        &self,
        origin: Vector,
        direction: Vector,
        distance: f32,
        filter: &QueryFilter,
    ) -> Result<Option<Hit>> {
        let (ray, distance) = (ray(origin, direction)?, check_distance(distance)?);
        self.ask(filter, |all| {
            let (handle, found) = all.cast_ray_and_get_normal(&ray, distance, true)?;
            Some(ray_hit(&ray, &all.colliders[handle], found))
        })
    }

    /// Every collider along a ray, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: Vector,
        direction: Vector,
        distance: f32,
        filter: &QueryFilter,
    ) -> Result<Scratch<Vec<Hit>>> {
        let (ray, distance) = (ray(origin, direction)?, check_distance(distance)?);
        self.ask(filter, |all| {
            let found = all.intersect_ray(ray, distance, true);
            let mut hits: Scratch<Vec<_>> =
                found.map(|(_, collider, found)| ray_hit(&ray, collider, found)).collect();
            hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.entity.cmp(&b.entity)));
            hits
        })
    }

    /// The first collider that a shape, turned by `rotation` degrees, touches as it moves.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        origin: Vector,
        rotation: Angular,
        direction: Vector,
        distance: f32,
        filter: &QueryFilter,
    ) -> Result<Option<Hit>> {
        let (ray, (shape, pose)) = (ray(origin, direction)?, placed(shape, origin, rotation, self.assets)?);
        let options = ShapeCastOptions::with_max_time_of_impact(check_distance(distance)?);
        self.ask(filter, |all| {
            let (handle, found) = all.cast_shape(&pose, ray.dir, &*shape, options)?;
            Some(hit(&all.colliders[handle], found.witness1, found.normal1, -ray.dir, found.time_of_impact))
        })
    }

    /// The colliders that a shape, turned by `rotation` degrees, overlaps.
    pub fn overlap(
        &self,
        shape: &Shape,
        position: Vector,
        rotation: Angular,
        filter: &QueryFilter,
    ) -> Result<Scratch<Vec<Entity>>> {
        let (shape, pose) = placed(shape, position, rotation, self.assets)?;
        self.ask(filter, |all| entities(all.intersect_shape(pose, &*shape)))
    }

    /// The colliders that a point is inside.
    pub fn at_point(&self, point: Vector, filter: &QueryFilter) -> Result<Scratch<Vec<Entity>>> {
        check_vector("point", point, MOST)?;
        self.ask(filter, |all| entities(all.intersect_point(point)))
    }

    /// The nearest place on any collider within `distance` of a point.
    pub fn nearest(&self, point: Vector, distance: f32, filter: &QueryFilter) -> Result<Option<Hit>> {
        let distance = check_vector("point", point, MOST).and(check_distance(distance))?;
        self.ask(filter, |all| {
            let (handle, found) = all.project_point(point, distance, true)?;
            let away = point - found.point;
            Some(hit(&all.colliders[handle], found.point, away, Vector::Y, away.length()))
        })
    }

    /// The colliders that the last step found touching or overlapping an entity's own, or its body's.
    pub fn touching(&self, entity: Entity) -> Scratch<Vec<Entity>> {
        let Some(space) = self.space else { return Scratch::default() };
        let parts: Scratch<Vec<_>> = space
            .body(entity)
            .map_or_else(|| space.parts(entity).collect(), |body| body.colliders().iter().copied().collect());
        let (pairs, colliders) = (&space.rapier.narrow_phase, &space.rapier.colliders);
        let others = parts.iter().flat_map(|&part| {
            let contacts = pairs.contact_pairs_with(part).filter(|pair| pair.has_any_active_contact());
            let overlaps =
                pairs.intersection_pairs_with(part).filter(|pair| pair.2).map(|pair| (pair.0, pair.1));
            let both = contacts.map(|pair| (pair.collider1, pair.collider2)).chain(overlaps);
            both.map(move |(first, second)| if first == part { second } else { first })
        });
        entities(others.filter_map(|other| Some((other, colliders.get(other)?))))
    }

    /// The least and the greatest corner of the box around an entity's collider, in the world.
    pub fn bounds(&self, entity: Entity) -> Option<[Vector; 2]> {
        let space = self.space?;
        let boxes = space.parts(entity).map(|part| space.rapier.colliders[part].compute_aabb());
        boxes.map(|it| [it.mins, it.maxs]).reduce(|[a, b], [c, d]| [a.min(c), b.max(d)])
    }

    /// The body that an entity's collider is a part of.
    pub fn body_of(&self, entity: Entity) -> Option<Entity> {
        let collider = self.space?.collider(entity)?;
        collider.parent().map(|_| tagged_body(collider.user_data))
    }

    /// Where a body balances, in the world.
    pub fn center_of_mass(&self, entity: Entity) -> Option<Vector> {
        self.space?.body(entity).map(rapier::RigidBody::center_of_mass)
    }

    /// Whether the entity has a body that is asleep.
    pub fn is_sleeping(&self, entity: Entity) -> bool {
        self.space.and_then(|space| space.body(entity)).is_some_and(rapier::RigidBody::is_sleeping)
    }

    /// How far a ball gets from one point towards another before a solid collider stops it, if one does.
    /// Only those on `layers`, or with none on any, and whose entities are `wanted` count. Unlike
    /// [`cast_shape`](Self::cast_shape), it may leave what it starts in, and it allocates nothing.
    #[doc(hidden)]
    pub fn clearance(
        &self,
        radius: f32,
        [from, to]: [Vector; 2],
        layers: &[String],
        wanted: impl Fn(Entity) -> bool,
    ) -> Result<Option<f32>> {
        let (ray, ball) = (ray(from, to - from)?, Ball::new(check_distance(radius)?));
        let reach = ShapeCastOptions::with_max_time_of_impact(check_distance(from.distance(to))?);
        let options = ShapeCastOptions { stop_at_penetration: false, ..reach };
        let wanted =
            |collider: &rapier::Collider| !collider.is_sensor() && wanted(tagged_entity(collider.user_data));
        self.ask_among(layers, wanted, |all| {
            let (_, found) = all.cast_shape(&Pose::from_translation(from), ray.dir, &ball, options)?;
            Some(found.time_of_impact)
        })
    }

    fn ask<T: Default>(&self, filter: &QueryFilter, question: impl FnOnce(QueryPipeline) -> T) -> Result<T> {
        let wanted = |collider: &rapier::Collider| {
            (filter.sensors || !collider.is_sensor())
                && ![tagged_entity(collider.user_data), tagged_body(collider.user_data)]
                    .contains(&filter.ignore)
        };
        self.ask_among(&filter.layers, wanted, question)
    }

    fn ask_among<T: Default>(
        &self,
        layers: &[impl AsRef<str>],
        wanted: impl Fn(&rapier::Collider) -> bool,
        question: impl FnOnce(QueryPipeline) -> T,
    ) -> Result<T> {
        let none = if layers.is_empty() { u32::MAX } else { 0 };
        let layers = layers
            .iter()
            .try_fold(none, |mask, name| self.settings.layer_bit(name.as_ref()).map(|bit| mask | bit))?;
        let wanted = |_, collider: &rapier::Collider| {
            collider.collision_groups().memberships.bits() & layers != 0 && wanted(collider)
        };
        let filter = rapier::QueryFilter::new().predicate(&wanted);
        Ok(self
            .space
            .map(|space| question(space.rapier.query_pipeline_with_filter(filter)))
            .unwrap_or_default())
    }
}
