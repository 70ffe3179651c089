//! Where each widget ends up, and what lies at a point.

use taffy::{AvailableSpace, Size};
use wigeon_core::math::{Rect, Vec2, Vec3};
use wigeon_scene::World;

use super::structure::IN_STEP;
use super::{Id, Tree};
use crate::{Anchor, Edges};

/// Inside out if the two do not meet.
pub(crate) fn overlap(one: Rect, other: Rect) -> Rect {
    Rect { min: one.min.max(other.min), max: one.max.min(other.max) }
}

pub(crate) fn is_empty(rect: Rect) -> bool {
    !rect.min.cmplt(rect.max).all()
}

fn rounded(rect: Rect) -> Rect {
    Rect { min: (rect.min + 0.5).floor(), max: (rect.max + 0.5).floor() }
}

impl Tree {
    pub(super) fn place_root(&mut self, root: Id) {
        let Some(frame) = self.get(root).and_then(|node| Some(node.as_root.as_ref()?.frame)) else { return };
        if self.flex.dirty(frame).expect(IN_STEP) {
            self.stats.layouts += 1;
            self.narrow_controls(root);
            self.lay_out(frame);
            if self.widen_controls(root) {
                self.lay_out(frame);
            }
        }
        self.place(root, Rect { min: Vec2::ZERO, max: self.screen }, Vec2::ZERO, None);
        let has_focusable = self.members(root).iter().any(|&id| self[id].is_focusable());
        self[root].as_root.iter_mut().for_each(|root| root.has_focusable = has_focusable);
        (self.last_hit, self.is_popup_unpainted) = (None, true);
    }

    fn lay_out(&mut self, frame: taffy::NodeId) {
        let Self { flex, nodes, stats, unit, .. } = self;
        let laid_out = flex.compute_layout_with_measure(
            frame,
            Size::<AvailableSpace>::max_content(),
            |inputs, _, id, style| {
                let node = id.and_then(|id| nodes[id.0].as_mut());
                let measure = |_, room: Size<AvailableSpace>| {
                    node.map_or(Size::ZERO, |node| node.measure(room.width, *unit, stats))
                };
                taffy::compute_leaf_layout(inputs, style, |_, _| 0.0, measure)
            },
        );
        laid_out.expect(IN_STEP);
    }

    /// Relative to its parent.
    fn flex_rect(&self, flex: taffy::NodeId) -> Rect {
        let taffy::Layout { location, size, .. } = self.flex.unrounded_layout(flex);
        let min = Vec2::new(location.x, location.y);
        Rect { min, max: min + Vec2::new(size.width, size.height) }
    }

    fn place(&mut self, id: Id, parent: Rect, scrolled: Vec2, clip: Option<Rect>) {
        let (node, unit) = (&self[id], self.unit);
        let (laid, padding) = (self.flex_rect(node.flex), node.padding(unit));
        let corner = match (node.pin, node.anchor()) {
            (Some(pin), _) => -pin.anchor.share() * laid.size(),
            (None, None | Some(Anchor::Fill)) => parent.min + laid.min - scrolled,
            (None, Some(anchor)) => {
                let room = node.layout.margin.scaled(unit).inside(parent);
                room.min + (room.size() - laid.size()) * anchor.share()
            }
        } + node.layout.offset * unit;
        let exact = Rect { min: corner, max: corner + laid.size() };
        let content = match node.content_flex.map(|flex| self.flex_rect(flex)) {
            Some(within) => Rect { min: corner + within.min, max: corner + within.max },
            None => padding.inside(exact),
        };
        let reach = if node.is_list() { self.overflow(id, laid.size(), padding) } else { 0.0 };
        let now = (rounded(exact), rounded(content), clip, reach);
        let (node, width) = (&mut self[id], content.size().x);
        let before = (node.rect, node.content, node.clip, node.reach);
        let is_moved = before != now || (node.content_width - width).abs() > 0.01;
        ((node.rect, node.content, node.clip, node.reach), node.content_width) = (now, width);

        let (mut scrolled, mut inner_clip) = (Vec2::ZERO, clip);
        if node.is_list() {
            scrolled[node.axis()] = node.scrolled(unit);
            inner_clip = Some(overlap(node.rect, clip.unwrap_or(node.rect)));
        }
        if is_moved {
            self.unpainted.push(id);
        }
        for index in 0..self[id].children.len() {
            self.place(self[id].children[index], exact, scrolled, inner_clip);
        }
    }

