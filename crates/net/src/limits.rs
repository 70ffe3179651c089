//! How much a peer can send, and make the other side keep.

/// The bytes of a UDP datagram, which no path has to split.
pub const DATAGRAM: usize = 1200;

/// What is left of a datagram once it is encrypted.
pub const PAYLOAD: usize = DATAGRAM - 25;

/// The datagrams that a client may send for each of the server's steps.
pub const DATAGRAMS_PER_STEP: u32 = 32;

/// The calls that a client may make for each of the server's steps.
pub const CALLS_PER_STEP: u32 = 8;

/// For how many steps a client can save up those allowances.
pub const BURST_STEPS: u32 = 64;

/// The bytes of a reliable call's arguments.
pub const CALL: usize = 64 << 10;

/// The bytes of calls that a client may send for each of the server's steps. It is well under what a link
/// carries, so a game that passes one player's calls on cannot make the others fall behind.
pub const CALL_BYTES_PER_STEP: usize = 2 << 10;

/// How many of those bytes a client can save up.
pub const CALL_BYTES_SAVED: usize = 8 * CALL;

/// The bytes of an unreliable call's arguments.
pub const UNRELIABLE_CALL: usize = 1000;

/// The bytes of all that an owner has written and the server has yet to confirm.
pub const WRITES: usize = 900;

/// The bytes of one entity's replicated state.
pub const ENTITY: usize = 4 << 20;

/// The bytes that may wait to be sent to one peer. One that falls further behind is dropped.
pub const BACKLOG: usize = 32 << 20;

/// How deeply tables may nest in a value.
pub const DEPTH: usize = 32;

/// The networked entities of a server.
pub const ENTITIES: usize = 1 << 16;

/// The different sets of replicated fields in one session.
pub const FORMS: usize = 4096;
