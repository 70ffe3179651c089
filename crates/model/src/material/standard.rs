//! The engine's own material, in plain words: metallic-roughness, as in glTF.

use bytemuck::{Pod, Zeroable};
use wigeon_assets::Handle;
use wigeon_assets::kinds::{ColorSpace, Texture, TextureFilter, TextureWrap};
use wigeon_core::math::{Vec2, cos, sin};
use wigeon_core::{Color, Reflect};

use super::{BlendMode, Material, TextureSlot};

/// Describes a [`Material`] of the standard shader. `.into()` makes it one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StandardMaterial {
    /// Default: opaque.
    pub blend: BlendMode,
    /// Whether the backs of triangles are drawn too. Default: false.
    pub two_sided: bool,
    /// Its numbers and colours.
    pub values: StandardValues,
    /// Its maps. Each multiplies the value of the same name.
    pub textures: StandardTextures,
}

/// The numbers and colours of a [`StandardMaterial`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct StandardValues {
    /// The base colour and opacity. Default: white.
    pub color: Color,
    /// 0 is a mirror and 1 is matte. Default: 0.8.
    #[reflect(range = 0.0..=1.0)]
    pub roughness: f32,
    /// 1 for bare metal. Default: 0.
    #[reflect(range = 0.0..=1.0)]
    pub metallic: f32,
    /// Scales the highlights of what is not metal; 1 reflects 4% head on. Default: 1.
    #[reflect(range = 0.0..)]
    pub specular: f32,
    /// Tints those highlights. Default: white.
    pub specular_color: Color,
    /// The light that it gives off. Default: black.
    pub emissive: Color,
    /// Multiplies `emissive`; above 1 it blooms. Default: 1.
    #[reflect(range = 0.0..)]
    pub emissive_intensity: f32,
    /// The strength of the normal map. Default: 1.
    pub normal_scale: f32,
    /// The strength of the occlusion map. Default: 1.
    #[reflect(range = 0.0..=1.0)]
    pub occlusion_strength: f32,
    /// Light given off where the surface turns away from the camera. Default: black.
    pub rim: Color,
    /// The higher, the thinner the rim. Default: 3.
    #[reflect(positive)]
    pub rim_power: f32,
    /// A cut-out has holes where alpha is below this. Default: 0.5.
    #[reflect(range = 0.0..)]
    pub alpha_cutoff: f32,
    /// Shows its colour as it is, whatever the light. Default: false.
    pub unlit: bool,
    /// Multiplies the colour by the mesh's own, if it has any. Default: true.
    pub vertex_colors: bool,
}

impl Default for StandardValues {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            roughness: 0.8,
            metallic: 0.0,
            specular: 1.0,
            specular_color: Color::WHITE,
            emissive: Color::BLACK,
            emissive_intensity: 1.0,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            rim: Color::BLACK,
            rim_power: 3.0,
            alpha_cutoff: 0.5,
            unlit: false,
            vertex_colors: true,
        }
    }
}

/// The maps of a [`StandardMaterial`]. Several may name one texture, and read different channels.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct StandardTextures {
    /// sRGB colour, and opacity.
    pub color: TextureMap,
    /// Tangent-space normals, with green pointing up.
    pub normal: TextureMap,
    /// How much ambient light arrives. Read from red by default.
    pub occlusion: TextureMap,
    /// Read from green by default.
    pub roughness: TextureMap,
    /// Read from blue by default.
    pub metallic: TextureMap,
    /// Read from red by default.
    pub specular: TextureMap,
    /// sRGB colour.
    pub emissive: TextureMap,
}

/// One of a texel's four numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Channel {
    /// The first.
    #[default]
    Red,
    /// The second.
    Green,
    /// The third.
    Blue,
    /// The fourth.
    Alpha,
}

/// A texture, and how it lies on a mesh: UVs are scaled, then turned, then offset, as in glTF.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct TextureMap {
    /// Default: none.
    pub source: Handle<Texture>,
    /// How often it repeats. Default: once each way.
    pub scale: Vec2,
    /// Turns the UVs counter-clockwise about the picture's top left. Default: 0.
    #[reflect(unit = "degrees")]
    pub rotation: f32,
    /// Default: none.
    pub offset: Vec2,
    /// Which of the mesh's two sets of UVs. Default: 0.
    #[reflect(range = 0..=1)]
    pub uv_set: u8,
    /// For a map of one number. Default: as glTF packs them, which suits grey pictures too.
    pub channel: Option<Channel>,
    /// For a map of one number: use one minus it, as for a map of gloss. Default: false.
    pub invert: bool,
    /// Default: the texture's own.
    pub filter: Option<TextureFilter>,
    /// What lies beyond the left and right edges. Default: `repeat`.
    pub wrap_u: TextureWrap,
    /// What lies beyond the top and bottom edges. Default: `repeat`.
    pub wrap_v: TextureWrap,
}