    /// How far a list's children reach past its end.
    fn overflow(&self, list: Id, size: Vec2, padding: Edges) -> f32 {
        let children =
            self[list].children.iter().map(|&child| &self[child]).filter(|child| child.anchor().is_none());
        let ends = children
            .map(|child| self.flex_rect(child.flex).max + child.layout.margin.scaled(self.unit).after());
        (ends.fold(Vec2::ZERO, Vec2::max) + padding.after() - size)[self[list].axis()].round().max(0.0)
    }

    /// Moves pinned widgets to where a step sees their entities. Drawing does the same between steps.
    pub(crate) fn follow_pins(&mut self, world: &World, to_screen: impl Fn(&World, Vec3) -> Option<Vec2>) {
        for index in 0..self.pins.len() {
            let node = &mut self.nodes[self.pins[index].0];
            let Some(node) = node else { continue };
            let origin = world
                .pose(node.entity)
                .and_then(|pose| to_screen(world, pose.translation()))
                .map(Vec2::round);
            let is_solid = node.holds_control || node.holds_list || node.is_solid();
            if node.as_root.as_mut().is_some_and(|root| std::mem::replace(&mut root.origin, origin) != origin)
                && is_solid
            {
                self.last_hit = None;
            }
        }
    }

    /// What must be added to a widget's own rectangles to get places in the window.
    pub(crate) fn origin(&self, id: Id) -> Option<Vec2> {
        self[self[id].root?].as_root.as_ref()?.origin
    }

    pub(crate) fn on_screen(&self, id: Id, rect: Rect) -> Option<Rect> {
        self.origin(id).map(|origin| Rect { min: rect.min + origin, max: rect.max + origin })
    }

    /// The part of a widget that no list hides.
    pub(crate) fn visible(&self, id: Id) -> Rect {
        self[id].clip.map_or(self[id].rect, |clip| overlap(self[id].rect, clip))
    }

    /// The topmost widget at `point` that stops the pointer.
    pub(crate) fn hit(&mut self, point: Vec2) -> Option<Id> {
        let known = self.last_hit.filter(|(asked, _)| *asked == point);
        let (_, hit) = known.unwrap_or_else(|| (point, self.find_hit(point)));
        self.last_hit = Some((point, hit));
        hit
    }

    pub(crate) fn find_hit(&self, point: Vec2) -> Option<Id> {
        self.roots.iter().rev().find_map(|&root| {
            let point = point - self.origin(root)?;
            let holds = |rect: Rect| rect.min.cmple(point).all() && point.cmplt(rect.max).all();
            let hit = self
                .members(root)
                .iter()
                .rev()
                .copied()
                .find(|&id| holds(self.visible(id)) && self[id].is_solid());
            // However small a modal menu is, nothing behind it can be reached.
            hit.or((self[root].is_menu() && self[root].is_solid()).then_some(root))
        })
    }

    /// The pixels that `list` must scroll to show `id`, with `margin` to spare.
    pub(crate) fn scroll_to_show(&self, list: Id, id: Id, margin: f32) -> f32 {
        let (axis, view, rect) = (self[list].axis(), self[list].rect, self[id].rect);
        let margin = margin.min((view.size() - rect.size())[axis] / 2.0).max(0.0);
        let (past_end, past_start) =
            (rect.max[axis] + margin - view.max[axis], rect.min[axis] - margin - view.min[axis]);
        past_end.max(0.0).min(past_start)
    }
}
