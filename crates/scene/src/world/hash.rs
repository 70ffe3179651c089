//! One number for the whole state of a world.

use wigeon_core::reflect::write_state;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::World;

impl World {
    /// A hash of the entities, their tree, names and switches, and the exact bits of every
    /// registered component. Two runs that have not diverged give the same, on any machine.
    pub fn state_hash(&self) -> u64 {
        let (mut hash, mut bytes) = (0, Vec::new());
        for entity in self.depth_first() {
            bytes.clear();
            bytes.extend(entity.to_bits().to_le_bytes());
            bytes.extend(self.parent(entity).unwrap_or_default().to_bits().to_le_bytes());
            bytes.push(self.is_enabled(entity).into());
            bytes.extend(self.name(entity).unwrap_or_default().as_bytes());
            hash = xxh3_64_with_seed(&bytes, hash);
        }
        // A sum, so that neither the order of rows nor a type that nobody has can matter.
        for component in self.registry.iter() {
            let seed = xxh3_64_with_seed(component.name().as_bytes(), 0);
            component.for_each(self, |entity, value| {
                bytes.clear();
                bytes.extend(entity.to_bits().to_le_bytes());
                write_state(value, &mut bytes);
                hash = hash.wrapping_add(xxh3_64_with_seed(&bytes, seed));
            });
        }
        hash
    }
}
