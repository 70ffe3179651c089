//! Rapier's world, and what ties its objects to entities. This is all that a snapshot holds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use wigeon_assets::kinds::PhysicsSettings;
use wigeon_core::{Entity, Error, Result};
use wigeon_scene::World;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Vector;
use super::bodies::BodyLink;
use super::colliders::ColliderLink;
use super::dimension::flatten;
use super::frames::ancestry;
use super::joints::JointLink;
use super::rapier::{self, ColliderHandle, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use super::tiles::TileColliders;
use crate::events::{PhysicsEvent, Transition};
use crate::kinds::MOST;
use crate::table::{Table, bits};

/// Of the snapshot's layout. It seeds the checksum, with the number of dimensions.
const VERSION: u64 = 3;

/// An entity that can be a key in a snapshot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Key(#[serde(with = "bits")] pub(super) Entity);

#[derive(Serialize, Deserialize)]
pub(super) struct Space {
    pub(super) rapier: PhysicsWorld,
    /// The other end of joints to things that are not bodies.
    pub(super) ground: RigidBodyHandle,
    pub(super) bodies: Table<BodyLink>,
    pub(super) colliders: Table<ColliderLink>,
    pub(super) tiles: TileColliders,
    pub(super) joints: BTreeMap<Key, JointLink>,
    /// Bodies under other bodies, whose transforms must undo their parents' moves.
    pub(super) nested: BTreeSet<Key>,
    /// Bodies to remove in the next step. Removing one removes its joints, and Rapier cannot
    /// snapshot a change to its joints before it has stepped.
    pub(super) retired: Vec<RigidBodyHandle>,
    /// Colliders removed since the last step, which has yet to end their touches.
    pub(super) departed: Vec<(ColliderHandle, u128)>,
    /// Bodies that were given a velocity, or a force that lasts one step, since the last.
    pub(super) launched: Vec<RigidBodyHandle>,
    /// The bodies that are continuous.
    pub(super) continuous: BTreeSet<Key>,
    /// What the game has put in place of the settings' gravity.
    pub(super) gravity: Option<Vector>,
    /// For the next step to tell: what catching up has changed, and the ends of a loaded game's touches,
    /// each of which it cancels by finding the touch again.
    pub(super) inherited: Vec<Transition>,
    /// The seconds since it last looked for drifters.
    pub(super) since_patrol: f32,
    pub(super) events: Vec<PhysicsEvent>,
}

impl Default for Space {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.integration_parameters.normalized_max_linear_velocity = MOST;
        Self {
            ground: rapier.insert_body(RigidBodyBuilder::fixed()),
            rapier,
            bodies: Table::default(),
            colliders: Table::default(),
            tiles: TileColliders::default(),
            joints: BTreeMap::new(),
            nested: BTreeSet::new(),
            retired: Vec::new(),
            departed: Vec::new(),
            launched: Vec::new(),
            continuous: BTreeSet::new(),
            gravity: None,
            inherited: Vec::new(),
            since_patrol: 0.0,
            events: Vec::new(),
        }
    }
}

impl Space {
    /// The nearest body at or above an entity.
    pub(super) fn owner(&self, world: &World, entity: Entity) -> Option<(Entity, RigidBodyHandle)> {
        ancestry(world, entity).find_map(|entity| Some((entity, self.bodies.get(entity)?.handle)))
    }

    pub(super) fn body(&self, entity: Entity) -> Option<&rapier::RigidBody> {
        self.rapier.bodies.get(self.bodies.get(entity)?.handle)
    }

    /// An entity's collider, or the many of a tile map, which all have one pose.
    pub(super) fn parts(&self, entity: Entity) -> impl Iterator<Item = ColliderHandle> {
        self.colliders.get(entity).and_then(|link| link.handle).into_iter().chain(self.tiles.parts(entity))
    }

    pub(super) fn collider(&self, entity: Entity) -> Option<&rapier::Collider> {
        self.rapier.colliders.get(self.parts(entity).next()?)
    }

    /// Sets up the coming step.
    pub(super) fn tune(&mut self, settings: &PhysicsSettings) {
        self.rapier.integration_parameters.num_solver_iterations = settings.substeps.clamp(1, 64) as usize;
        let gravity = self.gravity.unwrap_or(flatten(settings.gravity));
        if gravity != self.rapier.gravity && gravity.is_finite() {
            self.rapier.gravity = gravity;
            self.rapier.wake_up_all(true);
        }
    }

    /// Lets queries find a collider where it is now, without waiting for a step.
    pub(super) fn publish(&mut self, handle: ColliderHandle) {
        let PhysicsWorld { bodies, colliders, broad_phase, integration_parameters, .. } = &mut self.rapier;
        let Some(collider) = colliders.get_mut(handle) else { return };
        if let Some((body, offset)) = collider.parent().zip(collider.position_wrt_parent().copied()) {
            collider.set_position(bodies[body].position() * offset);
        }
        let bounds = collider.compute_broad_phase_aabb(integration_parameters, bodies);
        broad_phase.set_aabb(integration_parameters, handle, bounds);
    }

    pub(super) fn publish_body(&mut self, body: RigidBodyHandle) {
        for index in 0..self.rapier.bodies[body].colliders().len() {
            self.publish(self.rapier.bodies[body].colliders()[index]);
        }
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        *out = postcard::to_extend(self, std::mem::take(out)).expect("every part of a space can be written");
        out.extend(checksum(&out[start..]));
    }

    /// Rapier trusts what it reads, so the checksum comes first.
    pub(super) fn read(bytes: &[u8]) -> Result<Self> {
        let sound = bytes.split_last_chunk().filter(|&(state, sum)| checksum(state) == *sum);
        sound.and_then(|(state, _)| postcard::from_bytes(state).ok()).ok_or_else(|| {
            Error::new("the snapshot's physics is damaged, or is from another version")
                .with_fix("take a new one")
        })
    }
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(bytes, VERSION << 8 | rapier::DIM as u64).to_le_bytes()
}

/// The user data of Rapier's objects: an entity, and the body that it is a part of.
pub(super) fn tag(entity: Entity, body: Entity) -> u128 {
    u128::from(body.to_bits()) << 64 | u128::from(entity.to_bits())
}

pub(super) fn tagged_entity(tag: u128) -> Entity {
    Entity::from_bits(tag as u64)
}

pub(super) fn tagged_body(tag: u128) -> Entity {
    Entity::from_bits((tag >> 64) as u64)
}
