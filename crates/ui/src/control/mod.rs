//! What input does to widgets. It writes to their components and to the state, never to the tree.

mod editing;
mod field;
mod focus;
mod keys;
mod pointer;
mod popup;

use wigeon_assets::Assets;
use wigeon_core::Entity;
use wigeon_core::input::{Device, Input, InputEvent, Key, PlatformRequest};
use wigeon_core::reflect::{NoLinks, to_value};
use wigeon_scene::World;
use wigeon_text::Locale;

use self::keys::Modifiers;
use crate::state::Popup;
use crate::tree::{Id, Kind, Sources, Tree};
use crate::{Happening, ScrollList, Slider, Toggle, Ui, UiEvent, UiState};

pub(crate) use self::pointer::NOTCH;

/// A [`Ui`] and its world, during a step.
pub(crate) struct Control<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) tree: &'a mut Tree,
    assets: &'a Assets,
    locale: &'a Locale,
    state: &'a mut UiState,
    events: &'a mut Vec<UiEvent>,
    requests: &'a mut Vec<PlatformRequest>,
}

impl<'a> Control<'a> {
    pub(crate) fn new(ui: &'a mut Ui, world: &'a mut World, assets: &'a Assets, locale: &'a Locale) -> Self {
        let Ui { state, tree, events, requests } = ui;
        Self { world, tree, assets, locale, state, events, requests }
    }

    /// Lets the tree follow what has been written.
    pub(crate) fn sync(&mut self) {
        let sources = Sources { world: self.world, assets: self.assets, locale: self.locale };
        self.tree.sync(sources, self.state, self.state.window.unwrap_or_default());
    }

    /// Takes the step's events one at a time, so that a click, typing and a backspace keep their order.
    pub(crate) fn take_input(&mut self, input: &mut Input, seconds: f32) {
        let hands = &mut self.state.hands;
        hands.clicks.seconds_left = (hands.clicks.seconds_left - seconds).max(0.0);
        if self.tree.roots.is_empty() {
            hands.pointer = input.pointer_inside().then(|| input.pointer());
            return;
        }
        self.repeat(input, seconds);
        let mut modifiers = Modifiers::before(input);
        for index in 0..input.events().len() {
            let event = input.events()[index].clone();
            modifiers.follow(&event);
            self.take_event(event, modifiers, input);
            self.sync();
            self.settle();
        }
        self.take_gamepads(input);
    }

    fn take_event(&mut self, event: InputEvent, modifiers: Modifiers, input: &mut Input) {
        match event {
            InputEvent::Down(key) | InputEvent::Repeat(key) | InputEvent::Up(key)
                if key.device() == Device::Gamepad => {}
            InputEvent::Down(key) if self.state.hands.is_listening => self.hear(key, input),
            InputEvent::Down(key) if key.device() == Device::Mouse => self.press_mouse(key, modifiers, input),
            InputEvent::Up(Key::MouseLeft) => self.release_mouse(),
            InputEvent::Down(key) => self.press_key(key, modifiers, input),
            InputEvent::Repeat(key) => _ = self.edit_by_key(key, modifiers, false),
            InputEvent::Action { name, strength, .. } if strength >= 0.5 => self.take_action(&name),
            InputEvent::Pointer(place) if place.is_finite() => self.move_pointer(place),
            InputEvent::PointerLeft => self.state.hands.pointer = None,
            InputEvent::Wheel(notches) if notches.is_finite() => self.turn_wheel(notches, input),
            InputEvent::Text(text) if self.field().is_some() => {
                input.consume_text();
                if !modifiers.is_shortcut() {
                    self.type_text(&text);
                }
            }
            InputEvent::Paste(text) => self.type_text(&text),
            InputEvent::Compose { text, caret } => self.compose(text, caret as usize),
            InputEvent::FocusLost => {
                (self.state.hands.grab, self.state.hands.held) = (None, None);
                self.compose(String::new(), 0);
            }
            _ => {}
        }
    }

    fn hear(&mut self, key: Key, input: &mut Input) {
        input.consume(key);
        input.consume_text();
        self.state.hands.is_listening = false;
        let attention = &self.state.attention;
        let widget = Some(attention.focus).filter(|it| !it.is_none()).or(attention.menus.last().copied());
        widget.into_iter().for_each(|widget| self.tell(widget, Happening::Key(key)));
    }

    fn tell(&mut self, widget: Entity, what: Happening) {
        self.events.push(UiEvent { widget, what });
    }

    fn focus(&self) -> Option<Id> {
        self.tree.id(self.state.attention.focus)
    }

    /// Does what a click or the accepting key does to a widget.
    fn activate(&mut self, id: Id) {
        let (entity, options) = (self.tree[id].entity, self.tree[id].values.len());
        match self.tree[id].kind {
            Kind::Button => self.tell(entity, Happening::Click),
            Kind::Toggle { on } => {
                self.world.get_mut::<Toggle>(entity).into_iter().for_each(|mut toggle| toggle.value = !on);
                self.tell(entity, Happening::Change((!on).into()));
            }
            Kind::Dropdown { chosen } if options > 0 => {
                self.open_popup(Popup { cursor: chosen.min(options - 1), ..Popup::default() })
            }
            _ => {}
        }
    }

    fn slide(&mut self, entity: Entity, to: impl FnOnce(&Slider) -> f32) {
        let Some(mut slider) = self.world.get_mut::<Slider>(entity) else { return };
        let value = slider.nearest(to(&slider));
        if value != slider.value {
            slider.value = value;
            self.tell(entity, Happening::Change(to_value(&value, &NoLinks)));
        }
    }

    /// Scrolls a list to `pixels`, or as near as it goes, and returns whether that moved it.
    fn scroll(&mut self, list: Id, pixels: f32) -> bool {
        let (node, unit) = (&self.tree[list], self.tree.unit);
        let pixels = pixels.round().min(node.reach).max(0.0);
        let is_moved = pixels != node.scrolled(unit);
        if is_moved {
            self.world
                .get_mut::<ScrollList>(node.entity)
                .into_iter()
                .for_each(|mut list| list.offset = pixels / unit);
            self.sync();
        }
        is_moved
    }

    fn scroll_by(&mut self, list: Id, pixels: f32) -> bool {
        self.scroll(list, self.tree[list].scrolled(self.tree.unit) + pixels)
    }
}
