//! Plain data as bytes. Equal data gives equal bytes, so a change is found by comparing those.

use wigeon_core::data::Value;
use wigeon_core::{Error, Result, Scratch, varint};

use super::Malformed;
use crate::limits::DEPTH;

const NULL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const INT: u8 = 3;
/// The digits that an `f32` is written with.
const SINGLE: u8 = 4;
const DOUBLE: u8 = 5;
const TEXT: u8 = 6;
const LIST: u8 = 7;
const MAP: u8 = 8;
/// This tag and those above it are the whole numbers from 0.
const ZERO: u8 = 16;

/// A number that is not finite becomes `null`.
pub(crate) fn encode(value: &Value) -> Result<Scratch<Vec<u8>>> {
    let mut bytes = Scratch::default();
    let too_deep =
        || Error::new(format_args!("the value nests more than {DEPTH} deep")).with_fix("flatten it");
    put(value, &mut bytes, 0).map(|()| bytes).ok_or_else(too_deep)
}

pub(crate) fn decode(mut bytes: &[u8]) -> Result<Value, Malformed> {
    take(&mut bytes, 0).filter(|_| bytes.is_empty()).ok_or(Malformed)
}

fn put(value: &Value, out: &mut Vec<u8>, depth: usize) -> Option<()> {
    (depth <= DEPTH).then_some(())?;
    match (value, value.as_i64()) {
        (_, Some(small @ 0..240)) => out.push(ZERO + small as u8),
        (_, Some(whole)) => put_tagged(out, INT, (whole << 1 ^ whole >> 63) as u64),
        (&Value::Float(number), _) if number.is_finite() => match Value::from(number as f32) == *value {
            true => out.extend([SINGLE].into_iter().chain((number as f32).to_le_bytes())),
            false => out.extend([DOUBLE].into_iter().chain(number.to_le_bytes())),
        },
        (&Value::Bool(flag), _) => out.push(if flag { TRUE } else { FALSE }),
        (Value::Text(text), _) => {
            out.push(TEXT);
            varint::write_run(out, text.as_bytes());
        }
        (Value::List(items), _) => {
            put_tagged(out, LIST, items.len() as u64);
            items.iter().try_for_each(|item| put(item, out, depth + 1))?;
        }
        (Value::Map(entries), _) => {
            put_tagged(out, MAP, entries.len() as u64);
            for (key, entry) in entries {
                varint::write_run(out, key.as_bytes());
                put(entry, out, depth + 1)?;
            }
        }
        _ => out.push(NULL),
    }
    Some(())
}

fn put_tagged(out: &mut Vec<u8>, tag: u8, count: u64) {
    out.push(tag);
    varint::write(out, count);
}

fn take(bytes: &mut &[u8], depth: usize) -> Option<Value> {
    (depth <= DEPTH).then_some(())?;
    let value = match *bytes.split_off_first()? {
        NULL => Value::Null,
        FALSE => false.into(),
        TRUE => true.into(),
        INT => varint::read(bytes).map(|zigzag| Value::Int((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)))?,
        SINGLE => f32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?).into(),
        DOUBLE => f64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?).into(),
        TEXT => take_text(bytes)?.into(),
        LIST => {
            Value::List((0..varint::read(bytes)?).map(|_| take(bytes, depth + 1)).collect::<Option<_>>()?)
        }
        MAP => {
            let entries =
                (0..varint::read(bytes)?).map(|_| Some((take_text(bytes)?, take(bytes, depth + 1)?)));
            Value::Map(entries.collect::<Option<_>>()?)
        }
        tag => Value::Int(tag.checked_sub(ZERO)?.into()),
    };
    value.as_f64().is_none_or(f64::is_finite).then_some(value)
}

fn take_text(bytes: &mut &[u8]) -> Option<String> {
    str::from_utf8(varint::read_run(bytes)?).ok().map(str::to_owned)
}
