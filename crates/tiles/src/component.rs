//! What a scene says about maps, and about the things that stand on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use wigeon_assets::{Assets, Handle, Status};
use wigeon_core::math::Vec2;
use wigeon_core::{Color, Entity, Reflect};
use wigeon_scene::World;

use crate::{Edits, Layer, MapAsset, Properties};

/// Shows the tile layers of a map, with its top left corner on the entity. A `Collider2d` with the
/// shape `tiles` makes them solid.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Tilemap {
    /// The map.
    pub source: Handle<MapAsset>,
    /// Multiplies every tile. Default: white.
    pub color: Color,
    /// Added to the `layer` on which each of the map's layers is drawn. Default: 0.
    pub layer: i16,
    /// What is different here about some of the map's layers, by name.
    pub layers: BTreeMap<String, LayerStyle>,
    /// Whether its solid tiles cast the shadows of 2D lights. Default: true.
    pub cast_shadows: bool,
    /// How fast its tiles are animated. Default: 1.
    pub speed: f32,
    /// The clock of its animated tiles. If it has any, each step writes this.
    #[reflect(unit = "s")]
    pub time: f64,
    /// The cells that the game has changed. Make it empty to get back the map as it was drawn.
    pub edits: Edits,
}

/// Replaces what a map says about one of its layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct LayerStyle {
    /// Whether it is drawn.
    pub visible: Option<bool>,
    /// Multiplies its tiles.
    pub color: Option<Color>,
    /// Where it is drawn among sprites.
    pub layer: Option<i16>,
    /// How much of the camera's movement it seems to make.
    pub parallax: Option<Vec2>,
    /// Whether its rows are sorted among the entities on its `layer` that have `YSort`.
    pub y_sort: Option<bool>,
    /// True makes each of its tiles solid, and false none.
    pub solid: Option<bool>,
}

/// What a map's editor knew about the object or layer that this entity was made from.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct MapObject {
    /// Its class, or in LDtk its kind of entity.
    pub class: String,
    /// How it was drawn.
    pub shape: ObjectShape,
    /// Whether it, or its layer, was hidden. It then has no sprite or text.
    pub hidden: bool,
    /// Where its layer is drawn among sprites.
    pub layer: i16,
    /// Its width and height.
    #[reflect(unit = "m")]
    pub size: Vec2,
    /// The corners of a polygon or the points of a line, from the entity.
    #[reflect(unit = "m")]
    pub points: Vec<Vec2>,
    /// The author's own.
    pub properties: Properties,
    /// Those of its properties that name another object.
    pub links: BTreeMap<String, Entity>,
}

/// The form of a [`MapObject`]. Boxes of any kind are centred on their entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum ObjectShape {
    /// A layer, which has none.
    #[default]
    None,
    /// A place.
    Point,
    /// A box of its `size`.
    Rectangle,
    /// An ellipse in that box.
    Ellipse,
    /// The area within its `points`.
    Polygon,
    /// A line through its `points`.
    Line,
    /// A tile, a picture or a text in that box.
    Picture,
}

/// Makes this entity's `Sprite` show an animated tile, in time with a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct AnimatedTile {
    /// The entity with the `Tilemap`.
    pub map: Entity,
    /// The tile's number, as `tilemap.tile` gives it.
    pub tile: u32,
}

impl Default for Tilemap {
    fn default() -> Self {
        Self::new(Handle::default())
    }
}

impl Tilemap {
    /// Shows `source` as it was drawn.
    pub fn new(source: Handle<MapAsset>) -> Self {
        let (layers, edits) = Default::default();
        Self {
            source,
            color: Color::WHITE,
            layer: 0,
            layers,
            cast_shadows: true,
            speed: 1.0,
            time: 0.0,
            edits,
        }
    }

    /// Its map, unless that is missing. It waits for one that is loading, since a step must not
    /// depend on the disk.
    pub fn map(&self, assets: &Assets) -> Option<Arc<MapAsset>> {
        assets.get(&self.source).or_else(|| {
            (assets.status(&self.source) == Status::Loading).then(|| assets.wait(&self.source))?.ok()?;
            assets.get(&self.source)
        })
    }

    /// What is different here about a layer.
    pub fn style(&self, layer: &Layer) -> LayerStyle {
        self.layers.get(&layer.name).copied().unwrap_or_default()
    }

    /// Whether all of a layer's tiles are solid, or none; `None` leaves it to each tile. A layer
    /// with parallax is not where it seems, so by default it has none.
    #[doc(hidden)]
    pub fn solidity(&self, layer: &Layer) -> Option<bool> {
        self.style(layer).solid.or(layer.solid).or((layer.parallax != Vec2::ONE).then_some(false))
    }
}

/// Moves on the clocks of the maps that have animated tiles.
pub fn animate(world: &mut World, assets: &Assets, seconds: f32) {
    for mut tilemap in world.query::<&mut Tilemap>() {
        let passed = f64::from(seconds * tilemap.speed);
        if passed != 0.0
            && tilemap.map(assets).is_some_and(|map| map.infos().any(|info| !info.frames.is_empty()))
        {
            tilemap.time += passed;
        }
    }
}
