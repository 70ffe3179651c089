//! Luau values as plain data, and back. What JSON lacks is written as an object with a marked key:
//!
//! ```text
//! {"$vector": [1, 2, 0]}   {"$entity": "duck"}   {"$number": "inf"}   {"$bytes": [255]}
//! {"$table": [[key, value], …]}, for one that is neither a list nor keyed by plain names
//! ```

use wigeon_core::data::{Map, Value};
use wigeon_core::math::Vec3;
use wigeon_core::reflect::{ASSET_KEY, ENTITY_KEY, ExactLinks, Links};
use wigeon_core::{Entity, Error, Result};

use super::Size;
use crate::luau::{Item, Slot, Stack};

pub(crate) const VECTOR_KEY: &str = "$vector";
const NUMBER_KEY: &str = "$number";
const BYTES_KEY: &str = "$bytes";
const TABLE_KEY: &str = "$table";

/// Stands for each entity that was already despawned when it was written.
const DESPAWNED: Entity = Entity::from_bits(u64::MAX << 32);

/// More marks, for what one use of data can express and the others cannot.
pub(crate) trait Marks: Sized {
    /// The data for the table, function or component in `slot`, if it is not the usual.
    fn export(
        _exporter: &mut Exporter<Self>,
        _: &mut Stack,
        _slot: Slot,
        _depth: usize,
    ) -> Result<Option<Value>> {
        Ok(None)
    }

    /// Pushes the value for `map` and returns true, if it has one of these marks.
    fn import(_importer: &mut Importer<Self>, _: &mut Stack, _map: &Map) -> bool {
        false
    }
}

/// No more marks.
pub(crate) struct Plain;

impl Marks for Plain {}

pub(crate) struct Exporter<'a, M> {
    pub(crate) links: &'a dyn Links,
    pub(crate) marks: M,
    /// Without it, a vector is a list, as a typed field has it.
    pub(super) marks_vectors: bool,
    pub(super) size: Size,
}

impl<'a, M: Marks> Exporter<'a, M> {
    pub(crate) fn new(links: &'a dyn Links, marks: M) -> Self {
        Self { links, marks, marks_vectors: true, size: Size::default() }
    }

    /// `slot` counts from the bottom, and `depth` in the levels of the data. After an error, the
    /// stack may be higher than it was.
    pub(crate) fn value(&mut self, stack: &mut Stack, slot: Slot, depth: usize) -> Result<Value> {
        let marked = |key: &str, value: Value| Value::map([(key, value)]);
        let item = stack.get(slot);
        self.size.add(item, depth)?;
        Ok(match item {
            Item::Nil => Value::Null,
            Item::Bool(flag) => flag.into(),
            Item::Number(number) if number.is_finite() => number.into(),
            Item::Number(number) => marked(NUMBER_KEY, number.to_string().into()),
            Item::Vector(vector) => {
                let number = |it: f32| if it.is_finite() { Value::from(it) } else { it.to_string().into() };
                let list = Value::list(vector.to_array().map(number));
                if self.marks_vectors { marked(VECTOR_KEY, list) } else { list }
            }
            Item::Text(bytes) => match item.as_str() {
                Some(text) => text.into(),
                None => {
                    bytes.iter().try_for_each(|_| self.size.add(Item::Nil, depth))?;
                    marked(BYTES_KEY, Value::list(bytes.iter().map(|&byte| u32::from(byte))))
                }
            },
            Item::Entity(entity) => {
                marked(ENTITY_KEY, self.links.entity_id(entity).map_or(Value::Null, Value::Text))
            }
            _ => match (M::export(self, stack, slot, depth)?, stack.get(slot)) {
                (Some(value), _) => value,
                (None, Item::Table) => self.table(stack, slot, depth)?,
                (None, other) => {
                    return Err(Error::new(format_args!("{} is not plain data", other.describe()))
                        .with_fix("use numbers, strings, vectors, entities and tables of those"));
                }
            },
        })
    }

