//! One step of one character: collide and slide, with slopes, steps and ground that moves.
//!
//! Not Rapier's controller, which knows no one-way colliders, judges a 2D slope by which way it
//! faces, and is carried only by kinematic ground and only while it presses on it.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use wigeon_core::Entity;
use wigeon_core::math::cos;

use super::colliders::is_one_way;
use super::contacts::TOP_COSINE;
use super::parry::bounding_volume::{Aabb, BoundingVolume};
use super::parry::query::{ShapeCastOptions, cast_shapes, contact};
use super::rapier::{Collider, Pose, QueryFilter, Ray, RigidBodyHandle};
use super::space::{Space, tagged_entity};
use super::{Character, Vector};
use crate::table::bits;

/// The gap that a character keeps, in metres, so that a cast along a surface does not start in it.
const SKIN: f32 = 0.01;
/// Shorter moves are rounding.
const STILL: f32 = 1e-4;
/// The cosine within which a wall is met squarely. Rounding would send it sliding round a pillar.
const HEAD_ON: f32 = 0.9995;
/// How many surfaces one move can slide along.
const SLIDES: usize = 4;

/// Where a character stood at the end of a step.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Footing {
    #[serde(with = "bits")]
    pub(super) ground: Entity,
    /// Where that collider was.
    pose: Pose,
    pub(super) point: Vector,
    pub(super) normal: Vector,
}

/// A dynamic body that was in the way, and the direction to push it in.
pub(super) struct Push(pub(super) RigidBodyHandle, pub(super) Vector);

struct Hit<'a> {
    collider: &'a Collider,
    /// How far the character can go and keep its gap. Below zero if it is too near already.
    room: f32,
    point: Vector,
    normal: Vector,
}

pub(super) struct Walk<'a> {
    space: &'a Space,
    character: &'a Character,
    body: RigidBodyHandle,
    /// Zero without gravity.
    pub(super) up: Vector,
    /// How far it has come in this step.
    pub(super) travel: Vector,
    pub(super) velocity: Vector,
    pub(super) footing: Option<Footing>,
    pub(super) on_wall: bool,
    pub(super) on_ceiling: bool,
    pub(super) pushes: SmallVec<[Push; 8]>,
}

impl<'a> Walk<'a> {
    pub(super) fn take(
        space: &'a Space,
        character: &'a Character,
        body: RigidBodyHandle,
        last: Option<Footing>,
    ) -> Self {
        let (gravity, seconds) =
            (space.rapier.gravity * character.gravity_scale, space.rapier.integration_parameters.dt);
        let mut walk = Self {
            space,
            character,
            body,
            up: -gravity.normalize_or_zero(),
            travel: Vector::ZERO,
            velocity: character.velocity,
            footing: None,
            on_wall: false,
            on_ceiling: false,
            pushes: SmallVec::new(),
        };
        let last = last.and_then(|footing| walk.ride(footing));
        walk.step_clear();

        let rise = character.velocity.dot(walk.up);
        let standing = last.filter(|_| rise <= STILL);
        let floor = walk.go_along((character.velocity - walk.up * rise) * seconds, standing);
        walk.velocity += gravity * seconds;
        // The mean velocity, so that a jump is the same height at any tick rate.
        walk.go_up(walk.up * (rise - gravity.length() * seconds / 2.0) * seconds);
        if walk.footing.is_none() && floor.is_some() {
            walk.land_within(character.snap_distance);
        }
        if walk.footing.is_some() {
            walk.velocity -= walk.up * walk.velocity.dot(walk.up);
        }
        if walk.travel.length() < STILL && walk.velocity.length() < STILL {
            walk.travel = Vector::ZERO;
        }
        walk
    }

    pub(super) fn has_shape(&self) -> bool {
        self.solids().next().is_some()
    }

    fn solids(&self) -> impl Iterator<Item = &'a Collider> + use<'a> {
        let rapier = &self.space.rapier;
        let parts = rapier.bodies[self.body].colliders().iter().map(|&part| &rapier.colliders[part]);
        parts.filter(|part| !part.is_sensor())
    }

