//! From a [`Document`] to the bytes of a scene file.

use std::path::Path;

use wigeon_core::data::{Comment, Value, to_json_with_comments};
use wigeon_core::{Error, Result, fs};

use super::{Document, Entry, FORMAT, NO_ENTITY};
use crate::fault::in_entity;
use crate::limits::MAX_FILE_BYTES;

impl Document {
    /// The data of the file, in canonical order.
    pub fn to_value(&self) -> Value {
        let (schema, rest): (Vec<_>, Vec<_>) =
            self.other.clone().into_iter().partition(|(key, _)| key == "$schema");
        let entities = Value::List(self.entries().map(Entry::to_value).collect());
        let (format, entities) = (("format".to_owned(), FORMAT.into()), ("entities".to_owned(), entities));
        Value::map(schema.into_iter().chain([format]).chain(rest).chain([entities]))
    }

    /// The scene in canonical form: parents before children, keys in order, one value a line, and
    /// each comment with the part that it is about.
    pub fn to_text(&self) -> String {
        let about = |id: &str| self.comments.get(id).into_iter().flatten();
        let mut comments: Vec<_> = about(NO_ENTITY).cloned().collect();
        for (number, entry) in self.entries().enumerate() {
            let from_top = |comment: &Comment| in_entity(number, &[]).join(&comment.path);
            comments.extend(
                about(&entry.id).map(|comment| Comment { path: from_top(comment), ..comment.clone() }),
            );
        }
        to_json_with_comments(&self.to_value(), &comments)
    }

    /// What saving writes: the very bytes that were read while the scene says the same as they do,
    /// and otherwise [`to_text`](Self::to_text).
    pub fn to_bytes(&self) -> Vec<u8> {
        let Some(source) = &self.source else { return self.to_text().into_bytes() };
        if !self.edited {
            return source.to_vec();
        }
        let text = self.to_text();
        let is_same = text.as_bytes() == &**source
            || Self::parse("", source).is_ok_and(|original| original.to_text() == text);
        if is_same { source.to_vec() } else { text.into_bytes() }
    }

    /// Makes saving write canonical form even if nothing is edited. Returns whether that differs
    /// from the bytes that were read.
    pub fn format(&mut self) -> bool {
        self.source.take().is_none_or(|source| *source != *self.to_text().as_bytes())
    }

    /// Writes [`to_bytes`](Self::to_bytes) aside and renames it over `file`. A file that already
    /// holds those bytes is not touched.
    ///
    /// # Errors
    /// If writing fails, or the file is read-only or would be too large to read again. The old file
    /// is whole then.
    pub fn save(&self, file: impl AsRef<Path>) -> Result<()> {
        let (file, bytes) = (file.as_ref(), self.to_bytes());
        if bytes.len() > MAX_FILE_BYTES {
            return Err(too_large().about("not saved").in_file(file.display()));
        }
        if file.is_file() && std::fs::read(file).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        // A rename would replace it all the same, but this is how version control marks a locked file.
        if file.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            let error = Error::new("the file is read-only").with_fix("check it out, or make it writable");
            return Err(error.in_file(file.display()));
        }
        fs::write_atomic(file, bytes)
    }
}

pub(super) fn too_large() -> Error {
    Error::new(format!("a scene file can be at most {} MiB", MAX_FILE_BYTES >> 20))
        .with_fix("split it into prefabs")
}
