//! Visits each table that some state leads to, once, in no particular order and without recursion.

use wigeon_core::Scratch;

use foldhash::HashMap;

use crate::luau::{Item, Position, Ref, Slot, Stack};
use crate::modules::Constants;

pub(super) struct Walk {
    /// A list of the tables that have been met.
    tables: Ref,
    /// By identity, whether each was met more than once.
    pub(super) met: Scratch<HashMap<usize, bool>>,
    visited: usize,
}

impl Walk {
    pub(super) fn new(stack: &mut Stack) -> Self {
        stack.push_table(0, 0);
        Self { tables: stack.keep(), met: Scratch::default(), visited: 0 }
    }

    /// Takes in what `root` leads to. `entry` is called with each key and value on top, and ends
    /// the walk by returning false.
    pub(super) fn follow(
        &mut self,
        stack: &mut Stack,
        constants: &Constants,
        root: Ref,
        mut entry: impl FnMut(&mut Stack) -> bool,
    ) -> bool {
        let (tables, table) = (stack.open(self.tables), stack.open(root));
        self.meet(stack, constants, tables, table);
        let mut goes_on = true;
        while goes_on && self.visited < self.met.len() {
            stack.truncate(tables);
            stack.push_item(tables, self.visited);
            self.visited += 1;
            if stack.push_metatable(table) {
                self.meet(stack, constants, tables, table + 1);
                stack.pop(1);
            }
            let mut position = Position::default();
            while goes_on && stack.push_next(table, &mut position) {
                self.meet(stack, constants, tables, table + 1);
                self.meet(stack, constants, tables, table + 2);
                goes_on = entry(stack);
                stack.pop(2);
            }
        }
        stack.truncate(tables - 1);
        goes_on
    }

    #[inline]
    fn meet(&mut self, stack: &mut Stack, constants: &Constants, tables: Slot, slot: Slot) {
        if stack.is_table(slot) && constants.name(stack.identity(slot)).is_none() {
            let count = self.met.len();
            if !*self.met.entry(stack.identity(slot)).and_modify(|again| *again = true).or_default() {
                stack.push_copy(slot);
                stack.set_item(tables, count);
            }
        }
    }

    /// Calls `visit` with each table on top, from the one that was met `first`.
    pub(super) fn each(&self, stack: &mut Stack, first: usize, mut visit: impl FnMut(&mut Stack, usize)) {
        let tables = stack.open(self.tables);
        for index in first..self.met.len() {
            stack.push_item(tables, index);
            visit(stack, index);
            stack.pop(1);
        }
        stack.pop(1);
    }

    /// Gives [`met`](Self::met).
    pub(super) fn finish(mut self, stack: &mut Stack) -> Scratch<HashMap<usize, bool>> {
        stack.release(&mut self.tables);
        self.met
    }
}

/// What is wrong with the key and the value on top, as state.
pub(super) fn fault(stack: &mut Stack, constants: &Constants) -> Option<&'static str> {
    match (stack.get(-2), stack.get(-1)) {
        (key, _) if !key.has_order() => Some(
            "a table or a function is used as a key, and only its address could put it in order; use a name or an entity",
        ),
        (Item::Text(b"__mode"), _) => Some("a weak table forgets at times that no replay could repeat"),
        (_, Item::Function) if constants.name(stack.identity(-1)).is_none() => Some(
            "it holds a closure, which no snapshot, saved game or reload would keep; \
             keep its data in `self` or `shared`, with the name of a method",
        ),
        (_, Item::Coroutine) => Some(
            "it holds a coroutine, which no snapshot, saved game or reload would keep; use `timer.sequence`",
        ),
        _ => None,
    }
}
