//! Everything about a texture but its texels.

use wigeon_core::Reflect;
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};

/// How texels are stored. Every GPU has the first two; the block formats hold 4 x 4 texels a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TextureFormat {
    /// Four bytes a texel.
    #[default]
    Rgba8,
    /// Four half-precision floats a texel.
    Rgba16Float,
    /// Colour with on-or-off alpha.
    Bc1,
    /// Colour with 4-bit alpha.
    Bc2,
    /// Colour with smooth alpha.
    Bc3,
    /// Red alone; green and blue sample as 0.
    Bc4,
    /// Red and green; blue samples as 0.
    Bc5,
    /// Unsigned high-range colour without alpha.
    Bc6h,
    /// Colour with alpha, at the best quality.
    Bc7,
}

impl TextureFormat {
    /// Whether texels come in blocks of 4 x 4.
    pub fn is_compressed(self) -> bool {
        !matches!(self, Self::Rgba8 | Self::Rgba16Float)
    }

    /// Whether values may exceed 1.
    pub fn is_hdr(self) -> bool {
        matches!(self, Self::Rgba16Float | Self::Bc6h)
    }

    /// Whether GPUs can decode this format from sRGB.
    pub fn has_srgb(self) -> bool {
        matches!(self, Self::Rgba8 | Self::Bc1 | Self::Bc2 | Self::Bc3 | Self::Bc7)
    }

    /// The bytes in one block, or in one texel of an uncompressed format.
    pub fn block_bytes(self) -> usize {
        match self {
            Self::Rgba8 => 4,
            Self::Rgba16Float | Self::Bc1 | Self::Bc4 => 8,
            Self::Bc2 | Self::Bc3 | Self::Bc5 | Self::Bc6h | Self::Bc7 => 16,
        }
    }

    /// The columns and rows of blocks that cover `size` texels.
    pub fn blocks(self, size: UVec2) -> UVec2 {
        if self.is_compressed() { size.map(|side| side.div_ceil(4)) } else { size }
    }

    /// The bytes in one picture of `size` texels.
    pub fn picture_bytes(self, size: UVec2) -> usize {
        let blocks = self.blocks(size);
        blocks.x as usize * blocks.y as usize * self.block_bytes()
    }

    /// The name used in settings and by `wigeon inspect`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rgba8 => "rgba8",
            Self::Rgba16Float => "rgba16f",
            Self::Bc1 => "bc1",
            Self::Bc2 => "bc2",
            Self::Bc3 => "bc3",
            Self::Bc4 => "bc4",
            Self::Bc5 => "bc5",
            Self::Bc6h => "bc6h",
            Self::Bc7 => "bc7",
        }
    }
}

/// What stored red, green and blue values mean. Alpha is always linear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    /// Colour as painted; the GPU makes it linear when sampling.
    #[default]
    Srgb,
    /// Numbers that are sampled as they are.
    Linear,
}

/// What the fourth channel holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TextureAlpha {
    /// Straight (not premultiplied) opacity.
    #[default]
    Straight,
    /// Nothing: every texel is opaque. Ignore what is sampled, since BC7 may store 254.
    Opaque,
    /// A value of its own, so colour matters even where it is zero.
    Data,
}

/// How a sample between texels is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum TextureFilter {
    /// Blends the texels around it.
    #[default]
    Linear,
    /// Takes the nearest texel, for pixel art.
    Nearest,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum TextureWrap {
    /// The edge texel.
    #[default]
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture's mirror image.
    Mirror,
}

/// How a texture asks to be sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Used when the texture is drawn smaller than it is, and between mip levels.
    pub min_filter: TextureFilter,
    /// Used when the texture is drawn larger than it is.
    pub mag_filter: TextureFilter,
    /// Beyond the left and right edges.
    pub wrap_u: TextureWrap,
    /// Beyond the top and bottom edges.
    pub wrap_v: TextureWrap,
}

