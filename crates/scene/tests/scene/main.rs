//! Tests of the world and of scene files.

mod allocations;
mod changes;
mod check;
mod clipboard;
mod comments;
mod cooked;
mod counting;
mod edits;
mod files;
mod hierarchy;
mod history;
mod merge;
mod poses;
mod prefab_edits;
mod prefabs;
mod random_edits;
mod running;
mod several;
mod snapshots;
mod support;
mod world;
