//! The widgets. An entity is at most one of them, and those below it are laid out inside it.

use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::math::Rect;
use wigeon_core::{Color, Entity, Reflect};
use wigeon_text::{Span, Values};

use crate::Edges;

/// A page that fills the window. It is open while its entity is enabled, and the one opened last has the keys.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Menu {
    /// Whether it covers what lies behind it, so that the pointer reaches none of that. Default: on.
    pub modal: bool,
    /// Its widget that has the focus, or last had it. Default: the first.
    pub focus: Entity,
    /// One of the theme's styles. Default: none.
    pub style: String,
}

impl Default for Menu {
    fn default() -> Self {
        Self { modal: true, focus: Entity::NONE, style: String::new() }
    }
}

/// A box behind its children.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Panel {
    /// One of the theme's styles. Default: none.
    pub style: String,
}

/// A column or row that scrolls, and shows nothing past its edges.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct ScrollList {
    /// How far it has scrolled, in units. Any more than it can go shows the end.
    #[reflect(range = 0.0..)]
    pub offset: f32,
    /// One of the theme's styles. Default: none.
    pub style: String,
}

/// Words, which wrap to the room that they get.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Label {
    /// What it says, unless it has a `key`.
    pub text: String,
    /// A key of the string tables. Default: none.
    pub key: String,
    /// What to put in place of each `{name}`. A value is never markup.
    pub values: Values,
    /// Whether tags such as `[b]` are obeyed. Default: off.
    pub markup: bool,
    /// More words, after those, each in a style of its own.
    pub spans: Vec<Span>,
    /// One of the theme's styles, such as `title`, `heading`, `caption` or `outlined`. Default: none.
    pub style: String,
}

/// A picture, by default a unit for each of its pixels.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Image {
    /// Default: none, a plain box.
    pub texture: Handle<Texture>,
    /// The part of the picture to show, from its top left corner. Default: all of it.
    #[reflect(unit = "px")]
    pub region: Option<Rect>,
    /// Makes it a nine-slice, whose corners keep their size: one number, `[across, down]` or `[left, top, right, bottom]`.
    #[reflect(unit = "px")]
    pub border: Edges,
    /// Multiplies the picture. Default: white.
    pub color: Color,
    /// Whether it fills its box, even out of shape. A nine-slice always does. Default: off.
    pub stretch: bool,
}

impl Default for Image {
    fn default() -> Self {
        let (texture, region, border) = Default::default();
        Self { texture, region, border, color: Color::WHITE, stretch: false }
    }
}

/// A bar that is partly full.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct ProgressBar {
    /// A caption, unless it has a `key`. Default: none.
    pub text: String,
    /// The caption's key in the string tables. Default: none.
    pub key: String,
    /// From 0 to `max`.
    pub value: f32,
    /// Default: 1.
    pub max: f32,
    /// One of the theme's styles. Default: none.
    pub style: String,
}

impl Default for ProgressBar {
    fn default() -> Self {
        let (text, key, style) = Default::default();
        Self { text, key, value: 0.0, max: 1.0, style }
    }
}

/// Sends `on_click` when it is pressed.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Button {
    /// What it says, unless it has a `key`.
    pub text: String,
    /// A key of the string tables. Default: none.
    pub key: String,
    /// Words at its right end, such as the key that it rebinds. Default: none.
    pub detail: String,
    /// Whether it is greyed out, and cannot be used.
    pub disabled: bool,
    /// One of the theme's styles, such as `primary`, `danger` or `quiet`. Default: none.
    pub style: String,
}

/// A switch.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Toggle {
    /// A caption, unless it has a `key`. Default: none.
    pub text: String,
    /// The caption's key in the string tables. Default: none.
    pub key: String,
    /// Whether it is on.
    pub value: bool,
    /// Whether it is greyed out, and cannot be used.
    pub disabled: bool,
    /// One of the theme's styles. Default: none.
    pub style: String,
}

