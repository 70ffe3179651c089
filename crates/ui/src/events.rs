//! What the player did to a widget, for Rust and for scripts.

use wigeon_core::data::Value;
use wigeon_core::input::Key;
use wigeon_core::{Entity, Reflect};
use wigeon_scene::World;
use wigeon_scene::api::{Api, Events};

/// Something that the player did in this step. What a game does to its own widgets makes none.
#[derive(Clone, Debug, PartialEq)]
pub struct UiEvent {
    /// The widget that it was done to.
    pub widget: Entity,
    /// What it was.
    pub what: Happening,
}

/// The kinds of [`UiEvent`].
#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    /// A button was pressed.
    Click,
    /// A toggle, slider, text field or drop-down got this `value`.
    Change(Value),
    /// Enter was pressed in a text field with this text.
    Submit(String),
    /// The player wants to leave a menu, or a text field outside any.
    Cancel,
    /// The focus was moved here.
    Focus,
    /// The press that [`Ui::listen`](crate::Ui::listen) waited for came, while this had the focus.
    Key(Key),
}

/// Scripts tell events apart by type.
macro_rules! script_events {
    ($($(#[$docs:meta])* $name:ident $callback:literal { $($(#[$field_docs:meta])* $field:ident: $type:ty)? })*) => {
        $(
            $(#[$docs])*
            #[derive(Default, Reflect)]
            struct $name {
                /// The widget. Its scripts are told, and then those of each entity above it.
                widget: Entity,
                /// That entity's name.
                name: String,
                $($(#[$field_docs])* $field: $type,)?
            }
        )*

        pub(crate) fn declare(api: &mut Api) {
            $(api.event::<$name>($callback);)*
        }
    };
}

script_events! {
    /// The player pressed a button.
    UiClick "on_click" {}
    /// The player changed a toggle, slider, text field or drop-down.
    UiChange "on_change" {
        /// The widget's new `value`.
        value: Value
    }
    /// The player pressed Enter in a text field.
    UiSubmit "on_submit" {
        /// What the field holds.
        value: String
    }
    /// The player wants to leave a menu, which is the widget here, or a text field outside any.
    UiCancel "on_cancel" {}
    /// The player moved the focus to a widget.
    UiFocus "on_focus" {}
    /// The press that `ui.listen` waited for came, while the widget had the focus.
    UiKey "on_key" {
        /// What was pressed.
        key: Key
    }
}

impl UiEvent {
    /// Sends it to the scripts of its widget and of each entity above that.
    #[doc(hidden)]
    pub fn send(&self, world: &World, events: &mut Events) {
        let widget = self.widget;
        for to in std::iter::successors(Some(widget), |&entity| world.parent(entity)) {
            let name = world.name(widget).unwrap_or_default().to_owned();
            match self.what.clone() {
                Happening::Click => events.send(to, UiClick { widget, name }),
                Happening::Change(value) => events.send(to, UiChange { widget, name, value }),
                Happening::Submit(value) => events.send(to, UiSubmit { widget, name, value }),
                Happening::Cancel => events.send(to, UiCancel { widget, name }),
                Happening::Focus => events.send(to, UiFocus { widget, name }),
                Happening::Key(key) => events.send(to, UiKey { widget, name, key }),
            }
        }
    }
}
