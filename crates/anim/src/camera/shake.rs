//! Shakes a camera.
//!
//! The shake is added as a step ends and taken off as the next begins, by putting back the stored
//! pose. Subtracting it again would leave a rounding error each time, and the camera would wander.

use wigeon_core::Reflect;
use wigeon_core::math::{FloatExt, Quat, Rng, Vec3};
use wigeon_scene::{Transform, World};

/// Shakes the entity as it is drawn. Scripts and rigs see it at rest.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct CameraShake {
    /// From 0 to 1. It dies away, and the shake is as strong as its square. Default: 0.
    #[reflect(range = 0.0..=1.0)]
    pub amount: f32,
    /// How much of `amount` goes in a second. Default: 1.5.
    #[reflect(range = 0.0..)]
    pub decay: f32,
    /// The farthest it moves across and up the view. Default: 0.5.
    #[reflect(range = 0.0.., unit = "m")]
    pub distance: f32,
    /// The farthest it rolls. Default: 2.
    #[reflect(range = 0.0..=180.0, unit = "degrees")]
    pub angle: f32,
    /// How often it changes course in a second. Default: 25.
    #[reflect(range = 0.0..=1000.0)]
    pub frequency: f32,
    /// Chooses the pattern. Default: 0.
    pub seed: u32,
    /// How far into the pattern it is. The engine keeps it.
    pub phase: f64,
    /// Between steps, the pose that it is shaken from. The engine keeps it.
    pub rest: Option<Transform>,
}

impl Default for CameraShake {
    fn default() -> Self {
        Self {
            amount: 0.0,
            decay: 1.5,
            distance: 0.5,
            angle: 2.0,
            frequency: 25.0,
            seed: 0,
            phase: 0.0,
            rest: None,
        }
    }
}

impl CameraShake {
    /// Adds to `amount`, up to 1: about 0.3 for a bump, and 1 for a blast.
    pub fn add(&mut self, amount: f32) {
        self.amount = (self.amount + amount).clamp(0.0, 1.0);
    }

    /// Puts every shaken entity back at rest. Call it as a step begins.
    #[doc(hidden)]
    pub fn undo_all(world: &mut World) {
        for (mut shake, mut transform) in world.query::<(&mut Self, &mut Transform)>().including_disabled() {
            let Some(rest) = shake.rest else { continue };
            shake.rest = None;
            // One that has been moved between steps, as by an edit to its scene, stays there.
            let (shaken, rounding) = (shake.shaken(rest), 1e-3 * (1.0 + shake.distance));
            if transform.position.abs_diff_eq(shaken.position, rounding) {
                *transform = rest;
            }
        }
    }

    /// Lets `seconds` of every shake pass, and adds it to its entity. Call it as a step ends.
    #[doc(hidden)]
    pub fn step_all(world: &mut World, seconds: f32) {
        for (mut shake, mut transform) in world.query::<(&mut Self, &mut Transform)>() {
            if shake.amount > 0.0 {
                shake.amount = (shake.amount - shake.decay * seconds).clamp(0.0, 1.0);
                shake.phase += f64::from(shake.frequency * seconds);
                shake.rest = Some(*transform);
                *transform = shake.shaken(*transform);
            }
        }
    }

    fn shaken(&self, rest: Transform) -> Transform {
        let [across, up, roll] = [0, 1, 2].map(|lane| self.noise(lane) * self.amount * self.amount);
        let position = rest.position + rest.rotation * Vec3::new(across, up, 0.0) * self.distance;
        let rotation = rest.rotation * Quat::from_rotation_z((roll * self.angle).to_radians());
        Transform { position, rotation, ..rest }
    }

    /// Goes smoothly through a new number from -1 to 1 at each whole phase.
    fn noise(&self, lane: u64) -> f32 {
        let knot = |at: u64| Rng::new(u64::from(self.seed) << 32 ^ at << 2 ^ lane).range(-1.0..1.0);
        let (whole, t) = (self.phase as u64, self.phase.fract() as f32);
        knot(whole).lerp(knot(whole.wrapping_add(1)), t * t * (3.0 - 2.0 * t))
    }
}
