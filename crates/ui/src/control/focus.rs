//! Which menu has the keys, which of its widgets has the focus, and where that goes next.

use wigeon_core::Entity;
use wigeon_core::math::{Rect, Vec2};

use super::Control;
use crate::state::{Caret, GrabKind};
use crate::tree::{Id, Kind, is_empty};
use crate::{Happening, Menu, TextField};

/// The ems that a list shows past its focus, so that the player sees there is more.
const LOOK_AHEAD: f32 = 1.6;

/// The nearest of `others` that lies from `from` towards `direction`, which is along an axis.
pub(super) fn nearest_towards<T>(
    from: Rect,
    direction: Vec2,
    others: impl Iterator<Item = (T, Rect)>,
) -> Option<T> {
    /// How much worse it is to lie to one side than further on.
    const ASIDE: f32 = 3.0;
    let axis = usize::from(direction.x == 0.0);
    let cost = |(other, rect): (T, Rect)| {
        let between = rect.center() - from.center();
        let gap = between.abs() - (rect.size() + from.size()) / 2.0;
        let (along, aside) = (gap[axis], gap[1 - axis]);
        let is_ahead = between.dot(direction) > 0.0 && along > -rect.size().min(from.size())[axis] / 2.0;
        // Up and down reach every row, but left and right keep roughly to their own.
        let is_near_enough = axis == 1 || aside < along.max(0.0);
        // It keeps to its line, even past a gap or a widget that is disabled.
        let detour = if aside < 0.0 { 0.0 } else { 2.0 * from.size()[axis] + ASIDE * aside };
        let cost = along + detour + between[1 - axis].abs() / 100.0;
        (is_ahead && is_near_enough).then_some((other, cost))
    };
    others.filter_map(cost).min_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(other, _)| other)
}

