//! Reads and writes Luau's stack in place, as its own native code does.
//!
//! Luau's interface is one foreign call for each look at a slot, and a line of script that moves an
//! entity needs dozens. These are the fronts of its structures in `lstate.h` and `lobject.h`.
//! [`Stack::check_layout`] compares them with the Luau that was linked, before any is relied on.

use std::ffi::c_int;
use std::{ptr, slice};

use mlua::ffi;
use wide::u64x2;

use super::{Meter, Slot, Stack};

/// `TValue`
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub(super) struct Raw {
    pub(super) bits: u64,
    /// A vector's z, or a light userdata's tag.
    pub(super) extra: u32,
    pub(super) kind: c_int,
}

/// `lua_State`
#[repr(C)]
struct State {
    header: [u8; 8],
    top: *mut Raw,
    base: *mut Raw,
    global: *const Global,
    frame: *const Frame,
}

/// `global_State`
#[repr(C)]
struct Global {
    strings_and_allocator: [usize; 3],
    /// What the allocator is given.
    meter: *const Meter,
}

/// `LuaTable`
#[repr(C)]
pub(super) struct Table {
    header: [u8; 4],
    is_frozen: u8,
    is_sealed: u8,
    /// The logarithm of how many `entries` there are.
    entry_bits: u8,
    entry_mask: u8,
    item_count: u32,
    hint: c_int,
    metatable: *const Table,
    items: *const Raw,
    /// Each value, then its key, whose kind is in the low four bits.
    entries: *const [Raw; 2],
}

impl Table {
    #[inline]
    pub(super) fn is_frozen(&self) -> bool {
        self.is_frozen & 1 != 0
    }

    /// The part that is stored as a list. It may have gaps, and need not have the whole list.
    #[inline]
    pub(super) fn items(&self) -> &[Raw] {
        if self.item_count == 0 {
            &[]
        } else {
            // SAFETY: a table owns that many.
            unsafe { slice::from_raw_parts(self.items, self.item_count as usize) }
        }
    }

    /// The first key and value at or after `place`, and the place after them, as `lua_rawiter` gives.
    #[inline]
    pub(super) fn next(&self, place: usize) -> Option<(Raw, Raw, usize)> {
        // SAFETY: a table owns that many, or shares one that is empty.
        let (items, entries) =
            (self.items(), unsafe { slice::from_raw_parts(self.entries, 1 << self.entry_bits) });
        (place..items.len() + entries.len()).find_map(|at| {
            let [value, key] = match items.get(at) {
                Some(&item) => {
                    [item, Raw { bits: ((at + 1) as f64).to_bits(), extra: 0, kind: ffi::LUA_TNUMBER }]
                }
                None => entries[at - items.len()],
            };
            (value.kind != ffi::LUA_TNIL).then_some((Raw { kind: key.kind & 0xf, ..key }, value, at + 1))
        })
    }
}

/// `CallInfo`
#[repr(C)]
struct Frame {
    base: *mut Raw,
    function: *mut Raw,
    limit: *mut Raw,
}

/// `TString`, which its bytes follow.
#[repr(C)]
struct Text {
    header: [u8; 20],
    length: u32,
}

impl Raw {
    /// # Safety
    /// `place` must be a slot of a thread for which [`Stack::push_raw`] would be safe.
    #[inline]
    pub(super) unsafe fn store(self, place: *mut Self) {
        // In one store, since Luau is about to load it in one, and would wait for several.
        let whole = u64x2::from_array([self.bits, u64::from(self.extra) | (self.kind as u64) << 32]);
        // SAFETY: the caller's promise.
        unsafe { place.cast::<u64x2>().write_unaligned(whole) }
    }

    /// # Safety
    /// It must be a string that lives for `'a`.
    #[inline]
    pub(super) unsafe fn text<'a>(self) -> &'a [u8] {
        let text = ptr::with_exposed_provenance::<Text>(self.bits as usize);
        // SAFETY: the caller's promise.
        unsafe { slice::from_raw_parts(text.add(1).cast(), (*text).length as usize) }
    }
}

impl Stack {
    /// # Safety
    /// `state` must be a thread of a `Luau`, and outlive the stack.
    #[inline]
    pub(super) unsafe fn of(state: *mut ffi::lua_State) -> Self {
        // SAFETY: the caller's promise.
        Self(state, unsafe { (*(*state.cast::<State>()).global).meter })
    }

    /// The table in `slot`, which must hold one.
    #[inline]
    pub(super) fn contents(&self, slot: Slot) -> &Table {
        let raw = self.raw(slot);
        assert!(raw.kind == ffi::LUA_TTABLE, "expected a table");
        // SAFETY: the slot keeps it alive, and nothing changes while `self` is borrowed.
        unsafe { &*ptr::with_exposed_provenance(raw.bits as usize) }
    }

    #[inline]
    fn state(&self) -> *mut State {
        self.0.cast()
    }

