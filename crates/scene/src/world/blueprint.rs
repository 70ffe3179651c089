//! Turns a cooked scene into entities.

use std::any::Any;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use wigeon_assets::layout::damaged;
use wigeon_assets::{Assets, Handle};
use wigeon_core::data::Value;
use wigeon_core::reflect::{self, Links};
use wigeon_core::{Entity, Error, Reflect, Result};

use super::labels::Label;
use super::{SceneId, World};
use crate::cooked::Record;
use crate::fault::about_entity;
use crate::{ComponentType, Registry, Scene};

/// A cooked scene, and what one world has worked out about it.
pub(super) struct Blueprint {
    pub(super) handle: Handle<Scene>,
    pub(super) scene: Arc<Scene>,
    /// By the scene's numbers for components: the type, if known, and room to decode into.
    components: Vec<(Option<ComponentType>, Value)>,
    /// By record.
    prototypes: Vec<Prototype>,
    /// Causes already logged, so that a slip in a prefab is not logged for each copy.
    logged: BTreeSet<String>,
}

/// A component is kept for copying once it has been needed twice, so a level of all different
/// components keeps none, and a bullet is decoded twice in all.
#[derive(Default)]
enum Prototype {
    #[default]
    Unused,
    UsedOnce,
    Ready(Box<dyn Reflect>),
    /// It names an entity, so it differs from copy to copy.
    Linked,
}

/// What the references of one copy of a scene lead to.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub(super) assets: &'a Assets,
    /// By row. `None` while the copy is still being spawned.
    pub(super) entities: Option<&'a [Entity]>,
}

struct LayerLinks<'a> {
    scene: &'a Scene,
    surroundings: Surroundings<'a>,
    prefix: &'a str,
    names_entity: &'a Cell<bool>,
}

impl Links for LayerLinks<'_> {
    fn entity(&self, id: &str) -> Result<Entity> {
        self.names_entity.set(true);
        let Some(entities) = self.surroundings.entities else { return Ok(Entity::NONE) };
        // The cook has warned of an id that leads nowhere.
        Ok(self.scene.row_of(&format!("{}{id}", self.prefix)).map_or(Entity::NONE, |row| entities[row]))
    }

    fn assets(&self) -> Option<&dyn Any> {
        Some(self.surroundings.assets)
    }
}

impl Blueprint {
    pub(super) fn new(handle: Handle<Scene>, scene: Arc<Scene>, registry: &Registry) -> Self {
        let prototypes = (0..scene.record_count()).map(|_| Prototype::Unused).collect();
        let components = scene.components().iter().map(|name| (registry.get(name), Value::Null)).collect();
        let mut blueprint =
            Self { handle, scene: scene.clone(), components, prototypes, logged: BTreeSet::new() };
        for error in scene.components().iter().filter_map(|name| registry.find(name).err()) {
            blueprint.log(log::Level::Warn, error, None);
        }
        blueprint
    }

    /// Looks again for the types that were unknown.
    pub(super) fn learn(&mut self, registry: &Registry) {
        for ((component, _), name) in self.components.iter_mut().zip(self.scene.components()) {
            *component = registry.get(name);
        }
    }

    pub(super) fn label(&self, row: usize, scene: SceneId) -> Label {
        let (name, id) = (self.scene.name(row).cloned(), Some(self.scene.id(row).clone()));
        Label { name, id, scene: Some(scene), kept: false }
    }

    /// The value of a record of the entity in `row`, if its type is known.
    pub(super) fn build(
        &mut self,
        row: usize,
        record: Record,
        surroundings: Surroundings,
    ) -> Option<(ComponentType, Box<dyn Reflect>)> {
        let component = self.components[record.component].0?;
        let mut value = (component.info().default)();
        self.fill(&mut *value, row, record, surroundings);
        Some((component, value))
    }