impl Default for TextureMap {
    fn default() -> Self {
        Handle::default().into()
    }
}

impl From<Handle<Texture>> for TextureMap {
    fn from(source: Handle<Texture>) -> Self {
        Self {
            source,
            scale: Vec2::ONE,
            rotation: 0.0,
            offset: Vec2::ZERO,
            uv_set: 0,
            channel: None,
            invert: false,
            filter: None,
            wrap_u: TextureWrap::Repeat,
            wrap_v: TextureWrap::Repeat,
        }
    }
}

/// `Map` in `engine/standard.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MapBlock {
    u: [f32; 3],
    uv_set: f32,
    v: [f32; 3],
    bias: f32,
    weights: [f32; 4],
}

/// `Standard` in `engine/standard.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Block {
    color: Color,
    emissive: [f32; 3],
    roughness: f32,
    specular: [f32; 3],
    metallic: f32,
    rim: [f32; 3],
    rim_power: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    alpha_cutoff: f32,
    vertex_colors: f32,
    unlit: [f32; 4],
    maps: [MapBlock; Material::MAX_TEXTURES],
}

impl TextureMap {
    fn block(&self, usual: Channel) -> MapBlock {
        let (sine, cosine) = (sin(self.rotation.to_radians()), cos(self.rotation.to_radians()));
        let mut weights = [0.0; 4];
        weights[self.channel.unwrap_or(usual) as usize] = if self.invert { -1.0 } else { 1.0 };
        MapBlock {
            u: [cosine * self.scale.x, sine * self.scale.y, self.offset.x],
            uv_set: self.uv_set.min(1).into(),
            v: [-sine * self.scale.x, cosine * self.scale.y, self.offset.y],
            bias: self.invert.into(),
            weights,
        }
    }

    fn slot(&self, color_space: ColorSpace) -> TextureSlot {
        let (texture, wrap) = (self.source.clone(), [self.wrap_u, self.wrap_v]);
        TextureSlot { texture, color_space: Some(color_space), filter: self.filter, wrap }
    }
}

impl From<StandardMaterial> for Material {
    fn from(StandardMaterial { blend, two_sided, values, textures }: StandardMaterial) -> Self {
        let maps = [
            (&textures.color, ColorSpace::Srgb, Channel::Red),
            (&textures.normal, ColorSpace::Linear, Channel::Red),
            (&textures.occlusion, ColorSpace::Linear, Channel::Red),
            (&textures.roughness, ColorSpace::Linear, Channel::Green),
            (&textures.metallic, ColorSpace::Linear, Channel::Blue),
            (&textures.specular, ColorSpace::Linear, Channel::Red),
            (&textures.emissive, ColorSpace::Srgb, Channel::Red),
        ];
        let scaled = |Color { r, g, b, .. }, factor: f32| [r, g, b].map(|channel| channel * factor);
        let block = Block {
            color: values.color,
            emissive: scaled(values.emissive, values.emissive_intensity),
            roughness: values.roughness,
            specular: scaled(values.specular_color, values.specular),
            metallic: values.metallic,
            rim: scaled(values.rim, values.rim.a),
            rim_power: values.rim_power,
            normal_scale: values.normal_scale,
            occlusion_strength: values.occlusion_strength,
            alpha_cutoff: values.alpha_cutoff,
            vertex_colors: values.vertex_colors.into(),
            unlit: [values.unlit.into(); 4],
            maps: maps.map(|(map, _, channel)| map.block(channel)),
        };
        let textures = maps.map(|(map, color_space, _)| map.slot(color_space)).into();
        Self { blend, two_sided, textures, ..Self::new(Handle::default(), &block) }
    }
}

impl From<Color> for Material {
    /// A matte standard material, blended if the colour is translucent.
    fn from(color: Color) -> Self {
        let blend = if color.a < 1.0 { BlendMode::Blend } else { BlendMode::Opaque };
        let values = StandardValues { color, ..StandardValues::default() };
        StandardMaterial { blend, values, ..StandardMaterial::default() }.into()
    }
}
