//! Names and ids, and finding entities by them.

use std::sync::{Arc, Mutex, PoisonError};

use wigeon_core::Entity;

use super::{SceneId, World};

#[derive(Clone, Default)]
pub(super) struct Label {
    pub(super) name: Option<Arc<str>>,
    /// The id it had in its scene file, with prefabs expanded.
    pub(super) id: Option<Arc<str>>,
    /// The copy of a scene that it came from.
    pub(super) scene: Option<SceneId>,
    /// Whether it outlives a change of scene.
    pub(super) kept: bool,
}

impl Label {
    fn name(&self) -> Option<&str> {
        self.name.as_deref().or_else(|| self.id.as_deref()?.rsplit('/').next())
    }
}

#[derive(Default)]
pub(super) struct Labels {
    /// By index, and no longer than the last entity with a label needs.
    labels: Vec<Label>,
    /// Past answers of `find`, checked before use. An index of all names would slow every spawn.
    found: Mutex<foldhash::HashMap<Box<str>, Entity>>,
}

impl Labels {
    pub(super) fn get(&self, index: usize) -> Option<&Label> {
        self.labels.get(index)
    }

    pub(super) fn get_mut(&mut self, index: usize) -> &mut Label {
        if self.labels.len() <= index {
            self.labels.resize(index + 1, Label::default());
        }
        &mut self.labels[index]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, &Label)> {
        self.labels.iter().enumerate()
    }

    pub(super) fn reserve(&mut self, slots: usize) {
        self.labels.reserve(slots.saturating_sub(self.labels.len()));
    }

    pub(super) fn rename(&mut self, index: usize, name: Option<Arc<str>>) {
        self.get_mut(index).name = name;
        // This entity may be older than the one last found by its new name.
        if let Some(name) = self.labels[index].name() {
            self.found.get_mut().unwrap_or_else(PoisonError::into_inner).remove(name);
        }
    }

    pub(super) fn clear(&mut self, index: usize) {
        if let Some(label) = self.labels.get_mut(index) {
            *label = Label::default();
        }
    }
}

impl World {
    /// The entity's name. One that came from a scene file without a name goes by its id there.
    pub fn name(&self, entity: Entity) -> Option<&str> {
        self.labels.get(self.slot(entity)?)?.name()
    }

    /// Names an entity. Names need not be unique.
    pub fn set_name(&mut self, entity: Entity, name: impl Into<Arc<str>>) {
        if let Some(index) = self.slot(entity) {
            self.labels.rename(index, Some(name.into()));
        }
    }

    /// The id that the entity has in the scene it came from: `coin1/coin` for the entity `coin`
    /// of a prefab placed as `coin1`.
    pub fn id(&self, entity: Entity) -> Option<&str> {
        self.labels.get(self.slot(entity)?)?.id.as_deref()
    }

    /// The oldest entity with this name. The first search for a name, and any that fails, reads
    /// all names; asking again is one lookup.
    pub fn find(&self, name: &str) -> Option<Entity> {
        const MOST_REMEMBERED: usize = 4096;
        let mut found = self.labels.found.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&entity) = found.get(name).filter(|&&entity| self.name(entity) == Some(name)) {
            return Some(entity);
        }
        let entity = self.oldest(|label| label.name() == Some(name))?;
        if let Some(remembered) = found.get_mut(name) {
            *remembered = entity;
        } else if found.len() < MOST_REMEMBERED {
            found.insert(name.into(), entity);
        }
        Some(entity)
    }

    /// The oldest entity with this [`id`](Self::id). It reads all ids.
    pub fn find_id(&self, id: &str) -> Option<Entity> {
        self.oldest(|label| label.id.as_deref() == Some(id))
    }

    /// Follows names joined by `/`, such as `Player/Arm/Hand`, from an entity's children or else from
    /// the roots. `..` is the parent. Of siblings with one name, it takes the first.
    pub fn find_path(&self, from: Option<Entity>, path: &str) -> Option<Entity> {
        let mut at = match from {
            Some(from) => Some(self.slot(from)?),
            None => None,
        };
        for step in path.split('/').filter(|step| !step.is_empty()) {
            let is_named = |&child: &usize| self.labels.get(child).and_then(Label::name) == Some(step);
            at = match step {
                ".." => self.tree.parent(at?),
                _ => Some(self.tree.children(at).find(is_named)?),
            };
        }
        at.map(|index| self.entities[index])
    }

    fn oldest(&self, wanted: impl Fn(&Label) -> bool) -> Option<Entity> {
        let matches = self.labels.iter().filter(|(_, label)| wanted(label));
        matches.min_by_key(|&(index, _)| self.spawn_orders[index]).map(|(index, _)| self.entities[index])
    }
}
