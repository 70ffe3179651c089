//! Tests that run the real `wigeon` program.

#[cfg(unix)]
mod allocations;
mod check;
mod content;
mod cook;
mod corpus;
mod editor;
mod endure;
mod examples;
mod fmt;
mod inspect;
mod installed;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod maps;
mod merge;
mod models;
mod mods;
mod multiplayer;
mod new;
mod pak;
mod particles;
mod play_tests;
mod released;
mod reloading;
mod run;
mod rust_games;
mod sandbox;
mod ship;
mod sprite_materials;
#[cfg(unix)]
mod steady;
mod templates;
mod tiled_pictures;
mod tour;
mod watched;
