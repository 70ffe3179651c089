//! Themes, and the styles that every theme starts from.

use std::collections::BTreeMap;

use wigeon_assets::layout::{damaged, read_json};
use wigeon_assets::{Asset, AssetKind, Bytes, Cooked, Handle, LoadContext};
use wigeon_core::data::to_json_line;
use wigeon_core::reflect::{NoLinks, from_value, to_sparse_value};
use wigeon_core::{Color, Error, Reflect, Result};
use wigeon_text::{Align, Font, Locale, SpanStyle, SpanStyles};

use crate::style::{Look, Skin};
use crate::{Edges, StateStyle, Style};

/// How a game's widgets look. Its cooked layout is one line of JSON.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Theme {
    /// The version of the file. Default: 1.
    pub format: u32,
    /// Default: none, the engine's.
    pub font: Handle<Font>,
    /// For titles, headings and `[b]`. Default: `font`, or with none the engine's bold.
    pub bold_font: Handle<Font>,
    /// The em of plain text, in units. Other sizes and the room around text follow it. Default: 22.
    #[reflect(range = 1.0..=1000.0)]
    pub font_size: f32,
    /// That of a button, in units. Default: 10.
    #[reflect(range = 0.0..=1000.0)]
    pub corner_radius: f32,
    /// How long a widget takes from one state to the next. Default: 0.12.
    #[reflect(unit = "s", range = 0.0..=10.0)]
    pub transition: f32,
    /// What the styles are made from.
    pub colors: Palette,
    /// Changes for each kind of widget, such as `button`, and styles that widgets can name.
    pub styles: BTreeMap<String, Style>,
    /// Tags that labels with markup can use.
    pub tags: SpanStyles,
}

/// The colours of a theme.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Palette {
    /// What a modal menu lays over the game.
    pub backdrop: Color,
    /// Panels.
    pub surface: Color,
    /// Buttons and their kin.
    pub control: Color,
    /// Grooves and wells.
    pub well: Color,
    /// Text.
    pub text: Color,
    /// Hints and captions.
    pub muted: Color,
    /// The focus, and what is filled or on.
    pub accent: Color,
    /// Text on the accent.
    pub on_accent: Color,
    /// Buttons that destroy something.
    pub danger: Color,
}

impl Default for Palette {
    fn default() -> Self {
        Self {
            backdrop: Color::hex(0x0b111b).with_alpha(0.9),
            surface: Color::hex(0x18212f),
            control: Color::hex(0x27344a),
            well: Color::hex(0x111926),
            text: Color::hex(0xeef2f8),
            muted: Color::hex(0x9aa8bd),
            accent: Color::hex(0xffc247),
            on_accent: Color::hex(0x1d1503),
            danger: Color::hex(0xa8323e),
        }
    }
}

impl Default for Theme {
    fn default() -> Self {
        let (font, bold_font, colors, styles, tags) = Default::default();
        Self {
            format: Self::FORMAT,
            font,
            bold_font,
            font_size: 22.0,
            corner_radius: 10.0,
            transition: 0.12,
            colors,
            styles,
            tags,
        }
    }
}

impl Asset for Theme {
    const KIND: AssetKind = AssetKind::new("theme");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, context: &mut LoadContext) -> Result<Self> {
        let value = read_json(&bytes).map_err(damaged)?.value;
        from_value(&value, context).map_err(|mut problems| damaged(Error::from(problems.remove(0))))
    }
}

/// The styles that widgets can name in any theme.
const NAMED: [&str; 7] = ["title", "heading", "caption", "outlined", "primary", "danger", "quiet"];

impl Theme {
    /// The `format` that this engine reads.
    pub const FORMAT: u32 = 1;

    /// The cooked layout.
    pub fn encode(&self) -> Cooked {
        Cooked::new::<Self>(to_json_line(&to_sparse_value(self, &NoLinks)).into_bytes())
    }

    /// With the defaults that depend on other things filled in.
    pub(crate) fn completed(mut self, locale: &Locale) -> Self {
        if self.bold_font.is_empty() {
            self.bold_font = if self.font.is_empty() { locale.bold_font() } else { &self.font }.clone();
        }
        self.tags
            .entry("b".into())
            .or_insert(SpanStyle { font: self.bold_font.clone(), ..Default::default() });
        self
    }

