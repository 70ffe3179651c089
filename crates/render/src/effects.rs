//! The components that say what becomes of a camera's picture.

use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::Reflect;
use wigeon_model::Material;

/// How light of any brightness is fitted to the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum ToneMapping {
    /// Keeps colours as they were painted until they near white.
    #[default]
    Neutral,
    /// More contrast, and highlights that fade gently, as on film.
    Filmic,
    /// Cuts off at white.
    None,
}

/// How the edges of meshes are smoothed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum AntiAliasing {
    /// Four samples a pixel: the sharpest.
    #[default]
    Msaa,
    /// A blur along edges: cheaper, and it smooths cut-outs too.
    Fxaa,
    /// They are not.
    None,
}

/// What is done to the picture of the camera on the same entity. A camera that sees models has these defaults.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct PostProcess {
    /// Multiplies all light before tone mapping. Default: 1.
    #[reflect(range = 0.0..)]
    pub exposure: f32,
    /// Default: neutral.
    pub tone_mapping: ToneMapping,
    /// How much very bright things glow; 0 is off. Default: 0.5.
    #[reflect(range = 0.0..)]
    pub bloom: f32,
    /// The light above which a mesh or the sky glows; white is 1. Default: 1.5.
    #[reflect(range = 0.0..)]
    pub bloom_threshold: f32,
    /// Default: msaa.
    pub anti_aliasing: AntiAliasing,
    /// Materials whose shaders include `engine/screen.wgsl`, run in order on the finished picture.
    pub passes: Vec<Handle<Material>>,
}

impl Default for PostProcess {
    fn default() -> Self {
        let (tone_mapping, anti_aliasing, passes) = Default::default();
        Self { exposure: 1.0, tone_mapping, bloom: 0.5, bloom_threshold: 1.5, anti_aliasing, passes }
    }
}

/// Makes the camera on the same entity draw into a texture, and not on the screen.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct RenderTarget {
    /// Any picture. Every sprite and material that uses it shows what the camera sees instead.
    pub texture: Handle<Texture>,
    /// Width and height in pixels. Default: the picture's own.
    #[reflect(range = 1..=16384)]
    pub size: Option<[u32; 2]>,
}
