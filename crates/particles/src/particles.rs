//! The [`Particles`] component.

use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::math::{Rect, Vec2, Vec3};
use wigeon_core::{Blend, Color, Reflect};

use crate::{Curve, EmitterShape, Gradient};

/// Many particles at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Burst {
    /// From the start of each round. Default: 0.
    #[reflect(unit = "s", range = 0.0..)]
    pub time: f32,
    /// Default: 0.
    #[reflect(range = 0..=1_048_576)]
    pub count: u32,
}

/// What particles move with, once they are born.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum ParticleSpace {
    /// They are left behind when the entity moves.
    #[default]
    World,
    /// They move and turn with the entity.
    Local,
}

/// Sends out particles. Each takes its own value from any field that is a pair, `[least, most]`.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Particles {
    /// Turning it on starts a round; those in flight go on when it is off. Default: on.
    pub emitting: bool,
    /// Default: 20.
    #[reflect(unit = "1/s", range = 0.0..)]
    pub rate: f32,
    /// More for the distance that the entity moves. Default: 0.
    #[reflect(unit = "1/m", range = 0.0..)]
    pub rate_per_metre: f32,
    /// Default: none.
    pub bursts: Vec<Burst>,
    /// How many more to send out at the end of this step. `burst` adds to it.
    pub pending: u32,
    /// The length of a round. Default: 1.
    #[reflect(unit = "s", positive)]
    pub duration: f32,
    /// Turns `emitting` off after one round.
    pub one_shot: bool,
    /// Despawns the entity once it has stopped emitting and the last particle is gone.
    pub despawn: bool,
    /// Set once an emitter with `despawn` has been on, so that it still goes after a saved game is loaded.
    pub has_started: bool,
    /// Starts as if `rate` had always been running.
    pub prewarm: bool,
    /// Emitters with the same seed look the same. Default: none, which differs for each entity.
    pub seed: Option<u32>,

    /// Where they are born. Default: point.
    pub shape: EmitterShape,
    /// Keeps them in the entity's XY plane. Turn it off in 3D. Default: on.
    pub flat: bool,
    /// Default: world.
    pub space: ParticleSpace,
    /// Which way they leave, relative to the entity. Zero is outwards from its middle. Default: up.
    pub direction: Vec3,
    /// The cone around `direction`, from edge to edge. Default: 30.
    #[reflect(unit = "degrees", range = 0.0..=360.0)]
    pub spread: f32,
    /// Default: 1 to 2.
    #[reflect(unit = "m/s")]
    pub speed: Vec2,
    /// The share of the entity's own velocity that they take along. Default: 0.
    pub inherit_velocity: f32,
    /// Default: 1.
    #[reflect(unit = "s", positive, range = 0.0..=3600.0)]
    pub lifetime: Vec2,
    /// Their height; a picture keeps its proportions. Default: 0.2.
    #[reflect(unit = "m", range = 0.0..)]
    pub size: Vec2,
    /// Anticlockwise, at birth. Default: 0.
    #[reflect(unit = "degrees")]
    pub rotation: Vec2,
    /// Default: 0.
    #[reflect(unit = "degrees/s")]
    pub spin: Vec2,
    /// Default: white.
    pub color: Color,
    /// Each takes a colour between `color` and this. Default: none.
    pub other_color: Option<Color>,

    /// In the world's axes. Default: none.
    #[reflect(unit = "m/s²")]
    pub gravity: Vec3,
    /// Slows them: at 1 they lose 63% of their speed in a second. Default: 0.
    #[reflect(unit = "1/s", range = 0.0..)]
    pub drag: f32,
    /// How far they wander from their path. Default: 0.
    #[reflect(unit = "m", range = 0.0..)]
    pub wander: f32,
    /// Default: 0.5.
    #[reflect(unit = "Hz", range = 0.0..)]
    pub wander_frequency: f32,
    /// Multiplies `size`. Default: none.
    pub size_over_life: Curve,
    /// Multiplies `color`. Default: fades out.
    pub color_over_life: Gradient,
    /// Multiplies the colour past white, for a glow. Default: 1.
    #[reflect(range = 0.0..)]
    pub intensity: f32,

    /// Default: none, which draws dots.
    pub texture: Handle<Texture>,
    /// The part of the picture to show, from its top left corner. Default: all of it.
    #[reflect(unit = "px")]
    pub region: Option<Rect>,
    /// The columns and rows of a flipbook, which is read row by row. Default: 1 by 1.
    #[reflect(range = 1..=256)]
    pub frames: [u32; 2],
    /// Loops the flipbook from a random frame; at 0 each keeps that frame. Default: none, once in a life.
    #[reflect(unit = "1/s", range = 0.0..)]
    pub frame_rate: Option<f32>,
    /// The share of a dot's radius that fades. Default: 1.
    #[reflect(range = 0.0..=1.0)]
    pub softness: f32,
    /// With no texture, draws plain squares instead of dots.
    pub square: bool,
    /// Turns each one's top to where it is going, and makes it longer by this much of its travel. Default: 0.
    #[reflect(unit = "s", range = 0.0..)]
    pub stretch: f32,
    /// How much of its path each leaves behind it as a streak. Default: 0.
    #[reflect(unit = "s", range = 0.0..)]
    pub trail: f32,
    /// Default: alpha.
    pub blend: Blend,
    /// Whether 2D lights light them. Default: off.
    pub lit: bool,
    /// Higher layers draw on top. Default: 0.
    pub layer: i16,
}

impl Default for Particles {
    fn default() -> Self {
        Self {
            emitting: true,
            rate: 20.0,
            rate_per_metre: 0.0,
            bursts: Vec::new(),
            pending: 0,
            duration: 1.0,
            one_shot: false,
            despawn: false,
            has_started: false,
            prewarm: false,
            seed: None,
            shape: EmitterShape::Point,
            flat: true,
            space: ParticleSpace::World,
            direction: Vec3::Y,
            spread: 30.0,
            speed: Vec2::new(1.0, 2.0),
            inherit_velocity: 0.0,
            lifetime: Vec2::ONE,
            size: Vec2::splat(0.2),
            rotation: Vec2::ZERO,
            spin: Vec2::ZERO,
            color: Color::WHITE,
            other_color: None,
            gravity: Vec3::ZERO,
            drag: 0.0,
            wander: 0.0,
            wander_frequency: 0.5,
            size_over_life: Curve::default(),
            color_over_life: Gradient::fade_out(),
            intensity: 1.0,
            texture: Handle::default(),
            region: None,
            frames: [1; 2],
            frame_rate: None,
            softness: 1.0,
            square: false,
            stretch: 0.0,
            trail: 0.0,
            blend: Blend::Alpha,
            lit: false,
            layer: 0,
        }
    }
}

impl Particles {
    /// Sends out `count` at the end of this step, even if it is not emitting.
    pub fn burst(&mut self, count: u32) {
        self.pending = self.pending.saturating_add(count);
    }
}
