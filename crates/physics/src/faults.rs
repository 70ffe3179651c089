//! Finds bad numbers in components, and tells of each fault once.
//!
//! Files and scripts are held to a field's limits when they write it, but Rust code is not. The
//! same limits are applied here, by reflection, so that no rule is written down twice.

use std::collections::BTreeSet;

use wigeon_core::data::FieldPath;
use wigeon_core::reflect::{Field, Fields, Limits, View, write_state};
use wigeon_core::{Entity, Error, Reflect, Scratch};
use wigeon_scene::World;
use xxhash_rust::xxh3::xxh3_64;

/// What is wrong with one field.
pub(crate) struct Fault {
    field: FieldPath,
    error: Error,
}

impl Fault {
    pub(crate) fn new(field: &[&str], cause: impl std::fmt::Display, fix: &str) -> Self {
        Self::of(field, Error::new(cause).with_fix(fix))
    }

    pub(crate) fn of(field: &[&str], error: Error) -> Self {
        Self { field: field.iter().copied().collect(), error }
    }

    /// Puts the name of what holds the field in front of it.
    pub(crate) fn within(mut self, name: &str) -> Self {
        self.field.prepend(name);
        self
    }

    /// The field, and an error that names it.
    pub(crate) fn placed(self) -> (FieldPath, Error) {
        (self.field.clone(), self.into())
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.error.about(fault.field)
    }
}

/// Refuses the first number in `value` that is not finite, or is outside its field's limits.
pub(crate) fn check(value: &dyn Reflect) -> Result<(), Fault> {
    check_within(value, &Limits::NONE)
}

fn check_within(value: &dyn Reflect, limits: &Limits) -> Result<(), Fault> {
    let number = |number: &f32| limits.check((*number).into()).map_err(|error| Fault::of(&[], error));
    match value.view() {
        View::F32(one) => number(&one),
        View::Vector(numbers) => numbers.iter().try_for_each(number),
        View::Rotation(rotation) => rotation.to_array().iter().try_for_each(number),
        View::Option(Some(inner)) => check_within(inner, limits),
        View::Struct(fields) => check_fields(fields, value.info().fields()),
        View::Enum(choice) => {
            let variant = &value.info().variants()[choice.variant()];
            check_fields(choice, variant.fields).map_err(|fault| fault.within(variant.name))
        }
        View::List(list) => {
            (0..).map_while(|index| Some((index, list.item(index)?))).try_for_each(|(index, item)| {
                check_within(item, limits).map_err(|mut fault| {
                    fault.field.prepend(index);
                    fault
                })
            })
        }
        _ => Ok(()),
    }
}

fn check_fields(fields: &dyn Fields, infos: &[Field]) -> Result<(), Fault> {
    let values = (0..).map_while(|index| fields.field(index));
    values.zip(infos).try_for_each(|(value, info)| {
        check_within(value, &info.limits).map_err(|fault| fault.within(info.name))
    })
}

/// Tells whether a value has changed, without keeping a copy of it.
pub(crate) fn fingerprint(value: &dyn Reflect) -> u64 {
    let mut bytes = Scratch::<Vec<u8>>::default();
    write_state(value, &mut bytes);
    xxh3_64(&bytes)
}

/// An entity as an error calls it.
pub(crate) fn label(world: &World, entity: Entity) -> String {
    match (world.id(entity), world.name(entity)) {
        (Some(id), Some(name)) if !id.ends_with(name) => format!("entity `{id}` ({name})"),
        (Some(name), _) | (None, Some(name)) => format!("entity `{name}`"),
        (None, None) => format!("entity {entity:?}"),
    }
}

/// The faults found so far.
#[derive(Default)]
pub(crate) struct Faults {
    told: BTreeSet<(Entity, String)>,
    unread: Vec<Error>,
}

impl Faults {
    /// Keeps an error about the field, unless the entity has had one about it.
    pub(crate) fn report(&mut self, world: &World, entity: Entity, fault: Fault) {
        if self.told.insert((entity, fault.field.to_string())) {
            self.unread.push(Error::from(fault).about(label(world, entity)));
            if self.told.len().is_power_of_two() {
                self.told.retain(|(entity, _)| world.contains(*entity));
            }
        }
    }

    pub(crate) fn take(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.unread)
    }
}
