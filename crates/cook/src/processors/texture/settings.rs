//! What a `.meta` file may say about a texture.

use wigeon_assets::kinds::{Sampler, TextureFilter, TextureFormat, TextureWrap};
use wigeon_core::Reflect;
use wigeon_core::{Error, Result};

/// The settings of pictures of every format. The defaults suit 2D sprites.
#[derive(Clone, Debug, Reflect)]
pub struct TextureSettings {
    /// How texels are stored. Default: `auto`.
    pub compression: Compression,
    /// How hard the BC6H and BC7 encoders search. Default: `normal`.
    pub quality: Quality,
    /// `true` for a whole chain of mip levels, `false` for none. Default: those in the file.
    pub mipmaps: Option<bool>,
    /// What red, green and blue mean. Default: `auto`.
    pub color_space: SourceColorSpace,
    /// The picture holds tangent-space normals, with green pointing up. Default: false.
    pub normal_map: bool,
    /// Inverts green, for a normal map whose green points down. Default: false.
    pub flip_green: bool,
    /// Alpha is a value of its own, not opacity, so it has no effect on colour. Default: false.
    pub alpha_is_data: bool,
    /// For cut-outs: every mip level keeps the top level's share of texels whose
    /// alpha reaches this value. Default: none, or 0.5 with `bc1`.
    #[reflect(range = 0.01..=1.0)]
    pub alpha_cutoff: Option<f32>,
    /// Used when the texture is drawn smaller than it is. Default: `linear`.
    pub min_filter: TextureFilter,
    /// Used when the texture is drawn larger than it is. Default: `linear`.
    pub mag_filter: TextureFilter,
    /// What lies beyond the left and right edges. Default: `clamp`.
    pub wrap_u: TextureWrap,
    /// What lies beyond the top and bottom edges. Default: `clamp`.
    pub wrap_v: TextureWrap,
    /// The longest side to store, in texels. Sprites keep their size. Default: no maximum.
    #[reflect(range = 1..)]
    pub max_size: Option<u32>,
    /// Cuts the picture, from the top down, into an array of this many layers. Default: 1.
    #[reflect(range = 1..=2048)]
    pub layers: u32,
    /// Cuts the picture, a strip of six squares or a horizontal cross, into a cube map.
    /// Default: false.
    pub cube: bool,
    /// The picture is a panorama of the sky: also cook the light it casts, as the part `light`.
    /// Default: if it is high-range and twice as wide as it is high.
    pub sky: Option<bool>,
    /// SVG only: texels drawn for each pixel of the document. Sprites keep their size. Default: 1.
    #[reflect(positive)]
    pub scale: f32,
}

impl Default for TextureSettings {
    fn default() -> Self {
        Self {
            compression: Compression::Auto,
            quality: Quality::Normal,
            mipmaps: None,
            color_space: SourceColorSpace::Auto,
            normal_map: false,
            flip_green: false,
            alpha_is_data: false,
            alpha_cutoff: None,
            min_filter: TextureFilter::Linear,
            mag_filter: TextureFilter::Linear,
            wrap_u: TextureWrap::Clamp,
            wrap_v: TextureWrap::Clamp,
            max_size: None,
            layers: 1,
            cube: false,
            sky: None,
            scale: 1.0,
        }
    }
}

impl TextureSettings {
    pub(super) fn sampler(&self) -> Sampler {
        let Self { min_filter, mag_filter, wrap_u, wrap_v, .. } = *self;
        Sampler { min_filter, mag_filter, wrap_u, wrap_v }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let (cause, fix) = if self.cube && self.layers > 1 {
            ("`cube` and `layers` are both set", "keep one, or save the cube array as DDS or KTX2")
        } else if self.normal_map && matches!(self.compression, Compression::Bc4 | Compression::Bc6h) {
            ("a normal map cannot be stored as `bc4` or `bc6h`", "set `compression` to `bc5`")
        } else {
            return Ok(());
        };
        Err(Error::new(cause).with_fix(fix))
    }
}

/// How a texture's texels are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Compression {
    /// Exact for small pictures, pixel art and SVG; BC7, BC5 or BC6H for the rest.
    #[default]
    Auto,
    /// Exact: 8 bits a channel, or 16-bit floats for high-range pictures.
    None,
    /// Colour with on-or-off alpha, 4 bits a texel.
    Bc1,
    /// Colour with smooth alpha, 8 bits a texel.
    Bc3,
    /// Red alone, 4 bits a texel.
    Bc4,
    /// Red and green, 8 bits a texel.
    Bc5,
    /// High-range colour, 8 bits a texel.
    Bc6h,
    /// Colour with alpha at the best quality, 8 bits a texel.
    Bc7,
}

impl Compression {
    /// The block format that this names, if it names one.
    pub(super) fn block_format(self) -> Option<TextureFormat> {
        match self {
            Self::Auto | Self::None => None,
            Self::Bc1 => Some(TextureFormat::Bc1),
            Self::Bc3 => Some(TextureFormat::Bc3),
            Self::Bc4 => Some(TextureFormat::Bc4),
            Self::Bc5 => Some(TextureFormat::Bc5),
            Self::Bc6h => Some(TextureFormat::Bc6h),
            Self::Bc7 => Some(TextureFormat::Bc7),
        }
    }
}

/// Trades cooking time against compression error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Quality {
    /// The least time.
    Fast,
    /// Good enough to ship.
    #[default]
    Normal,
    /// The least error.
    Best,
}

/// What a source's red, green and blue values mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum SourceColorSpace {
    /// sRGB, but linear for normal maps, BC4, BC5, high-range pictures and files that say so.
    #[default]
    Auto,
    /// Colour as painted.
    Srgb,
    /// Numbers such as roughness or height.
    Linear,
}
