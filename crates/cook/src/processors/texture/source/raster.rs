//! PNG, JPEG, TGA, BMP, WebP and Radiance HDR, through the `image` crate.

use std::io::{Cursor, ErrorKind};

use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, metadata::Orientation,
};
use wigeon_assets::kinds::{Texture, TextureAlpha, TextureDesc, TextureFormat};
use wigeon_core::Result;

use super::{checked_desc, cut_short, damaged};
use crate::processors::texture::texels::half_texel;

/// Room for a decoder's own buffers with the largest picture allowed, at 16 bits a channel.
const DECODER_BYTES: u64 = TextureDesc::MAX_TEXELS * 8;

pub(super) fn format_of(bytes: &[u8], name: &str) -> Option<ImageFormat> {
    // TGA alone has no signature.
    let by_name = name.ends_with(".tga").then_some(ImageFormat::Tga);
    image::guess_format(bytes).ok().filter(|&format| name_of(format).is_some()).or(by_name)
}

fn name_of(format: ImageFormat) -> Option<&'static str> {
    Some(match format {
        ImageFormat::Png => "PNG",
        ImageFormat::Jpeg => "JPEG",
        ImageFormat::Tga => "TGA",
        ImageFormat::Bmp => "BMP",
        ImageFormat::WebP => "WebP",
        ImageFormat::Hdr => "HDR",
        _ => return None,
    })
}

pub(super) fn read(bytes: &[u8], format: ImageFormat) -> Result<Texture> {
    let name = name_of(format).unwrap_or("picture");
    let explain = |error: ImageError| match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => cut_short(name),
        ImageError::Decoding(error) => match std::error::Error::source(&error) {
            Some(cause) => damaged(name, with_plain_chunk_names(&cause.to_string())),
            None => damaged(name, error),
        },
        other => damaged(name, other),
    };

    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(DECODER_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    checked_desc(width, height, TextureFormat::Rgba8)?;
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(cut_short(name));
    }
    // A camera's damaged notes are no reason to refuse its picture.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(explain)?;
    picture.apply_orientation(orientation);

    let (width, height) = (picture.width(), picture.height());
    let alpha = if picture.color().has_alpha() { TextureAlpha::Straight } else { TextureAlpha::Opaque };
    let (format, texels) = match picture {
        DynamicImage::ImageRgb32F(picture) => {
            let texels = picture.as_chunks().0.iter().map(|&[r, g, b]| half_texel([r, g, b, 1.0]));
            (TextureFormat::Rgba16Float, texels.collect::<Vec<_>>().into_flattened())
        }
        other => (TextureFormat::Rgba8, other.into_rgba8().into_raw()),
    };
    Texture::new(TextureDesc { alpha, ..checked_desc(width, height, format)? }, texels)
}

/// The PNG decoder spells a chunk's name as `ChunkType { type: IDAT, critical: true, … }`.
fn with_plain_chunk_names(message: &str) -> String {
    let plain = || {
        let (before, rest) = message.split_once("ChunkType { type: ")?;
        let (name, rest) = rest.split_once(", critical")?;
        Some([before, name, rest.split_once(" }")?.1].concat())
    };
    plain().unwrap_or_else(|| message.into())
}

/// Whether the end marker follows the first scan. The decoder would fill a file that was cut short
/// with grey and say nothing. Segments are skipped whole, since a thumbnail has markers of its own.
fn jpeg_is_whole(mut bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    loop {
        bytes = match *bytes {
            [0xff, START_OF_SCAN, ..] => return bytes.windows(2).rev().any(|pair| pair == END_OF_IMAGE),
            [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ..] => &bytes[1..],
            [] => return false,
        };
    }
}
