//! Writes the live world down as a scene.

use wigeon_core::Entity;
use wigeon_core::reflect::{Links, to_value};

use super::World;
use super::scenes::Instance;
use crate::{Document, Entry};

/// The id of each entity in the scene being written.
struct Ids<'w> {
    world: &'w World,
    by_index: Vec<String>,
    /// Each id that is taken, and how many entities have wanted it.
    taken: foldhash::HashMap<String, usize>,
}

impl<'w> Ids<'w> {
    fn of(world: &'w World) -> Self {
        let by_index = vec![String::new(); world.entities.len()];
        let mut ids = Self { world, by_index, taken: Default::default() };
        let holders = world.read::<(Entity, &Instance)>().including_disabled();
        let holders: foldhash::HashMap<_, _> =
            holders.map(|(holder, instance)| (instance.id, holder)).collect();
        let holder_of = |entity: Entity| holders.get(&world.labels.get(entity.index() as usize)?.scene?);

        // Ids from files are given out first, so that they are the ones that stay as they were.
        let mut entities: Vec<_> = world.depth_first().collect();
        let is_made_up = |entity| world.id(entity).is_none() || holder_of(entity).is_some();
        entities.sort_by_cached_key(|&entity| (is_made_up(entity), world.spawn_order(entity)));
        for entity in entities {
            let wanted = match (world.id(entity), holder_of(entity)) {
                (Some(id), Some(holder)) => format!("{}/{id}", ids.by_index[holder.index() as usize]),
                (Some(id), None) => id.to_owned(),
                (None, _) => {
                    let prefab = world.get::<Instance>(entity).and_then(|instance| instance.handle.path());
                    let stem =
                        prefab.and_then(|path| path.file_name().split('.').find(|part| !part.is_empty()));
                    stem.unwrap_or("entity").to_owned()
                }
            };
            ids.by_index[entity.index() as usize] = ids.claim(wanted);
        }
        ids
    }

    fn claim(&mut self, wanted: String) -> String {
        let mut id = wanted.clone();
        while self.taken.contains_key(&id) {
            let count = self.taken.entry(wanted.clone()).and_modify(|count| *count += 1).or_default();
            id = format!("{wanted}-{count}");
        }
        self.taken.insert(id.clone(), 1);
        id
    }
}

impl Links for Ids<'_> {
    fn entity_id(&self, entity: Entity) -> Option<String> {
        self.world.slot(entity).map(|index| self.by_index[index].clone())
    }
}

impl World {
    /// The world as a scene called `name`: every field of every registered component, with prefabs
    /// expanded. Entities from files keep their ids, unless two have the same.
    pub fn to_document(&self, name: &str) -> Document {
        let ids = Ids::of(self);
        let mut entries: Vec<_> = ids.by_index.iter().map(Entry::new).collect();
        for component in self.registry.iter() {
            component.for_each(self, |entity, value| {
                entries[entity.index() as usize]
                    .components
                    .insert(component.name().into(), to_value(value, &ids));
            });
        }
        let mut document = Document::new(name);
        for index in self.tree.walk(None) {
            document.push(Entry {
                name: self.labels.get(index).and_then(|label| label.name.as_deref()).map(str::to_owned),
                parent: self.tree.parent(index).map(|parent| ids.by_index[parent].clone()),
                enabled: !self.disabled.contains(index),
                ..std::mem::take(&mut entries[index])
            });
        }
        document
    }
}
