//! Cuts the sorted stream into draw calls. Only neighbours are merged, so the order is never bent.

use std::ops::Range;

use super::Need;

/// A run of plain sprites this long is worth a draw call of its own, with the cheaper shader.
const LONG_RUN: u32 = 4096;

/// Which fragment shader a draw uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shading {
    Paged,
    Slotted,
    Mixed,
}

pub(crate) struct Batch {
    /// Its part of the order.
    pub(crate) places: Range<u32>,
    pub(crate) shading: Shading,
    /// The handle index of the texture that must be in the slot.
    pub(crate) slot: Option<u32>,
}

impl Batch {
    fn of(need: Need, places: Range<u32>) -> Self {
        let shading = match need {
            Need::PAGES => Shading::Paged,
            Need::EVERYTHING => Shading::Mixed,
            _ => Shading::Slotted,
        };
        Self { places, shading, slot: need.as_slot() }
    }

    fn stands_alone(&self) -> bool {
        self.shading != Shading::Mixed && self.places.end - self.places.start >= LONG_RUN
    }

    fn absorb(&mut self, next: &Self) -> bool {
        let slots_clash = self.slot.zip(next.slot).is_some_and(|(ours, theirs)| ours != theirs);
        if slots_clash || self.stands_alone() || next.stands_alone() {
            return false;
        }
        // Neighbouring runs always differ, so together they need the shader that does everything.
        *self = Self {
            places: self.places.start..next.places.end,
            shading: Shading::Mixed,
            slot: self.slot.or(next.slot),
        };
        true
    }
}

/// Replaces `batches` with those for quads that have these `needs`, in drawing order.
pub(super) fn split(needs: impl Iterator<Item = Need>, batches: &mut Vec<Batch>) {
    batches.clear();
    let (mut run_need, mut run_start) = (Need::NOTHING, 0);
    for (need, place) in needs.chain([Need::NOTHING]).zip(0..) {
        if need != run_need {
            let run = Batch::of(run_need, run_start..place);
            if place > 0 && !batches.last_mut().is_some_and(|last| last.absorb(&run)) {
                batches.push(run);
            }
            (run_need, run_start) = (need, place);
        }
    }
}
