//! The `Text` component, and turning any laid out text into quads.

use wigeon_assets::{Assets, Handle};
use wigeon_core::Color;
use wigeon_core::math::{Rect, Vec2};
use wigeon_core::reflect::Reflect;
use wigeon_text::{Align, Block, Font, LayoutOptions, Locale, Span, SpanStyles, Values, Words};

use crate::paint::{Paint, Painter};
use crate::stream::{GlyphPass, Need, Quad};

/// Words, sharp at any size.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Text {
    /// What it says, unless it has a `key`. A line feed starts a new line.
    pub text: String,
    /// A key of the string tables, whose text it shows in the game's language. Default: none.
    pub key: String,
    /// What to put in place of each `{name}`. A value is never markup.
    pub values: Values,
    /// Whether tags such as `[color=#fc0]` are obeyed. Default: off.
    pub markup: bool,
    /// Further tags for markup, by name.
    pub tags: SpanStyles,
    /// More words, after those, each in a style of its own.
    pub spans: Vec<Span>,
    /// Default: none, which uses `engine/font.ttf`.
    pub font: Handle<Font>,
    /// Tried in turn for what `font` lacks, before the project's and `engine/font.ttf`. Default: none.
    pub fallback_fonts: Vec<Handle<Font>>,
    /// The font's em: capitals are about 0.7 of it high. Default: 1.
    #[reflect(unit = "m", range = 0.0..)]
    pub size: f32,
    /// The letters' colour. Its alpha fades the outline, shadow and panel too. Default: white.
    pub color: Color,
    /// Higher layers draw on top. Default: 0.
    pub layer: i16,
    /// Where shorter lines sit in the text's box. Default: center.
    pub align: Align,
    /// The point of the box that sits on the entity, from (0, 0) at the bottom left to (1, 1).
    /// Default: the centre.
    pub pivot: Vec2,
    /// The width at which lines wrap. Default: none.
    #[reflect(unit = "m")]
    pub wrap_width: Option<f32>,
    /// Lines after this many are left out. Default: no limit.
    pub max_lines: Option<u32>,
    /// Multiplies the distance between lines. Default: 1.
    pub line_spacing: f32,
    /// The outline's width, up to the font's `range`. Default: 0, none.
    #[reflect(unit = "em", range = 0.0..)]
    pub outline: f32,
    /// Default: black.
    pub outline_color: Color,
    /// Default: transparent, no shadow.
    pub shadow_color: Color,
    /// From the letters to their shadow; +Y is up. Default: 0.05 right and down.
    #[reflect(unit = "em")]
    pub shadow_offset: Vec2,
    /// The width of the shadow's blurred edge. Default: 0.
    #[reflect(unit = "em", range = 0.0..)]
    pub shadow_softness: f32,
    /// A panel behind the text's box. Default: transparent, none.
    pub background_color: Color,
    /// How far the panel reaches past the box. Default: 0.25.
    #[reflect(unit = "em", range = 0.0..)]
    pub padding: f32,
}

impl Default for Text {
    fn default() -> Self {
        Self::new(String::new(), 1.0)
    }
}

impl Text {
    /// White, centred text in the default font.
    pub fn new(text: impl Into<String>, size: f32) -> Self {
        Self {
            text: text.into(),
            key: String::new(),
            values: Values::new(),
            markup: false,
            tags: SpanStyles::new(),
            spans: Vec::new(),
            font: Handle::default(),
            fallback_fonts: Vec::new(),
            size,
            color: Color::WHITE,
            layer: 0,
            align: Align::Center,
            pivot: Vec2::splat(0.5),
            wrap_width: None,
            max_lines: None,
            line_spacing: 1.0,
            outline: 0.0,
            outline_color: Color::BLACK,
            shadow_color: Color::TRANSPARENT,
            shadow_offset: Vec2::new(0.05, -0.05),
            shadow_softness: 0.0,
            background_color: Color::TRANSPARENT,
            padding: 0.25,
        }
    }

    /// The width and height of its box. It waits for its fonts, so a step may ask.
    pub fn measure(&self, assets: &Assets, locale: &Locale) -> Vec2 {
        self.lay_out(assets, locale).layout().size() * self.size
    }

    /// Its glyphs and carets, in ems from its [`corner`](Self::corner). It waits for its fonts.
    #[doc(hidden)]
    pub fn lay_out(&self, assets: &Assets, locale: &Locale) -> Block {
        let mut block = Block::default();
        self.words().wait(assets);
        self.lay_out_in(&mut block, assets, locale);
        block
    }

    /// The top left corner of its box, from its entity.
    #[doc(hidden)]
    pub fn corner(&self, block: &Block) -> Vec2 {
        Vec2::new(-self.pivot.x, 1.0 - self.pivot.y) * block.layout().size() * self.size
    }

