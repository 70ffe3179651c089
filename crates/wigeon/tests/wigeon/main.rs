//! Tests of `App` and the frame order.

mod frames;
mod loading;
mod replays;
mod saves;
mod support;
