//! Pictures in the form a GPU takes them.
//!
//! Layout: four `u32` sizes, `u32` mip count and layer count, nine bytes of format, meaning and
//! sampler, then one array holding each level from the largest down, each with all its layers.

mod bleed;
mod decompress;
mod desc;

use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};

pub use self::bleed::bleed;
pub use self::desc::{
    ColorSpace, Sampler, TextureAlpha, TextureDesc, TextureFilter, TextureFormat, TextureWrap,
};
use super::tag::{read_tag, write_tag};
use crate::layout::{Reader, Writer, damaged};
use crate::{Asset, AssetKind, Bytes, Cooked, LoadContext};

/// A picture, an array of pictures or a cube map, with its mip levels. Cloning shares the texels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    desc: TextureDesc,
    texels: Bytes,
}

/// One mip level of a [`Texture`].
#[derive(Clone, Copy, Debug)]
pub struct TextureLevel<'a> {
    /// Its size in texels, which need not be whole blocks.
    pub size: UVec2,
    /// The bytes in one row of texels, or of blocks.
    pub row_bytes: u32,
    /// The rows of texels, or of blocks, in one layer.
    pub rows: u32,
    /// Every layer, one after another, each with its top row first and no padding.
    pub bytes: &'a [u8],
}

impl<'a> TextureLevel<'a> {
    /// The bytes of each layer.
    pub fn layers(self) -> impl ExactSizeIterator<Item = &'a [u8]> {
        self.bytes.chunks_exact(self.row_bytes as usize * self.rows as usize)
    }
}

impl Texture {
    /// A texture of `texels`: each level from the largest down, each with all its layers.
    pub fn new(desc: TextureDesc, texels: impl Into<Bytes>) -> Result<Self> {
        desc.validate()?;
        let texels = texels.into();
        let (found, needed) = (texels.len(), desc.total_bytes());
        if found != needed {
            let (UVec2 { x, y }, format) = (desc.stored_size, desc.format.name());
            return Err(Error::new(format!(
                "this {x} x {y} {format} texture takes {needed} bytes, not {found}"
            )));
        }
        Ok(Self { desc, texels })
    }

    /// One picture of sRGB texels with straight alpha, top row first.
    pub fn from_rgba8(width: u32, height: u32, texels: impl Into<Bytes>) -> Result<Self> {
        Self::new(TextureDesc::new(UVec2::new(width, height)), texels)
    }

    /// The same texture, sampled another way.
    pub fn with_sampler(mut self, sampler: Sampler) -> Self {
        self.desc.sampler = sampler;
        self
    }

    /// Its shape and meaning.
    pub fn desc(&self) -> &TextureDesc {
        &self.desc
    }

    /// The picture's size in pixels; see [`TextureDesc::size`].
    pub fn size(&self) -> UVec2 {
        self.desc.size
    }

    /// The top level's size in texels; see [`TextureDesc::stored_size`].
    pub fn stored_size(&self) -> UVec2 {
        self.desc.stored_size
    }

    /// Every level, from the largest down.
    pub fn bytes(&self) -> &Bytes {
        &self.texels
    }

