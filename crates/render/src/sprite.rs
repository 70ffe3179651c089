//! The [`Sprite`] component.

use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::math::{Rect, Vec2, Vec4};
use wigeon_core::reflect::Reflect;
use wigeon_core::{Blend, Color};
use wigeon_model::Material;

use crate::paint::{Paint, Painter};
use crate::picture::{Finish, Picture};
use crate::stream::Need;

/// A picture, part of a picture, or a plain box.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Sprite {
    /// The picture. Default: none, which draws a plain box.
    pub texture: Handle<Texture>,
    /// Width and height. Default: 1 by 1.
    #[reflect(unit = "m")]
    pub size: Vec2,
    /// Multiplies the picture. Default: white.
    pub color: Color,
    /// Higher layers draw on top. Default: 0.
    pub layer: i16,
    /// The part of the picture to show, from its top left corner. Default: all of it.
    #[reflect(unit = "px")]
    pub region: Option<Rect>,
    /// The point that sits on the entity, from (0, 0) at the bottom left to (1, 1). Default: the centre.
    pub pivot: Vec2,
    /// Swaps the picture's left and right.
    pub flip_x: bool,
    /// Swaps the picture's top and bottom.
    pub flip_y: bool,
    /// The left, top, right and bottom edges, which keep their size as in a nine-slice. Default: none.
    #[reflect(unit = "px", range = 0.0..)]
    pub border: Vec4,
    /// Repeats what is inside the border instead of stretching it.
    pub tiled: bool,
    /// The scale of the border and of tiles. Default: 100.
    #[reflect(positive)]
    pub pixels_per_metre: f32,
    /// Default: alpha. Only that is lit by 2D lights.
    pub blend: Blend,
    /// Gives it relief under 2D lights. It is laid out as `texture` is, with green up. Default: none.
    pub normal_map: Handle<Texture>,
    /// Keeps its own colours under 2D lights.
    pub unlit: bool,
    /// Draws it with a game's own shader. Default: none.
    pub material: Handle<Material>,
    /// Four numbers for that shader, each exact to about three digits. Default: zeros.
    pub params: Vec4,
}

impl Default for Sprite {
    fn default() -> Self {
        Self::new(Handle::default())
    }
}

impl Sprite {
    /// The whole of `texture`, 1 by 1.
    pub fn new(texture: Handle<Texture>) -> Self {
        Self {
            texture,
            size: Vec2::ONE,
            color: Color::WHITE,
            layer: 0,
            region: None,
            pivot: Vec2::splat(0.5),
            flip_x: false,
            flip_y: false,
            border: Vec4::ZERO,
            tiled: false,
            pixels_per_metre: 100.0,
            blend: Blend::Alpha,
            normal_map: Handle::default(),
            unlit: false,
            material: Handle::default(),
            params: Vec4::ZERO,
        }
    }

    /// A plain box.
    pub fn plain(size: Vec2, color: Color) -> Self {
        Self { size, color, ..Self::default() }
    }
}

impl Paint for Sprite {
    fn layer(&self) -> i16 {
        self.layer
    }

    fn paint(&self, painter: &mut Painter) {
        let mut bounds = Rect { min: -self.pivot * self.size, max: (1.0 - self.pivot) * self.size };
        if self.flip_x {
            std::mem::swap(&mut bounds.min.x, &mut bounds.max.x);
        }
        if self.flip_y {
            std::mem::swap(&mut bounds.min.y, &mut bounds.max.y);
        }
        let first = painter.quads.len();
        painter.picture(&Picture {
            texture: &self.texture,
            bounds,
            color: self.color,
            region: self.region,
            border: self.border,
            pixel_size: self.pixels_per_metre.recip(),
            tiled: self.tiled,
        });
        // Here and not sooner, so that a missing texture is still reported.
        if self.color.a == 0.0 && self.blend == Blend::Alpha {
            return painter.quads.truncate(first);
        }
        painter.finish(first, &Finish { blend: self.blend, unlit: self.unlit, normal_map: &self.normal_map });
        if !self.material.is_empty() {
            for (quad, need) in &mut painter.quads[first..] {
                (*quad, *need) = (
                    quad.with_params(self.params),
                    Need { material: Some(self.material.index()), ..need.mixed() },
                );
            }
        }
    }

    fn is_stale(&self, painter: &Painter) -> bool {
        painter.textures.has_changed(&self.texture) || painter.textures.has_changed(&self.normal_map)
    }
}
