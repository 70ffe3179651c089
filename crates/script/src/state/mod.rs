//! Script state: the tables that `shared`, each `self` and each script's timers lead to.

mod audit;
mod decode;
mod drawing;
mod encode;
mod saved;
mod walk;

pub(crate) use self::audit::Audit;
pub(crate) use self::drawing::Lock;

/// The kinds of value in a snapshot.
mod tag {
    pub(super) const NIL: u8 = 0;
    pub(super) const FALSE: u8 = 1;
    pub(super) const TRUE: u8 = 2;
    pub(super) const NUMBER: u8 = 3;
    pub(super) const VECTOR: u8 = 4;
    pub(super) const TEXT: u8 = 5;
    pub(super) const ENTITY: u8 = 6;
    pub(super) const COMPONENT: u8 = 7;
    /// Followed by its contents.
    pub(super) const TABLE: u8 = 8;
    /// One that lies deep. Its contents follow those of the field that leads to it.
    pub(super) const LATER_TABLE: u8 = 9;
    /// One that has been met, by its number: `shared`, each `self`, then the rest in order.
    pub(super) const SAME_TABLE: u8 = 10;
    pub(super) const CONSTANT: u8 = 11;
}

const SNAPSHOT_VERSION: u8 = 1;

/// How deep a snapshot nests tables. A chain of them can be of any length.
const NESTING: usize = 16;
