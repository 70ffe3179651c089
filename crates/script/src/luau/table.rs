//! Tables on Luau's stack. Nothing here runs a metamethod, and so nothing here runs a script.

use std::cmp::Ordering;
use std::ffi::c_int;

use mlua::ffi;
use smallvec::SmallVec;

use super::{Item, Slot, Stack};

/// Where an entry lies in a table, until the table is changed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position(u32);

impl Position {
    /// Past the first `items` of a list. Luau promises to keep those in order, ahead of other entries.
    fn after(items: usize) -> Self {
        Self(items as u32)
    }
}

impl Stack {
    #[inline]
    pub(crate) fn is_table(&self, slot: Slot) -> bool {
        self.raw(slot).kind == ffi::LUA_TTABLE
    }

    /// `slot`, having checked that it holds a table.
    #[inline]
    pub(super) fn table(&self, slot: Slot) -> Slot {
        assert!(self.is_table(slot), "expected a table");
        slot
    }

    /// `slot`, having checked that it holds a table that is not frozen.
    #[inline]
    fn writable(&self, slot: Slot) -> Slot {
        assert!(!self.is_frozen(slot), "expected a table that is not frozen");
        slot
    }

    /// Pushes a table with room for a list of `items` and for `entries` besides, and gives its slot.
    pub(crate) fn push_table(&mut self, items: usize, entries: usize) -> Slot {
        const MOST: usize = 1 << 24;
        // SAFETY: the sizes are within Luau's limits.
        unsafe { ffi::lua_createtable(self.0, items.min(MOST) as c_int, entries.min(MOST) as c_int) };
        self.top()
    }

    /// Pushes a table that is not frozen, with the entries and the metatable of that in `slot`.
    pub(crate) fn push_clone(&mut self, slot: Slot) -> Slot {
        // SAFETY: the type is checked.
        unsafe { ffi::lua_clonetable(self.0, self.table(slot)) };
        self.top()
    }

