//! DirectDraw Surface files, with the old header or the DX10 one.

use ddsfile::{
    AlphaMode, Caps2, DxgiFormat, FourCC, Header, Header10, MiscFlag, PixelFormat, PixelFormatFlags,
};
use wigeon_assets::kinds::{ColorSpace, Texture, TextureDesc, TextureFormat};
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};

use super::layout::Layout;
use super::{cut_short, damaged, edit};

pub(super) const MAGIC: &[u8] = b"DDS ";

pub(super) fn read(file: &[u8]) -> Result<Texture> {
    let explain = |error| damaged("DDS", error);
    let mut data = &file[MAGIC.len()..];
    let header = Header::read(&mut data).map_err(explain)?;
    let code = header.spf.fourcc.as_ref().map(|code| code.0);
    let dx10 =
        (code == Some(FourCC::DX10)).then(|| Header10::read(&mut data)).transpose().map_err(explain)?;
    let layout = match (&dx10, code) {
        (Some(dx10), _) => dxgi_layout(dx10.dxgi_format).ok_or_else(|| format!("{:?}", dx10.dxgi_format)),
        (None, Some(code)) => {
            coded_layout(code).ok_or_else(|| format!("\"{}\"", code.to_le_bytes().escape_ascii()))
        }
        (None, None) => masked_layout(&header.spf, file).ok_or_else(|| format!("{:?}", header.spf.flags)),
    };
    let layout = layout.map_err(|name| {
        Error::new(format!("the DDS format {name} is not supported"))
            .with_fix("export it as BC1 to BC7, or as RGBA")
    })?;

    let desc = describe(&header, dx10.as_ref(), layout.format())?;
    let picture_bytes = |level| layout.picture_bytes(desc.level_size(level));
    let layer_bytes: usize = (0..desc.mip_count).map(picture_bytes).sum();
    let data = data.get(..layer_bytes * desc.layers as usize).ok_or_else(|| cut_short("DDS"))?;

    // The file has all the levels of one layer together; a texture has all the layers of one level.
    let mut texels = Vec::with_capacity(desc.total_bytes());
    let mut start = 0;
    for level in 0..desc.mip_count {
        for layer in data.chunks_exact(layer_bytes) {
            layout.convert(&layer[start..][..picture_bytes(level)], desc.level_size(level), &mut texels);
        }
        start += picture_bytes(level);
    }
    let texture = Texture::new(desc, texels)?;
    let premultiplied = matches!(code, Some(FourCC::DXT2 | FourCC::DXT4))
        || dx10.is_some_and(|dx10| dx10.alpha_mode == AlphaMode::PreMultiplied);
    if premultiplied { edit::map_texels(&texture, edit::straighten) } else { Ok(texture) }
}

fn describe(header: &Header, dx10: Option<&Header10>, format: TextureFormat) -> Result<TextureDesc> {
    if header.depth.is_some_and(|depth| depth > 1) {
        return Err(Error::new("this is a 3D texture").with_fix("export its slices as an array"));
    }
    let old_cube = header.caps2.contains(Caps2::CUBEMAP);
    if dx10.is_none() && old_cube && !header.caps2.contains(Caps2::CUBEMAP_ALLFACES) {
        return Err(Error::new("this cube map lacks some faces").with_fix("export all six"));
    }
    let cube = dx10.map_or(old_cube, |dx10| dx10.misc_flag.contains(MiscFlag::TEXTURECUBE));
    let desc = TextureDesc {
        format,
        // Most tools write UNORM whatever the picture holds, so only the settings can say linear.
        color_space: if format.has_srgb() { ColorSpace::Srgb } else { ColorSpace::Linear },
        mip_count: header.mip_map_count.unwrap_or(1).max(1),
        layers: dx10.map_or(1, |dx10| dx10.array_size.max(1)).saturating_mul(if cube { 6 } else { 1 }),
        cube,
        ..TextureDesc::new(UVec2::new(header.width, header.height))
    };
    desc.validate()?;
    Ok(desc)
}