impl Control<'_> {
    /// Brings the state in line with the tree: menus come and go, and so do the widgets that it names.
    pub(crate) fn settle(&mut self) {
        let (tree, menus) = (&*self.tree, &mut self.state.attention.menus);
        menus.retain(|&menu| tree.id(menu).is_some_and(|id| tree[id].is_menu()));
        for entity in tree.menus.iter().map(|&id| tree[id].entity) {
            if !menus.contains(&entity) {
                menus.push(entity);
            }
        }
        let focus = self.rightful_focus();
        if self.set_focus(focus) {
            focus.into_iter().for_each(|id| self.reveal(id));
        }
        if let Some(id) = focus {
            self.state.hands.focus_place = self.tree[id].rect.center();
        }
        if self.tree.attention != self.state.attention {
            self.sync();
        }
        self.settle_popup();
        self.settle_caret();
        self.settle_pointer();
        if self.tree.attention != self.state.attention {
            self.sync();
        }
    }

    pub(super) fn top_menu(&self) -> Option<Id> {
        self.tree.id(*self.state.attention.menus.last()?)
    }

    fn rightful_focus(&mut self) -> Option<Id> {
        let (tree, top) = (&*self.tree, self.top_menu());
        let is_covered = self
            .state
            .attention
            .menus
            .iter()
            .filter_map(|&menu| tree.id(menu))
            .any(|menu| tree[menu].is_solid());
        let loose = tree.id(self.state.hands.loose_focus).filter(|&id| tree[id].is_usable() && !is_covered);
        if loose.is_some() {
            return loose;
        }
        self.state.hands.loose_focus = Entity::NONE;
        let top = top.filter(|&top| tree[top].as_root.as_ref().is_some_and(|root| root.has_focusable))?;
        let wanted = self.world.get::<Menu>(tree[top].entity)?.focus;
        // A prefab's placing entity, or a panel, stands for the first widget in it.
        let mut within = self.world.subtree(wanted).filter_map(|entity| tree.id(entity));
        within.find(|&id| tree[id].root == Some(top) && tree[id].is_focusable()).or_else(|| {
            let was_here = !wanted.is_none() && wanted == self.state.attention.focus;
            let distance = |id: &Id| {
                if was_here {
                    tree[*id].rect.center().distance_squared(self.state.hands.focus_place)
                } else {
                    0.0
                }
            };
            self.focusables(top).min_by(|one, other| distance(one).total_cmp(&distance(other)))
        })
    }

    fn focusables(&self, root: Id) -> impl DoubleEndedIterator<Item = Id> {
        self.tree.members(root).iter().copied().filter(|&id| self.tree[id].is_focusable())
    }

    /// Returns whether it was elsewhere.
    fn set_focus(&mut self, id: Option<Id>) -> bool {
        let entity = id.map_or(Entity::NONE, |id| self.tree[id].entity);
        if let Some(root) = id.and_then(|id| self.tree[id].root) {
            match self.world.get_mut::<Menu>(self.tree[root].entity) {
                Some(mut menu) if menu.focus != entity => menu.focus = entity,
                Some(_) => {}
                None => self.state.hands.loose_focus = entity,
            }
        }
        let attention = &mut self.state.attention;
        if std::mem::replace(&mut attention.focus, entity) == entity {
            return false;
        }
        let end = self.world.get::<TextField>(entity).map_or(0, |field| field.value.len());
        (attention.caret, attention.popup) = (Caret { at: end, anchor: end, ..Caret::default() }, None);
        true
    }

    /// The player moves the focus.
    pub(super) fn move_focus(&mut self, id: Id) {
        (self.state.hands.loose_focus, self.state.hands.is_listening) = (Entity::NONE, false);
        if self.set_focus(Some(id)) {
            self.tell(self.tree[id].entity, Happening::Focus);
        }
        self.sync();
    }

    /// Scrolls each list that a widget is in to show it, from the inside out.
    fn reveal(&mut self, id: Id) {
        let mut above = self.tree[id].parent;
        while let Some(list) = above {
            if self.tree[list].is_list() {
                let margin = LOOK_AHEAD * self.tree[list].em(self.tree.unit);
                self.scroll_by(list, self.tree.scroll_to_show(list, id, margin));
            }
            above = self.tree[list].parent;
        }
    }

    /// `direction` has +Y down. A fresh press at the top or bottom goes round to the other end.
    pub(super) fn navigate(&mut self, direction: Vec2, is_fresh: bool) {
        let Some((from, top)) = self.focus().zip(self.top_menu()) else { return };
        let (node, unit) = (&self.tree[from], self.tree.unit);
        if matches!(node.kind, Kind::Slider { .. }) && direction.x != 0.0 {
            return self.slide(node.entity, |slider| slider.nudged(direction.x));
        }
        if node.is_list() && self.scroll_by(from, direction[node.axis()] * super::NOTCH * unit) {
            return;
        }
        let round = || match direction.y {
            _ if !is_fresh => None,
            0.0 => None,
            0.0.. => self.focusables(top).next(),
            _ => self.focusables(top).next_back(),
        };
        if let Some(to) = self.neighbour(from, direction, top).or_else(round) {
            self.move_focus(to);
            self.reveal(to);
        }
    }

    /// Looks through the list that `from` is in, hidden rows too, before it looks at what shows around that list.
    fn neighbour(&self, from: Id, direction: Vec2, top: Id) -> Option<Id> {
        let tree = &*self.tree;
        let scope_of = |id: Id| tree.ancestry(id).skip(1).find(|&above| tree[above].is_list()).unwrap_or(top);
        let scopes = tree.ancestry(from).skip(1).filter(|&above| tree[above].is_list()).chain([top]);
        scopes.into_iter().find_map(|scope| {
            let seen = |id: Id| if scope_of(id) == scope { tree[id].rect } else { tree.visible(id) };
            let within = self
                .focusables(top)
                .filter(|&id| id != from && tree.ancestry(id).any(|above| above == scope));
            let here = Some(seen(from)).filter(|&rect| !is_empty(rect)).unwrap_or(tree[from].rect);
            nearest_towards(
                here,
                direction,
                within.map(|id| (id, seen(id))).filter(|&(_, rect)| !is_empty(rect)),
            )
        })
    }

    /// Tab goes in the order of the scene, and selects all of a text field.
    pub(super) fn tab(&mut self, backwards: bool) {
        let Some((from, top)) = self.focus().zip(self.top_menu()) else { return };
        let mut order: Vec<Id> = self.focusables(top).collect();
        if backwards {
            order.reverse();
        }
        let next = order.iter().position(|&id| id == from).and_then(|place| order.get(place + 1));
        if let Some(&to) = next.or(order.first()) {
            self.move_focus(to);
            self.reveal(to);
            self.state.attention.caret.anchor = 0;
        }
    }

    /// Finds what is under the pointer and what is held down, and lets go of what is gone.
    fn settle_pointer(&mut self) {
        let hands = &mut self.state.hands;
        hands.grab.take_if(|grab| self.tree.id(grab.widget).is_none_or(|id| self.tree[id].is_disabled));
        let hit = self.pointer().and_then(|pointer| self.tree.hit(pointer));
        let is_accepting = self.is_accepting();
        let (hands, attention) = (&mut self.state.hands, &mut self.state.attention);
        hands.under_pointer = hit.map_or(Entity::NONE, |id| self.tree[id].entity);
        let is_lit = hit.is_some_and(|id| self.tree[id].is_usable())
            && !hands.pointer_rests
            && attention.popup.is_none()
            && hands.grab.is_none_or(|grab| grab.widget == hands.under_pointer);
        attention.hover = if is_lit { hands.under_pointer } else { Entity::NONE };
        attention.pressed = match hands.grab {
            Some(grab) if grab.kind == GrabKind::Press => attention.hover,
            Some(grab) if grab.kind == GrabKind::Knob => grab.widget,
            None if is_accepting && attention.popup.is_none() => attention.focus,
            _ => Entity::NONE,
        };
    }
}
