//! Where an item comes in the drawing order, and the sort keys made from that.
//!
//! ```text
//! layer: 16 | sorted by Y: 8 | depth, or -Y: 32 | tie: 48 | quad: 24
//! ```

use std::num::NonZeroU32;

const TIE_BITS: u32 = 48;
const QUAD_BITS: u32 = 24;

/// The most quads that keys can tell apart.
pub(super) const MOST_QUADS: usize = 1 << QUAD_BITS;
pub(super) const QUAD_BYTES: usize = QUAD_BITS as usize / 8;
pub(super) const TIE_AND_QUAD_BYTES: usize = (TIE_BITS + QUAD_BITS) as usize / 8;

/// An item's place in the drawing order, apart from its depth.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Rank {
    /// In three parts, so that the whole takes twelve bytes.
    tie: [u16; 3],
    layer: i16,
    /// Stands in for its depth, if it is sorted by Y.
    nearness: Option<NonZeroU32>,
}

impl Rank {
    /// Calls win ties against every entity.
    pub(crate) const FIRST_CALL_TIE: u64 = 1 << (TIE_BITS - 1);
    /// Entities win ties against tiles.
    const FIRST_ENTITY_TIE: u64 = 1 << (TIE_BITS - 2);
    /// The low bits of an entity's tie, which order its components.
    const PART_BITS: u32 = 3;

    /// `tie` decides between items of one layer and depth. Its low 48 bits count.
    pub(crate) fn new(layer: i16, tie: u64) -> Self {
        Self { layer, tie: [0, 16, 32].map(|shift| (tie >> shift) as u16), nearness: None }
    }

    /// For one component, numbered `part`, of the entity with this spawn order.
    pub(crate) fn of_entity(layer: i16, age: u64, part: u64) -> Self {
        Self::new(layer, Self::entity_tie(age, part))
    }

    pub(crate) fn entity_tie(age: u64, part: u64) -> u64 {
        Self::FIRST_ENTITY_TIE + (age << Self::PART_BITS | part) % Self::FIRST_ENTITY_TIE
    }

    /// Over all else on its layer, and in front of what stands at a higher `y`, whatever their depths.
    pub(crate) fn by_y(layer: i16, y: f32, tie: u64) -> Self {
        Self { nearness: NonZeroU32::new(ordered(-y).max(1)), ..Self::new(layer, tie) }
    }

    pub(crate) fn layer(self) -> i16 {
        self.layer
    }

    #[inline]
    pub(super) fn key(self, depth: f32, quad: u32) -> u128 {
        let nearness = self.nearness.map_or_else(|| ordered(depth), NonZeroU32::get);
        let tie = self.tie.iter().rev().fold(0, |tie, &part| tie << 16 | u64::from(part));
        let layer = u64::from(self.layer.abs_diff(i16::MIN));
        let high = layer << 40 | u64::from(self.nearness.is_some()) << 32 | u64::from(nearness);
        (u128::from(high) << TIE_BITS | u128::from(tie)) << QUAD_BITS | u128::from(quad)
    }
}

pub(super) fn layer_of(key: u128) -> i16 {
    i16::MIN.wrapping_add_unsigned((key >> 112) as u16)
}

#[inline]
pub(super) fn quad_of(key: u128) -> u32 {
    key as u32 & ((1 << QUAD_BITS) - 1)
}

/// Bits that sort as the number does.
#[inline]
pub(crate) fn ordered(number: f32) -> u32 {
    // Adding zero makes -0 into +0.
    let bits = (number + 0.0).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}
