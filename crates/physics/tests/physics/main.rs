//! Every test in `shared/` runs in both dimensions, on scenes that lie in the XY plane.

#![expect(clippy::duplicate_mod, reason = "the same tests, with the types of each dimension")]

mod models;
mod three;
mod tiles;
mod two;