    /// The slot of the value on top, which is also how many there are.
    #[inline]
    pub(crate) fn top(&self) -> Slot {
        // SAFETY: a `Stack` holds a live state.
        unsafe { (*self.state()).top.offset_from((*self.state()).base) as Slot }
    }

    #[inline]
    pub(crate) fn pop(&mut self, count: Slot) {
        debug_assert!((0..=self.top()).contains(&count));
        // SAFETY: callers name only slots that they have filled.
        unsafe { (*self.state()).top = (*self.state()).top.sub(count as usize) }
    }

    /// The value in `slot`. Above the top, that is nil.
    #[inline]
    pub(super) fn raw(&self, slot: Slot) -> Raw {
        debug_assert!(slot <= ffi::LUA_REGISTRYINDEX || (slot != 0 && -slot <= self.top()));
        // SAFETY: a slot from the bottom is checked, and one from the top has been filled.
        unsafe {
            let State { top, base, .. } = *self.state();
            if slot > 0 {
                let place = base.wrapping_add(slot as usize - 1);
                if place < top { *place } else { Raw::default() }
            } else if slot > ffi::LUA_REGISTRYINDEX {
                *top.offset(slot as isize)
            } else {
                ffi::lua_pushvalue(self.0, slot);
                (*self.state()).top = (*self.state()).top.sub(1);
                *(*self.state()).top
            }
        }
    }

    /// # Safety
    /// If `raw` is an object, it must be alive, and this thread the main one or a running one. The
    /// collector looks at those again before it frees anything, so they need no barrier.
    #[inline]
    pub(super) unsafe fn push_raw(&mut self, raw: Raw) {
        // SAFETY: the caller's promise.
        unsafe { self.grow().write(raw) }
    }

    /// Adds a slot on top.
    ///
    /// # Safety
    /// It must be filled at once.
    #[inline]
    pub(super) unsafe fn grow(&mut self) -> *mut Raw {
        let state = self.state();
        // SAFETY: if the frame has no room, Luau makes it.
        unsafe {
            if (*state).top < (*(*state).frame).limit {
                (*state).top = (*state).top.add(1);
            } else {
                ffi::lua_pushnil(self.0);
            }
            (*state).top.sub(1)
        }
    }

    /// Pops the value on top into `slot`, which counts from the bottom.
    #[inline]
    pub(crate) fn replace(&mut self, slot: Slot) {
        assert!((1..=self.top()).contains(&slot), "expected a slot that is filled");
        // SAFETY: the slot is checked, and the value stays on the same stack.
        unsafe { *(*self.state()).base.add(slot as usize - 1) = self.raw(-1) };
        self.pop(1);
    }

    /// Takes the empty stack of a new machine.
    ///
    /// # Panics
    /// If this Luau lays its structures out in another way.
    pub(super) fn check_layout(&mut self) {
        const OTHER: &str = "this version of Luau is not the one that `wigeon-script` was written for";
        // SAFETY: Luau fills the slots, and no pointer is followed until those before it have proved right.
        unsafe {
            ffi::lua_pushvector(self.0, 0.0, 0.0, 3.0);
            ffi::lua_pushlightuserdatatagged(self.0, ptr::without_provenance_mut(5), 7);
            ffi::lua_pushliteral(self.0, c"duck");
            let (State { top, base, frame, .. }, first) = (&*self.state(), ffi::lua_tovector(self.0, 1));
            assert!(ptr::addr_eq(*base, first) && *top == base.wrapping_add(3), "{OTHER}");
            let room = ffi::LUA_MINSTACK as usize;
            assert!((**frame).base == *base && (**frame).limit == base.wrapping_add(room), "{OTHER}");

            let (vector, handle, text) = (self.raw(1), self.raw(2), self.raw(3));
            assert!((vector.kind, vector.extra) == (ffi::LUA_TVECTOR, 3_f32.to_bits()), "{OTHER}");
            assert!((handle.kind, handle.bits, handle.extra) == (ffi::LUA_TLIGHTUSERDATA, 5, 7), "{OTHER}");
            let bytes = ffi::lua_tostring(self.0, 3).addr();
            assert!(text.bits as usize + size_of::<Text>() == bytes && text.text() == b"duck", "{OTHER}");
            assert!(Self::of(self.0).1 == self.1, "{OTHER}");

            let table = self.push_table(3, 2);
            self.push(true);
            self.set_item(table, 0);
            self.put(table, "duck", 2.0);
            self.set_frozen(table, true);
            let contents = self.contents(table);
            assert!((contents.is_frozen, contents.item_count, contents.entry_bits) == (1, 3, 1), "{OTHER}");
            let is_duck = |(key, value, _): (Raw, Raw, _)| {
                (key.kind, key.bits, value.bits) == (text.kind, text.bits, 2_f64.to_bits())
            };
            assert!(
                contents.items()[0].kind == ffi::LUA_TBOOLEAN && contents.next(1).is_some_and(is_duck),
                "{OTHER}"
            );
        }
        self.pop(4);
        self.meter().registry.set(self.contents(ffi::LUA_REGISTRYINDEX));
    }
}
