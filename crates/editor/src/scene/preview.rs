//! A world that shows a document, and follows its edits.
//!
//! Building the world again would be simpler, but an edit must cost the same in any scene, and the
//! renderer keeps what it has sent to the GPU by entity. So an entity lives for as long as its id
//! does, and only the ids that an edit touched are looked at.

use std::any::Any;
use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use wigeon::Result;
use wigeon::assets::Assets;
use wigeon::data::{Map, Value};
use wigeon::reflect::{self, Links, Reflect};
use wigeon::scene::{ComponentType, Document, Entity, Entry, Library, Registry, Transform, World};

/// What the editor knows of an entity besides its components.
#[derive(Clone, Default)]
pub(crate) struct Node {
    pub(crate) entity: Entity,
    pub(crate) id: Arc<str>,
    /// The entity of the document that places the prefab that this one is in.
    pub(crate) placed_by: Option<Entity>,
    /// As the document has it. In the world, a hidden entity is switched off too.
    pub(crate) is_enabled: bool,
    pub(crate) is_hidden: bool,
    pub(crate) is_locked: bool,
}

/// A placed prefab, as it was last expanded.
pub(crate) struct Placement {
    pub(crate) prefab: String,
    /// Why it brings no entities.
    pub(crate) error: Option<wigeon::Error>,
    /// `None` once the prefab itself has changed.
    overrides: Option<Map>,
    /// By id.
    inner: HashMap<String, Entry>,
}

/// An entry to bring the world in line with, and the entity that places it.
type Visits<'d> = IndexMap<Entity, (Cow<'d, Entry>, Option<Entity>), foldhash::fast::RandomState>;

pub(crate) struct Preview {
    /// Tools may add entities of their own, and components that are not registered.
    pub(crate) world: World,
    /// By the entity's index.
    nodes: Vec<Node>,
    entities: HashMap<Arc<str>, Entity>,
    placements: HashMap<Entity, Placement>,
    /// Who has named each id, and so must be read again when an undo brings it back.
    referrers: HashMap<String, HashSet<Entity>>,
    assets: Assets,
    revision: u64,
}

impl Preview {
    pub(super) fn new(registry: &Registry, assets: &Assets) -> Self {
        let (nodes, entities, placements, referrers) = Default::default();
        let (world, assets) = (World::with_registry(registry.clone()), assets.clone());
        Self { world, nodes, entities, placements, referrers, assets, revision: 0 }
    }

    pub(crate) fn entity(&self, id: &str) -> Option<Entity> {
        self.entities.get(id).copied()
    }

    pub(crate) fn node(&self, entity: Entity) -> Option<&Node> {
        self.nodes.get(entity.index() as usize).filter(|node| node.entity == entity && !entity.is_none())
    }

    pub(crate) fn id(&self, entity: Entity) -> Option<&str> {
        self.node(entity).map(|node| &*node.id)
    }

    pub(crate) fn placement(&self, entity: Entity) -> Option<&Placement> {
        self.placements.get(&entity)
    }

    /// An entity of a placed prefab, with all overrides merged.
    pub(crate) fn placed_entry(&self, entity: Entity) -> Option<&Entry> {
        let node = self.node(entity)?;
        self.placement(node.placed_by?)?.inner.get(&*node.id)
    }

    /// Rises whenever the world has changed.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether it or one above it is locked, so that the viewport must not pick or move it.
    pub(crate) fn is_locked(&self, entity: Entity) -> bool {
        let mut upwards = std::iter::successors(Some(entity), |&it| self.world.parent(it));
        upwards.any(|it| self.node(it).is_some_and(|node| node.is_locked))
    }

