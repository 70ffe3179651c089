//! A menu made of entities, and what the player does to it.

use wigeon::prelude::*;
use wigeon::ui::{Button, Happening, Label, Menu, Slider};

pub(crate) fn register(app: &mut App) {
    app.on_start(start).on_step(react);
}

fn start(tick: &mut Tick) -> wigeon::Result {
    tick.world.spawn((Camera { clear_color: Color::hex(0x24708a), ..Camera::orthographic(10.0) },));
    let world = &mut *tick.world;
    let menu = world.spawn((Menu::default(),));
    let widgets = [
        world.spawn((Label { text: "The pond".into(), style: "title".into(), ..Label::default() },)),
        world.spawn((Slider { text: "Daylight".into(), value: 0.5, ..Slider::default() },)),
        world.spawn((Button { text: "Quit".into(), ..Button::default() },)),
    ];
    widgets.into_iter().try_for_each(|widget| world.set_parent_keeping_local(widget, Some(menu)))
}

fn react(tick: &mut Tick) {
    let mut is_done = false;
    for event in tick.ui.events() {
        match &event.what {
            Happening::Click | Happening::Cancel => is_done = true,
            Happening::Change(value) => {
                let daylight = value.as_f64().unwrap_or_default() as f32;
                for mut camera in tick.world.query::<&mut Camera>() {
                    camera.clear_color = Color::BLACK.lerp(Color::hex(0x379fb3), daylight);
                }
            }
            _ => {}
        }
    }
    if is_done {
        tick.quit();
    }
}