    /// Goes where the ground has gone. Returns the height there, unless the ground is no more.
    fn ride(&mut self, footing: Footing) -> Option<f32> {
        let ground = self.space.collider(footing.ground)?;
        // A rolling ball would throw it off.
        let point = match self.dynamic_body(ground) {
            _ if *ground.position() == footing.pose => footing.point,
            Some(_) => footing.point + ground.translation() - footing.pose.translation,
            None => ground.position() * footing.pose.inverse_transform_point(footing.point),
        };
        let is_ground = |other: &Collider| {
            std::ptr::eq(other, ground) || (other.parent().is_some() && other.parent() == ground.parent())
        };
        let mut rest = point - footing.point;
        for _ in 0..SLIDES {
            let Some(hit) = self.advance(&mut rest, &is_ground) else { break };
            rest = rest.reject_from_normalized(hit.normal);
        }
        Some(point.dot(self.up))
    }

    /// Restores the gap to whatever has moved into it. Dynamic bodies give way by themselves.
    fn step_clear(&mut self) {
        for _ in 0..SLIDES {
            let mut deepest: Option<(f32, Vector)> = None;
            self.each_near(Vector::ZERO, &mut |solid, pose, other| {
                if self.dynamic_body(other).is_none()
                    && !is_one_way(other)
                    && let Ok(Some(touch)) =
                        contact(pose, solid.shape(), other.position(), other.shape(), SKIN / 2.0)
                    && deepest.is_none_or(|(gap, _)| touch.dist < gap)
                {
                    deepest = Some((touch.dist, touch.normal2));
                }
            });
            let Some((gap, outward)) = deepest.filter(|(_, outward)| outward.is_finite()) else { return };
            self.travel += outward * (SKIN - gap);
        }
    }

    /// Walks. `floor` is the height that it stands at; the result is the same after any steps up.
    fn go_along(&mut self, stride: Vector, mut floor: Option<f32>) -> Option<f32> {
        let mut rest = stride;
        for _ in 0..SLIDES {
            let Some(hit) = self.advance(&mut rest, &|_| false) else { break };
            rest -= self.up * rest.dot(self.up);
            if self.is_walkable(hit.normal) {
                // It keeps its pace over the ground, and climbs as much as that takes.
                rest -= self.up * rest.dot(hit.normal) / self.up.dot(hit.normal);
            } else if let Some(higher) = floor.and_then(|floor| self.step_up(rest, floor)) {
                return Some(higher);
            } else {
                let wall = (hit.normal - self.up * hit.normal.dot(self.up)).normalize_or_zero();
                let back = -rest.normalize_or_zero();
                let wall = if wall.dot(back) > HEAD_ON { back } else { wall };
                rest -= wall * rest.dot(wall);
                self.on_wall = true;
                match self.dynamic_body(hit.collider) {
                    Some(body) => self.pushes.push(Push(body, -wall)),
                    None => self.velocity -= wall * self.velocity.dot(wall).min(0.0),
                }
            }
            if rest.dot(stride) <= 0.0 {
                break;
            }
            floor =
                floor.map(|floor| if self.is_walkable(hit.normal) { hit.point.dot(self.up) } else { floor });
        }
        floor
    }

    /// Tries going up, over and down. Returns the height of the step, if that leads onto one.
    fn step_up(&mut self, stride: Vector, floor: f32) -> Option<f32> {
        let (start, reach) = (self.travel, self.character.step_height + SKIN);
        self.advance(&mut (self.up * reach), &|_| false);
        // At least past the gap, or a slow walker would come down beside the step.
        let mut over = stride.normalize_or_zero() * stride.length().max(2.0 * SKIN);
        self.advance(&mut over, &|_| false);
        let (across, lifted) =
            ((self.travel - start).dot(stride.normalize_or_zero()), (self.travel - start).dot(self.up));
        let step = self.cast(-self.up, lifted, &|_| false).filter(|hit| {
            across > SKIN && hit.point.dot(self.up) <= floor + reach && self.footing_on(hit).is_some()
        });
        self.travel = step.as_ref().map_or(start, |hit| self.travel - self.up * hit.room);
        step.map(|hit| hit.point.dot(self.up))
    }

    /// Rises or falls, sliding off whatever is too steep to stop it.
    fn go_up(&mut self, mut rest: Vector) {
        let falls = rest.dot(self.up) < 0.0;
        for _ in 0..SLIDES {
            let Some(hit) = self.advance(&mut rest, &|_| false) else { return };
            if falls && let Some(footing) = self.footing_on(&hit) {
                self.footing = Some(footing);
                return;
            } else if !falls && self.is_walkable(-hit.normal) {
                self.on_ceiling = true;
                self.velocity -= self.up * self.velocity.dot(self.up).max(0.0);
                return;
            }
            rest = rest.reject_from_normalized(hit.normal);
        }
        // It is wedged between steep sides, and must not gather speed there.
        self.velocity -= self.up * self.velocity.dot(self.up);
    }

