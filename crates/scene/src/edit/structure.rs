//! Edits to the tree: creating, deleting and reparenting.

use wigeon_core::data::{FieldPath, Value};
use wigeon_core::math::Affine;
use wigeon_core::reflect::{self, NoLinks, to_value};
use wigeon_core::{Error, Result};

use super::fields::check_data;
use super::{EntryState, Transaction};
use crate::fault::about_entity;
use crate::{Document, Entry, Fit, Library, Transform};

impl Transaction<'_, '_> {
    pub(super) fn create(&mut self, entry: Entry, before: Option<String>) -> Result<()> {
        let blame = |error| about_entity(error, &entry.id);
        if self.document.holder(&entry.id).is_some() {
            return Err(blame(Error::new("this id is taken").with_fix("ask the document for a fresh one")));
        }
        for (keys, data) in entry.data() {
            check_data(self.library.registry, keys[keys.len() - 1], data, false).map_err(blame)?;
        }
        self.library.measure(self.document.name(), &entry).map_err(blame)?;
        self.check_exists(entry.parent.as_deref())?;
        self.created.push(entry.id.clone());
        self.hang(entry, before)
    }

    pub(super) fn delete(&mut self, id: &str) -> Result<()> {
        let subtree = self.document.tree.walk(Some(self.own_node(id)?));
        let ids: Vec<_> = subtree.rev().map(|node| self.document.entry(node).id.clone()).collect();
        ids.into_iter().try_for_each(|id| self.put(EntryState { id, ..Default::default() }))
    }

    pub(super) fn reparent(
        &mut self,
        id: &str,
        parent: Option<String>,
        before: Option<String>,
        keep_local: bool,
    ) -> Result<()> {
        let entry = self.document.entry(self.own_node(id)?).clone();
        self.check_exists(parent.as_deref())?;
        if keep_local || entry.parent == parent {
            return self.hang(Entry { parent, ..entry }, before);
        }
        let pose = self.document.pose(id, self.library)?;
        let parent_pose =
            parent.as_ref().map_or(Ok(Affine::IDENTITY), |id| self.document.pose(id, self.library))?;
        let (old, mut new) = (transform_of(&entry), transform_of(&entry));
        let warning = match new.fit(&pose, &parent_pose) {
            Fit::Exact => None,
            Fit::Sheared => {
                Some(("it keeps its position, but its shape is approximate", "scale the parents evenly"))
            }
            Fit::Flattened => Some((
                "a scale is zero, so it could not keep its pose on that axis",
                "give that axis a size first",
            )),
        };
        self.warnings.extend(warning.map(|(cause, fix)| about_entity(Error::new(cause).with_fix(fix), id)));
        self.hang(Entry { parent, ..entry }, before)?;

        // A field that only rounding changed stays as it was typed.
        let same_turn =
            [new.rotation, -new.rotation].iter().any(|&turn| old.rotation.abs_diff_eq(turn, 1e-6));
        let fields: [(&str, bool, Value); 3] = [
            ("position", old.position == new.position, to_value(&new.position, &NoLinks)),
            ("rotation", same_turn, to_value(&new.rotation, &NoLinks)),
            (
                "scale",
                (old.scale - new.scale).abs().cmple(old.scale.abs() * 1e-6).all(),
                to_value(&new.scale, &NoLinks),
            ),
        ];
        let mut changed = fields.into_iter().filter(|(_, is_same, _)| !is_same);
        changed.try_for_each(|(name, _, value)| {
            self.set_field(id, &FieldPath::from_iter(["Transform", name]), value)
        })
    }

    /// Puts an entry under the parent that it names.
    pub(super) fn hang(&mut self, entry: Entry, before: Option<String>) -> Result<()> {
        let holder = |id: &String| self.document.holder(id).ok_or_else(|| self.document.unknown_entity(id));
        let under =
            entry.parent.as_ref().map(holder).transpose()?.map(|node| self.document.entry(node).id.clone());
        self.put(EntryState { id: entry.id.clone(), entry: Some(entry), under, before })
    }

    pub(super) fn check_exists(&mut self, id: Option<&str>) -> Result<()> {
        let not_own = id.filter(|id| self.document.node(id).is_none());
        not_own.map_or(Ok(()), |id| self.document.resolve(id, self.library).map(drop))
    }
}

impl Document {
    /// Where an entity will be in the world.
    pub fn pose(&self, id: &str, library: &mut Library) -> Result<Affine> {
        let (mut next, mut pose) = (Some(self.resolve(id, library)?), Affine::IDENTITY);
        while let Some(entry) = next {
            pose = transform_of(&entry).to_affine() * pose;
            next = entry.parent.map(|parent| self.resolve_parent(&parent, library)).transpose()?;
        }
        Ok(pose)
    }

    /// A child whose parent has been deleted from its prefab hangs from the entity that places that.
    fn resolve_parent(&self, id: &str, library: &mut Library) -> Result<Entry> {
        self.resolve(id, library)
            .or_else(|error| self.holder(id).map(|node| self.entry(node).clone()).ok_or(error))
    }
}

/// What makes sense of an entry's transform.
fn transform_of(entry: &Entry) -> Transform {
    let mut transform = Transform::IDENTITY;
    _ = entry.components.get("Transform").map(|data| reflect::apply(&mut transform, data, &NoLinks));
    transform
}
