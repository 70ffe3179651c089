//! Work on plain data, as files hold it.

use wigeon::Result;
use wigeon_core::data::{
    Comment, FieldPath, Map, Step, Value, decode_text, parse_json, to_json_with_comments,
};

/// The part at `steps`. Objects gain the keys that they lack, and `x` to `w` lead into lists.
pub(crate) fn slot<'v>(whole: &'v mut Value, steps: &[Step]) -> Option<&'v mut Value> {
    steps.iter().try_fold(whole, |value, step| {
        if matches!((step, &*value), (Step::Key(_), Value::Null | Value::Text(_))) {
            *value = Map::default().into();
        }
        match (value, step) {
            (Value::Map(map), Step::Key(key)) => Some(map.entry(key.clone()).or_default()),
            (Value::List(items), Step::Index(index)) => items.get_mut(*index),
            (Value::List(items), Step::Key(axis)) => items.get_mut("xyzw".find(axis.as_str())?),
            _ => None,
        }
    })
}

/// Takes out the field at `path`, and each object that this leaves empty.
pub(crate) fn remove(whole: &mut Value, path: &FieldPath) {
    let mut path = path.clone();
    while let Some(Step::Key(key)) = path.pop()
        && let Some(map) = whole.at_mut(&path).and_then(Value::as_map_mut)
        && map.shift_remove(&key).is_some()
        && map.is_empty()
    {}
}

/// Puts into `full`, which has every field, the spelling that a file chose for those that it gives.
/// So a turn of 270 degrees is not shown as -90, and a reference that leads nowhere is still seen.
pub(crate) fn respell(full: &mut Value, written: &Value) {
    match (full, written) {
        (Value::Map(fields), Value::Map(given)) => {
            fields
                .iter_mut()
                .for_each(|(key, field)| given.get(key).into_iter().for_each(|it| respell(field, it)));
        }
        (Value::List(items), Value::List(given)) if items.len() == given.len() => {
            items.iter_mut().zip(given).for_each(|(item, given)| respell(item, given));
        }
        (full @ (Value::Int(_) | Value::Float(_)), Value::Int(_) | Value::Float(_))
        | (full @ Value::Null, _) => {
            *full = written.clone();
        }
        _ => {}
    }
}

/// Lays `over` on `base`, key by key.
pub(crate) fn overlay(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Map(base), Value::Map(over)) => {
            over.iter().for_each(|(key, value)| overlay(base.entry(key.clone()).or_default(), value));
        }
        (base, over) => *base = over.clone(),
    }
}

/// A JSON file that people also type, and so has comments to keep.
#[derive(Clone)]
pub(crate) struct DataFile {
    pub(crate) value: Value,
    comments: Vec<Comment>,
}

impl DataFile {
    /// A blank file is one that only has its format.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        let parsed =
            parse_json(if decode_text(bytes)?.trim().is_empty() { br#"{ "format": 1 }"# } else { bytes })?;
        Ok(Self { comments: parsed.comments().collect(), value: parsed.value })
    }

    /// Whether it says nothing but its format.
    pub(crate) fn is_blank(&self) -> bool {
        self.comments.is_empty() && self.value.as_map().is_some_and(|it| it.keys().all(|key| key == "format"))
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        to_json_with_comments(&self.value, &self.comments).into_bytes()
    }
}

/// `Clear color` for `clear_color`, and `Rigid body 2D` for `RigidBody2d`.
pub(crate) fn in_words(name: &str) -> String {
    let (mut words, mut before) = (String::new(), ' ');
    for letter in name.chars() {
        if before.is_lowercase() && (letter.is_uppercase() || letter.is_ascii_digit()) {
            words.push(' ');
        }
        let is_axis = before == '_' && name.ends_with(&format!("_{letter}")) && "xyzuv".contains(letter);
        match letter {
            '_' => words.push(' '),
            _ if words.is_empty() || is_axis || before.is_ascii_digit() && letter == 'd' => {
                words.extend(letter.to_uppercase());
            }
            _ => words.extend(letter.to_lowercase()),
        }
        before = letter;
    }
    let is_initials =
        |word: &str| ["uv", "fov", "lod", "ui", "hdr"].iter().any(|it| word.eq_ignore_ascii_case(it));
    let spelled = |word: &str| if is_initials(word) { word.to_uppercase() } else { word.to_owned() };
    words.split(' ').map(spelled).collect::<Vec<_>>().join(" ")
}

/// `1 entity`, or `2 entities`.
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
