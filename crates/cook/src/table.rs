//! A table in `wigeon.toml` or a sidecar, read key by key so that each error gets its place.

use std::sync::Arc;

use wigeon_core::data::{FieldPath, Map, Parsed, Step, Value};
use wigeon_core::reflect::{self, Field, NoLinks, Reflect};
use wigeon_core::{Error, Errors};

/// The version of both kinds of file.
pub(crate) const FORMAT: i64 = 1;

/// Some value in a parsed file, which may be absent.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) file: Arc<Parsed>,
    pub(crate) at: FieldPath,
}

impl Node {
    pub(crate) fn root(file: Parsed) -> Self {
        Self { file: Arc::new(file), at: FieldPath::new() }
    }

    pub(crate) fn get(&self, step: impl Into<Step>) -> Self {
        Self { file: self.file.clone(), at: self.at.child(step) }
    }

    pub(crate) fn value(&self) -> Option<&Value> {
        self.file.value.at(&self.at)
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        error.at(self.file.place(&self.at))
    }

    /// The error for a problem with a part of this value.
    pub(crate) fn problem(&self, problem: wigeon_core::reflect::Problem) -> Error {
        self.file.locate(&self.at, problem)
    }

    fn expected(&self, wanted: &str, found: &Value) -> Error {
        let error = Error::new(format!("expected {wanted}, but found {}", found.describe()));
        self.locate(if self.at.is_empty() { error } else { error.about(&self.at) })
    }

    /// The keys of this table, each with its value.
    pub(crate) fn entries(&self, errors: &mut Errors) -> Vec<(String, Self)> {
        match self.value() {
            Some(Value::Map(map)) => {
                return map.keys().map(|key| (key.clone(), self.get(key.as_str()))).collect();
            }
            Some(other) => errors.push(self.expected("names with values", other)),
            None => {}
        }
        Vec::new()
    }

    /// The items of this list. A lone item counts as a list of one.
    pub(crate) fn items(&self) -> Vec<Self> {
        match self.value() {
            Some(Value::List(items)) => (0..items.len()).map(|index| self.get(index)).collect(),
            Some(_) => vec![self.clone()],
            None => Vec::new(),
        }
    }

    /// What `read` makes of this text.
    pub(crate) fn text<T>(&self, errors: &mut Errors, read: impl Fn(&str) -> Result<T, Error>) -> Option<T> {
        let value = self.value()?;
        let text = value.as_str().ok_or_else(|| self.expected("text", value).with_fix("put it in quotes"));
        text.and_then(read).map_err(|error| errors.push(self.locate(error))).ok()
    }

    /// What `read` makes of each text in this list.
    pub(crate) fn texts<T>(&self, errors: &mut Errors, read: impl Fn(&str) -> Result<T, Error>) -> Vec<T> {
        self.items().iter().filter_map(|item| item.text(errors, &read)).collect()
    }

    /// Sets the fields of `target` that this table names. `others` are the keys that may stand
    /// beside them.
    pub(crate) fn apply(&self, target: &mut dyn Reflect, others: &[&str], errors: &mut Errors) {
        let fields = target.info().fields();
        for (key, node) in self.entries(errors) {
            if !others.contains(&key.as_str()) && !has_field(fields, &key) {
                let known = fields.iter().map(|field| field.name).chain(others.iter().copied());
                errors.push(node.locate(Error::unknown("setting", &key, known)));
            }
        }
        self.apply_known(target, errors);
    }

    /// Like [`apply`](Self::apply), but passes over the keys that are not fields of `target`.
    pub(crate) fn apply_known(&self, target: &mut dyn Reflect, errors: &mut Errors) {
        let fields = target.info().fields();
        self.apply_where(target, |key| has_field(fields, key), errors);
    }

    pub(crate) fn apply_where(
        &self,
        target: &mut dyn Reflect,
        wanted: impl Fn(&str) -> bool,
        errors: &mut Errors,
    ) {
        let entries =
            self.value().and_then(Value::as_map).into_iter().flatten().filter(|(key, _)| wanted(key));
        let entries: Map = entries.map(|(key, value)| (key.clone(), value.clone())).collect();
        let problems = reflect::apply(target, &entries.into(), &NoLinks).err().unwrap_or_default();
        errors.extend(problems.into_iter().map(|problem| self.file.locate(&self.at, problem)));
    }

    /// Refuses a file from a later engine.
    pub(crate) fn check_format(&self) -> Result<(), Error> {
        let node = self.get("format");
        match node.value().map(|value| (value, value.as_i64())) {
            None | Some((_, Some(FORMAT))) => Ok(()),
            Some((_, Some(newer))) if newer > FORMAT => {
                let cause = format!("this file has format {newer}, and this engine reads format {FORMAT}");
                Err(node.locate(Error::new(cause).with_fix("use a newer Wigeon")))
            }
            Some((other, _)) => Err(node.expected("the file's version, 1", other).with_fix("leave it out")),
        }
    }
}

pub(crate) fn has_field(fields: &[Field], key: &str) -> bool {
    fields.iter().any(|field| field.name == key || field.former_names.contains(&key))
}
