//! A world's menus and widgets, from the outside.

use wigeon_assets::kinds::UiSettings;
use wigeon_assets::{Assets, Handle};
use wigeon_core::input::{Input, PlatformRequest};
use wigeon_core::math::{Rect, Vec2, Vec3};
use wigeon_core::{Entity, Error, Result};
use wigeon_scene::World;
use wigeon_text::Locale;

use crate::control::Control;
use crate::state::Window;
use crate::tree::{Sources, Tree};
use crate::{Drawings, Happening, Menu, TextField, Theme, UiEvent, UiState};

/// The work that a [`Ui`] has done since it was made. None of it grows while nothing changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UiStats {
    /// Widgets whose components were read.
    pub reads: u64,
    /// Texts that were shaped.
    pub shapings: u64,
    /// Trees of widgets that were laid out.
    pub layouts: u64,
    /// Widgets that were painted.
    pub paints: u64,
}

/// Runs the widgets of one world.
///
/// A step is [`begin_step`](Self::begin_step), the game, and [`end_step`](Self::end_step). A frame is
/// [`paint`](Self::paint), and then drawing the [`drawings`](Self::drawings).
#[derive(Default)]
pub struct Ui {
    pub(crate) state: UiState,
    pub(crate) tree: Tree,
    pub(crate) events: Vec<UiEvent>,
    pub(crate) requests: Vec<PlatformRequest>,
}

impl Ui {
    /// Takes the project's settings, and its theme.
    #[doc(hidden)]
    pub fn configure(&mut self, settings: &UiSettings, assets: &Assets) {
        self.state.settings = settings.clone();
        self.state.theme = settings.theme.as_ref().map(|path| assets.request(path)).unwrap_or_default();
    }

    /// Lets the widgets take this step's input, and consumes what they use. `seconds` is real time, so
    /// they work in a pause. `to_screen` gives the pixel at which a point of the world is seen.
    #[doc(hidden)]
    pub fn begin_step(
        &mut self,
        world: &mut World,
        assets: &Assets,
        locale: &Locale,
        input: &mut Input,
        seconds: f32,
        to_screen: impl Fn(&World, Vec3) -> Option<Vec2>,
    ) {
        self.events.clear();
        self.state.window = Some(Window { size: input.window_size(), scale: input.scale() });
        let mut control = Control::new(self, world, assets, locale);
        control.sync();
        control.tree.follow_pins(control.world, to_screen);
        control.settle();
        control.take_input(input, seconds);
    }

    /// Follows what the game has changed, and gives what the widgets ask of the platform.
    #[doc(hidden)]
    pub fn end_step(
        &mut self,
        world: &mut World,
        assets: &Assets,
        locale: &Locale,
        seconds: f32,
    ) -> impl Iterator<Item = PlatformRequest> {
        let mut control = Control::new(self, world, assets, locale);
        control.sync();
        control.settle();
        control.place_text_input();
        self.tree.animate(seconds);
        self.requests.drain(..)
    }

    /// Brings the layout up to date between steps. Before the first step, the window is taken to have
    /// this `size` and `scale`.
    #[doc(hidden)]
    pub fn lay_out(&mut self, world: &World, assets: &Assets, locale: &Locale, size: Vec2, scale: f32) {
        let window = self.state.window.unwrap_or(Window { size, scale });
        self.tree.sync(Sources { world, assets, locale }, &self.state, window);
    }

    /// Brings the drawings up to date with the layout. A game that nobody sees need never call it.
    #[doc(hidden)]
    pub fn paint(&mut self, assets: &Assets, locale: &Locale) {
        self.tree.paint(assets, locale);
    }

    /// What is to be drawn.
    #[doc(hidden)]
    pub fn drawings(&self) -> &Drawings {
        &self.tree.drawings
    }

    /// What the player did in this step, in order.
    pub fn events(&self) -> &[UiEvent] {
        &self.events
    }

    /// Whether the player pressed this button in this step.
    pub fn clicked(&self, button: Entity) -> bool {
        self.events.contains(&UiEvent { widget: button, what: Happening::Click })
    }

    /// The widget that has the focus.
    pub fn focus(&self) -> Option<Entity> {
        Some(self.state.attention.focus).filter(|focus| !focus.is_none())
    }

    /// Gives a widget the focus of its menu, as this step ends. With `None`, a text field outside any menu loses it.
    ///
    /// # Errors
    /// If it is in no menu, and is no text field.
    pub fn set_focus(&mut self, world: &mut World, widget: Option<Entity>) -> Result {
        let menu = std::iter::successors(widget, |&entity| world.parent(entity))
            .find(|&entity| world.has::<Menu>(entity));
        self.state.hands.loose_focus = Entity::NONE;
        let Some(widget) = widget else { return Ok(()) };
        if let Some(mut menu) = menu.and_then(|menu| world.get_mut::<Menu>(menu)) {
            menu.focus = widget;
        } else if world.has::<TextField>(widget) {
            self.state.hands.loose_focus = widget;
        } else {
            return Err(Error::new("outside a menu, only a text field can have the focus")
                .with_fix("put the widget under a `Menu`"));
        }
        Ok(())
    }

    /// The open menu that has the keys.
    pub fn top_menu(&self) -> Option<Entity> {
        self.state.attention.menus.last().copied()
    }

    /// The widget that a click would go to, and not to the game.
    pub fn under_pointer(&self) -> Option<Entity> {
        Some(self.state.hands.under_pointer).filter(|widget| !widget.is_none())
    }

    /// Where a widget was last laid out, unless it is hidden.
    pub fn rect(&self, widget: Entity) -> Option<Rect> {
        let id = self.tree.id(widget)?;
        self.tree.on_screen(id, self.tree[id].rect)
    }

    /// Sends the next press of any key or button as a [`Happening::Key`], and nowhere else: for
    /// rebinding. The wait also ends when the focus moves.
    pub fn listen(&mut self, on: bool) {
        self.state.hands.is_listening = on;
    }

    /// Changes the theme. An empty handle is the engine's own.
    pub fn set_theme(&mut self, theme: Handle<Theme>) {
        self.state.theme = theme;
    }

    /// Says whether the cursor is captured for mouse-look. It then points at no widget.
    #[doc(hidden)]
    pub fn set_pointer_captured(&mut self, captured: bool) {
        self.state.hands.pointer_is_captured = captured;
    }

    /// Whether the layout depends on the size of the texture whose handle has this index.
    #[doc(hidden)]
    pub fn is_sized_by(&self, texture: u32) -> bool {
        self.tree.shows_image(texture)
    }

    /// Counts of the work done so far.
    #[doc(hidden)]
    pub fn stats(&self) -> UiStats {
        self.tree.stats
    }

    /// What a snapshot must hold.
    #[doc(hidden)]
    pub fn state(&self) -> &UiState {
        &self.state
    }

    /// Goes on from a snapshot's state, in the world of that snapshot.
    #[doc(hidden)]
    pub fn restore(&mut self, state: UiState, world: &World, assets: &Assets, locale: &Locale) {
        self.state = state;
        self.events.clear();
        self.tree.forget();
        self.lay_out(world, assets, locale, Vec2::ONE, 1.0);
    }
}
