//! Values on Luau's stack.
//!
//! As in Luau's own interface, callers must name only slots that they have filled. Types are checked
//! here, and the stack grows by itself.

use std::ffi::c_int;

use mlua::ffi;
use wigeon_core::Entity;
use wigeon_core::math::Vec3;

use super::Meter;
use super::layout::Raw;

/// A place on the stack: from 1 at the bottom, or from -1 at the top.
pub(crate) type Slot = c_int;

pub(super) const ENTITY_TAG: u32 = 1;
const FIRST_COMPONENT_TAG: u32 = 2;

/// A component's bits are its entity's, with the low byte of its type's number in place of the top
/// byte of the index. The rest of that number is in the tag.
const COMPONENT_SHIFT: u32 = 24;

const _: () = assert!(usize::BITS == 64, "an entity must fit in a pointer");
const _: () = assert!(cfg!(target_endian = "little"), "a vector's x is in the low bits");

/// The stack of the thread that is running.
pub(crate) struct Stack(pub(super) *mut ffi::lua_State, pub(super) *const Meter);

/// Keeps a value alive until it is [released](Stack::release). The default is nil.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ref(c_int);

impl Ref {
    #[inline]
    pub(crate) fn is_nil(self) -> bool {
        self == Self::default()
    }
}

/// A value in a slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Item<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    Vector(Vec3),
    Text(&'a [u8]),
    Entity(Entity),
    /// The component of an entity, by the number of its type.
    Component(Entity, usize),
    Table,
    Function,
    Coroutine,
}

impl<'a> Item<'a> {
    /// A few words for an error that ends in "but found …".
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Vector(_) => "a vector",
            Self::Text(_) => "a string",
            Self::Entity(_) => "an entity",
            Self::Component(..) => "a component",
            Self::Table => "a table",
            Self::Function => "a function",
            Self::Coroutine => "a coroutine",
        }
    }

    /// The string, if this is one and is UTF-8.
    pub(crate) fn as_str(self) -> Option<&'a str> {
        if let Self::Text(text) = self { str::from_utf8(text).ok() } else { None }
    }
}

impl From<Vec3> for Item<'_> {
    fn from(vector: Vec3) -> Self {
        Self::Vector(vector)
    }
}

impl From<bool> for Item<'_> {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<f64> for Item<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl<'a> From<&'a str> for Item<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.as_bytes())
    }
}

impl From<Entity> for Item<'_> {
    fn from(entity: Entity) -> Self {
        if entity.is_none() { Self::Nil } else { Self::Entity(entity) }
    }
}

impl Raw {
    /// # Safety
    /// If it is a string, that must live for `'a`.
    #[inline(always)]
    pub(super) unsafe fn item<'a>(self) -> Item<'a> {
        let Self { bits, extra, kind } = self;
        match kind {
            ffi::LUA_TNIL => Item::Nil,
            ffi::LUA_TBOOLEAN => Item::Bool(bits as u32 != 0),
            ffi::LUA_TNUMBER => Item::Number(f64::from_bits(bits)),
            ffi::LUA_TVECTOR => {
                Item::Vector([bits as u32, (bits >> 32) as u32, extra].map(f32::from_bits).into())
            }
            // SAFETY: the caller's promise.
            ffi::LUA_TSTRING => Item::Text(unsafe { self.text() }),
            ffi::LUA_TLIGHTUSERDATA if extra == ENTITY_TAG => Item::Entity(Entity::from_bits(bits)),
            ffi::LUA_TLIGHTUSERDATA => Item::Component(
                Entity::from_bits(bits & !(0xff << COMPONENT_SHIFT)),
                ((extra - FIRST_COMPONENT_TAG) << 8 | bits as u32 >> COMPONENT_SHIFT) as usize,
            ),
            ffi::LUA_TTABLE => Item::Table,
            ffi::LUA_TFUNCTION => Item::Function,
            _ => Item::Coroutine,
        }
    }

