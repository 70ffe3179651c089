//! Where shadow maps look, and where they lie in a camera's atlas.
//!
//! The atlas is a square for the sun's four cascades, a square for lamps, or both side by side.

use wigeon_core::math::{Mat4, UVec2, Vec2, Vec3, Vec4};

use crate::lens::Lens;

/// Where each cascade ends, as a share of the shadow distance.
const SPLITS: [f32; 4] = [0.06, 0.16, 0.4, 1.0];
/// The cascades of an orthographic camera, as multiples of its view.
const FLAT_CASCADES: [f32; 3] = [1.25, 3.0, 8.0];
/// How far towards the sun a thing may be and still cast a shadow, in metres.
const CASTER_REACH: f32 = 1000.0;
const LAMP_NEAR: f32 = 0.05;
/// Texels kept round each map, for the filter and the bias to reach into.
const MARGIN: f32 = 6.0;
/// The most maps that lamps share. A point light takes six.
pub(super) const MOST_LAMP_MAPS: usize = 64;
pub(super) const CUBE_FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

/// A square of the atlas, in texels.
#[derive(Clone, Copy)]
pub(crate) struct Tile {
    pub(crate) corner: UVec2,
    pub(crate) side: u32,
}

impl Tile {
    /// Part `index` of this tile, when it is cut into enough for `count`.
    pub(super) fn part(self, index: usize, count: usize) -> Self {
        let across = [2, 4].into_iter().find(|across| count <= across * across).unwrap_or(8);
        let side = self.side / across as u32;
        Self {
            corner: self.corner + UVec2::new((index % across) as u32, (index / across) as u32) * side,
            side,
        }
    }

    /// How much wider than what it must show a map is.
    fn slack(self) -> f32 {
        self.side as f32 / (self.side as f32 - 2.0 * MARGIN)
    }
}

pub(crate) struct ShadowMap {
    pub(crate) clip_from_world: Mat4,
    pub(crate) tile: Tile,
    /// A lamp's bounding sphere, which holds all that can shade it.
    pub(crate) within: Option<Vec4>,
    /// The width of a texel in metres, at a distance of one metre if there is perspective.
    texel: f32,
}

impl ShadowMap {
    /// Shows `sphere` from the sun. It moves by whole texels and never changes size, so edges do not crawl.
    pub(super) fn of_sun(sphere: Vec4, to_sun: Vec3, tile: Tile) -> Self {
        let (middle, radius) = (sphere.truncate(), sphere.w * tile.slack());
        let texel = 2.0 * radius / tile.side as f32;
        let [x, y] =
            sideways(to_sun).map(|axis| axis.extend(-(axis.dot(middle) / texel).round() * texel) / radius);
        let z = to_sun.extend(radius - to_sun.dot(middle)) / (2.0 * radius + CASTER_REACH);
        Self { clip_from_world: Mat4::from_cols(x, y, z, Vec4::W).transpose(), tile, within: None, texel }
    }

    /// Looks from `position` along `direction`, `spread` metres to each side at one metre.
    pub(super) fn of_lamp(
        position: Vec3,
        direction: Vec3,
        spread: f32,
        range: f32,
        bounds: Vec4,
        tile: Tile,
    ) -> Self {
        let (spread, far) = (spread * tile.slack(), range.max(2.0 * LAMP_NEAR));
        let along = |axis: Vec3| axis.extend(-axis.dot(position));
        let ([x, y], w) = (sideways(direction).map(|axis| along(axis) / spread), along(direction));
        let z = (Vec4::W * far - w) * (LAMP_NEAR / (far - LAMP_NEAR));
        let clip_from_world = Mat4::from_cols(x, y, z, w).transpose();
        Self { clip_from_world, tile, within: Some(bounds), texel: 2.0 * spread / tile.side as f32 }
    }

    /// Its record in the light table.
    pub(super) fn texels(&self, atlas: Vec2) -> [Vec4; 5] {
        let half = self.tile.side as f32 / 2.0 / atlas;
        let middle = self.tile.corner.as_vec2() / atlas + half;
        let to_atlas =
            Mat4::from_cols(Vec4::X * half.x, Vec4::Y * -half.y, Vec4::Z, middle.extend(0.0).extend(1.0));
        let matrix = to_atlas * self.clip_from_world;
        [matrix.x_axis, matrix.y_axis, matrix.z_axis, matrix.w_axis, Vec4::splat(self.texel)]
    }
}

/// Two axes across `direction`. The first is level, so that upright edges fall along rows of texels.
fn sideways(direction: Vec3) -> [Vec3; 2] {
    let x = Vec3::Y.cross(direction).try_normalize().unwrap_or(Vec3::X);
    [x, direction.cross(x)]
}

/// The spheres that the sun's cascades cover, smallest first. Those that are not needed have no radius.
///
/// An orthographic camera is as sharp at any depth, so its cascades surround the depth `focus`.
pub(super) fn cascades(lens: &Lens, distance: f32, focus: f32) -> [Vec4; 4] {
    let (slope, ahead) = (lens.radius(), |depth: f32| lens.eye.position + lens.eye.forward * depth);
    std::array::from_fn(|index| {
        if !lens.eye.has_perspective {
            return FLAT_CASCADES.get(index).map_or(Vec4::ZERO, |times| ahead(focus).extend(slope * times));
        }
        let end_of = |index: usize| SPLITS[index] * distance.min(lens.far);
        let (near, far) = (index.checked_sub(1).map_or(0.0, end_of), end_of(index));
        let depth = far.min((near + far) / 2.0 * (1.0 + slope * slope));
        ahead(depth).extend(Vec2::new(far - depth, far * slope).length())
    })
}
