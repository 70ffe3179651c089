//! Changes to a source's texels. Each gives an uncompressed texture.

use half::f16;
use wigeon_assets::kinds::{Texture, TextureAlpha, TextureDesc};
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};

use crate::processors::texture::settings::TextureSettings;
use crate::processors::texture::texels::half_texel;

/// Applies `change` to the stored values of each texel, with bytes as fractions of 255.
pub(super) fn map_texels(texture: &Texture, change: impl Fn([f32; 4]) -> [f32; 4]) -> Result<Texture> {
    let plain = texture.decompressed();
    let mut texels = plain.bytes().to_vec();
    if plain.desc().format.is_hdr() {
        for texel in texels.as_chunks_mut::<8>().0 {
            *texel = half_texel(change(bytemuck::cast::<_, [f16; 4]>(*texel).map(f16::to_f32)));
        }
    } else {
        for texel in texels.as_chunks_mut::<4>().0 {
            *texel =
                change(texel.map(|byte| f32::from(byte) / 255.0)).map(|value| (value * 255.0 + 0.5) as u8);
        }
    }
    Texture::new(TextureDesc { alpha: TextureAlpha::Straight, ..*plain.desc() }, texels)
}

/// Straight colour from premultiplied.
pub(super) fn straighten([r, g, b, a]: [f32; 4]) -> [f32; 4] {
    if a > 0.0 { [r / a, g / a, b / a, a] } else { [r, g, b, a] }
}

/// Turns each picture upside down.
pub(super) fn flip_rows(texture: &Texture) -> Result<Texture> {
    let plain = texture.decompressed();
    let mut texels = Vec::with_capacity(plain.bytes().len());
    for level in plain.levels() {
        let rows = level.layers().flat_map(|picture| picture.chunks_exact(level.row_bytes as usize).rev());
        rows.for_each(|row| texels.extend_from_slice(row));
    }
    Texture::new(*plain.desc(), texels)
}

/// Cuts one picture into the layers or cube faces that the settings ask for.
pub(super) fn cut(texture: &Texture, settings: &TextureSettings) -> Result<Texture> {
    let desc = *texture.desc();
    if desc.layers > 1 {
        let asked =
            if settings.cube { desc.layers.is_multiple_of(6) } else { desc.layers == settings.layers };
        if asked {
            return Texture::new(
                TextureDesc { cube: desc.cube || settings.cube, ..desc },
                texture.bytes().clone(),
            );
        }
        return Err(Error::new(format!("the file already has {} layers", desc.layers))
            .with_fix("remove `layers` and `cube` from its settings"));
    }

    let (grid, cells) = cells(desc.stored_size, settings)?;
    let stored_size = desc.stored_size / grid;
    let plain = texture.decompressed();
    let (top, texel_bytes) = (plain.level(0), plain.desc().format.block_bytes());
    let mut texels = Vec::new();
    for corner in cells.iter().map(|&cell| cell * stored_size) {
        for row in top
            .bytes
            .chunks_exact(top.row_bytes as usize)
            .skip(corner.y as usize)
            .take(stored_size.y as usize)
        {
            texels.extend_from_slice(
                &row[corner.x as usize * texel_bytes..][..stored_size.x as usize * texel_bytes],
            );
        }
    }
    let (size, layers) = ((desc.size / grid).max(UVec2::ONE), cells.len() as u32);
    Texture::new(
        TextureDesc { size, stored_size, layers, cube: settings.cube, mip_count: 1, ..*plain.desc() },
        texels,
    )
}

/// The columns and rows of the grid that a picture is cut by, and the cell of each layer.
fn cells(size: UVec2, settings: &TextureSettings) -> Result<(UVec2, Vec<UVec2>)> {
    let UVec2 { x: width, y: height } = size;
    let column = |count| (UVec2::new(1, count), (0..count).map(|y| UVec2::new(0, y)).collect());
    if !settings.cube {
        let layers = settings.layers;
        return (height % layers == 0).then(|| column(layers)).ok_or_else(|| {
            Error::new(format!("a height of {height} cannot be cut into {layers} equal layers"))
                .with_fix("crop the picture or change `layers`")
        });
    }
    if height == 6 * width {
        Ok(column(6))
    } else if width == 6 * height {
        Ok((UVec2::new(6, 1), (0..6).map(|x| UVec2::new(x, 0)).collect()))
    } else if width * 3 == height * 4 {
        Ok((UVec2::new(4, 3), [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]].map(UVec2::from).into()))
    } else {
        Err(Error::new(format!("a {width} x {height} picture cannot be cut into a cube map"))
            .with_fix("lay six squares out as a row, a column, or a cross four wide and three high"))
    }
}
