//! What Rapier asks and tells during a step: which contacts count, and which began or ended.

use std::sync::{Mutex, PoisonError};

use wigeon_core::math::Vec3;
use wigeon_core::{Entity, Scratch};

use super::Vector;
use super::colliders::is_one_way;
use super::dimension::lift;
use super::rapier::{
    ActiveHooks, Collider, ColliderHandle, ColliderSet, CollisionEvent, ContactModificationContext,
    ContactPair, EventHandler, PairFilterContext, PhysicsHooks, RigidBodySet, SoftBodySet, SoftBodyTearEvent,
    SolverFlags,
};
use super::seams::is_arriving;
use super::space::{Space, tagged_body, tagged_entity};
use crate::events::{Touch, Transition};

/// A one-way collider's top faces within 45° of its own up.
pub(super) const TOP_COSINE: f32 = 0.7;
/// How far into a one-way collider a body may be, and still be put on top of it.
const LIP: f32 = 0.05;

impl Space {
    /// Rapier's step. Returns the touches that began or ended in it.
    pub(super) fn simulate(&mut self) -> Scratch<Vec<Transition>> {
        self.departed.sort_unstable_by_key(|(handle, _)| handle.into_raw_parts());
        let seconds = self.rapier.integration_parameters.dt;
        let rules = Rules { exemptions: self.exemptions(), seconds };
        let listener = Listener { departed: &self.departed, heard: Mutex::default() };
        self.rapier.step_with_events(&rules, &listener);
        let mut heard = listener.heard.into_inner().unwrap_or_else(PoisonError::into_inner);
        heard.retain(|transition| self.tiles.is_news(transition));
        self.departed.clear();
        heard
    }

    /// The ends that are still to come: one for each touch that has had its enter and not its exit.
    pub(super) fn open_touches(&self) -> Vec<Transition> {
        let mut departed = self.departed.clone();
        departed.sort_unstable_by_key(|(handle, _)| handle.into_raw_parts());
        let listener = Listener { departed: &departed, heard: Mutex::default() };
        let (pairs, colliders) = (&self.rapier.narrow_phase, &self.rapier.colliders);
        let contacts = pairs.contact_pairs().filter(|pair| pair.has_any_active_contact());
        let contacts = contacts.map(|pair| ([pair.collider1, pair.collider2], false));
        let overlaps = pairs.intersection_pairs().filter(|pair| pair.2).map(|pair| ([pair.0, pair.1], true));
        let ends = contacts.chain(overlaps).map(|(handles, is_sensor)| {
            let touch = listener.touch(colliders, handles, is_sensor, Impact::default());
            Transition { touch, is_sensor, started: false }
        });
        ends.chain(self.inherited.iter().copied()).collect()
    }

    /// Has Rapier ask about each pair that a collider is in. It then reuses none of their contacts.
    pub(super) fn filter_pairs_of(&mut self, collider: ColliderHandle) {
        let hooks = self.rapier.colliders[collider].active_hooks();
        if !hooks.contains(ActiveHooks::FILTER_CONTACT_PAIRS) {
            self.rapier.colliders[collider].set_active_hooks(hooks | ActiveHooks::FILTER_CONTACT_PAIRS);
        }
    }
}

pub(super) fn velocity_at(bodies: &RigidBodySet, collider: &Collider, point: Vector) -> Vector {
    collider.parent().map_or(Vector::ZERO, |body| bodies[body].velocity_at_point(point))
}

struct Rules {
    exemptions: Scratch<Vec<(Entity, (u32, u32))>>,
    seconds: f32,
}

impl Rules {
    fn is_exempt(&self, fixture: &Collider, other: &Collider) -> bool {
        let pair = other.parent().map(|body| (tagged_entity(fixture.user_data), body.into_raw_parts()));
        pair.is_some_and(|pair| self.exemptions.binary_search(&pair).is_ok())
    }

    /// Whether `other` is on its way up from under a one-way collider. The sweep of a fast body asks
    /// only about pairs, not about contacts, and would stop it.
    fn rises_through(&self, bodies: &RigidBodySet, platform: &Collider, other: &Collider) -> bool {
        if !is_one_way(platform) {
            return false;
        }
        let at = other.translation();
        let velocity = velocity_at(bodies, other, at) - velocity_at(bodies, platform, at);
        let bottom = other.shape().compute_aabb(&platform.position().inv_mul(other.position())).mins.y;
        velocity.dot(platform.rotation() * Vector::Y) > 0.0
            && bottom < platform.shape().compute_local_aabb().mins.y - LIP
    }
}

