//! Keyframed clips for the fields of components.

use wigeon_anim::check_keys;
use wigeon_assets::Cooked;
use wigeon_core::data::{FieldPath, Step, Value};
use wigeon_core::reflect::{self, Field, Kind, TypeInfo, Variant};
use wigeon_core::{Reflect, Result};
use wigeon_model::{ClipBuilder, ClipEvent, FieldTrack};
use wigeon_scene::Registry;

use super::{Mentions, add_mentions, check_mentions, locate, mend, read};
use crate::{Context, Mending, NoSettings, Processor};

const FORMAT: u32 = 1;

#[derive(Default, Reflect)]
struct ClipFile {
    format: u32,
    /// The least that it lasts. Otherwise it ends at its last key or event.
    #[reflect(range = 0.0.., unit = "s")]
    length: f32,
    tracks: Vec<FieldTrack>,
    events: Vec<ClipEvent>,
}

/// Cooks `.anim.json` files. Tracks on components that it does not know are kept, with a warning.
pub struct ClipProcessor {
    registry: Registry,
}

impl ClipProcessor {
    /// A processor that checks keys against these components.
    pub fn new(registry: Registry) -> Self {
        Self { registry }
    }

    /// The type of a field such as `Sprite.color`, where that can be known without a value.
    fn type_of(&self, field: &FieldPath) -> Result<Option<&'static TypeInfo>> {
        self.registry
            .split_path(field)
            .map_or(Ok(None), |(component, within)| part_type(component.info(), within.steps()))
    }

    fn mentions(&self, file: &Value) -> Mentions {
        fn items<'a>(owner: &'a Value, key: &str) -> impl Iterator<Item = (usize, &'a Value)> + use<'a> {
            owner.get(key).and_then(Value::as_list).unwrap_or_default().iter().enumerate()
        }
        let mut mentions = Mentions::new();
        for (index, track) in items(file, "tracks") {
            let field = track.get("field").and_then(|field| field.as_str()?.parse().ok());
            let info = field.and_then(|field| self.type_of(&field).ok()?).unwrap_or(Value::type_info());
            let keys = FieldPath::from_iter(["tracks"]).child(index).child("keys");
            for (key, value) in items(track, "keys").filter_map(|(at, key)| Some((at, key.get("value")?))) {
                add_mentions(value, info, &keys.child(key).child("value"), &mut mentions);
            }
        }
        mentions
    }
}

fn part_type(info: &'static TypeInfo, steps: &[Step]) -> Result<Option<&'static TypeInfo>> {
    let field =
        |fields: &[Field], name: &str, rest| part_type((fields[Field::find(fields, name)?].info)(), rest);
    match (info.kind, steps) {
        (_, []) => Ok(Some(info)),
        (Kind::Option(inner), rest)
        | (Kind::List(inner) | Kind::Array(inner, _) | Kind::Map(inner), [_, rest @ ..]) => {
            part_type(inner(), rest)
        }
        (Kind::Struct(fields), [Step::Key(name), rest @ ..]) => field(fields, name, rest),
        (Kind::Enum(variants), [Step::Key(name), rest @ ..]) => {
            let variant = &variants[Variant::find(variants, name)?];
            match (variant.unnamed_field(), rest) {
                (None, [Step::Key(name), rest @ ..]) => field(variant.fields, name, rest),
                (only, _) => only.map_or(Ok(None), |only| part_type((only.info)(), rest)),
            }
        }
        _ => Ok(Some(reflect::field(&*(info.default)(), &steps.iter().cloned().collect())?.info())),
    }
}

impl Processor for ClipProcessor {
    type Settings = NoSettings;
    const NAME: &'static str = "clip";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["anim.json"]
    }

    fn key(&self, _: &NoSettings) -> String {
        format!("components {:016x}", self.registry.fingerprint())
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        let (parsed, file) = read::<ClipFile>(context, FORMAT)?;
        check_mentions(&parsed, self.mentions(&parsed.value), context);
        let mut builder = ClipBuilder::new();
        builder.lasting(file.length)?;
        for ClipEvent { time, name } in &file.events {
            builder.lasting(*time)?;
            builder.event(*time, name)?;
        }
        for (index, track) in file.tracks.into_iter().enumerate() {
            let at = FieldPath::from_iter(["tracks"]).child(index);
            if let Err(error) = builder.field(track.clone()) {
                context.error(locate(&parsed, &at, error));
            } else if let Err(error) = self.registry.split_path(&track.field) {
                context.warn(locate(&parsed, &at.child("field"), error));
            } else {
                let info =
                    self.type_of(&track.field).map_err(|error| locate(&parsed, &at.child("field"), error));
                let keys_fit = |info| check_keys(&track, info).map_err(|problem| parsed.locate(&at, problem));
                info.and_then(|info| info.map_or(Ok(()), keys_fit))
                    .unwrap_or_else(|error| context.error(error));
            }
        }
        Ok(builder.finish().encode())
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        mend(file, |value| self.mentions(value))
    }
}
