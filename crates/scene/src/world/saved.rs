//! A world as a saved game holds it: which scenes are there, and how play has changed them.
//!
//! Storing every field would be simpler, but then no patch could move a wall or tune an enemy for
//! a player who has saved. Here, loading builds today's scenes and lays the changes over them.

use std::collections::BTreeMap;

use wigeon_assets::{Assets, Handle};
use wigeon_core::data::Value;
use wigeon_core::reflect::{self, Links, to_sparse_value, to_value};
use wigeon_core::{Entity, Error, Errors, Reflect, Result};

use super::reload::components;
use super::scenes::Instance;
use super::{SceneId, World};
use crate::Scene;

/// What [`World::save`] gives. It outlives changes to scenes, prefabs and components.
#[derive(Clone, Debug, Default, Reflect)]
pub struct SavedWorld {
    /// The added scenes, oldest first, and then the spawned prefabs.
    copies: Vec<SavedCopy>,
    /// Depth first. References name an entity by its place here.
    entities: Vec<SavedEntity>,
}

#[derive(Clone, Debug, Default, Reflect)]
struct SavedCopy {
    scene: String,
    /// The entity that a prefab was spawned as.
    holder: Option<usize>,
    /// The ids of its entities that were despawned.
    gone: Vec<String>,
}

/// For an entity from a file, only what differs from the file.
#[derive(Clone, Debug, Default, Reflect)]
struct SavedEntity {
    /// How many of the others are older.
    elders: u32,
    copy: Option<usize>,
    id: Option<String>,
    /// Whether it has another parent than in its file.
    moved: bool,
    parent: Option<usize>,
    name: Option<String>,
    enabled: Option<bool>,
    kept: bool,
    components: BTreeMap<String, Value>,
    removed: Vec<String>,
}

/// What a saved world calls each entity, for whatever else is saved beside it.
pub struct SavedLinks<'a> {
    assets: &'a Assets,
    /// By place. `Entity::NONE` for one that could not be loaded.
    entities: Vec<Entity>,
    places: foldhash::HashMap<Entity, usize>,
}

impl<'a> SavedLinks<'a> {
    fn new(assets: &'a Assets, entities: Vec<Entity>) -> Self {
        let places = entities.iter().zip(0..).map(|(&entity, place)| (entity, place)).collect();
        Self { assets, entities, places }
    }

    fn place(&self, entity: Entity) -> Option<usize> {
        self.places.get(&entity).copied().filter(|_| !entity.is_none())
    }

    fn at(&self, place: usize) -> Entity {
        self.entities.get(place).copied().unwrap_or_default()
    }
}

impl Links for SavedLinks<'_> {
    fn entity(&self, id: &str) -> Result<Entity> {
        Ok(id.parse().map_or(Entity::NONE, |place| self.at(place)))
    }

    fn entity_id(&self, entity: Entity) -> Option<String> {
        self.place(entity).map(|place| place.to_string())
    }

    fn assets(&self) -> Option<&dyn std::any::Any> {
        Some(self.assets)
    }
}

