//! Three-way merging of the data in one entity.

use wigeon_core::data::{FieldPath, Map, Value};
use wigeon_core::reflect::Kind;

use super::Sides;
use crate::Registry;
use crate::prefab::kind_under;

/// What an object stands for, which decides whether its keys can be merged one by one.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Top,
    Entry,
    Overrides,
    Components,
    Typed(Kind),
    UnknownComponent,
    Unknown,
}

pub(super) struct ValueMerger<'a> {
    pub(super) registry: &'a Registry,
    pub(super) path: FieldPath,
    pub(super) conflicts: Vec<(FieldPath, Sides<Option<Value>>)>,
}

impl ValueMerger<'_> {
    /// `None` is a key that is absent. Lists are single values: half of each of two positions is
    /// a place that nobody chose.
    pub(super) fn merge(&mut self, values: Sides<Option<&Value>>, shape: Shape) -> Option<Value> {
        let Sides { base, ours, theirs } = values;
        if ours == theirs || theirs == base {
            return ours.cloned();
        } else if ours == base {
            return theirs.cloned();
        }
        if let Shape::Typed(Kind::Several(_)) = shape
            && let Some(items) = matching_items(values)
        {
            let merge_item = |(index, items): (usize, Sides<&Value>)| {
                self.path.push(index);
                let merged = self.merge(items.map(Some), shape);
                self.path.pop();
                merged
            };
            return Some(Value::list(items.into_iter().enumerate().filter_map(merge_item)));
        }
        // These are left out of a file when they are empty.
        let is_container = matches!(shape, Shape::Overrides | Shape::Components);
        let (empty, maps) = (Map::default(), values.map(|value| value.and_then(Value::as_map)));
        let absent = is_container.then_some(&empty);
        match (maps.ours.or(absent), maps.theirs.or(absent)) {
            (Some(ours), Some(theirs)) if !are_different_choices(shape, maps.base, ours, theirs) => {
                let merged =
                    self.merge_maps(Sides { base: maps.base.unwrap_or(&empty), ours, theirs }, shape);
                (!is_container || !merged.is_empty()).then_some(merged.into())
            }
            _ => {
                self.conflicts.push((self.path.clone(), values.map(Option::<&Value>::cloned)));
                ours.or(theirs).cloned()
            }
        }
    }

    fn merge_maps(&mut self, maps: Sides<&Map>, shape: Shape) -> Map {
        let keys = maps.ours.keys().chain(maps.theirs.keys().filter(|&key| !maps.ours.contains_key(key)));
        let merge_key = |key: &String| {
            self.path.push(key.as_str());
            let merged = self.merge(maps.map(|map| map.get(key)), self.shape_under(shape, key));
            self.path.pop();
            Some((key.clone(), merged?))
        };
        keys.filter_map(merge_key).collect()
    }

    fn shape_under(&self, shape: Shape, key: &str) -> Shape {
        match (shape, key) {
            (Shape::Entry, "overrides") => Shape::Overrides,
            (Shape::Entry, "components") | (Shape::Overrides, _) => Shape::Components,
            (Shape::Components, "name" | "enabled") => Shape::Unknown,
            (Shape::Components, _) => self
                .registry
                .get(key)
                .map_or(Shape::UnknownComponent, |known| Shape::Typed(known.info().kind)),
            (Shape::Typed(Kind::Custom), _) => shape,
            (Shape::Typed(kind), _) => {
                kind_under(kind, key).map_or(Shape::Unknown, |(kind, _)| Shape::Typed(kind))
            }
            _ => Shape::Unknown,
        }
    }
}

/// The items of three lists side by side, if all have the same items in the same order. An item is
/// known by its text fields, as a script is by its source.
fn matching_items(values: Sides<Option<&Value>>) -> Option<Vec<Sides<&Value>>> {
    let Sides { base, ours, theirs } = values.map(|value| value.and_then(Value::as_list));
    let (base, ours, theirs) = (base?, ours?, theirs?);
    let names = |items: &[Value]| -> Vec<Vec<Value>> {
        let fields = items.iter().map(|item| item.as_map().into_iter().flat_map(Map::values));
        fields.map(|fields| fields.filter(|field| field.as_str().is_some()).cloned().collect()).collect()
    };
    let side_by_side =
        base.iter().zip(ours).zip(theirs).map(|((base, ours), theirs)| Sides { base, ours, theirs });
    (names(base) == names(ours) && names(base) == names(theirs)).then(|| side_by_side.collect())
}

/// Whether the sides chose different variants of an enum, which must not be merged into an object
/// with both. Data of unknown type is taken for an enum whenever it could be one.
fn are_different_choices(shape: Shape, base: Option<&Map>, ours: &Map, theirs: &Map) -> bool {
    let differ = ours.len() == 1 && theirs.len() == 1 && ours.keys().ne(theirs.keys());
    match shape {
        Shape::Typed(Kind::Option(inner)) => {
            are_different_choices(Shape::Typed(inner().kind), base, ours, theirs)
        }
        Shape::Typed(Kind::Enum(_)) => differ,
        Shape::Unknown => differ && base.is_none_or(|base| base.len() == 1),
        _ => false,
    }
}
