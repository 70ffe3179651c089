//! Tests of `App` and the frame order.

mod animation;
mod frames;
mod loading;
mod replays;
mod saves;
mod support;
