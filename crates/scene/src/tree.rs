//! An ordered forest over small integers, for worlds and documents alike.
//!
//! Nodes are linked, not listed, so that no change allocates or depends on how many siblings there
//! are, and no walk needs a stack.

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Links {
    parent: u32,
    first_child: u32,
    next: u32,
    /// For a first child this is the last one, which saves a link.
    previous: u32,
}

const UNLINKED: Links = Links { parent: NONE, first_child: NONE, next: NONE, previous: NONE };

#[inline]
fn node(link: u32) -> Option<usize> {
    (link != NONE).then_some(link as usize)
}

fn link(node: Option<usize>) -> u32 {
    node.map_or(NONE, |node| node as u32)
}

/// Where a method takes `Option<usize>` for a parent, `None` stands above the roots.
#[derive(Clone)]
pub(crate) struct Tree {
    links: Vec<Links>,
    first_root: u32,
}

impl Default for Tree {
    fn default() -> Self {
        Self { links: Vec::new(), first_root: NONE }
    }
}

impl Tree {
    pub(crate) fn grow(&mut self, nodes: usize) {
        self.links.resize(nodes, UNLINKED);
    }

    #[inline]
    pub(crate) fn parent(&self, of: usize) -> Option<usize> {
        node(self.links[of].parent)
    }

    #[inline]
    pub(crate) fn first_child(&self, parent: Option<usize>) -> Option<usize> {
        node(parent.map_or(self.first_root, |parent| self.links[parent].first_child))
    }

    pub(crate) fn last_child(&self, parent: Option<usize>) -> Option<usize> {
        self.first_child(parent).and_then(|first| node(self.links[first].previous))
    }

    #[inline]
    pub(crate) fn next_sibling(&self, of: usize) -> Option<usize> {
        node(self.links[of].next)
    }

    pub(crate) fn previous_sibling(&self, of: usize) -> Option<usize> {
        node(self.links[of].previous).filter(|&previous| self.links[previous].next != NONE)
    }

    pub(crate) fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.first_child(parent), |&child| self.next_sibling(child))
    }

    /// The node that a depth-first walk of `top` visits last.
    pub(crate) fn last_descendant(&self, mut top: usize) -> usize {
        while let Some(child) = self.last_child(Some(top)) {
            top = child;
        }
        top
    }

    /// Whether `inner` is `top` or lies under it.
    pub(crate) fn is_within(&self, inner: usize, top: usize) -> bool {
        // Asking first for children keeps the building of a long chain linear.
        let has_children = self.first_child(Some(top)).is_some();
        inner == top
            || has_children && std::iter::successors(Some(inner), |&at| self.parent(at)).any(|at| at == top)
    }

    /// The node after `at` in a depth-first walk that stays within `top`.
    #[inline]
    pub(crate) fn after(&self, at: usize, top: Option<usize>) -> Option<usize> {
        self.first_child(Some(at)).or_else(|| self.after_subtree(at, top))
    }

    /// Like [`after`](Self::after), but skips what is under `at`.
    #[inline]
    pub(crate) fn after_subtree(&self, mut at: usize, top: Option<usize>) -> Option<usize> {
        while Some(at) != top {
            match self.next_sibling(at) {
                Some(sibling) => return Some(sibling),
                None => at = self.parent(at)?,
            }
        }
        None
    }

    /// `top` and everything under it, or the whole forest: parents first, siblings in order.
    pub(crate) fn walk(&self, top: Option<usize>) -> Walk<'_> {
        Walk { tree: self, top, front: top.or(self.first_child(None)), back: None }
    }

    /// Links a detached node under `parent`, in front of the child `before` or else last.
    pub(crate) fn attach(&mut self, child: usize, parent: Option<usize>, before: Option<usize>) {
        let first = self.first_child(parent);
        let previous = before.or(first).map_or(child as u32, |follower| self.links[follower].previous);
        let links = &mut self.links[child];
        (links.parent, links.next, links.previous) = (link(parent), link(before), previous);
        if let Some(follower) = before.or(first) {
            self.links[follower].previous = child as u32;
        }
        match before == first {
            true => self.set_first_child(parent, child as u32),
            false => self.links[previous as usize].next = child as u32,
        }
    }

    /// Unlinks a node from its parent and siblings. It keeps its children.
    pub(crate) fn detach(&mut self, child: usize) {
        let Links { parent, first_child, next, previous } = self.links[child];
        let first = self.first_child(node(parent));
        if let Some(follower) = node(next).or(first) {
            self.links[follower].previous = previous;
        }
        match first == Some(child) {
            true => self.set_first_child(node(parent), next),
            false => self.links[previous as usize].next = next,
        }
        self.links[child] = Links { first_child, ..UNLINKED };
    }

    fn set_first_child(&mut self, parent: Option<usize>, child: u32) {
        match parent {
            Some(parent) => self.links[parent].first_child = child,
            None => self.first_root = child,
        }
    }
}

/// A depth-first walk, from either end.
pub(crate) struct Walk<'a> {
    tree: &'a Tree,
    top: Option<usize>,
    /// `None` once the ends have met.
    front: Option<usize>,
    /// Found when first needed, since that takes a descent.
    back: Option<usize>,
}

impl Iterator for Walk<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let at = self.front?;
        self.front = self.tree.after(at, self.top).filter(|_| self.back != Some(at));
        Some(at)
    }
}

impl DoubleEndedIterator for Walk<'_> {
    fn next_back(&mut self) -> Option<usize> {
        let (tree, front) = (self.tree, self.front?);
        let at = self.back.or_else(|| Some(tree.last_descendant(self.top.or(tree.last_child(None))?)))?;
        self.front = Some(front).filter(|&front| front != at);
        self.back =
            tree.previous_sibling(at).map(|sibling| tree.last_descendant(sibling)).or(tree.parent(at));
        Some(at)
    }
}
