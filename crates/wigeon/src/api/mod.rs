//! The script functions that need an application around them. Each subject adds its own besides.
//!
//! Scripts measure the screen in logical pixels from its top left corner, so that a layout looks the
//! same on any display.

mod camera;
mod camera_rigs;
mod draw;
mod game;
mod input;
mod text;
mod window;

use wigeon_core::Result;
use wigeon_core::input::Input;
use wigeon_core::math::Vec2;
use wigeon_scene::api::{Api, Host};

pub(crate) use self::game::change_scene;
pub(crate) use self::input::{Control, control};
use crate::screen::Viewing;

pub(crate) fn register(api: &mut Api) {
    input::register(api);
    window::register(api);
    game::register(api);
    camera::register(api);
    camera_rigs::register(api);
    draw::register(api);
    text::register(api);
}

/// The screen's size in physical pixels, and its scale: those of the frame when drawing, and the
/// recorded ones in a step.
fn screen(host: &Host) -> Result<(Vec2, f32)> {
    match host.find::<Viewing>() {
        Some(viewing) => Ok((viewing.size.as_vec2(), viewing.scale)),
        None => host.get::<Input>().map(|input| (input.window_size(), input.scale())),
    }
}
