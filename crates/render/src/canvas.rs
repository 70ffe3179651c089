//! Immediate calls: drawing with no entity.

use std::fmt::Display;

use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::math::{Affine, Mat3, Rect, Vec2, Vec3};
use wigeon_core::{Color, Entity};
use wigeon_scene::World;

use crate::{Align, Camera, Circle, Line, Rectangle, Sprite, Text};

/// What one call draws.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Figure {
    Sprite(Sprite),
    Text(Text),
    Line(Line),
    Circle(Circle),
    Rectangle(Rectangle),
}

#[derive(Debug)]
pub(crate) struct Call {
    pub(crate) pose: Affine,
    /// Added to the figure's own layer.
    pub(crate) layer: i16,
    pub(crate) figure: Figure,
}

/// A list of things to draw, kept until it is cleared. Draw on it with a [`Pen`].
#[derive(Debug, Default)]
pub struct Canvas {
    pub(crate) world: Vec<Call>,
    pub(crate) screen: Vec<Call>,
    pub(crate) time: f32,
    camera_poses: Vec<(Entity, Affine)>,
    pub(crate) own_camera: Option<(Camera, Affine)>,
    pub(crate) ui_area: Option<Rect>,
    pub(crate) is_unlit: bool,
    /// The strings of cleared calls, so that steady drawing allocates nothing.
    spare_strings: Vec<String>,
}

impl Canvas {
    /// Sets the seconds that shaders find in `view.time`.
    #[doc(hidden)]
    pub fn set_time(&mut self, seconds: f32) {
        self.time = seconds;
    }

    /// Forgets every call.
    pub fn clear(&mut self) {
        self.camera_poses.clear();
        (self.own_camera, self.ui_area, self.is_unlit) = (None, None, false);
        // Backwards, so that each call of the next frame gets the buffer it had in this one.
        for call in self.world.drain(..).chain(self.screen.drain(..)).rev() {
            if let Figure::Text(text) = call.figure {
                self.spare_strings.push(text.text);
            }
        }
    }

    /// A pen in the world: metres, +Y up, seen by cameras and sorted with entities.
    pub fn world(&mut self) -> Pen<'_> {
        Pen::new(&mut self.world, &mut self.spare_strings, Affine::IDENTITY)
    }

    /// A pen on the screen: physical pixels from the top left corner, over what all cameras show.
    pub fn screen(&mut self) -> Pen<'_> {
        let upright = Affine::from_linear(Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)), Vec3::ZERO);
        Pen::new(&mut self.screen, &mut self.spare_strings, upright)
    }

    /// Shows `camera`'s view from `pose`, in world space, until the canvas is cleared. The world is
    /// not touched, so mouse-look can follow the pointer between steps and a run still replays.
    pub fn set_camera_pose(&mut self, camera: Entity, pose: Affine) {
        self.camera_poses.retain(|&(other, _)| other != camera);
        self.camera_poses.push((camera, pose));
    }

    /// Shows the world through `camera` at `pose`, in place of the cameras that it has for the screen, until
    /// the canvas is cleared. The sky and the effects are still the main camera's. This is how an editor looks.
    #[doc(hidden)]
    pub fn look_through(&mut self, camera: Camera, pose: Affine) {
        self.own_camera = Some((camera, pose));
    }

    /// Fits the widgets into these pixels, and not the whole target, until the canvas is cleared.
    #[doc(hidden)]
    pub fn set_ui_area(&mut self, area: Rect) {
        self.ui_area = Some(area);
    }

    /// Draws as if the world had no 2D lights, until the canvas is cleared.
    #[doc(hidden)]
    pub fn leave_out_2d_lights(&mut self) {
        self.is_unlit = true;
    }

    pub(crate) fn camera_pose(&self, world: &World, camera: Entity, blend: f32) -> Affine {
        let set = self.camera_poses.iter().find(|&&(other, _)| other == camera);
        set.map_or_else(|| world.poses().blended(camera, blend), |&(_, pose)| pose)
    }

    /// Shows `words` on a panel at the top of a screen of `size` pixels, over everything else.
    /// It takes at most half the height, and leaves out what does not fit. `scale` is the display's.
    pub fn error_panel(&mut self, words: impl Display, size: Vec2, scale: f32) {
        /// In ems, for the default font.
        const LINE_HEIGHT: f32 = 1.37;
        let (em, padding) = ((16.0 * scale).min(size.y / 12.0), 0.75);
        let inset = em * (padding + 0.5);
        let style = Text {
            size: em,
            align: Align::Left,
            pivot: Vec2::Y,
            wrap_width: Some((size.x - 2.0 * inset).max(em)),
            max_lines: Some(((size.y / 2.0 - inset - em * padding) / (em * LINE_HEIGHT)) as u32),
            background_color: Color::hex(0x5c1018),
            padding,
            ..Text::default()
        };
        self.screen().layer(i16::MAX).styled_text(Vec2::splat(inset), words, &style);
    }
}

