//! Tests of the cook and of the engine's processors.

mod basics;
mod fonts;
mod support;
