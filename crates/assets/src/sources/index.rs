//! The index of a cooked folder: what a pack's directory says and a file's name cannot.

use std::collections::BTreeMap;
use std::path::Path;

use wigeon_core::data::{FieldPath, Value, parse_json, to_json};
use wigeon_core::{Error, Result};

use crate::{AssetKind, AssetPath};

const FORMAT: i64 = 1;

pub(crate) type Index = BTreeMap<AssetPath, Listed>;

pub(crate) enum Listed {
    Asset { kind: AssetKind, version: u32 },
    Moved(AssetPath),
    Deleted(Option<AssetPath>),
}

impl Listed {
    fn to_value(&self) -> Value {
        let moved_to = |to: &AssetPath| ("moved_to", to.as_str().into());
        match self {
            Self::Asset { kind, version } => {
                Value::map([("kind", kind.name().into()), ("version", (*version).into())])
            }
            Self::Moved(to) => Value::map([moved_to(to)]),
            Self::Deleted(to) => {
                Value::map([("deleted", true.into())].into_iter().chain(to.as_ref().map(moved_to)))
            }
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        let moved_to = match value.get("moved_to") {
            Some(to) => Some(AssetPath::new(to.as_str()?).ok()?),
            None => None,
        };
        if value.get("deleted") == Some(&Value::Bool(true)) {
            return Some(Self::Deleted(moved_to));
        }
        moved_to.map(Self::Moved).or_else(|| {
            let kind = AssetKind::parse(value.get("kind")?.as_str()?)?;
            Some(Self::Asset { kind, version: value.get("version")?.as_i64()?.try_into().ok()? })
        })
    }
}

pub(crate) fn to_text(index: &Index) -> String {
    let entries = Value::map(index.iter().map(|(path, listed)| (path.as_str(), listed.to_value())));
    to_json(&Value::map([("format", FORMAT.into()), ("entries", entries)]))
}

pub(crate) fn read(file: &Path) -> Result<Index> {
    let bytes = std::fs::read(file).map_err(|error| Error::io(file, &error))?;
    parse(&bytes).map_err(|error| error.in_file(file.display()))
}

fn parse(bytes: &[u8]) -> Result<Index> {
    let parsed = parse_json(bytes)?;
    let is_current = parsed.value.get("format") == Some(&FORMAT.into());
    let entries =
        parsed.value.get("entries").and_then(Value::as_map).filter(|_| is_current).ok_or_else(|| {
            Error::new(format!("is not an index of format {FORMAT}")).with_fix("extract the pack again")
        })?;
    let entry = |(key, value): (&String, &Value)| {
        let listed = Listed::from_value(value).ok_or_else(|| {
            Error::new(format!("the entry for `{key}` makes no sense"))
                .with_fix("give it a `kind` and `version`, a `moved_to` path, or `\"deleted\": true`")
        });
        AssetPath::new(key).and_then(|path| Ok((path, listed?))).map_err(|error| {
            let field = FieldPath::from_iter(["entries", key]);
            error.at(parsed.place(&field))
        })
    };
    entries.iter().map(entry).collect()
}
