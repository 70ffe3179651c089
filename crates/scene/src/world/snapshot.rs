//! A world's exact state as bytes, for rewinding and replays.
//!
//! Equal components are not enough for a run to go on the same way. Queries follow the order of
//! tables and rows, and new entities take their ids from the free list, so both are kept.

use std::sync::Arc;

use wigeon_assets::Assets;
use wigeon_core::reflect::{read_state, write_state};
use wigeon_core::{Entity, Error, Reflect, Result};

use super::labels::Label;
use super::scenes::Instance;
use super::{Inactive, SceneId, World, from_hecs, to_hecs};
use crate::{ComponentType, Transform};

/// All but the components, whose columns follow it table by table.
#[derive(Default, Reflect)]
struct Outline {
    /// Depth first.
    nodes: Vec<Node>,
    free: Vec<Entity>,
    /// Empty ones too: their place decides the order of entities that are yet to come.
    tables: Vec<Table>,
    spawned: u64,
    scenes: Vec<Instance>,
    scenes_made: u64,
}

#[derive(Default, Reflect)]
struct Node {
    entity: Entity,
    parent: Entity,
    spawn_order: u64,
    enabled: bool,
    remote: bool,
    name: Option<String>,
    id: Option<String>,
    scene: Option<SceneId>,
    kept: bool,
}

/// The entities that have one set of components.
#[derive(Default, Reflect)]
struct Table {
    components: Vec<String>,
    rows: Vec<Entity>,
}

impl World {
    /// Appends all that [`restore`](Self::restore) needs to `out`. Only the same build can read it.
    ///
    /// # Errors
    /// If an entity has a component that is not [registered](Self::register).
    #[doc(hidden)]
    pub fn capture(&self, out: &mut Vec<u8>) -> Result {
        let known = self.snapshot_types();
        let (mut tables, mut columns) = (Vec::new(), Vec::new());
        // The first table is that of entities with no components, which every hecs world has.
        for archetype in self.components.archetypes().skip(1) {
            let rows: Vec<_> = archetype.ids().iter().map(|&index| self.entities[index as usize]).collect();
            let types = known.iter().filter(|component| archetype.has_dynamic(component.type_id()));
            if types.clone().count() == archetype.component_types().len() {
                tables.push(Table { components: types.clone().map(|it| it.name().into()).collect(), rows });
                columns.extend(types.map(|component| (archetype, component)));
            } else if let Some(&entity) = rows.first() {
                let name = self.name(entity).map_or_else(|| format!("{entity:?}"), str::to_owned);
                return Err(Error::new(format!(
                    "entity `{name}` has a component that a snapshot would lose"
                ))
                .with_fix("derive `Reflect` for each of its components, and call `World::register`"));
            }
        }
        let outline = Outline {
            nodes: self.tree.walk(None).map(|index| self.node(index)).collect(),
            free: self.components.freelist().map(from_hecs).collect(),
            tables,
            spawned: self.spawned,
            scenes: self.scenes.added.clone(),
            scenes_made: self.scenes.made,
        };
        write_state(&outline, out);
        columns.into_iter().for_each(|(archetype, component)| component.write_column(archetype, out));
        Ok(())
    }

    /// Becomes the world that was [captured](Self::capture) at the front of `bytes`, and takes that
    /// part off. Cursors go on as they do when shown another world.
    ///
    /// # Errors
    /// If the bytes are damaged or from another build. The world is unchanged then.
    #[doc(hidden)]
    pub fn restore(&mut self, bytes: &mut &[u8], assets: &Assets) -> Result {
        let mut outline = Outline::default();
        read_state(&mut outline, bytes, Some(assets))?;
        let mut world = Self::with_registry(self.registry.clone());
        world.restore_slots(outline.nodes, &outline.free)?;
        world.restore_tables(&outline.tables, bytes, assets)?;
        world.update_poses();

        world.spawned = outline.spawned;
        world.scenes = std::mem::take(&mut self.scenes);
        (world.scenes.added, world.scenes.made) = (outline.scenes, outline.scenes_made);
        *self = world;
        Ok(())
    }

    fn snapshot_types(&self) -> Vec<ComponentType> {
        self.registry
            .iter()
            .chain([ComponentType::of::<Inactive>(), ComponentType::of::<Instance>()])
            .collect()
    }

