//! The name of a thing in a world. It lives here, below the world, so that reflection can carry it.

use std::fmt;

/// Names one entity. After a despawn it finds nothing, even when its slot has a new tenant.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    index: u32,
    generation: u32,
}

impl Entity {
    /// Names no entity. This is the default, and `null` in files.
    pub const NONE: Self = Self { index: 0, generation: 0 };

    /// The entity with these [`to_bits`](Self::to_bits).
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }

    /// The generation in the upper half, the index in the lower.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// A small number that no other living entity has.
    #[inline]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// Tells apart the entities that have had this index. Zero only for [`NONE`](Self::NONE).
    #[inline]
    pub const fn generation(self) -> u32 {
        self.generation
    }

    /// Whether this is [`NONE`](Self::NONE).
    #[inline]
    pub const fn is_none(self) -> bool {
        self.generation == 0
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_none() { f.write_str("none") } else { write!(f, "{}v{}", self.index, self.generation) }
    }
}
