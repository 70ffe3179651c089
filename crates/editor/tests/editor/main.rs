//! The editor, driven by its labels.

mod assets;
mod clipboard;
mod hierarchy;
mod inspector;
mod looks;
mod prefabs;
mod preview;
mod safety;
mod shell;
mod support;
