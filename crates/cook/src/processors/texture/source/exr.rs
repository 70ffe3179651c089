//! OpenEXR. The `image` crate's reader refuses grey pictures, so this uses `exr` itself.

use std::io::Cursor;

use exr::meta::header::Header;
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Text, Vec2};
use wigeon_assets::kinds::{Texture, TextureFormat};
use wigeon_core::{Error, Result};

use super::{checked_desc, damaged};
use crate::processors::texture::texels::half_texel;

pub(super) const MAGIC: &[u8] = &[0x76, 0x2f, 0x31, 0x01];

/// Reads the display window of the first part's largest level.
pub(super) fn read(bytes: &[u8]) -> Result<Texture> {
    let explain = |error| damaged("EXR", error);
    let file = exr::block::read(Cursor::new(bytes), false).map_err(explain)?;
    let side = |side: usize| u32::try_from(side).unwrap_or(u32::MAX);
    let checked =
        |size: Vec2<usize>| checked_desc(side(size.x()), side(size.y()), TextureFormat::Rgba16Float);
    for header in file.headers() {
        checked(header.layer_size)?;
    }
    let header = file.headers().first().ok_or_else(|| damaged("EXR", "it has no parts"))?;
    let window = header.shared_attributes.display_window;
    let desc = checked(window.size)?;
    let offset = header.own_attributes.layer_position - window.position;
    let is_colour = has_channel(header, "R") || has_channel(header, "G") || has_channel(header, "B");
    if header.deep || has_channel(header, "RY") || !(is_colour || has_channel(header, "Y")) {
        return Err(Error::new("this EXR file has neither plain R, G and B channels nor a lone Y channel")
            .with_fix("export it as flat RGB or RGBA"));
    }

    let outside = half_texel([0.0, 0.0, 0.0, if has_channel(header, "A") { 0.0 } else { 1.0 }]);
    let channels = exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
    let image = channels
        .optional("R", 0.0)
        .optional("G", 0.0)
        .optional("B", 0.0)
        .optional("Y", 0.0)
        .optional("A", 1.0)
        .collect_pixels(
            move |_, _| vec![outside; window.size.area()],
            move |texels, at: Vec2<usize>, (r, g, b, grey, a): (f32, f32, f32, f32, f32)| {
                let at = at.to_i32() + offset;
                let inside = |at: i32, side: usize| usize::try_from(at).ok().filter(|&at| at < side);
                if let (Some(x), Some(y)) = (inside(at.x(), window.size.x()), inside(at.y(), window.size.y()))
                {
                    let [r, g, b] = if is_colour { [r, g, b] } else { [grey; 3] };
                    // EXR colour is premultiplied.
                    texels[y * window.size.x() + x] =
                        half_texel(super::edit::straighten([r, g, b, a.clamp(0.0, 1.0)]));
                }
            },
        )
        .first_valid_layer()
        .all_attributes()
        .non_parallel()
        .from_chunks(file)
        .map_err(explain)?;
    Texture::new(desc, image.layer_data.channel_data.pixels.into_flattened())
}

fn has_channel(header: &Header, name: &str) -> bool {
    header.channels.find_index_of_channel(&Text::from(name)).is_some()
}
