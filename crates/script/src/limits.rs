//! What scripts may use. Each limit is far above real use, and is there to stop a mistake or a mod.

use std::time::Duration;

/// Operations in one callback: calls, returns and turns of loops. It counts work, not time, so a
/// script stops at the same point on every machine.
pub const WORK: i64 = 20_000_000;

/// The backstop for a callback whose operations are each slow, such as sorting a huge list for ever.
pub const TIME: Duration = Duration::from_secs(10);

/// Bytes held by all scripts together, garbage included. About half can be in use.
pub const MEMORY: usize = 512 << 20;

/// Bytes in one string or table.
pub const BLOCK: usize = 128 << 20;

/// Bytes in one source file.
pub const SOURCE: usize = 4 << 20;

/// Arguments in one call of an engine function.
pub const ARGUMENTS: usize = 10_000;

/// Tables inside tables, in what is handed to the engine.
pub const DEPTH: usize = 48;

/// The size of what is handed to the engine at once, at 32 bytes a value plus its text.
pub const DATA: usize = 128 << 20;

/// Entities in a world before scripts may spawn no more.
pub const ENTITIES: usize = 1_000_000;

/// Bytes of names, text and lists in a world before scripts may copy no more into it.
pub const WORLD_DATA: usize = 512 << 20;