/// Draws on a [`Canvas`]. Within a layer and depth, later calls lie over earlier ones and over entities.
#[derive(Debug)]
pub struct Pen<'a> {
    calls: &'a mut Vec<Call>,
    spare_strings: &'a mut Vec<String>,
    /// Turns pictures and text the right way up in the pen's space.
    upright: Affine,
    transform: Affine,
    layer: i16,
}

impl<'a> Pen<'a> {
    fn new(calls: &'a mut Vec<Call>, spare_strings: &'a mut Vec<String>, upright: Affine) -> Self {
        Self { calls, spare_strings, upright, transform: Affine::IDENTITY, layer: 0 }
    }

    /// The pen, drawing on `layer`. A component given to it has its own layer added to that.
    #[must_use]
    pub fn layer(self, layer: i16) -> Self {
        Self { layer, ..self }
    }

    /// The pen, with what it draws moved, turned and scaled by `transform`. Its z gives depth.
    #[must_use]
    pub fn transformed(self, transform: Affine) -> Self {
        Self { transform: self.transform * transform, ..self }
    }

    /// The pen, with its unit `factor` times as long: for a display's scale, or a layout that
    /// follows the window's height.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        self.transformed(Affine::from_linear(Mat3::from_diagonal(Vec3::new(factor, factor, 1.0)), Vec3::ZERO))
    }

    /// A plain box.
    pub fn rect(&mut self, rect: Rect, color: Color) -> &mut Self {
        self.put(rect.center(), Figure::Sprite(Sprite::plain(rect.size(), color)))
    }

    /// A box with round corners and smooth edges.
    pub fn rounded_rect(&mut self, rect: Rect, corner_radius: f32, color: Color) -> &mut Self {
        self.rectangle(
            rect.center(),
            Rectangle { size: rect.size(), corner_radius, color, ..Default::default() },
        )
    }

    /// A frame `stroke` wide, inside `rect`.
    pub fn frame(&mut self, rect: Rect, stroke: f32, color: Color) -> &mut Self {
        self.rectangle(rect.center(), Rectangle { size: rect.size(), stroke, color, ..Default::default() })
    }

    /// Anything that a [`Rectangle`] can be.
    pub fn rectangle(&mut self, center: Vec2, rectangle: Rectangle) -> &mut Self {
        self.put(center, Figure::Rectangle(rectangle))
    }

    /// A line with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) -> &mut Self {
        let to = self.upright.transform_vector((to - from).extend(0.0)).truncate();
        self.put(from, Figure::Line(Line { to, width, color, ..Default::default() }))
    }

    /// A disc.
    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) -> &mut Self {
        self.ring(center, radius, 0.0, color)
    }

    /// A ring `stroke` wide, inside `radius`.
    pub fn ring(&mut self, center: Vec2, radius: f32, stroke: f32, color: Color) -> &mut Self {
        self.put(center, Figure::Circle(Circle { radius, stroke, color, layer: 0 }))
    }

    /// A whole picture, stretched over `rect`.
    pub fn texture(&mut self, texture: &Handle<Texture>, rect: Rect) -> &mut Self {
        self.put(rect.center(), Figure::Sprite(Sprite { size: rect.size(), ..Sprite::new(texture.clone()) }))
    }

    /// The part of a picture given by `region`, in pixels from its top left corner, stretched over `rect`.
    pub fn region(&mut self, texture: &Handle<Texture>, region: Rect, rect: Rect) -> &mut Self {
        let sprite = Sprite { size: rect.size(), region: Some(region), ..Sprite::new(texture.clone()) };
        self.put(rect.center(), Figure::Sprite(sprite))
    }

    /// Anything that a [`Sprite`] can be, with its pivot at `position`.
    pub fn sprite(&mut self, position: Vec2, sprite: &Sprite) -> &mut Self {
        self.put(position, Figure::Sprite(sprite.clone()))
    }

    /// Text in the default font, centred on `center`. `format_args!` needs no allocation.
    pub fn text(&mut self, center: Vec2, words: impl Display, size: f32, color: Color) -> &mut Self {
        self.styled_text(center, words, &Text { size, color, ..Default::default() })
    }

    /// `words` in the style of a [`Text`], whose own words are not drawn, with its pivot at `position`.
    pub fn styled_text(&mut self, position: Vec2, words: impl Display, style: &Text) -> &mut Self {
        let text = style.saying(words, self.spare_strings.pop().unwrap_or_default());
        self.put(position, Figure::Text(text))
    }

    fn put(&mut self, position: Vec2, figure: Figure) -> &mut Self {
        let pose = self.transform * Affine::from_translation(position.extend(0.0)) * self.upright;
        self.calls.push(Call { pose, layer: self.layer, figure });
        self
    }
}
