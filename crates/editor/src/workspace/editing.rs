//! From gestures to undo steps.
//!
//! No widget says where its gesture begins or ends. All edits under one label are one step until a
//! frame ends with no mouse button down, which is right for a click, a key and a drag alike.

use egui::{Key, Modifiers};
use wigeon::data::{FieldPath, Value};
use wigeon::scene::{Edit, Entity};

use super::Workspace;
use crate::console::Severity;

pub(super) enum Gesture {
    None,
    UnderWay(String),
    /// By Escape. What the drag goes on sending is dropped.
    Cancelled,
}

impl Workspace {
    /// Changes the active scene, or the playing game, and returns whether that worked. A failure is
    /// shown. The [`world`](Self::world) follows at once, and what the edit creates is selected.
    pub fn edit(&mut self, label: &str, edit: Edit) -> bool {
        self.ctx.request_repaint();
        if let Some(live) = &mut self.live {
            let outcome = live.apply(edit);
            return self.checked(outcome).is_some();
        }
        match &self.gesture {
            Gesture::Cancelled => return false,
            Gesture::UnderWay(under_way) if under_way == label => {}
            _ => {
                self.scenes.active_mut().history.begin_gesture(label);
                self.gesture = Gesture::UnderWay(label.into());
            }
        }
        self.files.undone.clear();
        let outcome = self.scenes.active_mut().apply(label, edit, &mut self.project);
        let Some(applied) = self.checked(outcome) else { return false };
        applied.warnings.iter().for_each(|warning| self.console.announce(Severity::Warning, warning));
        if !applied.created.is_empty() {
            let created: Vec<_> = applied.created.iter().filter_map(|id| self.entity(id)).collect();
            self.selection_mut().set(created);
        }
        true
    }

    /// One [`edit`](Self::edit) that sets fields, such as `Transform.position`, of any number of entities.
    pub fn set_fields(
        &mut self,
        label: &str,
        fields: impl IntoIterator<Item = (Entity, FieldPath, Value)>,
    ) -> bool {
        let set = |(entity, field, value)| Some(Edit::SetField { entity: self.id_of(entity)?, field, value });
        let edits = fields.into_iter().filter_map(set).collect();
        self.edit(label, Edit::Group(edits))
    }

    /// One [`edit`](Self::edit) made of one for each of `entities`, given its id.
    pub(crate) fn edit_each(
        &mut self,
        label: &str,
        entities: &[Entity],
        edit: impl Fn(String) -> Edit,
    ) -> bool {
        let edits = entities.iter().filter_map(|&entity| self.id_of(entity)).map(edit).collect();
        self.edit(label, Edit::Group(edits))
    }

    /// Whether Escape has taken back the drag that is still going on.
    pub(crate) fn is_gesture_cancelled(&self) -> bool {
        matches!(self.gesture, Gesture::Cancelled)
    }

    /// Call it before the panels, which then do not see the key.
    pub(crate) fn cancel_gesture_on_escape(&mut self) {
        if matches!(self.gesture, Gesture::UnderWay(_))
            && self.ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
        {
            self.scenes.active_mut().history.cancel_gesture();
            self.scenes.active_mut().follow(&mut self.project);
            self.gesture = Gesture::Cancelled;
        }
    }

    pub(crate) fn end_gesture(&mut self) {
        self.scenes.iter_mut().for_each(|scene| scene.history.end_gesture());
        self.files.end_gesture();
        self.gesture = Gesture::None;
    }

    /// Undoes `-steps` steps of the active scene, or redoes `steps`.
    pub(crate) fn travel(&mut self, steps: isize) {
        self.end_gesture();
        self.scenes.active_mut().travel(steps, &mut self.project);
        self.ctx.request_repaint();
    }
}
