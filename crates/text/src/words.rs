//! From what a component says to the characters that are shown, each with its font and colour.

use std::collections::BTreeMap;
use std::sync::Arc;

use wigeon_assets::{Assets, Handle, Status};
use wigeon_core::Color;
use wigeon_core::reflect::Reflect;

use crate::locale::wait_for;
use crate::strings::{fill, is_mixed, push};
use crate::{Font, Layout, Locale, Run, Values, markup};

/// How a part of a text differs from the rest.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct SpanStyle {
    /// Default: none, the text's own.
    pub color: Option<Color>,
    /// Multiplies the text's size. Default: 1.
    #[reflect(range = 0.1..=10.0)]
    pub size: f32,
    /// Default: none, the text's own.
    pub font: Handle<Font>,
    /// Default: off.
    pub underline: bool,
}

impl Default for SpanStyle {
    fn default() -> Self {
        Self { color: None, size: 1.0, font: Handle::default(), underline: false }
    }
}

impl SpanStyle {
    pub(crate) fn within(self, outer: &Self) -> Self {
        Self {
            color: self.color.or(outer.color),
            size: (self.size * outer.size).clamp(0.1, 10.0),
            font: if self.font.is_empty() { outer.font.clone() } else { self.font },
            underline: self.underline || outer.underline,
        }
    }
}

/// Styles by the names that markup gives them.
pub type SpanStyles = BTreeMap<String, SpanStyle>;

/// Words in a style of their own. They are never markup.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Span {
    /// What it says.
    pub text: String,
    /// Default: none, the text's own.
    pub color: Option<Color>,
    /// Multiplies the text's size. Default: 1.
    #[reflect(range = 0.1..=10.0)]
    pub size: f32,
    /// Default: none, the text's own.
    pub font: Handle<Font>,
    /// Default: off.
    pub underline: bool,
}

impl Default for Span {
    fn default() -> Self {
        Self { text: String::new(), color: None, size: 1.0, font: Handle::default(), underline: false }
    }
}

/// What a text says, and in which fonts.
#[derive(Clone, Copy, Debug)]
pub struct Words<'a> {
    /// Shown unless there is a `key`.
    pub text: &'a str,
    /// The key of a string table, or nothing.
    pub key: &'a str,
    /// For the placeholders. A `text` with no values has none.
    pub values: &'a Values,
    /// Whether tags in `text`, or in the table's text, are obeyed. Those in a value never are.
    pub markup: bool,
    /// The tags of the game's own.
    pub styles: &'a SpanStyles,
    /// These come after the text.
    pub spans: &'a [Span],
    /// If it is empty or fails to load, the engine's.
    pub font: &'a Handle<Font>,
    /// Tried in turn for what a font lacks, before the locale's.
    pub fallback_fonts: &'a [Handle<Font>],
}

impl<'a> Words<'a> {
    /// `text` as it is.
    pub fn plain(text: &'a str, font: &'a Handle<Font>) -> Self {
        static NO_VALUES: Values = Values::new();
        static NO_STYLES: SpanStyles = SpanStyles::new();
        Self {
            text,
            key: "",
            values: &NO_VALUES,
            markup: false,
            styles: &NO_STYLES,
            spans: &[],
            font,
            fallback_fonts: &[],
        }
    }

    /// Blocks until its fonts have loaded or failed, so that a step measures the same on any disk.
    pub fn wait(&self, assets: &Assets) {
        let styled =
            self.spans.iter().map(|span| &span.font).chain(self.styles.values().map(|style| &style.font));
        self.fallback_fonts.iter().chain([self.font]).chain(styled).for_each(|font| wait_for(font, assets));
    }
}

/// A font, and the index of its handle.
#[derive(Clone, Debug)]
pub(crate) struct Face(pub(crate) u32, pub(crate) Arc<Font>);

impl PartialEq for Face {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.1, &other.1)
    }
}

/// What a run looks like, beyond what shaping needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ink {
    pub(crate) color: Option<Color>,
    pub(crate) underline: bool,
}

/// [`Words`] with keys, placeholders, tags and handles looked up. Two that are equal lay out alike.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Styled {
    pub(crate) text: String,
    pub(crate) runs: Vec<Run>,
    /// One for each run.
    pub(crate) inks: Vec<Ink>,
    /// The main one, its fallbacks, then those that only spans use.
    pub(crate) faces: Vec<Face>,
    pub(crate) fallbacks: usize,
}

impl Styled {
    /// Replaces what was here. It is left empty, with no fonts, while the main font is loading.
    pub fn set(&mut self, words: &Words, locale: &Locale, assets: &Assets) {
        self.text.clear();
        self.runs.clear();
        self.inks.clear();
        self.faces.clear();
        if assets.status(words.font) == Status::Loading {
            return;
        }
        self.add_face(words.font, assets).or_else(|| self.add_face(&locale.font, assets));
        for font in words.fallback_fonts.iter().chain(&locale.fallback_fonts).chain([&locale.font]) {
            self.add_face(font, assets);
        }
        self.fallbacks = self.faces.len().saturating_sub(1);

        match words.key {
            "" => self.push_template(words.text, words, locale, assets),
            key => locale
                .with_template(key, assets, |template| self.push_template(template, words, locale, assets)),
        }
        for Span { text, color, size, font, underline } in words.spans {
            push(text, &mut self.text);
            self.end_run(
                &SpanStyle { color: *color, size: *size, font: font.clone(), underline: *underline },
                assets,
            );
        }
    }

    /// The characters that are shown.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Tags are read before values go in, so no value can hold one.
    fn push_template(&mut self, template: &str, words: &Words, locale: &Locale, assets: &Assets) {
        let has_placeholders = !words.key.is_empty() || !words.values.is_empty();
        let is_mixed = has_placeholders && is_mixed(template, words.values);
        let mut write = |text: &str, style: &SpanStyle| {
            match has_placeholders {
                true => fill(text, words.values, is_mixed, &mut self.text),
                false => push(text, &mut self.text),
            }
            self.end_run(style, assets);
        };
        match words.markup {
            true => markup::parse(template, words.styles, locale, write),
            false => write(template, &SpanStyle::default()),
        }
    }

    /// Gives `style` to the text that has none yet.
    fn end_run(&mut self, style: &SpanStyle, assets: &Assets) {
        if self.text.len() > self.runs.last().map_or(0, |run| run.end) {
            let font = self.add_face(&style.font, assets).unwrap_or(0);
            self.runs.push(Run { end: self.text.len(), font, size: style.size });
            self.inks.push(Ink { color: style.color, underline: style.underline });
        }
    }

    fn add_face(&mut self, font: &Handle<Font>, assets: &Assets) -> Option<usize> {
        if font.is_empty() {
            return None;
        }
        self.faces.iter().position(|face| face.0 == font.index()).or_else(|| {
            let loaded = assets.get(font).filter(|_| self.faces.len() < Layout::MOST_FONTS)?;
            self.faces.push(Face(font.index(), loaded));
            Some(self.faces.len() - 1)
        })
    }
}
