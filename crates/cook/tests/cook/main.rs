//! Tests of the cook and of the engine's processors.

mod basics;
mod cache;
mod data;
mod fonts;
mod importers;
mod incremental;
mod isolation;
mod moving;
mod own_assets;
mod paths;
mod property;
mod scripts;
mod settings;
mod sharing;
mod support;
mod watching;
