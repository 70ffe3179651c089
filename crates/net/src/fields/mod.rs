//! The way of replicated values between cells and the components and scripts that hold them.

mod describe;
mod standing;
pub(crate) mod template;

use wigeon_core::data::Value;
use wigeon_core::math::Quat;
use wigeon_core::reflect::{self, ExactLinks, Field, View, ViewMut};
use wigeon_core::{Entity, Error, Reflect, Result};
use wigeon_scene::api::{ScriptField, ScriptState};
use wigeon_scene::{ComponentType, Registry, World};

pub(crate) use self::describe::{describe, named_field};
pub(crate) use self::standing::Standing;
use crate::step::{Directory, Names, Stage};
use crate::wire::{Bytes, Cell, Codec, FieldForm, Holder};

const VECTOR_KEY: &str = "$vector";

/// Where this build keeps the field that a [`FieldForm`] names.
#[derive(Clone, Copy)]
pub(crate) enum Binding {
    Component(ComponentType, usize),
    Script(usize),
}

impl Binding {
    /// An entity's standing has none.
    pub(crate) fn of(form: &FieldForm, registry: &Registry) -> Option<Self> {
        match &form.holder {
            Holder::Standing => None,
            Holder::Script(script) => Some(Self::Script(*script)),
            Holder::Component(name) => {
                let component = registry.get(name)?;
                Some(Self::Component(component, Field::find(component.info().fields(), &form.name).ok()?))
            }
        }
    }
}

/// One replicated field of one entity.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'a> {
    pub(crate) entity: Entity,
    pub(crate) form: &'a FieldForm,
    pub(crate) binding: Binding,
}

pub(crate) fn field_of(component: &dyn Reflect, index: usize) -> Option<&dyn Reflect> {
    if let View::Struct(fields) = component.view() { fields.field(index) } else { None }
}

/// The field `index` of an entity's component, for writing.
pub(crate) fn field_mut(
    world: &mut World,
    entity: Entity,
    component: ComponentType,
    index: usize,
) -> Option<&mut dyn Reflect> {
    match component.get_mut(world, entity)?.into_mut().view_mut() {
        ViewMut::Struct(fields) => fields.field_mut(index),
        _ => None,
    }
}

impl<'a> Spot<'a> {
    pub(crate) fn new(entity: Entity, form: &'a FieldForm, world: &World) -> Option<Self> {
        Some(Self { entity, form, binding: Binding::of(form, world.registry())? })
    }

