//! Tests of `wigeon-core`.

mod data;
mod files;
mod math;
mod reflect;
