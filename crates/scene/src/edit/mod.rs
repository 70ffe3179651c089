//! Changes to a [`Document`], as data.
//!
//! Every edit comes down to putting whole entries in their places, and each of those steps hands
//! back what was there. So one small piece of code undoes them all, exactly, from stored values.

mod clipboard;
mod extract;
mod fields;
mod history;
mod prefabs;
mod state;
mod structure;

use wigeon_core::data::{FieldPath, Value};
use wigeon_core::{Error, Reflect, Result};

pub use self::clipboard::fresh_seed;
pub use self::history::History;
pub use self::prefabs::PrefabUpdate;
pub use self::state::EntryState;
use crate::fault::about_entity;
use crate::{Document, Entry, Library};

/// A change to a scene. Reflection turns it into JSON and back.
///
/// An `entity` is an id. Where it leads into a placed prefab, as `coin1/coin` does, the change
/// becomes an override; such an entity cannot be deleted or moved.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[expect(clippy::large_enum_variant, reason = "edits are applied as they come, not stored in bulk")]
pub enum Edit {
    /// Several edits, of which all happen or none.
    Group(Vec<Edit>),
    /// Sets a part of a component.
    SetField {
        /// Whose.
        entity: String,
        /// Such as `Sprite.color` or `Transform.position.x`.
        field: FieldPath,
        /// As a file would have it.
        value: Value,
    },
    /// Takes a field back to its default, or to what the prefab says.
    ResetField {
        /// Whose.
        entity: String,
        /// A field, or a whole component.
        field: FieldPath,
    },
    /// Gives an entity a component that it lacks.
    AddComponent {
        /// Who gets it.
        entity: String,
        /// Its name.
        component: String,
        /// Its data, or `null` for the defaults.
        value: Value,
    },
    /// Takes a component from an entity.
    RemoveComponent {
        /// Who loses it.
        entity: String,
        /// Its name.
        component: String,
    },
    /// Changes an entity's name. Its id stays.
    Rename {
        /// Which.
        entity: String,
        /// The new name.
        name: String,
    },
    /// Switches an entity on or off.
    SetEnabled {
        /// Which.
        entity: String,
        /// On or off.
        enabled: bool,
    },
    /// Adds an entity, which may place a prefab.
    Create {
        /// The entity, with an unused id: see [`Document::fresh_id`].
        entry: Entry,
        /// The sibling that it goes in front of. Default: it goes last.
        before: Option<String>,
    },
    /// Deletes an entity and all under it.
    Delete {
        /// Which.
        entity: String,
    },
    /// Copies entities, and all under them, to just behind themselves.
    Duplicate {
        /// Which.
        entities: Vec<String>,
        /// Decides the new ids: see [`fresh_seed`].
        seed: u64,
    },
    /// Gives an entity another parent, and the transform that keeps it where it is in the world.
    Reparent {
        /// Which.
        entity: String,
        /// `None` makes it a root.
        parent: Option<String>,
        /// The sibling that it goes in front of. Default: it goes last.
        before: Option<String>,
        /// Leaves its transform as it is instead.
        keep_local: bool,
    },
    /// Moves an entity among its siblings.
    Reorder {
        /// Which.
        entity: String,
        /// The sibling that it goes in front of. Default: it goes last.
        before: Option<String>,
    },
    /// Adds what [`Document::copy`] gave, with new ids.
    Paste {
        /// From the clipboard.
        text: String,
        /// `None` adds them as roots.
        parent: Option<String>,
        /// Decides the new ids: see [`fresh_seed`].
        seed: u64,
    },
    /// Drops all overrides of a placed prefab, or those of one entity in it. Added children stay.
    Revert {
        /// The entity that places the prefab, or one in it.
        entity: String,
    },
    /// Makes the entities of a placed prefab the scene's own. They keep their ids.
    Unpack {
        /// The entity that places the prefab.
        entity: String,
    },
    /// Puts entities back as they were, in this order. Every inverse is one of these.
    Restore(Vec<EntryState>),
}

impl Default for Edit {
    fn default() -> Self {
        Self::Group(Vec::new())
    }
}

