//! Tests of scripts, on a world with real scenes and assets.

mod callbacks;
mod components;
mod coroutines;
mod descriptions;
mod fields;
mod modules;
mod reloading;
mod safety;
mod saving;
mod snapshots;
mod support;
mod timers;
