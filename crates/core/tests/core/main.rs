//! Tests of `wigeon-core`.

mod bindings;
mod data;
mod files;
mod input;
mod math;
mod reflect;
mod scratch;
