//! Using an open list, or the keyboard on the screen.

use wigeon_core::math::{Rect, Vec2};

use super::Control;
use super::editing::Reach;
use super::focus::nearest_towards;
use super::keys::Command;
use crate::state::{Grab, GrabKind, Popup};
use crate::tree::{Face, Sheet};
use crate::{Dropdown, Happening, TextField};

impl Control<'_> {
    fn sheet(&mut self) -> Option<Sheet> {
        self.tree.sheet(self.assets, self.locale)
    }

    pub(super) fn open_popup(&mut self, popup: Popup) {
        self.state.attention.popup = Some(popup);
        self.sync();
        self.light_cell(popup.cursor);
    }

    /// It begins on the first letter, with a capital if the field is empty.
    pub(super) fn open_keyboard(&mut self) {
        let capitals = self
            .world
            .get::<TextField>(self.state.attention.focus)
            .is_some_and(|field| field.value.is_empty());
        self.open_popup(Popup { capitals, ..Popup::default() });
        let is_letter =
            |(_, face): &(_, Face)| matches!(face, Face::Letter(letter) if letter.is_alphabetic());
        self.sheet()
            .and_then(|sheet| sheet.cells.iter().position(is_letter))
            .into_iter()
            .for_each(|cell| self.light_cell(cell));
    }

    /// The game may have taken options away.
    pub(super) fn settle_popup(&mut self) {
        let Some(popup) = self.state.attention.popup else { return };
        let cells = match self.focus().map(|id| &self.tree[id]) {
            Some(node) if node.is_field() => usize::MAX,
            Some(node) if self.world.has::<Dropdown>(node.entity) => node.values.len(),
            _ => 0,
        };
        self.state.attention.popup =
            cells.checked_sub(1).map(|last| Popup { cursor: popup.cursor.min(last), ..popup });
    }

    /// Moves the cursor, and scrolls to show it with half of the next row.
    fn light_cell(&mut self, cursor: usize) {
        let Some((sheet, popup)) = self.sheet().zip(self.state.attention.popup.as_mut()) else { return };
        let (row, shown) = (cursor as f32, sheet.view.size().y / sheet.row);
        let scroll = popup.scroll.max(row + 1.5 - shown).min(row - 0.5).min(sheet.reach).max(0.0);
        *popup = Popup { cursor, scroll, ..*popup };
    }

    pub(super) fn scroll_popup(&mut self, rows: f32) {
        if let Some((sheet, popup)) = self.sheet().zip(self.state.attention.popup.as_mut()) {
            popup.scroll = (popup.scroll + rows).min(sheet.reach).max(0.0);
        }
    }

    pub(super) fn command_popup(&mut self, command: Command, is_fresh: bool) {
        let Some((sheet, popup)) = self.sheet().zip(self.state.attention.popup) else { return };
        let Some(&(here, face)) = sheet.cells.get(popup.cursor).or(sheet.cells.last()) else { return };
        match command {
            Command::Move(direction) => {
                let others = || sheet.cells.iter().map(|(rect, _)| *rect).enumerate();
                // To go round, it looks again from beyond the other side.
                let back = direction * (sheet.frame.size() + sheet.row * (sheet.reach + 1.0));
                let beyond = Rect { min: here.min - back, max: here.max - back };
                let in_line = |(_, rect): &(usize, Rect)| direction.x == 0.0 || rect.min.y == here.min.y;
                let next = nearest_towards(here, direction, others().filter(in_line));
                let round =
                    || nearest_towards(beyond, direction, others().filter(in_line)).filter(|_| is_fresh);
                next.or_else(round).into_iter().for_each(|cell| self.light_cell(cell));
            }
            Command::Accept => self.choose(face),
            Command::Cancel => self.state.attention.popup = None,
            Command::Erase => self.choose(Face::Erase),
            Command::Space => self.choose(Face::Space),
            Command::Done => self.choose(Face::Done),
        }
    }

    fn choose(&mut self, face: Face) {
        let (owner, popup) = (self.state.attention.focus, &mut self.state.attention.popup);
        match face {
            Face::Option(option) => {
                *popup = None;
                let list = self.world.get_mut::<Dropdown>(owner).filter(|list| list.value as usize != option);
                if let Some(mut list) = list {
                    list.value = option as u32;
                    self.tell(owner, Happening::Change(option.into()));
                }
            }
            Face::Letter(letter) => {
                popup.iter_mut().for_each(|popup| popup.capitals = false);
                self.type_text(letter.encode_utf8(&mut [0; 4]));
            }
            Face::Shift => popup.iter_mut().for_each(|popup| popup.capitals ^= true),
            Face::Space => self.type_text(" "),
            Face::Erase => self.edit(|editor| editor.erase(false, Reach::Grapheme)),
            Face::Done => self.submit(),
        }
    }

    /// A click outside only closes it.
    pub(super) fn press_popup(&mut self, pointer: Vec2) {
        if self.sheet().is_some_and(|sheet| sheet.frame.contains(pointer)) {
            let widget = self.state.attention.focus;
            self.state.hands.grab = Some(Grab { widget, kind: GrabKind::Popup, from: pointer, offset: 0.0 });
            self.point_in_popup(pointer);
        } else {
            self.state.attention.popup = None;
        }
    }

    pub(super) fn point_in_popup(&mut self, pointer: Vec2) {
        if let Some((cell, popup)) =
            self.sheet().and_then(|sheet| sheet.cell_at(pointer)).zip(self.state.attention.popup.as_mut())
        {
            popup.cursor = cell;
        }
    }

    pub(super) fn release_in_popup(&mut self, pointer: Vec2) {
        if let Some(face) = self.sheet().and_then(|sheet| Some(sheet.cells[sheet.cell_at(pointer)?].1)) {
            self.choose(face);
        }
    }
}
