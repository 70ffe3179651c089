//! Tests of the world and of scene files.

mod changes;
mod hierarchy;
mod poses;
mod snapshots;
mod world;
