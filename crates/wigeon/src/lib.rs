//! A 2D and 3D game engine for small teams.

mod logging;

pub use logging::init_logging;
