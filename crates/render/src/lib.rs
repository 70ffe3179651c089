//! Draws a world through its cameras: lit models, and sprites, shapes and text as components or immediate calls.
//!
//! Goals, in order:
//!
//! 1. **The right picture.** Everything shares one order (layer, depth, age), no texture bleeds into
//!    another, and every back end gives the same pixels.
//! 2. **A frame pays for what changed.** Quads, their order, and models' poses stay on the GPU.
//! 3. **Content cannot stop the game.** What is missing is drawn as a placeholder, a broken shader
//!    leaves the last good one in use, and uploads are spread over frames.
//!
//! Mount [`engine_pack`], [`register`] the components, and call [`Renderer::draw`] in each frame.

mod camera;
mod canvas;
mod components;
mod effects;
mod engine_pack;
mod follow;
mod framing;
mod images;
mod lens;
mod light;
mod light2d;
mod lighting;
mod materials;
mod meshes;
mod paint;
mod particles;
mod pass;
mod picture;
mod pipelines;
mod post;
mod quads;
mod recipes;
mod renderer;
mod reports;
mod resources;
mod shot;
mod spatial;
mod sprite;
mod stream;
mod targets;
mod text;
mod tiles;
mod timing;
mod ui;

pub use camera::{Camera, Projection, View};
pub use canvas::{Canvas, Pen};
pub use components::{Circle, Line, Rectangle};
pub use effects::{AntiAliasing, PostProcess, RenderTarget, ToneMapping};
pub use engine_pack::engine_pack;
pub use follow::{Billboard, Parallax, YSort};
pub use light::{Environment, Light, LightKind};
pub use light2d::{Light2d, Light2dKind, Lighting2d, Occluder2d, OccluderShape};
pub use meshes::{DrawOrder, KeyField};
pub use renderer::{FrameStats, Renderer};
pub use sprite::Sprite;
pub use text::Text;
pub use tiles::show_animated_tiles;
pub use timing::PassStats;
pub use wigeon_text::Align;

/// Makes the renderer's components known by name, to scene files and scripts.
pub fn register(world: &mut wigeon_scene::World) {
    world.register::<Camera>().register::<Sprite>().register::<Text>();
    world.register::<wigeon_model::Model>().register::<Light>().register::<Environment>();
    world.register::<PostProcess>().register::<RenderTarget>();
    world.register::<Line>().register::<Circle>().register::<Rectangle>();
    world.register::<YSort>().register::<Parallax>().register::<Billboard>();
    world.register::<Light2d>().register::<Occluder2d>().register::<Lighting2d>();
}
