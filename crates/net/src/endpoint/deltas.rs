//! The differences between an entity's latest state and those that clients have.
//!
//! Clients with much the same round trip have acknowledged the same few states, so an update encodes a
//! few deltas for each entity, and copies their bits to all.

use std::collections::VecDeque;
use std::rc::Rc;

use super::FieldTraffic;
use crate::wire::{Cell, Form, Head, Writer};

/// An entity's fields at one time.
#[derive(Clone)]
pub(super) struct State {
    pub(super) tick: u64,
    pub(super) head: Rc<Head>,
    pub(super) cells: Box<[Cell]>,
}

/// The states that an entity had when clients were sent them, oldest first. They are kept for their memory.
#[derive(Default)]
pub(super) struct FormerStates(VecDeque<Rc<State>>);

impl FormerStates {
    /// About half a second of updates.
    const MOST: usize = 16;

    /// Makes `state` a later one, in memory that no client has.
    pub(super) fn advance(&mut self, state: &mut Rc<State>, tick: u64, cells: &[Cell]) {
        if Rc::strong_count(state) > 1 {
            let is_full = self.0.len() == Self::MOST;
            let oldest = self.0.pop_front_if(|oldest| is_full || Rc::strong_count(oldest) == 1);
            let next = oldest.unwrap_or_else(|| state.clone());
            self.0.push_back(std::mem::replace(state, next));
        }
        let unshared = Rc::make_mut(state);
        unshared.tick = tick;
        unshared.cells.clone_from_slice(cells);
    }
}

#[derive(Default)]
pub(super) struct Delta {
    /// The tick of its baseline, or 0 for none, and whether it is for the owner.
    key: (u64, bool),
    pub(super) bits: Writer,
    /// By field, or 0 if it has not changed.
    sizes: Vec<u32>,
    pub(super) uses: u64,
}

/// Those of one entity in one update.
#[derive(Default)]
pub(super) struct Deltas {
    /// The first `made` are in use. The rest are kept for their memory.
    all: Vec<Delta>,
    made: usize,
}

impl Deltas {
    /// A baseline from before the entity had its present head is of no use.
    #[inline]
    pub(super) fn between(
        &mut self,
        baseline: Option<&State>,
        state: &State,
        form: &Form,
        is_owner: bool,
    ) -> &mut Delta {
        let baseline = baseline.filter(|baseline| Rc::ptr_eq(&baseline.head, &state.head));
        let key = (baseline.map_or(0, |baseline| baseline.tick), is_owner);
        let at = self.all[..self.made].iter().position(|delta| delta.key == key).unwrap_or(self.made);
        if at == self.made {
            self.made += 1;
            self.all.resize_with(self.all.len().max(self.made), Delta::default);
            self.all[at].encode(key, form, baseline, state);
        }
        &mut self.all[at]
    }

    /// Ends the update. Adds to each field's `costs`, and gives the number of records that were sent.
    pub(super) fn tally(&mut self, costs: &mut [FieldTraffic]) -> u64 {
        let made = &self.all[..std::mem::take(&mut self.made)];
        for Delta { sizes, uses, .. } in made {
            for (cost, &size) in costs.iter_mut().zip(sizes).filter(|(_, size)| **size > 0) {
                *cost += FieldTraffic { bits: u64::from(size) * uses, changes: *uses };
            }
        }
        made.iter().map(|delta| delta.uses).sum()
    }
}

impl Delta {
    pub(super) fn has_baseline(&self) -> bool {
        self.key.0 != 0
    }

    fn encode(&mut self, key: (u64, bool), form: &Form, baseline: Option<&State>, state: &State) {
        (self.key, self.uses) = (key, 0);
        self.bits.clear();
        self.sizes.clear();
        if baseline.is_none() {
            state.head.write(&mut self.bits);
        }
        for (index, field) in form.fields.iter().enumerate() {
            let start = self.bits.bit_count();
            if field.sight.includes(key.1) {
                let before = baseline.map_or(&Cell::Unknown, |baseline| &baseline.cells[index]);
                field.codec.write_change(&mut self.bits, before, &state.cells[index]);
            }
            self.sizes
                .push(Some((self.bits.bit_count() - start) as u32).filter(|&size| size > 1).unwrap_or(0));
        }
    }
}
