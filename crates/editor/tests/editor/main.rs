//! The editor, driven by its labels.

mod assets;
mod clipboard;
mod endure;
mod gizmos;
mod hierarchy;
mod inspector;
mod looks;
mod monkey;
mod play;
mod prefabs;
mod preview;
mod safety;
mod shell;
mod support;
mod tiles;
mod viewport;
mod views;
