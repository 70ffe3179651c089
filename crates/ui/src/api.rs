//! The script library `ui`.

use wigeon_assets::Handle;
use wigeon_core::input::Input;
use wigeon_core::math::Rect;
use wigeon_core::{Entity, Result};
use wigeon_scene::api::{Api, Host};

use crate::{Theme, Ui, events};

/// Adds the library `ui` and the widgets' events. Hosts must lend the [`Ui`] and the [`Input`].
pub fn register_api(api: &mut Api) {
    events::declare(api);
    api.library("ui", "Menus and widgets. What they show and hold is in their components.")
        .function(
            "ui.focus(widget)",
            "Gives it the focus of its menu, as this step ends. With none, a text field outside any menu loses it.",
            |host: &mut Host, widget: Option<Entity>| {
                let (world, ui) = host.world_and_mut::<Ui>()?;
                ui.set_focus(world, widget)
            },
        )
        .function("ui.focused()", "The widget that has the focus.", |host: &mut Host| host.get::<Ui>().map(Ui::focus))
        .function("ui.menu()", "The open menu that has the keys.", |host: &mut Host| host.get::<Ui>().map(Ui::top_menu))
        .function("ui.under_pointer()", "The widget that a click would go to, and not to the game.", |host: &mut Host| {
            host.get::<Ui>().map(Ui::under_pointer)
        })
        .function(
            "ui.rect(widget)",
            "Where it was laid out in the latest step, in logical pixels, unless it is hidden.",
            |host: &mut Host, widget: Entity| -> Result<Option<Rect>> {
                let (rect, scale) = (host.get::<Ui>()?.rect(widget), host.get::<Input>()?.scale());
                Ok(rect.map(|rect| Rect { min: rect.min / scale, max: rect.max / scale }))
            },
        )
        .function(
            "ui.listen(on)",
            "Sends the next press of any key or button to `on_key`, and nowhere else: for rebinding. `false` ends the wait.",
            |host: &mut Host, on: Option<bool>| host.get_mut::<Ui>().map(|ui| ui.listen(on.unwrap_or(true))),
        )
        .function(
            "ui.set_theme(theme)",
            "Changes the theme. With none, it is the engine's own.",
            |host: &mut Host, theme: Option<Handle<Theme>>| host.get_mut::<Ui>().map(|ui| ui.set_theme(theme.unwrap_or_default())),
        );
}
