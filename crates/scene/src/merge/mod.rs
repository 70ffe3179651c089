//! Three-way merging of scenes, by entity and field.
//!
//! A conflict is recorded as data, in a `conflicts` list at the top of the merged scene, which does
//! not cook until the list is gone. Git's markers cannot say that an entity was deleted or that two
//! moves make a cycle, and would leave a file that no tool can open.

mod comments;
mod order;
mod values;

use indexmap::IndexMap;
use wigeon_core::Error;
use wigeon_core::data::{FieldPath, Value};

use self::values::{Shape, ValueMerger};
use crate::document::{cycles, holder, sort_keys};
use crate::{Document, Entry, Registry};

/// The top-level key under which a merged scene lists its conflicts.
pub(crate) const CONFLICTS: &str = "conflicts";

/// The result of [`merge`].
#[derive(Debug)]
pub struct Merged {
    /// The changes of both sides. Where they conflict it has our value, and all three in its
    /// `conflicts` list.
    pub document: Document,
    /// One for each conflict, naming entity and field.
    pub conflicts: Vec<Error>,
}

/// One thing in each of the three versions.
#[derive(Clone, Copy)]
struct Sides<T> {
    base: T,
    ours: T,
    theirs: T,
}

impl<T> Sides<T> {
    fn map<U>(self, mut each: impl FnMut(T) -> U) -> Sides<U> {
        Sides { base: each(self.base), ours: each(self.ours), theirs: each(self.theirs) }
    }
}

/// Merges the changes from `base` to `theirs` into `ours`. Without any conflict the result does not
/// depend on which side is which, but for the order of entities added at one place.
pub fn merge(base: &Document, ours: &Document, theirs: &Document, registry: &Registry) -> Merged {
    let documents = Sides { base, ours, theirs };
    let mut merger = Merger { documents, registry, entries: IndexMap::default(), conflicts: Vec::new() };
    for entry in ours.entries().chain(theirs.entries().filter(|entry| ours.get(&entry.id).is_none())) {
        merger.merge_entry(&entry.id);
    }
    while merger.restore_parents() || merger.break_cycles() {}
    let top = documents.map(|document| Some(Value::Map(document.other.clone())));
    let top = merger.merge_values(None, top, Shape::Top);
    let order = merger.order();

    let mut document = Document::new(ours.name());
    for index in order {
        document.push(std::mem::take(&mut merger.entries[index]));
    }
    document.other = top.as_ref().and_then(Value::as_map).cloned().unwrap_or_default();
    let conflicts = merger.conflicts.iter().map(describe).collect();
    if !merger.conflicts.is_empty() {
        let earlier = document.other.get(CONFLICTS).and_then(Value::as_list).unwrap_or_default();
        document.other.insert(CONFLICTS.into(), Value::List([earlier, &merger.conflicts].concat()));
    }
    document.other.sort_keys();
    document.other.values_mut().for_each(sort_keys);
    comments::merge_into(&mut document, documents);
    Merged { document, conflicts }
}

struct Merger<'a> {
    documents: Sides<&'a Document>,
    registry: &'a Registry,
    entries: IndexMap<&'a str, Entry, foldhash::fast::RandomState>,
    conflicts: Vec<Value>,
}

impl<'a> Merger<'a> {
    fn merge_entry(&mut self, id: &'a str) {
        let entries = self.documents.map(|document| document.get(id));
        let values = || entries.map(|entry| entry.map(Entry::to_value));
        let merged = match entries {
            Sides { base, ours, theirs } if ours == theirs || theirs == base => ours.cloned(),
            Sides { base, ours, theirs } if ours == base => theirs.cloned(),
            Sides { base: Some(_), ours: Some(ours), theirs: Some(_) } => {
                let known = self.conflicts.len();
                let merged = self.merge_values(Some(id), values(), Shape::Entry).map(Entry::from_value);
                // Each side was sound, but together they may not be: overrides, and no prefab.
                merged.and_then(Result::ok).or_else(|| {
                    self.conflicts.truncate(known);
                    self.conflict(
                        Some(id),
                        None,
                        "both sides changed it in ways that do not fit together",
                        values(),
                    );
                    Some(ours.clone())
                })
            }
            Sides { base, ours, theirs } => {
                let cause = match (base, ours) {
                    (None, _) => "both sides added a different entity with this id",
                    (_, None) => "we deleted it, and they changed it",
                    _ => "we changed it, and they deleted it",
                };
                self.conflict(Some(id), None, cause, values());
                ours.or(theirs).cloned()
            }
        };
        self.entries.extend(merged.map(|entry| (id, entry)));
    }

