//! Three-way merging of the order of siblings.
//!
//! It starts from our order. Each entity that they added or moved then goes behind the sibling
//! that it follows in theirs, and behind any that we added there.

use wigeon_core::data::Value;

use super::{Merger, Sides};
use crate::Document;
use crate::tree::Tree;

/// Where each merged entity stands in one version, if it has the same parent there.
struct Standing {
    /// The entities by parent, siblings in order.
    sequence: Vec<usize>,
    /// By entity, its place in `sequence`.
    ranks: Vec<Option<usize>>,
}

impl Merger<'_> {
    /// The merged entities, depth first.
    pub(super) fn order(&mut self) -> Vec<usize> {
        let parents = self.parents();
        let Sides { base, ours, theirs } = self.documents.map(|document| self.standing(document, &parents));
        let (we_placed, they_placed) = (ours.placed_since(&base), theirs.placed_since(&base));

        let mut tree = Tree::default();
        tree.grow(parents.len());
        let elsewhere = (0..parents.len()).filter(|&index| ours.ranks[index].is_none());
        for index in ours.sequence.iter().copied().chain(elsewhere) {
            tree.attach(index, parents[index], None);
        }
        for &index in &theirs.sequence {
            let leader = theirs.leader(index, &parents);
            if we_placed[index] {
                let our_leader = ours.leader(index, &parents);
                if they_placed[index] && base.ranks[index].is_some() && leader != our_leader {
                    let leaders =
                        Sides { base: base.leader(index, &parents), ours: our_leader, theirs: leader };
                    let leaders =
                        leaders.map(|leader| leader.map(|leader| Value::from(&*self.entries[leader].id)));
                    let id = self.entries[index].id.clone();
                    self.conflict(
                        Some(&id),
                        Some("order"),
                        "each side moved it behind another sibling",
                        leaders,
                    );
                }
            } else if they_placed[index] || ours.ranks[index].is_none() {
                tree.detach(index);
                let next = leader
                    .map_or_else(|| tree.first_child(parents[index]), |leader| tree.next_sibling(leader));
                let is_only_ours = |at: usize| ours.ranks[at].is_some() && theirs.ranks[at].is_none();
                let before =
                    std::iter::successors(next, |&at| tree.next_sibling(at)).find(|&at| !is_only_ours(at));
                tree.attach(index, parents[index], before);
            }
        }
        tree.walk(None).collect()
    }

    fn standing(&self, document: &Document, parents: &[Option<usize>]) -> Standing {
        let same_parent = |node| {
            let index = self.entries.get_index_of(document.entry(node).id.as_str())?;
            let parent = document.tree.parent(node).map(|parent| &document.entry(parent).id);
            (parent == parents[index].map(|parent| &self.entries[parent].id)).then_some(index)
        };
        let mut sequence: Vec<_> = document.tree.walk(None).filter_map(same_parent).collect();
        sequence.sort_by_key(|&index| parents[index]);
        let mut ranks = vec![None; parents.len()];
        sequence.iter().enumerate().for_each(|(rank, &index)| ranks[index] = Some(rank));
        Standing { sequence, ranks }
    }
}

impl Standing {
    /// The sibling that an entity follows.
    fn leader(&self, index: usize, parents: &[Option<usize>]) -> Option<usize> {
        Some(self.sequence[self.ranks[index]?.checked_sub(1)?])
            .filter(|&leader| parents[leader] == parents[index])
    }

    /// By entity, whether this side added or moved it: all but a longest run that kept its order.
    fn placed_since(&self, base: &Self) -> Vec<bool> {
        let mut placed: Vec<_> = self.ranks.iter().map(Option::is_some).collect();
        // For each length, the entity that ends the run of that length with the lowest last rank.
        let (mut ends, mut earlier) = (Vec::<usize>::new(), vec![None; placed.len()]);
        for &index in self.sequence.iter().filter(|&&index| base.ranks[index].is_some()) {
            let length = ends.partition_point(|&end| base.ranks[end] < base.ranks[index]);
            earlier[index] = length.checked_sub(1).map(|shorter| ends[shorter]);
            match ends.get_mut(length) {
                Some(end) => *end = index,
                None => ends.push(index),
            }
        }
        std::iter::successors(ends.last().copied(), |&index| earlier[index])
            .for_each(|index| placed[index] = false);
        placed
    }
}