/// The shape and meaning of a texture's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDesc {
    /// The picture's size in pixels, by which sprites are sized and regions are measured.
    pub size: UVec2,
    /// The top level's size in texels. UVs from 0 to 1 span it: it differs from `size` where the
    /// cook stretched the picture to whole blocks or shrank it to a maximum size.
    pub stored_size: UVec2,
    /// How texels are stored.
    pub format: TextureFormat,
    /// Linear for every format without [`TextureFormat::has_srgb`].
    pub color_space: ColorSpace,
    /// What the fourth channel holds.
    pub alpha: TextureAlpha,
    /// Levels, the top one included; each is half the one before, rounded down.
    pub mip_count: u32,
    /// Pictures in each level: six for each cube, in the order +X, -X, +Y, -Y, +Z, -Z.
    pub layers: u32,
    /// Whether the layers are faces of cubes.
    pub cube: bool,
    /// Whether red and green are X and Y (up) of a unit normal. Whoever samples it rebuilds Z as
    /// `sqrt(max(0, 1 - x*x - y*y))`, because BC5 has no blue.
    pub normal_map: bool,
    /// How the texture asks to be sampled.
    pub sampler: Sampler,
}

impl TextureDesc {
    /// The longest side that a texture may have.
    pub const MAX_SIDE: u32 = 16_384;
    /// The most layers that a texture may have.
    pub const MAX_LAYERS: u32 = 2_048;
    /// The most texels in the top level, over all layers.
    pub const MAX_TEXELS: u64 = 1 << 28;

    /// One sRGB RGBA8 picture with straight alpha, no mips and the default sampler.
    pub fn new(size: UVec2) -> Self {
        Self {
            size,
            stored_size: size,
            format: TextureFormat::Rgba8,
            color_space: ColorSpace::Srgb,
            alpha: TextureAlpha::Straight,
            mip_count: 1,
            layers: 1,
            cube: false,
            normal_map: false,
            sampler: Sampler::default(),
        }
    }

    /// The size in texels of a mip level.
    pub fn level_size(&self, level: u32) -> UVec2 {
        self.stored_size.map(|side| side.checked_shr(level).unwrap_or(0).max(1))
    }

    /// The bytes in a mip level, over all layers.
    pub fn level_bytes(&self, level: u32) -> usize {
        self.format.picture_bytes(self.level_size(level)) * self.layers as usize
    }

    /// The bytes in all levels.
    pub fn total_bytes(&self) -> usize {
        (0..self.mip_count).map(|level| self.level_bytes(level)).sum()
    }

    /// The levels in a chain that ends at one texel.
    pub fn full_mip_count(&self) -> u32 {
        self.stored_size.max_element().max(1).ilog2() + 1
    }

    /// Refuses a shape that is past the limits or that no GPU could hold. Call it before trusting
    /// sizes read from a file.
    pub fn validate(&self) -> Result<()> {
        let Self { stored_size: UVec2 { x: width, y: height }, layers, mip_count, .. } = *self;
        for UVec2 { x, y } in [self.size, self.stored_size] {
            if x == 0 || y == 0 {
                return Err(Error::new(format!("the picture is {x} x {y}, so it has no pixels"))
                    .with_fix("make it at least 1 x 1"));
            }
            if x.max(y) > Self::MAX_SIDE {
                let limit = Self::MAX_SIDE;
                return Err(Error::new(format!("the picture is {x} x {y}, and the limit is {limit} a side"))
                    .with_fix("scale it down or split it"));
            }
        }
        let cause = if !(1..=Self::MAX_LAYERS).contains(&layers) {
            format!("the texture has {layers} layers, and may have 1 to {}", Self::MAX_LAYERS)
        } else if u64::from(width) * u64::from(height) * u64::from(layers) > Self::MAX_TEXELS {
            format!("{layers} layers of {width} x {height} pass the limit of {} texels", Self::MAX_TEXELS)
        } else if !(1..=self.full_mip_count()).contains(&mip_count) {
            format!("a {width} x {height} texture cannot have {mip_count} mip levels")
        } else if self.cube && (width != height || layers % 6 != 0) {
            format!("a cube map needs six square faces, not {layers} of {width} x {height}")
        } else if self.color_space == ColorSpace::Srgb && !self.format.has_srgb() {
            format!("{} cannot hold sRGB colour", self.format.name())
        } else {
            return Ok(());
        };
        Err(Error::new(cause).with_fix("export the texture again"))
    }
}
