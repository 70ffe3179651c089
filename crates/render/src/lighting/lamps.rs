//! A world's lights, where they are in this frame.

use wigeon_core::Entity;
use wigeon_core::math::{Vec3, Vec4, cos, tan};
use wigeon_scene::World;

use super::rgb;
use super::shadows::{CUBE_FACES, ShadowMap, Tile};
use crate::{Light, LightKind};

/// Where a directional light is taken to be, when it is not the sun.
const FAR_AWAY: f32 = 1e7;

#[derive(Clone, Copy)]
pub(super) struct Lamp {
    light: Light,
    position: Vec3,
    /// In which it shines.
    pub(super) direction: Vec3,
    pub(super) age: u64,
}

impl Lamp {
    /// Every light that gives any, and whether there are others.
    pub(super) fn gather(world: &World, blend: f32, lamps: &mut Vec<Self>) -> bool {
        lamps.clear();
        let mut has_any = false;
        for (entity, &light) in world.read::<(Entity, &Light)>() {
            has_any = true;
            let pose = world.poses().blended(entity, blend);
            let direction = (-pose.linear().z_axis).try_normalize().unwrap_or(Vec3::NEG_Z);
            let age = world.spawn_order(entity).unwrap_or(0);
            let lamp = Self { light, position: pose.translation(), direction, age };
            if lamp.color().max_element() > 0.0
                && lamp.color().is_finite()
                && lamp.position.is_finite()
                && light.range > 0.0
            {
                lamps.push(lamp);
            }
        }
        has_any
    }

    /// Takes out the directional light that gets the cascades: the brightest of those that cast shadows, or of all.
    pub(super) fn take_sun(lamps: &mut Vec<Self>) -> Option<Self> {
        let rank =
            |lamp: &Self| (lamp.light.shadows, lamp.color().element_sum().to_bits(), u64::MAX - lamp.age);
        let suns = lamps.iter().enumerate().filter(|(_, lamp)| lamp.light.kind == LightKind::Directional);
        let sun = suns.max_by_key(|(_, lamp)| rank(lamp))?.0;
        Some(lamps.swap_remove(sun))
    }

    pub(super) fn color(&self) -> Vec3 {
        rgb(self.light.color) * self.light.intensity
    }

    pub(super) fn casts_shadows(&self) -> bool {
        self.light.shadows
    }

    fn half_angle(&self) -> f32 {
        self.light.angle.clamp(1.0, 160.0).to_radians() / 2.0
    }

    /// A sphere around all that it lights, unless that is everything.
    pub(super) fn bounds(&self) -> Option<Vec4> {
        let range = self.light.range.min(FAR_AWAY);
        match self.light.kind {
            LightKind::Directional => None,
            LightKind::Spot if self.light.angle < 110.0 => {
                let radius = range / (2.0 * cos(self.half_angle()));
                Some((self.position + self.direction * radius).extend(radius))
            }
            LightKind::Point | LightKind::Spot => Some(self.position.extend(range)),
        }
    }

    /// The lower, the more a camera at `eye` needs it.
    pub(super) fn remoteness(&self, eye: Vec3) -> f32 {
        if self.light.kind == LightKind::Directional {
            0.0
        } else {
            self.position.distance(eye) / self.light.range
        }
    }

    pub(super) fn shadow_map_count(&self) -> usize {
        match self.light.kind {
            LightKind::Point if self.light.shadows => CUBE_FACES.len(),
            LightKind::Spot if self.light.shadows => 1,
            _ => 0,
        }
    }

    pub(super) fn shadow_map(&self, face: usize, tile: Tile) -> ShadowMap {
        let (direction, spread) = match self.light.kind {
            LightKind::Spot => (self.direction, tan(self.half_angle())),
            _ => (CUBE_FACES[face], 1.0),
        };
        ShadowMap::of_lamp(
            self.position,
            direction,
            spread,
            self.light.range,
            self.bounds().unwrap_or_default(),
            tile,
        )
    }

    /// Its record in the light table, where its first shadow map is at `shadow`.
    pub(super) fn texels(&self, shadow: Option<usize>) -> [Vec4; 3] {
        let place = match self.light.kind {
            LightKind::Directional => (self.direction * -FAR_AWAY).extend(0.0),
            _ => self.position.extend(self.light.range.min(FAR_AWAY).powi(-2)),
        };
        let cone = match self.light.kind {
            LightKind::Spot => {
                let [outer, inner] =
                    [1.0, 1.0 - self.light.softness].map(|share| cos(self.half_angle() * share));
                (-self.direction).extend(-outer) / (inner - outer).max(1e-5)
            }
            _ => Vec4::W,
        };
        [place, self.color().extend(shadow.map_or(-1.0, |at| at as f32)), cone]
    }
}
