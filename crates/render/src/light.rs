//! The components that light a 3D scene.

use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::{Color, Reflect};

/// Where a [`Light`] shines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum LightKind {
    /// Everywhere, along its entity's -Z, as the sun does.
    #[default]
    Directional,
    /// All round its entity.
    Point,
    /// In a cone along its entity's -Z.
    Spot,
}

/// Lights models. A world with no light and no environment is lit from over the camera's shoulder.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Light {
    /// Default: directional.
    pub kind: LightKind,
    /// Default: white.
    pub color: Color,
    /// At 1, a surface that faces it shows its own colour; for a point or spot light, at 3 m. Default: 1.
    #[reflect(range = 0.0..)]
    pub intensity: f32,
    /// Where a point or spot light has faded to nothing. Default: 15.
    #[reflect(unit = "m", positive)]
    pub range: f32,
    /// From one side of a spot light's cone to the other. Default: 60.
    #[reflect(unit = "degrees", range = 1.0..=160.0)]
    pub angle: f32,
    /// The share of the cone over which its edge fades. Default: 0.4.
    #[reflect(range = 0.0..=1.0)]
    pub softness: f32,
    /// Default: on.
    pub shadows: bool,
}

impl Default for Light {
    fn default() -> Self {
        Self::new(LightKind::Directional)
    }
}

impl Light {
    /// A white light that casts shadows.
    pub fn new(kind: LightKind) -> Self {
        Self {
            kind,
            color: Color::WHITE,
            intensity: 1.0,
            range: 15.0,
            angle: 60.0,
            softness: 0.4,
            shadows: true,
        }
    }
}

/// The sky, its light, fog, and the reach of shadows. A camera uses its own, or else the first that is on no camera.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Environment {
    /// A panorama such as `sky.hdr`. Default: none, which gives a gradient of the three colours.
    pub sky: Handle<Texture>,
    /// Whether the sky is drawn in place of the camera's clear colour. It lights the scene either way. Default: on.
    pub show_sky: bool,
    /// Turns the panorama about Y. Default: 0.
    #[reflect(unit = "degrees")]
    pub sky_rotation: f32,
    /// Multiplies the sky, as it is seen and as it lights. Default: 1.
    #[reflect(range = 0.0..)]
    pub sky_intensity: f32,
    /// Straight up. Default: a clear blue.
    pub sky_color: Color,
    /// Default: a pale blue.
    pub horizon_color: Color,
    /// Below the horizon. Default: a warm grey.
    pub ground_color: Color,
    /// Multiplies the light that the sky casts. Default: 1.
    #[reflect(range = 0.0..)]
    pub ambient: f32,
    /// The share that each metre of fog hides. Default: 0.
    #[reflect(range = 0.0..)]
    pub fog_density: f32,
    /// Default: a pale blue.
    pub fog_color: Color,
    /// How far from the camera fog begins. Default: 0.
    #[reflect(unit = "m", range = 0.0..)]
    pub fog_start: f32,
    /// How far from the camera the sun's shadows reach. The less, the sharper. Default: 80.
    #[reflect(unit = "m", range = 0.0..)]
    pub shadow_distance: f32,
    /// Texels along a side of each of the sun's four shadow maps. Default: 1024.
    #[reflect(range = 128..=4096)]
    pub shadow_size: u32,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            sky: Handle::default(),
            show_sky: true,
            sky_rotation: 0.0,
            sky_intensity: 1.0,
            sky_color: Color::hex(0x5c8fd6),
            horizon_color: Color::hex(0xcbdae8),
            ground_color: Color::hex(0x7d766e),
            ambient: 1.0,
            fog_density: 0.0,
            fog_color: Color::hex(0xc4d3e1),
            fog_start: 0.0,
            shadow_distance: 80.0,
            shadow_size: 1024,
        }
    }
}
