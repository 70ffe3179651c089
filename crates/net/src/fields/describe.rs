//! Gathers an entity's marks into the list of fields that it replicates.

use wigeon_core::reflect::{Field, Replicate, View};
use wigeon_core::{Entity, Error, Result};
use wigeon_scene::api::ScriptState;
use wigeon_scene::{ComponentType, Transform, World};

use super::{field_of, numbers_of};
use crate::wire::{Codec, FieldForm, Form, Holder, Sight};
use crate::{Control, NOBODY, Networked};

/// A script's number is too wide to be sent as bits, so one that glides is rounded to this.
const SMOOTH_STEP: f64 = 0.001;

/// The form of a networked entity, without its prefab. Marks that make no sense go to `report`.
pub(crate) fn describe(
    world: &World,
    scripts: &mut dyn ScriptState,
    entity: Entity,
    networked: &Networked,
    report: &mut dyn FnMut(Error),
) -> Form {
    let control = if networked.owner == NOBODY { Control::Server } else { networked.control };
    let standing = FieldForm { name: "(parent, name and switch)".into(), ..FieldForm::default() };
    let mut form = Form { control, fields: vec![standing], ..Form::default() };

    let mut given = Vec::new();
    for (path, mark) in &networked.fields {
        match named_field(world, path) {
            Ok((component, index)) => given.push((component, index, *mark)),
            Err(error) => report(error.about("`Networked.fields`")),
        }
    }
    for component in world.registry().iter() {
        for (index, field) in component.info().fields().iter().enumerate() {
            let given = given.iter().find(|it| (it.0, it.1) == (component, index)).map(|it| it.2);
            let Some(mut mark) = given.or(field.replicate) else { continue };
            let Some(value) = component.get(world, entity).and_then(|it| field_of(it, index)) else {
                continue;
            };
            mark.owner_writes |= control == Control::Owner && component.is::<Transform>();
            let codec = |step| match (value.view(), numbers_of(value)) {
                (View::Rotation(_), _) => Codec::Rotation { step },
                (View::F64(_), _) if step == 0.0 => Codec::Data,
                (_, numbers) => numbers.map_or(Codec::Data, |(_, count)| Codec::Numbers { count, step }),
            };
            form.add(Holder::Component(component.name().into()), field.name.into(), mark, codec, report);
        }
    }
    for mut field in scripts.marked_fields(entity) {
        if field.mark.smooth && field.mark.step == 0.0 {
            field.mark.step = SMOOTH_STEP;
        }
        let count = field.numbers as u8;
        let codec = |step| if step > 0.0 && count > 0 { Codec::Numbers { count, step } } else { Codec::Data };
        form.add(Holder::Script(field.script), field.name, field.mark, codec, report);
    }
    form
}

/// The component and the field that a path such as `Sprite.color` names.
pub(crate) fn named_field(world: &World, path: &str) -> Result<(ComponentType, usize)> {
    let unfit =
        || Error::new(format_args!("`{path}` names no field")).with_fix("write it like `Sprite.color`");
    let (component, field) = path.split_once('.').ok_or_else(unfit)?;
    let component = world.registry().find(component)?;
    Ok((component, Field::find(component.info().fields(), field)?))
}

impl Form {
    /// `codec` says how the field goes when it is rounded to a step.
    fn add(
        &mut self,
        holder: Holder,
        name: String,
        mut mark: Replicate,
        codec: impl Fn(f64) -> Codec,
        report: &mut dyn FnMut(Error),
    ) {
        if mark.owner_writes {
            // The owner takes the server's value as the answer to their own, so it must be the latest.
            (mark.rate, mark.on_request) = (0.0, false);
        }
        let is_private = mark.owner_only || mark.for_prediction;
        let sight = if is_private { Sight::Owner } else { Sight::All };
        let field = FieldForm { holder, name, codec: codec(mark.step), sight, mark };
        if field.codec == Codec::Data && (mark.smooth || mark.step > 0.0) {
            let error = Error::new(format_args!("`{}` cannot be rounded or smoothed", field.label()));
            report(error.with_fix("keep `step` and `smooth` for fractions, vectors and rotations"));
        }
        let is_predicted = self.control == Control::Predicted && field.is_predictable();
        if is_predicted && mark.step > 0.0 {
            // To go on from a rounded past would be to predict wrongly in every step.
            self.fields.push(FieldForm { codec: codec(0.0), sight: Sight::Owner, ..field.clone() });
            self.fields.extend((!is_private).then_some(FieldForm { sight: Sight::Others, ..field }));
        } else if is_predicted || !mark.for_prediction {
            self.fields.push(field);
        }
    }
}