    fn node(&self, index: usize) -> Node {
        let label = self.labels.get(index);
        Node {
            entity: self.entities[index],
            parent: self.tree.parent(index).map_or(Entity::NONE, |parent| self.entities[parent]),
            spawn_order: self.spawn_orders[index],
            enabled: !self.disabled.contains(index),
            remote: self.remote.contains(index),
            name: label.and_then(|label| label.name.as_deref()).map(str::to_owned),
            id: label.and_then(|label| label.id.as_deref()).map(str::to_owned),
            scene: label.and_then(|label| label.scene),
            kept: label.is_some_and(|label| label.kept),
        }
    }

    /// Leaves each entity in its place in the tree, with no components yet.
    fn restore_slots(&mut self, nodes: Vec<Node>, free: &[Entity]) -> Result {
        let mut tenants = vec![Entity::NONE; nodes.len() + free.len()];
        for &entity in nodes.iter().map(|node| &node.entity).chain(free) {
            let vacant = tenants.get_mut(entity.index() as usize).filter(|tenant| tenant.is_none());
            *vacant.filter(|_| !entity.is_none()).ok_or_else(damaged)? = entity;
        }
        // In order of index: any other costs hecs a search of its free list for each.
        tenants.iter().for_each(|&entity| self.components.spawn_at(to_hecs(entity), ()));
        let free: Vec<_> = free.iter().copied().map(to_hecs).collect();
        free.iter().try_for_each(|&entity| self.components.despawn(entity)).map_err(|_| damaged())?;
        self.components.set_freelist(&free);

        self.grow(tenants.len());
        for Node { entity, parent, spawn_order, enabled, remote, name, id, scene, kept } in nodes {
            let index = entity.index() as usize;
            let parent = if parent.is_none() { None } else { Some(self.slot(parent).ok_or_else(damaged)?) };
            (self.entities[index], self.spawn_orders[index]) = (entity, spawn_order);
            self.tree.attach(index, parent, None);
            self.poses.reset(index);
            self.poses.link(index, parent);
            self.disabled.set(index, !enabled);
            self.remote.set(index, remote);
            self.inactive.set(index, !enabled || parent.is_some_and(|parent| self.inactive.contains(parent)));
            if name.is_some() || id.is_some() || scene.is_some() || kept {
                let (name, id) = (name.map(Arc::from), id.map(Arc::from));
                *self.labels.get_mut(index) = Label { name, id, scene, kept };
            }
        }
        Ok(())
    }

    fn restore_tables(&mut self, tables: &[Table], bytes: &mut &[u8], assets: &Assets) -> Result {
        let known = self.snapshot_types();
        let mut unplaced = self.entities.clone();
        for table in tables {
            let find = |name: &String| known.iter().find(|it| it.name() == name).ok_or_else(damaged);
            let types = table.components.iter().map(find).collect::<Result<Vec<_>>>()?;
            let is_inactive = types.iter().any(|component| component.is::<Inactive>());
            for &entity in &table.rows {
                let index =
                    self.slot(entity).filter(|&index| unplaced[index] == entity).ok_or_else(damaged)?;
                if self.inactive.contains(index) != is_inactive {
                    return Err(damaged());
                }
                unplaced[index] = Entity::NONE;
            }
            if !types.iter().any(|component| component.is::<Transform>()) {
                return Err(damaged());
            }

            let mut shape = hecs::ColumnBatchType::new();
            types.iter().for_each(|component| component.add_column(&mut shape));
            let batch = shape.into_batch(table.rows.len() as u32);
            for component in types {
                component.read_column(&batch, table.rows.len(), bytes, assets)?;
                self.changes.record(component.type_id(), 0);
            }
            let rows: Vec<_> = table.rows.iter().copied().map(to_hecs).collect();
            self.components.spawn_column_batch_at(&rows, batch.build().map_err(|_| damaged())?);
        }
        if unplaced.iter().all(|entity| entity.is_none()) { Ok(()) } else { Err(damaged()) }
    }
}

fn damaged() -> Error {
    Error::new("the snapshot is damaged, or comes from another build").with_fix("capture it again")
}
