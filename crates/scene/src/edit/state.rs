//! The one step that every edit is made of.

use wigeon_core::{Error, Reflect, Result};

use super::{Edit, Transaction};
use crate::document::within;
use crate::fault::about_entity;
use crate::{Document, Entry};

/// All that a document has about one entity at some moment.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct EntryState {
    /// The entity's id.
    pub id: String,
    /// `None` if it does not exist.
    pub entry: Option<Entry>,
    /// The entity that it hangs from: its parent, or the one that places its parent's prefab.
    pub under: Option<String>,
    /// Its next sibling.
    pub before: Option<String>,
}

impl Document {
    /// The state of a node, without a copy of its entry.
    pub(super) fn place_of(&self, node: usize) -> EntryState {
        let id = |node| self.entry(node).id.clone();
        let (under, before) = (self.tree.parent(node).map(id), self.tree.next_sibling(node).map(id));
        EntryState { id: id(node), entry: None, under, before }
    }

    /// Brings about `state`, and returns the one that it replaced if that was different.
    pub(super) fn swap(&mut self, state: EntryState) -> Result<Option<EntryState>> {
        let for_trail = self.trail.is_some().then(|| state.clone());
        let old = self.swap_unseen(state)?;
        if let Some(trail) = self.trail.as_mut().filter(|_| old.is_some()) {
            trail.extend(for_trail);
        }
        Ok(old)
    }

    fn swap_unseen(&mut self, state: EntryState) -> Result<Option<EntryState>> {
        let EntryState { id, entry, under, before } = state;
        let node = self.node(&id);
        let old = node
            .map_or_else(|| EntryState { id: id.clone(), ..Default::default() }, |node| self.place_of(node));
        let refuse = |cause: &str, fix: &str| Err(about_entity(Error::new(cause).with_fix(fix), &id));
        let Some(entry) = entry else {
            let node = node.ok_or_else(|| self.unknown_entity(&id))?;
            if self.tree.first_child(Some(node)).is_some() {
                return refuse("it still has children", "delete them first");
            }
            return Ok(Some(EntryState { entry: self.take(node), ..old }));
        };

        entry.check_saveable().map_err(|error| about_entity(error, &id))?;
        let hangs_right = match (&entry.parent, &under) {
            (Some(parent), Some(under)) => parent == under || within(parent, under).is_some(),
            (parent, under) => parent == under,
        };
        if entry.id != id || !hangs_right {
            return refuse("its entry has another id or parent", "use states that an edit returned");
        }
        let before = if before.as_ref() == Some(&id) { old.before.clone() } else { before };
        let find = |id: &Option<String>| {
            id.as_ref().map(|id| self.node(id).ok_or_else(|| self.unknown_entity(id))).transpose()
        };
        let (parent, follower) = (find(&under)?, find(&before)?);
        if follower.is_some_and(|follower| self.tree.parent(follower) != parent) {
            return refuse("it can only go in front of one of its siblings", "name one, or none for the end");
        }
        if under != old.under
            && node.zip(parent).is_some_and(|(node, parent)| self.tree.is_within(parent, node))
        {
            return refuse("it would become its own ancestor", "choose a parent outside its subtree");
        }
        if self.get(&id) == Some(&entry) && (&under, &before) == (&old.under, &old.before) {
            return Ok(None);
        }

        node.into_iter().for_each(|node| self.tree.detach(node));
        let (node, entry) = self.store(entry);
        self.tree.attach(node, parent, follower);
        Ok(Some(EntryState { entry, ..old }))
    }

    /// The edit that gives this document the entities of `other`. It leaves out what is the same.
    pub fn edit_into(&self, other: &Self) -> Edit {
        let mut states = Vec::new();
        for parent in [None].into_iter().chain(other.entries().map(|entry| Some(entry.id.as_str()))) {
            let [ours, theirs] = [self, other].map(|it| it.children(parent).map(|entry| &entry.id));
            let is_same_order = ours.eq(theirs);
            for entry in other.children(parent).filter(|&it| !is_same_order || self.get(&it.id) != Some(it)) {
                // In front of itself, an entity stays where it is.
                let (id, under) = (entry.id.clone(), parent.map(str::to_owned));
                states.push(EntryState {
                    before: is_same_order.then(|| id.clone()),
                    id,
                    entry: Some(entry.clone()),
                    under,
                });
            }
        }
        let gone = self.entries().rev().filter(|entry| other.get(&entry.id).is_none());
        states.extend(gone.map(|entry| EntryState { id: entry.id.clone(), ..Default::default() }));
        Edit::Restore(states)
    }

    /// Takes back the latest steps, given what they found, oldest first. Returns what redoes them
    /// when given to this in turn.
    pub(super) fn rewind(&mut self, found: Vec<EntryState>) -> Vec<EntryState> {
        let step_back = |state| self.swap(state).expect("a state that the document was just in is sound");
        found.into_iter().rev().filter_map(step_back).collect()
    }
}

impl Transaction<'_, '_> {
    pub(super) fn restore(&mut self, states: Vec<EntryState>) -> Result<()> {
        let first = self.undo.len();
        states.into_iter().try_for_each(|state| self.put(state))?;
        // On the way a child may hang from a prefab that is not placed, but not at the end.
        let document = &*self.document;
        for old in &self.undo[first..] {
            let placed_prefab = old.entry.as_ref().is_some_and(|entry| entry.prefab.is_some());
            let children = placed_prefab.then(|| document.children(Some(&old.id))).into_iter().flatten();
            for entry in document.get(&old.id).into_iter().chain(children) {
                if let Some(parent) = entry.parent.as_ref().filter(|parent| document.holder(parent).is_none())
                {
                    return Err(about_entity(document.unknown_entity(parent), &entry.id));
                }
            }
        }
        Ok(())
    }
}
