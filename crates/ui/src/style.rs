//! How a widget looks: styles, which say only what they change, and the looks that they add up to.

use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::{Color, Reflect};
use wigeon_text::{Align, Font};

use crate::Edges;

/// Declares [`Style`], [`StateStyle`] and [`Look`] from one list of properties. The first group can
/// differ from state to state; the second could move things, and so cannot.
macro_rules! properties {
    (
        { $($(#[$fading_docs:meta])* $fading:ident: $fading_type:ty,)* }
        { $($(#[$fixed_docs:meta])* $fixed:ident: $fixed_type:ty,)* }
    ) => {
        /// Changes to a widget's look: a style of a theme, or on a widget's entity its own. What is left out stays.
        #[derive(Clone, Debug, Default, PartialEq, Reflect)]
        pub struct Style {
            $($(#[$fading_docs])* pub $fading: Option<$fading_type>,)*
            $($(#[$fixed_docs])* pub $fixed: Option<$fixed_type>,)*
            /// While the pointer is over it.
            pub hover: StateStyle,
            /// While it has the focus.
            pub focus: StateStyle,
            /// While it is held down.
            pub press: StateStyle,
            /// While it is disabled.
            pub disabled: StateStyle,
        }

        /// What a state changes. Colours fade from one state to the next.
        #[derive(Clone, Debug, Default, PartialEq, Reflect)]
        pub struct StateStyle {
            $($(#[$fading_docs])* pub $fading: Option<$fading_type>,)*
        }

        /// Every property, with a value.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub(crate) struct Look {
            $(pub(crate) $fading: $fading_type,)*
            $(pub(crate) $fixed: $fixed_type,)*
        }

        impl Look {
            fn take(&mut self, style: &Style) {
                $(style.$fading.iter().for_each(|value| self.$fading.clone_from(value));)*
                $(style.$fixed.iter().for_each(|value| self.$fixed.clone_from(value));)*
            }

            fn fade_to(&mut self, state: &StateStyle, amount: f32) {
                $(state.$fading.iter().for_each(|value| self.$fading.fade_to(value, amount));)*
            }
        }

        impl StateStyle {
            fn take(&mut self, other: &Self) {
                $(if other.$fading.is_some() { self.$fading.clone_from(&other.$fading) })*
            }
        }
    };
}

properties! {
    {
        /// Fills its box, or multiplies its `image`.
        background: Color,
        /// A picture in place of the plain box.
        image: Handle<Texture>,
        /// Laid over the background, to lighten or darken it.
        highlight: Color,
        /// Of the line just inside its edge.
        border_color: Color,
        /// Of its text.
        color: Color,
        /// Of a hint, a readout or a scrollbar.
        muted_color: Color,
        /// Of what is filled, switched on or selected.
        accent: Color,
        /// Of grooves, and of the wells that hold a text or a choice.
        track: Color,
        /// Of the outline of its text.
        outline_color: Color,
        /// Fades it and all inside it.
        #[reflect(range = 0.0..=1.0)]
        opacity: f32,
    }
    {
        /// The font of its text.
        font: Handle<Font>,
        /// The em of its text, in units. Switches, knobs and bars follow it.
        #[reflect(range = 1.0..=1000.0)]
        font_size: f32,
        /// Where its text lies.
        text_align: Align,
        /// The width of the outline of its text.
        #[reflect(unit = "em", range = 0.0..=0.5)]
        outline: f32,
        /// Room inside it: one number, `[across, down]` or `[left, top, right, bottom]`.
        padding: Edges,
        /// Between its children.
        #[reflect(range = 0.0..=1e6)]
        gap: f32,
        /// In units.
        #[reflect(range = 0.0..=1e6)]
        corner_radius: f32,
        /// In units.
        #[reflect(range = 0.0..=1e6)]
        border_width: f32,
        /// Makes `image` a nine-slice, with a unit for each pixel of its corners.
        #[reflect(unit = "px")]
        image_border: Edges,
        /// The least width of a slider's groove, a bar or a well. Of a menu, that of the buttons and panels right in it.
        #[reflect(range = 0.0..=1e6)]
        control_width: f32,
    }
}

/// A property that can be partly on its way to another value.
pub(crate) trait Fade {
    fn fade_to(&mut self, target: &Self, amount: f32);
}

impl Fade for f32 {
    fn fade_to(&mut self, target: &Self, amount: f32) {
        *self += (target - *self) * amount;
    }
}

impl Fade for Color {
    /// Weighted by alpha, so that a colour fades in from nothing without passing through black.
    fn fade_to(&mut self, target: &Self, amount: f32) {
        let alpha = self.a + (target.a - self.a) * amount;
        let share = if alpha > 0.0 { target.a * amount / alpha } else { amount };
        *self = self.lerp(*target, share).with_alpha(alpha);
    }
}

impl Fade for Handle<Texture> {
    fn fade_to(&mut self, target: &Self, amount: f32) {
        if amount >= 0.5 {
            self.clone_from(target);
        }
    }
}

/// A widget's look in all its states.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Skin {
    pub(crate) look: Look,
    /// Hover, focus, press and disabled, of which the later win.
    states: [StateStyle; 4],
}

impl Skin {
    pub(crate) fn new(look: Look) -> Self {
        Self { look, states: Default::default() }
    }

    pub(crate) fn take(&mut self, style: &Style) {
        self.look.take(style);
        let states = [&style.hover, &style.focus, &style.press, &style.disabled];
        self.states.iter_mut().zip(states).for_each(|(ours, theirs)| ours.take(theirs));
    }

    /// The look when it is this far, from 0 to 1, into each state.
    pub(crate) fn blend(&self, amounts: &[f32]) -> Look {
        let mut look = self.look.clone();
        for (state, &amount) in self.states.iter().zip(amounts).filter(|(_, amount)| **amount > 0.0) {
            look.fade_to(state, amount);
        }
        look
    }
}
