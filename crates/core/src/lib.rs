//! What every other part of Wigeon stands on: maths, input state, data files and reflection.
//!
//! Goals, in order:
//!
//! 1. The same inputs give the same bits on every machine.
//! 2. Bad data is an [`Error`] that names the file, the place, the cause and the fix.
//! 3. One description of a type, [`reflect::Reflect`], serves files, tools, scripts and snapshots.

// Lets the derive name this crate from inside it.
extern crate self as wigeon_core;

mod blend;
mod color;
pub mod data;
mod entity;
mod error;
pub mod fs;
pub mod input;
pub mod math;
pub mod reflect;
mod scratch;
pub mod varint;

pub use blend::Blend;
pub use color::Color;
pub use entity::Entity;
pub use error::{Error, Errors, Place, Result, suggest};
pub use reflect::Reflect;
pub use scratch::{Buffer, Scratch};
