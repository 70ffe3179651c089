//! What menus remember from step to step, beside their components.

use wigeon_assets::Handle;
use wigeon_assets::kinds::UiSettings;
use wigeon_core::input::Key;
use wigeon_core::math::{Rect, Vec2};
use wigeon_core::{Entity, Reflect};

use crate::Theme;

/// All that a snapshot needs of a [`Ui`](crate::Ui).
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct UiState {
    pub(crate) settings: UiSettings,
    pub(crate) theme: Handle<Theme>,
    /// As it was recorded. Before the first step there is none.
    pub(crate) window: Option<Window>,
    pub(crate) attention: Attention,
    pub(crate) hands: Hands,
}

impl UiState {
    /// The part that belongs in a state hash. The rest is settings and input.
    pub fn outcome(&self) -> &dyn Reflect {
        &self.attention
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Window {
    pub(crate) size: Vec2,
    pub(crate) scale: f32,
}

/// Where the player is, as far as that shows.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Attention {
    /// The open ones, from the bottom to the top.
    pub(crate) menus: Vec<Entity>,
    pub(crate) focus: Entity,
    pub(crate) hover: Entity,
    pub(crate) pressed: Entity,
    /// In the text field that has the focus.
    pub(crate) caret: Caret,
    pub(crate) popup: Option<Popup>,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Caret {
    /// In bytes, as is `anchor`, the other end of the selection.
    pub(crate) at: usize,
    pub(crate) anchor: usize,
    /// The ems of text that have gone out at the left.
    pub(crate) scroll: f32,
    /// What an input method is putting together, and the byte of it that its own caret is at.
    pub(crate) preedit: String,
    pub(crate) preedit_at: usize,
}

/// The list of a drop-down or the keyboard of a text field, whichever has the focus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Popup {
    /// The option or key that is lit.
    pub(crate) cursor: usize,
    /// The rows that have gone out at the top.
    pub(crate) scroll: f32,
    pub(crate) capitals: bool,
}

/// What the player is in the middle of.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Hands {
    pub(crate) pointer: Option<Vec2>,
    /// Since a key was used, so that a mouse that lies still lights nothing.
    pub(crate) pointer_rests: bool,
    /// For mouse-look. It is then nowhere.
    pub(crate) pointer_is_captured: bool,
    /// The widget that would take a click.
    pub(crate) under_pointer: Entity,
    pub(crate) grab: Option<Grab>,
    pub(crate) clicks: Clicks,
    pub(crate) held: Option<Held>,
    /// A text field outside any menu that has the keyboard.
    pub(crate) loose_focus: Entity,
    /// The middle of the focus, for finding its nearest neighbour if it goes.
    pub(crate) focus_place: Vec2,
    /// Whether the next press goes to the game as an event, and not to the menu.
    pub(crate) is_listening: bool,
    /// Where the platform was last told that the caret is.
    pub(crate) text_input: Option<Rect>,
}

/// The mouse button, held since it went down on a widget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Grab {
    pub(crate) widget: Entity,
    pub(crate) kind: GrabKind,
    /// Where the pointer was, and how far the list had scrolled, when it began.
    pub(crate) from: Vec2,
    pub(crate) offset: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub(crate) enum GrabKind {
    /// A click, unless it moves far enough in a list to be a drag.
    #[default]
    Press,
    Knob,
    Selection,
    Content,
    Thumb,
    Popup,
}

/// Quick clicks in one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Clicks {
    pub(crate) count: u32,
    pub(crate) place: Vec2,
    pub(crate) seconds_left: f32,
}

/// The key that a menu used last, while it is down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Held {
    pub(crate) key: Key,
    pub(crate) seconds_to_repeat: f32,
}
