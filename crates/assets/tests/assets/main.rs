//! Tests of paths, packs, the virtual file system and the store.

mod background;
mod folders;
mod handles;
mod hostile_packs;
mod kinds;
mod layout;
mod mounting;
mod packs;
mod patches;
mod paths;
mod reloading;
mod support;
