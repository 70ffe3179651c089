//! Tests of `App` and the frame order.

mod frames;
mod replays;
mod saves;
mod support;