    fn merge_values(
        &mut self,
        id: Option<&str>,
        values: Sides<Option<Value>>,
        shape: Shape,
    ) -> Option<Value> {
        let mut merger =
            ValueMerger { registry: self.registry, path: FieldPath::new(), conflicts: Vec::new() };
        let Sides { base, ours, theirs } = &values;
        let merged = merger.merge(Sides { base, ours, theirs }.map(Option::as_ref), shape);
        for (path, values) in merger.conflicts {
            let field = path.to_string();
            let field = field.strip_prefix("components.").unwrap_or(&field);
            self.conflict(id, Some(field), "both sides changed it", values);
        }
        merged
    }

    /// Brings back entities that one side deleted while the other put something under them.
    /// Returns whether there were any.
    fn restore_parents(&mut self) -> bool {
        let (known, mut next) = (self.conflicts.len(), 0);
        while let Some((&child, entry)) = self.entries.get_index(next) {
            next += 1;
            let Some(parent) = entry.parent.clone().filter(|parent| self.holder(parent).is_none()) else {
                continue;
            };
            let Sides { ours, theirs, .. } = self.documents;
            let mut holders =
                [ours, theirs].into_iter().filter_map(|side| holder(&parent, |id| side.get(id)));
            if let Some(lost) = holders.find(|lost| !self.entries.contains_key(lost.id.as_str())) {
                let cause = format!("one side deleted it, and the other has `{child}` under it");
                let values = self.documents.map(|document| document.get(&lost.id).map(Entry::to_value));
                self.conflict(Some(&lost.id), None, &cause, values);
                self.entries.insert(&lost.id, lost.clone());
            } else {
                self.conflict_over_parent(child, "its parent is in a prefab that is no longer placed");
                self.entries[next - 1].parent = None;
            }
        }
        self.conflicts.len() > known
    }

    /// Undoes one of their moves in each cycle that the moves of both sides make together.
    /// Returns whether there were any.
    fn break_cycles(&mut self) -> bool {
        let parents = self.parents();
        let cycles = cycles(&parents);
        for &start in &cycles {
            let mut members =
                std::iter::successors(Some(start), |&at| parents[at].filter(|&next| next != start));
            let moved_by_them = members.find_map(|index| {
                let (id, entry) = self.entries.get_index(index)?;
                let ours = self.documents.ours.get(id).filter(|ours| ours.parent != entry.parent)?;
                Some((index, ours.parent.clone()))
            });
            let (index, parent) = moved_by_them.unwrap_or((start, None));
            let id = self.entries[index].id.clone();
            self.conflict_over_parent(&id, "the moves of both sides would make it its own ancestor");
            self.entries[index].parent = parent;
        }
        !cycles.is_empty()
    }

    fn holder(&self, id: &str) -> Option<usize> {
        self.entries.get_index_of(holder(id, |id| self.entries.get(id))?.id.as_str())
    }

    fn parents(&self) -> Vec<Option<usize>> {
        self.entries.values().map(|entry| self.holder(entry.parent.as_ref()?)).collect()
    }

    fn conflict_over_parent(&mut self, id: &str, cause: &str) {
        let parents = self.documents.map(|document| Some(document.get(id)?.parent.as_deref()?.into()));
        self.conflict(Some(id), Some("parent"), cause, parents);
    }

    fn conflict(
        &mut self,
        entity: Option<&str>,
        field: Option<&str>,
        cause: &str,
        values: Sides<Option<Value>>,
    ) {
        let about = [("entity", entity), ("field", field), ("cause", Some(cause))];
        let about = about.map(|(key, text)| (key, text.map(Value::from)));
        let sides = [("base", values.base), ("ours", values.ours), ("theirs", values.theirs)];
        self.conflicts
            .push(Value::map(about.into_iter().chain(sides).filter_map(|(key, value)| Some((key, value?)))));
    }
}

/// The error for an item of a scene's `conflicts` list.
pub(crate) fn describe(conflict: &Value) -> Error {
    let text = |key| conflict.get(key).and_then(Value::as_str);
    let side =
        |key| conflict.get(key).map_or("nothing".to_owned(), |value| format!("{:.60}", value.to_string()));
    let mut error = Error::new(match text("field") {
        Some(field) => format!(
            "{field}: {} (ours {}, theirs {})",
            text("cause").unwrap_or(""),
            side("ours"),
            side("theirs")
        ),
        None => text("cause").unwrap_or("both sides changed it").to_owned(),
    });
    if let Some(entity) = text("entity") {
        error = crate::fault::about_entity(error, entity);
    }
    error.about("merge conflict").with_fix("settle it in the scene, then delete it from the `conflicts` list")
}