/// What came of an [`Edit`].
#[derive(Clone, Debug)]
pub struct Applied {
    /// The edit that undoes it.
    pub inverse: Edit,
    /// The ids of the topmost entities that it created, to select.
    pub created: Vec<String>,
    /// What could be done only approximately, and comments that the next save will drop.
    pub warnings: Vec<Error>,
}

impl Edit {
    /// Changes `document`, or fails and leaves it as it was.
    pub fn apply(self, document: &mut Document, library: &mut Library) -> Result<Applied> {
        let mut transaction = Transaction::new(document, library);
        let outcome = transaction.run(self);
        let Transaction { mut undo, created, warnings, .. } = transaction;
        match outcome {
            Ok(()) => {
                undo.reverse();
                Ok(Applied { inverse: Self::Restore(undo), created, warnings })
            }
            Err(error) => {
                document.rewind(undo);
                Err(error)
            }
        }
    }
}

/// An edit under way.
struct Transaction<'t, 'l> {
    document: &'t mut Document,
    library: &'t mut Library<'l>,
    /// What each step found, oldest first.
    undo: Vec<EntryState>,
    created: Vec<String>,
    warnings: Vec<Error>,
}

impl<'t, 'l> Transaction<'t, 'l> {
    fn new(document: &'t mut Document, library: &'t mut Library<'l>) -> Self {
        Self { document, library, undo: Vec::new(), created: Vec::new(), warnings: Vec::new() }
    }

    fn run(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Group(edits) => edits.into_iter().try_for_each(|edit| self.run(edit)),
            Edit::SetField { entity, field, value } => self.set_field(&entity, &field, value),
            Edit::ResetField { entity, field } => self.reset_field(&entity, &field),
            Edit::AddComponent { entity, component, value } => self.add_component(&entity, &component, value),
            Edit::RemoveComponent { entity, component } => self.remove_component(&entity, &component),
            Edit::Rename { entity, name } => self.set_label(&entity, "name", name.into()),
            Edit::SetEnabled { entity, enabled } => self.set_label(&entity, "enabled", enabled.into()),
            Edit::Create { entry, before } => self.create(entry, before),
            Edit::Delete { entity } => self.delete(&entity),
            Edit::Duplicate { entities, seed } => self.duplicate(&entities, seed),
            Edit::Reparent { entity, parent, before, keep_local } => {
                self.reparent(&entity, parent, before, keep_local)
            }
            Edit::Reorder { entity, before } => self.put(EntryState { before, ..self.state_of(&entity)? }),
            Edit::Paste { text, parent, seed } => self.paste(&text, parent, seed),
            Edit::Revert { entity } => self.revert(&entity),
            Edit::Unpack { entity } => self.unpack(&entity),
            Edit::Restore(states) => self.restore(states),
        }
    }

    fn put(&mut self, state: EntryState) -> Result<()> {
        if state.entry.is_none() && self.document.comments.contains_key(&state.id) {
            let warning = Error::new("its comments go with it").with_fix("undo this to get them back");
            self.warnings.push(about_entity(warning, &state.id));
        }
        self.document.swap(state).map(|old| self.undo.extend(old))
    }

    /// Replaces an entry of the scene's own, where it is.
    fn replace(&mut self, entry: Entry) -> Result<()> {
        let state = self.document.place_of(self.own_node(&entry.id)?);
        self.put(EntryState { entry: Some(entry), ..state })
    }

    fn state_of(&self, id: &str) -> Result<EntryState> {
        let node = self.own_node(id)?;
        Ok(EntryState { entry: Some(self.document.entry(node).clone()), ..self.document.place_of(node) })
    }

    /// The node of an entity that must be the scene's own.
    fn own_node(&self, id: &str) -> Result<usize> {
        self.document.node(id).ok_or_else(|| match self.document.holder(id) {
            Some(_) => Error::new(format!("entity `{id}` belongs to a prefab"))
                .with_fix("disable it here, change it in the prefab, or unpack the prefab"),
            None => self.document.unknown_entity(id),
        })
    }
}
