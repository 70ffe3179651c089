//! What a scene says about sound.

use wigeon_assets::Handle;
use wigeon_assets::kinds::Sound;
use wigeon_core::Reflect;

/// A sound and how to play it. As a component, it plays from its entity for as long as `playing` is set.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct AudioSource {
    /// Changing it stops the old sound and starts the new.
    pub sound: Handle<Sound>,
    /// Set it to start and clear it to stop. It clears itself when the sound ends. Default: true.
    pub playing: bool,
    /// Holds the sound where it is. Default: false.
    pub paused: bool,
    /// Whether it plays until stopped. Default: false.
    pub looping: bool,
    /// Multiplies its samples. Default: 1.
    #[reflect(range = 0.0..=4.0)]
    pub volume: f32,
    /// Multiplies its speed: 2 is an octave up and half as long. Default: 1.
    #[reflect(range = 0.01..=16.0)]
    pub pitch: f32,
    /// From -1, left, to 1, right. Default: 0.
    #[reflect(range = -1.0..=1.0)]
    pub pan: f32,
    /// The bus it plays on. Default: `effects`.
    pub bus: String,
    /// Whether its place matters. Default: `everywhere`.
    pub space: AudioSpace,
    /// It has its full volume within this distance of the listener. Default: 5.
    #[reflect(positive, unit = "m")]
    pub near: f32,
    /// It is silent from this distance on. Default: 50.
    #[reflect(positive, unit = "m")]
    pub far: f32,
    /// Past the voice limit, higher priorities are heard first, and then the louder. Default: 0.
    pub priority: i32,
    /// How long it takes to rise from silence when it starts. Default: 0.
    #[reflect(range = 0.0.., unit = "s")]
    pub fade_in: f32,
    /// How long it takes to fall silent when it is stopped or its entity goes. Default: 0.
    #[reflect(range = 0.0.., unit = "s")]
    pub fade_out: f32,
    /// How far into the sound it starts. Default: 0.
    #[reflect(range = 0.0.., unit = "s")]
    pub start: f64,
    /// Where a loop goes back to, so that music can have an opening. Default: 0.
    #[reflect(range = 0.0.., unit = "s")]
    pub loop_start: f64,
}

impl Default for AudioSource {
    fn default() -> Self {
        Self {
            sound: Handle::default(),
            playing: true,
            paused: false,
            looping: false,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            bus: String::new(),
            space: AudioSpace::Everywhere,
            near: 5.0,
            far: 50.0,
            priority: 0,
            fade_in: 0.0,
            fade_out: 0.0,
            start: 0.0,
            loop_start: 0.0,
        }
    }
}

impl AudioSource {
    /// Plays `sound` once, as it is.
    pub fn new(sound: Handle<Sound>) -> Self {
        Self { sound, ..Self::default() }
    }

    /// The pitch within its limits, which Rust code can step outside.
    pub(crate) fn speed(&self) -> f64 {
        within(self.pitch, 0.01, 16.0).into()
    }

    /// Where a sound of this `length` loops back to, if it loops.
    pub(crate) fn loop_point(&self, length: f64) -> Option<f64> {
        self.looping.then_some(if (0.0..length).contains(&self.loop_start) { self.loop_start } else { 0.0 })
    }
}

impl From<Handle<Sound>> for AudioSource {
    fn from(sound: Handle<Sound>) -> Self {
        Self::new(sound)
    }
}

impl From<&Handle<Sound>> for AudioSource {
    fn from(sound: &Handle<Sound>) -> Self {
        Self::new(sound.clone())
    }
}

/// How a sound's place changes what is heard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum AudioSpace {
    /// Not at all: for music and menus.
    #[default]
    Everywhere,
    /// By where it is on the listener's X and Y. Depth is ignored.
    #[reflect(rename = "2d")]
    Flat,
    /// By where it is in all three dimensions.
    #[reflect(rename = "3d")]
    Solid,
}

/// The ears. Of several, the one spawned last hears.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct AudioListener {}

/// `clamp`, but NaN comes out as the number nearest to zero: one NaN would silence a bus for good.
pub(crate) fn within(number: f32, min: f32, max: f32) -> f32 {
    if number.is_nan() { 0.0_f32.clamp(min, max) } else { number.clamp(min, max) }
}
