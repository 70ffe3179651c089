//! Edits to a placed prefab: revert, unpack, and apply to the prefab.

use wigeon_assets::AssetPath;
use wigeon_core::data::{Map, Value};
use wigeon_core::math::Rng;
use wigeon_core::{Error, Result};

use super::{Edit, EntryState, Transaction};
use crate::document::{sets_fields, within};
use crate::fault::about_entity;
use crate::prefab::{overlay_component, remap_entities, same_component};
use crate::{Document, Entry, Library};

/// The two edits that move a placement's changes into its prefab. Apply both.
#[derive(Clone, Debug)]
pub struct PrefabUpdate {
    /// The prefab's path.
    pub prefab: AssetPath,
    /// For the prefab's document. Afterwards, give that to [`Library::insert`].
    pub for_prefab: Edit,
    /// For the scene that places it.
    pub for_scene: Edit,
}

impl Document {
    /// Works out how to move the overrides of the entity `placement`, and the children added inside
    /// it, into its prefab. The scene will expand to what it does now.
    ///
    /// What refers to an entity outside the prefab stays in the scene, as does what has lost its target.
    pub fn apply_to_prefab(&self, placement: &str, library: &mut Library) -> Result<PrefabUpdate> {
        let entry = self.get(placement).ok_or_else(|| self.unknown_entity(placement))?;
        let path = AssetPath::new(entry.prefab.as_ref().ok_or_else(|| places_nothing(placement))?)?;
        let inside = self.expand(placement, library)?.into_iter().map(|entry| entry.id).collect();
        let mut prefab = library.get(&path)?.clone();
        let mut mover = Mover { scene: self, placement, inside, new_ids: Default::default() };
        let children = mover.choose_children(&prefab, library);

        let mut into_prefab = Transaction::new(&mut prefab, library);
        let mut kept = entry.clone();
        for child in children.iter().map(|&node| self.entry(node)) {
            let mut moved = Entry { id: mover.new_ids[&*child.id].clone(), ..child.clone() };
            if moved.id != child.id {
                moved.name = Some(child.shown_name().to_owned());
            }
            moved.parent = child.parent.as_deref().and_then(|parent| mover.inner_id(parent));
            for (component, data) in moved.data_mut() {
                remap_entities(into_prefab.library.registry, component, data, |id| mover.inner_id(id));
            }
            into_prefab.library.check_placeable(path.as_str(), &moved)?;
            into_prefab.hang(moved, None)?;
        }
        for (target, changes) in &mut kept.overrides {
            let has_target = mover.inside.contains(&format!("{placement}/{target}"));
            let Some(changes) = changes.as_map_mut().filter(|_| has_target) else { continue };
            for (key, value) in std::mem::take(changes) {
                match mover.for_prefab(&key, &value, into_prefab.library) {
                    Some(value) => into_prefab.absorb(target, &key, value)?,
                    None => _ = changes.insert(key, value),
                }
            }
        }
        kept.overrides.retain(|_, changes| !changes.as_map().is_some_and(Map::is_empty));
        let for_prefab = into_prefab.into_edit();

        let mut scene = self.clone();
        let mut in_scene = Transaction::new(&mut scene, library);
        in_scene.replace(kept)?;
        for &node in children.iter().rev() {
            in_scene.put(EntryState { id: self.entry(node).id.clone(), ..Default::default() })?;
        }
        in_scene.redirect(|id| Some(format!("{placement}/{}", mover.moved_id(id)?)))?;
        Ok(PrefabUpdate { prefab: path, for_prefab, for_scene: in_scene.into_edit() })
    }
}

/// Translates ids from a scene to the prefab that one of its entities places.
struct Mover<'a> {
    scene: &'a Document,
    placement: &'a str,
    /// The scene's ids for the entities of the prefab.
    inside: foldhash::HashSet<String>,
    /// The ids that added children will have in the prefab.
    new_ids: foldhash::HashMap<&'a str, String>,
}

