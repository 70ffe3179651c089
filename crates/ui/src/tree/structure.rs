//! Which widget lies in which, and which lies over which.

use std::sync::Arc;

use taffy::{NodeId, TraversePartialTree};
use wigeon_core::math::Vec2;
use wigeon_core::{Entity, Error};
use wigeon_scene::World;

use super::node::Root;
use super::{Id, Node, Tree};
use crate::Tier;
use crate::style::Skin;

/// Laying out recurses.
const MOST_DEPTH: usize = 32;

pub(super) const IN_STEP: &str = "taffy has a node for each of ours";

impl Tree {
    fn add_flex(&mut self, context: Option<Id>) -> NodeId {
        let node = self.flex.new_leaf(taffy::Style::default()).expect(IN_STEP);
        self.flex.set_node_context(node, context).expect(IN_STEP);
        node
    }

    fn drop_flex(&mut self, node: NodeId) {
        self.flex.mark_dirty(node).and_then(|()| self.flex.remove(node)).expect(IN_STEP);
    }

    pub(super) fn add_node(&mut self, entity: Entity, skin: Arc<Skin>) -> Id {
        let id = self.free.pop().unwrap_or(Id(self.nodes.len()));
        self.nodes.resize_with(self.nodes.len().max(id.0 + 1), || None);
        self.nodes[id.0] = Some(Node::new(entity, self.add_flex(Some(id)), skin));
        self.ids.insert(entity, id);
        self.unstyled.push(id);
        self.is_unlinked = true;
        id
    }

    pub(super) fn drop_node(&mut self, entity: Entity) {
        let Some(id) = self.ids.remove(&entity) else { return };
        let Some(node) = self.nodes[id.0].take() else { return };
        let flexes = [Some(node.flex), node.content_flex, node.as_root.map(|root| root.frame)];
        flexes.into_iter().flatten().for_each(|flex| self.drop_flex(flex));
        node.root.into_iter().for_each(|root| self.unplaced.push(root));
        self.free.push(id);
        self.unpainted.push(id);
        self.is_unlinked = true;
    }

    /// Finds each widget's parent: the nearest widget above it, past entities such as a prefab's placing one.
    pub(super) fn link(&mut self, world: &World) {
        let mut before = Vec::with_capacity(self.ids.len());
        self.roots.clear();
        self.is_popup_unpainted = true;
        for (index, node) in self.nodes.iter_mut().enumerate() {
            let Some(node) = node else { continue };
            before.push((Id(index), node.parent, node.holds_list, node.holds_control));
            let mut above = std::iter::successors(world.parent(node.entity), |&entity| world.parent(entity));
            let stands_alone = node.is_menu() || node.pin.is_some();
            node.parent =
                if stands_alone { None } else { above.find_map(|entity| self.ids.get(&entity).copied()) };
            (node.root, node.holds_list, node.holds_control) = (None, false, false);
            node.children.clear();
            self.roots.extend(node.parent.is_none().then_some(Id(index)));
        }
        for index in 0..self.roots.len() {
            self.gather(self.roots[index], world);
        }
        let mut children = Vec::new();
        for (id, parent, holds_list, holds_control) in before {
            let node = &self[id];
            let is_changed =
                (node.parent, node.holds_list, node.holds_control) != (parent, holds_list, holds_control);
            if self.link_flex(id, &mut children) || is_changed {
                self.unstyled.push(id);
                self.unpainted.push(id);
            }
        }
    }

    fn gather(&mut self, root: Id, world: &World) {
        let mut state = self[root].as_root.take().unwrap_or_else(|| {
            Box::new(Root {
                frame: self.add_flex(None),
                members: Vec::new(),
                origin: None,
                has_focusable: false,
            })
        });
        state.members.clear();
        for entity in world.subtree(self[root].entity) {
            let Some(&id) = self.ids.get(&entity) else { continue };
            match self[id].parent {
                None if id == root => {}
                Some(parent) if self[parent].root == Some(root) => {
                    if self.ancestry(parent).count() == MOST_DEPTH {
                        Error::new(format_args!("widgets more than {MOST_DEPTH} deep are not shown"))
                            .with_fix("nest them less")
                            .warn_once();
                        continue;
                    }
                    self[parent].children.push(id);
                }
                _ => continue,
            }
            self[id].root = Some(root);
            state.members.push(id);
        }
        for &id in state.members.iter().rev() {
            let node = &self[id];
            let (list, control) =
                (node.holds_list || node.is_list(), node.holds_control || node.kind.is_control());
            if let Some(parent) = node.parent {
                self[parent].holds_list |= list;
                self[parent].holds_control |= control;
            }
        }
        if self[root].pin.is_none() {
            state.origin = Some(Vec2::ZERO);
        }
        self[root].as_root = Some(state);
    }

    /// Gives taffy the node's children, and returns whether they are others than before.
    fn link_flex(&mut self, id: Id, children: &mut Vec<NodeId>) -> bool {
        if self[id].parent.is_some()
            && let Some(root) = self[id].as_root.take()
        {
            self.drop_flex(root.frame);
        }
        let needs_content = self[id].kind.has_content() && !self[id].children.is_empty();
        match self[id].content_flex {
            None if needs_content => self[id].content_flex = Some(self.add_flex(Some(id))),
            Some(content) if !needs_content => {
                self.drop_flex(content);
                self[id].content_flex = None;
            }
            _ => {}
        }
        let node = &self[id];
        children.clear();
        children.extend(node.children.iter().map(|&child| self[child].flex).chain(node.content_flex));
        let (flex, frame) = (node.flex, node.as_root.as_ref().map(|root| root.frame));
        let mut is_changed = false;
        for (parent, children) in
            frame.map(|frame| (frame, std::slice::from_ref(&flex))).into_iter().chain([(flex, &children[..])])
        {
            if !self.flex.child_ids(parent).eq(children.iter().copied()) {
                self.flex.set_children(parent, children).expect(IN_STEP);
                is_changed = true;
            }
        }
        is_changed || self.flex.dirty(flex).expect(IN_STEP)
    }

    /// Puts the roots in order: pinned ones, then plain ones by age, then menus as they were opened.
    pub(super) fn stack_roots(&mut self, world: &World) {
        let tier = |node: &Node| match node.pin {
            _ if node.is_menu() => Tier::Menu,
            Some(_) => Tier::Pinned,
            None => Tier::Plain,
        };
        let mut roots = std::mem::take(&mut self.roots);
        roots.sort_by_key(|&root| world.spawn_order(self[root].entity));
        self.menus = roots.iter().copied().filter(|&root| self[root].is_menu()).collect();
        self.pins = roots.iter().copied().filter(|&root| self[root].pin.is_some()).collect();
        let opened = |node: &Node| {
            self.attention.menus.iter().position(|&menu| menu == node.entity).unwrap_or(usize::MAX)
        };
        roots.sort_by_key(|&root| (tier(&self[root]), opened(&self[root])));

        let (mut last_tier, mut place) = (None, 0);
        for &root in &roots {
            let tier = tier(&self[root]);
            place = if last_tier.replace(tier) == Some(tier) { place + 1 } else { 0 };
            for index in 0..self.members(root).len() {
                let (id, order) = (self.members(root)[index], (tier, place << 21 | index as u64));
                if std::mem::replace(&mut self[id].order, order) != order {
                    self.unpainted.push(id);
                }
            }
        }
        (self.roots, self.last_hit) = (roots, None);
    }

    /// A root and all below it, from back to front.
    pub(crate) fn members(&self, root: Id) -> &[Id] {
        self[root].as_root.as_ref().map_or(&[], |root| &root.members)
    }
}
