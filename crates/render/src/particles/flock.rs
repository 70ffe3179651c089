//! Keeps an emitter's motes in step with its puffs.

use std::ops::Range;

use wigeon_particles::Puff;

use super::motes::{Motes, Ring};

#[derive(Default)]
pub(super) struct Flock {
    /// The youngest puff that the ring holds.
    latest: Option<Puff>,
    /// The numbers of the particles that may be in flight.
    live: Range<u64>,
}

impl Flock {
    /// The first number, which may have wrapped, and how many there are.
    pub(super) fn live(&self) -> (u32, u32) {
        (self.live.start as u32, (self.live.end - self.live.start) as u32)
    }

    pub(super) fn follow(&mut self, puffs: &[Puff], ring: &mut Ring, motes: &mut Motes) {
        let held_from = self.live.start;
        self.live = puffs
            .first()
            .zip(puffs.last())
            .map_or(0..0, |(old, young)| old.first..young.first + u64::from(young.count));
        let has_moved = motes.fit(ring, self.live().1 as usize);
        // After a rewind the latest is not there, or has another past, and all are made again.
        let next = self.latest.and_then(|latest| {
            let index = puffs.binary_search_by_key(&latest.first, |puff| puff.first).ok()?;
            (puffs[index] == latest && held_from <= self.live.start && !has_moved).then_some(index + 1)
        });
        self.latest = puffs.last().copied();
        if !ring.is_empty() {
            for puff in &puffs[next.unwrap_or(0)..] {
                (puff.first..)
                    .zip(puff.births())
                    .for_each(|(number, birth)| motes.write(*ring, number as u32, birth));
            }
        }
    }
}
