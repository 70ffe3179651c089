//! The animation files that people type: keyframed clips and state machines.

mod clip;
mod machine;

use wigeon_assets::AssetPath;
use wigeon_core::data::{FieldPath, Parsed, Value, edit_text, parse_json};
use wigeon_core::reflect::{Reference, TypeInfo, visit_references};
use wigeon_core::{Error, Reflect, Result};

pub use self::clip::ClipProcessor;
pub use self::machine::MachineProcessor;
use crate::{Context, Mending};

const MOST_BYTES: usize = 16 << 20;

/// The assets that a file names, each with the way to its name.
pub(super) type Mentions = Vec<(FieldPath, String)>;

/// Reads the step's source, and reports all that does not fit a `T`.
pub(super) fn read<T: Reflect + Default>(context: &mut Context, format: u32) -> Result<(Parsed, T)> {
    if context.source().len() > MOST_BYTES {
        let cause = format!("the file is larger than {} MiB", MOST_BYTES >> 20);
        return Err(Error::new(cause).with_fix("split it"));
    }
    let parsed = parse_json(context.source())?;
    let file = parsed.read_format(format).map_err(|errors| refuse(context, errors))?;
    Ok((parsed, file))
}

/// Reports all the errors but the last, which it gives for the step to return.
pub(super) fn refuse(context: &mut Context, errors: impl IntoIterator<Item = Error>) -> Error {
    let last = errors.into_iter().reduce(|earlier, next| {
        context.error(earlier);
        next
    });
    last.unwrap_or_else(|| Error::new("the file cannot be read"))
}

/// Gives an error the field and the place of the part at `path`.
pub(super) fn locate(parsed: &Parsed, path: &FieldPath, error: Error) -> Error {
    error.about(path).at(parsed.place(path))
}

fn check_mentions(parsed: &Parsed, mentions: Mentions, context: &mut Context) {
    for (at, name) in mentions {
        if let Err(error) = AssetPath::new(&name).and_then(|path| context.resolve(&path)) {
            context.error(locate(parsed, &at, error));
        }
    }
}

/// The file with its mentions of moved assets changed, and nothing else.
pub(super) fn mend(file: &Mending, mentions: impl FnOnce(&Value) -> Mentions) -> Result<Option<Vec<u8>>> {
    let bytes = file.source()?;
    let parsed = parse_json(&bytes)?;
    let edit = |(at, name): (FieldPath, String)| {
        let moved = file.new_path(&AssetPath::new(&name).ok()?)?;
        Some((parsed.span(&at)?, Value::from(moved.as_str()).to_string()))
    };
    let edits: Vec<_> = mentions(&parsed.value).into_iter().filter_map(edit).collect();
    (!edits.is_empty()).then(|| edit_text(&bytes, edits)).transpose()
}

/// Adds the assets named in `value`, which is of type `info` and lies at `at`.
fn add_mentions(value: &Value, info: &TypeInfo, at: &FieldPath, mentions: &mut Mentions) {
    visit_references(&mut value.clone(), info, |reference, name, within| {
        if reference != Reference::Entity {
            mentions.push((at.join(within), name.clone()));
        }
    });
}

/// The assets named in a file of type `T`.
pub(super) fn mentions_in<T: Reflect>(file: &Value) -> Mentions {
    let mut mentions = Mentions::new();
    add_mentions(file, T::type_info(), &FieldPath::new(), &mut mentions);
    mentions
}
