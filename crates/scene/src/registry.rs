//! Components by name, for code that does not know their types: files, scripts, tweens, tools.

use std::any::TypeId;
use std::fmt;
use std::sync::OnceLock;

use wigeon_assets::Assets;
use wigeon_core::data::{FieldPath, Step};
use wigeon_core::reflect::{self, TypeInfo};
use wigeon_core::{Entity, Error, Reflect, Result};

use crate::{Mut, Transform, World};

/// A component that can be registered: one that derives `Reflect`, `Default` and `Clone`.
pub trait Reflected: Reflect + Default + Clone {}
impl<T: Reflect + Default + Clone> Reflected for T {}

/// One registered type of component. It is a few pointers: look it up once and keep a copy.
#[derive(Clone, Copy)]
pub struct ComponentType {
    info: &'static TypeInfo,
    id: TypeId,
    functions: &'static Functions,
}

struct Functions {
    get: fn(&World, Entity) -> Option<&dyn Reflect>,
    get_mut: fn(&mut World, Entity) -> Option<Mut<dyn Reflect>>,
    insert: fn(&mut World, Entity, &dyn Reflect) -> Result<()>,
    remove: fn(&mut World, Entity) -> bool,
    each: fn(&World, &mut Visit),
    add_copy: fn(&mut hecs::EntityBuilder, &dyn Reflect),
    add_new: fn(&mut hecs::EntityBuilder, &mut Fill),
    write_column: fn(&hecs::Archetype, &mut Vec<u8>),
    add_column: fn(&mut hecs::ColumnBatchType),
    read_column: fn(&hecs::ColumnBatchBuilder, usize, &mut &[u8], &Assets) -> Result,
}

type Visit<'a> = dyn FnMut(Entity, &dyn Reflect) + 'a;
type Fill<'a> = dyn FnMut(&mut dyn Reflect) + 'a;

impl ComponentType {
    pub(crate) fn of<T: Reflected>() -> Self {
        let functions = &Functions {
            get: |world, entity| Some(world.get::<T>(entity)?),
            get_mut: |world, entity| Some(world.get_mut::<T>(entity)?.erase()),
            insert: |world, entity, value| {
                let (wanted, given) = (T::type_info().name, value.info().name);
                let mismatch = || Error::new(format!("expected a `{wanted}`, but was given a `{given}`"));
                world.insert(entity, value.downcast_ref::<T>().ok_or_else(mismatch)?.clone())
            },
            remove: |world, entity| world.remove::<T>(entity).is_some(),
            each: |world, visit| {
                for (entity, component) in world.read::<(Entity, &T)>().including_disabled() {
                    visit(entity, component);
                }
            },
            add_copy: |builder, value| {
                builder.add(value.downcast_ref::<T>().expect("a prototype has its component's type").clone());
            },
            add_new: |builder, fill| {
                let mut value = T::default();
                fill(&mut value);
                builder.add(value);
            },
            write_column: |table, out| {
                let column = table.get::<&T>().expect("the table has this component");
                column.iter().for_each(|value| reflect::write_state(value, out));
            },
            add_column: |shape| _ = shape.add::<T>(),
            read_column: |batch, rows, bytes, assets| {
                let mut column = batch.writer::<T>().expect("the batch has this component");
                for _ in 0..rows {
                    let mut value = T::default();
                    reflect::read_state(&mut value, bytes, Some(assets))?;
                    // Refused only if damaged bytes name a component twice, and then one is enough.
                    _ = column.push(value);
                }
                Ok(())
            },
        };
        Self { info: T::type_info(), id: TypeId::of::<T>(), functions }
    }

