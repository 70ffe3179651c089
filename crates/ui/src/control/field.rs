//! The text field that has the focus: its keys, its clicks, the clipboard and input methods.

use wigeon_core::Entity;
use wigeon_core::input::{Key, PlatformRequest};
use wigeon_core::math::Vec2;

use super::Control;
use super::editing::{Editor, Reach};
use super::keys::Modifiers;
use crate::tree::Id;
use crate::{Happening, TextField};

/// Far more than any input method holds.
const MOST_PREEDIT_BYTES: usize = 1024;

impl Control<'_> {
    pub(super) fn field(&self) -> Option<Id> {
        self.focus().filter(|&id| self.tree[id].is_field())
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Editor)) {
        let Some(entity) = self.field().map(|id| self.tree[id].entity) else { return };
        let Some(mut field) = self.world.get_mut::<TextField>(entity) else { return };
        let (mut text, caret) = (field.value.clone(), &mut self.state.attention.caret);
        caret.keep_within(&text);
        change(&mut Editor { text: &mut text, caret, max_length: field.max_length as usize });
        if text != field.value {
            field.value.clone_from(&text);
            self.tell(entity, Happening::Change(text.into()));
        }
    }

    pub(super) fn type_text(&mut self, text: &str) {
        self.compose(String::new(), 0);
        self.edit(|editor| editor.insert(text));
    }

    pub(super) fn compose(&mut self, mut preedit: String, at: usize) {
        preedit.truncate(if self.field().is_some() {
            preedit.floor_char_boundary(MOST_PREEDIT_BYTES)
        } else {
            0
        });
        if !preedit.is_empty() {
            self.edit(|editor| editor.insert(""));
        }
        let caret = &mut self.state.attention.caret;
        (caret.preedit_at, caret.preedit) = (preedit.floor_char_boundary(at), preedit);
    }

    /// A field outside any menu hands the keyboard back to the game.
    pub(super) fn submit(&mut self) {
        let entity = self.state.attention.focus;
        let text = self.world.get::<TextField>(entity).map(|field| field.value.clone());
        self.tell(entity, Happening::Submit(text.unwrap_or_default()));
        (self.state.attention.popup, self.state.hands.loose_focus) = (None, Entity::NONE);
    }

    /// Returns whether a field has used the key.
    pub(super) fn edit_by_key(&mut self, key: Key, modifiers: Modifiers, is_fresh: bool) -> bool {
        let Some(id) = self.field() else { return false };
        if !self.state.attention.caret.preedit.is_empty() {
            // They are the input method's.
            return true;
        }
        let reach = if modifiers.by_word() { Reach::Word } else { Reach::Grapheme };
        let is_right_to_left = self.tree[id].values.iter().any(|text| text.is_right_to_left());
        match key {
            Key::Left | Key::Right => self
                .edit(|editor| editor.go((key == Key::Right) != is_right_to_left, reach, modifiers.shift())),
            Key::Home | Key::End => {
                self.edit(|editor| editor.go(key == Key::End, Reach::Line, modifiers.shift()))
            }
            Key::Backspace | Key::Delete => self.edit(|editor| editor.erase(key == Key::Delete, reach)),
            Key::Enter | Key::NumpadEnter if is_fresh => self.submit(),
            Key::A if modifiers.is_shortcut() => self.edit(|editor| editor.select_all()),
            Key::C | Key::X if modifiers.is_shortcut() => self.copy(key == Key::X),
            Key::V if modifiers.is_shortcut() => self.requests.push(PlatformRequest::Paste),
            _ => return false,
        }
        true
    }

    fn copy(&mut self, cuts: bool) {
        let mut copied = String::new();
        self.edit(|editor| {
            copied.push_str(&editor.text[editor.caret.selection()]);
            if cuts {
                editor.insert("");
            }
        });
        self.requests.extend((!copied.is_empty()).then_some(PlatformRequest::Copy(copied)));
    }

    /// One click puts the caret, two select a word, and three select all.
    pub(super) fn click_text(&mut self, id: Id, point: Vec2, selects: bool) {
        let offset = self.tree[id].offset_at(point, self.state.attention.caret.scroll, self.tree.unit);
        self.compose(String::new(), 0);
        match self.state.hands.clicks.count {
            1 => self.edit(|editor| editor.go_to(offset, selects)),
            2 => self.edit(|editor| editor.select_word(offset)),
            _ => self.edit(|editor| editor.select_all()),
        }
    }

    pub(super) fn drag_text(&mut self, id: Id, point: Vec2) {
        let offset = self.tree[id].offset_at(point, self.state.attention.caret.scroll, self.tree.unit);
        if self.state.hands.clicks.count == 1 {
            self.edit(|editor| editor.go_to(offset, true));
        }
    }

    /// Scrolls the text just enough to show the caret.
    pub(super) fn settle_caret(&mut self) {
        let Some(node) = self.field().map(|id| &self.tree[id]) else { return };
        let (caret, unit) = (&mut self.state.attention.caret, self.tree.unit);
        self.world
            .get::<TextField>(node.entity)
            .into_iter()
            .for_each(|field| caret.keep_within(&field.value));
        let room = node.well_inside(unit).size().x / node.em(unit);
        let hidden = node.values.first().map_or(0.0, |text| text.natural.x) - room;
        let x = if hidden > 0.0 { node.caret_in_text(caret).min.x } else { 0.0 };
        caret.scroll = caret.scroll.max(x - room).min(x).min(hidden).max(0.0);
    }

    /// Tells the platform when a field takes or leaves the keyboard, and where its candidates belong.
    pub(crate) fn place_text_input(&mut self) {
        let (caret, unit) = (&self.state.attention.caret, self.tree.unit);
        let place = self.field().and_then(|id| {
            let node = &self.tree[id];
            self.tree.on_screen(id, node.in_field(node.caret_in_text(caret), caret.scroll, unit))
        });
        if std::mem::replace(&mut self.state.hands.text_input, place) != place {
            self.requests.push(place.map_or(PlatformRequest::StopTextInput, |place| {
                PlatformRequest::StartTextInput { position: place.min, size: place.size().max(Vec2::ONE) }
            }));
        }
    }
}