impl Mover<'_> {
    /// The nodes of the added children that can move, and all under them, parents first.
    fn choose_children(&mut self, prefab: &Document, library: &Library) -> Vec<usize> {
        let (scene, mut rng) = (self.scene, Rng::new(0));
        let subtree = |&top: &usize| scene.tree.walk(Some(top));
        let is_inside =
            |&node: &usize| scene.entry(node).parent.as_ref().is_some_and(|id| self.inside.contains(id));
        let mut tops: Vec<_> = scene.tree.children(scene.node(self.placement)).filter(is_inside).collect();
        loop {
            self.new_ids.clear();
            for id in tops.iter().flat_map(subtree).map(|node| &scene.entry(node).id) {
                let is_free = prefab.holder(id).is_none() && !id.contains('/');
                self.new_ids.insert(id, if is_free { id.clone() } else { prefab.unused_id(id, &mut rng) });
            }
            let can_move = |node| {
                let mut data = scene.entry(node).data();
                data.all(|(keys, value)| self.for_prefab(keys[keys.len() - 1], value, library).is_some())
            };
            // One that stays may hold back another that refers to it.
            let count = tops.len();
            tops.retain(|top| subtree(top).all(can_move));
            if tops.len() == count {
                return tops.iter().flat_map(subtree).collect();
            }
        }
    }

    /// The prefab's id for an added child, or for an entity in a prefab that such a child places.
    fn moved_id(&self, id: &str) -> Option<String> {
        let holder = &self.scene.entry(self.scene.holder(id)?).id;
        Some(format!("{}{}", self.new_ids.get(holder.as_str())?, &id[holder.len()..]))
    }

    fn inner_id(&self, id: &str) -> Option<String> {
        let in_prefab = || within(id, self.placement).filter(|_| self.inside.contains(id));
        self.moved_id(id).or_else(|| in_prefab().map(str::to_owned))
    }

    /// One part of an override as the prefab would say it, unless it refers to something outside.
    fn for_prefab(&self, key: &str, value: &Value, library: &Library) -> Option<Value> {
        let (mut value, mut stays_inside) = (value.clone(), true);
        remap_entities(library.registry, key, &mut value, |id| {
            let inner = self.inner_id(id);
            stays_inside &= inner.is_some();
            inner
        });
        stays_inside.then_some(value)
    }
}

impl Transaction<'_, '_> {
    pub(super) fn revert(&mut self, id: &str) -> Result<()> {
        match self.document.get(id) {
            Some(entry) if entry.prefab.is_none() => Err(places_nothing(id)),
            Some(entry) => self.replace(Entry { overrides: Map::default(), ..entry.clone() }),
            None => self.change(id, |layer| {
                layer.clear();
                Ok(())
            }),
        }
    }

    pub(super) fn unpack(&mut self, id: &str) -> Result<()> {
        let placement = self.document.entry(self.own_node(id)?).clone();
        placement.prefab.as_ref().ok_or_else(|| places_nothing(id))?;
        let unpacked = self.document.expand(id, self.library)?;
        let ids: foldhash::HashSet<_> = unpacked.iter().map(|entry| entry.id.as_str()).collect();
        if let Some(lost) =
            placement.overrides.keys().find(|target| !ids.contains(&*format!("{id}/{target}")))
        {
            let cause =
                format!("unpacking would drop the overrides of `{lost}`, which its prefab no longer has");
            return Err(about_entity(Error::new(cause).with_fix("revert those first"), id));
        }
        if let Some(twin) = unpacked.iter().find(|entry| self.document.get(&entry.id).is_some()) {
            return Err(about_entity(
                Error::new("two entities have this id").with_fix("delete one first"),
                &twin.id,
            ));
        }

        let added: Vec<_> = self.document.children(Some(id)).cloned().collect();
        self.replace(Entry { prefab: None, overrides: Map::default(), ..placement })?;
        unpacked.into_iter().try_for_each(|entry| self.hang(entry, None))?;
        for mut child in added {
            // One whose parent the prefab has lost stays under the placement.
            child.parent =
                child.parent.filter(|parent| self.document.get(parent).is_some()).or(Some(id.into()));
            self.hang(child, None)?;
        }
        Ok(())
    }

    /// Makes one part of an outer scene's override part of this scene.
    fn absorb(&mut self, id: &str, key: &str, value: Value) -> Result<()> {
        let registry = self.library.registry;
        if sets_fields(key, &value) {
            return self.change(id, |layer| {
                layer.retain(|name, data| !(data.is_null() && same_component(registry, name, key)));
                overlay_component(registry, layer, key, value);
                Ok(())
            });
        }
        match value {
            Value::Null if self.component(id, key)?.is_none() => Ok(()),
            Value::Null => self.remove_component(id, key),
            label => self.set_label(id, key, label),
        }
    }

    /// Points every reference for which `new_id` gives another id there.
    pub(super) fn redirect(&mut self, new_id: impl Fn(&str) -> Option<String>) -> Result<()> {
        let redirected = |old: &Entry| {
            let mut entry = old.clone();
            entry
                .data_mut()
                .for_each(|(name, data)| remap_entities(self.library.registry, name, data, &new_id));
            (entry != *old).then_some(entry)
        };
        let changed: Vec<_> = self.document.entries().filter_map(redirected).collect();
        changed.into_iter().try_for_each(|entry| self.replace(entry))
    }

    /// Takes back what was done, and returns the edit that does it again.
    pub(super) fn into_edit(self) -> Edit {
        Edit::Restore(self.document.rewind(self.undo).into_iter().rev().collect())
    }
}

fn places_nothing(id: &str) -> Error {
    about_entity(Error::new("it places no prefab").with_fix("choose an entity that has a `prefab`"), id)
}