impl World {
    /// The registered components of every entity, as changes to the scenes they came from.
    ///
    /// # Errors
    /// If one of those scenes can no longer be loaded.
    #[doc(hidden)]
    pub fn save<'a>(&mut self, assets: &'a Assets) -> Result<(SavedWorld, SavedLinks<'a>)> {
        let links = SavedLinks::new(assets, self.depth_first().collect());
        let entities = links.entities.iter().map(|&entity| self.save_whole(entity, &links)).collect();
        let mut saved = SavedWorld { copies: Vec::new(), entities };
        let mut by_age: Vec<_> = (0..links.entities.len()).collect();
        by_age.sort_by_key(|&place| self.spawn_order(links.at(place)));
        (0..).zip(by_age).for_each(|(elders, place)| saved.entities[place].elders = elders);

        let added = self.scenes.added.iter().map(|instance| (Entity::NONE, instance));
        let copies = added.chain(self.read::<(Entity, &Instance)>().including_disabled());
        let copies: Vec<_> = copies.map(|(holder, instance)| (holder, instance.clone())).collect();
        let members = self.members();
        for (holder, Instance { id, handle }) in copies {
            // A scene that was made in code cannot be found again, so its entities stay whole.
            let Some(path) = handle.path() else { continue };
            let mut blueprint = self.take_blueprint(assets, &handle)?;
            let scene = blueprint.scene.clone();
            let member = |row| members.get(&(id, scene.id(row).clone())).copied().unwrap_or_default();
            let rows: Vec<_> = (0..scene.len()).map(member).collect();
            let mut copy =
                SavedCopy { scene: path.to_string(), holder: links.place(holder), gone: Vec::new() };
            for (row, &entity) in rows.iter().enumerate() {
                let Some(place) = links.place(entity) else {
                    copy.gone.push(scene.id(row).to_string());
                    continue;
                };
                let changes = &mut saved.entities[place];
                changes.copy = Some(saved.copies.len());
                changes.moved = self.parent(entity).unwrap_or_default()
                    != scene.parent(row).map_or(holder, |it| rows[it]);
                changes.name.take_if(|name| scene.name(row).is_some_and(|first| **first == **name));
                changes.enabled = Some(self.is_enabled(entity)).filter(|&on| on != scene.is_enabled(row));
                for (component, first) in components(&mut blueprint, row, assets, &rows, self) {
                    let name = component.name().to_owned();
                    changes.components.remove(&name);
                    match component.get(self, entity) {
                        Some(live) => {
                            changes.components.extend(difference(&*first, live, &links).map(|it| (name, it)))
                        }
                        None => changes.removed.push(name),
                    }
                }
            }
            saved.copies.push(copy);
            self.scenes.blueprints.push(blueprint);
        }
        Ok((saved, links))
    }

    /// Despawns everything, and builds a saved world from the scenes as they are now. It gives what
    /// had to be left out, such as a field or a prefab that the game no longer has.
    ///
    /// # Errors
    /// If one of its added scenes cannot be loaded. The world is unchanged then.
    #[doc(hidden)]
    pub fn load<'a>(&mut self, saved: &SavedWorld, assets: &'a Assets) -> Result<(SavedLinks<'a>, Errors)> {
        let mut losses = Errors::default();
        let mut scenes: Vec<Option<Handle<Scene>>> = Vec::new();
        for copy in &saved.copies {
            scenes.push(match assets.load(&copy.scene) {
                Err(error) if copy.holder.is_none() => return Err(error),
                loaded => loaded.map_err(|error| losses.push(error)).ok(),
            });
        }
        self.scenes.added.clear();
        self.roots().collect::<Vec<_>>().into_iter().for_each(|root| _ = self.despawn(root));

        let unfiled =
            saved.entities.iter().map(|it| if it.copy.is_none() { self.spawn(()) } else { Entity::NONE });
        let unfiled = SavedLinks::new(assets, unfiled.collect());
        let (mut copies, mut doomed) = (Vec::new(), Vec::new());
        for (copy, scene) in saved.copies.iter().zip(scenes) {
            copies.push(match (scene, copy.holder.map(|holder| unfiled.at(holder))) {
                (Some(scene), None) => Some(self.add_scene(assets, &scene)?),
                (Some(scene), Some(holder)) if self.contains(holder) => {
                    Some(self.fill_holder(assets, &scene, holder)?)
                }
                (_, holder) => {
                    doomed.extend(holder);
                    None
                }
            });
        }

        let members = self.members();
        let member = |copy: usize, id: &str| members.get(&((*copies.get(copy)?)?, id.into())).copied();
        let entities =
            saved.entities.iter().zip(unfiled.entities).map(|(entity, unfiled)| match entity.copy {
                Some(copy) => entity.id.as_deref().and_then(|id| member(copy, id)).unwrap_or_default(),
                None => unfiled,
            });
        let links = SavedLinks::new(assets, entities.collect());
        for (changes, &entity) in saved.entities.iter().zip(&links.entities) {
            self.load_entity(entity, changes, &links, &mut losses);
        }
        self.spawned += saved.entities.iter().map(|it| u64::from(it.elders) + 1).max().unwrap_or(0);
        for (number, copy) in saved.copies.iter().enumerate() {
            doomed.extend(copy.gone.iter().filter_map(|id| member(number, id)));
        }
        doomed.into_iter().for_each(|entity| _ = self.despawn(entity));
        self.update_poses();
        Ok((links, losses))
    }

    /// Each entity from a file, by its copy of the scene and its id there.
    fn members(&self) -> foldhash::HashMap<(SceneId, std::sync::Arc<str>), Entity> {
        let labels = self.labels.iter();
        labels
            .filter_map(|(index, label)| Some(((label.scene?, label.id.clone()?), self.entities[index])))
            .collect()
    }

    fn save_whole(&self, entity: Entity, links: &SavedLinks) -> SavedEntity {
        let label = self.labels.get(entity.index() as usize).cloned().unwrap_or_default();
        let components = self.registry.iter().filter_map(|component| {
            Some((component.name().to_owned(), to_sparse_value(component.get(self, entity)?, links)))
        });
        SavedEntity {
            elders: 0,
            copy: None,
            id: label.id.as_deref().map(str::to_owned),
            moved: true,
            parent: self.parent(entity).and_then(|parent| links.place(parent)),
            name: label.name.as_deref().map(str::to_owned),
            enabled: Some(self.is_enabled(entity)).filter(|on| !on),
            kept: label.kept,
            components: components.collect(),
            removed: Vec::new(),
        }
    }

    fn load_entity(&mut self, entity: Entity, saved: &SavedEntity, links: &SavedLinks, losses: &mut Errors) {
        let Some(index) = self.slot(entity) else { return };
        // Age decides the order of scripts, and what is drawn on top.
        self.spawn_orders[index] = self.spawned + u64::from(saved.elders);
        // Attaching each entity again, in the saved order, also brings back the order of siblings.
        let parent =
            if saved.moved { saved.parent.map(|parent| links.at(parent)) } else { self.parent(entity) };
        losses.extend(self.set_parent_keeping_local(entity, parent.filter(|parent| !parent.is_none())).err());
        if saved.copy.is_none() {
            self.labels.get_mut(index).id = saved.id.as_deref().map(Into::into);
        }
        if let Some(name) = &saved.name {
            self.set_name(entity, name.as_str());
        }
        if let Some(enabled) = saved.enabled {
            self.set_enabled(entity, enabled);
        }
        self.keep_across_scenes(entity, saved.kept);

        for name in &saved.removed {
            self.registry.get(name).map(|component| component.remove(self, entity));
        }
        for (name, value) in &saved.components {
            if let Err(error) = self.load_component(entity, name, value, links) {
                let about = self.name(entity).map_or_else(|| name.clone(), |it| format!("`{it}`: {name}"));
                losses.push(error.about(about));
            }
        }
    }

    fn load_component(&mut self, entity: Entity, name: &str, value: &Value, links: &SavedLinks) -> Result {
        let component = self.registry.find(name)?;
        if component.get(self, entity).is_none() {
            component.insert(self, entity, &*(component.info().default)())?;
        }
        let mut live = component.get_mut(self, entity).expect("it has just been given one");
        let applied = reflect::apply(&mut *live, value, links);
        applied.map_err(|problems| problems.into_iter().map(Error::from).collect::<Errors>().into())
    }
}

/// The fields of `live` that are not as they were at `first`, if any.
fn difference(first: &dyn Reflect, live: &dyn Reflect, links: &dyn Links) -> Option<Value> {
    let is_struct = matches!(live.view(), reflect::View::Struct(_));
    match (to_value(first, links), to_value(live, links)) {
        (first, live) if first == live => None,
        (Value::Map(first), Value::Map(mut live)) if is_struct => {
            live.retain(|field, value| first.get(field) != Some(value));
            Some(Value::Map(live))
        }
        (_, live) => Some(live),
    }
}