    /// Replaces the key on top with its value in `table`.
    #[inline]
    pub(crate) fn look_up(&mut self, table: Slot) -> Item<'_> {
        // SAFETY: the type is checked.
        unsafe { ffi::lua_rawget(self.0, self.table(table)) };
        self.get(-1)
    }

    /// Pushes the value under `key`. `table` counts from the bottom.
    pub(crate) fn push_field<'a>(&mut self, table: Slot, key: impl Into<Item<'a>>) -> Item<'_> {
        self.push(key);
        self.look_up(table)
    }

    /// Pops a value and then its key into `table`, which must not be frozen. A key that no table
    /// can have is dropped.
    #[inline]
    pub(crate) fn set(&mut self, table: Slot) {
        match self.get(-2) {
            Item::Nil => self.pop(2),
            Item::Number(key) if key.is_nan() => self.pop(2),
            Item::Vector(key) if key.is_nan() => self.pop(2),
            // SAFETY: the type is checked.
            _ => unsafe { ffi::lua_rawset(self.0, self.writable(table)) },
        }
    }

    /// Pops a value into `table`, under `key`. `table` counts from the bottom.
    pub(crate) fn set_field(&mut self, table: Slot, key: &str) {
        self.push(key);
        // SAFETY: the caller's value and the key are there.
        unsafe { ffi::lua_insert(self.0, -2) };
        self.set(table);
    }

    /// Puts `value` into `table`, under `key`. `table` counts from the bottom.
    pub(crate) fn put<'a>(&mut self, table: Slot, key: &str, value: impl Into<Item<'a>>) {
        self.push(key);
        self.push(value);
        self.set(table);
    }

    /// Puts the entries of `from` into `table`. Both count from the bottom.
    pub(crate) fn extend(&mut self, table: Slot, from: Slot) {
        let mut position = Position::default();
        while self.push_next(from, &mut position) {
            self.set(table);
        }
    }

    /// The keys of `table` that are text, for suggesting one.
    pub(crate) fn names(&mut self, table: Slot) -> Vec<String> {
        let (mut names, mut position) = (Vec::new(), Position::default());
        while self.push_next(table, &mut position) {
            names.extend(self.get(-2).as_str().filter(|name| !name.starts_with("__")).map(str::to_owned));
            self.pop(2);
        }
        names.sort();
        names
    }

    /// Pushes the item of a list, counted from 0.
    #[inline]
    pub(crate) fn push_item(&mut self, list: Slot, index: usize) {
        // SAFETY: the type is checked.
        unsafe { ffi::lua_rawgeti_(self.0, self.table(list), index as c_int + 1) };
    }

    /// Pops an item into a list, counted from 0.
    #[inline]
    pub(crate) fn set_item(&mut self, list: Slot, index: usize) {
        // SAFETY: the type is checked.
        unsafe { ffi::lua_rawseti_(self.0, self.writable(list), index as c_int + 1) }
    }

    /// What `#` gives.
    pub(crate) fn length(&self, list: Slot) -> usize {
        // SAFETY: it accepts a value of any type.
        unsafe { ffi::lua_objlen(self.0, list) }
    }

    /// How many items come before the first gap. Unlike `#`, it does not depend on the table's history.
    pub(crate) fn run_length(&mut self, list: Slot) -> usize {
        let is_there = |index: &usize| {
            self.push_item(list, *index);
            let is_there = self.get(-1) != Item::Nil;
            self.pop(1);
            is_there
        };
        (0..).take_while(is_there).count()
    }

    /// Removes the entries of a table that is not frozen.
    pub(crate) fn clear(&mut self, table: Slot) {
        // SAFETY: the type is checked.
        unsafe { ffi::lua_cleartable(self.0, self.writable(table)) }
    }

    #[inline]
    pub(crate) fn is_frozen(&self, table: Slot) -> bool {
        self.contents(table).is_frozen()
    }

    pub(crate) fn set_frozen(&mut self, table: Slot, frozen: bool) {
        // SAFETY: the type is checked.
        unsafe { ffi::lua_setreadonly(self.0, self.table(table), frozen.into()) }
    }

    /// Freezes a table of globals, which lets Luau look up what is in them ahead of time.
    pub(crate) fn seal(&mut self, globals: Slot) {
        self.set_frozen(globals, true);
        // SAFETY: the type has been checked.
        unsafe { ffi::lua_setsafeenv(self.0, globals, 1) }
    }

    /// Pushes the metatable of the value in `slot`, if it has one.
    pub(crate) fn push_metatable(&mut self, slot: Slot) -> bool {
        // SAFETY: it accepts a value of any type.
        unsafe { ffi::lua_getmetatable(self.0, slot) != 0 }
    }

    /// Pops the metatable, or nil, for the value in `slot`. All entities and components share one.
    pub(crate) fn set_metatable(&mut self, slot: Slot) {
        assert!(matches!(self.get(-1), Item::Nil | Item::Table), "expected a metatable");
        let slot = if self.get(slot) == Item::Table { self.writable(slot) } else { slot };
        // SAFETY: both types are checked.
        unsafe { ffi::lua_setmetatable(self.0, slot) };
    }

    /// Pushes the key and the value at or after `position`, and moves past them. The order depends
    /// on the table's history, so it is only for work whose order cannot show.
    #[inline]
    pub(crate) fn push_next(&mut self, table: Slot, position: &mut Position) -> bool {
        let Some((key, value, next)) = self.contents(table).next(position.0 as usize) else { return false };
        position.0 = next as u32;
        // SAFETY: the table keeps both alive, and this thread is the one that is running.
        unsafe {
            key.store(self.grow());
            self.push_raw(value);
        }
        true
    }

    /// Pushes the key and the value at one of the table's [`ordered`](Self::ordered) positions.
    /// Both are nil if the table is weak, and has lost its last entries since.
    #[inline]
    pub(crate) fn push_entry(&mut self, table: Slot, mut position: Position) {
        if !self.push_next(table, &mut position) {
            self.truncate(self.top() + 2);
        }
    }

    /// Whether the table has no keys beyond 1 to `#table`, which Luau itself visits in order.
    pub(crate) fn is_list(&mut self, table: Slot) -> bool {
        let has_more = self.push_next(table, &mut Position::after(self.length(table)));
        self.pop(if has_more { 2 } else { 0 });
        !has_more
    }

    /// The entries of a table in an order that depends on their keys alone: numbers, strings,
    /// entities, then the rest. The first `skipped` items of its list are left out.
    pub(crate) fn ordered(&self, table: Slot, skipped: usize) -> Ordered {
        let (table, mut place) = (self.contents(table), skipped);
        let mut entries = SmallVec::<[(Item, Position); 32]>::new();
        while let Some((key, _, next)) = table.next(place) {
            // SAFETY: the table holds its keys, and does not change here.
            entries.push((unsafe { key.item() }, Position(next as u32 - 1)));
            place = next;
        }
        entries.sort_unstable_by(|a, b| a.0.order(b.0));
        let stable = entries.partition_point(|entry| entry.0.has_order());
        let (positions, unordered) = entries.split_at(stable);
        Ordered {
            positions: positions.iter().map(|entry| entry.1).collect(),
            unordered: unordered.iter().map(|entry| entry.1).collect(),
        }
    }
}