    /// Applies a record to `target`, and returns whether it names an entity.
    fn fill(
        &mut self,
        target: &mut dyn Reflect,
        row: usize,
        record: Record,
        surroundings: Surroundings,
    ) -> bool {
        let (scene, names_entity, mut problems) = (&*self.scene, Cell::new(false), Vec::new());
        let read = record.layers(scene.id(row), &mut self.components[record.component].1, |prefix, layer| {
            let links = LayerLinks { scene, surroundings, prefix, names_entity: &names_entity };
            if let Err(more) = reflect::apply(target, layer, &links) {
                problems.extend(more);
            }
        });
        for mut problem in problems {
            let level = if problem.is_unknown_field { log::Level::Warn } else { log::Level::Error };
            problem.path.prepend(target.info().name);
            self.log(level, problem.into(), Some(row));
        }
        if read.is_none() {
            self.log(log::Level::Error, damaged("a component cannot be read"), Some(row));
        }
        names_entity.get()
    }

    /// Adds a record's component to `builder`, unless it is unknown. One that names an entity is
    /// added with that name unresolved.
    fn add(&mut self, builder: &mut hecs::EntityBuilder, row: usize, record: Record, assets: &Assets) {
        let Some(component) = self.components[record.component].0 else { return };
        let surroundings = Surroundings { assets, entities: None };
        match &self.prototypes[record.number] {
            Prototype::Ready(value) => component.add_copy(builder, &**value),
            Prototype::Linked => component.add_new(builder, &mut |_| {}),
            Prototype::Unused => component.add_new(builder, &mut |value| {
                let is_linked = self.fill(value, row, record, surroundings);
                self.prototypes[record.number] =
                    if is_linked { Prototype::Linked } else { Prototype::UsedOnce };
            }),
            Prototype::UsedOnce => {
                let Some((_, value)) = self.build(row, record, surroundings) else { return };
                component.add_copy(builder, &*value);
                self.prototypes[record.number] = Prototype::Ready(value);
            }
        }
    }

    #[cold]
    fn log(&mut self, level: log::Level, mut error: Error, row: Option<usize>) {
        const MOST_LOGGED: usize = 100;
        if self.logged.len() < MOST_LOGGED && self.logged.insert(error.cause().to_owned()) {
            if let Some(row) = row {
                error = about_entity(error, self.scene.id(row));
            }
            log::log!(level, "{}", error.in_file(self.handle.path().map_or("scene", |path| path.as_str())));
        }
    }
}

/// Buffers that spawning reuses.
#[derive(Default)]
pub(super) struct Workshop {
    builder: hecs::EntityBuilder,
    entities: Vec<Entity>,
    linked_rows: Vec<usize>,
}

impl World {
    /// Spawns a copy of a scene, with its roots under `top`.
    pub(super) fn instantiate(
        &mut self,
        blueprint: &mut Blueprint,
        assets: &Assets,
        id: SceneId,
        top: Option<usize>,
    ) {
        let scene = blueprint.scene.clone();
        let Workshop { mut builder, mut entities, mut linked_rows } =
            std::mem::take(&mut self.scenes.workshop);
        self.grow(self.len() + scene.len());
        self.labels.reserve(self.len() + scene.len());
        entities.reserve(scene.len());

        for row in 0..scene.len() {
            builder.add(scene.transform(row));
            for record in scene.records(row) {
                blueprint.add(&mut builder, row, record, assets);
                if matches!(blueprint.prototypes[record.number], Prototype::Linked)
                    && linked_rows.last() != Some(&row)
                {
                    linked_rows.push(row);
                }
            }
            let parent = scene.parent(row).map(|parent| entities[parent].index() as usize).or(top);
            let spawned = self.components.spawn(builder.build());
            let entity = self.admit(spawned, parent);
            let index = entity.index() as usize;
            for component in scene.records(row).filter_map(|record| blueprint.components[record.component].0)
            {
                self.changes.record(component.type_id(), index);
            }
            *self.labels.get_mut(index) = blueprint.label(row, id);
            self.disabled.set(index, !scene.is_enabled(row));
            self.spread_activity(index);
            entities.push(entity);
        }

        let surroundings = Surroundings { assets, entities: Some(&entities) };
        for row in linked_rows.drain(..) {
            for record in scene.records(row) {
                let component = blueprint.components[record.component].0;
                let linked =
                    component.filter(|_| matches!(blueprint.prototypes[record.number], Prototype::Linked));
                if let Some(mut value) = linked.and_then(|component| component.get_mut(self, entities[row])) {
                    blueprint.fill(&mut *value, row, record, surroundings);
                }
            }
        }
        entities.clear();
        self.scenes.workshop = Workshop { builder, entities, linked_rows };
    }
}
