//! When and where particles are born. The renderer's tests show how they fly.

mod curves;
mod emitting;
mod stage;