impl PhysicsHooks for Rules {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let (first, second) = (&pair.colliders[pair.collider1], &pair.colliders[pair.collider2]);
        let passes = |a, b| {
            self.is_exempt(a, b)
                || self.rises_through(pair.bodies, a, b)
                || is_arriving(pair.bodies, a, b, self.seconds)
        };
        (!passes(first, second) && !passes(second, first)).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let (bodies, colliders) = (context.bodies, context.colliders);
        let (first, second) = (&colliders[context.collider1], &colliders[context.collider2]);
        let Some(manifold) = context.rigid_mut() else { return };
        let normal = *manifold.normal;
        let was_holding = *manifold.user_data != 0;
        // It holds what has just come down on it, and from then on however deep that is pressed in.
        let holds = |platform: &Collider, other: &Collider, outward: Vector| {
            let landed = manifold.solver_contacts.iter().all(|contact| {
                let velocity = velocity_at(bodies, other, contact.anchor1)
                    - velocity_at(bodies, platform, contact.anchor1);
                contact.dist > velocity.dot(outward).min(0.0) * self.seconds - LIP
            });
            outward.dot(platform.rotation() * Vector::Y) > TOP_COSINE && (was_holding || landed)
        };
        let counts = match (is_one_way(first), is_one_way(second)) {
            (false, false) => true,
            (a, b) => (a && holds(first, second, normal)) || (b && holds(second, first, -normal)),
        };
        if !counts {
            manifold.solver_contacts.clear();
        }
        *manifold.user_data = (!manifold.solver_contacts.is_empty()).into();
    }
}

struct Listener<'a> {
    /// In order of handle.
    departed: &'a [(ColliderHandle, u128)],
    heard: Mutex<Scratch<Vec<Transition>>>,
}

impl Listener<'_> {
    fn tag(&self, colliders: &ColliderSet, handle: ColliderHandle) -> u128 {
        colliders.get(handle).map(|collider| collider.user_data).unwrap_or_else(|| {
            let found = self
                .departed
                .binary_search_by_key(&handle.into_raw_parts(), |(gone, _)| gone.into_raw_parts());
            self.departed[found.expect("every removed collider is remembered for a step")].1
        })
    }

    fn touch(
        &self,
        colliders: &ColliderSet,
        handles: [ColliderHandle; 2],
        is_sensor: bool,
        (point, normal, speed): Impact,
    ) -> Touch {
        let [first, second] = handles.map(|handle| self.tag(colliders, handle));
        let touch = Touch {
            collider: tagged_entity(first),
            body: tagged_body(first),
            other: tagged_entity(second),
            other_body: tagged_body(second),
            point: lift(point, Vec3::ZERO),
            normal: lift(normal, Vec3::ZERO),
            speed,
        };
        // A sensor comes first. One that is gone was the sensor unless the other is.
        let rank =
            |handle| colliders.get(handle).map_or(1, |collider| if collider.is_sensor() { 0 } else { 2 });
        let [own, other] = handles.map(|handle| if is_sensor { rank(handle) } else { 0 });
        if (own, touch.collider) > (other, touch.other) { touch.reversed() } else { touch }
    }
}

/// The point of first touch, the way it pushes the first collider, and the closing speed there.
type Impact = (Vector, Vector, f32);

fn impact(bodies: &RigidBodySet, colliders: &ColliderSet, pair: &ContactPair) -> Option<Impact> {
    let (manifold, contact) = pair.find_deepest_contact()?;
    let (first, second) = (&colliders[pair.collider1], &colliders[pair.collider2]);
    // Contacts are found a little early, so the point is taken on the one that moves less.
    let (on_first, on_second) = (first.position() * contact.local_p1, second.position() * contact.local_p2);
    let (own, other) = (velocity_at(bodies, first, on_first), velocity_at(bodies, second, on_second));
    let point = if own.length_squared() < other.length_squared() { on_first } else { on_second };
    Some((point, -manifold.data.normal, (own - other).dot(manifold.data.normal).max(0.0)))
}

impl EventHandler for Listener<'_> {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        pair: Option<&ContactPair>,
    ) {
        let pair = pair.filter(|_| event.started());
        let handles =
            pair.map_or([event.collider1(), event.collider2()], |pair| [pair.collider1, pair.collider2]);
        let impact = pair.and_then(|pair| impact(bodies, colliders, pair)).unwrap_or_default();
        let touch = self.touch(colliders, handles, event.sensor(), impact);
        let transition = Transition { touch, is_sensor: event.sensor(), started: event.started() };
        self.heard.lock().unwrap_or_else(PoisonError::into_inner).push(transition);
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