    /// One mip level; 0 is the largest.
    ///
    /// # Panics
    /// If `index` is not below [`TextureDesc::mip_count`].
    pub fn level(&self, index: u32) -> TextureLevel<'_> {
        assert!(index < self.desc.mip_count, "no mip level {index}");
        let start: usize = (0..index).map(|level| self.desc.level_bytes(level)).sum();
        let size = self.desc.level_size(index);
        let blocks = self.desc.format.blocks(size);
        TextureLevel {
            size,
            row_bytes: blocks.x * self.desc.format.block_bytes() as u32,
            rows: blocks.y,
            bytes: &self.texels[start..][..self.desc.level_bytes(index)],
        }
    }

    /// Every mip level, from the largest down.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = TextureLevel<'_>> {
        (0..self.desc.mip_count).map(|index| self.level(index))
    }

    /// The values a GPU would sample, as `Rgba16Float` if they are high-range and else as `Rgba8`.
    pub fn decompressed(&self) -> Self {
        let from = self.desc.format;
        if !from.is_compressed() {
            return self.clone();
        }
        let format = if from.is_hdr() { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8 };
        let desc = TextureDesc { format, ..self.desc };
        let mut texels = Vec::with_capacity(desc.total_bytes());
        for level in self.levels() {
            level.layers().for_each(|blocks| decompress::decompress(from, blocks, level.size, &mut texels));
        }
        if (from, desc.alpha) == (TextureFormat::Bc7, TextureAlpha::Opaque) {
            texels.as_chunks_mut::<4>().0.iter_mut().for_each(|texel| texel[3] = 255);
        }
        Self { desc, texels: texels.into() }
    }

    /// The texture to upload. Blocks are decoded if the GPU lacks BC or the top level is not whole
    /// blocks, and transparent `Rgba8` texels beside visible ones take their colour, so that
    /// filtering leaves no fringe. Anything else shares these texels.
    ///
    /// The cook bleeds what it compresses. Exact textures are bled here instead, which keeps them
    /// exact for whoever reads their texels and also covers textures made in code.
    #[doc(hidden)]
    pub fn for_gpu(&self, has_bc: bool) -> Self {
        let takes_blocks = has_bc && self.desc.stored_size % 4 == UVec2::ZERO;
        let texture = if takes_blocks { self.clone() } else { self.decompressed() };
        let desc = texture.desc;
        if desc.format != TextureFormat::Rgba8 || desc.alpha != TextureAlpha::Straight {
            return texture;
        }
        let mut texels = Vec::with_capacity(desc.total_bytes());
        for level in texture.levels() {
            for picture in level.layers() {
                let start = texels.len();
                texels.extend_from_slice(picture);
                bleed(texels[start..].as_chunks_mut().0, level.size, desc.sampler, 1);
            }
        }
        Self { desc, texels: texels.into() }
    }

    /// The cooked form, which [`Asset::decode`] reads.
    pub fn encode(&self) -> Cooked {
        let TextureDesc { size, stored_size, mip_count, layers, sampler, .. } = self.desc;
        let mut writer = Writer::new();
        writer.value(&[size.x, size.y, stored_size.x, stored_size.y, mip_count, layers]);
        write_tag(&mut writer, FORMATS, self.desc.format);
        write_tag(&mut writer, COLOR_SPACES, self.desc.color_space);
        write_tag(&mut writer, ALPHAS, self.desc.alpha);
        writer.bool(self.desc.cube);
        writer.bool(self.desc.normal_map);
        write_tag(&mut writer, FILTERS, sampler.min_filter);
        write_tag(&mut writer, FILTERS, sampler.mag_filter);
        write_tag(&mut writer, WRAPS, sampler.wrap_u);
        write_tag(&mut writer, WRAPS, sampler.wrap_v);
        writer.bytes(&self.texels);
        Cooked::new::<Self>(writer.finish())
    }
}

const FORMATS: &[TextureFormat] = {
    use TextureFormat::*;
    &[Rgba8, Rgba16Float, Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7]
};
const COLOR_SPACES: &[ColorSpace] = &[ColorSpace::Srgb, ColorSpace::Linear];
const ALPHAS: &[TextureAlpha] = &[TextureAlpha::Straight, TextureAlpha::Opaque, TextureAlpha::Data];
const FILTERS: &[TextureFilter] = &[TextureFilter::Linear, TextureFilter::Nearest];
const WRAPS: &[TextureWrap] = &[TextureWrap::Clamp, TextureWrap::Repeat, TextureWrap::Mirror];

impl Asset for Texture {
    const KIND: AssetKind = AssetKind::new("texture");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let [width, height, stored_width, stored_height, mip_count, layers] = reader.value()?;
        let desc = TextureDesc {
            size: UVec2::new(width, height),
            stored_size: UVec2::new(stored_width, stored_height),
            mip_count,
            layers,
            format: read_tag(&mut reader, FORMATS)?,
            color_space: read_tag(&mut reader, COLOR_SPACES)?,
            alpha: read_tag(&mut reader, ALPHAS)?,
            cube: reader.bool()?,
            normal_map: reader.bool()?,
            sampler: Sampler {
                min_filter: read_tag(&mut reader, FILTERS)?,
                mag_filter: read_tag(&mut reader, FILTERS)?,
                wrap_u: read_tag(&mut reader, WRAPS)?,
                wrap_v: read_tag(&mut reader, WRAPS)?,
            },
        };
        let texels = reader.bytes()?;
        reader.finish()?;
        Self::new(desc, texels).map_err(|error| damaged(error.cause()))
    }
}
