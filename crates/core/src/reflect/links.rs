//! References are names in a file and live things in a world. Links translate between the two.

use std::any::Any;

use crate::{Entity, Error, Result};

/// What a value's references mean while it is read or written. By default they mean nothing.
pub trait Links {
    /// The entity that a file calls `id`.
    fn entity(&self, id: &str) -> Result<Entity> {
        Err(Error::new(format_args!("there is no entity `{id}` to refer to here")).with_fix("use null"))
    }

    /// What the file being written calls `entity`. With `None`, the reference is written as `null`.
    fn entity_id(&self, _entity: Entity) -> Option<String> {
        None
    }

    /// The store in which [`AssetField`](super::AssetField)s find their assets.
    fn assets(&self) -> Option<&dyn Any> {
        None
    }
}

/// For data outside any world: it has no entities, and its asset references are only paths.
#[derive(Clone, Copy, Debug)]
pub struct NoLinks;

impl Links for NoLinks {}

/// Calls entities by their bits, which is exact within one world. It holds the store of assets, if any.
pub struct ExactLinks<'a>(pub Option<&'a dyn Any>);

impl Links for ExactLinks<'_> {
    fn entity(&self, id: &str) -> Result<Entity> {
        id.parse().map(Entity::from_bits).or_else(|_| NoLinks.entity(id))
    }

    fn entity_id(&self, entity: Entity) -> Option<String> {
        Some(entity.to_bits().to_string())
    }

    fn assets(&self) -> Option<&dyn Any> {
        self.0
    }
}
