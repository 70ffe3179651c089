//! Khronos KTX2 files, plain or supercompressed with Zstandard or zlib.

use std::borrow::Cow;
use std::io::Read;

use ktx2::{ColorModel, Format, Reader, SupercompressionScheme, TransferFunction};
use wigeon_assets::kinds::{ColorSpace, Texture, TextureDesc, TextureFormat};
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};

use super::layout::Layout;
use super::{cut_short, damaged, edit};

pub(super) fn read(bytes: &[u8]) -> Result<Texture> {
    let file = Reader::new(bytes).map_err(|error| damaged("KTX2", error))?;
    let header = file.header();
    let layout = header.format.and_then(layout_of).ok_or_else(|| {
        let name = match (header.format, file.color_model()) {
            (Some(format), _) => format!("{format:?}"),
            (None, Some(ColorModel::ETC1S)) => "Basis Universal (ETC1S with BasisLZ)".into(),
            (None, Some(ColorModel::UASTC)) => "Basis Universal (UASTC)".into(),
            (None, _) => "UNDEFINED".into(),
        };
        Error::new(format!("the KTX2 format {name} is not supported"))
            .with_fix("use the picture it was made from, or transcode it to BC7 or RGBA")
    })?;
    if header.pixel_depth > 1 {
        return Err(Error::new("this is a 3D texture").with_fix("export its slices as an array"));
    }

    let is_srgb = layout.format().has_srgb() && file.transfer_function() != Some(TransferFunction::Linear);
    let desc = TextureDesc {
        format: layout.format(),
        color_space: if is_srgb { ColorSpace::Srgb } else { ColorSpace::Linear },
        mip_count: header.level_count.max(1),
        layers: header.layer_count.max(1).saturating_mul(header.face_count),
        cube: header.face_count == 6,
        ..TextureDesc::new(UVec2::new(header.pixel_width, header.pixel_height.max(1)))
    };
    desc.validate()?;

    let mut texels = Vec::new();
    for (level, stored) in (0..).zip(file.levels()) {
        let size = desc.level_size(level);
        let length = layout.picture_bytes(size) * desc.layers as usize;
        let data = inflate(stored.data, header.supercompression_scheme, length)?;
        for picture in
            data.get(..length).ok_or_else(|| cut_short("KTX2"))?.chunks_exact(layout.picture_bytes(size))
        {
            layout.convert(picture, size, &mut texels);
        }
    }
    apply_metadata(Texture::new(desc, texels)?, &file)
}

/// At most `length` bytes, so that a small file cannot ask for much memory.
fn inflate(data: &[u8], scheme: Option<SupercompressionScheme>, length: usize) -> Result<Cow<'_, [u8]>> {
    let decoder: Box<dyn Read> = match scheme {
        None => return Ok(data.into()),
        Some(SupercompressionScheme::Zstandard) => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(data).map_err(|error| damaged("KTX2", error))?)
        }
        Some(SupercompressionScheme::ZLIB) => Box::new(flate2::read::ZlibDecoder::new(data)),
        Some(other) => {
            return Err(Error::new(format!("the KTX2 supercompression {other:?} is not supported"))
                .with_fix("export it with Zstandard, zlib or none"));
        }
    };
    let mut out = Vec::new();
    decoder.take(length as u64).read_to_end(&mut out).map_err(|error| damaged("KTX2", error))?;
    Ok(out.into())
}

/// Brings a file that is swizzled, premultiplied or stored bottom up into the usual form.
fn apply_metadata(mut texture: Texture, file: &Reader<&[u8]>) -> Result<Texture> {
    let value = |key: &str| file.key_value_data().find(|entry| entry.0 == key).map(|entry| entry.1);
    if let Some(&swizzle) =
        value("KTXswizzle").and_then(<[u8]>::first_chunk::<4>).filter(|&order| order != b"rgba")
    {
        texture = edit::map_texels(&texture, |[r, g, b, a]| {
            swizzle.map(|source| match source {
                b'r' => r,
                b'g' => g,
                b'b' => b,
                b'a' => a,
                b'1' => 1.0,
                _ => 0.0,
            })
        })?;
    }
    if file.is_alpha_premultiplied() == Some(true) {
        texture = edit::map_texels(&texture, edit::straighten)?;
    }
    if let Some([_, b'u', ..]) = value("KTXorientation") {
        texture = edit::flip_rows(&texture)?;
    }
    Ok(texture)
}

fn layout_of(format: Format) -> Option<Layout> {
    Some(match format {
        Format::BC1_RGB_UNORM_BLOCK
        | Format::BC1_RGB_SRGB_BLOCK
        | Format::BC1_RGBA_UNORM_BLOCK
        | Format::BC1_RGBA_SRGB_BLOCK => Layout::Native(TextureFormat::Bc1),
        Format::BC2_UNORM_BLOCK | Format::BC2_SRGB_BLOCK => Layout::Native(TextureFormat::Bc2),
        Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK => Layout::Native(TextureFormat::Bc3),
        Format::BC4_UNORM_BLOCK => Layout::Native(TextureFormat::Bc4),
        Format::BC5_UNORM_BLOCK => Layout::Native(TextureFormat::Bc5),
        Format::BC6H_UFLOAT_BLOCK => Layout::Native(TextureFormat::Bc6h),
        Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => Layout::Native(TextureFormat::Bc7),
        Format::BC4_SNORM_BLOCK => Layout::Signed(TextureFormat::Bc4),
        Format::BC5_SNORM_BLOCK => Layout::Signed(TextureFormat::Bc5),
        Format::BC6H_SFLOAT_BLOCK => Layout::Signed(TextureFormat::Bc6h),
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => Layout::Native(TextureFormat::Rgba8),
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => Layout::BGRA8,
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => Layout::RGB8,
        Format::B8G8R8_UNORM | Format::B8G8R8_SRGB => Layout::BGR8,
        Format::R8G8_UNORM | Format::R8G8_SRGB => Layout::RG8,
        Format::R8_UNORM | Format::R8_SRGB => Layout::R8,
        Format::R5G6B5_UNORM_PACK16 => Layout::RGB565,
        Format::A2B10G10R10_UNORM_PACK32 => Layout::RGB10A2,
        Format::R16_UNORM => Layout::Unorm16(1),
        Format::R16G16_UNORM => Layout::Unorm16(2),
        Format::R16G16B16_UNORM => Layout::Unorm16(3),
        Format::R16G16B16A16_UNORM => Layout::Unorm16(4),
        Format::R16_SFLOAT => Layout::Half(1),
        Format::R16G16_SFLOAT => Layout::Half(2),
        Format::R16G16B16_SFLOAT => Layout::Half(3),
        Format::R16G16B16A16_SFLOAT => Layout::Half(4),
        Format::R32_SFLOAT => Layout::Float(1),
        Format::R32G32_SFLOAT => Layout::Float(2),
        Format::R32G32B32_SFLOAT => Layout::Float(3),
        Format::R32G32B32A32_SFLOAT => Layout::Float(4),
        Format::B10G11R11_UFLOAT_PACK32 => Layout::Rg11B10,
        Format::E5B9G9R9_UFLOAT_PACK32 => Layout::Rgb9E5,
        _ => return None,
    })
}
