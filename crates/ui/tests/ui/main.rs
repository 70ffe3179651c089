//! Widgets, driven by input events and judged by their components, events and drawings.

mod costs;
mod fields;
mod keys;
mod layout;
mod lists;
mod looks;
mod pointer;
mod probing;
mod random;
mod support;
