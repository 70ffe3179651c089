//! A place in a glTF file's JSON, which reads as numbers, text or a reference to another place.
//!
//! Not a typed tree: here every error has its field and line, an extension needs no new type, and
//! what the cook does not use cannot fail it.

use std::fmt::Display;

use wigeon_core::data::{FieldPath, Parsed, Step, Value};
use wigeon_core::{Error, Result};

use crate::processors::model::broken;

/// A value, which may be absent. Each reader of it gives `None`, or its default, only then.
#[derive(Clone)]
pub(super) struct Json<'a> {
    file: &'a Parsed,
    /// In a GLB, a line number would help nobody.
    has_lines: bool,
    pub(super) value: &'a Value,
    pub(super) path: FieldPath,
}

impl<'a> Json<'a> {
    pub(super) fn root(file: &'a Parsed, has_lines: bool) -> Self {
        Self { file, has_lines, value: &file.value, path: FieldPath::new() }
    }

    fn part(&self, step: impl Into<Step>, value: Option<&'a Value>) -> Self {
        Self { value: value.unwrap_or(&Value::Null), path: self.path.child(step), ..*self }
    }

    pub(super) fn get(&self, key: &str) -> Self {
        self.part(key, self.value.get(key))
    }

    pub(super) fn item(&self, index: usize) -> Self {
        self.part(index, self.value.as_list().and_then(|items| items.get(index)))
    }

    pub(super) fn extension(&self, name: &str) -> Self {
        self.get("extensions").get(name)
    }

    /// One of the file's top-level values.
    pub(super) fn top(&self, key: &str) -> Self {
        Self::root(self.file, self.has_lines).get(key)
    }

    pub(super) fn exists(&self) -> bool {
        !self.value.is_null()
    }

    /// Says of an error that it is about this value.
    pub(super) fn blame(&self, error: Error) -> Error {
        let error = error.about(&self.path);
        if self.has_lines { error.at(self.file.place(&self.path)) } else { error }
    }

    pub(super) fn fault(&self, cause: impl Display) -> Error {
        self.blame(broken(cause))
    }

    fn read<T>(&self, wanted: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<Option<T>> {
        let misfit = || self.fault(format_args!("expected {wanted}, but found {}", self.value.describe()));
        self.exists().then(|| read(self.value).ok_or_else(misfit)).transpose()
    }

    /// What `read` gives, which must not be nothing.
    pub(super) fn required<T>(&self, read: impl FnOnce(&Self) -> Result<Option<T>>) -> Result<T> {
        read(self)?.ok_or_else(|| self.fault("it is missing"))
    }

    pub(super) fn items(&self) -> Result<Vec<Self>> {
        let count = self.read("a list", Value::as_list)?.map_or(0, <[Value]>::len);
        Ok((0..count).map(|index| self.item(index)).collect())
    }

    pub(super) fn text(&self) -> Result<Option<&'a str>> {
        self.read("text", Value::as_str)
    }

    /// This object's name, or nothing.
    pub(super) fn name(&self) -> String {
        self.value.get("name").and_then(Value::as_str).unwrap_or_default().into()
    }

    pub(super) fn is_true(&self) -> Result<bool> {
        Ok(self.read("true or false", Value::as_bool)?.unwrap_or(false))
    }

    pub(super) fn whole(&self) -> Result<Option<usize>> {
        self.read("a whole number from 0", |value| Some(u32::try_from(value.as_i64()?).ok()? as usize))
    }

    pub(super) fn number(&self) -> Result<Option<f32>> {
        self.read("a number", finite)
    }

    pub(super) fn number_or(&self, default: f32) -> Result<f32> {
        Ok(self.number()?.unwrap_or(default))
    }

    pub(super) fn number_list(&self) -> Result<Vec<f32>> {
        Ok(self.read("a list of numbers", all_finite)?.unwrap_or_default())
    }

    pub(super) fn numbers_or<const N: usize>(&self, default: [f32; N]) -> Result<[f32; N]> {
        Ok(self.read(&format!("{N} numbers"), |value| all_finite(value)?.try_into().ok())?.unwrap_or(default))
    }

    /// The position in `list` that this value is.
    pub(super) fn index_in(&self, list: &Self) -> Result<Option<usize>> {
        let count = list.value.as_list().map_or(0, <[Value]>::len);
        match self.whole()? {
            Some(index) if index >= count => {
                Err(self
                    .fault(format_args!("there is no {}[{index}], since the file has {count}", list.path)))
            }
            index => Ok(index),
        }
    }

    /// The position in the top-level `list` that this value is.
    pub(super) fn index(&self, list: &str) -> Result<Option<usize>> {
        self.index_in(&self.top(list))
    }

    /// The item of the top-level `list` that this value names.
    pub(super) fn follow(&self, list: &str) -> Result<Option<Self>> {
        Ok(self.index(list)?.map(|index| self.top(list).item(index)))
    }
}

fn finite(value: &Value) -> Option<f32> {
    Some(value.as_f64()? as f32).filter(|number| number.is_finite())
}

fn all_finite(value: &Value) -> Option<Vec<f32>> {
    value.as_list()?.iter().map(finite).collect()
}
