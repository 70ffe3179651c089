//! Paths, packs, the virtual file system and asset handles for the Wigeon game engine.
