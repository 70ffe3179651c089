//! The bytes of one component: its layers, innermost prefab first, each a tagged tree of values.

use wigeon_core::data::{MAX_DEPTH, Map, Value};
use wigeon_core::varint;

const NULL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const INT: u8 = 3;
const FLOAT: u8 = 4;
const TEXT: u8 = 5;
const LIST: u8 = 6;
const MAP: u8 = 7;

/// One distinct component of a cooked scene.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub(crate) number: usize,
    /// Its place in [`Scene::components`](super::Scene::components).
    pub(crate) component: usize,
    pub(crate) bytes: &'a [u8],
}

impl Record<'_> {
    /// Reads each layer into `scratch`, and gives it with the prefix of the ids that it refers to.
    /// `id` is that of the entity. Gives `None` if the bytes are damaged.
    pub(crate) fn layers(
        &self,
        id: &str,
        scratch: &mut Value,
        mut each: impl FnMut(&str, &Value),
    ) -> Option<()> {
        let mut bytes = self.bytes;
        while !bytes.is_empty() {
            let prefix = match varint::read(&mut bytes)? {
                0 => "",
                local => id.get(..id.len().checked_sub(usize::try_from(local).ok()?)?)?,
            };
            read_value(&mut bytes, scratch, MAX_DEPTH)?;
            each(prefix, scratch);
        }
        Some(())
    }
}

/// `scope` is how much of `id` is the prefix. It is stored as how much is not, which is the same
/// for every placement of a prefab, so they all share one record.
pub(super) fn write_layer(out: &mut Vec<u8>, id: &str, scope: usize, value: &Value) {
    varint::write(out, if scope == 0 { 0 } else { (id.len() - scope) as u64 });
    write_value(out, value);
}

fn write_value(out: &mut Vec<u8>, value: &Value) {
    let mut head = |tag, number| {
        out.push(tag);
        varint::write(out, number);
    };
    // However a whole number was typed, it cooks to the same bytes.
    match &value.as_i64().map(Value::Int).as_ref().unwrap_or(value) {
        Value::Null => out.push(NULL),
        Value::Bool(flag) => out.push(if *flag { TRUE } else { FALSE }),
        Value::Int(number) => head(INT, (number << 1 ^ number >> 63) as u64),
        Value::Float(number) => out.extend([FLOAT].into_iter().chain(number.to_le_bytes())),
        Value::Text(text) => {
            head(TEXT, text.len() as u64);
            out.extend(text.as_bytes());
        }
        Value::List(items) => {
            head(LIST, items.len() as u64);
            items.iter().for_each(|item| write_value(out, item));
        }
        Value::Map(map) => {
            head(MAP, map.len() as u64);
            for (key, entry) in map {
                varint::write_run(out, key.as_bytes());
                write_value(out, entry);
            }
        }
    }
}

/// Overwrites `into` in place. Components of one type mostly have one shape, so after the first
/// this neither allocates nor hashes.
fn read_value(bytes: &mut &[u8], into: &mut Value, levels: usize) -> Option<()> {
    let tag = *bytes.split_off_first()?;
    match (tag, &*into) {
        (TEXT, Value::Text(_)) | (LIST, Value::List(_)) | (MAP, Value::Map(_)) => {}
        (TEXT, _) => *into = Value::Text(String::new()),
        (LIST, _) => *into = Value::List(Vec::new()),
        (MAP, _) => *into = Value::Map(Map::default()),
        _ => {}
    }
    match (tag, into) {
        (NULL, into) => *into = Value::Null,
        (FALSE | TRUE, into) => *into = Value::Bool(tag == TRUE),
        (INT, into) => {
            *into = Value::Int(varint::read(bytes).map(|zigzag| (zigzag >> 1) as i64 ^ -(zigzag as i64 & 1))?)
        }
        (FLOAT, into) => *into = Value::Float(f64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?)),
        (TEXT, Value::Text(text)) => {
            let new = varint::read_run(bytes)?;
            if text.as_bytes() != new {
                str::from_utf8(new).ok()?.clone_into(text);
            }
        }
        (LIST, Value::List(items)) => {
            let (count, levels) = (read_count(bytes)?, levels.checked_sub(1)?);
            items.truncate(count);
            for index in 0..count {
                if index == items.len() {
                    items.push(Value::Null);
                }
                read_value(bytes, &mut items[index], levels)?;
            }
        }
        (MAP, Value::Map(map)) => {
            let (count, levels) = (read_count(bytes)?, levels.checked_sub(1)?);
            map.truncate(count);
            for index in 0..count {
                let key = varint::read_run(bytes)?;
                if map.get_index(index).is_none_or(|(old, _)| old.as_bytes() != key) {
                    map.truncate(index);
                    map.insert(str::from_utf8(key).ok()?.to_owned(), Value::Null);
                }
                read_value(bytes, map.get_index_mut(index)?.1, levels)?;
            }
        }
        _ => return None,
    }
    Some(())
}

fn read_count(bytes: &mut &[u8]) -> Option<usize> {
    usize::try_from(varint::read(bytes)?).ok()
}
