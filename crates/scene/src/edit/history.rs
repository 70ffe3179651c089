//! Undo and redo.

use std::path::Path;

use wigeon_core::Result;

use super::{Applied, Edit, EntryState};
use crate::{Document, Library};

/// One thing that a person did.
struct Step {
    label: String,
    /// What its edits found, oldest first.
    states: Vec<EntryState>,
}

/// A document, and the steps that led to it. Each gesture is one step.
pub struct History {
    document: Document,
    done: Vec<Step>,
    undone: Vec<Step>,
    gesture: Option<Step>,
    /// How many steps were done at the last save. `None` once no undo or redo leads back there.
    saved_at: Option<usize>,
}

impl History {
    /// Starts from a document as it is on disk.
    pub fn new(document: Document) -> Self {
        Self { document, done: Vec::new(), undone: Vec::new(), gesture: None, saved_at: Some(0) }
    }

    /// The document as it is now.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Applies an edit as a step called `label`, or as part of the gesture under way. One that
    /// fails or changes nothing adds no step.
    pub fn apply(&mut self, label: &str, edit: Edit, library: &mut Library) -> Result<Applied> {
        let applied = edit.apply(&mut self.document, library)?;
        let Edit::Restore(inverse) = &applied.inverse else { unreachable!("every inverse is a restore") };
        let states = inverse.iter().rev().cloned();
        match &mut self.gesture {
            Some(gesture) => states.for_each(|state| gesture.push(state)),
            None => self.record(Step { label: label.into(), states: states.collect() }),
        }
        Ok(applied)
    }

    /// Makes the edits from here to [`end_gesture`](Self::end_gesture) one step, as for a drag.
    pub fn begin_gesture(&mut self, label: &str) {
        self.end_gesture();
        self.gesture = Some(Step { label: label.into(), states: Vec::new() });
    }

    /// Ends the gesture under way, if there is one. Undoing, redoing and saving do this too.
    pub fn end_gesture(&mut self) {
        self.gesture.take().into_iter().for_each(|step| self.record(step));
    }

    /// Takes back the gesture under way, and leaves no step.
    pub fn cancel_gesture(&mut self) {
        self.document.rewind(self.gesture.take().map(|step| step.states).unwrap_or_default());
    }

    /// Takes back the latest step. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.end_gesture();
        turn_over(&mut self.document, &mut self.done, &mut self.undone)
    }

    /// Does again the step that was last undone. Returns whether there was one.
    pub fn redo(&mut self) -> bool {
        self.end_gesture();
        turn_over(&mut self.document, &mut self.undone, &mut self.done)
    }

    /// The labels of the steps that can be undone, oldest first.
    pub fn done(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.done.iter().map(|step| step.label.as_str())
    }

    /// The labels of the steps that can be redone, next first.
    pub fn undone(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.undone.iter().rev().map(|step| step.label.as_str())
    }

    /// Whether steps lie between the document and its last save.
    pub fn has_unsaved_changes(&self) -> bool {
        self.saved_at != Some(self.done.len())
            || self.gesture.as_ref().is_some_and(|step| !step.states.is_empty())
    }

    /// See [`Document::save`]. After a failure the changes are still unsaved.
    pub fn save(&mut self, file: impl AsRef<Path>) -> Result<()> {
        self.end_gesture();
        self.document.save(file).map(|()| self.saved_at = Some(self.done.len()))
    }

    fn record(&mut self, step: Step) {
        if !step.states.is_empty() {
            self.undone.clear();
            self.saved_at.take_if(|saved_at| *saved_at > self.done.len());
            self.done.push(step);
        }
    }
}

impl Step {
    /// Of a long drag of one entity, only the state before it is kept.
    fn push(&mut self, state: EntryState) {
        let only_moved_on =
            |last: &EntryState| last.id == state.id && last.entry.is_some() && state.entry.is_some();
        if !self.states.last().is_some_and(only_moved_on) {
            self.states.push(state);
        }
    }
}

/// Rewinds the last step of `from`, and adds to `to` the step that rewinds that.
fn turn_over(document: &mut Document, from: &mut Vec<Step>, to: &mut Vec<Step>) -> bool {
    let Some(Step { label, states }) = from.pop() else { return false };
    to.push(Step { label, states: document.rewind(states) });
    true
}
