//! The editor, driven by its labels.

mod assets;
mod clipboard;
mod gizmos;
mod hierarchy;
mod inspector;
mod looks;
mod play;
mod prefabs;
mod preview;
mod safety;
mod shell;
mod support;
mod tiles;
mod viewport;
mod views;