/// Chooses a number.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Slider {
    /// A caption, unless it has a `key`. Default: none.
    pub text: String,
    /// The caption's key in the string tables. Default: none.
    pub key: String,
    /// From `min` to `max`.
    pub value: f32,
    /// Default: 0.
    pub min: f32,
    /// Default: 1.
    pub max: f32,
    /// The player's values are this far apart. Default: 0, any value, and a key moves it by a twentieth.
    #[reflect(range = 0.0..)]
    pub step: f32,
    /// Whether the value is shown beside it, as a percentage if `max` is 1. Default: on.
    pub readout: bool,
    /// Whether it is greyed out, and cannot be used.
    pub disabled: bool,
    /// One of the theme's styles. Default: none.
    pub style: String,
}

impl Default for Slider {
    fn default() -> Self {
        let (text, key, style) = Default::default();
        Self { text, key, value: 0.0, min: 0.0, max: 1.0, step: 0.0, readout: true, disabled: false, style }
    }
}

impl Slider {
    /// The allowed value that is nearest to `value`.
    pub(crate) fn nearest(&self, value: f32) -> f32 {
        let (min, step) = (f64::from(self.min), f64::from(self.step));
        let stepped =
            if step > 0.0 { min + ((f64::from(value) - min) / step).round() * step } else { value.into() };
        // Seven steps of 0.1 are 0.7, not 0.70000005.
        let stepped = ((stepped * 1e5).round() / 1e5) as f32;
        // The end is allowed even if it lies between two steps.
        let is_end_nearer = self.max - value < (stepped - value).abs();
        let allowed = if is_end_nearer { self.max } else { stepped.min(self.max) };
        allowed.max(self.min)
    }

    /// Where a key takes it: to the next step in a `direction` of 1 or -1.
    pub(crate) fn nudged(&self, direction: f32) -> f32 {
        if self.step > 0.0 {
            let steps = (self.value - self.min) / self.step * direction;
            // A value that rounding left just short of a step is on it.
            self.min + ((steps + 0.01).floor() + 1.0) * direction * self.step
        } else {
            self.value + (self.max - self.min) / 20.0 * direction
        }
    }

    pub(crate) fn readout_text(&self) -> String {
        match self.readout {
            false => String::new(),
            true if self.max == 1.0 => format!("{:.0}%", self.value * 100.0),
            true if self.step.fract() == 0.0 && (self.step > 0.0 || self.max - self.min > 10.0) => {
                format!("{:.0}", self.value)
            }
            true if (self.step * 10.0).fract() == 0.0 => format!("{:.1}", self.value),
            true => format!("{:.2}", self.value),
        }
    }
}

/// One line of text for the player to type. A gamepad gets a keyboard on the screen.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct TextField {
    /// A caption, unless it has a `key`. Default: none.
    pub text: String,
    /// The caption's key in the string tables. Default: none.
    pub key: String,
    /// What has been typed. It is never markup.
    pub value: String,
    /// Shown faintly while it is empty, unless there is a `hint_key`. Default: none.
    pub hint: String,
    /// The hint's key in the string tables. Default: none.
    pub hint_key: String,
    /// The most characters that can be typed. A letter with its accents is one. Default: 256.
    #[reflect(range = 1..=10000)]
    pub max_length: u32,
    /// Whether it is greyed out, and cannot be used.
    pub disabled: bool,
    /// One of the theme's styles. Default: none.
    pub style: String,
}

impl Default for TextField {
    fn default() -> Self {
        let (text, key, value, hint, hint_key, style) = Default::default();
        Self { text, key, value, hint, hint_key, max_length: 256, disabled: false, style }
    }
}

/// Chooses one of a list, which drops down.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Dropdown {
    /// A caption, unless it has a `key`. Default: none.
    pub text: String,
    /// The caption's key in the string tables. Default: none.
    pub key: String,
    /// What can be chosen.
    pub options: Vec<String>,
    /// Whether the options are keys of the string tables. Default: off.
    pub options_are_keys: bool,
    /// The option that is chosen, counted from 0.
    pub value: u32,
    /// Whether it is greyed out, and cannot be used.
    pub disabled: bool,
    /// One of the theme's styles. Default: none.
    pub style: String,
}