    fn words(&self) -> Words<'_> {
        let Self { text, key, values, markup, tags, spans, font, fallback_fonts, .. } = self;
        Words { text, key, values, markup: *markup, styles: tags, spans, font, fallback_fonts }
    }

    fn lay_out_in(&self, block: &mut Block, assets: &Assets, locale: &Locale) {
        let Self { align, line_spacing, max_lines, .. } = *self;
        let wrap_width = self.wrap_width.map(|width| width / self.size);
        block.styled.set(&self.words(), locale, assets);
        block.lay_out(&LayoutOptions { align, wrap_width, line_spacing, max_lines });
    }

    /// A copy that says `words`, written into `buffer` so that nothing need be allocated.
    pub(crate) fn saying(&self, words: impl std::fmt::Display, mut buffer: String) -> Self {
        use std::fmt::Write;
        buffer.clear();
        // A string takes any write. If `words` itself fails, what it wrote so far is drawn.
        _ = write!(buffer, "{words}");
        let Self { key, values, tags, spans, font, fallback_fonts, .. } = self;
        let (key, values, tags, spans) = (key.clone(), values.clone(), tags.clone(), spans.clone());
        Self {
            text: buffer,
            key,
            values,
            tags,
            spans,
            font: font.clone(),
            fallback_fonts: fallback_fonts.clone(),
            ..*self
        }
    }
}

impl Paint for Text {
    fn layer(&self) -> i16 {
        self.layer
    }

    fn paint(&self, painter: &mut Painter) {
        let mut block = std::mem::take(&mut painter.block);
        self.lay_out_in(&mut block, &painter.assets, &painter.locale);
        let (corner, size) = (self.corner(&block), block.layout().size() * self.size);
        let background = self.background_color.with_alpha(self.background_color.a * self.color.a);
        if background.a > 0.0 && !block.text().is_empty() {
            let padding = self.padding * self.size;
            let panel =
                Rect { min: corner - Vec2::Y * size.y - padding, max: corner + Vec2::X * size.x + padding };
            painter.shape(panel, background, Vec2::X, padding / 2.0, 0.0);
        }
        let shadow = Some(Shadow {
            color: self.shadow_color,
            offset: self.shadow_offset,
            softness: self.shadow_softness,
        });
        let outline = (self.outline, self.outline_color);
        painter.letters(
            &block,
            &Lettering { corner, em: self.size, color: self.color, outline, shadow, snaps: false },
        );
        painter.block = block;
    }

    fn is_stale(&self, painter: &Painter) -> bool {
        painter.glyphs.have_changed()
    }
}

/// How a block of text is drawn.
pub(crate) struct Lettering {
    /// Its top left.
    pub(crate) corner: Vec2,
    pub(crate) em: f32,
    /// Its alpha fades every other colour too.
    pub(crate) color: Color,
    /// Its width in ems, and its colour.
    pub(crate) outline: (f32, Color),
    pub(crate) shadow: Option<Shadow>,
    /// Whether each line starts on a whole unit. Where units are pixels, that keeps the feet of letters sharp.
    pub(crate) snaps: bool,
}

/// Lengths are in ems.
#[derive(Clone, Copy)]
pub(crate) struct Shadow {
    color: Color,
    offset: Vec2,
    softness: f32,
}

impl Painter {
    pub(crate) fn letters(&mut self, block: &Block, lettering: &Lettering) {
        let Lettering { corner, em, color, outline: (by, outline_color), shadow, snaps } = *lettering;
        let faded = |other: Color| other.with_alpha(other.a * color.a);
        let snapped = |point: Vec2| if snaps { point.round() } else { point };
        let shadow = shadow.map(|it| {
            (GlyphPass::Grown { by, softness: it.softness, hollow: false }, Some(it.color), it.offset)
        });
        // Under opaque letters the outline is solid, which leaves no seam between the two.
        let outline = (by > 0.0).then_some((
            GlyphPass::Grown { by, softness: 0.0, hollow: color.a < 1.0 },
            Some(outline_color),
            Vec2::ZERO,
        ));

        // Coat by coat, so that no letter's outline or shadow covers its neighbour.
        let coats = [shadow, outline, Some((GlyphPass::Fill, None, Vec2::ZERO))].into_iter().flatten();
        for (pass, coat, offset) in
            coats.filter(|(_, coat, _)| color.a > 0.0 && coat.is_none_or(|coat| coat.a > 0.0))
        {
            let ink = |own: Option<Color>| coat.or(own).map_or(color, faded);
            for placed in block.glyphs() {
                let Some(glyph) =
                    self.glyphs.find(placed.font_index, placed.font, placed.id, &mut self.reports)
                else {
                    continue;
                };
                let origin = snapped(corner + placed.line_origin * em)
                    + (placed.position - placed.line_origin + offset) * em;
                let [min, max] =
                    [glyph.quad.min, glyph.quad.max].map(|point| origin + point * placed.size * em);
                self.quads.push((
                    Quad::glyph(Rect { min, max }, ink(placed.color), glyph.cell, placed.font, pass),
                    Need::EVERYTHING,
                ));
            }
            let grown = if coat.is_some() { by } else { 0.0 };
            for (bar, own) in block.underlines() {
                let min = snapped(corner + (bar.min + offset - grown) * em);
                let size = (bar.size() + 2.0 * grown) * em;
                self.shape(
                    Rect { min, max: min + if snaps { size.round().max(Vec2::ONE) } else { size } },
                    ink(own),
                    Vec2::X,
                    grown * em,
                    0.0,
                );
            }
        }
    }
}
