//! The mouse.

use wigeon_core::Entity;
use wigeon_core::input::{Input, Key};
use wigeon_core::math::Vec2;

use super::Control;
use super::keys::Modifiers;
use crate::state::{Clicks, Grab, GrabKind};
use crate::tree::{Id, Kind};

/// The units that a notch of the wheel scrolls.
pub(crate) const NOTCH: f32 = 64.0;
/// The units that the pointer may slip in a click.
const SLIP: f32 = 8.0;
const DOUBLE_CLICK_SECONDS: f32 = 0.4;

impl Control<'_> {
    pub(super) fn pointer(&self) -> Option<Vec2> {
        self.state.hands.pointer.filter(|_| !self.state.hands.pointer_is_captured)
    }

    /// The nearest list at or above a widget that can scroll.
    fn list_around(&self, id: Id) -> Option<Id> {
        self.tree.ancestry(id).find(|&list| self.tree[list].reach > 0.0)
    }

    pub(super) fn press_mouse(&mut self, key: Key, modifiers: Modifiers, input: &mut Input) {
        let Some(pointer) = self.pointer() else { return };
        let (hit, has_popup) = (self.tree.hit(pointer), self.state.attention.popup.is_some());
        if hit.is_some() || has_popup {
            input.consume(key);
        }
        if key != Key::MouseLeft {
            return;
        }
        let hands = &mut self.state.hands;
        let is_again =
            hands.clicks.seconds_left > 0.0 && hands.clicks.place.distance(pointer) <= SLIP * self.tree.unit;
        let count = if is_again { hands.clicks.count % 3 + 1 } else { 1 };
        hands.clicks = Clicks { count, place: pointer, seconds_left: DOUBLE_CLICK_SECONDS };
        hands.pointer_rests = false;
        if has_popup {
            return self.press_popup(pointer);
        }
        hands.loose_focus = Entity::NONE;
        if let Some(id) = hit {
            self.take_hold(id, pointer, modifiers);
        }
    }

    fn take_hold(&mut self, id: Id, pointer: Vec2, modifiers: Modifiers) {
        let (node, unit) = (&self.tree[id], self.tree.unit);
        let (entity, local) = (node.entity, pointer - self.tree.origin(id).unwrap_or_default());
        let scrollbar = node.scrollbar(unit).filter(|(gutter, _)| gutter.contains(local));
        let kind = match node.kind {
            _ if node.is_disabled => GrabKind::Content,
            Kind::Slider { .. } if local.x >= node.control(unit).min.x => GrabKind::Knob,
            Kind::Field { .. } if local.x >= node.well(unit).min.x => GrabKind::Selection,
            _ if scrollbar.is_some() => GrabKind::Thumb,
            _ if node.is_usable() => GrabKind::Press,
            _ => GrabKind::Content,
        };
        // A menu that is not modal comes to the top when it is used, as a window does.
        let menus = &mut self.state.attention.menus;
        let place =
            menus.iter().position(|&menu| node.root.is_some_and(|root| self.tree[root].entity == menu));
        place.into_iter().for_each(|place| menus[place..].rotate_left(1));
        if node.is_focusable() && (place.is_some() || node.is_field()) {
            self.move_focus(id);
        }
        if let Some((gutter, thumb)) = scrollbar.filter(|(_, thumb)| !thumb.contains(local)) {
            let axis = self.tree[id].axis();
            self.scroll_by(
                id,
                (local - thumb.center())[axis] * self.tree[id].reach / (gutter.size() - thumb.size())[axis],
            );
        }

        let list = self.list_around(id);
        let offset = list.map_or(0.0, |list| self.tree[list].scrolled(unit));
        let widget =
            if kind == GrabKind::Content { list.map(|list| self.tree[list].entity) } else { Some(entity) };
        self.state.hands.grab = widget.map(|widget| Grab { widget, kind, from: pointer, offset });
        match kind {
            GrabKind::Selection => self.click_text(id, local, modifiers.shift()),
            _ => self.move_pointer(pointer),
        }
    }

    pub(super) fn move_pointer(&mut self, pointer: Vec2) {
        (self.state.hands.pointer, self.state.hands.pointer_rests) = (Some(pointer), false);
        if self.state.attention.popup.is_some() {
            return self.point_in_popup(pointer);
        }
        let Some((grab, id)) =
            self.state.hands.grab.and_then(|grab| Some((grab, self.tree.id(grab.widget)?)))
        else {
            return;
        };
        let (node, unit, moved) = (&self.tree[id], self.tree.unit, pointer - grab.from);
        let local = pointer - self.tree.origin(id).unwrap_or_default();
        match grab.kind {
            GrabKind::Knob => {
                let groove = node.groove(unit);
                let share = (local.x - groove.min.x) / groove.size().x.max(1.0);
                self.slide(grab.widget, |slider| slider.min + (slider.max - slider.min) * share);
            }
            GrabKind::Selection => self.drag_text(id, local),
            GrabKind::Thumb => {
                let Some((gutter, thumb)) = node.scrollbar(unit) else { return };
                let travel = (gutter.size() - thumb.size())[node.axis()].max(1.0);
                self.scroll(id, grab.offset + moved[node.axis()] * node.reach / travel);
            }
            GrabKind::Content => _ = self.scroll(id, grab.offset - moved[node.axis()]),
            GrabKind::Press => {
                if let Some(list) =
                    self.list_around(id).filter(|&list| moved[self.tree[list].axis()].abs() > SLIP * unit)
                {
                    self.state.hands.grab =
                        Some(Grab { widget: self.tree[list].entity, kind: GrabKind::Content, ..grab });
                    self.move_pointer(pointer);
                }
            }
            GrabKind::Popup => {}
        }
    }

    pub(super) fn release_mouse(&mut self) {
        let Some((grab, pointer)) = self.state.hands.grab.take().zip(self.pointer()) else { return };
        match (grab.kind, self.tree.hit(pointer)) {
            (GrabKind::Popup, _) => self.release_in_popup(pointer),
            (GrabKind::Press, Some(id)) if self.tree[id].entity == grab.widget => self.activate(id),
            _ => {}
        }
    }

    pub(super) fn turn_wheel(&mut self, notches: Vec2, input: &mut Input) {
        if self.state.hands.is_listening && notches.y.abs() >= 1.0 {
            return self.hear(if notches.y > 0.0 { Key::WheelUp } else { Key::WheelDown }, input);
        }
        if self.state.attention.popup.is_some() {
            input.consume_wheel();
            return self.scroll_popup(-notches.y);
        }
        let Some(hit) = self.pointer().and_then(|pointer| self.tree.hit(pointer)) else { return };
        input.consume_wheel();
        // A list that is at its end hands the turn to the one around it.
        let mut next = self.list_around(hit);
        while let Some(list) = next {
            let along = if self.tree[list].axis() == 0 { notches.x - notches.y } else { -notches.y };
            let is_moved = self.scroll_by(list, along * NOTCH * self.tree.unit);
            next = self.tree[list].parent.filter(|_| !is_moved).and_then(|parent| self.list_around(parent));
        }
    }
}
