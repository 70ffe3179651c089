//! Undo and redo.

use std::path::Path;

use wigeon_assets::AssetPath;
use wigeon_core::Result;

use super::{Applied, Edit, EntryState};
use crate::{Document, Library, Registry, rewrite_asset_references};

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
    gesture: Option<Gesture>,
    /// How many steps were done at the last save. `None` once no undo or redo leads back there.
    saved_at: Option<usize>,
}

impl History {
    /// Starts from a document as it is on disk.
    pub fn new(document: Document) -> Self {
        Self { document, done: Vec::new(), undone: Vec::new(), gesture: None, saved_at: Some(0) }
    }

    /// Like [`new`](Self::new), for a tool that follows the document through [`take_trail`](Self::take_trail).
    pub fn with_trail(mut document: Document) -> Self {
        document.trail = Some(Vec::new());
        Self::new(document)
    }

    /// What edits, undoing and redoing have made of entities since the last call, oldest first.
    /// As an [`Edit::Restore`], it does the same to a copy of the document as that was then.
    pub fn take_trail(&mut self) -> Vec<EntryState> {
        self.document.trail.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Takes in `filed`, which was just read from the document's file, in one step that can be undone.
    /// With `unsaved`, such as a merge of the two, its entities become those instead.
    pub fn reload(
        &mut self,
        label: &str,
        filed: Document,
        unsaved: Option<&Document>,
        library: &mut Library,
    ) -> Result<()> {
        self.end_gesture();
        self.apply(label, self.document.edit_into(unsaved.unwrap_or(&filed)), library)?;
        let is_as_filed = self.document.entries().eq(filed.entries());
        self.document.adopt_file(filed, is_as_filed);
        self.saved_at = is_as_filed.then_some(self.done.len());
        Ok(())
    }

    /// Gives the document the name of the file that it has moved to.
    pub fn rename(&mut self, name: &str) {
        name.clone_into(&mut self.document.name);
    }

    /// Replaces each asset path for which `new_path` gives another, as if it had always been that:
    /// it adds no step, and neither undo nor redo brings an old path back.
    #[doc(hidden)]
    pub fn follow_moved_assets(
        &mut self,
        registry: &Registry,
        new_path: &impl Fn(&AssetPath) -> Option<AssetPath>,
    ) {
        self.end_gesture();
        for state in self.done.iter_mut().chain(&mut self.undone).flat_map(|step| &mut step.states) {
            state.entry.iter_mut().for_each(|entry| _ = entry.rewrite_asset_references(registry, new_path));
        }
        let document = &mut self.document;
        let mended = |node| {
            let mut entry = document.entry(node).clone();
            let has_changed = entry.rewrite_asset_references(registry, new_path);
            has_changed.then(|| EntryState { entry: Some(entry), ..document.place_of(node) })
        };
        let states = document.tree.walk(None).filter_map(mended).collect();
        document.rewind(states);
        if let Some(source) = &mut document.source
            && let Ok(Some(mended)) = rewrite_asset_references(source, registry, new_path)
        {
            *source = mended.into();
        }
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
            Some(gesture) => gesture.extend(states, &self.document),
            None => self.record(Step { label: label.into(), states: states.collect() }),
        }
        Ok(applied)
    }

    /// Makes the edits from here to [`end_gesture`](Self::end_gesture) one step, as for a drag.
    pub fn begin_gesture(&mut self, label: &str) {
        self.end_gesture();
        let step = Step { label: label.into(), states: Vec::new() };
        self.gesture = Some(Gesture { step, changed: Default::default() });
    }

    /// Ends the gesture under way, if there is one. Undoing, redoing and saving do this too.
    pub fn end_gesture(&mut self) {
        self.gesture.take().into_iter().for_each(|gesture| self.record(gesture.step));
    }

    /// Takes back the gesture under way, and leaves no step.
    pub fn cancel_gesture(&mut self) {
        self.document.rewind(self.gesture.take().map(|gesture| gesture.step.states).unwrap_or_default());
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
            || self.gesture.as_ref().is_some_and(|gesture| !gesture.step.states.is_empty())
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

/// A step that is still being made.
struct Gesture {
    step: Step,
    /// The entities whose data has changed since any entity last came, went or moved.
    changed: foldhash::HashSet<String>,
}

impl Gesture {
    /// Adds what one edit found. Of a long drag, only each entity's state before it is kept.
    fn extend(&mut self, states: impl Iterator<Item = EntryState> + Clone, now: &Document) {
        let has_stayed = |old: EntryState| {
            let place = now.node(&old.id).map(|node| now.place_of(node));
            old.entry.is_some() && place.is_some_and(|it| (it.under, it.before) == (old.under, old.before))
        };
        if states.clone().all(has_stayed) {
            self.step.states.extend(states.filter(|state| self.changed.insert(state.id.clone())));
        } else {
            self.changed.clear();
            self.step.states.extend(states);
        }
    }
}

/// Rewinds the last step of `from`, and adds to `to` the step that rewinds that.
fn turn_over(document: &mut Document, from: &mut Vec<Step>, to: &mut Vec<Step>) -> bool {
    let Some(Step { label, states }) = from.pop() else { return false };
    to.push(Step { label, states: document.rewind(states) });
    true
}
