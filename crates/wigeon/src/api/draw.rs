//! Immediate drawing, in the world and on the screen.

use wigeon_core::math::{Vec2, Vec3};
use wigeon_core::{Color, Entity, Error, Reflect, Result};
use wigeon_render::{Canvas, Pen, Rectangle, Sprite, Text};
use wigeon_scene::api::{Api, Host, Str};

use crate::screen::Viewing;

/// How a shape is drawn.
#[derive(Reflect)]
struct DrawStyle {
    /// Default: white.
    color: Color,
    /// The width of an outline to draw instead of the whole shape. Default: 0, filled.
    stroke: f32,
    /// For a box. Default: 0.
    corner_radius: f32,
    /// Higher layers draw on top. Default: 0.
    layer: i16,
}

impl Default for DrawStyle {
    fn default() -> Self {
        Self { color: Color::WHITE, stroke: 0.0, corner_radius: 0.0, layer: 0 }
    }
}

type Style = Option<DrawStyle>;
type PenOf = for<'a> fn(&'a mut Host) -> Result<Pen<'a>>;

/// What a call takes from a script's budget, so that an endless loop of them cannot fill memory.
const WORK: usize = 16;

fn in_world<'a>(host: &'a mut Host) -> Result<Pen<'a>> {
    host.work += WORK;
    host.get_mut::<Canvas>().map(Canvas::world)
}

fn on_screen<'a>(host: &'a mut Host) -> Result<Pen<'a>> {
    let scale = host.get::<Viewing>()?.scale;
    host.work += WORK;
    Ok(host.get_mut::<Canvas>()?.screen().scaled(scale))
}

/// The signatures of the shapes, in a library.
macro_rules! signatures {
    ($library:literal) => {
        [
            concat!($library, ".rect(center, size, style)"),
            concat!($library, ".circle(center, radius, style)"),
            concat!($library, ".line(from, to, width, style)"),
            concat!($library, ".sprite(position, sprite)"),
            concat!($library, ".text(position, text, size, style)"),
        ]
    };
}

pub(super) fn register(api: &mut Api) {
    api.library(
        "draw",
        "In `draw`: shapes in the world for this frame, in metres, sorted with the entities.",
    );
    shapes(api, signatures!("draw"), in_world);
    api.function(
        "draw.position(entity)",
        "Where an entity is drawn in this frame, which is between its last two steps.",
        |host: &mut Host, entity: Entity| -> Result<Vec3> {
            let (world, blend) = (host.world()?, host.get::<Viewing>()?.blend);
            let position = world.contains(entity).then(|| world.poses().position(entity, blend));
            position.ok_or_else(|| Error::new("the entity has been despawned"))
        },
    );
    api.library(
        "hud",
        "In `draw`: shapes over all else for this frame, in logical pixels from the top left.",
    );
    shapes(api, signatures!("hud"), on_screen);
}

fn shapes(api: &mut Api, [rect, circle, line, sprite, text]: [&'static str; 5], pen: PenOf) {
    api.function(rect, "A box.", move |host: &mut Host, center: Vec2, size: Vec2, style: Style| {
        let DrawStyle { color, stroke, corner_radius, layer } = style.unwrap_or_default();
        pen(host)
            .map(|mut pen| _ = pen.rectangle(center, Rectangle { size, corner_radius, stroke, color, layer }))
    })
    .function(circle, "A disc or a ring.", move |host: &mut Host, center: Vec2, radius: f32, style: Style| {
        let DrawStyle { color, stroke, layer, .. } = style.unwrap_or_default();
        pen(host).map(|pen| _ = pen.layer(layer).ring(center, radius, stroke, color))
    })
    .function(
        line,
        "A line with round ends.",
        move |host: &mut Host, from: Vec2, to: Vec2, width: f32, style: Style| {
            let DrawStyle { color, layer, .. } = style.unwrap_or_default();
            pen(host).map(|pen| _ = pen.layer(layer).line(from, to, width, color))
        },
    )
    .function(
        sprite,
        "A picture, given as the fields of a `Sprite`.",
        move |host: &mut Host, position: Vec2, sprite: Sprite| {
            pen(host).map(|mut pen| _ = pen.sprite(position, &sprite))
        },
    )
    .function(
        text,
        "Words, centred unless `style` has a `pivot`. `style` takes any fields of a `Text`.",
        move |host: &mut Host, position: Vec2, words: Str, size: f32, style: Option<Text>| {
            host.work += words.len();
            pen(host).map(|mut pen| {
                _ = pen.styled_text(position, &*words, &Text { size, ..style.unwrap_or_default() })
            })
        },
    );
}