    /// Its name in files and scripts.
    pub fn name(&self) -> &'static str {
        self.info.name
    }

    /// Its fields, docs and default value.
    #[inline]
    pub fn info(&self) -> &'static TypeInfo {
        self.info
    }

    /// Whether it is the type `T`.
    #[inline]
    pub fn is<T: 'static>(&self) -> bool {
        self.id == TypeId::of::<T>()
    }

    /// An entity's component of this type.
    #[inline]
    pub fn get<'w>(&self, world: &'w World, entity: Entity) -> Option<&'w dyn Reflect> {
        (self.functions.get)(world, entity)
    }

    /// An entity's component of this type, for writing.
    #[inline]
    pub fn get_mut<'w>(&self, world: &'w mut World, entity: Entity) -> Option<Mut<'w, dyn Reflect>> {
        (self.functions.get_mut)(world, entity)
    }

    /// Gives an entity a copy of `value`, replacing any component of this type.
    ///
    /// # Errors
    /// If the entity is gone, or `value` is of another type.
    pub fn insert(&self, world: &mut World, entity: Entity, value: &dyn Reflect) -> Result<()> {
        (self.functions.insert)(world, entity, value)
    }

    /// Takes this type of component from an entity. Returns whether it did.
    pub fn remove(&self, world: &mut World, entity: Entity) -> bool {
        (self.functions.remove)(world, entity)
    }

    /// Visits every component of this type, those of disabled entities too.
    pub fn for_each(&self, world: &World, mut visit: impl FnMut(Entity, &dyn Reflect)) {
        (self.functions.each)(world, &mut visit);
    }

    pub(crate) fn type_id(self) -> TypeId {
        self.id
    }

    pub(crate) fn add_copy(&self, builder: &mut hecs::EntityBuilder, value: &dyn Reflect) {
        (self.functions.add_copy)(builder, value);
    }

    pub(crate) fn add_new(&self, builder: &mut hecs::EntityBuilder, fill: &mut Fill) {
        (self.functions.add_new)(builder, fill);
    }

    pub(crate) fn write_column(&self, table: &hecs::Archetype, out: &mut Vec<u8>) {
        (self.functions.write_column)(table, out);
    }

    pub(crate) fn add_column(&self, shape: &mut hecs::ColumnBatchType) {
        (self.functions.add_column)(shape);
    }

    pub(crate) fn read_column(
        &self,
        batch: &hecs::ColumnBatchBuilder,
        rows: usize,
        bytes: &mut &[u8],
        assets: &Assets,
    ) -> Result {
        (self.functions.read_column)(batch, rows, bytes, assets)
    }
}

impl PartialEq for ComponentType {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for ComponentType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The types of component that are known by name. It always has [`Transform`].
#[derive(Clone, Debug)]
pub struct Registry {
    /// Sorted by name, so that nothing depends on the order of registration.
    types: Vec<ComponentType>,
    /// Kept, since every snapshot asks for it.
    pub(crate) fingerprint: OnceLock<u64>,
}

impl PartialEq for Registry {
    fn eq(&self, other: &Self) -> bool {
        self.types == other.types
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self { types: vec![ComponentType::of::<Transform>()], fingerprint: OnceLock::new() }
    }
}

impl Registry {
    /// A registry of [`Transform`] alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a type. Adding it again does nothing.
    ///
    /// # Panics
    /// If another type has the same name. Tell them apart with `#[reflect(rename = "…")]`.
    pub fn register<T: Reflected>(&mut self) -> &mut Self {
        let new = ComponentType::of::<T>();
        match self.types.binary_search_by_key(&new.name(), ComponentType::name) {
            Ok(at) => assert!(self.types[at] == new, "two components are named `{}`; rename one", new.name()),
            Err(at) => self.types.insert(at, new),
        }
        self.fingerprint.take();
        self
    }

    /// The type that has, or once had, this name.
    pub fn get(&self, name: &str) -> Option<ComponentType> {
        match self.types.binary_search_by_key(&name, |component| component.name()) {
            Ok(at) => Some(self.types[at]),
            Err(_) => self.iter().find(|component| component.info.former_names.contains(&name)),
        }
    }

    /// Like [`get`](Self::get), with an error that suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<ComponentType> {
        self.get(name).ok_or_else(|| Error::unknown("component", name, self.iter().map(|known| known.name())))
    }

    /// All types, in order of name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ComponentType> + '_ {
        self.types.iter().copied()
    }

    /// Splits a path such as `Sprite.color` into its component and the path within that.
    #[doc(hidden)]
    pub fn split_path(&self, path: &FieldPath) -> Result<(ComponentType, FieldPath)> {
        match path.steps() {
            [Step::Key(name), rest @ ..] => Ok((self.find(name)?, rest.iter().cloned().collect())),
            _ => {
                Err(Error::new(format!("`{path}` names no component"))
                    .with_fix("write it like `Sprite.color`"))
            }
        }
    }
}

impl World {
    /// A part of one of an entity's components, by a path such as `Sprite.color`.
    pub fn field(&self, entity: Entity, path: &FieldPath) -> Result<&dyn Reflect> {
        let (component, within) = self.registry().split_path(path)?;
        reflect::field(component.get(self, entity).ok_or_else(|| lacks(entity, component))?, &within)
    }

    /// Like [`field`](Self::field), for writing. It records a change to the component.
    pub fn field_mut(&mut self, entity: Entity, path: &FieldPath) -> Result<&mut dyn Reflect> {
        let (component, within) = self.registry().split_path(path)?;
        let value = component.get_mut(self, entity).ok_or_else(|| lacks(entity, component))?;
        reflect::field_mut(value.into_mut(), &within)
    }
}

fn lacks(entity: Entity, component: ComponentType) -> Error {
    Error::new(format!("entity {entity:?} has no `{}`", component.name())).with_fix("add the component first")
}