type Positions = SmallVec<[Position; 32]>;

/// Remembers where one table had its keys, so that tables like it need not be sorted. No string that
/// it has seen may be freed while it is in use.
#[derive(Default)]
pub(crate) struct Shape {
    /// Of each key that is a string, its identity and the place after it.
    keys: Vec<Option<(u64, usize)>>,
    ordered: Ordered,
}

impl Shape {
    /// The same as [`Stack::ordered`].
    pub(crate) fn ordered(&mut self, stack: &Stack, table: Slot) -> &Ordered {
        let contents = stack.contents(table);
        let entries = std::iter::successors(contents.next(0), |entry| contents.next(entry.2));
        let keys = entries.map(|(key, _, next)| (key.kind == ffi::LUA_TSTRING).then_some((key.bits, next)));
        if self.keys.contains(&None) || !keys.clone().eq(self.keys.iter().copied()) {
            self.keys.clear();
            self.keys.extend(keys);
            self.ordered = stack.ordered(table, 0);
        }
        &self.ordered
    }
}

#[derive(Default)]
pub(crate) struct Ordered {
    pub(crate) positions: Positions,
    /// The entries whose keys are tables or functions, which only an address could put in order.
    pub(crate) unordered: Vec<Position>,
}

impl Item<'_> {
    /// Whether this has a place in the order of keys.
    pub(crate) fn has_order(self) -> bool {
        !matches!(self, Self::Table | Self::Function | Self::Coroutine)
    }

    /// The order of keys.
    #[inline]
    pub(crate) fn order(self, other: Self) -> Ordering {
        let rank = |item| match item {
            Self::Number(_) => 0,
            Self::Text(_) => 1,
            Self::Entity(_) => 2,
            Self::Component(..) => 3,
            Self::Vector(_) => 4,
            Self::Bool(_) => 5,
            _ => 6,
        };
        let ordering = match (self, other) {
            // Most keys differ in their first byte, which saves a call.
            (Self::Text(a), Self::Text(b)) => Some(a.first().cmp(&b.first()).then_with(|| a.cmp(b))),
            (Self::Number(a), Self::Number(b)) => a.partial_cmp(&b),
            (Self::Entity(a), Self::Entity(b)) => a.partial_cmp(&b),
            (Self::Component(a, first), Self::Component(b, second)) => (a, first).partial_cmp(&(b, second)),
            (Self::Vector(a), Self::Vector(b)) => a.to_array().partial_cmp(&b.to_array()),
            (Self::Bool(a), Self::Bool(b)) => a.partial_cmp(&b),
            _ => None,
        };
        ordering.unwrap_or_else(|| rank(self).cmp(&rank(other)))
    }
}
