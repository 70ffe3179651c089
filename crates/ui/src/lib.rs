//! Game menus and widgets, as entities.
//!
//! Goals, in order:
//!
//! 1. **Menus replay.** They run in the fixed step on recorded input. What a widget holds is in its
//!    component, the rest is a [`UiState`], and all else here is a cache that those two rebuild.
//! 2. **Any device will do.** Whatever a mouse can do, a keyboard or a gamepad can.
//! 3. **A step pays for what changed.** Widgets that stand still are not read, shaped, laid out or painted.
//!
//! Components measure in units, which [`UiSettings`](wigeon_assets::kinds::UiSettings) turns into
//! pixels. All else is in physical pixels from the window's top left corner.

mod api;
mod control;
mod events;
mod layout;
mod lengths;
mod paint;
mod probe;
mod state;
mod style;
mod theme;
mod tree;
mod ui;
mod widgets;

pub use api::register_api;
pub use events::{Happening, UiEvent};
pub use layout::{AlignItems, Anchor, Flow, Justify, Layout, Pin};
pub use lengths::{Edges, Length};
pub use paint::{Drawing, Drawings, Mark, Tier};
pub use probe::Aim;
pub use state::UiState;
pub use style::{StateStyle, Style};
pub use theme::{Palette, Theme};
pub use ui::{Ui, UiStats};
pub use widgets::{
    Button, Dropdown, Image, Label, Menu, Panel, ProgressBar, ScrollList, Slider, TextField, Toggle,
};

/// Makes the widgets known by name, to scene files and scripts.
pub fn register(world: &mut wigeon_scene::World) {
    world.register::<Layout>().register::<Style>().register::<Pin>();
    world.register::<Menu>().register::<Panel>().register::<ScrollList>();
    world.register::<Label>().register::<Image>().register::<ProgressBar>();
    world.register::<Button>().register::<Toggle>().register::<Slider>();
    world.register::<TextField>().register::<Dropdown>();
}
