//! Values and marks by entity, in plain arrays: no hashing, and one order on every run.

use serde::{Deserialize, Serialize};
use wigeon_core::{Entity, Scratch};

/// Lets serde carry an [`Entity`]: `#[serde(with = "bits")]`.
pub(crate) mod bits {
    use serde::{Deserialize, Deserializer, Serializer};
    use wigeon_core::Entity;

    pub(crate) fn serialize<S: Serializer>(entity: &Entity, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u64(entity.to_bits())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Entity, D::Error> {
        u64::deserialize(from).map(Entity::from_bits)
    }
}

#[derive(Serialize, Deserialize)]
struct Row<T>(#[serde(with = "bits")] Entity, T);

/// At most one value for each entity index.
#[derive(Serialize, Deserialize)]
pub(crate) struct Table<T>(Vec<Option<Row<T>>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Table<T> {
    pub(crate) fn get(&self, entity: Entity) -> Option<&T> {
        self.0.get(entity.index() as usize)?.as_ref().filter(|row| row.0 == entity).map(|row| &row.1)
    }

    pub(crate) fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        self.0.get_mut(entity.index() as usize)?.as_mut().filter(|row| row.0 == entity).map(|row| &mut row.1)
    }

    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.get(entity).is_some()
    }

    /// The index's last tenant must have been removed.
    pub(crate) fn insert(&mut self, entity: Entity, value: T) {
        let index = entity.index() as usize;
        if self.0.len() <= index {
            self.0.resize_with(index + 1, || None);
        }
        self.0[index] = Some(Row(entity, value));
    }

    pub(crate) fn remove(&mut self, entity: Entity) -> Option<T> {
        self.0.get_mut(entity.index() as usize)?.take_if(|row| row.0 == entity).map(|row| row.1)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Entity, &T)> {
        self.0.iter().flatten().map(|row| (row.0, &row.1))
    }
}

/// One bit for each entity index.
#[derive(Default)]
pub(crate) struct Marks(Scratch<Vec<u64>>);

impl Marks {
    pub(crate) fn mark(&mut self, entity: Entity) {
        let (word, bit) = (entity.index() as usize / 64, entity.index() % 64);
        if self.0.len() <= word {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << bit;
    }

    pub(crate) fn has(&self, entity: Entity) -> bool {
        self.0.get(entity.index() as usize / 64).is_some_and(|word| word >> (entity.index() % 64) & 1 != 0)
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
