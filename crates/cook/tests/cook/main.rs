//! Tests of the cook and of the engine's processors.

mod basics;
mod cache;
mod fonts;
mod incremental;
mod isolation;
mod moving;
mod paths;
mod property;
mod settings;
mod sharing;
mod support;
mod watching;
