//! Draws a world: sprites, shapes and text, as components and as immediate calls, through cameras.
//!
//! Goals, in order:
//!
//! 1. **The right picture.** Everything shares one order (layer, depth, age), no texture bleeds into
//!    another, and every back end gives the same pixels.
//! 2. **A frame pays for what changed.** Quads and their order stay on the GPU.
//! 3. **Content cannot stop the game.** What is missing is drawn as a placeholder, a broken shader
//!    leaves the last good one in use, and uploads are spread over frames.
//!
//! Mount [`engine_pack`], [`register`] the components, and call [`Renderer::draw`] in each frame.

mod camera;
mod canvas;
mod components;
mod engine_pack;
mod follow;
mod images;
mod paint;
mod pass;
mod pipelines;
mod renderer;
mod reports;
mod stream;

pub use camera::{Camera, Projection, View};
pub use canvas::{Canvas, Pen};
pub use components::{Circle, Line, Rectangle, Sprite, Text};
pub use engine_pack::engine_pack;
pub use renderer::{FrameStats, Renderer};
pub use wigeon_text::Align;

/// Makes the renderer's components known by name, to scene files and scripts.
pub fn register(world: &mut wigeon_scene::World) {
    world.register::<Camera>().register::<Sprite>().register::<Text>();
    world.register::<Line>().register::<Circle>().register::<Rectangle>();
}
