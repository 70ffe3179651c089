//! The component that makes an entity exist on every machine.

use std::collections::BTreeMap;

use wigeon_core::reflect::Replicate;
use wigeon_core::{Entity, Reflect};
use wigeon_scene::World;

use crate::{NOBODY, PlayerId};

/// Makes the server send this entity to the players: its place, and the marked fields of its
/// components and scripts.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Networked {
    /// The player whose input its scripts read. Only the server can change it. Default: 0, nobody.
    pub owner: PlayerId,
    /// Where it is simulated while it has an owner. Default: `predicted`.
    pub control: Control,
    /// A player has it only while something that they own is this near. Default: 0, at any distance.
    #[reflect(range = 0.0.., unit = "m")]
    pub range: f32,
    /// How often it is sent, beside the others, when not all fit in the bandwidth. Default: 1.
    #[reflect(range = 0.001..=1000.0)]
    pub priority: f32,
    /// A longer move between two updates is shown as a jump. Default: 5.
    #[reflect(positive, unit = "m")]
    pub jump_distance: f32,
    /// More fields to replicate, such as `Sprite.color`, and other options for marked ones. Default: none.
    pub fields: BTreeMap<String, Replicate>,
}

/// Where an owned entity's `update` and physics run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Control {
    /// On the server, and ahead of it on the owner's machine, which corrects itself when the two differ.
    #[default]
    Predicted,
    /// On the server alone, so the owner sees their input a round trip later.
    Server,
    /// On the owner's machine alone. The server takes its word for the transform.
    Owner,
}

impl Default for Networked {
    fn default() -> Self {
        Self::owned_by(NOBODY)
    }
}

impl Networked {
    /// The defaults, with this owner.
    pub fn owned_by(owner: PlayerId) -> Self {
        let (control, fields) = Default::default();
        Self { owner, control, range: 0.0, priority: 1.0, jump_distance: 5.0, fields }
    }

    /// The nearest networked entity at or above `entity`.
    pub fn nearest(world: &World, entity: Entity) -> Option<(Entity, &Self)> {
        ancestry(world, entity).find_map(|entity| Some((entity, world.get(entity)?)))
    }

    /// Who owns the nearest networked entity at or above `entity`.
    pub(crate) fn owner_of(world: &World, entity: Entity) -> PlayerId {
        Self::nearest(world, entity).map_or(NOBODY, |(_, networked)| networked.owner)
    }
}

/// The entity, its parent, and so on.
pub(crate) fn ancestry(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&entity| world.parent(entity))
}
