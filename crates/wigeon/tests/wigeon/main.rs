//! Tests of `App` and the frame order.

mod animation;
mod frames;
mod loading;
mod net;
mod replays;
mod saves;
mod support;
