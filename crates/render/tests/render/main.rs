//! The renderer, judged by its pictures. Each test that draws runs on Vulkan and on OpenGL.
//!
//! Set `WIGEON_TEST_PICTURES` to a folder to have every picture saved there.

mod arranging;
mod batching;
mod cameras;
#[path = "../../../scene/tests/scene/counting.rs"]
mod counting;
mod lights2d;
#[path = "../../../text/tests/text/made_font.rs"]
mod made_font;
mod order;
mod particles;
mod primitives;
mod reloading;
mod solid;
mod sprite_materials;
mod sprites;
mod studio;
mod text;
mod textures;
mod tiles;
