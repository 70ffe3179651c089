//! How large a scene may be. Past these it is refused before the work is done.

/// The largest scene file, in bytes.
pub const MAX_FILE_BYTES: usize = 512 << 20;

/// The longest id, in bytes.
pub const MAX_ID_BYTES: usize = 4096;

/// How deep prefabs may be placed in prefabs.
pub const MAX_PREFAB_DEPTH: usize = 256;

/// The most entities in a scene, with its prefabs expanded.
pub const MAX_ENTITIES: u64 = 2_000_000;

/// The most components and overrides in a scene, with its prefabs expanded.
pub const MAX_COMPONENTS: u64 = 16_000_000;

/// The most bytes of ids and names in a scene, with its prefabs expanded.
pub const MAX_LABEL_BYTES: u64 = 256 << 20;

/// The most bytes of component data in a scene, with its prefabs expanded.
pub const MAX_DATA_BYTES: usize = 256 << 20;

/// The most bytes of scene files that a game expands again, because a mod has replaced a prefab.
pub const MAX_MODDED_BYTES: u64 = 32 << 20;

/// The most findings that are listed for one scene file. The worst come first, and the rest are counted.
pub const MAX_FINDINGS: usize = 1000;