    fn in_script(self, script: usize) -> ScriptField<'a> {
        ScriptField { entity: self.entity, script, name: &self.form.name }
    }

    /// Its value as it would be sent.
    pub(crate) fn read(self, names: &Names, scripts: &mut dyn ScriptState) -> Result<Cell> {
        let (codec, unfit) = (self.form.codec, || Error::new("it does not hold what it was declared with"));
        match (self.binding, codec) {
            (Binding::Script(script), Codec::Data) => {
                Bytes::of(&names.for_others(scripts.get(self.in_script(script))?)).map(Cell::Data)
            }
            (Binding::Script(script), _) => {
                let [x, y, z] = scripts.numbers(self.in_script(script)).ok_or_else(unfit)?;
                Ok(codec.pack([x, y, z, 0.0]))
            }
            (Binding::Component(component, index), _) => {
                let field = component.get(names.world, self.entity).and_then(|it| field_of(it, index));
                let field = field.ok_or_else(unfit)?;
                match codec {
                    Codec::Data => Bytes::of(&reflect::to_value(field, names)).map(Cell::Data),
                    _ => Ok(codec.pack(numbers_of(field).ok_or_else(unfit)?.0)),
                }
            }
        }
    }

    /// Its value as this machine's own code knows it.
    pub(crate) fn value(self, stage: &mut Stage) -> Value {
        match self.binding {
            Binding::Script(script) => stage.scripts.get(self.in_script(script)).unwrap_or_default(),
            Binding::Component(component, index) => {
                let field = component.get(stage.world, self.entity).and_then(|it| field_of(it, index));
                field.map(|field| reflect::to_value(field, &ExactLinks(None))).unwrap_or_default()
            }
        }
    }

    /// Sets it, unless the cell does not fit. Returns whether the value names any entity.
    pub(crate) fn write(self, stage: &mut Stage, directory: &Directory, cell: &Cell) -> bool {
        if let Some(numbers) = self.form.codec.unpack(cell) {
            self.write_numbers(stage, numbers);
            return false;
        }
        let (Cell::Data(bytes), names) = (cell, directory.names(stage.world, stage.assets)) else {
            return false;
        };
        let Some(value) = bytes.value() else { return false };
        match self.binding {
            Binding::Script(script) => {
                let value = names.for_here(value);
                stage.scripts.set(stage.world, self.in_script(script), &value);
                names.has_looked_up()
            }
            Binding::Component(component, index) => {
                // It is built aside, since the names need the world, and so that it is set whole or not at all.
                let mut built = ((component.info().fields()[index].info)().default)();
                let (applied, is_linked) =
                    (reflect::apply(&mut *built, &value, &names), names.has_looked_up());
                if let (Ok(()), Some(field)) =
                    (applied, field_mut(stage.world, self.entity, component, index))
                {
                    let mut state = Vec::new();
                    reflect::write_state(&*built, &mut state);
                    _ = reflect::read_state(field, &mut &state[..], Some(stage.assets));
                }
                is_linked
            }
        }
    }

    pub(crate) fn write_numbers(self, stage: &mut Stage, numbers @ [x, y, z, _]: [f64; 4]) {
        let singles = numbers.map(|number| number as f32);
        match self.binding {
            _ if !singles.into_iter().all(f32::is_finite) => {}
            Binding::Script(script) => {
                let value = match self.form.codec {
                    Codec::Numbers { count: 1, .. } => x.into(),
                    _ => Value::map([(VECTOR_KEY, Value::list([x, y, z]))]),
                };
                stage.scripts.set(stage.world, self.in_script(script), &value);
            }
            Binding::Component(component, index) => {
                match field_mut(stage.world, self.entity, component, index).map(Reflect::view_mut) {
                    Some(ViewMut::F32(number)) => *number = singles[0],
                    Some(ViewMut::F64(number)) => *number = x,
                    Some(ViewMut::Vector(vector)) => vector.copy_from_slice(&singles[..vector.len()]),
                    Some(ViewMut::Rotation(rotation)) => *rotation = Quat::from_array(singles),
                    _ => {}
                }
            }
        }
    }

    /// Whether a value from the entity's owner is one that the field may have.
    pub(crate) fn accepts(self, names: &Names, scripts: &mut dyn ScriptState, cell: &Cell) -> bool {
        let FieldForm { codec, mark, .. } = *self.form;
        let is_in_range =
            |number: f64| mark.accept.is_none_or(|[least, most]| (least..=most).contains(&number));
        let declared = match self.binding {
            Binding::Component(component, index) => Some(&component.info().fields()[index]),
            Binding::Script(_) => None,
        };
        match (codec, codec.unpack(cell), cell) {
            (Codec::Rotation { .. }, Some(numbers), _) => {
                Quat::from_array(numbers.map(|it| it as f32)).is_normalized()
            }
            (Codec::Numbers { count, .. }, Some(numbers), _) => {
                numbers[..count.into()].iter().all(|&number| {
                    is_in_range(number) && declared.is_none_or(|field| field.limits.check(number).is_ok())
                })
            }
            (Codec::Data, _, Cell::Data(bytes)) => bytes.value().is_some_and(|value| {
                let fits = match (self.binding, declared) {
                    (Binding::Script(script), _) => scripts.suits(self.in_script(script), &value),
                    (_, field) => field.is_some_and(|field| {
                        reflect::apply_to_field(
                            &mut *((field.info)().default)(),
                            &field.limits,
                            &value,
                            names,
                        )
                        .is_ok()
                    }),
                };
                fits && has_only(&value, &is_in_range)
            }),
            _ => false,
        }
    }
}

/// The numbers of a field that can be rounded and blended, and how many they are.
fn numbers_of(field: &dyn Reflect) -> Option<([f64; 4], u8)> {
    let widen = |some: &[f32]| {
        (std::array::from_fn(|at| some.get(at).map_or(0.0, |&it| it.into())), some.len() as u8)
    };
    Some(match field.view() {
        View::F32(number) => widen(&[number]),
        View::F64(number) => ([number, 0.0, 0.0, 0.0], 1),
        View::Vector(numbers) => widen(numbers),
        View::Rotation(rotation) => widen(&rotation.to_array()),
        _ => return None,
    })
}

/// Whether each number in a script's data is finite, and `is_allowed`.
pub(crate) fn has_only(value: &Value, is_allowed: &dyn Fn(f64) -> bool) -> bool {
    let is_single = |part: &Value| part.as_f64().is_some_and(|number| (number as f32).is_finite());
    match value {
        Value::List(items) => items.iter().all(|item| has_only(item, is_allowed)),
        Value::Map(entries) => entries.iter().all(|(key, entry)| match key.as_str() {
            "$number" => false,
            VECTOR_KEY if !entry.as_list().is_some_and(|it| it.len() == 3 && it.iter().all(is_single)) => {
                false
            }
            _ => has_only(entry, is_allowed),
        }),
        _ => value.as_f64().is_none_or(is_allowed),
    }
}