    /// The look of a `kind` of widget that names the style `name`.
    pub(crate) fn skin(&self, kind: &str, name: &str) -> Skin {
        if !name.is_empty() && !NAMED.contains(&name) && !self.styles.contains_key(name) {
            Error::unknown("style", name, self.styles.keys().map(String::as_str).chain(NAMED)).warn_once();
        }
        let mut skin = Skin::new(self.plain());
        let is_control = matches!(kind, "button" | "toggle" | "slider" | "text_field" | "dropdown");
        for layer in [if is_control { "control" } else { "" }, kind, name] {
            skin.take(&self.built_in(layer));
            self.styles.get(layer).into_iter().for_each(|style| skin.take(style));
        }
        skin
    }

    fn plain(&self) -> Look {
        let Palette { text, muted, accent, well, .. } = self.colors;
        Look {
            background: Color::TRANSPARENT,
            highlight: Color::TRANSPARENT,
            border_color: Color::TRANSPARENT,
            color: text,
            muted_color: muted,
            accent,
            track: well,
            outline_color: well,
            opacity: 1.0,
            font: self.font.clone(),
            font_size: self.font_size,
            text_align: Align::Start,
            gap: self.font_size * 0.45,
            corner_radius: self.corner_radius,
            control_width: self.font_size * 11.0,
            ..Look::default()
        }
    }

    /// States lay a highlight over the background, so that they suit a style with any background.
    fn built_in(&self, name: &str) -> Style {
        let (colors, em, none) = (self.colors, self.font_size, Style::default());
        let lit = |color: Color, alpha| StateStyle {
            highlight: Some(color.with_alpha(alpha)),
            ..Default::default()
        };
        let ringed = |color, state| StateStyle { border_color: Some(color), ..state };
        let glow = lit(brightest(colors.control), 0.07);
        let bold = |size: f32| Style {
            font: Some(self.bold_font.clone()),
            font_size: Some(em * size),
            ..Style::default()
        };
        let surface = Style {
            background: Some(colors.surface),
            border_color: Some(colors.text.with_alpha(0.04)),
            border_width: Some(1.0),
            ..Style::default()
        };
        match name {
            "menu" => Style {
                background: Some(colors.backdrop),
                corner_radius: Some(0.0),
                padding: Some(Edges::all(em * 1.25)),
                gap: Some(em * 0.55),
                control_width: Some(em * 15.0),
                ..none
            },
            "panel" => Style {
                corner_radius: Some(self.corner_radius * 1.8),
                padding: Some(Edges::all(em * 1.25)),
                ..surface
            },
            "popup" => Style {
                background: Some(colors.well),
                border_color: Some(colors.muted.with_alpha(0.3)),
                padding: Some(Edges::all(em * 0.3)),
                ..surface
            },
            "scroll_list" => {
                Style { border_width: Some(2.0), focus: ringed(colors.accent, StateStyle::default()), ..none }
            }
            "control" => Style {
                background: Some(colors.control),
                border_width: Some(2.0),
                padding: Some(Edges::symmetric(em * 0.9, em * 0.45)),
                text_align: Some(Align::Left),
                hover: glow.clone(),
                focus: ringed(colors.accent, glow),
                press: lit(Color::BLACK, 0.4),
                disabled: StateStyle { opacity: Some(0.3), ..Default::default() },
                ..none
            },
            "button" => Style { text_align: Some(Align::Center), ..none },
            // Dragging a knob or a selection is no reason to darken.
            "slider" | "text_field" => Style { press: glow, ..none },
            "progress_bar" => Style { track: Some(colors.muted.with_alpha(0.12)), ..none },
            "title" => Style {
                text_align: Some(Align::Center),
                padding: Some(Edges::symmetric(0.0, em * 0.3)),
                ..bold(3.2)
            },
            "heading" => bold(1.5),
            "caption" => Style { font_size: Some(em * 0.8), color: Some(colors.muted), ..none },
            "outlined" => Style { outline: Some(0.12), ..bold(1.0) },
            "primary" => Style {
                background: Some(colors.accent),
                color: Some(colors.on_accent),
                hover: lit(Color::WHITE, 0.15),
                focus: ringed(Color::WHITE, lit(Color::WHITE, 0.1)),
                // Faded, its dark words would vanish into its fill.
                disabled: StateStyle {
                    background: Some(colors.control),
                    color: Some(colors.text),
                    ..Default::default()
                },
                border_width: Some(3.0),
                ..bold(1.0)
            },
            "danger" => Style { background: Some(colors.danger), color: Some(Color::WHITE), ..none },
            "quiet" => Style { background: Some(Color::TRANSPARENT), ..none },
            _ => none,
        }
    }
}

/// The same hue at full strength. White would light a control too, but make it grey.
fn brightest(color: Color) -> Color {
    let most = color.r.max(color.g).max(color.b);
    if most > 0.0 { Color::linear(color.r / most, color.g / most, color.b / most, 1.0) } else { Color::WHITE }
}