    /// The entries of a table.
    pub(crate) fn table(&mut self, stack: &mut Stack, table: Slot, depth: usize) -> Result<Value> {
        let length = stack.run_length(table);
        let rest = stack.ordered(table, length);
        if !rest.unordered.is_empty() {
            return Err(
                Error::new("a table or a function is used as a key").with_fix("use a name or an entity")
            );
        }
        let is_name = |stack: &mut Stack, position| {
            stack.push_entry(table, position);
            let is_name = stack.get(-2).as_str().is_some_and(|key| !key.starts_with('$'));
            stack.pop(2);
            is_name
        };
        let is_list = rest.positions.is_empty();
        let is_map = length == 0 && rest.positions.iter().all(|&position| is_name(stack, position));
        let depth = depth + if is_list || is_map { 1 } else { 3 };

        let mut entries = Vec::new();
        for index in 0..length {
            stack.push_item(table, index);
            entries.push((Value::from(index + 1), self.value(stack, stack.top(), depth)?));
            stack.pop(1);
        }
        for position in rest.positions {
            stack.push_entry(table, position);
            let top = stack.top();
            entries.push((self.value(stack, top - 1, depth)?, self.value(stack, top, depth)?));
            stack.pop(2);
        }
        let entries = entries.into_iter();
        Ok(if is_list {
            Value::list(entries.map(|(_, value)| value))
        } else if is_map {
            Value::map(entries.map(|(key, value)| (key.as_str().unwrap_or_default().to_owned(), value)))
        } else {
            Value::map([(TABLE_KEY, Value::list(entries.map(|(key, value)| vec![key, value])))])
        })
    }
}

/// Takes any data: a mark that makes no sense is an ordinary key.
pub(crate) struct Importer<'a, M> {
    pub(crate) links: &'a dyn Links,
    pub(crate) marks: M,
    pub(crate) frozen: bool,
}

/// Pushes data whose entities are named by their bits.
pub(crate) fn push_data(stack: &mut Stack, value: &Value, frozen: bool) {
    Importer { links: &ExactLinks(None), marks: Plain, frozen }.push(stack, value);
}

impl<M: Marks> Importer<'_, M> {
    pub(crate) fn push(&mut self, stack: &mut Stack, value: &Value) {
        let (items, entries) = match value {
            Value::Null => return stack.push(Item::Nil),
            Value::Bool(flag) => return stack.push(*flag),
            Value::Int(number) => return stack.push(*number as f64),
            Value::Float(number) => return stack.push(*number),
            Value::Text(text) => return stack.push(text.as_str()),
            Value::List(items) => (items.len(), 0),
            Value::Map(map) if self.push_marked(stack, map).is_some() || M::import(self, stack, map) => {
                return;
            }
            Value::Map(map) => (0, map.len()),
        };
        let table = stack.push_table(items, entries);
        self.fill(stack, table, value);
        stack.set_frozen(table, self.frozen);
    }

    /// Puts the entries that [`Exporter::table`] wrote into `table`.
    pub(crate) fn fill(&mut self, stack: &mut Stack, table: Slot, value: &Value) {
        for (index, item) in value.as_list().unwrap_or_default().iter().enumerate() {
            self.push(stack, item);
            stack.set_item(table, index);
        }
        for (key, entry) in value.as_map().into_iter().flatten() {
            match entry.as_list().filter(|_| key == TABLE_KEY) {
                Some(pairs) => {
                    for pair in pairs.iter().filter_map(Value::as_list).filter(|pair| pair.len() == 2) {
                        pair.iter().for_each(|part| self.push(stack, part));
                        stack.set(table);
                    }
                }
                None => {
                    self.push(stack, entry);
                    stack.set_field(table, key);
                }
            }
        }
    }

    /// The entity that [`Exporter`] gave this id.
    pub(crate) fn entity(&self, id: &Value) -> Entity {
        id.as_str().and_then(|id| self.links.entity(id).ok()).filter(|it| !it.is_none()).unwrap_or(DESPAWNED)
    }

    fn push_marked(&self, stack: &mut Stack, map: &Map) -> Option<()> {
        let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
        let (key, value) = map.first().filter(|_| map.len() == 1)?;
        match (key.as_str(), value.as_list()) {
            (ENTITY_KEY, _) => stack.push(self.entity(value)),
            (ASSET_KEY, _) => stack.push(value.as_str()?),
            (NUMBER_KEY, _) => stack.push(number(value)?),
            (VECTOR_KEY, Some([x, y, z])) => {
                stack.push(Vec3::new(number(x)? as f32, number(y)? as f32, number(z)? as f32));
            }
            (BYTES_KEY, Some(bytes)) => {
                let bytes: Option<Vec<u8>> =
                    bytes.iter().map(|byte| byte.as_i64()?.try_into().ok()).collect();
                stack.push(Item::Text(&bytes?));
            }
            _ => return None,
        }
        Some(())
    }
}
