//! What a game says about 2D light.

use std::f32::consts::TAU;

use wigeon_core::Color;
use wigeon_core::math::Vec2;
use wigeon_core::reflect::Reflect;

/// The edges that stand in for a circle.
const CIRCLE_EDGES: u8 = 24;

/// Where a 2D light shines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Light2dKind {
    /// All around its entity.
    #[default]
    Point,
    /// In a cone along its entity's +X.
    Spot,
    /// Everywhere, along its entity's +X, as the sun does.
    Directional,
    /// Everywhere, from no direction and with no shadows.
    Ambient,
}

/// Lights sprites, shapes and tiles. Once there is one, what no light reaches is black.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Light2d {
    /// Default: point.
    pub kind: Light2dKind,
    /// Default: white.
    pub color: Color,
    /// At 1, white light shows things in their own colours. Default: 1.
    #[reflect(range = 0.0..)]
    pub intensity: f32,
    /// Where it has faded to nothing. For a directional light, the length of its shadows. Default: 5.
    #[reflect(unit = "m", positive)]
    pub range: f32,
    /// How much of the light stays near its source; 0 is a broad, even pool. Default: 4.
    #[reflect(range = 0.0..)]
    pub falloff: f32,
    /// A spot light's cone, from edge to edge. Default: 60.
    #[reflect(unit = "degrees", range = 0.0..=360.0)]
    pub angle: f32,
    /// The share of the cone that fades towards its edge. Default: 0.5.
    #[reflect(range = 0.0..=1.0)]
    pub angle_softness: f32,
    /// How far in front of the picture it hangs; a low light shows more relief. A directional light
    /// rises this much in a metre. Default: 1.
    #[reflect(unit = "m", positive)]
    pub height: f32,
    /// Whether occluders block it. Default: off.
    pub shadows: bool,
    /// The size of the source: a larger one casts softer shadows. Default: 0.15.
    #[reflect(unit = "m", range = 0.0..)]
    pub source_radius: f32,
}

impl Default for Light2d {
    fn default() -> Self {
        Self {
            kind: Light2dKind::Point,
            color: Color::WHITE,
            intensity: 1.0,
            range: 5.0,
            falloff: 4.0,
            angle: 60.0,
            angle_softness: 0.5,
            height: 1.0,
            shadows: false,
            source_radius: 0.15,
        }
    }
}

/// On a camera, says how 2D light is drawn for it.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Lighting2d {
    /// The lowest layer that is lit. Default: every layer.
    pub min_layer: i16,
    /// The highest layer that is lit. Default: every layer.
    pub max_layer: i16,
    /// The share of the screen's width and height at which light is worked out. Default: 0.5.
    #[reflect(range = 0.05..=1.0)]
    pub resolution: f32,
}

impl Default for Lighting2d {
    fn default() -> Self {
        Self { min_layer: i16::MIN, max_layer: i16::MAX, resolution: 0.5 }
    }
}

/// The outline of an [`Occluder2d`], around its entity.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub enum OccluderShape {
    /// A rectangle.
    Box {
        /// Width and height.
        #[reflect(unit = "m", default = Vec2::ONE)]
        size: Vec2,
    },
    /// A disc.
    Circle {
        /// From the middle to the edge.
        #[reflect(unit = "m", positive, default = 0.5)]
        radius: f32,
    },
    /// Any closed outline that does not cross itself. Two points make a thin wall.
    Polygon {
        /// Its corners, in either direction.
        #[reflect(unit = "m")]
        points: Vec<Vec2>,
    },
}

impl Default for OccluderShape {
    fn default() -> Self {
        Self::Box { size: Vec2::ONE }
    }
}

/// Casts a shadow from each [`Light2d`] that has `shadows`.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Occluder2d {
    /// Default: a box, 1 by 1.
    pub shape: OccluderShape,
    /// Leaves its own inside in shadow too. Default: off.
    pub self_shadow: bool,
}

impl Occluder2d {
    /// Shadows start on the right of each edge.
    pub(crate) fn edges(&self) -> Vec<[Vec2; 2]> {
        let corners: Vec<Vec2> = match &self.shape {
            OccluderShape::Box { size } => [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
                .map(|corner| Vec2::from(corner) * *size)
                .into(),
            OccluderShape::Circle { radius } => (0..CIRCLE_EDGES)
                .map(|index| Vec2::from_angle(TAU * f32::from(index) / f32::from(CIRCLE_EDGES)) * *radius)
                .collect(),
            OccluderShape::Polygon { points } => points.clone(),
        };
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let is_clockwise = edges.clone().map(|(from, &to)| from.perp_dot(to)).sum::<f32>() < 0.0;
        edges
            .map(|(&from, &to)| if is_clockwise == self.self_shadow { [from, to] } else { [to, from] })
            .collect()
    }
}