fn dxgi_layout(format: DxgiFormat) -> Option<Layout> {
    use DxgiFormat::*;
    Some(match format {
        BC1_Typeless | BC1_UNorm | BC1_UNorm_sRGB => Layout::Native(TextureFormat::Bc1),
        BC2_Typeless | BC2_UNorm | BC2_UNorm_sRGB => Layout::Native(TextureFormat::Bc2),
        BC3_Typeless | BC3_UNorm | BC3_UNorm_sRGB => Layout::Native(TextureFormat::Bc3),
        BC4_Typeless | BC4_UNorm => Layout::Native(TextureFormat::Bc4),
        BC5_Typeless | BC5_UNorm => Layout::Native(TextureFormat::Bc5),
        BC6H_Typeless | BC6H_UF16 => Layout::Native(TextureFormat::Bc6h),
        BC7_Typeless | BC7_UNorm | BC7_UNorm_sRGB => Layout::Native(TextureFormat::Bc7),
        BC4_SNorm => Layout::Signed(TextureFormat::Bc4),
        BC5_SNorm => Layout::Signed(TextureFormat::Bc5),
        BC6H_SF16 => Layout::Signed(TextureFormat::Bc6h),
        R8G8B8A8_Typeless | R8G8B8A8_UNorm | R8G8B8A8_UNorm_sRGB => Layout::Native(TextureFormat::Rgba8),
        B8G8R8A8_Typeless | B8G8R8A8_UNorm | B8G8R8A8_UNorm_sRGB => Layout::BGRA8,
        B8G8R8X8_Typeless | B8G8R8X8_UNorm | B8G8R8X8_UNorm_sRGB => Layout::BGRX8,
        R8_UNorm => Layout::R8,
        R8G8_UNorm => Layout::RG8,
        A8_UNorm => Layout::Masks { bytes: 1, masks: [0, 0, 0, 0xff] },
        B5G6R5_UNorm => Layout::RGB565,
        B5G5R5A1_UNorm => Layout::Masks { bytes: 2, masks: [0x7c00, 0x3e0, 0x1f, 0x8000] },
        B4G4R4A4_UNorm => Layout::Masks { bytes: 2, masks: [0xf00, 0xf0, 0xf, 0xf000] },
        R10G10B10A2_UNorm => Layout::RGB10A2,
        R16_UNorm => Layout::Unorm16(1),
        R16G16_UNorm => Layout::Unorm16(2),
        R16G16B16A16_UNorm => Layout::Unorm16(4),
        R16_Float => Layout::Half(1),
        R16G16_Float => Layout::Half(2),
        R16G16B16A16_Float => Layout::Half(4),
        R32_Float => Layout::Float(1),
        R32G32_Float => Layout::Float(2),
        R32G32B32_Float => Layout::Float(3),
        R32G32B32A32_Float => Layout::Float(4),
        R11G11B10_Float => Layout::Rg11B10,
        R9G9B9E5_SharedExp => Layout::Rgb9E5,
        _ => return None,
    })
}

fn coded_layout(code: u32) -> Option<Layout> {
    const BC5U: u32 = u32::from_le_bytes(*b"BC5U");
    Some(match code {
        FourCC::DXT1 => Layout::Native(TextureFormat::Bc1),
        FourCC::DXT2 | FourCC::DXT3 => Layout::Native(TextureFormat::Bc2),
        FourCC::DXT4 | FourCC::DXT5 => Layout::Native(TextureFormat::Bc3),
        FourCC::ATI1 | FourCC::BC4_UNORM => Layout::Native(TextureFormat::Bc4),
        FourCC::ATI2 | BC5U => Layout::Native(TextureFormat::Bc5),
        FourCC::BC4_SNORM => Layout::Signed(TextureFormat::Bc4),
        FourCC::BC5_SNORM => Layout::Signed(TextureFormat::Bc5),
        FourCC::A16B16G16R16 => Layout::Unorm16(4),
        FourCC::R16F => Layout::Half(1),
        FourCC::G16R16F => Layout::Half(2),
        FourCC::A16B16G16R16F => Layout::Half(4),
        FourCC::R32F => Layout::Float(1),
        FourCC::G32R32F => Layout::Float(2),
        FourCC::A32B32G32R32F => Layout::Float(4),
        _ => return None,
    })
}

fn masked_layout(format: &PixelFormat, file: &[u8]) -> Option<Layout> {
    // `ddsfile` drops the bit count and masks of grey and alpha-only files.
    const BIT_COUNT_OFFSET: usize = 88;
    let [bits, red, green, blue, _] =
        bytemuck::pod_read_unaligned::<[u32; 5]>(file.get(BIT_COUNT_OFFSET..)?.get(..20)?);
    let alpha = format.a_bit_mask.unwrap_or(0);
    let masks = if format.flags.contains(PixelFormatFlags::RGB) {
        [red, green, blue, alpha]
    } else if format.flags.contains(PixelFormatFlags::LUMINANCE) {
        [red, red, red, alpha]
    } else {
        [0, 0, 0, format.a_bit_mask?]
    };
    matches!(bits, 8 | 16 | 24 | 32).then_some(Layout::Masks { bytes: bits as usize / 8, masks })
}