    /// `None` for an object, which only Luau can make.
    #[inline(always)]
    pub(super) fn of(item: Item) -> Option<Self> {
        let (kind, bits, extra) = match item {
            Item::Bool(flag) => (ffi::LUA_TBOOLEAN, flag.into(), 0),
            Item::Number(number) => (ffi::LUA_TNUMBER, number.to_bits(), 0),
            Item::Vector(Vec3 { x, y, z }) => {
                (ffi::LUA_TVECTOR, u64::from(x.to_bits()) | u64::from(y.to_bits()) << 32, z.to_bits())
            }
            Item::Entity(entity) => (ffi::LUA_TLIGHTUSERDATA, entity.to_bits(), ENTITY_TAG),
            Item::Component(entity, number) => {
                let bits = entity.to_bits() | (number as u64 & 0xff) << COMPONENT_SHIFT;
                (ffi::LUA_TLIGHTUSERDATA, bits, FIRST_COMPONENT_TAG + (number >> 8) as u32)
            }
            Item::Nil => (ffi::LUA_TNIL, 0, 0),
            Item::Text(_) | Item::Table | Item::Function | Item::Coroutine => return None,
        };
        Some(Self { bits, extra, kind })
    }
}

impl Stack {
    /// The table of globals.
    pub(crate) const GLOBALS: Slot = ffi::LUA_GLOBALSINDEX;

    /// What the running native function was made with, from 0.
    pub(crate) const fn upvalue(index: c_int) -> Slot {
        ffi::lua_upvalueindex(index + 1)
    }

    /// Leaves `count` values, dropping the rest or filling up with nil.
    #[inline]
    pub(crate) fn truncate(&mut self, count: Slot) {
        // SAFETY: see the module's rules.
        unsafe { ffi::lua_settop(self.0, count) }
    }

    /// The value in `slot`. Above the top, that is nil.
    #[inline(always)]
    pub(crate) fn get(&self, slot: Slot) -> Item<'_> {
        // SAFETY: a string lives as long as its slot, which cannot change while `self` is borrowed.
        unsafe { self.raw(slot).item() }
    }

    /// Pushes a value. For what is more than its `Item`, such as a table, it pushes nil.
    #[inline(always)]
    pub(crate) fn push<'a>(&mut self, item: impl Into<Item<'a>>) {
        match item.into() {
            // SAFETY: Luau copies the bytes.
            Item::Text(text) => unsafe { ffi::lua_pushlstring_(self.0, text.as_ptr().cast(), text.len()) },
            // SAFETY: it is no object, and Luau never follows a light userdata.
            item => unsafe { Raw::of(item).unwrap_or_default().store(self.grow()) },
        }
    }

    /// Pushes the value in `slot` again.
    #[inline]
    pub(crate) fn push_copy(&mut self, slot: Slot) {
        // SAFETY: the slot keeps the value alive, and this thread is the one that is running.
        unsafe { self.push_raw(self.raw(slot)) }
    }

    /// Pops the value on top, and keeps it alive.
    pub(crate) fn keep(&mut self) -> Ref {
        // SAFETY: see the module's rules.
        let kept = Ref(unsafe { ffi::lua_ref(self.0, -1) });
        self.pop(1);
        kept
    }

    /// Pushes a value that was kept, and gives its slot.
    pub(crate) fn open(&mut self, kept: Ref) -> Slot {
        self.push_kept(kept);
        self.top()
    }

    #[inline]
    pub(crate) fn push_kept(&mut self, kept: Ref) {
        // SAFETY: the registry is a table that lasts as long as the machine, and keeps what is in it alive.
        unsafe {
            match (*self.meter().registry.get()).items().get((kept.0 as usize).wrapping_sub(1)) {
                Some(&value) => self.push_raw(value),
                None if kept.is_nil() => self.push(Item::Nil),
                None => _ = ffi::lua_rawgeti_(self.0, ffi::LUA_REGISTRYINDEX, kept.0),
            }
        }
    }

    /// Lets go of a value, and leaves nil in `kept`. No copy of `kept` may be used again.
    pub(crate) fn release(&mut self, kept: &mut Ref) {
        // SAFETY: it came from `keep`, or is the default, which Luau ignores.
        unsafe { ffi::lua_unref(self.0, std::mem::take(kept).0) };
    }

    /// Whether `slot` holds the table that is `kept`.
    pub(crate) fn holds(&mut self, slot: Slot, kept: Ref) -> bool {
        let identity = self.identity(slot);
        self.push_kept(kept);
        let is_same = self.identity(-1) == identity;
        self.pop(1);
        is_same
    }

    /// Tells the string, table or function in `slot` from all others that are alive. Never sort by it.
    #[inline]
    pub(crate) fn identity(&self, slot: Slot) -> usize {
        let raw = self.raw(slot);
        if raw.kind >= ffi::LUA_TSTRING { raw.bits as usize } else { 0 }
    }
}