    /// Changes whether an entity is hidden or locked. Neither is part of the scene.
    pub(crate) fn mark(&mut self, entity: Entity, change: impl FnOnce(&mut Node)) {
        if self.node(entity).is_some() {
            let node = &mut self.nodes[entity.index() as usize];
            change(node);
            self.world.set_enabled(entity, node.is_enabled && !node.is_hidden);
            self.revision += 1;
        }
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| !node.entity.is_none())
    }

    /// Follows a document that may have changed anywhere.
    pub(super) fn follow_all(&mut self, document: &Document, library: &mut Library) {
        let own = self.nodes().filter(|node| node.placed_by.is_none());
        let gone: Vec<_> = own.filter(|it| document.get(&it.id).is_none()).map(|it| it.id.clone()).collect();
        let ids = document.entries().map(|entry| entry.id.as_str());
        self.follow(ids.chain(gone.iter().map(|id| &**id)), document, library);
    }

    /// Follows a change to the files that the library reads.
    pub(super) fn follow_prefabs(&mut self, document: &Document, library: &mut Library) {
        self.placements.values_mut().for_each(|placement| placement.overrides = None);
        let ids: Vec<_> = self.placements.keys().filter_map(|&it| Some(self.node(it)?.id.clone())).collect();
        self.follow(ids.iter().map(|id| &**id), document, library);
    }

    /// Follows a document in which only the entries `ids` have come, gone, moved or changed.
    pub(super) fn follow<'i>(
        &mut self,
        ids: impl Iterator<Item = &'i str>,
        document: &Document,
        library: &mut Library,
    ) {
        let (mut visits, mut doubtful, mut stale) = (Visits::default(), Vec::new(), Vec::new());
        let mut expanded = Vec::new();
        for id in ids {
            let Some(entry) = document.get(id) else {
                doubtful.extend(self.entity(id));
                continue;
            };
            let entity = self.admit(id, &mut stale);
            visits.insert(entity, (Cow::Borrowed(entry), None));
            let Some(inner) = self.expand(entity, entry, document, library, &mut doubtful) else { continue };
            for entry in inner {
                visits.insert(self.admit(&entry.id, &mut stale), (Cow::Owned(entry), Some(entity)));
            }
            expanded.push(id);
        }
        // Children that were added inside a prefab may have lost or regained their parents.
        for child in expanded.into_iter().flat_map(|id| document.children(Some(id))) {
            visits.insert(self.admit(&child.id, &mut stale), (Cow::Borrowed(child), None));
        }

        self.hang(&visits, document);
        doubtful.into_iter().filter(|it| !visits.contains_key(it)).for_each(|entity| self.evict(entity));
        self.put_in_order(&visits, document);
        visits.iter().for_each(|(&entity, (entry, placed_by))| self.fill(entity, entry, *placed_by));
        for entity in stale.into_iter().filter(|it| !visits.contains_key(it)) {
            let Some(Node { id, placed_by, .. }) = self.node(entity).cloned() else { continue };
            document.resolve(&id, library).iter().for_each(|entry| self.fill(entity, entry, placed_by));
        }
        self.world.update_poses();
        self.revision += 1;
    }

    /// The entity for an id. If it is new, those that name it go to `stale`.
    fn admit(&mut self, id: &str, stale: &mut Vec<Entity>) -> Entity {
        if let Some(entity) = self.entity(id) {
            return entity;
        }
        let (entity, id) = (self.world.spawn(()), Arc::<str>::from(id));
        stale.extend(self.referrers.remove(&*id).into_iter().flatten());
        let index = entity.index() as usize;
        self.nodes.resize_with(self.nodes.len().max(index + 1), Node::default);
        self.nodes[index] = Node { entity, id: id.clone(), ..Node::default() };
        self.entities.insert(id, entity);
        entity
    }

    fn evict(&mut self, top: Entity) {
        for entity in self.world.subtree(top) {
            if self.node(entity).is_some() {
                self.entities.remove(&std::mem::take(&mut self.nodes[entity.index() as usize]).id);
                self.placements.remove(&entity);
            }
        }
        self.world.despawn(top);
    }

    /// The entries that `entry` places, unless they are as they were. The old ones go to `doubtful`.
    fn expand(
        &mut self,
        entity: Entity,
        entry: &Entry,
        document: &Document,
        library: &mut Library,
        doubtful: &mut Vec<Entity>,
    ) -> Option<Vec<Entry>> {
        let known = self.placements.get(&entity).map(|it| (&it.prefab, it.overrides.as_ref()));
        if known == entry.prefab.as_ref().map(|prefab| (prefab, Some(&entry.overrides))) {
            return None;
        }
        let old = self.placements.remove(&entity).into_iter().flat_map(|old| old.inner.into_keys());
        doubtful.extend(old.filter_map(|id| self.entity(&id)));
        let Some(prefab) = entry.prefab.clone() else { return Some(Vec::new()) };
        let expansion = document.expand(&entry.id, library);
        let error = expansion.as_ref().err().cloned();
        let entries = expansion.unwrap_or_default();
        let inner = entries.iter().map(|entry| (entry.id.clone(), entry.clone())).collect();
        self.placements
            .insert(entity, Placement { prefab, error, overrides: Some(entry.overrides.clone()), inner });
        Some(entries)
    }

    /// All that change parents become roots first, so that no state on the way has a cycle.
    fn hang(&mut self, visits: &Visits, document: &Document) {
        let parent_of = |entry: &Entry| {
            let (id, parent) = (entry.parent.as_deref()?, self.entity(entry.parent.as_deref()?));
            let is_there = |parent: &Entity| {
                visits.contains_key(parent)
                    || document.get(id).or_else(|| self.placed_entry(*parent)).is_some()
            };
            parent.filter(is_there).or_else(|| self.entity(&document.holder_of(id)?.id))
        };
        let moves = visits.iter().map(|(&entity, (entry, _))| (entity, parent_of(entry)));
        let moves: Vec<_> = moves.filter(|&(entity, parent)| self.world.parent(entity) != parent).collect();
        let to_roots = moves.iter().map(|&(entity, _)| (entity, None));
        for (entity, parent) in to_roots.chain(moves.iter().copied()) {
            let hung = self.world.set_parent_keeping_local(entity, parent);
            debug_assert!(hung.is_ok(), "a document has no cycles");
        }
    }

    /// Puts each in front of its next sibling, once that one is in its place.
    fn put_in_order(&mut self, visits: &Visits, document: &Document) {
        // A prefab's entities come first under their parents, and then what the scene adds there.
        for (&entity, _) in visits.iter().rev().filter(|(_, (_, placed_by))| placed_by.is_some()) {
            let first = self.world.parent(entity).and_then(|parent| self.world.children(parent).next());
            self.put_before(entity, first);
        }
        let own = visits.iter().filter(|(_, (_, placed_by))| placed_by.is_none());
        let mut waiting: HashSet<Entity> = own.map(|(&entity, _)| entity).collect();
        let mut chain = Vec::new();
        for &start in visits.keys() {
            let mut next = Some(start);
            while let Some(entity) = next.filter(|entity| waiting.remove(entity)) {
                let followers = document.siblings_after(&visits[&entity].0.id);
                let mut followers = followers.filter_map(|entry| self.entity(&entry.id));
                next = followers.find(|&it| self.world.parent(it) == self.world.parent(entity));
                chain.push((entity, next));
            }
            chain.drain(..).rev().for_each(|(entity, before)| self.put_before(entity, before));
        }
    }

    fn put_before(&mut self, entity: Entity, before: Option<Entity>) {
        if self.world.next_sibling(entity) != before {
            let placed = self.world.reorder(entity, before);
            debug_assert!(placed.is_ok(), "they are siblings");
        }
    }

    fn fill(&mut self, entity: Entity, entry: &Entry, placed_by: Option<Entity>) {
        if self.world.name(entity) != Some(entry.shown_name()) {
            self.world.set_name(entity, entry.shown_name());
        }
        self.mark(entity, |node| (node.is_enabled, node.placed_by) = (entry.enabled, placed_by));

        let links = Reading { entities: &self.entities, assets: &self.assets, named: RefCell::default() };
        let registry = self.world.registry();
        let known = entry.components.iter().filter_map(|(name, data)| Some((registry.get(name)?, data)));
        let wanted: Vec<(ComponentType, &Value)> = known.collect();
        let is_unwanted = |kind: &ComponentType| {
            kind.get(&self.world, entity).is_some() && wanted.iter().all(|(other, _)| other != kind)
        };
        for kind in registry.iter().filter(is_unwanted).collect::<Vec<_>>() {
            match kind.is::<Transform>() {
                true => put(&mut self.world, entity, kind, &Transform::IDENTITY),
                false => _ = kind.remove(&mut self.world, entity),
            }
        }
        for (kind, data) in wanted {
            let mut value = (kind.info().default)();
            // What fits is shown. The inspector and the cook tell of the rest.
            _ = reflect::apply(&mut *value, data, &links);
            put(&mut self.world, entity, kind, &*value);
        }
        for id in links.named.into_inner() {
            self.referrers.entry(id).or_default().insert(entity);
        }
    }
}

/// Leaves a component alone if it is right already, so that nothing hears of a change to it.
fn put(world: &mut World, entity: Entity, kind: ComponentType, value: &dyn Reflect) {
    let state = |value: &dyn Reflect| {
        let mut bytes = Vec::new();
        reflect::write_state(value, &mut bytes);
        bytes
    };
    if kind.get(world, entity).is_none_or(|old| state(old) != state(value)) {
        let inserted = kind.insert(world, entity, value);
        debug_assert!(inserted.is_ok(), "the entity is alive, and the value of this type");
    }
}

struct Reading<'a> {
    entities: &'a HashMap<Arc<str>, Entity>,
    assets: &'a Assets,
    named: RefCell<Vec<String>>,
}

impl Links for Reading<'_> {
    fn entity(&self, id: &str) -> Result<Entity> {
        self.named.borrow_mut().push(id.into());
        Ok(self.entities.get(id).copied().unwrap_or_default())
    }

    fn assets(&self) -> Option<&dyn Any> {
        Some(self.assets)
    }
}