    fn land_within(&mut self, distance: f32) {
        if let Some(hit) = self.cast(-self.up, distance, &|_| false) {
            self.footing = self.footing_on(&hit);
            if self.footing.is_some() {
                self.travel -= self.up * hit.room.max(0.0);
            }
        }
    }

    fn is_walkable(&self, normal: Vector) -> bool {
        normal.dot(self.up) >= cos(self.character.max_slope.to_radians()) - 1e-4
    }

    fn footing_on(&self, hit: &Hit) -> Option<Footing> {
        // A round foot on an edge feels a steep slope. What counts is the surface just past the edge.
        let beyond = || {
            let inward = (self.up * hit.normal.dot(self.up) - hit.normal).try_normalize()?;
            let probe = Ray::new(hit.point + inward * SKIN + self.up * 4.0 * SKIN, -self.up);
            let found = hit.collider.shape().cast_ray_and_get_normal(
                hit.collider.position(),
                &probe,
                8.0 * SKIN,
                true,
            )?;
            (hit.normal.dot(self.up) > 0.1 && self.is_walkable(found.normal)).then_some(found.normal)
        };
        let normal = Some(hit.normal).filter(|&normal| self.is_walkable(normal)).or_else(beyond)?;
        let (ground, pose) = (tagged_entity(hit.collider.user_data), *hit.collider.position());
        Some(Footing { ground, pose, point: hit.point, normal })
    }

    /// Goes as much of `rest` as it can, and leaves the remainder there. Returns what stopped it.
    fn advance(&mut self, rest: &mut Vector, passes: &dyn Fn(&Collider) -> bool) -> Option<Hit<'a>> {
        let (direction, length) = rest.normalize_and_length();
        if length < STILL / 10.0 {
            return None;
        }
        let hit = self.cast(direction, length, passes);
        let gone =
            direction * hit.as_ref().map_or(length, |hit| if hit.room < STILL { 0.0 } else { hit.room });
        self.travel += gone;
        *rest -= gone;
        hit
    }

    /// The first thing that it would come too near to, within `length`.
    fn cast(&self, direction: Vector, length: f32, passes: &dyn Fn(&Collider) -> bool) -> Option<Hit<'a>> {
        let reach = length + 4.0 * SKIN;
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(reach)
        };
        let mut first: Option<Hit> = None;
        self.each_near(direction * reach, &mut |solid, pose, other| {
            let found = cast_shapes(
                other.position(),
                Vector::ZERO,
                other.shape(),
                pose,
                direction,
                solid.shape(),
                options,
            );
            let Some(found) = found.ok().flatten().filter(|_| !passes(other)) else { return };
            let normal = other.rotation() * found.normal1;
            let closing = -normal.dot(direction);
            let on_top =
                found.time_of_impact > 0.0 && found.normal1.y > TOP_COSINE && !self.character.drop_through;
            // A grazing approach would have to stop far back to keep the whole gap.
            let room = found.time_of_impact - SKIN / closing.max(0.25);
            if closing > 1e-3
                && (on_top || !is_one_way(other))
                && room <= first.as_ref().map_or(length, |hit| hit.room)
            {
                first = Some(Hit { collider: other, room, point: other.position() * found.witness1, normal });
            }
        });
        first
    }

    /// Visits each of its solids, at its pose now, with each collider that it might hit along `path`.
    fn each_near(&self, path: Vector, visit: &mut dyn FnMut(&Collider, &Pose, &'a Collider)) {
        let rapier = &self.space.rapier;
        for solid in self.solids() {
            let pose = solid.position().append_translation(self.travel);
            let bounds: Aabb = solid.shape().compute_aabb(&pose).loosened(SKIN);
            let filter =
                QueryFilter::from(solid.collision_groups()).exclude_sensors().exclude_rigid_body(self.body);
            let near = rapier.query_pipeline_with_filter(filter);
            for (other, _) in near.intersect_aabb_conservative(bounds.merged(&bounds.translated(path))) {
                visit(solid, &pose, &rapier.colliders[other]);
            }
        }
    }

    fn dynamic_body(&self, collider: &Collider) -> Option<RigidBodyHandle> {
        collider.parent().filter(|&body| self.space.rapier.bodies[body].is_dynamic())
    }
}
