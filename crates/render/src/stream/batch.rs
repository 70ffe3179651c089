//! Cuts the sorted stream into draw calls. Only neighbours are merged, so the order is never bent.

use std::ops::Range;

use super::need::{NeedId, Needs};
use super::{Need, Shading};

/// A run of plain sprites this long is worth a draw call of its own, with the cheaper shader.
const LONG_RUN: u32 = 4096;

pub(crate) struct Batch {
    /// Its part of the order.
    pub(crate) places: Range<u32>,
    pub(crate) need: Need,
}

impl Batch {
    fn stands_alone(&self) -> bool {
        self.need.shading != Shading::Mixed && self.places.end - self.places.start >= LONG_RUN
    }

    fn absorb(&mut self, next: &Self) -> bool {
        let both = self.need.with(next.need).filter(|_| !self.stands_alone() && !next.stands_alone());
        if let Some(need) = both {
            *self = Self { places: self.places.start..next.places.end, need };
        }
        both.is_some()
    }
}

/// Replaces `batches` with those for `quads`, which are in drawing order.
pub(super) fn split(quads: &[u32], needs: &Needs, batches: &mut Vec<Batch>) {
    batches.clear();
    let (mut run_need, mut run_start) = (NeedId::NOTHING, 0);
    let in_order = quads.iter().map(|&quad| needs.of_quads[quad as usize]);
    for (need, place) in in_order.chain([NeedId::NOTHING]).zip(0..) {
        if need != run_need {
            let run = Batch { places: run_start..place, need: needs.get(run_need) };
            if place > 0 && !batches.last_mut().is_some_and(|last| last.absorb(&run)) {
                batches.push(run);
            }
            (run_need, run_start) = (need, place);
        }
    }
}
