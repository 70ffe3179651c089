//! What an entity can look like. Everything is flat, in the entity's XY plane.

use std::sync::Arc;

use wigeon_assets::{Assets, Handle, Status};
use wigeon_core::Color;
use wigeon_core::math::Vec2;
use wigeon_core::reflect::Reflect;
use wigeon_text::{Align, Font, Layout, LayoutOptions};

use crate::engine_pack::FONT_PATH;

const CENTER: Vec2 = Vec2::splat(0.5);

/// Words, sharp at any size.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Text {
    /// What it says. A line feed starts a new line; nothing else is markup.
    pub text: String,
    /// Default: none, which uses `engine/font.ttf`.
    pub font: Handle<Font>,
    /// Supplies characters that `font` lacks; `engine/font.ttf` is tried after it. Default: none.
    pub fallback_font: Handle<Font>,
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
            font: Handle::default(),
            fallback_font: Handle::default(),
            size,
            color: Color::WHITE,
            layer: 0,
            align: Align::Center,
            pivot: CENTER,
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

    /// The width and height of its box as it is drawn, or `None` while its font is loading.
    pub fn measure(&self, assets: &Assets) -> Option<Vec2> {
        let mut layout = Layout::default();
        self.lay_out(&mut layout, &assets.load(FONT_PATH).ok()?, assets)?;
        Some(layout.size() * self.size)
    }

    /// Fills `layout`, and returns the fonts that its glyphs name, each with its handle's index.
    /// The default stands in for a font that is not set or that failed.
    pub(crate) fn lay_out(
        &self,
        layout: &mut Layout,
        default: &Handle<Font>,
        assets: &Assets,
    ) -> Option<[(u32, Arc<Font>); 3]> {
        let resolve = |handle: &Handle<Font>| {
            let is_absent = matches!(assets.status(handle), Status::Empty | Status::Failed);
            let handle = if is_absent { default } else { handle };
            Some((handle.index(), assets.get(handle)?))
        };
        let main = resolve(&self.font)?;
        // A game's own font must not depend on the default's having loaded.
        let last = resolve(default).unwrap_or_else(|| main.clone());
        let fallback = resolve(&self.fallback_font).unwrap_or_else(|| last.clone());
        let wrap_width = self.wrap_width.map(|width| width / self.size);
        let options = LayoutOptions {
            align: self.align,
            wrap_width,
            line_spacing: self.line_spacing,
            max_lines: self.max_lines,
        };
        layout.set_with_fallbacks(&main.1, &[&fallback.1, &last.1], &self.text, &options);
        Some([main, fallback, last])
    }

    /// A copy that says `words`, written into `buffer` so that nothing need be allocated.
    pub(crate) fn saying(&self, words: impl std::fmt::Display, mut buffer: String) -> Self {
        use std::fmt::Write;
        buffer.clear();
        // A string takes any write. If `words` itself fails, what it wrote so far is drawn.
        _ = write!(buffer, "{words}");
        Self { text: buffer, font: self.font.clone(), fallback_font: self.fallback_font.clone(), ..*self }
    }
}

/// A straight line with smooth edges.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Line {
    /// One end, relative to the entity. Default: the entity.
    #[reflect(unit = "m")]
    pub from: Vec2,
    /// The other end. Default: 1 to the right.
    #[reflect(unit = "m")]
    pub to: Vec2,
    /// Default: 0.05.
    #[reflect(unit = "m", range = 0.0..)]
    pub width: f32,
    /// Default: white.
    pub color: Color,
    /// Higher layers draw on top. Default: 0.
    pub layer: i16,
    /// Whether each end has a half circle, so that lines join without gaps. Default: on.
    pub round_caps: bool,
}

impl Default for Line {
    fn default() -> Self {
        Self { from: Vec2::ZERO, to: Vec2::X, width: 0.05, color: Color::WHITE, layer: 0, round_caps: true }
    }
}

/// A disc or ring with smooth edges, centred on the entity.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Circle {
    /// Default: 0.5.
    #[reflect(unit = "m", range = 0.0..)]
    pub radius: f32,
    /// The width of a ring inside the radius. Default: 0, filled.
    #[reflect(unit = "m", range = 0.0..)]
    pub stroke: f32,
    /// Default: white.
    pub color: Color,
    /// Higher layers draw on top. Default: 0.
    pub layer: i16,
}

impl Default for Circle {
    fn default() -> Self {
        Self { radius: 0.5, stroke: 0.0, color: Color::WHITE, layer: 0 }
    }
}

/// A box or frame with smooth edges, centred on the entity. For boxes that must meet without a
/// seam, use a [`Sprite`] with no texture.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Rectangle {
    /// Width and height. Default: 1 by 1.
    #[reflect(unit = "m")]
    pub size: Vec2,
    /// Default: 0.
    #[reflect(unit = "m", range = 0.0..)]
    pub corner_radius: f32,
    /// The width of a frame inside the box. Default: 0, filled.
    #[reflect(unit = "m", range = 0.0..)]
    pub stroke: f32,
    /// Default: white.
    pub color: Color,
    /// Higher layers draw on top. Default: 0.
    pub layer: i16,
}

impl Default for Rectangle {
    fn default() -> Self {
        Self { size: Vec2::ONE, corner_radius: 0.0, stroke: 0.0, color: Color::WHITE, layer: 0 }
    }
}
