//! The window.

use wigeon_core::Result;
use wigeon_core::input::{CursorMode, Input, PlatformRequest};
use wigeon_core::math::Vec2;
use wigeon_scene::api::{Api, Host};

use super::screen;
use crate::wishes::Wishes;

pub(super) fn request(host: &mut Host, request: PlatformRequest) -> Result {
    host.get_mut::<Wishes>().map(|wishes| wishes.request(request))
}

pub(super) fn register(api: &mut Api) {
    api.library("window", "The window. Places on the screen are logical pixels from its top left corner.")
        .function("window.size()", "Its width and height.", |host: &mut Host| {
            screen(host).map(|(size, scale)| size / scale)
        })
        .function("window.focused()", "Whether it has the keyboard.", |host: &mut Host| {
            host.get::<Input>().map(Input::focused)
        })
        .function("window.set_title(title)", "Sets its title.", |host: &mut Host, title: String| {
            request(host, PlatformRequest::Title(title))
        })
        .function(
            "window.set_size(width, height)",
            "Resizes it.",
            |host: &mut Host, width: u32, height: u32| {
                request(host, PlatformRequest::Resize { width, height })
            },
        )
        .function("window.set_fullscreen(on)", "Fills the screen, or stops.", |host: &mut Host, on: bool| {
            request(host, PlatformRequest::Fullscreen(on))
        })
        .function(
            "window.set_cursor(mode)",
            "Shows, hides or confines the cursor, or captures it for mouse-look.",
            |host: &mut Host, mode: CursorMode| request(host, PlatformRequest::Cursor(mode)),
        )
        .function(
            "window.start_text_input(position, size)",
            "Lets an input method take the keyboard, for a text field with this top left corner and size.",
            |host: &mut Host, position: Vec2, size: Vec2| {
                let (_, scale) = screen(host)?;
                request(
                    host,
                    PlatformRequest::StartTextInput { position: position * scale, size: size * scale },
                )
            },
        )
        .function("window.stop_text_input()", "Takes the keyboard back.", |host: &mut Host| {
            request(host, PlatformRequest::StopTextInput)
        });
}
